// Parallel copies become mov and swz, constant indices into arrays mov, and spills stp and ldp.
//
// The spill area follows the program's own scratch memory. Its address lies in the register above
// all that were assigned, which is set once at the start; an offset that the instruction cannot
// hold moves it until the end of the block.
#include "compiler/machine/copies.h"
#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/instr.h"

enum { OFFSET_LIMIT = 4096, MOST_COMPONENTS = 4, WORD_BYTES = 4, UNIT_BYTES = 2 };

struct lowering {
  struct sn_machine *p;
  struct sn_copy_steps steps;
  struct sn_operand address;
  uint32_t spill_area;
  uint32_t pointed_at; // the address, from the area's start; 0 between blocks
};

static enum sn_a6xx_type type_of(struct sn_operand operand) {
  return sn_is_half(operand) ? SN_A6XX_U16 : SN_A6XX_U32;
}

static void set_types(struct sn_minstr *move, struct sn_operand dst, struct sn_operand src) {
  sn_a6xx_set_field(move, SN_A6XX_FIELD_TYPE, type_of(dst));
  sn_a6xx_set_field(move, SN_A6XX_FIELD_SOURCE_TYPE, type_of(src));
}

static void emit_move(struct sn_machine *p, struct sn_operand dst, struct sn_operand src) {
  if (src.kind == SN_OPERAND_IMMEDIATE)
    src.flags = dst.flags & SN_HALF;
  set_types(sn_append(p, SN_A6XX_MOV, &dst, 1, &src, 1), dst, src);
}

static void emit_swap(struct sn_machine *p, struct sn_operand a, struct sn_operand b) {
  struct sn_operand operands[] = {a, b, a};
  set_types(sn_append(p, SN_A6XX_SWZ, operands, 2, operands + 1, 2), a, b);
}

static void lower_copy(struct lowering *l, const struct sn_minstr *copy) {
  sn_sequence_copy(l->p, copy, &l->steps);
  for (uint32_t i = 0; i < l->steps.count; i++) {
    const struct sn_copy_step *step = &l->steps.items[i];
    (step->is_swap ? emit_swap : emit_move)(l->p, step->dst, step->src);
  }
}

static bool names_element(const struct sn_machine *p, const struct sn_minstr *instr) {
  return (instr->op == SN_A6XX_READ_ARRAY || instr->op == SN_A6XX_WRITE_ARRAY) &&
         !sn_a6xx_is_indexed(p, instr);
}

static void lower_element(struct sn_machine *p, const struct sn_minstr *instr) {
  struct sn_operand dst = *sn_dsts(p, instr);
  struct sn_operand src = *sn_srcs(p, instr);
  struct sn_operand *array = instr->op == SN_A6XX_READ_ARRAY ? &src : &dst;
  array->components = 1;
  array->flags &= SN_HALF;
  array->reg += sn_a6xx_field(instr, SN_A6XX_FIELD_ELEMENT) * sn_operand_units(*array);
  if (!sn_is_temp(src) || src.reg != dst.reg)
    emit_move(p, dst, src);
}

static void point_at(struct lowering *l, uint32_t offset) {
  if (offset != l->pointed_at)
    emit_move(l->p, l->address, sn_immediate(l->spill_area + offset));
  l->pointed_at = offset;
}

static void emit_access(struct lowering *l, bool is_store, struct sn_operand data,
                        uint32_t offset) {
  if (offset - l->pointed_at >= OFFSET_LIMIT)
    point_at(l, offset - offset % OFFSET_LIMIT);
  struct sn_operand srcs[] = {l->address, sn_immediate(offset - l->pointed_at), data};
  struct sn_minstr *access = is_store ? sn_append(l->p, SN_A6XX_STP, NULL, 0, srcs, 3)
                                      : sn_append(l->p, SN_A6XX_LDP, &data, 1, srcs, 2);
  sn_a6xx_set_field(access, SN_A6XX_FIELD_TYPE, type_of(data));
  access->reads = is_store ? 0 : SN_PRIVATE;
  access->writes = is_store ? SN_PRIVATE : 0;
}

static void lower_spill(struct lowering *l, const struct sn_minstr *instr) {
  struct sn_operand piece = l->p->operands.items[instr->operands];
  uint32_t offset = instr->data;
  for (uint32_t left = piece.components; left; left -= piece.components) {
    piece.components = SN_MIN(left, MOST_COMPONENTS);
    emit_access(l, instr->op == SN_MOP_SPILL, piece, offset);
    piece.reg += sn_operand_units(piece);
    offset += sn_operand_units(piece) * UNIT_BYTES;
  }
}

static void place_spill_area(struct lowering *l, struct sn_a6xx_program *program) {
  l->spill_area = (program->scratch_bytes + WORD_BYTES - 1) / WORD_BYTES * WORD_BYTES;
  program->scratch_bytes = l->spill_area + l->p->spill_bytes;
  l->pointed_at = SN_NO_INDEX;
  l->address = sn_new_temp(l->p, false, 1);
  l->address.reg = (l->p->register_units + 1) & ~1U;
  l->p->register_units = l->address.reg + sn_operand_units(l->address);
}

bool sn_a6xx_lower_copies(struct sn_a6xx *a) {
  struct sn_machine *p = &a->code;
  struct lowering l = {.p = p};
  bool changed = false;
  if (p->spill_bytes)
    place_spill_area(&l, &a->program);
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(p, block);
    for (const struct sn_minstr *instr = old.items; instr < old.items + old.count; instr++) {
      bool is_unset = l.pointed_at == SN_NO_INDEX && instr->op != SN_MOP_INPUTS;
      if (is_unset || instr->op == SN_MOP_JUMP || instr->op == SN_MOP_BRANCH)
        point_at(&l, 0);
      bool is_spill = instr->op == SN_MOP_SPILL || instr->op == SN_MOP_RELOAD;
      bool is_element = names_element(p, instr);
      p->blocks.items[block].is_unsettled |= is_spill || is_element || instr->op == SN_MOP_COPY;
      changed |= p->blocks.items[block].is_unsettled;
      if (instr->op == SN_MOP_COPY)
        lower_copy(&l, instr);
      else if (is_spill)
        lower_spill(&l, instr);
      else if (is_element)
        lower_element(p, instr);
      else
        sn_keep(p, instr);
    }
  }
  sn_rewrite_end(p);
  return changed;
}
