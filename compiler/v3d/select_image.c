// Single texels at whole coordinates: fetches, input attachments, and the loads, stores and atomics
// of storage images. The unit converts what it reads by the image's format, but stores words as
// they are, so the shader packs them. A cube is an array of its faces here.
#include "compiler/v3d/select_alu.h"
#include "compiler/v3d/select_memory.h"
#include "compiler/v3d/select_texture.h"

#include <math.h>

// ---- Places ----

// A pixel's four samples are a square of texels, in an image that is twice as wide and high.
static void move_to_sample(struct sn_v3d_selector *s, struct sn_operand *at,
                           struct sn_operand sample) {
  for (uint32_t i = 0; i < 2; i++) {
    struct sn_operand step = sn_v3d_low_bits(s, sn_v3d_with_bits(s, SN_V3D_SHR, sample, i), 1);
    at[i] = sn_v3d_add(s, sn_v3d_add(s, at[i], at[i]), step);
  }
}

// The texel that v's first two sources and its options name.
static struct sn_v3d_request locate(struct sn_v3d_selector *s, sn_value v,
                                    struct sn_image_type image, const struct sn_image_options *o) {
  if (image.is_storage && image.is_multisampled)
    sn_v3d_refuse(s, "V3D 4.2 has no multisampled storage images");
  if (image.is_storage && o->level.value)
    sn_v3d_refuse(s, "V3D 4.2 has no levels in storage images");
  sn_ref position = sn_src(s->m, v, 1);
  uint32_t axes = image.dim == SN_DimCube ? 2 : image.axes;
  bool is_attachment = image.dim == SN_DimSubpassData;
  struct sn_operand at[3] = {0};
  for (uint32_t i = 0; i < axes; i++) {
    at[i] = sn_v3d_image_operand(s, position, i);
    if (o->offset.value) // nothing wraps, so an addition does, and it saves two words of the stream
      at[i] = sn_v3d_add(s, at[i], sn_v3d_image_operand(s, o->offset, i));
    if (is_attachment)
      at[i] = sn_v3d_add(s, sn_v3d_alu0(s, SN_V3D_XCD + i), at[i]);
  }
  if (o->sample.value)
    move_to_sample(s, at, sn_v3d_image_operand(s, o->sample, 0));
  struct sn_v3d_request r = {.image = sn_src_value(s->m, v, 0),
                             .mode_word = SN_V3D_PLAIN_ACCESS,
                             .start_port = SN_V3D_TMUSF};
  sn_v3d_request_position(&r, at, axes);
  if (is_attachment) // with no geometry shaders, only a view can choose a layer
    sn_v3d_request_write(&r, SN_V3D_TMUI, sn_v3d_parameter(s, SN_V3D_VIEW_INDEX, 0));
  else if ((image.is_array && axes < 3) || image.dim == SN_DimCube)
    sn_v3d_request_write(&r, SN_V3D_TMUI, sn_v3d_image_operand(s, position, axes));
  if (o->level.value)
    sn_v3d_request_level(&r, sn_v3d_image_operand(s, o->level, 0));
  return r;
}

// ---- Reads ----

// Whether the unit reads this format as halves, or as 16-bit integers, by nature.
static bool is_narrow(struct sn_texel_format format) {
  bool is_normalised = format.kind == SN_CHANNEL_UNORM || format.kind == SN_CHANNEL_SNORM;
  return format.channels && format.bits[0] + is_normalised <= 16;
}

static bool may_read_halves(const struct sn_module *m, sn_value v, struct sn_image_type image) {
  bool is_relaxed = sn_flags(m, v) & SN_RELAXED;
  if (!sn_shape_is_float(sn_shape_of(m, v)))
    return false;
  if (!image.is_storage)
    return is_relaxed;
  struct sn_texel_format format = sn_texel_format_of(image.format);
  return is_narrow(format) && (is_relaxed || format.kind == SN_CHANNEL_FLOAT);
}

// What a helper lane reads may reach a derivative, so a fragment shader masks no pixel. Elsewhere
// the mask is harmless, and with halves it makes the word's default.
static void read_texel(struct sn_v3d_selector *s, sn_value v, struct sn_image_type image,
                       struct sn_v3d_request *r) {
  uint32_t used = sn_v3d_used_channels(s, v);
  if (!used)
    return;
  bool masks = s->out->program.stage != SN_ExecutionModelFragment;
  bool in_halves = may_read_halves(s->m, v, image) && (masks || sn_v3d_halves_save_words(used));
  r->format_word = (in_halves ? 0 : SN_V3D_FULL_RESULTS) |
                   (masks && (in_halves || image.is_storage) ? SN_V3D_MASKS_PIXELS : 0);
  r->reads = image.is_storage ? SN_GLOBAL : 0;
  sn_v3d_look_up_value(s, r, v);
}

void sn_v3d_select_fetch(struct sn_v3d_selector *s, sn_value v) {
  struct sn_image_type image = sn_v3d_image_of(s, v);
  struct sn_image_options options = sn_image_options_of(s->m, v);
  struct sn_v3d_request r = locate(s, v, image, &options);
  read_texel(s, v, image, &r);
}

// ---- Packing ----

// The nearest step of a normalised channel, as a signed integer.
static struct sn_operand to_steps(struct sn_v3d_selector *s, struct sn_operand x, uint32_t bits,
                                  bool is_signed) {
  float least = is_signed ? -1 : 0;
  float steps = (float)((1U << (bits - is_signed)) - 1);
  if (x.kind == SN_OPERAND_IMMEDIATE) {
    float number;
    memcpy(&number, &x.value, sizeof number);
    number = fminf(fmaxf(number, least), 1) * steps;
    return sn_immediate((uint32_t)(int32_t)(number - remainderf(number, 1)));
  }
  x = sn_v3d_alu2(s, SN_V3D_FMAX, x, sn_v3d_float_operand(least));
  x = sn_v3d_alu2(s, SN_V3D_FMIN, x, sn_v3d_float_operand(1));
  return sn_v3d_alu1(s, SN_V3D_FTOIN, sn_v3d_alu2(s, SN_V3D_FMUL, x, sn_v3d_float_operand(steps)));
}

// A float of 10 or 11 bits is a half without its sign and its last digits.
static struct sn_operand to_small_float(struct sn_v3d_selector *s, struct sn_operand x,
                                        uint32_t bits) {
  x = sn_v3d_with_bits(s, SN_V3D_VFPACK, sn_v3d_with_bits(s, SN_V3D_FMAX, x, 0), 0);
  return sn_v3d_with_bits(s, SN_V3D_SHR, x, 15 - bits);
}

// What lies above the last channel of a word is shifted out, or not stored.
static struct sn_operand encode(struct sn_v3d_selector *s, struct sn_operand x,
                                enum sn_channel_kind kind, uint32_t bits, bool is_last) {
  if (kind == SN_CHANNEL_FLOAT)
    x = to_small_float(s, x, bits);
  else if (kind != SN_CHANNEL_INTEGER)
    x = to_steps(s, x, bits, kind == SN_CHANNEL_SNORM);
  return is_last || kind == SN_CHANNEL_UNORM ? x : sn_v3d_low_bits(s, x, bits);
}

// Channels `first` to `end` as one word. Those that are constant cost one operation together.
static struct sn_operand pack(struct sn_v3d_selector *s, struct sn_texel_format format,
                              const struct sn_operand *channels, uint32_t first, uint32_t end) {
  struct sn_operand varying = sn_immediate(0);
  struct sn_operand constant = sn_immediate(0);
  for (uint32_t i = first, shift = 0; i < end; shift += format.bits[i++]) {
    struct sn_operand field = encode(s, channels[i], format.kind, format.bits[i], i + 1 == end);
    struct sn_operand *word = field.kind == SN_OPERAND_IMMEDIATE ? &constant : &varying;
    *word = sn_v3d_compute(s, SN_V3D_OR, *word, sn_v3d_with_bits(s, SN_V3D_SHL, field, shift));
  }
  return sn_v3d_compute(s, SN_V3D_OR, varying, constant);
}

static void add_texel(struct sn_v3d_selector *s, struct sn_v3d_request *r,
                      struct sn_texel_format format, const struct sn_operand *channels) {
  uint32_t per_word = format.bits[0] < 16 ? 4 : 32 / format.bits[0];
  for (uint32_t first = 0; first < format.channels; first += per_word) {
    struct sn_operand word = channels[first];
    if (per_word == 2 && format.kind == SN_CHANNEL_FLOAT)
      word = sn_v3d_alu2(s, SN_V3D_VFPACK, word, channels[first + 1]);
    else if (per_word > 1)
      word = pack(s, format, channels, first, SN_MIN(first + per_word, format.channels));
    sn_v3d_request_write(r, SN_V3D_TMUD, word);
  }
}

// ---- Writes ----

// The mask keeps helper lanes, and those that have discarded, from writing.
static void begin_write(struct sn_v3d_selector *s, struct sn_v3d_request *r, bool is_full) {
  r->format_word = SN_V3D_MASKS_PIXELS | (is_full ? SN_V3D_FULL_RESULTS : 0);
  r->reads = SN_LANES;
  r->writes = SN_GLOBAL;
  s->out->program.flags |= SN_V3D_WRITES_MEMORY;
}

static void write_texel(struct sn_v3d_selector *s, struct sn_image_type image,
                        struct sn_v3d_request *r, sn_ref texel) {
  struct sn_texel_format format = sn_texel_format_of(image.format);
  if (!format.channels)
    sn_v3d_refuse(s, "V3D 4.2 has no writes to an image without a format "
                     "(StorageImageWriteWithoutFormat)");
  if (format.bits[0] > 32)
    sn_v3d_refuse(s, "V3D 4.2 has no 64-bit image formats (R64i, R64ui)");
  struct sn_operand channels[4];
  for (uint32_t i = 0; i < 4; i++)
    channels[i] = i < format.channels && i < sn_ref_components(s->m, texel)
                      ? sn_v3d_image_operand(s, texel, i)
                      : sn_immediate(0);
  begin_write(s, r, !is_narrow(format));
  add_texel(s, r, format, channels);
  sn_v3d_look_up(s, r, 0, channels);
}

void sn_v3d_select_image_write(struct sn_v3d_selector *s, sn_value v) {
  struct sn_image_type image = sn_v3d_image_of(s, v);
  struct sn_image_options options = sn_image_options_of(s->m, v);
  struct sn_v3d_request r = locate(s, v, image, &options);
  write_texel(s, image, &r, sn_src(s->m, v, 2));
}

// ---- Atomics ----

static void modify_texel(struct sn_v3d_selector *s, sn_value v, struct sn_v3d_request *r) {
  struct sn_operand data[2];
  uint32_t num_data;
  uint32_t operation = sn_v3d_atomic_op(s, v, data, &num_data);
  for (uint32_t i = 0; i < num_data; i++)
    sn_v3d_request_write(r, SN_V3D_TMUD, data[i]);
  begin_write(s, r, true);
  r->mode_word = operation << SN_V3D_OPERATION_SHIFT;
  r->reads |= SN_GLOBAL;
  struct sn_operand old[4];
  sn_v3d_look_up(s, r, 1, old);
  sn_v3d_define(s, v, 0, old[0]);
}

void sn_v3d_select_image_atomic(struct sn_v3d_selector *s, sn_value v) {
  sn_value pointer = sn_src_value(s->m, v, 0);
  struct sn_image_type image = sn_v3d_image_of(s, pointer);
  sn_v3d_fence_atomic(s, v, false);
  struct sn_v3d_request r = locate(s, pointer, image, &(struct sn_image_options){0});
  if (sn_op(s->m, v) == SN_OP_ATOMIC_LOAD)
    read_texel(s, v, image, &r);
  else if (sn_op(s->m, v) == SN_OP_ATOMIC_STORE)
    write_texel(s, image, &r, sn_src(s->m, v, 3));
  else
    modify_texel(s, v, &r);
  sn_v3d_fence_atomic(s, v, true);
}
