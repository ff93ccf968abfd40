// Sampling and gathering, after the "Image Operations" chapter of the Vulkan specification.
//
// `filter` is the ideal sampler. A real one snaps coordinates to a grid and only estimates the
// level of detail, and the shader's own coordinates have errors. So each input is also moved to
// both ends of its uncertainty, and how far the result moves is its error bound. Where it jumps, as
// between two nearest texels, it is in doubt.
#include <math.h>

#include "bench/check/interpreter/images.h"
#include "bench/check/interpreter/operations.h"
#include "bench/check/interpreter/subgroups.h"

static const struct float_mode single = {.bits = 32};

static const double SUBTEXEL = 1.0 / 256;

// The inputs that have an uncertainty. The first three are the coordinates.
enum { INPUT_LAYER = 3, INPUT_LOD, INPUT_REFERENCE, NUM_INPUTS };

struct request {
  struct machine *vm;
  const struct step *step;
  struct image_operands operands;
  bool projects, compares, gathers;

  uint32_t lane;
  struct view view;
  struct real inputs[NUM_INPUTS];
  int64_t offsets[4][3]; // only a gather has more than the first
  uint32_t component;    // that is gathered
  uint32_t state;        // of these two
};

struct colour {
  struct real c[4];
  bool blended; // it changes smoothly with the coordinates
};

// ---- Cubes ----

// For each face, the axes and signs of the direction that give s and t.
static const struct face {
  int8_t s_axis, s_sign, t_axis, t_sign;
} faces[6] = {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1},
              {0, 1, 2, -1},  {0, 1, 1, -1}, {0, -1, 1, -1}};

static uint32_t face_of(const double direction[3]) {
  uint32_t axis = fabs(direction[1]) >= fabs(direction[0]);
  axis = fabs(direction[2]) >= fabs(direction[axis]) ? 2 : axis;
  return 2 * axis + (direction[axis] < 0);
}

static void project_on_face(uint32_t face, const double direction[3], double st[2]) {
  double major = fabs(direction[face / 2]);
  st[0] = 0.5 * faces[face].s_sign * direction[faces[face].s_axis] / major + 0.5;
  st[1] = 0.5 * faces[face].t_sign * direction[faces[face].t_axis] / major + 0.5;
}

// Moves a texel that lies just past one edge of its face onto the neighbouring face.
static uint32_t cross_edge(uint32_t face, int64_t place[3], uint32_t size) {
  double direction[3];
  direction[face / 2] = face % 2 ? -1 : 1;
  direction[faces[face].s_axis] = faces[face].s_sign * ((2.0 * (double)place[0] + 1) / size - 1);
  direction[faces[face].t_axis] = faces[face].t_sign * ((2.0 * (double)place[1] + 1) / size - 1);
  double st[2];
  face = face_of(direction);
  project_on_face(face, direction, st);
  for (uint32_t axis = 0; axis < 2; axis++)
    place[axis] = (int64_t)fmin(fmax(floor(st[axis] * size), 0), size - 1);
  return face;
}

// ---- Texels ----

// For the border, a place outside the image.
static int64_t wrapped(enum wrap wrap, int64_t i, int64_t size) {
  if (wrap == WRAP_REPEAT)
    return (i % size + size) % size;
  if (wrap == WRAP_MIRRORED_REPEAT) {
    i = (i % (2 * size) + 2 * size) % (2 * size);
    return i < size ? i : 2 * size - 1 - i;
  }
  return wrap == WRAP_CLAMP_TO_EDGE ? SN_MIN(SN_MAX(i, 0), size - 1) : i;
}

// Where in which level and layer a sample falls.
struct site {
  double texels[3]; // unnormalised
  uint32_t level;
  int64_t layer;
  uint32_t face;
  double reference;
};

static bool holds_integers(const struct request *r) {
  return texel_format(r->view.image.format).kind >= TEXEL_SINT;
}

// VkCompareOp has a bit each for less, equal and greater.
static struct real compared(const struct request *r, double reference, struct real depth) {
  uint32_t outcome = reference < depth.value ? 1 : reference == depth.value ? 2 : 4;
  return (struct real){(r->view.sampler->compare_op & outcome) != 0, 0,
                       real_order_state(single, real_exactly(reference), depth)};
}

static struct colour texel_at(const struct request *r, const struct site *site, int64_t place[3]) {
  const struct image *image = &r->view.image;
  struct colour colour = {0};
  uint32_t face = site->face;
  if (image->dim == IMAGE_CUBE) {
    uint32_t size = image_extent(image, 0, site->level);
    if ((uint64_t)place[0] >= size || (uint64_t)place[1] >= size)
      face = cross_edge(face, place, size);
  } else {
    for (uint32_t axis = 0; axis < r->view.axes; axis++)
      place[axis] =
          wrapped(r->view.sampler->wrap[axis], place[axis], image_extent(image, axis, site->level));
  }
  size_t offset;
  if (texel_offset(&r->view, site->level, place, site->layer + face, &offset)) {
    struct cell texel[4];
    texel_read(r->vm, &r->view, r->lane, offset, texel);
    for (uint32_t i = 0; i < 4; i++)
      colour.c[i] = holds_integers(r)
                        ? (struct real){(double)(int64_t)texel[i].bits, 0, texel[i].state}
                        : real_from_cell(single, texel[i]);
  } else {
    colour.c[3].value = texel_format(image->format).components < 4;
  }
  if (r->compares)
    colour.c[0] = compared(r, site->reference, colour.c[0]);
  return colour;
}

static void add_weighted(struct colour *sum, const struct colour *term, double weight) {
  for (uint32_t i = 0; i < 4; i++) {
    sum->c[i].value += weight * term->c[i].value;
    sum->c[i].error += weight * term->c[i].error;
    sum->c[i].state |= term->c[i].state;
  }
}

// A texel past two edges of a cube's face is the mean of the three that meet there.
static struct colour footprint_texel(const struct request *r, const struct site *site,
                                     int64_t place[3]) {
  int64_t size = image_extent(&r->view.image, 0, site->level);
  int64_t x = wrapped(WRAP_CLAMP_TO_EDGE, place[0], size);
  int64_t y = wrapped(WRAP_CLAMP_TO_EDGE, place[1], size);
  if (r->view.image.dim != IMAGE_CUBE || x == place[0] || y == place[1])
    return texel_at(r, site, place);
  int64_t around[3][3] = {{x, y}, {place[0], y}, {x, place[1]}};
  struct colour three[3];
  struct colour mean = {0};
  for (uint32_t k = 0; k < 3; k++) {
    three[k] = texel_at(r, site, around[k]);
    add_weighted(&mean, &three[k], 1.0 / 3);
  }
  for (uint32_t i = 0; i < 4; i++) { // any other mix of the three is allowed too
    for (uint32_t k = 0; k < 3; k++)
      mean.c[i].error = fmax(mean.c[i].error, fabs(three[k].c[i].value - mean.c[i].value));
  }
  return mean;
}

// ---- Filters ----

static struct site site_of(const struct request *r, const double *inputs, uint32_t level) {
  const struct image *image = &r->view.image;
  uint32_t faces_a_layer = image->dim == IMAGE_CUBE ? 6 : 1;
  uint32_t last_layer = image->layers / faces_a_layer - 1;
  struct site site = {
      {inputs[0], inputs[1], inputs[2]}, .level = level, .reference = inputs[INPUT_REFERENCE]};
  site.layer = faces_a_layer * (int64_t)fmin(fmax(rint(inputs[INPUT_LAYER]), 0), last_layer);
  if (image->dim == IMAGE_CUBE) {
    site.face = face_of(inputs);
    project_on_face(site.face, inputs, site.texels);
  }
  for (uint32_t axis = 0; axis < r->view.axes; axis++)
    site.texels[axis] =
        fmin(fmax(site.texels[axis] * image_extent(image, axis, level), -0x1p40), 0x1p40);
  return site;
}

static struct colour filter_level(const struct request *r, const double *inputs, uint32_t level,
                                  bool linear) {
  struct site site = site_of(r, inputs, level);
  struct colour sum = {.blended = linear};
  for (uint32_t corner = 0; corner < (linear ? 1U << r->view.axes : 1); corner++) {
    int64_t place[3] = {0};
    double weight = 1;
    for (uint32_t axis = 0; axis < r->view.axes; axis++) {
      double u = site.texels[axis] - (linear ? 0.5 : 0);
      place[axis] = (int64_t)floor(u) + r->offsets[0][axis] + (corner >> axis & 1);
      if (linear)
        weight *= corner >> axis & 1 ? u - floor(u) : 1 - (u - floor(u));
      else if (r->view.image.dim == IMAGE_CUBE)
        place[axis] =
            wrapped(WRAP_CLAMP_TO_EDGE, place[axis], image_extent(&r->view.image, 0, level));
    }
    if (weight > 0) {
      struct colour texel = footprint_texel(r, &site, place);
      add_weighted(&sum, &texel, weight);
    }
  }
  return sum;
}

static struct colour gather(const struct request *r, const double *inputs) {
  static const uint8_t corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  struct site site = site_of(r, inputs, 0);
  struct colour result = {0};
  for (uint32_t i = 0; i < 4; i++) {
    int64_t place[3] = {0};
    for (uint32_t axis = 0; axis < 2; axis++)
      place[axis] =
          (int64_t)floor(site.texels[axis] - 0.5) +
          (r->operands.offsets ? r->offsets[i][axis] : r->offsets[0][axis] + corners[i][axis]);
    result.c[i] = footprint_texel(r, &site, place).c[r->component];
  }
  return result;
}

static double clamped_lod(const struct request *r, double lod) {
  return fmin(fmax(lod, r->view.sampler->min_lod), r->view.sampler->max_lod);
}

// The level that is read, with the weight of the next as its fraction.
static double level_for(const struct request *r, double lod) {
  double level = fmin(fmax(clamped_lod(r, lod), 0), r->view.image.levels - 1);
  return r->view.sampler->mip_filter == FILTER_LINEAR ? level : fabs(ceil(level + 0.5) - 1);
}

static bool is_linear_at(const struct request *r, double lod) {
  const struct sampler *sampler = r->view.sampler;
  return (clamped_lod(r, lod) <= 0 ? sampler->mag_filter : sampler->min_filter) == FILTER_LINEAR;
}

static struct colour filter(const struct request *r, const double *inputs) {
  if (r->gathers)
    return gather(r, inputs);
  bool linear = is_linear_at(r, inputs[INPUT_LOD]);
  double level = level_for(r, inputs[INPUT_LOD]);
  double fraction = level - floor(level);
  struct colour fine = filter_level(r, inputs, (uint32_t)level, linear);
  if (fraction == 0)
    return fine;
  struct colour coarse = filter_level(r, inputs, (uint32_t)level + 1, linear);
  struct colour sum = {.blended = linear};
  add_weighted(&sum, &fine, 1 - fraction);
  add_weighted(&sum, &coarse, fraction);
  return sum;
}

// ---- Error bounds ----

// Widens the result by how far it moves when one input does.
static void probe(const struct request *r, double *inputs, uint32_t input, struct colour *result) {
  double centre = inputs[input];
  double reach = r->inputs[input].error;
  bool may_jump = input == INPUT_LAYER || input == INPUT_REFERENCE || holds_integers(r) ||
                  (input != INPUT_LOD && !result->blended);
  double moved[4] = {0};
  // Levels are unrelated images, so each one within reach is tried as well as the two ends.
  double tries[] = {centre - reach, centre + reach, floor(centre), ceil(centre)};
  for (uint32_t k = 0; k < (input == INPUT_LOD ? 4 : 2); k++) {
    inputs[input] = tries[k];
    bool same_levels = input == INPUT_LOD && level_for(r, tries[k]) == level_for(r, centre) &&
                       is_linear_at(r, tries[k]) == is_linear_at(r, centre);
    if (same_levels || (k > 1 && fabs(tries[k] - centre) > reach))
      continue;
    struct colour other = filter(r, inputs);
    for (uint32_t i = 0; i < 4; i++)
      moved[i] = fmax(moved[i], fabs(other.c[i].value - result->c[i].value));
  }
  inputs[input] = centre;
  for (uint32_t i = 0; i < 4; i++) {
    result->c[i].error += moved[i];
    result->c[i].state |= may_jump && moved[i] > 0 ? CELL_DOUBTFUL : 0;
  }
}

// Adds the sampler's own uncertainty to the coordinates'. False if they are too vague to probe.
static bool snap_coordinates(struct request *r, const double *inputs) {
  const struct image *image = &r->view.image;
  bool cube = image->dim == IMAGE_CUBE;
  double span = cube ? 2 * fabs(inputs[face_of(inputs) / 2]) : 1;
  uint32_t level = r->gathers ? 0 : (uint32_t)level_for(r, inputs[INPUT_LOD]);
  bool sharp = span > 0;
  for (uint32_t axis = 0; axis < (cube ? 3 : r->view.axes); axis++) {
    double texel = span / image_extent(image, cube ? 0 : axis, level);
    r->inputs[axis].error += SUBTEXEL * texel + real_ulp(single, fabs(inputs[axis]));
    sharp &= r->inputs[axis].error < texel / 4;
  }
  double lod = inputs[INPUT_LOD];
  double reach = r->inputs[INPUT_LOD].error;
  return sharp && r->inputs[INPUT_LAYER].error < 0.5 &&
         level_for(r, lod + reach) - level_for(r, lod - reach) <= 2;
}

static struct colour bounded_sample(struct request *r) {
  double inputs[NUM_INPUTS];
  uint32_t state = r->state;
  for (uint32_t i = 0; i < NUM_INPUTS; i++) {
    inputs[i] = r->inputs[i].value;
    state |= (r->inputs[i].state & CELL_INHERITED) | (isfinite(inputs[i]) ? 0 : CELL_DOUBTFUL);
  }
  struct colour result = filter(r, inputs);
  state |= snap_coordinates(r, inputs) ? 0 : CELL_DOUBTFUL;
  for (uint32_t i = 0; i < NUM_INPUTS && !(state & CELL_UNRELIABLE); i++) {
    if (r->inputs[i].error > 0)
      probe(r, inputs, i, &result);
  }
  // Filtering may be done in little more than the format's own precision.
  struct texel_format format = texel_format(r->view.image.format);
  bool mixes = result.blended || (!r->gathers && r->view.image.levels > 1 &&
                                  r->view.sampler->mip_filter == FILTER_LINEAR);
  for (uint32_t i = 0; i < 4; i++) {
    if (mixes && !holds_integers(r))
      result.c[i].error += format.bits == 8 ? 2.0 / 255 : 0x1p-10 * fabs(result.c[i].value);
    result.c[i].state |= state;
  }
  return result;
}

// ---- Reading the instruction ----

static struct real float_source(const struct request *r, uint32_t source, uint32_t lane,
                                uint32_t i) {
  return real_from_cell(machine_float_mode(r->vm, r->step->in[source].type->scalar),
                        step_in(r->step, source, lane, i));
}

static uint32_t num_coordinates(const struct request *r) {
  return r->view.image.dim == IMAGE_CUBE ? 3 : r->view.axes;
}

static struct real projected(const struct request *r, uint32_t lane, struct real x) {
  return r->projects ? real_divide(single, x, float_source(r, 1, lane, num_coordinates(r))) : x;
}

struct coordinate {
  const struct request *request;
  uint32_t axis;
};

static struct real coordinate_of(const void *context, uint32_t lane) {
  const struct coordinate *c = context;
  return projected(c->request, lane, float_source(c->request, 1, lane, c->axis));
}

// How many texels of level 0 one pixel's step along a window axis spans.
static struct real scale_factor(const struct request *r, uint32_t window_axis) {
  const struct image *image = &r->view.image;
  double slopes[3] = {0};
  struct real scale = {0};
  for (uint32_t axis = 0; axis < num_coordinates(r); axis++) {
    struct coordinate c = {r, axis};
    struct real slope =
        r->operands.gradients
            ? float_source(r, r->operands.gradients + window_axis, r->lane, axis)
            : quad_difference(r->vm, single, (struct quad_source){coordinate_of, &c}, r->lane,
                              window_axis, GRAIN_EITHER);
    uint32_t size = image->size[image->dim == IMAGE_CUBE ? 0 : axis];
    slopes[axis] = slope.value * size;
    scale.error += slope.error * size;
    scale.state |= slope.state & CELL_INHERITED;
  }
  if (image->dim == IMAGE_CUBE) { // the quotient rule, on the face's coordinates
    double direction[] = {r->inputs[0].value, r->inputs[1].value, r->inputs[2].value};
    uint32_t major = face_of(direction) / 2;
    double along = slopes[major] / direction[major];
    for (uint32_t axis = 0; axis < 3; axis++)
      slopes[axis] = (slopes[axis] - direction[axis] * along) / (2 * direction[major]);
    scale.error = scale.error / fabs(direction[major]) + fabs(along) / 2;
  }
  scale.value = sqrt(slopes[0] * slopes[0] + slopes[1] * slopes[1] + slopes[2] * slopes[2]);
  return scale;
}

// Vulkan asks for four fractional bits, and lets the scale factor be off by the square root of two.
static struct real level_of_detail(const struct request *r) {
  double grid = r->vm->for_any_device ? 1.0 / 16 : SUBTEXEL;
  double estimate = r->vm->for_any_device ? 0.5 : 0;
  struct real lod;
  if (r->operands.lod) {
    lod = float_source(r, r->operands.lod, r->lane, 0);
    lod.error += lod.value == rint(lod.value) ? 0 : grid;
  } else {
    struct real scale = real_max(single, scale_factor(r, 0), scale_factor(r, 1));
    // Below `least` every scale is plain magnification, even after the greatest bias.
    double least = 0x1p-20;
    double value = log2(fmax(scale.value, least));
    double low = log2(fmax(scale.value - scale.error, least));
    double high = log2(fmax(scale.value + scale.error, least));
    lod = (struct real){value, fmax(value - low, high - value) + estimate + grid, scale.state};
    if (!r->operands.bias && high + estimate + grid < 0 && r->step->op.op != SN_OP_IMAGE_QUERY_LOD)
      lod.error = 0;
  }
  if (r->operands.bias)
    lod = real_add(single, lod, float_source(r, r->operands.bias, r->lane, 0));
  if (r->operands.min_lod)
    lod = real_max(single, lod, float_source(r, r->operands.min_lod, r->lane, 0));
  return lod;
}

// Without a choice of level or filter, the level of detail decides nothing, even if it is poison.
static bool lod_matters(const struct request *r) {
  return !r->gathers && (level_for(r, -INFINITY) != level_for(r, INFINITY) ||
                         is_linear_at(r, -INFINITY) != is_linear_at(r, INFINITY));
}

static void read_offsets(struct request *r) {
  uint32_t source = r->operands.offsets ? r->operands.offsets : r->operands.offset;
  for (uint32_t i = 0; source && i < r->step->in[source].count && i < 8; i++) {
    int32_t offset = (int32_t)step_signed(r->step, source, r->lane, i);
    r->offsets[i / r->view.axes % 4][i % r->view.axes] = offset;
    r->state |= cell_taint(step_in(r->step, source, r->lane, i));
    r->state |= offset < -8 || offset > 7 ? CELL_DOUBTFUL : 0; // past what every device allows
  }
}

static void read_request(struct request *r) {
  const struct step *step = r->step;
  bool queries = step->op.op == SN_OP_IMAGE_QUERY_LOD;
  r->view = view_of(r->vm, step_in(step, 0, r->lane, 0), r->lane);
  if (step->in[1].count < num_coordinates(r) + (r->projects || (r->view.image.arrayed && !queries)))
    machine_stop(r->vm, RUN_FAILED, "an image has more dimensions than the shader's type for it");
  for (uint32_t axis = 0; axis < num_coordinates(r); axis++)
    r->inputs[axis] = coordinate_of(&(struct coordinate){r, axis}, r->lane);
  if (r->view.image.arrayed && !queries) {
    struct real *layer = &r->inputs[INPUT_LAYER];
    *layer = float_source(r, 1, r->lane, num_coordinates(r));
    layer->error += real_ulp(single, fabs(layer->value)); // a tie may go either way
  }
  if (r->compares)
    r->inputs[INPUT_REFERENCE] = projected(r, r->lane, float_source(r, 2, r->lane, 0));
  if (r->gathers && !r->compares)
    r->component = step_in(step, 2, r->lane, 0).bits % 4;
  if (queries || lod_matters(r))
    r->inputs[INPUT_LOD] = level_of_detail(r);
  if (r->compares != r->view.sampler->compares && !queries)
    r->state |= CELL_UNDEFINED;
  read_offsets(r);
}

static struct colour query_lod(const struct request *r) {
  struct real lod = r->inputs[INPUT_LOD];
  lod.state |= lod.value <= -16 ? CELL_DOUBTFUL : 0; // the logarithm of zero
  double level = level_for(r, lod.value);
  double error = fmax(level_for(r, lod.value + lod.error) - level,
                      level - level_for(r, lod.value - lod.error));
  return (struct colour){.c = {{level, error, lod.state}, lod}};
}

static struct request describe(struct machine *vm, const struct step *step) {
  struct request r = {.vm = vm, .step = step};
  sn_opcode op = step->op.op;
  r.gathers = op == SN_OP_IMAGE_GATHER || op == SN_OP_IMAGE_DREF_GATHER;
  r.projects =
      op >= SN_OP_IMAGE_SAMPLE_PROJ_IMPLICIT_LOD && op <= SN_OP_IMAGE_SAMPLE_PROJ_DREF_EXPLICIT_LOD;
  r.compares = op == SN_OP_IMAGE_DREF_GATHER || step->count == 1;
  r.operands = image_operands_of(step, r.gathers || r.compares ? 3 : 2);
  if (r.gathers && (r.operands.bias || r.operands.lod))
    machine_stop(vm, RUN_UNSUPPORTED, "%s with a level of detail", sn_op_name(op));
  return r;
}

void run_sample(struct machine *vm, struct step *step) {
  enum { STEPS_A_SAMPLE = 32 };
  const struct request common = describe(vm, step);
  machine_charge(vm, (uint64_t)vm->active.count * STEPS_A_SAMPLE);
  for_active_lanes (vm, lane) {
    struct request r = common;
    r.lane = lane;
    read_request(&r);
    struct colour colour =
        step->op.op == SN_OP_IMAGE_QUERY_LOD ? query_lod(&r) : bounded_sample(&r);
    for (uint32_t i = 0; i < step->count; i++) {
      struct real x = colour.c[i];
      struct cell cell =
          sn_shape_is_float(step->type->scalar)
              ? real_to_cell(single, real_rounded(single, x))
              : cell_of(fabs(x.value) < 0x1p62 ? (int64_t)x.value : 0, x.state & CELL_INHERITED);
      step_out(step, lane)[i] = texel_component(step, cell);
    }
  }
}
