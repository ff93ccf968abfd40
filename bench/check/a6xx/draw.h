// One draw or dispatch on an emulated Adreno 630: what the driver and the fixed-function hardware
// do around the waves. docs/a6xx/interface.md is the contract with the compiler.
#ifndef BENCH_CHECK_A6XX_DRAW_H
#define BENCH_CHECK_A6XX_DRAW_H

#include "bench/check/a6xx/wave.h"
#include "bench/check/emulator/container.h"
#include "bench/check/emulator/stage.h"

enum { NUM_BASES = 5 };

enum built_in { // SPIR-V's
  POSITION = SN_A6XX_BUILT_IN,
  POINT_SIZE,
  CLIP_DISTANCE = SN_A6XX_BUILT_IN + 3,
  CULL_DISTANCE,
  OUTER_LEVELS = SN_A6XX_BUILT_IN + 11,
  INNER_LEVELS,
  SAMPLE_MASK = SN_A6XX_BUILT_IN + 20,
  FRAG_DEPTH = SN_A6XX_BUILT_IN + 22,
};

// A shader that chains is taken to feed triangles, or patches of their size.
enum { CHAINED_VERTICES = 3, NUM_LEVELS = 6 };

// An entry of a hardware set.
struct slot {
  const struct descriptor *descriptor; // null: nothing is bound, or it is the program's data
  enum descriptor_kind kind;           // a combined image is an image and a sampler
  bool is_data;
};

struct draw {
  const struct sn_a6xx_program *program;
  const struct workload *workload;
  struct outcome *outcome;
  struct wave_code *code;
  struct wave_draw common;
  struct {
    struct slot *slots;
    size_t count;
  } sets[NUM_BASES];
  bool wrote_memory;
  uint32_t parameters[SN_A6XX_PARAMETER_WORDS];
  struct wave_bytes local, patches, factors; // what passes between stages
};

static inline bool program_chains(const struct sn_a6xx_program *program) {
  return program->flags & (SN_A6XX_CHAINS_TO_CONTROL | SN_A6XX_CHAINS_TO_GEOMETRY);
}

// A primitive's number in local memory, which differs from its id.
static inline uint32_t draw_local_primitive(uint32_t primitive) {
  return primitive + 1;
}

// ---- file.c ----

extern const struct container a6xx_container;

// Checks a whole file, and finds an entry point's program in it. Null, with the cause, otherwise.
const struct sn_a6xx_program *a6xx_find_program(const void *binary, size_t size, enum stage stage,
                                                const char *entry, struct error *error);

// ---- resources.c ----

// Fills the hardware sets and the constant file, and installs the hooks for buffers.
bool draw_bind(struct draw *draw, struct error *error);

// Null, with the cause, if nothing is bound there.
const struct slot *draw_slot(const struct draw *draw, struct wave_descriptor descriptor,
                             struct error *error);

// ---- textures.c ----

bool draw_texture(void *user, struct wave *wave, struct wave_texture *request, struct error *error);
bool draw_image(void *user, struct wave_image *request, struct error *error);

// The texels of one quad's prefetch, from its lanes' coordinates. `*integers`: they are no floats.
bool draw_prefetch(const struct draw *draw, const struct sn_a6xx_prefetch *prefetch,
                   double coordinates[4][3], uint32_t texels[4][4], bool *integers,
                   struct error *error);

// ---- launch.c ----

// These three end the outcome when they are false.
bool draw_set(struct draw *draw, struct wave *wave, uint32_t reg, uint32_t lane, uint32_t value);
// Sets the registers of a system value, if the program asks for it.
bool draw_set_system_value(struct draw *draw, struct wave *wave,
                           enum sn_a6xx_system_value_kind kind, uint32_t lane,
                           const uint32_t *words, uint32_t count);

// Runs a wave that waits for no other.
bool draw_finish_wave(struct draw *draw, struct wave *wave);

void draw_workgroups(struct draw *draw);

// ---- graphics.c ----

// Runs the vertices or the pixels, and fills their output records.
void draw_primitives(struct draw *draw);

// Null for an input or output that a record does not keep.
uint32_t *word_in_record(struct output_record *record, uint32_t location, uint32_t component);
// Ends the outcome if the wave did not wait for an output.
bool draw_check_output_registers(struct draw *draw, const struct wave *wave);
uint32_t draw_read_output(const struct draw *draw, const struct wave *wave,
                          const struct sn_a6xx_output *output, uint32_t lane);

// ---- links.c ----

// Checks the places of what passes through memory, lays out the inputs, and sets their parameters.
bool draw_link(struct draw *draw, struct error *error);
uint32_t draw_patch_index(uint32_t patch);
// Null outside the buffers of patches and factors.
uint8_t *draw_patch_memory(const struct draw *draw, uint64_t address, uint32_t size, bool writes);
// Fills a patch's output records, or ends the outcome.
bool draw_collect_patch(struct draw *draw, uint32_t patch);
// Before and after a wave of a shader that chains.
void draw_clear_local(struct draw *draw);
uint32_t draw_chained_word(const struct draw *draw, const struct sn_a6xx_output *output,
                           uint32_t lane);

// ---- primitives.c ----

// Whether the program's modes are those of the workload.
bool draw_check_primitives(const struct draw *draw, struct error *error);
// For a wave whose lane 0 has vertex `first`. These two end the outcome when they are false.
bool draw_start_linked_vertex(struct draw *draw, struct wave *wave, size_t first, uint32_t lane);
bool draw_check_chain(struct draw *draw, const struct wave *wave, size_t first, lane_mask lanes);
void draw_patches(struct draw *draw);
void draw_geometry(struct draw *draw);

#endif
