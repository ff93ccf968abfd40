// Checks each instruction's operands against its signature, that each source is a live value which
// it may name, and that the use lists hold exactly the sources.
#include "compiler/analysis/validate_internal.h"

// The operands that a signature has yet to account for.
struct operands {
  const uint32_t *literals;
  uint32_t num_literals;
  uint32_t num_srcs;
};

static uint32_t take_literals(const struct sn_validator *c, struct operands *rest, uint32_t count) {
  sn_expect(c, count <= rest->num_literals, "it has too few literals");
  rest->literals += count;
  rest->num_literals -= count;
  return rest->literals[-1];
}

static void match(const struct sn_validator *c, struct operands *rest, const char *signature);

// An enumerant that the tables lack may have any parameters.
static void match_enumerant(const struct sn_validator *c, struct operands *rest, char kind,
                            uint32_t value) {
  const struct sn_enumerant *enumerant = sn_enumerant_by_value(kind, value);
  bool may_have_parameters = kind == 'D' || kind == 'O';
  match(c, rest, enumerant ? enumerant->parameters : may_have_parameters ? "*+" : "");
}

// A bit that the tables lack has no parameters, or the operands after it could not be told apart.
static void match_mask(const struct sn_validator *c, struct operands *rest, char kind,
                       uint32_t mask) {
  for (; mask; mask &= mask - 1)
    match_enumerant(c, rest, kind, mask & -mask);
}

// Recurses only as deep as the table of enumerants nests: a decoration may name a built-in.
static void match(const struct sn_validator *c, struct operands *rest, const char *signature) {
  bool optional = false;
  for (const char *kind = signature; *kind; kind++) {
    if (optional && !rest->num_srcs && !rest->num_literals)
      return;
    if (*kind == '?') {
      optional = true;
    } else if (*kind == '*') {
      rest->num_srcs = 0;
    } else if (*kind == '+') {
      rest->num_literals = 0;
    } else if (*kind == 'i') {
      sn_expect(c, rest->num_srcs, "it has too few sources");
      rest->num_srcs--;
    } else if (*kind == 'l') {
      take_literals(c, rest, 1);
    } else if (*kind == 's') {
      take_literals(c, rest, sn_string_words(rest->literals, rest->num_literals));
    } else if (!sn_kind_is_mask(*kind)) {
      match_enumerant(c, rest, *kind, take_literals(c, rest, 1));
    } else {
      match_mask(c, rest, *kind, take_literals(c, rest, 1));
    }
  }
}

// SPIR-V's signatures name blocks and types that the IR keeps elsewhere.
static const char *signature_in_ir(sn_opcode op) {
  switch (op) {
  case SN_OP_PHI:
    return "*";
  case SN_OP_SWITCH:
    return "i?l";
  case SN_OP_FUNCTION:
    return "l";
  default:
    return sn_op_signature(op) + sn_op_is(op, SN_NOTE);
  }
}

static void check_signature(struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  c->rule = "operands";
  struct operands rest = {sn_literals(m, v), sn_num_literals(m, v), sn_num_srcs(m, v)};
  match(c, &rest, signature_in_ir(sn_op(m, v)));
  sn_expect(c, !rest.num_srcs, "it has too many sources");
  sn_expect(c, !rest.num_literals, "it has too many literals");
  if (sn_op(m, v) == SN_OP_PHI) {
    sn_value holder = *sn_tail(m, v);
    sn_expect(c,
              sn_op(m, holder) == SN_OP_PHI_SOURCES && sn_prev(m, holder) == v &&
                  sn_num_srcs(m, holder) >= sn_num_srcs(m, v),
              "the holder of its sources is not its own");
  }
}

static void check_result(struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  c->rule = "types";
  sn_type type = sn_type_of(m, v);
  if (sn_op_result(sn_op(m, v)) == SN_RESULT_VALUE)
    sn_expect(c, sn_is_live(c, type) && sn_is_type(m, type), "its result has no type");
  else
    sn_expect(c, !type, "it has a type but no typed result");
  sn_expect(c, sn_is_type(m, v) || sn_shape_of(m, v) == sn_shape_of(m, type),
            "its shape is not that of its type");
}

static bool may_name(const struct sn_module *m, sn_value user, uint32_t slot, sn_value value) {
  sn_opcode op = sn_op(m, value);
  if (sn_op(m, user) == SN_OP_LOCATION)
    return op == (slot ? SN_OP_DEBUG_MARKER : SN_OP_LINE);
  if (sn_is(m, user, SN_JUMP) || sn_op_is(op, SN_OPENS_REGION))
    return sn_is(m, user, SN_JUMP) && sn_op_is(op, SN_OPENS_REGION);
  return sn_op_result(op) != SN_RESULT_NONE && op != SN_OP_LOCATION && op != SN_OP_DEBUG_MARKER;
}

static void check_swizzle(struct sn_validator *c, sn_value v, uint32_t slot, sn_ref ref) {
  const struct sn_module *m = c->m;
  c->rule = "swizzles";
  uint32_t available = sn_is_type(m, ref.value) ? 0 : sn_components(m, ref.value);
  uint32_t count = ref.swizzle >> 8;
  sn_expect(c, sn_in_function(c, v) && sn_block_of(m, v), "source %u is swizzled outside code",
            slot);
  sn_expect(c, available, "source %u cannot be swizzled", slot);
  sn_expect(c,
            count >= 1 && count <= SN_MAX_COMPONENTS &&
                ref.swizzle == sn_make_swizzle(ref.swizzle, count) &&
                ref.swizzle != sn_make_swizzle(SN_IDENTITY_LANES, available),
            "the swizzle of source %u is not canonical", slot);
  for (uint32_t i = 0; i < count; i++)
    sn_expect(c, sn_ref_lane(ref, i) < available, "source %u picks a missing component", slot);
}

static void check_src(struct sn_validator *c, sn_value v, uint32_t slot) {
  const struct sn_module *m = c->m;
  c->rule = "sources";
  sn_ref ref = sn_src(m, v, slot);
  sn_expect(c, sn_use_slot(m, sn_use_at(m, v, slot)) == slot, "source %u claims another slot",
            slot);
  if (ref.value) {
    sn_expect(c, !sn_is_deleted(m, ref.value), "source %u has been deleted", slot);
    sn_expect(c, sn_is_live(c, ref.value), "source %u is in no list", slot);
    sn_expect(c, may_name(m, v, slot, ref.value), "source %u cannot be %s", slot,
              sn_op_name(sn_op(m, ref.value)));
    sn_live(c, ref.value)->num_uses++;
  } else {
    sn_expect(c, sn_op(m, v) == SN_OP_LOCATION, "source %u is none", slot);
  }
  if (ref.swizzle)
    check_swizzle(c, v, slot, ref);
}

void sn_validate_operands(struct sn_validator *c) {
  const struct sn_module *m = c->m;
  for (uint32_t i = 0; i < c->walk.count; i++) {
    sn_value v = c->walk.items[i];
    sn_visit(c, v);
    check_signature(c, v);
    check_result(c, v);
    for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++)
      check_src(c, v, slot);
    c->rule = "notes";
    sn_value location = sn_location(m, v);
    sn_expect(c, !location || (sn_is_live(c, location) && sn_op(m, location) == SN_OP_LOCATION),
              "its location is no live location");
  }
}

// A list of the right length whose entries are all distinct sources of the value holds every one.
// They are distinct because each has one previous entry, and the first has none.
void sn_validate_uses(struct sn_validator *c) {
  const struct sn_module *m = c->m;
  c->rule = "use lists";
  for (uint32_t i = 0; i < c->walk.count; i++) {
    sn_value v = c->walk.items[i];
    sn_visit(c, v);
    uint32_t count = 0;
    sn_use prev = SN_NO_USE;
    for (sn_use use = sn_first_use(m, v); use; prev = use, use = sn_next_use(m, use)) {
      sn_expect(c, sn_src_node(m, use)->prev_use == prev, "a link to the previous use is wrong");
      sn_expect(c, sn_use_ref(m, use).value == v, "it lists a use of another value");
      sn_value user = sn_user(m, use);
      uint32_t slot = sn_use_slot(m, use);
      sn_expect(
          c, sn_is_live(c, user) && slot < sn_num_srcs(m, user) && sn_use_at(m, user, slot) == use,
          "it lists a use that is no live source");
      count++;
    }
    sn_expect(c, count == sn_live(c, v)->num_uses, "it lists %u of its %u uses", count,
              sn_live(c, v)->num_uses);
  }
}
