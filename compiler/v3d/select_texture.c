// Sampling, gathers and queries. docs/v3d/textures.md gives the facts of the texture unit.
//
// What the unit lacks is built from what it has: projection, also on a cube, is a multiplication,
// gradients become a level, a minimum level is a bias, four offsets are four gathers, and sizes
// come from the driver.
//
// A sampled image cannot change during a draw, and every lane takes part in a sample, so none of
// these lookups is tied to its place.
#include "compiler/v3d/select_texture.h"
#include "compiler/v3d/select_alu.h"

enum { SIZE_OF_LAYERS = 3, OFFSET_BITS = 4, OFFSET_MASK = (1 << OFFSET_BITS) - 1 };

// A sample, a gather or a query of the level.
struct sample {
  struct sn_image_type image;
  struct sn_image_options options;
  struct sn_operand at[3]; // after projection; a cube's lies on its face
  struct sn_operand scale; // that brought it there
  struct sn_v3d_request request;
};

static struct sn_operand times(struct sn_v3d_selector *s, struct sn_operand a,
                               struct sn_operand b) {
  return sn_v3d_alu2(s, SN_V3D_FMUL, a, b);
}

static struct sn_operand scalar_of(struct sn_v3d_selector *s, sn_ref ref) {
  return ref.value ? sn_v3d_image_operand(s, ref, 0) : sn_immediate(0);
}

// ---- Positions and offsets ----

static struct sn_operand magnitude(struct sn_operand x) {
  x.flags |= SN_ABSOLUTE;
  return x;
}

static struct sn_operand major_magnitude(struct sn_v3d_selector *s, const struct sn_operand *at) {
  struct sn_operand greater = sn_v3d_alu2(s, SN_V3D_FMAX, magnitude(at[0]), magnitude(at[1]));
  return sn_v3d_alu2(s, SN_V3D_FMAX, greater, magnitude(at[2]));
}

// A request that has the position, but not its layer.
static void begin(struct sn_v3d_selector *s, sn_value v, struct sample *sample) {
  struct sn_image_type image = sample->image = sn_v3d_image_of(s, v);
  struct sn_v3d_request *r = &sample->request;
  *r = (struct sn_v3d_request){.image = sn_src_value(s->m, v, 0),
                               .has_sampler = true,
                               .format_word = SN_V3D_FULL_RESULTS,
                               .mode_word = SN_V3D_PLAIN_ACCESS,
                               .start_port = image.dim == SN_DimCube ? SN_V3D_TMUSCM : SN_V3D_TMUS};
  sn_ref position = sn_src(s->m, v, 1);
  for (uint32_t i = 0; i < image.axes; i++)
    sample->at[i] = sn_v3d_image_operand(s, position, i);
  struct sn_operand reference = scalar_of(s, sample->options.reference);
  if (sample->options.is_projected || image.dim == SN_DimCube) { // the unit divides nothing
    sample->scale =
        sn_v3d_alu1(s, SN_V3D_RECIP,
                    image.dim == SN_DimCube ? major_magnitude(s, sample->at)
                                            : sn_v3d_image_operand(s, position, image.axes));
    for (uint32_t i = 0; i < image.axes; i++)
      sample->at[i] = times(s, sample->at[i], sample->scale);
  }
  if (sample->options.is_projected && sample->options.reference.value)
    reference = times(s, reference, sample->scale);
  sn_v3d_request_position(r, sample->at, image.axes);
  if (sample->options.reference.value)
    sn_v3d_request_write(r, SN_V3D_TMUDREF, reference);
}

// The layer, and the size of the results. A comparison's are always halves.
static void complete(struct sn_v3d_selector *s, sn_value v, struct sample *sample, uint32_t mask) {
  if (sample->image.is_array)
    sn_v3d_request_write(&sample->request, SN_V3D_TMUI,
                         sn_v3d_image_operand(s, sn_src(s->m, v, 1), sample->image.axes));
  bool is_relaxed = sn_flags(s->m, v) & SN_RELAXED && sn_shape_is_float(sn_shape_of(s->m, v));
  if (sample->options.reference.value || (is_relaxed && sn_v3d_halves_save_words(mask)))
    sample->request.format_word = 0;
}

static uint32_t pack_offsets(struct sn_v3d_selector *s, const struct sn_operand *offsets,
                             uint32_t axes) {
  uint32_t bits = 0;
  for (uint32_t i = 0; i < axes; i++) {
    if (offsets[i].value + 8 > OFFSET_MASK)
      sn_v3d_refuse(s, "V3D 4.2 has no texel offset of %d, only -8 to 7", (int)offsets[i].value);
    bits |= (offsets[i].value & OFFSET_MASK) << OFFSET_BITS * i;
  }
  return bits;
}

static void add_offset(struct sn_v3d_selector *s, struct sn_v3d_request *r, sn_ref offset,
                       uint32_t axes) {
  if (!offset.value)
    return;
  struct sn_operand parts[3];
  bool is_constant = true;
  for (uint32_t i = 0; i < axes; i++) {
    parts[i] = sn_v3d_image_operand(s, offset, i);
    is_constant &= parts[i].kind == SN_OPERAND_IMMEDIATE;
  }
  if (is_constant) {
    r->mode_word |= pack_offsets(s, parts, axes) << SN_V3D_OFFSETS_SHIFT;
    return;
  }
  if (axes > 2)
    sn_v3d_refuse(s, "V3D 4.2 has only constant offsets in three dimensions");
  struct sn_operand fields = sn_immediate(0);
  for (uint32_t i = 0; i < axes; i++) {
    struct sn_operand field = sn_v3d_low_bits(s, parts[i], OFFSET_BITS);
    field = sn_v3d_with_bits(s, SN_V3D_SHL, field, OFFSET_BITS * i);
    fields = sn_v3d_compute(s, SN_V3D_OR, fields, field);
  }
  sn_v3d_request_write(r, SN_V3D_TMUOFF, fields);
}

// ---- Levels from gradients ----

static struct sn_operand extent(struct sn_v3d_selector *s, sn_value image, uint32_t axis) {
  return sn_v3d_alu1(s, SN_V3D_ITOF, sn_v3d_descriptor_word(s, image, SN_V3D_IMAGE_SIZE, axis));
}

// The quotient rule: takes from each gradient the part that only lengthens the direction, which
// leaves it along the face. Of equal axes, the later is the major one.
static void project_gradients(struct sn_v3d_selector *s, const struct sn_operand *at,
                              struct sn_operand gradients[2][3]) {
  struct sn_operand sign = at[2];
  struct sn_operand outward[2] = {gradients[0][2], gradients[1][2]};
  for (uint32_t axis = 2; axis-- > 0;) {
    struct sn_v3d_condition is_greater =
        sn_v3d_test(SN_V3D_FLOAT_LESS, magnitude(sign), magnitude(at[axis]));
    for (uint32_t i = 0; i < 2; i++)
      outward[i] = sn_v3d_choose(s, is_greater, gradients[i][axis], outward[i]);
    sign = sn_v3d_choose(s, is_greater, at[axis], sign);
  }
  for (uint32_t i = 0; i < 2; i++) {
    struct sn_operand growth = times(s, outward[i], sign);
    for (uint32_t axis = 0; axis < 3; axis++)
      gradients[i][axis] =
          sn_v3d_alu2(s, SN_V3D_FSUB, gradients[i][axis], times(s, at[axis], growth));
  }
}

// The logarithm of the longer gradient, in texels. Halving it takes the root of the squares.
static struct sn_operand level_of_gradients(struct sn_v3d_selector *s,
                                            const struct sample *sample) {
  uint32_t axes = sample->image.axes;
  sn_value image = sample->request.image;
  struct sn_operand gradients[2][3];
  for (uint32_t axis = 0; axis < axes; axis++)
    for (uint32_t i = 0; i < 2; i++)
      gradients[i][axis] = sn_v3d_image_operand(s, sample->options.gradients[i], axis);
  struct sn_operand scales[3];
  if (sample->image.dim == SN_DimCube) { // a face spans -1 to 1
    project_gradients(s, sample->at, gradients);
    struct sn_operand half_face = times(s, extent(s, image, 0), sn_v3d_float_operand(0.5F));
    scales[0] = scales[1] = scales[2] = times(s, half_face, sample->scale);
  } else {
    for (uint32_t axis = 0; axis < axes; axis++)
      scales[axis] = extent(s, image, axis);
  }
  struct sn_operand squares[2] = {0};
  for (uint32_t i = 0; i < 2; i++) {
    for (uint32_t axis = 0; axis < axes; axis++) {
      struct sn_operand texels = times(s, gradients[i][axis], scales[axis]);
      struct sn_operand square = times(s, texels, texels);
      squares[i] = axis ? sn_v3d_alu2(s, SN_V3D_FADD, squares[i], square) : square;
    }
  }
  struct sn_operand longer = sn_v3d_alu2(s, SN_V3D_FMAX, squares[0], squares[1]);
  return times(s, sn_v3d_alu1(s, SN_V3D_LOG, longer), sn_v3d_float_operand(0.5F));
}

// ---- Sampling ----

static bool has_neighbours(const struct sn_v3d_selector *s) {
  return s->out->program.stage == SN_ExecutionModelFragment;
}

// Its results are the level that would be read, and the one that was computed.
static struct sn_v3d_request level_query(struct sn_v3d_selector *s, const struct sample *sample) {
  if (!has_neighbours(s))
    sn_v3d_refuse(s, "V3D 4.2 has queries of the level of detail only in fragment shaders");
  struct sn_v3d_request r = sample->request;
  r.format_word = SN_V3D_FULL_RESULTS;
  r.mode_word = SN_V3D_PLAIN_ACCESS | SN_V3D_ASKS_LEVEL;
  r.count = 0;
  sn_v3d_request_position(&r, sample->at, sample->image.axes);
  return r;
}

// The bias, raised as far as it takes to reach the minimum level.
static struct sn_operand bias_of(struct sn_v3d_selector *s, const struct sample *sample) {
  struct sn_operand bias = scalar_of(s, sample->options.bias);
  if (!sample->options.min_level.value)
    return bias;
  struct sn_v3d_request query = level_query(s, sample);
  struct sn_operand levels[4];
  sn_v3d_look_up(s, &query, 1 << 1, levels);
  struct sn_operand least = scalar_of(s, sample->options.min_level);
  return sn_v3d_alu2(s, SN_V3D_FMAX, bias, sn_v3d_alu2(s, SN_V3D_FSUB, least, levels[1]));
}

// Without neighbours, an implicit level is 0.
static struct sn_operand level_of(struct sn_v3d_selector *s, const struct sample *sample) {
  const struct sn_image_options *o = &sample->options;
  struct sn_operand level = o->gradients[1].value
                                ? level_of_gradients(s, sample)
                                : scalar_of(s, o->level.value ? o->level : o->bias);
  return o->min_level.value ? sn_v3d_alu2(s, SN_V3D_FMAX, level, scalar_of(s, o->min_level))
                            : level;
}

static void select_sample(struct sn_v3d_selector *s, sn_value v, uint32_t used) {
  struct sample sample = {.options = sn_image_options_of(s->m, v)};
  struct sn_v3d_request *r = &sample.request;
  begin(s, v, &sample);
  complete(s, v, &sample, used);
  add_offset(s, r, sample.options.offset, sample.image.axes);
  bool is_explicit =
      sample.options.level.value || sample.options.gradients[1].value || !has_neighbours(s);
  sn_v3d_request_level(r, is_explicit ? level_of(s, &sample) : bias_of(s, &sample));
  if (is_explicit && r->start_port == SN_V3D_TMUSCM)
    r->mode_word |= SN_V3D_NO_AUTOMATIC_LEVEL;
  else if (is_explicit)
    r->start_port = SN_V3D_TMUSLOD;
  sn_v3d_look_up_value(s, r, v);
}

// ---- Gathers ----

// The unit gives a footprint row by row, and Vulkan goes round it.
static const uint8_t gathered_channel[4] = {2, 3, 1, 0};

static uint32_t gathered_channels(uint32_t components) {
  uint32_t mask = 0;
  for (uint32_t i = 0; i < 4; i++)
    mask |= (components >> i & 1) << gathered_channel[i];
  return mask;
}

static void select_gather(struct sn_v3d_selector *s, sn_value v, uint32_t used) {
  struct sample sample = {.options = sn_image_options_of(s->m, v)};
  const struct sn_image_options *o = &sample.options;
  if (o->bias.value || o->level.value || o->min_level.value)
    sn_v3d_refuse(s, "V3D 4.2 has no gathers with a bias or a level");
  // Each of four offsets wants the texel at its footprint's own corner, which comes first.
  uint32_t mask = o->offsets.value ? 1 : gathered_channels(used);
  begin(s, v, &sample);
  complete(s, v, &sample, mask);
  sample.request.mode_word |= SN_V3D_GATHERS | SN_V3D_NO_AUTOMATIC_LEVEL |
                              sn_gathered_component(s->m, v) << SN_V3D_COMPONENT_SHIFT;
  struct sn_operand channels[4];
  if (!o->offsets.value) {
    add_offset(s, &sample.request, o->offset, 2);
    sn_v3d_look_up(s, &sample.request, mask, channels);
  }
  for (uint32_t i = 0; i < 4; i++) {
    if (!(used >> i & 1))
      continue;
    if (o->offsets.value) {
      struct sn_v3d_request r = sample.request;
      add_offset(s, &r, sn_gather_offset(s->m, o->offsets, i), 2);
      sn_v3d_look_up(s, &r, mask, channels);
    }
    sn_v3d_define(s, v, i, channels[o->offsets.value ? 0 : gathered_channel[i]]);
  }
}

// ---- Queries ----

static void select_level_query(struct sn_v3d_selector *s, sn_value v) {
  struct sample sample = {0};
  begin(s, v, &sample);
  struct sn_v3d_request query = level_query(s, &sample);
  sn_v3d_look_up_value(s, &query, v);
}

static void select_size(struct sn_v3d_selector *s, sn_value v, uint32_t used) {
  struct sn_image_type image = sn_v3d_image_of(s, v);
  uint32_t axes = image.dim == SN_DimCube ? 2 : image.axes;
  struct sn_operand level = scalar_of(s, sn_num_srcs(s->m, v) > 1 ? sn_src(s->m, v, 1) : SN_NO_REF);
  for (uint32_t i = 0; i < 4; i++) {
    if (!(used >> i & 1))
      continue;
    struct sn_operand size = sn_v3d_descriptor_word(s, sn_src_value(s->m, v, 0), SN_V3D_IMAGE_SIZE,
                                                    i < axes ? i : SIZE_OF_LAYERS);
    if (i < axes && !sn_v3d_is_immediate(level, 0))
      size = sn_v3d_alu2(s, SN_V3D_UMAX, sn_v3d_alu2(s, SN_V3D_SHR, size, level), sn_immediate(1));
    sn_v3d_define(s, v, i, size);
  }
}

static void select_count(struct sn_v3d_selector *s, sn_value v) {
  enum sn_v3d_uniform_kind kind =
      sn_op(s->m, v) == SN_OP_IMAGE_QUERY_LEVELS ? SN_V3D_IMAGE_LEVELS : SN_V3D_IMAGE_SAMPLES;
  sn_v3d_define(s, v, 0, sn_v3d_descriptor_word(s, sn_src_value(s->m, v, 0), kind, 0));
}

// ---- Dispatch ----

static void select_read(struct sn_v3d_selector *s, sn_value v, enum sn_image_operation operation) {
  uint32_t used = sn_v3d_used_channels(s, v);
  if (!used)
    return;
  if (operation == SN_IMAGE_SAMPLES)
    select_sample(s, v, used);
  else if (operation == SN_IMAGE_GATHERS)
    select_gather(s, v, used);
  else if (operation == SN_IMAGE_FETCHES)
    sn_v3d_select_fetch(s, v);
  else if (operation == SN_IMAGE_ASKS_SIZE)
    select_size(s, v, used);
  else if (operation == SN_IMAGE_ASKS_LEVEL)
    select_level_query(s, v);
  else
    select_count(s, v);
}

bool sn_v3d_select_texture(struct sn_v3d_selector *s, sn_value v) {
  enum sn_image_operation operation = sn_image_operation_of(sn_op(s->m, v));
  if (operation == SN_IMAGE_IS_SPARSE)
    sn_v3d_refuse(s, "V3D 4.2 has no sparse residency");
  if (operation == SN_IMAGE_WRITES)
    sn_v3d_select_image_write(s, v);
  else if (operation)
    select_read(s, v, operation);
  else if (sn_is_image_atomic(s->m, v))
    sn_v3d_select_image_atomic(s, v);
  else
    return sn_op(s->m, v) == SN_OP_IMAGE_TEXEL_POINTER;
  return true;
}
