// A request to the texture unit becomes a LOOKUP: its configuration words, as far as they differ
// from the defaults, then its writes, and a destination for each result word that is read.
//
// One lookup has one image and one sampler for all 16 lanes. Where lanes may disagree on them, each
// candidate gets a lookup of its own, and a lane keeps the result of the one that it chose.
#include "compiler/machine/select/memory.h"
#include "compiler/v3d/select_texture.h"

struct sn_operand sn_v3d_image_operand(struct sn_v3d_selector *s, sn_ref ref, uint32_t component) {
  if (component >= sn_ref_components(s->m, ref))
    sn_v3d_refuse(s, "an operand of an image operation has too few components");
  if (sn_shape_bits(sn_ref_shape(s->m, ref)) != 32)
    sn_v3d_refuse(s, "V3D 4.2 has only 32-bit operands in image operations");
  return sn_v3d_get(s, ref, component);
}

struct sn_operand sn_v3d_float_operand(float number) {
  uint32_t bits;
  memcpy(&bits, &number, sizeof bits);
  return sn_immediate(bits);
}

uint32_t sn_v3d_used_channels(struct sn_v3d_selector *s, sn_value v) {
  if (sn_shape_bits(sn_shape_of(s->m, v)) != 32)
    sn_v3d_refuse(s, "V3D 4.2 has only 32-bit results of image operations");
  return sn_used_parts(s->m, v);
}

bool sn_v3d_halves_save_words(uint32_t channels) {
  return channels & channels >> 1 & 5;
}

// ---- One lookup ----

// Its first two configuration words.
struct states {
  struct sn_operand image;
  struct sn_operand sampler;
};

static void configure(struct sn_v3d_writes *writes, struct sn_operand word) {
  sn_v3d_add_write(writes, sn_is_temp(word) ? SN_V3D_TMUC : SN_V3D_CONFIGURATION, word);
}

// The unit counts the configuration words, so only the last ones can be left out.
static void append_lookup(struct sn_v3d_selector *s, const struct sn_v3d_request *r,
                          struct states states, struct sn_v3d_condition lanes,
                          struct sn_operand *results, uint32_t count) {
  struct sn_v3d_writes writes;
  writes.count = 0;
  bool has_mode = r->mode_word != SN_V3D_PLAIN_ACCESS;
  configure(&writes, states.image);
  if (has_mode || !sn_v3d_is_immediate(states.sampler, SN_V3D_MASKS_PIXELS))
    configure(&writes, states.sampler);
  if (has_mode)
    configure(&writes, sn_immediate(r->mode_word));
  for (uint32_t i = 0; i < r->count; i++)
    sn_v3d_add_write(&writes, r->others[i].port, r->others[i].value);
  sn_v3d_add_write(&writes, r->start_port, r->start);
  for (uint32_t i = 0; i < count; i++)
    results[i] = sn_new_temp(s->p, false, 1);
  struct sn_minstr *instr =
      sn_v3d_append_if(s, lanes, SN_V3D_LOOKUP, results, count, writes.srcs, writes.count);
  instr->reads = r->reads;
  instr->writes = r->writes;
}

static struct sn_v3d_condition lanes_of(struct sn_v3d_selector *s, const struct sn_v3d_request *r) {
  return r->writes ? sn_v3d_active(s) : (struct sn_v3d_condition){0};
}

// ---- Descriptors that are chosen at run time ----

static bool is_same_in_all_lanes(struct sn_v3d_selector *s, const struct sn_v3d_choice *choice) {
  return !sn_is_temp(choice->word) || (!choice->is_divergent && sn_v3d_lanes_agree(s));
}

static struct sn_v3d_condition is_chosen(struct sn_operand word, struct sn_operand candidate) {
  return sn_is_temp(word) ? sn_v3d_test(SN_V3D_EQUAL, word, candidate)
                          : (struct sn_v3d_condition){0};
}

// Then they are the halves of the same descriptors, and pair up one by one.
static bool are_combined(const struct sn_v3d_selector *s, const struct sn_v3d_choice *images,
                         const struct sn_v3d_choice *samplers) {
  const struct sn_v3d_uniform *words = s->out->uniforms.items;
  return images->count > 1 && images->count == samplers->count &&
         words[images->candidates[0].value].binding == words[samplers->candidates[0].value].binding;
}

static void try_candidates(struct sn_v3d_selector *s, const struct sn_v3d_request *r,
                           const struct sn_v3d_choice *images, const struct sn_v3d_choice *samplers,
                           struct sn_operand *results, uint32_t count) {
  bool pairs_up = are_combined(s, images, samplers);
  uint32_t tries = pairs_up ? images->count : images->count * samplers->count;
  if (tries > SN_COUNT(images->candidates))
    sn_v3d_refuse(s, "V3D 4.2 has no dynamic indexing among %u pairs of images and samplers",
                  tries);
  struct sn_operand wanted = images->word;
  for (uint32_t i = 0; i < tries; i++) {
    struct states states = {images->candidates[i % images->count],
                            samplers->candidates[pairs_up ? i : i / images->count]};
    struct sn_v3d_condition chosen =
        sn_v3d_both(s, is_chosen(wanted, states.image), is_chosen(samplers->word, states.sampler));
    struct sn_v3d_condition lanes = lanes_of(s, r);
    struct sn_operand tried[4];
    append_lookup(s, r, states, r->writes ? sn_v3d_both(s, lanes, chosen) : lanes, tried, count);
    for (uint32_t k = 0; k < count; k++)
      results[k] = i ? sn_v3d_choose(s, chosen, tried[k], results[k]) : tried[k];
    if (r->writes) // only once, though two descriptors may have one state record
      wanted = sn_v3d_choose(s, chosen, sn_immediate(0), wanted);
  }
}

static void request_words(struct sn_v3d_selector *s, const struct sn_v3d_request *r, uint32_t mask,
                          struct sn_operand words[4]) {
  struct sn_v3d_choice images;
  struct sn_v3d_choice samplers;
  sn_v3d_descriptor_choice(s, r->image, SN_V3D_TEXTURE_STATE, mask, &images);
  if (r->has_sampler) {
    sn_v3d_descriptor_choice(s, r->image, SN_V3D_SAMPLER_STATE, r->format_word, &samplers);
  } else {
    samplers.word = samplers.candidates[0] = sn_immediate(r->format_word);
    samplers.count = 1;
  }
  struct sn_operand results[4] = {0};
  uint32_t count = __builtin_popcount(mask);
  if (is_same_in_all_lanes(s, &images) && is_same_in_all_lanes(s, &samplers))
    append_lookup(s, r, (struct states){images.word, samplers.word}, lanes_of(s, r), results,
                  count);
  else
    try_candidates(s, r, &images, &samplers, results, count);
  for (uint32_t i = 0, next = 0; i < 4; i++)
    if (mask >> i & 1)
      words[i] = results[next++];
}

// ---- Results ----

void sn_v3d_look_up(struct sn_v3d_selector *s, const struct sn_v3d_request *r, uint32_t mask,
                    struct sn_operand channels[4]) {
  if (r->format_word & SN_V3D_FULL_RESULTS) {
    request_words(s, r, mask, channels);
    return;
  }
  struct sn_operand pairs[4];
  request_words(s, r, ((mask & 3) != 0) | ((mask & 12) != 0) << 1, pairs);
  for (uint32_t i = 0; i < 4; i++) {
    if (!(mask >> i & 1))
      continue;
    struct sn_operand half = pairs[i / 2];
    half.flags |= i % 2 ? SN_V3D_HIGH_HALF : SN_V3D_LOW_HALF;
    channels[i] = sn_v3d_alu1(s, SN_V3D_FMOV, half);
  }
}

void sn_v3d_look_up_value(struct sn_v3d_selector *s, const struct sn_v3d_request *r, sn_value v) {
  uint32_t used = sn_v3d_used_channels(s, v);
  struct sn_operand channels[4];
  sn_v3d_look_up(s, r, used, channels);
  for (uint32_t i = 0; i < 4; i++)
    if (used >> i & 1)
      sn_v3d_define(s, v, i, channels[i]);
}
