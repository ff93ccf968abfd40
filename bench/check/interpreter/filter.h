// The ideal sampler, after the "Image Operations" chapter of the Vulkan specification.
#ifndef BENCH_CHECK_INTERPRETER_FILTER_H
#define BENCH_CHECK_INTERPRETER_FILTER_H

#include "bench/check/interpreter/images.h"

// The inputs that have an uncertainty. The first three are the coordinates.
enum { INPUT_LAYER = 3, INPUT_LOD, INPUT_REFERENCE, NUM_INPUTS };

struct request {
  struct machine *vm; // these two are null if the view is plain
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

// Twice the major axis of a direction, plus one if it points down that axis.
uint32_t face_of(const double direction[3]);

bool holds_integers(const struct request *r);

// The length of a step by `slopes`, which are the coordinates' times the size of level 0.
double texels_spanned(const struct image *image, const double coordinates[3],
                      const double slopes[3]);

// The level that is read, with the weight of the next as its fraction.
double level_for(const struct request *r, double lod);
bool is_linear_at(const struct request *r, double lod);

// Samples or gathers at `inputs`, which stand in for the request's own.
struct colour filter(const struct request *r, const double *inputs);

#endif
