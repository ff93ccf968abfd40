// The public functions: the edge at which failures become values.
#include <fenv.h>
#include <stdlib.h>
#include <strings.h>

#include "compiler/driver/pass_manager.h"
#include "compiler/driver/pipeline.h"
#include "compiler/ir/census.h"

const char *sinter_version(void) {
  return SINTER_VERSION;
}

const char *sinter_allocator(void) {
  return sn_heap_strategy();
}

size_t sinter_node_alignment(void) {
  return SN_NODE_ALIGNMENT;
}

// a6xx is left out while it is unfinished, so that the suite does not gate on it by default.
const char *sinter_target_name(size_t index) {
  return index == 0 ? "spirv" : NULL;
}

sinter_context *sinter_context_create(void) {
  sinter_context *c = calloc(1, sizeof *c);
  if (c && sn_env_init(&c->env) && sn_module_init(&c->module, &c->env) &&
      sn_module_init(&c->spare, &c->env))
    return c;
  sinter_context_destroy(c);
  return NULL;
}

void sinter_context_destroy(sinter_context *context) {
  if (!context)
    return;
  sn_module_finish(&context->module);
  sn_module_finish(&context->spare);
  sn_env_finish(&context->env);
  free(context);
}

// ---- Options ----

static void check_target(sinter_context *c) {
  const char *target = c->options.target;
  if (!target || strcasecmp(target, "spirv") == 0 || strcasecmp(target, "a6xx") == 0)
    return;
  sn_fail(&c->env, SINTER_ERROR_USAGE, "this version has no target \"%s\"; it has: spirv, a6xx",
          target);
}

static void check_print_after(sinter_context *c) {
  const char *name = c->options.print_after;
  static const char others[][24] = {
      "all", "read-spirv", "read-ir", "write-spirv", "write-ir", "select", "write-a6xx",
#define X(name, call) name,
#include "compiler/driver/a6xx_passes.def"
#undef X
  };
  for (size_t i = 0; i < SN_COUNT(others); i++) {
    if (strcasecmp(name, others[i]) == 0)
      return;
  }
  for (size_t i = 0; sinter_pass_name(i); i++) {
    if (strcasecmp(name, sinter_pass_name(i)) == 0)
      return;
  }
  sn_fail(&c->env, SINTER_ERROR_USAGE, "no pass is called \"%s\"", name);
}

static void check_options(void *context) {
  sinter_context *c = context;
  const sinter_options *options = &c->options;
  if (options->size < offsetof(sinter_options, observer) + sizeof(void *))
    sn_fail(&c->env, SINTER_ERROR_USAGE, "the options do not come from SINTER_DEFAULT_OPTIONS");
  if ((unsigned)options->emit > SINTER_EMIT_IR)
    sn_fail(&c->env, SINTER_ERROR_USAGE, "%u is no sinter_emit", (unsigned)options->emit);
  if ((unsigned)options->compaction > SINTER_COMPACTION_EAGER)
    sn_fail(&c->env, SINTER_ERROR_USAGE, "%u is no sinter_compaction",
            (unsigned)options->compaction);
  check_target(c);
  const char *list = options->passes;
  while (list && sn_next_listed_pass(&c->env, &list) != SN_PASS_COUNT)
    continue;
  if (options->print_after)
    check_print_after(c);
  for (size_t i = 0; i < options->spec_count; i++) {
    if (!options->specs || !options->specs[i].value)
      sn_fail(&c->env, SINTER_ERROR_USAGE, "a specialisation has no value");
  }
}

sinter_status sinter_check_options(sinter_context *context, const sinter_options *options) {
  // A caller that was built against an earlier release passes fewer fields.
  context->options = (sinter_options)SINTER_DEFAULT_OPTIONS;
  if (options) {
    memcpy(&context->options, options, SN_MIN(options->size, sizeof *options));
    context->options.size = options->size;
  }
  return sn_try(&context->env, check_options, context);
}

// ---- Compiling ----

static void forget_results(sinter_context *c) {
  c->output = NULL;
  c->output_size = 0;
  c->num_entry_points = 0;
}

static void compile(void *context) {
  sn_run_pipeline(context);
}

sinter_status sinter_compile(sinter_context *context, const sinter_options *options,
                             const void *input, size_t size) {
  sinter_context *c = context;
  forget_results(c);
  if (sinter_check_options(c, options) != SINTER_OK)
    return c->env.status;
  sn_arena_drop_to(&c->env.scratch, 0);
  sn_arena_drop_to(&c->env.output, 0);
  c->input = input;
  c->input_size = size;
  c->meter = (struct sn_meter){
      .observer = c->options.observer, .env = &c->env, .heaps = {&c->module.heap, &c->spare.heap}};
  sn_tear_down(c);

  // Folding must not depend on how the caller rounds, flushes or traps.
  fenv_t callers_modes;
  fegetenv(&callers_modes);
  fesetenv(FE_DFL_ENV);
  sinter_status status = sn_try(&c->env, compile, c);
  fesetenv(&callers_modes);

  if (status != SINTER_OK) {
    forget_results(c);
    sn_heap_clear(&c->module.heap);
  }
  return status;
}

const char *sinter_error(const sinter_context *context) {
  return context->env.message;
}

const void *sinter_output(const sinter_context *context, size_t *size) {
  if (size)
    *size = context->output_size;
  return context->output;
}

const sinter_entry_point *sinter_entry_point_at(const sinter_context *context, size_t index) {
  return index < context->num_entry_points ? &context->entry_points[index] : NULL;
}

size_t sinter_count_nodes(const sinter_context *context, sinter_node_count *rows, size_t capacity) {
  return sn_count_nodes(&context->module, rows, capacity);
}

void sinter_weigh_heap(const sinter_context *context, sinter_block_weigher *weigh, void *user,
                       sinter_heap_weight *weight, size_t size) {
  const struct sn_env *env = &context->env;
  sinter_heap_weight whole = {.scratch_bytes = SN_MAX(env->scratch.high_water, env->scratch.top) +
                                               SN_MAX(env->output.high_water, env->output.top)};
  sn_heap_weigh(&context->module.heap, weigh, user, &whole);
  sn_heap_weigh(&context->spare.heap, weigh, user, &whole);
  memcpy(weight, &whole, SN_MIN(size, sizeof whole));
}

size_t sinter_count_held(const sinter_context *context, sinter_node_count *rows, size_t capacity) {
  return sn_count_held(&context->module, &context->spare, rows, capacity);
}
