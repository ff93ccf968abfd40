// Images as the texel operations and the samplers see them.
#ifndef BENCH_CHECK_INTERPRETER_IMAGES_H
#define BENCH_CHECK_INTERPRETER_IMAGES_H

#include "bench/check/interpreter/memory.h"
#include "bench/check/texels.h"

// An image, or a texel buffer as a 1D image.
struct view {
  struct image image;
  size_t base; // where it starts in its memory
  const struct sampler *sampler;
  uint32_t axes; // that address a texel within a layer: 2 for a cube
  bool is_attachment;
  uint8_t *plain; // its memory's bytes, where no machine keeps track of them
};

// The sources that an instruction's image operands stand for; 0 for one that is absent.
struct image_operands {
  uint32_t bias, lod, gradients, offset, offsets, sample, min_lod;
};

// False if the descriptor has no image, or one that does not fit its memory. Sets no sampler.
bool view_of_descriptor(const struct workload *workload, const struct descriptor *descriptor,
                        struct view *view);

// Of source 0, an image or a sampled image.
struct view view_of(struct machine *vm, struct cell handle, uint32_t lane);

// The operands start at source `first`.
struct image_operands image_operands_of(const struct step *step, uint32_t first);

// Where a texel lies in its memory. False if there is no such texel.
bool texel_offset(const struct view *view, int64_t level, const int64_t place[3], int64_t layer,
                  size_t *offset);

// A texel's four components, as 32-bit floats or as integers of 64 bits.
void texel_read(struct machine *vm, const struct view *view, uint32_t lane, size_t offset,
                struct cell texel[4]);

// Writes four components of the shape `scalar`. A plain view needs no machine here or above.
void texel_write(struct machine *vm, const struct view *view, uint32_t lane, size_t offset,
                 const struct cell texel[4], sn_shape scalar);

// From that form to a component of the step's result.
struct cell texel_component(const struct step *step, struct cell component);

#endif
