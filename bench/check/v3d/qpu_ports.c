// A thread's dealings with everything but the TMU: unifa, varyings, the VPM, the tile buffer and
// the sample flags.
#include "bench/check/v3d/qpu_state.h"

bool qpu_common_value(struct qpu *qpu, const struct qpu_vector *vector, const char *what,
                      uint32_t *value) {
  qpu_lanes lanes = qpu->live ? qpu->live | 1 : 0;
  if (vector->undefined & lanes)
    return UNDEFINED(qpu, what, vector->undefined & lanes);
  *value = vector->lane[0];
  QPU_EACH_LANE (lane, lanes)
    if (vector->lane[lane] != *value)
      return FAULT(qpu, "%s differs between lanes 0 and %u", what, lane);
  return true;
}

bool qpu_write_unifa(struct qpu *qpu, const struct qpu_vector *address) {
  qpu->at.has_unifa = true;
  qpu->at.is_unifa_undefined = address->undefined & 1;
  return qpu_common_value(qpu, address, "the address in unifa", &qpu->at.unifa);
}

bool qpu_load_unifa(struct qpu *qpu, struct qpu_vector *value) {
  if (!qpu->at.has_unifa)
    return FAULT(qpu, "ldunifa comes before any write of unifa");
  if (qpu->at.is_unifa_undefined) { // no lane is live
    qpu_spoil(qpu, value, QPU_ALL_LANES);
    return true;
  }
  uint32_t word;
  struct qpu_bytes bytes = {0};
  if (qpu->at.unifa % sizeof word)
    return FAULT(qpu, "the address in unifa, 0x%x, is misaligned", qpu->at.unifa);
  if (!CALL_HOOK(qpu, memory, qpu->at.unifa, sizeof word, false, &bytes))
    return false;
  memcpy(&word, bytes.data, sizeof word);
  splat(value, word);
  qpu->at.unifa += sizeof word;
  return true;
}

bool qpu_load_varying(struct qpu *qpu, struct qpu_vector *partial) {
  qpu_spoil(qpu, partial, QPU_ALL_LANES);
  qpu_spoil(qpu, &qpu->constant_term, QPU_ALL_LANES);
  return CALL_HOOK(qpu, varying, qpu->at.next_varying++, partial, &qpu->constant_term);
}

// ---- The VPM ----

// The "v" forms take one index for the whole thread, and the "d" forms one for each lane.
static bool check_indices(struct qpu *qpu, const struct alu *alu, qpu_lanes lanes) {
  const struct qpu_vector *indices = &qpu->registers[alu->sources[0]];
  uint32_t index;
  if (alu->op == OP_LDVPMV || alu->op == OP_STVPMV)
    return qpu_common_value(qpu, indices, "the index into the VPM", &index);
  return !(indices->undefined & lanes) ||
         UNDEFINED(qpu, "the index into the VPM", indices->undefined & lanes);
}

// Takes from `*lanes` those that share the index of the first.
static qpu_lanes take_group(const struct qpu_vector *indices, qpu_lanes *lanes, uint32_t *index) {
  qpu_lanes group = 0;
  *index = indices->lane[__builtin_ctz(*lanes)];
  QPU_EACH_LANE (lane, *lanes)
    group |= (qpu_lanes)(indices->lane[lane] == *index) << lane;
  *lanes &= ~group;
  return group;
}

bool qpu_load_vpm(struct qpu *qpu, const struct alu *alu, struct qpu_vector *value) {
  const struct qpu_vector *indices = &qpu->registers[alu->sources[0]];
  qpu_spoil(qpu, value, QPU_ALL_LANES);
  if (!check_indices(qpu, alu, 0))
    return false;
  for (qpu_lanes left = qpu->live & ~indices->undefined; left;) {
    uint32_t index;
    qpu_lanes group = take_group(indices, &left, &index);
    struct qpu_vector row;
    qpu_spoil(qpu, &row, QPU_ALL_LANES);
    if (!CALL_HOOK(qpu, vpm_read, index, &row))
      return false;
    QPU_EACH_LANE (lane, group)
      value->lane[lane] = row.lane[lane];
    value->undefined &= row.undefined | ~group;
  }
  return true;
}

static bool check_decided(struct qpu *qpu, struct truth enabled) {
  return !(enabled.undefined & qpu->live) ||
         UNDEFINED(qpu, "the write's condition", enabled.undefined & qpu->live);
}

bool qpu_store_vpm(struct qpu *qpu, const struct alu *alu, struct truth enabled) {
  qpu_lanes left = enabled.holds & qpu->live;
  if (!check_decided(qpu, enabled) || !check_indices(qpu, alu, left))
    return false;
  struct qpu_vector value = exported(&qpu->registers[alu->sources[1]]);
  qpu->at.is_writing_vpm = true;
  while (left) {
    uint32_t index;
    qpu_lanes group = take_group(&qpu->registers[alu->sources[0]], &left, &index);
    if (!CALL_HOOK(qpu, vpm_write, index, group, &value))
      return false;
  }
  return true;
}

// ---- Fragments ----

bool qpu_write_tile(struct qpu *qpu, uint32_t place, const struct qpu_vector *value,
                    struct truth enabled) {
  uint32_t config;
  if (!qpu->at.is_past_last_switch)
    return FAULT(qpu, "the tile buffer is written before the last thread switch has locked it");
  if (!check_decided(qpu, enabled) || (place == TLBU && !qpu_next_uniform(qpu, &config)))
    return false;
  struct qpu_vector written = exported(value);
  return CALL_HOOK(qpu, tile_write, place == TLBU ? &config : NULL, enabled.holds & qpu->live,
                   &written);
}

// The flags themselves may be undefined, as any output may.
bool qpu_set_sample_flags(struct qpu *qpu, const struct qpu_vector *value, struct truth enabled) {
  if (!check_decided(qpu, enabled))
    return false;
  QPU_EACH_LANE (lane, enabled.holds) {
    uint32_t flags = value->lane[lane] & 15;
    if (flags && !qpu->launch.sample_flags[lane])
      return FAULT(qpu, "setmsf brings lane %u to life, which started without a sample", lane);
    qpu->sample_flags[lane] = (uint8_t)flags;
    qpu->live = (qpu->live & ~(1U << lane)) | (qpu_lanes)(flags != 0) << lane;
  }
  return true;
}
