// Control flow in lockstep.
//
// Each lane waits for one block, and the block that comes first in the layout runs next, with all
// the lanes that wait for it. Every edge but `repeat` runs forward, and a merge block follows the
// whole of its region, so lanes that part in a region meet again at its merge, and a loop's lanes
// meet in each iteration's continue part. That is maximal reconvergence, with no stack of masks.
#include <stdlib.h>

#include "bench/check/interpreter/memory.h"

#define RETURNED UINT32_MAX

// A call in progress.
struct frame {
  sn_value call; // none for the entry point
  struct lane_list entered;
  uint32_t first_waiting; // the least position among its lanes that are not active
};

struct frames SN_VECTOR(struct frame);

struct case_entry {
  uint64_t value;
  sn_block block;
};

struct case_table {
  struct case_entry *entries; // by rising value
  uint32_t count;
  sn_block otherwise;
};

void machine_number_blocks(struct machine *vm) {
  const struct sn_module *m = vm->m;
  vm->positions = sn_scratch(vm->env, uint32_t, m->num_blocks);
  uint32_t position = 0;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function)
      vm->positions[sn_block_index(m, block)] = position++;
  }
}

// ---- Leaving a block ----

static void send(struct machine *vm, uint32_t lane, sn_block block, uint32_t edge) {
  vm->lanes[lane].position = block ? vm->positions[sn_block_index(vm->m, block)] : RETURNED;
  vm->lanes[lane].block = block;
  vm->lanes[lane].edge = edge;
}

static void send_all(struct machine *vm, sn_block block, uint32_t edge) {
  for_active_lanes (vm, lane)
    send(vm, lane, block, edge);
}

static int compare_cases(const void *a, const void *b) {
  uint64_t x = ((const struct case_entry *)a)->value;
  uint64_t y = ((const struct case_entry *)b)->value;
  return (x > y) - (x < y);
}

static struct case_table *tabulate_cases(struct machine *vm, sn_region region) {
  const struct sn_module *m = vm->m;
  struct case_table *table = sn_scratch_zeroed(vm->env, struct case_table, 1);
  size_t room = 1;
  sn_for_arms (m, arm, region)
    room += sn_num_case_values(m, arm);
  table->entries = sn_scratch(vm->env, struct case_entry, room);
  sn_for_arms (m, arm, region) {
    if (sn_case_is_default(m, arm))
      table->otherwise = arm;
    for (uint32_t i = 0; i < sn_num_case_values(m, arm); i++)
      table->entries[table->count++] = (struct case_entry){sn_case_value(m, arm, i), arm};
  }
  qsort(table->entries, table->count, sizeof *table->entries, compare_cases);
  return table;
}

static void branch_on_value(struct machine *vm, struct step *step) {
  if (!step->memo)
    step->memo = tabulate_cases(vm, step->instr);
  const struct case_table *table = step->memo;
  for_active_lanes (vm, lane) {
    struct cell selector = step_in(step, 0, lane, 0);
    if (table->count)
      machine_decide(vm, lane, cell_taint(selector), "a branch");
    struct case_entry key = {.value = selector.bits};
    const struct case_entry *found =
        bsearch(&key, table->entries, table->count, sizeof key, compare_cases);
    send(vm, lane, found ? found->block : table->otherwise, 0);
  }
}

static void branch_on_condition(struct machine *vm, const struct step *step) {
  sn_block arms[] = {sn_second_arm(vm->m, step->instr), sn_first_arm(vm->m, step->instr)};
  for_active_lanes (vm, lane) {
    struct cell condition = step_in(step, 0, lane, 0);
    machine_decide(vm, lane, condition.state, "a branch");
    send(vm, lane, arms[condition.bits != 0], 0);
  }
}

static void return_value(struct machine *vm, const struct step *step, sn_value call) {
  struct step *caller = machine_step(vm, call);
  for_active_lanes (vm, lane)
    operand_copy(&step->in[0], lane, step_out(caller, lane));
}

static void leave_block(struct machine *vm, const struct frame *frame, sn_value terminator) {
  const struct sn_module *m = vm->m;
  vm->outcome->iterations +=
      sn_op(m, terminator) == SN_OP_LOOP || sn_op(m, terminator) == SN_OP_REPEAT;
  switch (sn_op(m, terminator)) {
  case SN_OP_IF:
    branch_on_condition(vm, machine_step(vm, terminator));
    return;
  case SN_OP_SWITCH:
    branch_on_value(vm, machine_step(vm, terminator));
    return;
  case SN_OP_LOOP:
  case SN_OP_SCOPE:
    send_all(vm, sn_first_arm(m, terminator), 0);
    return;
  case SN_OP_RETURN_VALUE:
    return_value(vm, machine_step(vm, terminator), frame->call);
    break;
  case SN_OP_RETURN:
    break;
  case SN_OP_KILL:
  case SN_OP_TERMINATE_INVOCATION:
    for_active_lanes (vm, lane)
      vm->lanes[lane].killed = true;
    break;
  case SN_OP_UNREACHABLE:
    machine_undefined(vm, "is reached");
  default:
    if (!sn_is(m, terminator, SN_JUMP))
      machine_unsupported(vm, sn_op(m, terminator));
    send_all(vm, sn_jump_target(m, terminator), sn_jump_slot(m, terminator));
    return;
  }
  send_all(vm, SN_NO_BLOCK, 0);
}

// ---- Entering a block ----

// Do the active lanes go on together, ahead of all others?
static bool stay_together(const struct machine *vm, const struct frame *frame) {
  if (!vm->active.count)
    return false;
  uint32_t position = vm->lanes[vm->active.lanes[0]].position;
  for_active_lanes (vm, lane) {
    if (vm->lanes[lane].position != position)
      return false;
  }
  return position < frame->first_waiting;
}

// Activates the lanes of the block that is next. None once they have all returned.
static sn_block choose_block(struct machine *vm, struct frame *frame) {
  if (!stay_together(vm, frame)) {
    uint32_t first = RETURNED;
    for (uint32_t i = 0; i < frame->entered.count; i++)
      first = SN_MIN(first, vm->lanes[frame->entered.lanes[i]].position);
    if (first == RETURNED)
      return SN_NO_BLOCK;
    vm->active.count = 0;
    frame->first_waiting = RETURNED;
    for (uint32_t i = 0; i < frame->entered.count; i++) {
      uint32_t lane = frame->entered.lanes[i];
      if (vm->lanes[lane].position == first)
        vm->active.lanes[vm->active.count++] = lane;
      else
        frame->first_waiting = SN_MIN(frame->first_waiting, vm->lanes[lane].position);
    }
  }
  return vm->lanes[vm->active.lanes[0]].block;
}

// A block's phis all read before any writes, so each goes through a second register, its memo.
static sn_value run_phis(struct machine *vm, sn_block block) {
  sn_for_phis (vm->m, phi, block) {
    struct step *step = machine_step(vm, phi);
    if (!step->memo)
      step->memo = machine_cells(vm, step->count, vm->num_lanes);
    struct cell *staged = step->memo;
    machine_charge(vm, vm->active.count);
    for_active_lanes (vm, lane)
      operand_copy(&step->in[vm->lanes[lane].edge], lane, staged + (size_t)lane * step->count);
  }
  sn_for_phis (vm->m, phi, block) {
    const struct step *step = machine_step(vm, phi);
    const struct cell *staged = step->memo;
    for_active_lanes (vm, lane) {
      for (size_t i = (size_t)lane * step->count; i < (size_t)(lane + 1) * step->count; i++)
        step->out[i] = staged[i];
    }
  }
  return sn_first_after_phis(vm->m, block);
}

// ---- Calls ----

static struct frame enter(struct machine *vm, sn_value call, uint16_t *lanes) {
  memcpy(lanes, vm->active.lanes, vm->active.count * sizeof *lanes);
  return (struct frame){call, {lanes, vm->active.count}, RETURNED};
}

static sn_value begin_call(struct machine *vm, struct frames *frames, sn_value call) {
  const struct sn_module *m = vm->m;
  struct step *step = machine_step(vm, call);
  sn_value function = sn_src_value(m, call, 0);
  if (!sn_entry_block(m, function) || frames->count > m->num_blocks)
    machine_stop(vm, RUN_UNSUPPORTED, "a call that recurses, or of a function without a body");
  uint32_t argument = 1;
  sn_for_instrs (m, local, sn_locals(m, function)) {
    if (sn_op(m, local) != SN_OP_FUNCTION_PARAMETER) {
      memory_forget_local(vm, local);
      continue;
    }
    const struct operand *in = &step->in[argument++];
    struct cell *parameter = machine_register(vm, local);
    for_active_lanes (vm, lane)
      operand_copy(in, lane, parameter + (size_t)lane * in->count);
  }
  if (!step->memo)
    step->memo = sn_scratch(vm->env, uint16_t, vm->num_lanes);
  sn_push(vm->env, frames, enter(vm, call, step->memo));
  return sn_first_instr(m, sn_entry_block(m, function));
}

// The instruction that runs after a terminator, in this function or a caller. None at the end.
static sn_value resume(struct machine *vm, struct frames *frames) {
  while (frames->count) {
    sn_block block = choose_block(vm, sn_top(frames));
    if (block)
      return run_phis(vm, block);
    struct frame done = sn_pop(frames);
    vm->active.count = 0;
    for (uint32_t i = 0; i < done.entered.count; i++) {
      if (!vm->lanes[done.entered.lanes[i]].killed)
        vm->active.lanes[vm->active.count++] = done.entered.lanes[i];
    }
    if (done.call && vm->active.count)
      return sn_next(vm->m, done.call);
  }
  return SN_NO_VALUE;
}

static void run_step(struct machine *vm, struct step *step) {
  enum { CELLS_A_STEP = 16 };
  if (step->count > CELLS_A_STEP)
    machine_charge(vm, (uint64_t)vm->active.count * (step->count / CELLS_A_STEP));
  step->run(vm, step);
  if (step->op.flags & SN_RELAXED) {
    bool narrows = step->op.to.may_be_half && sn_shape_is_float(step->type->scalar);
    for_active_lanes (vm, lane) {
      struct cell *out = step_out(step, lane);
      for (uint32_t i = 0; i < step->count; i++)
        out[i] = cell_tainted(narrows ? cell_maybe_half(out[i]) : out[i], CELL_RELAXED);
    }
  }
}

void machine_run_batch(struct machine *vm) {
  const struct sn_module *m = vm->m;
  uint16_t lanes[MAX_LANES];
  struct frame room[8];
  struct frames frames = {room, 0, SN_COUNT(room)};
  sn_value function = sn_src_value(m, vm->entry_point, 0);
  sn_for_instrs (m, local, sn_locals(m, function))
    memory_forget_local(vm, local);
  sn_push(vm->env, &frames, enter(vm, SN_NO_VALUE, lanes));
  for (sn_value v = sn_first_instr(m, sn_entry_block(m, function)); v;) {
    vm->running = sn_op(m, v);
    machine_charge(vm, vm->active.count);
    if (sn_op_is(vm->running, SN_TERMINATOR)) {
      leave_block(vm, sn_top(&frames), v);
      v = resume(vm, &frames);
    } else if (vm->running == SN_OP_FUNCTION_CALL) {
      v = begin_call(vm, &frames, v);
    } else {
      run_step(vm, machine_step(vm, v));
      v = sn_next(m, v);
    }
  }
}
