// Extended instruction sets, and the markers that say where code came from. A marker makes no
// instruction: it sets the location that the builder gives to what follows.
#include "compiler/spirv/reader_internal.h"

void sn_read_import(struct sn_reader *r, const uint32_t *instr) {
  struct sn_expr expr;
  struct sn_id *entry = sn_read_expr(r, SN_OP_EXT_INST_IMPORT, instr, &expr);
  sn_value set = sn_add_global(r->m, &expr);
  const char *name = sn_string(r->m, set, 0);
  if (strcmp(name, "GLSL.std.450") == 0)
    entry->kind = SN_ID_GLSL_SET;
  else if (strcmp(name, "OpenCL.DebugInfo.100") == 0 || strcmp(name, "DebugInfo") == 0)
    entry->kind = SN_ID_DROPPED;
  else if (strcmp(name, "OpenCL.std") == 0)
    sn_read_fail(r, SINTER_ERROR_UNSUPPORTED, "OpenCL.std is not part of Vulkan");
  else
    entry->kind = sn_is_debug_set_name(name) ? SN_ID_DEBUG_SET : SN_ID_OTHER;
  if (entry->kind == SN_ID_GLSL_SET || entry->kind == SN_ID_DROPPED)
    sn_delete(r->m, set);
  else
    entry->value = set;
}

static void set_marker(struct sn_reader *r, enum sn_marker which, sn_value marker) {
  r->markers[which] = sn_whole(marker);
  bool any = false;
  for (uint32_t i = 0; i < SN_MARKER_COUNT; i++)
    any |= r->markers[i].value != SN_NO_VALUE;
  struct sn_expr location = {.op = SN_OP_LOCATION, .num_srcs = SN_MARKER_COUNT, .srcs = r->markers};
  r->b.location = any ? sn_intern(r->m, &location) : SN_NO_VALUE;
}

void sn_clear_markers(struct sn_reader *r) {
  memset(r->markers, 0, sizeof r->markers);
  r->b.location = SN_NO_VALUE;
}

static bool is_global(const struct sn_module *m, sn_ref ref) {
  return !ref.swizzle && !sn_block_region(m, sn_block_of(m, ref.value));
}

static sn_value intern_marker(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  struct sn_expr expr;
  uint32_t num_far_uses = r->far_uses.count;
  sn_read_expr(r, op, instr, &expr);
  r->far_uses.count = num_far_uses;
  // A DebugLine may take its numbers from values of the function, which no location can hold.
  for (uint32_t i = 0; i < expr.num_srcs; i++) {
    if (!is_global(r->m, expr.srcs[i]))
      return SN_NO_VALUE;
  }
  return sn_intern(r->m, &expr);
}

bool sn_read_marker(struct sn_reader *r, const uint32_t *instr) {
  uint32_t opcode = sn_opcode_number(instr);
  if (opcode == SN_SPV_LINE || opcode == SN_SPV_NO_LINE) {
    set_marker(r, SN_MARKER_LINE,
               opcode == SN_SPV_LINE ? intern_marker(r, SN_OP_LINE, instr) : SN_NO_VALUE);
    return true;
  }
  if (opcode != SN_SPV_EXT_INST || sn_word_count(instr) < 5)
    return opcode == SN_SPV_NOP;
  enum sn_id_kind set = sn_id_entry(r, instr[3])->kind;
  if (set != SN_ID_DEBUG_SET)
    return set == SN_ID_DROPPED;
  uint32_t number = instr[4];
  bool starts = number == SN_DEBUG_LINE || number == SN_DEBUG_SCOPE;
  if (!starts && number != SN_DEBUG_NO_LINE && number != SN_DEBUG_NO_SCOPE)
    return false;
  bool of_line = number == SN_DEBUG_LINE || number == SN_DEBUG_NO_LINE;
  set_marker(r, of_line ? SN_MARKER_DEBUG_LINE : SN_MARKER_DEBUG_SCOPE,
             starts ? intern_marker(r, SN_OP_DEBUG_MARKER, instr) : SN_NO_VALUE);
  return true;
}

// Among the globals, where OpExtInstWithForwardRefsKHR may name what comes later.
static void read_global_ext_inst(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  uint32_t count = sn_word_count(instr) - 4;
  sn_reserve(r->env, &r->srcs, count);
  sn_ref *srcs = r->srcs.items;
  srcs[0] = sn_read_any(r, instr[3]);
  bool looks_ahead = sn_opcode_number(instr) != SN_SPV_EXT_INST;
  for (uint32_t slot = 1; slot < count; slot++) {
    uint32_t id = instr[4 + slot];
    srcs[slot] = looks_ahead && !sn_id_entry(r, id)->kind ? SN_NO_REF : sn_read_any(r, id);
  }
  struct sn_id *entry = sn_new_id(r, instr[2]);
  sn_value v = sn_add_global(
      r->m, &(struct sn_expr){op, 0, sn_read_type(r, instr[1]), count, 1, srcs, instr + 4});
  for (uint32_t slot = 1; slot < count; slot++) {
    if (!srcs[slot].value)
      sn_push(r->env, &r->late, (struct sn_late_operand){v, slot, instr[4 + slot]});
  }
  sn_adorn(r, entry, v);
  sn_bind(entry, sn_whole(v));
}

static void read_local_ext_inst(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  struct sn_expr expr;
  uint32_t first_far_use = r->far_uses.count;
  struct sn_id *entry = sn_read_expr(r, op, instr, &expr);
  sn_define_id(r, entry, &expr);
  for (uint32_t i = first_far_use; op == SN_OP_DEBUG_INST && i < r->far_uses.count; i++)
    r->far_uses.items[i].debug_user = entry->value;
}

void sn_read_ext_inst(struct sn_reader *r, const uint32_t *instr) {
  sn_need_words(r, instr, 5);
  const struct sn_id *set = sn_id_entry(r, instr[3]);
  struct sn_expr expr;
  if (set->kind == SN_ID_GLSL_SET && r->function) {
    expr = (struct sn_expr){.op = sn_op_from_glsl(instr[4]), .type = sn_read_type(r, instr[1])};
    if (!expr.op)
      sn_malformed(r, "GLSL.std.450 has no instruction %u", instr[4]);
    sn_read_operands(r, sn_op_signature(expr.op), instr + 5, sn_word_count(instr) - 5, &expr);
    sn_check_expr(r, &expr);
    sn_define_id(r, sn_new_id(r, instr[2]), &expr);
    return;
  }
  if (sn_read_marker(r, instr))
    return;
  if (sn_op(r->m, set->value) != SN_OP_EXT_INST_IMPORT)
    sn_malformed(r, "id %u is not an instruction set that can be used here", instr[3]);
  sn_opcode op = set->kind == SN_ID_DEBUG_SET ? SN_OP_DEBUG_INST : SN_OP_EXT_INST;
  if (r->function)
    read_local_ext_inst(r, op, instr);
  else
    read_global_ext_inst(r, op, instr);
}
