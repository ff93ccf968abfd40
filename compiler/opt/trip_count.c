// Finds a trip count by running the loop's counters, so any step and any comparison will do, and
// wrapping is right by construction. An exit qualifies if every iteration tests it, and its
// condition comes by a few scalar operations from constants and from phis of the head that start as
// constants.
#include "compiler/opt/trip_count.h"

#include "compiler/analysis/float_controls.h"
#include "compiler/opt/evaluate.h"

enum { MAX_SLICE = 24, MAX_EXITS_TRIED = 8 };

// The values that decide an exit. Each operation comes after its sources, other than phis.
struct slice {
  struct sn_module *m;
  sn_block head;
  uint32_t count;
  uint32_t depth;
  sn_value values[MAX_SLICE];
  uint64_t bits[MAX_SLICE];
};

static int place_of(const struct slice *slice, sn_value v) {
  for (uint32_t i = 0; i < slice->count; i++) {
    if (slice->values[i] == v)
      return (int)i;
  }
  return -1;
}

// Recurses at most MAX_SLICE deep.
static bool include(struct slice *slice, sn_ref ref) {
  const struct sn_module *m = slice->m;
  sn_value v = ref.value;
  if (sn_is_constant(m, v) || place_of(slice, v) >= 0)
    return true;
  if (sn_components(m, v) != 1 || sn_flags(m, v) & SN_DECORATED || slice->depth == MAX_SLICE)
    return false;
  bool known = sn_op(m, v) == SN_OP_PHI
                   ? sn_block_of(m, v) == slice->head && sn_is_constant(m, sn_src_value(m, v, 0))
                   : sn_is(m, v, SN_LANEWISE) || sn_op(m, v) == SN_OP_BITCAST;
  // A relaxed float may be rounded on the device, and count differently there.
  known &= !(sn_shape_is_float(sn_shape_of(m, v)) && sn_flags(m, v) & SN_RELAXED);
  slice->depth++;
  for (uint32_t i = 0; known && sn_op(m, v) != SN_OP_PHI && i < sn_num_srcs(m, v); i++)
    known = include(slice, sn_src(m, v, i));
  slice->depth--;
  if (!known || slice->count == MAX_SLICE)
    return false;
  slice->values[slice->count++] = v;
  return true;
}

static uint64_t bits_of(const struct slice *slice, sn_ref ref) {
  int place = place_of(slice, ref.value);
  return place >= 0 ? slice->bits[place] : sn_constant_bits(slice->m, ref, 0);
}

static bool run_operation(struct slice *slice, uint32_t i) {
  struct sn_module *m = slice->m;
  sn_value v = slice->values[i];
  struct sn_lane lane = {.op = sn_op(m, v) == SN_OP_BITCAST ? SN_OP_MOV : sn_op(m, v),
                         .result = sn_shape_of(m, v),
                         .float_controls = sn_float_controls(m)};
  for (uint32_t k = 0; k < sn_num_srcs(m, v); k++) {
    lane.shapes[k] = sn_ref_shape(m, sn_src(m, v, k));
    lane.srcs[k] = bits_of(slice, sn_src(m, v, k));
  }
  return sn_shape_components(lane.shapes[0]) == 1 && sn_evaluate_lane(&lane, &slice->bits[i]);
}

static bool run_iteration(struct slice *slice, bool is_first) {
  const struct sn_module *m = slice->m;
  uint64_t carried[MAX_SLICE];
  for (uint32_t i = 0; i < slice->count; i++) {
    if (sn_op(m, slice->values[i]) == SN_OP_PHI)
      carried[i] = bits_of(slice, sn_src(m, slice->values[i], !is_first));
  }
  for (uint32_t i = 0; i < slice->count; i++) {
    if (sn_op(m, slice->values[i]) == SN_OP_PHI)
      slice->bits[i] = carried[i];
    else if (!run_operation(slice, i))
      return false;
  }
  return true;
}

static bool count_trips(struct sn_module *m, sn_region loop, sn_region exit, uint32_t limit,
                        uint32_t *trips) {
  bool leaves_if_true = sn_ends_in_break(m, sn_first_arm(m, exit), loop);
  struct slice slice = {.m = m, .head = sn_first_arm(m, loop)};
  if (!include(&slice, sn_src(m, exit, 0)))
    return false;
  for (uint32_t i = 0; i < slice.count; i++) {
    if (sn_op(m, slice.values[i]) == SN_OP_PHI && !include(&slice, sn_src(m, slice.values[i], 1)))
      return false;
  }
  for (*trips = 0; *trips <= limit && run_iteration(&slice, !*trips); ++*trips) {
    if (bits_of(&slice, sn_src(m, exit, 0)) == leaves_if_true)
      return true;
  }
  return false;
}

struct sn_trip_count sn_find_trip_count(struct sn_module *m, sn_region loop, uint32_t limit) {
  struct sn_trip_count best = {SN_NO_VALUE, limit};
  if (sn_num_preds(m, sn_first_arm(m, loop)) != 2)
    return best;
  // With an early `continue`, only a test before any other region is sure to be reached.
  sn_block part = sn_second_arm(m, loop);
  bool runs_to_end =
      sn_num_preds(m, part) == 1 && sn_block_region(m, sn_pred_block(m, part, 0)) == loop;
  sn_block arms[] = {sn_first_arm(m, loop), part};
  uint32_t tried = 0;
  for (uint32_t i = 0; i < SN_COUNT(arms); i++) {
    for (sn_block block = arms[i]; block && tried < MAX_EXITS_TRIED;
         block = i || runs_to_end ? sn_next_in_arm(m, block) : SN_NO_BLOCK) {
      sn_region exit = sn_last_instr(m, block);
      uint32_t trips;
      if (sn_op(m, exit) != SN_OP_IF || sn_ends_in_break(m, sn_first_arm(m, exit), loop) ==
                                            sn_ends_in_break(m, sn_second_arm(m, exit), loop))
        continue;
      tried++;
      if (count_trips(m, loop, exit, best.trips, &trips))
        best = (struct sn_trip_count){exit, trips};
    }
  }
  return best;
}
