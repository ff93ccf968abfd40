// Runs a workload, batch by batch, and says how the run ended.
#include <stdarg.h>
#include <stdio.h>

#include "bench/check/interpreter/interpreter.h"
#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/stages.h"

void machine_stop(struct machine *vm, enum run_status status, const char *format, ...) {
  struct outcome *outcome = vm->outcome;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(outcome->reason.text, sizeof outcome->reason.text, format, arguments);
  va_end(arguments);
  outcome->status = status;
  sn_fail(vm->env, SINTER_ERROR_UNSUPPORTED, "%s", outcome->reason.text);
}

void machine_unsupported(struct machine *vm, sn_opcode op) {
  machine_stop(vm, RUN_UNSUPPORTED, "the interpreter lacks %s", sn_op_name(op));
}

// What follows a close call may be an artefact of the side that the call fell on.
void machine_undefined(struct machine *vm, const char *what) {
  machine_stop(vm, vm->any_astray ? RUN_UNSTABLE : RUN_UNDEFINED, "%s %s%s",
               sn_op_name(vm->running), what, vm->any_astray ? ", after a close call" : "");
}

void machine_unstable(struct machine *vm, const char *what) {
  vm->any_astray = true;
  if (vm->outcome->status == RUN_FINISHED)
    (void)OUTCOME_STOP(vm->outcome, RUN_UNSTABLE, "rounding or the order of invocations decides %s",
                       what);
}

void machine_doubt(struct machine *vm, uint32_t lane, uint32_t state, const char *what) {
  if (state & CELL_UNDEFINED) {
    char text[64];
    snprintf(text, sizeof text, "lets an undefined value decide %s", what);
    machine_undefined(vm, text);
  }
  vm->lanes[lane].astray = vm->any_astray = true;
  if (!vm->strays_alone)
    machine_unstable(vm, what);
}

static sn_value find_entry_point(struct machine *vm) {
  const struct sn_module *m = vm->m;
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) == SN_OP_ENTRY_POINT &&
        sn_literal(m, v, 0) == stage_model(vm->workload->stage) &&
        !strcmp(sn_string(m, v, 1), vm->workload->entry))
      return v;
  }
  machine_stop(vm, RUN_FAILED, "no entry point \"%s\" of that stage", vm->workload->entry);
}

static void check_workload(struct machine *vm) {
  const struct workload *workload = vm->workload;
  uint32_t size = workload->subgroup_size;
  if (size < 4 || size > MAX_SUBGROUP_SIZE || size & (size - 1))
    machine_stop(vm, RUN_UNSUPPORTED, "subgroups of %u invocations", size);
  if (workload->stage == STAGE_FRAGMENT && (workload->width | workload->height) % 2)
    machine_stop(vm, RUN_UNSUPPORTED, "a render target with an odd side");
}

static void run_batch(struct machine *vm, uint64_t first) {
  vm->first_invocation = first;
  vm->batch_size = vm->active.count = SN_MIN(vm->stage->invocations - first, vm->num_lanes);
  for (uint32_t lane = 0; lane < vm->batch_size; lane++) {
    vm->lanes[lane] = (struct lane){0};
    vm->active.lanes[lane] = lane;
  }
  memory_begin_batch(vm);
  machine_run_batch(vm);
  if (vm->workload->stage != STAGE_COMPUTE)
    stage_write_outputs(vm);
}

static void run(void *argument) {
  struct machine *vm = argument;
  check_workload(vm);
  vm->entry_point = find_entry_point(vm);
  vm->slots = sn_scratch_zeroed(vm->env, struct slot, vm->m->num_values);
  machine_number_blocks(vm);
  stage_init(vm);
  if (vm->stage->invocations >= UINT32_MAX)
    machine_stop(vm, RUN_STEP_LIMIT, "too many invocations");
  vm->lanes = sn_scratch(vm->env, struct lane, vm->num_lanes);
  vm->active.lanes = sn_scratch(vm->env, uint16_t, vm->num_lanes);
  vm->memories->watches_races = vm->stage->invocations > 1;
  memory_init(vm);
  for (uint64_t first = 0; first < vm->stage->invocations; first += vm->num_lanes)
    run_batch(vm, first);
}

static void start(struct sn_module *module, const struct workload *workload,
                  struct outcome *outcome, struct latitude latitude) {
  struct memories memories = {0};
  struct stage_state stage;
  struct machine vm = {.m = module,
                       .env = module->env,
                       .workload = workload,
                       .outcome = outcome,
                       .latitude = latitude,
                       .float_modes = {{.bits = 16}, {.bits = 32}, {.bits = 64}},
                       .memories = &memories,
                       .stage = &stage};
  outcome_init(outcome, workload);
  size_t top = vm.env->scratch.top;
  if (sn_try(vm.env, run, &vm) == SINTER_ERROR_MEMORY)
    (void)OUTCOME_STOP(outcome, RUN_UNSUPPORTED, "the interpreter ran out of memory");
  vm.env->status = SINTER_OK;
  sn_arena_drop_to(&vm.env->scratch, top);
}

void interpret(struct sn_module *module, const struct workload *workload, struct outcome *outcome) {
  start(module, workload, outcome, (struct latitude){0});
}

void interpret_for_emulator(struct sn_module *module, const struct workload *workload,
                            struct outcome *outcome) {
  start(module, workload, outcome,
        (struct latitude){.derivatives = true, .relaxed_precision = true});
}
