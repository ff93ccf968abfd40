#include "bench/check/interpreter/filter.h"

#include <math.h>

static const struct float_mode single = {.bits = 32};

// ---- Cubes ----

// For each face, the axes and signs of the direction that give s and t.
static const struct face {
  int8_t s_axis, s_sign, t_axis, t_sign;
} faces[6] = {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1},
              {0, 1, 2, -1},  {0, 1, 1, -1}, {0, -1, 1, -1}};

uint32_t face_of(const double direction[3]) {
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

double texels_spanned(const struct image *image, const double coordinates[3],
                      const double slopes[3]) {
  uint32_t major = face_of(coordinates) / 2;
  double sum = 0;
  for (uint32_t axis = 0; axis < 3; axis++) {
    double slope = slopes[axis];
    if (image->dim == IMAGE_CUBE) // the quotient rule, on the face's coordinates
      slope = (slope - coordinates[axis] * (slopes[major] / coordinates[major])) /
              (2 * coordinates[major]);
    sum += slope * slope;
  }
  return sqrt(sum);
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

bool holds_integers(const struct request *r) {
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

double level_for(const struct request *r, double lod) {
  double level = fmin(fmax(clamped_lod(r, lod), 0), r->view.image.levels - 1);
  return r->view.sampler->mip_filter == FILTER_LINEAR ? level : fabs(ceil(level + 0.5) - 1);
}

bool is_linear_at(const struct request *r, double lod) {
  const struct sampler *sampler = r->view.sampler;
  return (clamped_lod(r, lod) <= 0 ? sampler->mag_filter : sampler->min_filter) == FILTER_LINEAR;
}

struct colour filter(const struct request *r, const double *inputs) {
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
