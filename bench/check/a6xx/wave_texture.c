// Runs category 5, and fetches varyings. Derivatives are computed here, and texels by the hook.
#include "bench/check/a6xx/wave_numbers.h"
#include "bench/check/a6xx/wave_state.h"

void wave_read_varying(struct wave *wave, uint32_t slot, const struct lanes *ij,
                       struct lanes *value) {
  const struct wave_hooks *hooks = &wave->launch.draw->hooks;
  if (!hooks->varying)
    wave_stop(wave, WAVE_FAILED, "this stage has no varyings");
  if (wave->released_varyings)
    wave_stop(wave, WAVE_FAILED, "a varying is read after (ei)");
  *value = (struct lanes){.undefined = ij ? ij[0].undefined | ij[1].undefined : 0};
  FOR_EACH_LANE (lane, wave->active) {
    if (wave->stopped || !hooks->varying)
      return;
    float weights[2] = {0};
    for (uint32_t i = 0; ij && i < 2; i++)
      weights[i] = (float)float_value(ij[i].of[lane], false);
    struct error cause;
    if (!hooks->varying(hooks->user, lane, slot, ij ? weights : NULL, &value->of[lane], &cause)) {
      wave_stop(wave, WAVE_FAILED, "%s", cause.text);
    }
  }
}

// A coarse derivative is that of the quad's top row or left column. Lanes that are not active give
// whatever their register holds.
static void derive(struct wave *wave, const struct instruction *instr, uint32_t component,
                   struct lanes *result) {
  struct lanes source;
  bool half = instr->src[0].half;
  uint32_t across = instr->texture.is_vertical ? 2 : 1;
  wave_read(wave, register_of(instr->src[0], component), LONG_DELAY, &source);
  result->undefined = 0;
  FOR_EACH_LANE (lane, wave->active) {
    uint32_t from = lane & ~(instr->texture.is_fine ? across : 3);
    uint32_t to = from + across;
    double difference = float_value(source.of[to], half) - float_value(source.of[from], half);
    result->of[lane] = float_bits(difference, instr->dst[0].half, TO_NEAREST_EVEN);
    if (source.undefined & (lane_bit(from) | lane_bit(to)))
      result->undefined |= lane_bit(lane);
  }
}

const uint32_t *wave_source(struct wave *wave, uint32_t reg) {
  if (wave->num_texture_sources == MAX_TEXTURE_SOURCES) {
    wave_stop(wave, WAVE_FAILED, "the texture hook reads more than %d sources",
              MAX_TEXTURE_SOURCES);
    return wave->texture_sources[0].of;
  }
  struct lanes *source = &wave->texture_sources[wave->num_texture_sources++];
  wave_read(wave, reg, LONG_DELAY, source);
  wave->texture_undefined |= source->undefined;
  return source->of;
}

struct descriptor_lanes {
  struct lanes texture, sampler, a1;
};

static void read_slots(struct wave *wave, const struct instruction *instr, uint32_t component,
                       struct lanes *slots) {
  wave_read(wave, register_of(instr->src[2], component), LONG_DELAY, slots);
  wave_require_defined(wave, slots, "a descriptor");
  if (instr->texture.is_uniform)
    wave_require_uniform(wave, slots);
}

// a1.x holds the sampler's set in its low 3 bits, and above them the texture if no register does.
static void read_descriptors(struct wave *wave, const struct instruction *instr,
                             struct descriptor_lanes *lanes) {
  const struct texture_fields *fields = &instr->texture;
  wave_read_operand(wave, immediate_operand(fields->texture), 0, 0, false, &lanes->texture);
  wave_read_operand(wave, immediate_operand(fields->sampler), 0, 0, false, &lanes->sampler);
  wave_read_operand(wave, immediate_operand(fields->base), 0, 0, false, &lanes->a1);
  if (fields->uses_a1) {
    wave_read(wave, REGISTER_A1, LONG_DELAY, &lanes->a1);
    wave_require_defined(wave, &lanes->a1, "a descriptor");
    FOR_EACH_LANE (lane, wave->active) {
      lanes->texture.of[lane] = field(lanes->a1.of[lane], 3, 10);
      lanes->a1.of[lane] &= 7;
    }
  }
  if (instr->src[2].kind == OPERAND_NONE)
    return;
  bool texture_first = fields->base != WAVE_NOT_BINDLESS;
  if (fields->has_texture)
    read_slots(wave, instr, !texture_first, &lanes->texture);
  if (fields->has_sampler)
    read_slots(wave, instr, texture_first, &lanes->sampler);
}

// Sets the request's descriptors to those of the first of `left`, for every lane that shares them.
static void choose_lanes(const struct descriptor_lanes *lanes, lane_mask left,
                         struct wave_texture *request) {
  uint32_t first = lowest_lane(left);
  request->texture.slot = lanes->texture.of[first];
  request->sampler = (struct wave_descriptor){lanes->a1.of[first], lanes->sampler.of[first]};
  request->lanes = 0;
  FOR_EACH_LANE (lane, left) {
    if (lanes->texture.of[lane] == request->texture.slot &&
        lanes->sampler.of[lane] == request->sampler.slot &&
        lanes->a1.of[lane] == request->sampler.base) {
      request->lanes |= lane_bit(lane);
    }
  }
}

static void ask_hook(struct wave *wave, struct wave_texture *request, struct lanes *results) {
  const struct wave_hooks *hooks = &wave->launch.draw->hooks;
  struct error cause = {"there are no textures"};
  wave->num_texture_sources = 0;
  wave->texture_undefined = 0;
  if (!hooks->texture || !hooks->texture(hooks->user, wave, request, &cause)) {
    if (request->lanes & live_lanes(wave))
      wave_stop(wave, WAVE_FAILED, "%s", cause.text);
    wave->texture_undefined = request->lanes;
  }
  for (uint32_t i = 0; i < 4; i++) {
    if (!flag(request->mask, i))
      continue;
    results[i].undefined |= wave->texture_undefined & request->lanes;
    FOR_EACH_LANE (lane, request->lanes) {
      results[i].of[lane] = narrow(request->result[i][lane], request->type);
    }
  }
}

static void sample(struct wave *wave, const struct instruction *instr, struct lanes *results) {
  const struct texture_fields *fields = &instr->texture;
  struct descriptor_lanes descriptors;
  read_descriptors(wave, instr, &descriptors);
  struct wave_texture request = {.op = fields->op,
                                 .type = fields->type,
                                 .is_3d = fields->is_3d,
                                 .is_array = fields->is_array,
                                 .is_shadow = fields->is_shadow,
                                 .has_offset = fields->has_offset,
                                 .is_projected = fields->is_projected,
                                 .src1 = register_of(instr->src[0], 0),
                                 .src2 = register_of(instr->src[1], 0),
                                 .mask = fields->mask,
                                 .texture.base = fields->base,
                                 .active = wave->active};
  for (lane_mask left = wave->active; left && !wave->stopped; left &= ~request.lanes) {
    choose_lanes(&descriptors, left, &request);
    ask_hook(wave, &request, results);
  }
}

void wave_run_texture(struct wave *wave, const struct instruction *instr) {
  struct lanes results[4] = {0};
  uint32_t mask = instr->texture.mask;
  for (uint32_t i = 0; i < 4; i++) {
    if (flag(mask, i))
      wave_check_write(wave, register_of(instr->dst[0], i));
  }
  if (instr->action == DO_TEXTURE)
    sample(wave, instr, results);
  for (uint32_t i = 0; i < 4 && instr->action == DO_DERIVE; i++) {
    if (flag(mask, i))
      derive(wave, instr, i, &results[i]);
  }
  for (uint32_t i = 0; i < 4; i++) {
    if (flag(mask, i))
      wave_write(wave, register_of(instr->dst[0], i), AFTER_SY, &results[i]);
  }
}
