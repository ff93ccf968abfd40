// A request to the texture unit becomes a LOOKUP: its configuration words, as far as they differ
// from the defaults, then its writes, and a destination for each result word that is read.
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

static void configure(struct sn_v3d_writes *writes, struct sn_operand word) {
  sn_v3d_add_write(writes, sn_is_temp(word) ? SN_V3D_TMUC : SN_V3D_CONFIGURATION, word);
}

// The unit counts the words, so only the last ones can be left out.
static void add_configuration(struct sn_v3d_selector *s, const struct sn_v3d_request *r,
                              uint32_t result_words, struct sn_v3d_writes *writes) {
  bool has_mode = r->mode_word != SN_V3D_PLAIN_ACCESS;
  configure(writes, sn_v3d_descriptor_word(s, r->image, SN_V3D_TEXTURE_STATE, result_words));
  if (r->has_sampler)
    configure(writes, sn_v3d_descriptor_word(s, r->image, SN_V3D_SAMPLER_STATE, r->format_word));
  else if (has_mode || r->format_word != SN_V3D_MASKS_PIXELS)
    configure(writes, sn_immediate(r->format_word));
  if (has_mode)
    configure(writes, sn_immediate(r->mode_word));
}

static void append_lookup(struct sn_v3d_selector *s, const struct sn_v3d_request *r, uint32_t mask,
                          struct sn_operand words[4]) {
  struct sn_v3d_writes writes;
  writes.count = 0;
  add_configuration(s, r, mask, &writes);
  for (uint32_t i = 0; i < r->count; i++)
    sn_v3d_add_write(&writes, r->others[i].port, r->others[i].value);
  sn_v3d_add_write(&writes, r->start_port, r->start);
  struct sn_operand dsts[4];
  uint32_t count = 0;
  for (uint32_t i = 0; i < 4; i++)
    if (mask >> i & 1)
      dsts[count++] = words[i] = sn_new_temp(s->p, false, 1);
  struct sn_v3d_condition lanes = r->writes ? sn_v3d_active(s) : (struct sn_v3d_condition){0};
  struct sn_minstr *instr =
      sn_v3d_append_if(s, lanes, SN_V3D_LOOKUP, dsts, count, writes.srcs, writes.count);
  instr->reads = r->reads;
  instr->writes = r->writes;
}

void sn_v3d_look_up(struct sn_v3d_selector *s, const struct sn_v3d_request *r, uint32_t mask,
                    struct sn_operand channels[4]) {
  if (r->format_word & SN_V3D_FULL_RESULTS) {
    append_lookup(s, r, mask, channels);
    return;
  }
  struct sn_operand pairs[4];
  append_lookup(s, r, ((mask & 3) != 0) | ((mask & 12) != 0) << 1, pairs);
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
