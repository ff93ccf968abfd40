#include "bench/check/interpreter/texture_unit.h"

#include <math.h>

#include "bench/check/interpreter/filter.h"

bool texture_open(const struct workload *workload, struct outcome *outcome,
                  const struct descriptor *descriptor, struct texture *texture) {
  struct view view;
  if (!view_of_descriptor(workload, descriptor, &view))
    return false;
  *texture = (struct texture){view.image, outcome->results[view.image.memory].data + view.base};
  return true;
}

static struct view plain_view(const struct texture *texture, const struct sampler *sampler) {
  enum image_dim dim = texture->image.dim;
  return (struct view){.image = texture->image,
                       .sampler = sampler,
                       .axes = dim == IMAGE_CUBE ? 2 : dim + 1,
                       .plain = texture->texels};
}

uint8_t *texture_locate(const struct texture *texture, const struct texel_place *place) {
  struct view view = plain_view(texture, NULL);
  size_t offset;
  bool found = texel_offset(&view, place->level, place->at, place->layer, &offset);
  return found ? texture->texels + offset : NULL;
}

void texture_load(const struct texture *texture, const struct texel_place *place,
                  uint32_t texel[4]) {
  struct view view = plain_view(texture, NULL);
  struct cell cells[4] = {0};
  size_t offset;
  if (texel_offset(&view, place->level, place->at, place->layer, &offset))
    texel_read(NULL, &view, 0, offset, cells);
  for (uint32_t i = 0; i < 4; i++)
    texel[i] = (uint32_t)cells[i].bits;
}

void texture_store(const struct texture *texture, const struct texel_place *place,
                   const uint32_t texel[4]) {
  struct view view = plain_view(texture, NULL);
  struct cell cells[4];
  for (uint32_t i = 0; i < 4; i++)
    cells[i] = cell_of(texel[i], 0);
  size_t offset;
  if (texel_offset(&view, place->level, place->at, place->layer, &offset))
    texel_write(NULL, &view, 0, offset, cells,
                texture_holds_integers(texture) ? SN_SHAPE_U32 : SN_SHAPE_F32);
}

// Helper lanes and lanes whose result goes unused may ask for anything.
static double tamed(double input) {
  return isnan(input) ? 0 : fmin(fmax(input, -0x1p128), 0x1p128);
}

void texture_sample(const struct texture *texture, const struct sampler *sampler,
                    const struct lookup *lookup, uint32_t texel[4]) {
  struct request request = {.compares = lookup->compares,
                            .gathers = lookup->gathers,
                            .view = plain_view(texture, sampler),
                            .component = lookup->component};
  double inputs[NUM_INPUTS] = {[INPUT_LAYER] = tamed(lookup->layer),
                               [INPUT_LOD] = tamed(lookup->lod),
                               [INPUT_REFERENCE] = lookup->reference};
  for (uint32_t axis = 0; axis < 3; axis++) {
    inputs[axis] = tamed(lookup->coordinates[axis]);
    request.offsets[0][axis] = lookup->offsets[axis];
  }
  struct colour colour = filter(&request, inputs);
  for (uint32_t i = 0; i < 4; i++) {
    double value = colour.c[i].value;
    texel[i] = holds_integers(&request) ? (uint32_t)(fabs(value) < 0x1p62 ? (int64_t)value : 0)
                                        : (uint32_t)real_encode(value, 32);
  }
}

struct gradients quad_gradients(double coordinates[4][3], uint32_t corner) {
  struct gradients gradients;
  for (uint32_t window_axis = 0; window_axis < 2; window_axis++)
    for (uint32_t axis = 0; axis < 3; axis++)
      gradients.along[window_axis][axis] = coordinates[corner | 1U << window_axis][axis] -
                                           coordinates[corner & ~(1U << window_axis)][axis];
  return gradients;
}

double texture_lod(const struct texture *texture, const double coordinates[3],
                   const struct gradients *gradients) {
  const struct image *image = &texture->image;
  bool cube = image->dim == IMAGE_CUBE;
  double scale = 0x1p-20; // below this, all is magnification, even after the greatest bias
  for (uint32_t window_axis = 0; window_axis < 2; window_axis++) {
    double slopes[3] = {0};
    for (uint32_t axis = 0; axis < (cube ? 3 : image->dim + 1); axis++)
      slopes[axis] = gradients->along[window_axis][axis] * image->size[cube ? 0 : axis];
    scale = fmax(scale, texels_spanned(image, coordinates, slopes));
  }
  return log2(scale);
}

double texture_level(const struct texture *texture, const struct sampler *sampler, double lod) {
  return level_for(&(struct request){.view = plain_view(texture, sampler)}, lod);
}
