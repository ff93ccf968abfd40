// Gives each spill slot its offset. A slot is in use from its first access in layout order to its
// last, and on to the end of any loop that it is carried into; then one of the same size may
// follow.
#include "compiler/machine/spill_internal.h"

enum { WORD_BYTES = 4 };

struct slot {
  struct sn_span used; // positions; empty until it is seen
  uint32_t offset;
  uint32_t words;
  sn_temp next; // in the list of those that end together, and then in that of the free ones
};

static bool is_access(const struct sn_minstr *instr) {
  return instr->op == SN_MOP_SPILL || instr->op == SN_MOP_RELOAD;
}

// The end of the outermost open loop that starts after `first`, or 0.
static uint32_t end_of_loop_after(const struct sn_span *loops, uint32_t count, uint32_t first) {
  uint32_t low = 0;
  for (uint32_t high = count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (loops[middle].first > first)
      high = middle;
    else
      low = middle + 1;
  }
  return low < count ? loops[low].end : 0;
}

static void measure(const struct sn_machine *p, struct slot *slots) {
  struct SN_VECTOR(struct sn_span) loops = {0};
  for (uint32_t index = 0; index < p->blocks.count; index++) {
    const struct sn_mblock *block = &p->blocks.items[index];
    while (loops.count && sn_top(&loops)->end <= block->first)
      loops.count--;
    uint32_t latch_end = sn_latch_end(p, index);
    if (latch_end)
      sn_push(p->env, &loops, (struct sn_span){block->first, p->blocks.items[latch_end - 1].end});
    for (uint32_t at = block->first; at < block->end; at++) {
      if (!is_access(&p->instrs.items[at]))
        continue;
      struct sn_span *used = &slots[p->instrs.items[at].data].used;
      used->first = used->end ? used->first : at;
      uint32_t carried = end_of_loop_after(loops.items, loops.count, used->first);
      used->end = SN_MAX(SN_MAX(used->end, at + 1), carried);
    }
  }
}

static void allocate(struct sn_machine *p, struct slot *slots, struct slot *slot, sn_temp *vacant) {
  if (*vacant) {
    slot->offset = slots[*vacant].offset;
    *vacant = slots[*vacant].next;
  } else {
    slot->offset = p->spill_bytes;
    p->spill_bytes += slot->words * WORD_BYTES;
  }
}

void sn_lay_out_slots(struct sn_machine *p) {
  struct slot *slots = sn_scratch_zeroed(p->env, struct slot, p->temps.count);
  sn_temp *ending = sn_scratch_zeroed(p->env, sn_temp, p->instrs.count + 1);
  sn_temp vacant[SN_LONGEST_TEMP + 1] = {0};
  measure(p, slots);
  for (uint32_t at = 0; at < p->instrs.count; at++) {
    for (sn_temp ended = ending[at], next; ended; ended = next) {
      next = slots[ended].next;
      slots[ended].next = vacant[slots[ended].words];
      vacant[slots[ended].words] = ended;
    }
    struct sn_minstr *instr = &p->instrs.items[at];
    if (!is_access(instr))
      continue;
    struct slot *slot = &slots[instr->data];
    if (slot->used.first == at) {
      slot->words = (sn_operand_units(p->operands.items[instr->operands]) + 1) / 2;
      allocate(p, slots, slot, &vacant[slot->words]);
      slot->next = ending[slot->used.end];
      ending[slot->used.end] = instr->data;
    }
    instr->data = slot->offset;
    p->num_spills += instr->op == SN_MOP_SPILL;
    p->num_reloads += instr->op == SN_MOP_RELOAD;
  }
}
