// Replaces each phi of a vector by a phi for each component that something needs, and a `vec` of
// them. A phi of a matrix, struct or array is first split into its elements, within the limit of
// sn_can_split. Keeps control flow, and takes time linear in the phis that it makes.
#include "compiler/lower/lanes.h"
#include "compiler/lower/passes.h"

static sn_value add_part(struct sn_module *m, sn_value phi, sn_value before, sn_type type) {
  sn_value part = sn_add_phi(m, sn_block_of(m, phi), before, type);
  sn_set_flags(m, part, sn_flags(m, phi));
  sn_set_location(m, part, sn_location(m, phi));
  return part;
}

// The constructor goes first after the phis, since those built earlier may come to use it.
static void replace_phi(struct sn_module *m, sn_value phi, sn_value *body, sn_opcode op,
                        const sn_ref *parts) {
  struct sn_builder b = {
      .m = m, .block = sn_block_of(m, phi), .before = *body, .location = sn_location(m, phi)};
  b.flags = sn_flags(m, phi) & SN_VALUE_FLAGS;
  sn_type type = sn_type_of(m, phi);
  *body = sn_build_n(&b, op, type, parts, sn_num_elements(m, type)).value;
  sn_replace_uses(m, phi, sn_whole(*body));
  sn_delete(m, phi);
}

static void split_aggregate(struct sn_module *m, sn_value phi, sn_value *body) {
  sn_type type = sn_type_of(m, phi);
  sn_value next = sn_next(m, phi);
  sn_ref parts[SN_MAX_SPLIT_PARTS];
  struct sn_builder b = {.m = m, .flags = sn_flags(m, phi) & SN_VALUE_FLAGS};
  for (uint32_t i = 0; i < sn_num_elements(m, type); i++) {
    parts[i] = sn_whole(add_part(m, phi, next, sn_element_type(m, type, i)));
    for (uint32_t slot = 0; slot < sn_num_srcs(m, phi); slot++) {
      sn_cursor_before(&b, sn_pred(m, sn_block_of(m, phi), slot));
      sn_set_src(m, parts[i].value, slot, sn_element(&b, sn_src(m, phi, slot), i));
    }
  }
  replace_phi(m, phi, body, SN_OP_COMPOSITE_CONSTRUCT, parts);
}

static void split_vector(struct sn_module *m, sn_value phi, sn_value *body, uint32_t demanded) {
  sn_type type = sn_shape_type(m, sn_shape_scalar(sn_shape_of(m, phi)));
  sn_value next = sn_next(m, phi);
  sn_ref parts[SN_MAX_COMPONENTS];
  for (uint32_t i = 0; i < sn_components(m, phi); i++) {
    bool needed = demanded >> i & 1;
    parts[i] = sn_whole(needed ? add_part(m, phi, next, type) : sn_undef(m, type));
    for (uint32_t slot = 0; needed && slot < sn_num_srcs(m, phi); slot++)
      sn_set_src(m, parts[i].value, slot, sn_lane(m, sn_src(m, phi, slot), i));
  }
  replace_phi(m, phi, body, SN_OP_VEC, parts);
}

// Splits the aggregates if `demanded` is null, and otherwise the vectors. Counts the vectors left.
static bool split_phis(struct sn_module *m, const uint8_t *demanded, uint32_t *vectors) {
  uint32_t storage_only = sn_storage_only_kinds(m);
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_value body = sn_first_after_phis(m, block);
      // A deleted phi still leads to its parts, which are visited in turn.
      for (sn_value phi = sn_first_instr(m, block); sn_op(m, phi) == SN_OP_PHI;
           phi = sn_next(m, phi)) {
        if (sn_components(m, phi) == 1 || sn_flags(m, phi) & SN_DECORATED ||
            !sn_can_split(m, sn_type_of(m, phi), storage_only))
          continue;
        if (!sn_components(m, phi))
          split_aggregate(m, phi, &body);
        else if (demanded)
          split_vector(m, phi, &body, demanded[sn_index(m, phi)]);
        else
          ++*vectors;
        changed |= sn_is_deleted(m, phi);
      }
    }
  }
  return changed;
}

bool sn_pass_scalarise_phis(struct sn_module *m) {
  uint32_t first_new = m->num_values;
  uint32_t vectors = 0;
  bool had_aggregates = split_phis(m, NULL, &vectors);
  if (had_aggregates)
    sn_forward_parts(m, first_new);
  if (vectors && split_phis(m, sn_demanded_components(m, SN_OP_PHI, NULL), &vectors))
    sn_forward_parts(m, first_new);
  return had_aggregates || vectors;
}
