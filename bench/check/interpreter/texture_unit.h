// The interpreter's texel formats and ideal sampler, on plain bits, for the emulators of GPUs. An
// emulator decides what its instruction asks for; this decides what the image then gives.
//
// A texel is four words: 32-bit floats, or integers if the format holds integers.
#ifndef BENCH_CHECK_INTERPRETER_TEXTURE_UNIT_H
#define BENCH_CHECK_INTERPRETER_TEXTURE_UNIT_H

#include "bench/check/texels.h"

// An image, or a texel buffer as a 1D image.
struct texture {
  struct image image;
  uint8_t *texels; // in an outcome
};

// False if the descriptor has no image, or one that does not fit its memory.
bool texture_open(const struct workload *workload, struct outcome *outcome,
                  const struct descriptor *descriptor, struct texture *texture);

static inline bool texture_holds_integers(const struct texture *texture) {
  return texel_format(texture->image.format).kind >= TEXEL_SINT;
}

// The faces of cubes count as layers.
struct texel_place {
  int64_t at[3];
  int64_t layer;
  int64_t level;
};

// Null if there is no such texel.
uint8_t *texture_locate(const struct texture *texture, const struct texel_place *place);

// A texel that is not there reads as zeros, and is not written.
void texture_load(const struct texture *texture, const struct texel_place *place,
                  uint32_t texel[4]);
void texture_store(const struct texture *texture, const struct texel_place *place,
                   const uint32_t texel[4]);

struct lookup {
  double coordinates[3]; // normalised, or a cube's direction
  double layer;
  double lod; // before the sampler's clamp
  double reference;
  int32_t offsets[3];
  bool compares;
  bool gathers;
  uint32_t component; // that is gathered
};

void texture_sample(const struct texture *texture, const struct sampler *sampler,
                    const struct lookup *lookup, uint32_t texel[4]);

// How the coordinates change from one pixel to the next.
struct gradients {
  double along[2][3]; // x, then y
};

// At one corner of a quad, from the coordinates of all four.
struct gradients quad_gradients(double coordinates[4][3], uint32_t corner);

double texture_lod(const struct texture *texture, const double coordinates[3],
                   const struct gradients *gradients);

// The level that a level of detail selects, with the weight of the next as its fraction.
double texture_level(const struct texture *texture, const struct sampler *sampler, double lod);

#endif
