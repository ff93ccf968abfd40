// Reads image types, image operands and formats, each in constant time.
#include "compiler/machine/select/images.h"

#define refuse(m, ...) sn_fail((m)->env, SINTER_ERROR_UNSUPPORTED, __VA_ARGS__)

struct sn_image_type sn_image_type_of(const struct sn_module *m, sn_value v, const char *gpu) {
  enum { DIM, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT };
  sn_type type = sn_type_of(m, sn_src_value(m, v, 0));
  if (sn_op(m, type) == SN_OP_TYPE_POINTER)
    type = sn_pointee(m, type);
  if (sn_op(m, type) == SN_OP_TYPE_SAMPLED_IMAGE)
    type = sn_src_value(m, type, 0);
  if (sn_op(m, type) != SN_OP_TYPE_IMAGE)
    refuse(m, "an image operation is given a %s", sn_op_name(sn_op(m, type)));
  uint32_t dim = sn_literal(m, type, DIM);
  if (dim == SN_DimRect || dim > SN_DimSubpassData)
    refuse(m, "%s has no %s images", gpu, dim == SN_DimRect ? "rectangle" : "tile");
  bool is_unsampled = sn_op(m, v) == SN_OP_IMAGE_READ || sn_op(m, v) == SN_OP_IMAGE_WRITE;
  if (is_unsampled && sn_shape_is_float(sn_ref_shape(m, sn_src(m, v, 1))))
    refuse(m, "%s reads and writes images only at integer coordinates", gpu);
  return (struct sn_image_type){
      .dim = dim,
      .format = sn_literal(m, type, FORMAT),
      .axes = dim == SN_Dim1D || dim == SN_DimBuffer ? 1
              : dim == SN_Dim3D || dim == SN_DimCube ? 3
                                                     : 2,
      .is_array = sn_literal(m, type, ARRAYED),
      .is_multisampled = sn_literal(m, type, MULTISAMPLED),
      .is_storage = sn_literal(m, type, SAMPLED) == 2 && dim != SN_DimSubpassData,
  };
}

// ---- Operands ----

static bool is_zero_vector(const struct sn_module *m, sn_ref ref) {
  if (!sn_is_constant(m, ref.value))
    return false;
  uint64_t bits = 0;
  for (uint32_t i = 0; i < sn_ref_components(m, ref); i++)
    bits |= sn_constant_bits(m, ref, i);
  return !bits;
}

static _Noreturn void refuse_offsets(const struct sn_module *m) {
  refuse(m, "the back end cannot gather with four offsets that are not constant");
}

struct sn_image_options sn_image_options_of(const struct sn_module *m, sn_value v) {
  // SPIR-V numbers the eight ways to sample by three bits.
  enum { EXPLICIT = 1, COMPARING = 2, PROJECTED = 4 };
  sn_opcode op = sn_op(m, v);
  uint32_t variant = op < SN_OP_IMAGE_FETCH ? op - SN_OP_IMAGE_SAMPLE_IMPLICIT_LOD : 0;
  struct sn_image_options o = {.is_projected = variant & PROJECTED};
  uint32_t slot = 2 + (op == SN_OP_IMAGE_GATHER || op == SN_OP_IMAGE_WRITE);
  if (variant & COMPARING || op == SN_OP_IMAGE_DREF_GATHER)
    o.reference = sn_src(m, v, slot++);
  uint32_t mask = sn_image_operands(m, v);
  if (!mask)
    return o;
  if (mask & SN_ImageOperandsOffsets)
    refuse_offsets(m);
  const struct {
    uint32_t bits;
    sn_ref *ref;
  } order[] = {
      {SN_ImageOperandsBias, &o.bias},
      {SN_ImageOperandsLod, &o.level},
      {SN_ImageOperandsGrad, &o.gradients[0]},
      {SN_ImageOperandsGrad, &o.gradients[1]},
      {SN_ImageOperandsConstOffset | SN_ImageOperandsOffset, &o.offset},
      {SN_ImageOperandsConstOffsets, &o.offsets},
      {SN_ImageOperandsSample, &o.sample},
      {SN_ImageOperandsMinLod, &o.min_level},
  };
  for (uint32_t i = 0; i < SN_COUNT(order); i++)
    if (mask & order[i].bits && slot < sn_num_srcs(m, v))
      *order[i].ref = sn_src(m, v, slot++);
  if (o.offset.value && is_zero_vector(m, o.offset))
    o.offset = SN_NO_REF;
  return o;
}

sn_ref sn_gather_offset(const struct sn_module *m, sn_ref offsets, uint32_t index) {
  if (sn_op(m, offsets.value) == SN_OP_CONSTANT_NULL)
    return SN_NO_REF;
  if (sn_op(m, offsets.value) != SN_OP_CONSTANT_COMPOSITE || sn_num_srcs(m, offsets.value) != 4)
    refuse_offsets(m);
  return sn_src(m, offsets.value, index);
}

uint32_t sn_gathered_component(const struct sn_module *m, sn_value v) {
  sn_ref component = sn_src(m, v, 2);
  if (sn_op(m, v) == SN_OP_IMAGE_DREF_GATHER || sn_op(m, component.value) == SN_OP_CONSTANT_NULL)
    return 0;
  if (!sn_is_constant(m, component.value) || sn_constant_bits(m, component, 0) > 3)
    refuse(m, "the component of a gather must be a constant from 0 to 3");
  return sn_constant_bits(m, component, 0);
}

// ---- Formats ----

struct sn_texel_format sn_texel_format_of(uint32_t image_format) {
#define SIZES(bits, suffix, kind)                                                                  \
  [SN_ImageFormatR##bits##suffix] = {1, SN_CHANNEL_##kind, {bits}},                                \
  [SN_ImageFormatRg##bits##suffix] = {2, SN_CHANNEL_##kind, {bits, bits}},                         \
  [SN_ImageFormatRgba##bits##suffix] = {                                                           \
    4,                                                                                             \
    SN_CHANNEL_##kind,                                                                             \
    {bits, bits, bits, bits}                                                                       \
  }
  static const struct sn_texel_format formats[] = {
      SIZES(32, f, FLOAT),
      SIZES(16, f, FLOAT),
      SIZES(16, , UNORM),
      SIZES(8, , UNORM),
      SIZES(16, Snorm, SNORM),
      SIZES(8, Snorm, SNORM),
      SIZES(32, i, INTEGER),
      SIZES(16, i, INTEGER),
      SIZES(8, i, INTEGER),
      SIZES(32, ui, INTEGER),
      SIZES(16, ui, INTEGER),
      SIZES(8, ui, INTEGER),
      [SN_ImageFormatR11fG11fB10f] = {3, SN_CHANNEL_FLOAT, {11, 11, 10}},
      [SN_ImageFormatRgb10A2] = {4, SN_CHANNEL_UNORM, {10, 10, 10, 2}},
      [SN_ImageFormatRgb10a2ui] = {4, SN_CHANNEL_INTEGER, {10, 10, 10, 2}},
      [SN_ImageFormatR64ui] = {1, SN_CHANNEL_INTEGER, {64}},
      [SN_ImageFormatR64i] = {1, SN_CHANNEL_INTEGER, {64}},
  };
#undef SIZES
  return formats[image_format < SN_COUNT(formats) ? image_format : SN_ImageFormatUnknown];
}
