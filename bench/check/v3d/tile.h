// The tile buffer, as one fragment thread writes it: a depth, and then colours.
//
// A write of tlbu loads four configurations, a byte each and the lowest first. Each describes one
// depth or colour, of one to four words; after the last, all are 0xff.
//
//   colour: | type: 2 | 7 - target: 3 | per pixel | words - 1: 2 |   type 0 or 1, 32-bit words
//           | 1 1     | 7 - target: 3 | per pixel | red low | words - 1 |   pairs of halves
//   depth:  | 1 0 0 0 | the shader's own | per pixel | 0 0 |
#ifndef BENCH_CHECK_V3D_TILE_H
#define BENCH_CHECK_V3D_TILE_H

#include "bench/check/v3d/job.h"

struct tile {
  uint32_t configs;
  uint32_t words_done; // of the lowest configuration
  bool written;
  qpu_lanes lanes; // that every write has had
  bool has_depth, has_own_depth;
  uint32_t targets, half_targets; // a bit for each that is written
  uint32_t depth[QPU_LANES];
  uint32_t colours[QPU_LANES][MAX_RENDER_TARGETS][4];
};

void tile_start(struct tile *tile);

// As the hook of struct qpu_hooks.
bool tile_write(struct tile *tile, const uint32_t *config, qpu_lanes lanes,
                const struct qpu_vector *value, struct error *error);

// After the thread's end: whether its writes are whole, and are what its program declares.
bool tile_check(const struct tile *tile, const struct sn_v3d_program *program,
                const struct workload *workload, struct error *error);

void tile_read(const struct tile *tile, uint32_t lane, struct output_record *record);

#endif
