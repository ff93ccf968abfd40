#include "bench/check/v3d/tile.h"

#include "compiler/base/float16.h"

enum {
  TYPE_SHIFT = 6,
  TYPE_DEPTH = 2,
  TYPE_HALVES = 3,
  TARGET_SHIFT = 3,
  PER_PIXEL = 1 << 2,
  RED_IS_LOW = 1 << 1,
  OWN_DEPTH = 1 << 3,
};

void tile_start(struct tile *tile) {
  *tile = (struct tile){.configs = UINT32_MAX};
  memset(tile->colours, (uint8_t)QPU_UNDEFINED_WORD, sizeof tile->colours);
}

static bool write_depth(struct tile *tile, uint8_t config, const struct qpu_vector *value,
                        struct error *error) {
  if ((config & ~OWN_DEPTH) != (TYPE_DEPTH << TYPE_SHIFT | PER_PIXEL))
    return FAIL_WITH(error, "the tile buffer's configuration %#x is no depth of a pixel", config);
  if (tile->has_depth || tile->targets)
    return FAIL_WITH(error, "the depth must be written once, and before any colour");
  tile->has_depth = true;
  tile->has_own_depth = config & OWN_DEPTH;
  QPU_EACH_LANE (lane, tile->lanes)
    tile->depth[lane] = word_of_lane(value, lane);
  return true;
}

static uint32_t widened(uint32_t half) {
  return bits_of((float)sn_half_to_double((uint16_t)half));
}

static bool write_colour(struct tile *tile, uint8_t config, const struct qpu_vector *value,
                         struct error *error) {
  uint32_t target = 7 - (config >> TARGET_SHIFT & 7);
  bool halves = config >> TYPE_SHIFT == TYPE_HALVES;
  if (target >= MAX_RENDER_TARGETS)
    return FAIL_WITH(error, "there is no render target %u", target);
  if (!(config & PER_PIXEL))
    return FAIL_WITH(error, "it writes a colour for each sample, and the target has only one");
  if (!tile->words_done && tile->targets >> target & 1)
    return FAIL_WITH(error, "it writes render target %u twice", target);
  tile->targets |= 1U << target;
  tile->half_targets |= (uint32_t)halves << target;
  QPU_EACH_LANE (lane, tile->lanes & ~value->undefined) {
    uint32_t *colour = tile->colours[lane][target];
    if (halves) {
      uint32_t low = 2 * tile->words_done + !(config & RED_IS_LOW);
      colour[low] = widened(value->lane[lane]);
      colour[low ^ 1] = widened(value->lane[lane] >> 16);
    } else {
      colour[tile->words_done] = value->lane[lane];
    }
  }
  return true;
}

bool tile_write(struct tile *tile, const uint32_t *config, qpu_lanes lanes,
                const struct qpu_vector *value, struct error *error) {
  if (config && tile->words_done)
    return FAIL_WITH(error, "it configures the tile buffer in the middle of a colour");
  if (tile->written && lanes != tile->lanes)
    return FAIL_WITH(error, "its writes to the tile buffer are for different pixels");
  tile->written = true;
  tile->lanes = lanes;
  if (config)
    tile->configs = *config;
  uint8_t current = (uint8_t)tile->configs;
  uint32_t type = current >> TYPE_SHIFT;
  if (!(type == TYPE_DEPTH ? write_depth : write_colour)(tile, current, value, error))
    return false;
  if (tile->words_done++ == (current & (type == TYPE_HALVES ? 1U : 3U))) {
    tile->words_done = 0;
    tile->configs = tile->configs >> 8 | 0xff000000;
  }
  return true;
}

static bool check_colours(const struct tile *tile, const struct sn_v3d_program *program,
                          const struct workload *workload, struct error *error) {
  FOR_EACH_ROW (sn_v3d_port, port, program, SN_V3D_OUTPUTS) {
    if (port->location >= MAX_RENDER_TARGETS)
      continue;
    bool halves = tile->half_targets >> port->location & 1;
    if (!(tile->targets >> port->location & 1) || halves != (bool)(port->flags & SN_V3D_HALVES))
      return FAIL_WITH(error, "render target %u is not written as it is listed", port->location);
    const struct colour_target *target = find_colour_target(workload, port->location);
    if (halves && target && target->kind != NUMBER_FLOAT)
      return FAIL_WITH(error, "render target %u holds integers, not halves", port->location);
  }
  return true;
}

bool tile_check(const struct tile *tile, const struct sn_v3d_program *program,
                const struct workload *workload, struct error *error) {
  if (tile->words_done)
    return FAIL_WITH(error, "the thread ends in the middle of a colour");
  if (!tile->written && !(program->flags & SN_V3D_EARLY_TESTS))
    return FAIL_WITH(error, "the thread ends without a write to the tile buffer");
  if (tile->has_depth != (bool)(program->flags & SN_V3D_WRITES_Z))
    return FAIL_WITH(error, "the program's flags are wrong about whether it writes a depth");
  bool tests_late = !(program->flags & SN_V3D_EARLY_TESTS);
  if (tests_late && program->flags & (SN_V3D_KILLS | SN_V3D_WRITES_MEMORY) && !tile->has_depth)
    return FAIL_WITH(error, "a program that discards or stores must write a depth");
  return check_colours(tile, program, workload, error);
}

void tile_read(const struct tile *tile, uint32_t lane, struct output_record *record) {
  record->covered = 1;
  memcpy(record->locations, tile->colours[lane], sizeof tile->colours[lane]);
  record->depth = tile->has_own_depth ? clamped_depth(tile->depth[lane]) : QPU_UNDEFINED_WORD;
}
