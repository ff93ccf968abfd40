#include "compiler/driver/pass_manager.h"

#include <strings.h>

#include "compiler/analysis/validate.h"
#include "compiler/ir/collect.h"
#include "compiler/ir/copy.h"
#include "compiler/ir/serialise.h"
#include "compiler/ir/text.h"
#include "compiler/lower/passes.h"
#include "compiler/machine/text.h"
#include "compiler/opt/passes.h"

static const char names[SN_PASS_COUNT][32] = {
#define X(enumerator, name, ...) name,
#include "compiler/driver/moves.def"
#include "compiler/driver/passes.def"
#undef X
};

const char *sn_name_of_pass(enum sn_pass pass) {
  return names[pass];
}

// ---- Moves ----

// They come first among the passes.
enum {
#define X(enumerator, ...) MOVE_##enumerator,
#include "compiler/driver/moves.def"
#undef X
  NUM_MOVES
};

static void clone_twice(struct sn_module *m, struct sn_module *spare) {
  sn_copy_module(spare, m);
  sn_copy_module(m, spare);
}

static void serialise_and_read(struct sn_module *m, struct sn_module *spare) {
  struct sn_arena *out = &m->env->output;
  size_t start = out->top;
  sn_serialise(m, out);
  sn_deserialise(spare, out->base + start, out->top - start);
  sn_module_swap(m, spare);
  sn_arena_drop_to(out, start);
}

static void print_and_parse(struct sn_module *m, struct sn_module *spare) {
  struct sn_text text = sn_text_begin(&m->env->output);
  sn_print_module(m, &text);
  size_t size;
  const char *printed = sn_text_end(&text, &size);
  sn_module_reset(spare);
  sn_parse_module(spare, printed, size);
  sn_module_swap(m, spare);
  sn_arena_drop_to(text.arena, text.start);
}

// ---- The heap's own work ----

static void begin_heap_step(sinter_context *c, const char *name) {
  if (c->options.heap_steps)
    sn_meter_begin(&c->meter, name);
}

static void end_heap_step(sinter_context *c) {
  if (c->options.heap_steps)
    sn_meter_end(&c->meter, false);
}

void sn_tear_down(sinter_context *c) {
  begin_heap_step(c, "teardown");
  sn_heap_clear(&c->module.heap);
  sn_heap_clear(&c->spare.heap);
  end_heap_step(c);
}

static void collect(sinter_context *c) {
  enum sn_collection due = sn_heap_collection_due(&c->module.heap, c->options.compaction);
  if (due == SN_COLLECT_NOTHING)
    return;
  begin_heap_step(c, "collect");
  if (due == SN_COLLECT_UNMARKED)
    sn_mark_module(&c->module);
  sn_heap_collect(&c->module.heap);
  end_heap_step(c);
}

static void clear_spare(sinter_context *c) {
  begin_heap_step(c, "collect");
  sn_heap_clear(&c->spare.heap);
  end_heap_step(c);
}

// ---- Around each pass ----

static void validate(void *module) {
  sn_validate(module);
}

// Prints the machine program, if there is one, or else the module.
static void print_after(sinter_context *c, const struct sn_machine *p, const char *name) {
  const char *wanted = c->options.print_after;
  const sinter_observer *observer = c->options.observer;
  if (!observer || !observer->print ||
      (strcasecmp(wanted, name) != 0 && strcasecmp(wanted, "all") != 0))
    return;
  struct sn_text text = sn_text_begin(&c->env.output);
  if (p)
    sn_print_machine(p, &text);
  else
    sn_print_module(&c->module, &text);
  size_t size;
  const char *printed = sn_text_end(&text, &size);
  observer->print(observer->user, name, printed, size);
  sn_arena_drop_to(text.arena, text.start);
}

void sn_begin_pass(sinter_context *c, const char *name) {
  sn_meter_begin(&c->meter, name);
}

void sn_end_pass(sinter_context *c, const char *name, bool changed) {
  sn_meter_end(&c->meter, changed);
  sn_arena_drop_to(&c->env.scratch, 0);
  collect(c);
  if (!c->options.validate && !c->options.print_after)
    return;
  if (c->options.validate && sn_try(&c->env, validate, &c->module) != SINTER_OK) {
    // What a reader made can be invalid only if its input was.
    if (c->env.status == SINTER_ERROR_INTERNAL && strncmp(name, "read-", strlen("read-")) == 0)
      c->env.status = SINTER_ERROR_INPUT;
    sn_fail_within(&c->env, name);
  }
  if (c->options.print_after)
    print_after(c, NULL, name);
  sn_arena_drop_to(&c->env.scratch, 0);
}

void sn_end_machine_pass(sinter_context *c, struct sn_machine *p, const char *name, bool changed) {
  sn_machine_end_pass(p);
  c->machine = p;
  sn_meter_end(&c->meter, changed);
  c->machine = NULL;
  sn_arena_drop_to(&c->env.scratch, 0);
  if (c->options.print_after)
    print_after(c, p, name);
}

static bool dispatch(sinter_context *c, enum sn_pass pass, uint32_t *kept) {
  switch (pass) {
#define X(enumerator, name, function, keeps)                                                       \
  case SN_PASS_##enumerator:                                                                       \
    *kept = keeps;                                                                                 \
    return function(&c->module);
#include "compiler/driver/passes.def"
#undef X
#define X(enumerator, name, function)                                                              \
  case SN_PASS_##enumerator:                                                                       \
    function(&c->module, &c->spare);                                                               \
    return true;
#include "compiler/driver/moves.def"
#undef X
  default:
    return false;
  }
}

bool sn_run_pass(sinter_context *c, enum sn_pass pass) {
  if (c->options.compaction == SINTER_COMPACTION_EAGER && pass != SN_PASS_COMPACT &&
      sn_is_mostly_dead(&c->module))
    sn_run_pass(c, SN_PASS_COMPACT);
  uint32_t kept = SN_KEEPS_NOTHING;
  sn_begin_pass(c, names[pass]);
  bool changed = dispatch(c, pass, &kept);
  if (changed)
    c->module.valid_analyses &= kept;
  sn_end_pass(c, names[pass], changed);
  if ((int)pass < NUM_MOVES)
    clear_spare(c);
  return changed;
}
