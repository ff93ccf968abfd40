// Starts waves and runs them, and dispatches workgroups.
#include <stdlib.h>

#include "bench/check/a6xx/draw.h"

bool draw_set(struct draw *draw, struct wave *wave, uint32_t reg, uint32_t lane, uint32_t value) {
  if (reg == SN_A6XX_NO_REGISTER)
    return true;
  return wave_set(wave, reg, lane, reg & SN_A6XX_HALF_REGISTER ? (uint16_t)value : value) ||
         OUTCOME_STOP(draw->outcome, RUN_FAILED, "an input in %sr%u.%c lies outside the footprint",
                      reg & SN_A6XX_HALF_REGISTER ? "h" : "", reg % SN_A6XX_HALF_REGISTER / 4,
                      "xyzw"[reg % 4]);
}

bool draw_set_system_value(struct draw *draw, struct wave *wave,
                           enum sn_a6xx_system_value_kind kind, uint32_t lane,
                           const uint32_t *words, uint32_t count) {
  FOR_EACH_ROW (sn_a6xx_system_value, value, draw->program, SN_A6XX_SYSTEM_VALUES) {
    if (value->kind != kind || value->reg == SN_A6XX_NO_REGISTER)
      continue;
    bool is_half = kind == SN_A6XX_FRONT_FACE || kind == SN_A6XX_SAMPLE_ID;
    if (is_half != (bool)(value->reg & SN_A6XX_HALF_REGISTER))
      return OUTCOME_STOP(draw->outcome, RUN_FAILED, "system value %u needs a %s register", kind,
                          is_half ? "half" : "full");
    for (uint32_t i = 0; i < count; i++)
      if (!draw_set(draw, wave, value->reg + i, lane, words[i]))
        return false;
  }
  return true;
}

// Runs a wave to its end or to a barrier.
static bool draw_run_wave(struct draw *draw, struct wave *wave, bool *ended) {
  enum wave_status status = wave_run(wave, &draw->outcome->reason);
  *ended = status == WAVE_ENDED;
  if (status == WAVE_AT_BARRIER && !(draw->program->flags & SN_A6XX_HAS_BARRIER))
    return OUTCOME_STOP(draw->outcome, RUN_FAILED, "the program's flags do not admit its barrier");
  if (status == WAVE_ENDED || status == WAVE_AT_BARRIER)
    return true;
  draw->outcome->status = status == WAVE_UNDEFINED      ? RUN_UNDEFINED
                          : status == WAVE_OUT_OF_STEPS ? RUN_STEP_LIMIT
                                                        : RUN_FAILED;
  return false;
}

bool draw_finish_wave(struct draw *draw, struct wave *wave) {
  for (bool ended = false; !ended;)
    if (!draw_run_wave(draw, wave, &ended))
      return false;
  return true;
}

// ---- Workgroups ----

enum { MAX_WAVES = 16 };

struct workgroup {
  uint32_t invocations;
  uint32_t num_waves;
  struct wave *waves[MAX_WAVES];
  struct wave_bytes shared;
};

static bool start_wave(struct draw *draw, const struct workgroup *group, uint32_t index,
                       const uint32_t group_id[3]) {
  const struct sn_a6xx_program *program = draw->program;
  struct wave *wave = group->waves[index];
  uint32_t first = index * program->wave_size;
  uint32_t left = group->invocations - first;
  uint32_t count = left < program->wave_size ? left : program->wave_size;
  wave_start(wave,
             &(struct wave_launch){&draw->common, first_lanes(count), .shared = group->shared});
  for (uint32_t lane = 0; lane < count; lane++) {
    uint32_t local_id[3];
    split_index(first + lane, program->workgroup_size, local_id);
    if (!draw_set_system_value(draw, wave, SN_A6XX_LOCAL_ID, lane, local_id, 3) ||
        !draw_set_system_value(draw, wave, SN_A6XX_WORKGROUP_ID, lane, group_id, 3))
      return false;
  }
  return true;
}

// Each wave runs as far ahead of the next as barriers let it, so a missing barrier shows.
static bool run_workgroup(struct draw *draw, const struct workgroup *group, uint64_t number) {
  uint32_t group_id[3];
  split_index(number, draw->workload->groups, group_id);
  memset(group->shared.data, (uint8_t)GARBAGE, group->shared.size);
  for (uint32_t i = 0; i < group->num_waves; i++)
    if (!start_wave(draw, group, i, group_id))
      return false;
  bool ended[MAX_WAVES] = {0};
  for (uint32_t running = group->num_waves; running;) {
    for (uint32_t i = 0; i < group->num_waves; i++) {
      if (ended[i])
        continue;
      if (!draw_run_wave(draw, group->waves[i], &ended[i]))
        return false;
      running -= ended[i];
    }
  }
  return true;
}

void draw_workgroups(struct draw *draw) {
  const struct sn_a6xx_program *program = draw->program;
  const uint32_t *size = program->workgroup_size;
  const uint32_t *groups = draw->workload->groups;
  struct workgroup group = {
      .invocations = size[0] * size[1] * size[2],
      .shared = {allocate((size_t)program->shared_bytes + 1, 1), program->shared_bytes}};
  while (group.num_waves * program->wave_size < group.invocations)
    group.waves[group.num_waves++] = wave_create(draw->code);
  uint64_t count = (uint64_t)groups[0] * groups[1] * groups[2];
  for (uint64_t number = 0; number < count; number++)
    if (!run_workgroup(draw, &group, number))
      break;
  for (uint32_t i = 0; i < group.num_waves; i++)
    wave_free(group.waves[i]);
  free(group.shared.data);
}
