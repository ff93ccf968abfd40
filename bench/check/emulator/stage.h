// A workload as the fixed-function hardware of any GPU sees it: buffers, workgroups, vertex
// attributes, the rasterised triangle with its planes, and the records that take the outputs.
#ifndef BENCH_CHECK_EMULATOR_STAGE_H
#define BENCH_CHECK_EMULATOR_STAGE_H

#include "bench/check/emulator/bits.h"
#include "bench/check/workload.h"

enum spirv_built_in {
  BUILT_IN_POSITION = 0,
  BUILT_IN_POINT_SIZE = 1,
  BUILT_IN_CLIP_DISTANCE = 3,
  BUILT_IN_CULL_DISTANCE = 4,
  BUILT_IN_VERTEX_ID = 5,
  BUILT_IN_INSTANCE_ID = 6,
  BUILT_IN_PRIMITIVE_ID = 7,
  BUILT_IN_LAYER = 9,
  BUILT_IN_VIEWPORT_INDEX = 10,
  BUILT_IN_POINT_COORD = 16,
  BUILT_IN_SAMPLE_MASK = 20,
  BUILT_IN_FRAG_DEPTH = 22,
  BUILT_IN_VERTEX_INDEX = 42,
  BUILT_IN_INSTANCE_INDEX = 43,
  BUILT_IN_BASE_VERTEX = 4424,
  BUILT_IN_BASE_INSTANCE = 4425,
  BUILT_IN_DRAW_INDEX = 4426,
};

// As much of a range as its memory in the outcome holds. Null, of size 0, if there is no range.
uint8_t *range_bytes(const struct outcome *outcome, struct memory_range range, size_t *size);

// The coordinates of number `index` in a grid, x fastest.
void split_index(uint64_t index, const uint32_t size[3], uint32_t place[3]);

// A word of a vertex's attribute, or null if the workload has none there.
const struct attribute *fetch_attribute(const struct workload *workload, uint32_t location,
                                        uint32_t component, size_t vertex, uint32_t *word);

// ---- Pixels ----

// Ends the outcome if the target cannot be covered with quads.
bool check_render_target(const struct workload *workload, struct outcome *outcome);

// The pixel of invocation `number`. Quads follow one another row by row.
void pixel_of(const struct workload *workload, size_t number, uint32_t pixel[2]);

// Where the shader cannot tell, the triangle is drawn in two parts, as if cut along a diagonal, so
// that the quads on the cut have helpers.
static inline bool pixel_is_in_first_part(const uint32_t pixel[2]) {
  return pixel[0] <= pixel[1];
}

// The weights of the triangle's second and third corners at a pixel's centre.
void pixel_barycentrics(const struct workload *workload, const uint32_t pixel[2], bool linear,
                        double ij[2]);

const struct varying *find_varying(const struct workload *workload, uint32_t location); // or null

// How far a component that is not flat lies above its value at the first corner, `varying->a`.
double varying_rise(const struct workload *workload, const struct varying *varying,
                    uint32_t component, double i, double j);

// ---- Outputs ----

static inline struct output_record *outcome_record(const struct outcome *outcome, size_t number) {
  return (struct output_record *)(void *)outcome_outputs(outcome)->data + number;
}

// Null for a word that a record does not keep.
uint32_t *built_in_word(struct output_record *record, uint32_t built_in, uint32_t component);

uint32_t clamped_depth(uint32_t word);

const struct colour_target *find_colour_target(const struct workload *workload,
                                               uint32_t location); // or null

#endif
