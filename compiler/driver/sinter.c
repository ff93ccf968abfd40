// The public functions: the edge at which failures become values.
#include <fenv.h>
#include <stdlib.h>
#include <strings.h>

#include "compiler/driver/back_end.h"
#include "compiler/driver/pass_list.h"
#include "compiler/driver/pipeline.h"
#include "compiler/ir/census.h"
#include "compiler/machine/census.h"

const char *sinter_version(void) {
  return SINTER_VERSION;
}

const char *sinter_allocator(void) {
  return sn_heap_strategy();
}

size_t sinter_node_alignment(void) {
  return SN_NODE_ALIGNMENT;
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

static size_t find_target(sinter_context *c) {
  const char *wanted = c->options.target;
  if (!wanted)
    return 0;
  for (size_t target = 0; sinter_target_name(target); target++) {
    if (strcasecmp(wanted, sinter_target_name(target)) == 0)
      return target;
  }
  sn_fail(&c->env, SINTER_ERROR_USAGE, "this version has no target \"%s\"; it has: spirv"
#define X(name, describe) ", " name
#include "compiler/driver/machine_targets.def"
#undef X
          ,
          wanted);
}

static void check_key(sinter_context *c, const sinter_key *key) {
  if (!sn_back_end_at(c->target).compile)
    sn_fail(&c->env, SINTER_ERROR_USAGE, "only a machine target takes a key");
  if (key->size < offsetof(sinter_key, robust) + sizeof key->robust)
    sn_fail(&c->env, SINTER_ERROR_USAGE, "the key's size is not sizeof(sinter_key)");
  if (key->binding_count && !key->bindings)
    sn_fail(&c->env, SINTER_ERROR_USAGE, "the key counts bindings, but has none");
  for (size_t i = 1; i < key->binding_count; i++) {
    const sinter_binding *b = &key->bindings[i];
    if (b[-1].set > b->set || (b[-1].set == b->set && b[-1].binding >= b->binding)) {
      sn_fail(&c->env, SINTER_ERROR_USAGE,
              "the key has binding %u of set %u twice, or out of order", b->binding, b->set);
    }
  }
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
  c->target = find_target(c);
  sn_check_pass_names(c);
  sn_next_stage(c);
  c->env.key = options->key;
  if (options->key)
    check_key(c, options->key);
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

// Puts a machine program's rows, if there is one, after the `count` rows of the module.
static size_t add_machine_rows(const struct sn_machine *p,
                               size_t (*census)(const struct sn_machine *, sinter_node_count *),
                               sinter_node_count *rows, size_t count, size_t capacity) {
  if (!p)
    return count;
  sinter_node_count own[SN_MACHINE_STRUCT_ROWS];
  size_t added = census(p, own);
  for (size_t i = 0; i < added && count + i < capacity; i++)
    rows[count + i] = own[i];
  return count + added;
}

size_t sinter_count_nodes(const sinter_context *context, sinter_node_count *rows, size_t capacity) {
  size_t count = sn_count_nodes(&context->module, rows, capacity);
  return add_machine_rows(context->machine, sn_count_machine_nodes, rows, count, capacity);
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
  size_t count = sn_count_held(&context->module, &context->spare, rows, capacity);
  return add_machine_rows(context->machine, sn_count_machine_held, rows, count, capacity);
}
