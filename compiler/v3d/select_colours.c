// What a fragment shader writes to the tile buffer: the sample mask, the depth, and the colours.
#include "compiler/base/float16.h"
#include "compiler/v3d/select_interface.h"

enum { MOST_TARGETS = 4 };

// The low byte of a write's configuration. Its other bits are ones.
enum {
  PER_PIXEL = 1 << 2,
  RASTERISED_DEPTH = 2 << 6 | PER_PIXEL,
  OWN_DEPTH = RASTERISED_DEPTH | 1 << 3,
  WORDS = 0 << 6 | PER_PIXEL,           // plus the target, and the words less one
  HALVES = 3 << 6 | PER_PIXEL | 1 << 1, // likewise
  TARGET_SHIFT = 3,                     // of 7 less the target
  DEFAULT_CONFIGURATION = 0xff,
};

uint32_t sn_v3d_fragment_output_slot(struct sn_v3d_selector *s, struct sn_port port) {
  if (port.location == SN_PORT_BUILT_IN + SN_BuiltInFragDepth)
    return SN_V3D_DEPTH_SLOT;
  if (port.location == SN_PORT_BUILT_IN + SN_BuiltInSampleMask)
    return port.component ? SN_V3D_SLOTS : SN_V3D_SAMPLE_MASK_SLOT;
  if (port.location >= SN_PORT_BUILT_IN)
    sn_v3d_refuse_built_in(s, port.location - SN_PORT_BUILT_IN);
  if (port.index)
    sn_v3d_refuse(s, "V3D 4.2 has no dual-source blending");
  if (port.location >= MOST_TARGETS)
    sn_v3d_refuse(s, "V3D 4.2 has only %d render targets", MOST_TARGETS);
  return sn_v3d_slot_of(s, port);
}

static void list_built_in(struct sn_v3d_selector *s, uint32_t built_in) {
  sn_marray_push(s->p, &s->out->outputs, (struct sn_v3d_port){SN_V3D_BUILT_IN + built_in, 0, 0});
}

static void configure(struct sn_v3d_writes *writes, uint32_t configuration) {
  sn_v3d_add_write(writes, SN_V3D_SIDEBAND, sn_immediate(~0xffU | configuration));
}

static void mask_samples(struct sn_v3d_selector *s) {
  struct sn_operand kept = sn_v3d_alu2(s, SN_V3D_AND, sn_v3d_sample_flags(s),
                                       s->interface->outputs.values[SN_V3D_SAMPLE_MASK_SLOT]);
  sn_append(s->p, SN_V3D_SETMSF, NULL, 0, &kept, 1)->writes = SN_LANES | SN_GLOBAL;
  list_built_in(s, SN_BuiltInSampleMask);
}

// The tests wait for the shader only if it writes a depth. One that has read the depth must too.
static void write_depth(struct sn_v3d_selector *s, struct sn_v3d_writes *writes, bool has_colour) {
  const struct sn_v3d_slots *outputs = &s->interface->outputs;
  uint32_t *flags = &s->out->program.flags;
  bool is_early = *flags & SN_V3D_EARLY_TESTS;
  bool is_own = outputs->states[SN_V3D_DEPTH_SLOT] && !is_early;
  bool must_wait = is_own || !has_colour || outputs->states[SN_V3D_SAMPLE_MASK_SLOT] ||
                   *flags & (SN_V3D_KILLS | SN_V3D_WRITES_MEMORY);
  if (!s->interface->reads_depth && (is_early || !must_wait))
    return;
  *flags |= SN_V3D_WRITES_Z;
  sn_v3d_add_write(writes, SN_V3D_TLBU,
                   is_own ? outputs->values[SN_V3D_DEPTH_SLOT] : sn_v3d_undefined());
  configure(writes, is_own ? OWN_DEPTH : RASTERISED_DEPTH);
  if (is_own)
    list_built_in(s, SN_BuiltInFragDepth);
}

static bool goes_as_halves(const sinter_key *key, uint32_t target, const uint8_t states[4]) {
  bool is_narrow = key->narrow_targets >> target & 1;
  for (uint32_t i = 0; i < 4; i++) {
    if (states[i] & SN_V3D_IS_INTEGER ||
        (states[i] && !is_narrow && !(states[i] & SN_PORT_RELAXED)))
      return false;
  }
  return !(key->wide_targets >> target & 1);
}

static bool is_known(struct sn_operand part) {
  return part.kind == SN_OPERAND_IMMEDIATE || part.kind == SN_OPERAND_UNDEFINED;
}

static uint32_t half_of(struct sn_operand known) {
  return sn_half_from_double(sn_float_from_bits(known.value, SN_SHAPE_F32));
}

// Constants that would come through the stream are packed here, so that they take one word of it.
static void write_pair(struct sn_v3d_writes *writes, enum sn_v3d_port_number port,
                       struct sn_operand low, struct sn_operand high) {
  if (is_known(low) && is_known(high) && (low.value != high.value || sn_v3d_needs_stream(low))) {
    sn_v3d_add_write(writes, port, sn_immediate(half_of(low) | half_of(high) << 16));
    return;
  }
  sn_v3d_add_write(writes, port, low);
  sn_v3d_add_write(writes, SN_V3D_UPPER_HALF, high);
}

static void write_colour(struct sn_v3d_selector *s, struct sn_v3d_writes *writes, uint32_t target) {
  const uint8_t *states = &s->interface->outputs.states[SN_V3D_LOCATION_SLOTS + 4 * target];
  const struct sn_operand *values =
      &s->interface->outputs.values[SN_V3D_LOCATION_SLOTS + 4 * target];
  bool is_packed = goes_as_halves(s->interface->key, target, states);
  struct sn_operand parts[4];
  uint32_t words = 0;
  for (uint32_t i = 0; i < 4; i++) {
    parts[i] = states[i] ? values[i] : sn_v3d_undefined();
    if (!states[i])
      continue;
    words = (i >> is_packed) + 1;
    sn_marray_push(s->p, &s->out->outputs,
                   (struct sn_v3d_port){target, i, is_packed ? SN_V3D_HALVES : 0});
  }
  uint32_t configuration =
      (is_packed ? HALVES : WORDS) | (7 - target) << TARGET_SHIFT | (words - 1);
  for (uint32_t word = 0; word < words; word++) {
    bool configures = !word && configuration != DEFAULT_CONFIGURATION;
    enum sn_v3d_port_number port = configures ? SN_V3D_TLBU : SN_V3D_TLB;
    if (is_packed)
      write_pair(writes, port, parts[2 * word], parts[2 * word + 1]);
    else
      sn_v3d_add_write(writes, port, parts[word]);
    if (configures)
      configure(writes, configuration);
  }
}

void sn_v3d_end_fragment(struct sn_v3d_selector *s, struct sn_v3d_writes *writes) {
  const uint8_t *states = s->interface->outputs.states;
  bool has_colour = false;
  for (uint32_t i = 0; i < 4 * MOST_TARGETS; i++)
    has_colour |= states[SN_V3D_LOCATION_SLOTS + i] != 0;
  if (states[SN_V3D_SAMPLE_MASK_SLOT])
    mask_samples(s);
  write_depth(s, writes, has_colour);
  for (uint32_t target = 0; target < MOST_TARGETS; target++)
    write_colour(s, writes, target);
}
