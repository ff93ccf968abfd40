// PIPELINE and DERIVE_PIPELINE, and the statements within them.
#include <stdlib.h>
#include <string.h>

#include "bench/check/amber/parser.h"

enum { MAX_SET = 31, MAX_BINDING = 65535, MAX_SUBGROUP_SIZE = 128 };

static bool has_room(struct lexer *lexer, size_t count, const char *things) {
  if (count >= MAX_PIPELINE_ITEMS)
    lexer_fail(lexer, "more than the limit of %d %s in a pipeline", MAX_PIPELINE_ITEMS, things);
  return lexer_ok(lexer);
}

// ---- The shader ----

static void parse_specialisation(struct lexer *lexer, struct script_pipeline *pipeline) {
  struct specialisation constant = {.id = lexer_integer(lexer, "an id", 0, UINT32_MAX)};
  lexer_require(lexer, "AS");
  struct element type;
  if (!element_parse(lexer_peek(lexer), false, &type) || element_scalars(&type) != 1) {
    lexer_unexpected(lexer, "a scalar type");
    return;
  }
  lexer_word(lexer, "a type");
  constant.size = type.scalar_size;
  scalar_store(&type, scalar_parse(lexer, &type), (uint8_t *)&constant.bits);
  for (size_t i = 0; i < pipeline->num_specialisations; i++) {
    if (pipeline->specialisations[i].id == constant.id) {
      pipeline->specialisations[i] = constant;
      return;
    }
  }
  if (has_room(lexer, pipeline->num_specialisations, "specialisations"))
    APPEND(pipeline, specialisations) = constant;
}

// Replaces an inherited shader. Attaching the same one again keeps its settings.
static void parse_attach(struct parser *parser, struct script_pipeline *pipeline) {
  struct lexer *lexer = &parser->lexer;
  uint32_t shader = parse_name(lexer, SCOPE(parser, shader));
  if (!pipeline->attached || pipeline->shader != shader) {
    pipeline->entry = (struct word){"main", 4};
    pipeline->num_specialisations = pipeline->num_optimisations = 0;
    pipeline->subgroup_size = 0;
  }
  pipeline->attached = true;
  pipeline->shader = shader;
  if (lexer_accept(lexer, "TYPE"))
    lexer_require(lexer, "compute");
  if (lexer_accept(lexer, "ENTRY_POINT"))
    pipeline->entry = lexer_word(lexer, "the name of an entry point");
  while (lexer_accept(lexer, "SPECIALIZE"))
    parse_specialisation(lexer, pipeline);
}

static void parse_attached_name(struct parser *parser, const struct script_pipeline *pipeline) {
  uint32_t shader = parse_name(&parser->lexer, SCOPE(parser, shader));
  if (!pipeline->attached || pipeline->shader != shader)
    lexer_fail(&parser->lexer, "that shader is not attached to this pipeline");
}

// Only passes: spirv-opt's short options name files to read and write.
static bool is_pass_flag(struct word flag) {
  return word_is(flag, "-O") || word_is(flag, "-Os") ||
         (flag.length > 2 && strncmp(flag.text, "--", 2) == 0);
}

static void parse_optimisations(struct parser *parser, struct script_pipeline *pipeline) {
  struct lexer *lexer = &parser->lexer;
  unsigned line = lexer->line;
  parse_attached_name(parser, pipeline);
  pipeline->num_optimisations = 0;
  while (lexer_more_in_block(lexer, "SHADER_OPTIMIZATION", line)) {
    if (!is_pass_flag(lexer_peek(lexer)))
      lexer_unexpected(lexer, "a pass of spirv-opt, such as --merge-return");
    if (has_room(lexer, pipeline->num_optimisations, "optimisations"))
      APPEND(pipeline, optimisations) = lexer_word(lexer, "a pass");
  }
}

// Runners fill each subgroup before they start the next, and never vary the size. That meets
// either setting of FULLY_POPULATED and VARYING_SIZE, and makes MIN and MAX the runner's own size.
static void parse_subgroup(struct parser *parser, struct script_pipeline *pipeline) {
  static const char *const switches[] = {"FULLY_POPULATED", "VARYING_SIZE", NULL};
  struct lexer *lexer = &parser->lexer;
  unsigned line = lexer->line;
  parse_attached_name(parser, pipeline);
  while (lexer_more_in_block(lexer, "SUBGROUP", line)) {
    if (lexer_accept_any(lexer, switches) >= 0) {
      lexer_choice(lexer, (const char *[]){"off", "on", NULL}, "on or off");
      continue;
    }
    if (!lexer_accept(lexer, "REQUIRED_SIZE"))
      lexer_unexpected(lexer, "FULLY_POPULATED, VARYING_SIZE, REQUIRED_SIZE or END");
    bool any = lexer_accept_any(lexer, (const char *[]){"MIN", "MAX", NULL}) >= 0;
    uint32_t size = any ? 0 : lexer_integer(lexer, "MIN, MAX or a size", 1, MAX_SUBGROUP_SIZE);
    if (size & (size - 1))
      lexer_fail(lexer, "the subgroup size %u is not a power of two", size);
    pipeline->subgroup_size = size;
  }
}

// ---- Bindings ----

// One BIND statement.
struct bind {
  struct descriptor common;
  bool dynamic;
  size_t count;
  uint32_t resources[MAX_PIPELINE_ITEMS]; // buffers or samplers
  uint64_t offsets[MAX_PIPELINE_ITEMS];
  uint32_t ranges[MAX_PIPELINE_ITEMS]; // 0: the rest of the buffer
};

static void parse_resources(struct lexer *lexer, struct bind *bind, struct scope scope, bool array,
                            const char *next_keyword) {
  do {
    if (has_room(lexer, bind->count, "descriptors"))
      bind->resources[bind->count++] = parse_name(lexer, scope);
  } while (array && lexer_ok(lexer) && !word_is(lexer_peek(lexer), next_keyword));
}

static void parse_buffer_kind(struct parser *parser, struct bind *bind) {
  // From DESCRIPTOR_COMBINED_IMAGE_SAMPLER on, in the order of Vulkan's descriptor types.
  static const char *const kinds[] = {"combined_image_sampler",
                                      "sampled_image",
                                      "storage_image",
                                      "uniform_texel_buffer",
                                      "storage_texel_buffer",
                                      "uniform",
                                      "storage",
                                      "uniform_dynamic",
                                      "storage_dynamic",
                                      NULL};
  struct lexer *lexer = &parser->lexer;
  unsigned kind = DESCRIPTOR_COMBINED_IMAGE_SAMPLER +
                  lexer_choice(lexer, kinds, "a kind of binding, such as storage or uniform");
  bind->dynamic = kind > DESCRIPTOR_STORAGE_BUFFER;
  bind->common.kind = bind->dynamic ? kind - 2 : kind;
  if (kind == DESCRIPTOR_COMBINED_IMAGE_SAMPLER) {
    lexer_require(lexer, "SAMPLER");
    uint32_t sampler = parse_name(lexer, SCOPE(parser, sampler));
    if (lexer_ok(lexer))
      bind->common.sampler = parser->script->samplers[sampler].state;
  }
}

static void parse_offsets(struct lexer *lexer, struct bind *bind) {
  for (size_t i = 0; i < bind->count; i++)
    bind->offsets[i] += lexer_integer(lexer, "an offset for each buffer,", 0, UINT32_MAX);
}

static void parse_placement(struct lexer *lexer, struct bind *bind) {
  lexer_require(lexer, "DESCRIPTOR_SET");
  bind->common.set = lexer_integer(lexer, "a set", 0, MAX_SET);
  lexer_require(lexer, "BINDING");
  bind->common.binding = lexer_integer(lexer, "a binding", 0, MAX_BINDING);
  if (bind->common.kind < DESCRIPTOR_UNIFORM_BUFFER) {
    if (lexer_accept(lexer, "BASE_MIP_LEVEL"))
      lexer_integer(lexer, "a level", 0, 0);
    return;
  }
  if (bind->dynamic) {
    lexer_require(lexer, "OFFSET");
    parse_offsets(lexer, bind);
  }
  if (lexer_accept(lexer, "DESCRIPTOR_OFFSET"))
    parse_offsets(lexer, bind);
  if (lexer_accept(lexer, "DESCRIPTOR_RANGE"))
    for (size_t i = 0; i < bind->count; i++)
      if (!lexer_accept(lexer, "-1"))
        bind->ranges[i] = lexer_integer(lexer, "a range for each buffer,", 1, UINT32_MAX);
}

static struct descriptor describe(struct parser *parser, const struct bind *bind, size_t index) {
  struct lexer *lexer = &parser->lexer;
  struct descriptor descriptor = bind->common;
  descriptor.element = (uint32_t)index;
  if (descriptor.kind == DESCRIPTOR_SAMPLER) {
    descriptor.sampler = parser->script->samplers[bind->resources[index]].state;
    return descriptor;
  }
  const struct script_buffer *buffer = &parser->script->buffers[bind->resources[index]];
  uint64_t size = buffer_size(buffer);
  uint64_t offset = bind->offsets[index];
  uint64_t range = bind->ranges[index] ? bind->ranges[index] : size - offset;
  if (offset >= size || range > size - offset)
    lexer_fail(lexer, "the binding reaches past the %zu bytes of \"%.*s\"", (size_t)size,
               SHOW_WORD(buffer->name));
  descriptor.range =
      (struct memory_range){bind->resources[index], (uint32_t)offset, (uint32_t)range};
  if (descriptor.kind <= DESCRIPTOR_STORAGE_IMAGE && !buffer->extent[0])
    lexer_fail(lexer, "\"%.*s\" has no width, so it is no image", SHOW_WORD(buffer->name));
  if (descriptor.kind < DESCRIPTOR_UNIFORM_BUFFER) {
    descriptor.format = buffer->element.format;
    if (!descriptor.format)
      lexer_skip(lexer, "texels of the type of \"%.*s\" are not implemented",
                 SHOW_WORD(buffer->name));
  }
  return descriptor;
}

// Replaces what was bound there before, as a derived pipeline needs.
static void add_descriptors(struct parser *parser, struct script_pipeline *pipeline,
                            const struct bind *bind) {
  size_t kept = 0;
  for (size_t i = 0; i < pipeline->num_descriptors; i++) {
    struct descriptor old = pipeline->descriptors[i];
    if (old.set != bind->common.set || old.binding != bind->common.binding)
      pipeline->descriptors[kept++] = old;
  }
  pipeline->num_descriptors = kept;
  for (size_t i = 0; i < bind->count; i++)
    if (has_room(&parser->lexer, pipeline->num_descriptors, "descriptors"))
      APPEND(pipeline, descriptors) = describe(parser, bind, i);
}

static void parse_bind(struct parser *parser, struct script_pipeline *pipeline) {
  static const char *const forms[] = {"BUFFER", "BUFFER_ARRAY", "SAMPLER", "SAMPLER_ARRAY", NULL};
  struct lexer *lexer = &parser->lexer;
  struct bind bind = {.common.kind = DESCRIPTOR_SAMPLER};
  unsigned form = lexer_choice(lexer, forms, "BUFFER, BUFFER_ARRAY, SAMPLER or SAMPLER_ARRAY");
  bool array = form % 2;
  if (form >= 2) {
    parse_resources(lexer, &bind, SCOPE(parser, sampler), array, "DESCRIPTOR_SET");
  } else {
    parse_resources(lexer, &bind, SCOPE(parser, buffer), array, "AS");
    lexer_require(lexer, "AS");
    if (!array && lexer_accept(lexer, "push_constant")) {
      size_t size = buffer_size(&parser->script->buffers[bind.resources[0]]);
      pipeline->push_constants = (struct memory_range){bind.resources[0], 0, (uint32_t)size};
      return;
    }
    parse_buffer_kind(parser, &bind);
  }
  parse_placement(lexer, &bind);
  add_descriptors(parser, pipeline, &bind);
}

// ---- The block ----

static void parse_body(struct parser *parser, struct script_pipeline *pipeline) {
  struct lexer *lexer = &parser->lexer;
  pipeline->line = lexer->line;
  bool attached_here = false;
  lexer_end_statement(lexer);
  while (lexer_more_in_block(lexer, "PIPELINE", pipeline->line)) {
    if (lexer_accept(lexer, "ATTACH")) {
      if (attached_here)
        lexer_fail(lexer, "a compute pipeline has one shader");
      attached_here = true;
      parse_attach(parser, pipeline);
    } else if (lexer_accept(lexer, "BIND")) {
      parse_bind(parser, pipeline);
    } else if (lexer_accept(lexer, "SUBGROUP")) {
      parse_subgroup(parser, pipeline);
    } else if (lexer_accept(lexer, "SHADER_OPTIMIZATION")) {
      parse_optimisations(parser, pipeline);
    } else if (lexer_accept(lexer, "FRAMEBUFFER_SIZE")) { // allowed, and without effect
      lexer_integer(lexer, "a width", 0, UINT32_MAX);
      lexer_integer(lexer, "a height", 0, UINT32_MAX);
    } else {
      lexer_unexpected(lexer, "ATTACH, BIND, SUBGROUP, SHADER_OPTIMIZATION or END");
    }
    lexer_end_statement(lexer);
  }
  if (!pipeline->attached)
    lexer_fail(lexer, "the pipeline has no shader");
  APPEND(parser->script, pipelines) = *pipeline;
}

void parse_pipeline(struct parser *parser) {
  static const char *const others[] = {"graphics", "ray_tracing", NULL};
  struct lexer *lexer = &parser->lexer;
  int other = lexer_accept_any(lexer, others);
  if (other >= 0)
    lexer_skip(lexer, "only compute scripts are run, and this is a %s pipeline", others[other]);
  lexer_require(lexer, "compute");
  struct script_pipeline pipeline = {.name = parse_new_name(lexer, SCOPE(parser, pipeline))};
  parse_body(parser, &pipeline);
}

void parse_derived_pipeline(struct parser *parser) {
  struct lexer *lexer = &parser->lexer;
  struct word name = parse_new_name(lexer, SCOPE(parser, pipeline));
  lexer_require(lexer, "FROM");
  uint32_t index = parse_name(lexer, SCOPE(parser, pipeline));
  if (!lexer_ok(lexer))
    return;
  const struct script_pipeline *parent = &parser->script->pipelines[index];
  struct script_pipeline pipeline = {.name = name,
                                     .attached = true,
                                     .shader = parent->shader,
                                     .entry = parent->entry,
                                     .subgroup_size = parent->subgroup_size,
                                     .push_constants = parent->push_constants};
  for (size_t i = 0; i < parent->num_descriptors; i++)
    APPEND(&pipeline, descriptors) = parent->descriptors[i];
  for (size_t i = 0; i < parent->num_specialisations; i++)
    APPEND(&pipeline, specialisations) = parent->specialisations[i];
  for (size_t i = 0; i < parent->num_optimisations; i++)
    APPEND(&pipeline, optimisations) = parent->optimisations[i];
  parse_body(parser, &pipeline);
}
