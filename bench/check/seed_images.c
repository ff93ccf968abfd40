// Images, texel buffers and samplers. Formats are the widest that the types allow, so that rounding
// a texel hides as little as possible.
#include <stdlib.h>

#include "bench/check/seeder.h"
#include "bench/check/texels.h"
#include "compiler/ir/cf.h"

enum {
  SAMPLED_SIDE = 16,
  SAMPLED_LEVELS = 5,
  STORAGE_SIDE = 64,
  DEPTH_OF_VOLUMES = 8,
  ARRAY_LAYERS = 6,
  BUFFER_TEXELS = 4096,
  COMPARE_LESS_OR_EQUAL = 3,
};

// The literals of an image type.
enum { TYPE_DIM, TYPE_DEPTH, TYPE_ARRAYED, TYPE_MULTISAMPLED, TYPE_SAMPLED, TYPE_FORMAT };

// ---- How a variable is used ----

struct search {
  bool *seen; // by value index
  sn_value *stack;
  size_t count;
};

static void visit(const struct sn_module *m, struct search *search, sn_value v) {
  if (v && !search->seen[sn_index(m, v)]) {
    search->seen[sn_index(m, v)] = true;
    search->stack[search->count++] = v;
  }
}

// The value that carries on the descriptor that is used here; none if this use consumes it.
static sn_value carrier(const struct sn_module *m, sn_use use) {
  sn_value user = sn_user(m, use);
  sn_opcode op = sn_op(m, user);
  if (op == SN_OP_FUNCTION_CALL) {
    sn_value parameter = sn_first_instr(m, sn_locals(m, sn_src_value(m, user, 0)));
    for (uint32_t slot = 1; slot < sn_use_slot(m, use); slot++)
      parameter = sn_next(m, parameter);
    return parameter;
  }
  if (op == SN_OP_STORE)
    return sn_src_value(m, user, 0);
  return sn_op_result(op) == SN_RESULT_VALUE && !sn_components(m, user) ? user : SN_NO_VALUE;
}

// An image type's own Depth operand is only a hint.
static bool is_compared(const struct sn_module *m, sn_value variable) {
  struct search search = {allocate(m->num_values, sizeof(bool)),
                          allocate(m->num_values, sizeof(sn_value)), 0};
  bool compared = false;
  visit(m, &search, variable);
  while (search.count && !compared) {
    sn_value v = search.stack[--search.count];
    sn_for_uses (m, use, v) {
      compared |= strstr(sn_op_name(sn_op(m, sn_user(m, use))), "_dref_") != NULL;
      visit(m, &search, carrier(m, use));
    }
  }
  free(search.seen);
  free(search.stack);
  return compared;
}

// ---- Texels ----

static uint32_t choose_format(const struct sn_module *m, sn_type image) {
  sn_shape texel = sn_shape_of(m, sn_src_value(m, image, 0));
  bool is_signed = sn_shape_base(texel) == SN_BASE_SINT;
  if (sn_literal(m, image, TYPE_FORMAT) != SN_ImageFormatUnknown)
    return sn_literal(m, image, TYPE_FORMAT);
  if (!sn_shape_is_int(texel))
    return SN_ImageFormatRgba32f;
  if (sn_shape_bits(texel) == 64)
    return is_signed ? SN_ImageFormatR64i : SN_ImageFormatR64ui;
  return is_signed ? SN_ImageFormatRgba32i : SN_ImageFormatRgba32ui;
}

static void fill_component(struct seeder *s, uint32_t memory, size_t offset, uint32_t number) {
  // No exponent of the three small floats in a word is then all ones.
  const uint32_t tame_packed = ~(1U << 10 | 1U << 21 | 1U << 31);
  struct texel_format format = texel_format(number);
  uint32_t size = format.bits / 8U;
  if (!size) {
    seed_store(s, memory, offset, format.size, seed_bits(s) & tame_packed, MARK_INTEGER);
  } else if (format.kind == TEXEL_FLOAT) {
    double value = seeds_level_images(s)       ? seed_between(s, 0.47, 0.53)
                   : number == FORMAT_DEPTH32F ? seed_between(s, 0, 1)
                                               : seed_float(s);
    seed_store(s, memory, offset, size,
               sn_float_to_bits(value, SN_SHAPE(SN_BASE_FLOAT, format.bits, 1)),
               float_mark(format.bits));
  } else if (format.kind == TEXEL_UNORM || format.kind == TEXEL_SNORM) {
    seed_store(s, memory, offset, size, seed_bits(s), size == 1 ? MARK_NORM8 : MARK_NORM16);
  } else {
    seed_store(s, memory, offset, size, seed_integer(s, s->style.data), MARK_INTEGER);
  }
}

static bool add_texels(struct seeder *s, uint32_t number, size_t size, uint32_t *memory) {
  struct texel_format format = texel_format(number);
  if (!format.size)
    return FAIL_WITH(s->error, "image format %u is unknown", number);
  if (!seed_memory(s, size, memory))
    return false;
  for (size_t offset = 0; offset < size; offset += format.bits ? format.bits / 8U : format.size)
    fill_component(s, *memory, offset, number);
  return true;
}

// ---- Descriptors ----

static bool add_image(struct seeder *s, sn_type type, bool compared,
                      struct descriptor *descriptor) {
  const uint32_t *literals = sn_literals(s->m, type);
  bool sampled = literals[TYPE_SAMPLED] != 2;
  uint32_t side = sampled ? SAMPLED_SIDE : STORAGE_SIDE;
  enum image_dim dim = literals[TYPE_DIM] <= SN_DimCube ? literals[TYPE_DIM] : IMAGE_2D;
  struct image image = {
      .dim = dim,
      .arrayed = literals[TYPE_ARRAYED],
      .format = compared ? FORMAT_DEPTH32F : choose_format(s->m, type),
      .size = {side, dim == IMAGE_1D ? 1 : side, dim == IMAGE_3D ? DEPTH_OF_VOLUMES : 1},
      .layers = literals[TYPE_ARRAYED] || dim == IMAGE_CUBE ? ARRAY_LAYERS : 1,
      .levels = sampled && !literals[TYPE_MULTISAMPLED] ? SAMPLED_LEVELS : 1,
      .samples = literals[TYPE_MULTISAMPLED] ? 4 : 1};
  if (!add_texels(s, image.format, image_level_offset(&image, image.levels), &image.memory))
    return false;
  descriptor->image = (uint32_t)s->workload->num_images;
  WORKLOAD_ADD(s->workload, images) = image;
  return true;
}

static bool add_texel_buffer(struct seeder *s, sn_type type, struct descriptor *descriptor) {
  descriptor->kind = sn_literal(s->m, type, TYPE_SAMPLED) == 2 ? DESCRIPTOR_STORAGE_TEXEL_BUFFER
                                                               : DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
  descriptor->format = choose_format(s->m, type);
  descriptor->range.size = BUFFER_TEXELS * texel_format(descriptor->format).size;
  return add_texels(s, descriptor->format, descriptor->range.size, &descriptor->range.memory);
}

// Linear filtering makes a sample continuous in its coordinates, so small errors stay small.
static struct sampler make_sampler(struct seeder *s, bool filters, bool compares) {
  enum filter filter = filters ? FILTER_LINEAR : FILTER_NEAREST;
  enum wrap wrap = seed_below(s, WRAP_CLAMP_TO_BORDER);
  return (struct sampler){.mag_filter = filter,
                          .min_filter = filter,
                          .mip_filter = filter,
                          .wrap = {wrap, wrap, wrap},
                          .max_lod = SAMPLED_LEVELS,
                          .compares = compares,
                          .compare_op = COMPARE_LESS_OR_EQUAL};
}

bool seed_opaque(struct seeder *s, sn_value variable, sn_type type, bool has_sampler,
                 struct descriptor *descriptor) {
  const struct sn_module *m = s->m;
  bool compared = is_compared(m, variable);
  if (sn_op(m, type) == SN_OP_TYPE_SAMPLER) {
    descriptor->kind = DESCRIPTOR_SAMPLER;
    descriptor->sampler = make_sampler(s, true, compared);
    return true;
  }
  bool combined = sn_op(m, type) == SN_OP_TYPE_SAMPLED_IMAGE;
  sn_type image = combined ? sn_src_value(m, type, 0) : type;
  if (sn_op(m, image) != SN_OP_TYPE_IMAGE)
    return FAIL_WITH(s->error, "a workload has no descriptor for %s", sn_op_name(sn_op(m, image)));
  if (sn_literal(m, image, TYPE_DIM) == SN_DimBuffer)
    return add_texel_buffer(s, image, descriptor);
  if (combined || has_sampler) {
    descriptor->kind = DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    bool filters = sn_shape_is_float(sn_shape_of(m, sn_src_value(m, image, 0)));
    descriptor->sampler = make_sampler(s, filters, compared);
  } else if (sn_literal(m, image, TYPE_DIM) == SN_DimSubpassData) {
    descriptor->kind = DESCRIPTOR_INPUT_ATTACHMENT;
    descriptor->attachment = decoration_or(m, variable, SN_DecorationInputAttachmentIndex, 0);
  } else {
    bool stored = sn_literal(m, image, TYPE_SAMPLED) == 2;
    descriptor->kind = stored ? DESCRIPTOR_STORAGE_IMAGE : DESCRIPTOR_SAMPLED_IMAGE;
  }
  return add_image(s, image, compared, descriptor);
}
