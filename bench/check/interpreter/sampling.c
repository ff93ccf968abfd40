// The instructions that sample and gather, with their error bounds.
//
// `filter` is the ideal sampler. A real one snaps coordinates to a grid and only estimates the
// level of detail, and the shader's own coordinates have errors. So each input is also moved to
// both ends of its uncertainty, and how far the result moves is its error bound. Where it jumps, as
// between two nearest texels, it is in doubt.
#include <math.h>

#include "bench/check/interpreter/filter.h"
#include "bench/check/interpreter/operations.h"
#include "bench/check/interpreter/subgroups.h"

static const struct float_mode single = {.bits = 32};

static const double SUBTEXEL = 1.0 / 256;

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
  double direction[] = {r->inputs[0].value, r->inputs[1].value, r->inputs[2].value};
  if (image->dim == IMAGE_CUBE) {
    uint32_t major = face_of(direction) / 2;
    scale.error = scale.error / fabs(direction[major]) + fabs(slopes[major] / direction[major]) / 2;
  }
  scale.value = texels_spanned(image, direction, slopes);
  return scale;
}

// A level has as many fractional bits as a texel coordinate.
static struct real level_of_detail(const struct request *r) {
  struct real lod;
  if (r->operands.lod) {
    lod = float_source(r, r->operands.lod, r->lane, 0);
    lod.error += lod.value == rint(lod.value) ? 0 : SUBTEXEL;
  } else {
    struct real scale = real_max(single, scale_factor(r, 0), scale_factor(r, 1));
    // Below `least` every scale is plain magnification, even after the greatest bias.
    double least = 0x1p-20;
    double value = log2(fmax(scale.value, least));
    double low = log2(fmax(scale.value - scale.error, least));
    double high = log2(fmax(scale.value + scale.error, least));
    lod = (struct real){value, fmax(value - low, high - value) + SUBTEXEL, scale.state};
    if (!r->operands.bias && high + SUBTEXEL < 0 && r->step->op.op != SN_OP_IMAGE_QUERY_LOD)
      lod.error = 0;
  }
  if (r->operands.bias)
    lod = real_add(single, lod, float_source(r, r->operands.bias, r->lane, 0));
  if (r->operands.min_lod) {
    struct real least = float_source(r, r->operands.min_lod, r->lane, 0);
    least.error += SUBTEXEL; // the clamped level has no more fractional bits than any other
    lod = real_max(single, lod, least);
  }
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
