// What the parts of seed_workload share.
#ifndef BENCH_CHECK_SEEDER_H
#define BENCH_CHECK_SEEDER_H

#include "bench/check/seed.h"
#include "compiler/ir/notes.h"

enum { MAX_TYPE_DEPTH = 64, MAX_REGIONS = 64, COMMON_SUBGROUP = 32 };

enum integers {
  INTEGERS_SAME,   // all are `bound`
  INTEGERS_SMALL,  // 1 to `bound`
  INTEGERS_ZEROS,  // 0 to `bound`
  INTEGERS_POWERS, // powers of two up to `bound`
  INTEGERS_WILD,   // any bits, with the edge values often
};

struct integer_style {
  enum integers kind;
  uint32_t bound;
};

enum floats {
  FLOATS_POSITIVE,
  FLOATS_SIGNED,
  FLOATS_LARGE, // above 1, so that a product of them passes an alpha test
  // These keep a minimum below the maximum that is declared after it, or before it. Their images
  // and fragment inputs are nearly level, so that sampling does not magnify errors.
  FLOATS_RISING,
  FLOATS_FALLING,
};

// Shaders that are tuned for subgroups often take them to be COMMON_SUBGROUP wide by default.
enum constants {
  CONSTANTS_DEFAULT,
  CONSTANTS_VARIED,
  CONSTANTS_NARROWED, // those that are COMMON_SUBGROUP become the subgroup size
  CONSTANTS_WIDENED, // the subgroup size becomes COMMON_SUBGROUP, which only the interpreter can do
};

struct style {
  struct integer_style parameters; // in uniform blocks, push constants and stage inputs
  struct integer_style data;       // in storage buffers and images
  enum floats floats;
  enum constants constants;
  uint32_t vertices;  // shaders index tables of 3, 4 or 6 corners by the vertex
  uint32_t groups;    // along x
  uint32_t array_kib; // the least that a run-time array gets
};

// Memory that pointers to one type lead to.
struct region {
  sn_type pointee; // none: the pointers are 64-bit integers
  uint32_t memory;
};

struct seeder {
  const struct sn_module *m;
  const struct entry_point *entry;
  struct style style;
  uint32_t seed;
  uint64_t random;
  uint32_t floats_made; // for this memory
  struct workload *workload;
  struct outcome *declared;
  struct error *error;
  size_t total_bytes;

  struct region regions[MAX_REGIONS];
  size_t num_regions;
};

// ---- seed_values.c ----

uint64_t seed_bits(struct seeder *s);
uint32_t seed_below(struct seeder *s, uint32_t bound);
double seed_between(struct seeder *s, double low, double high);

uint64_t seed_integer(struct seeder *s, struct integer_style style);

// Far from zero and from overflow, and seldom a round number, which would sit on a threshold.
double seed_float(struct seeder *s);

static inline bool seeds_level_images(const struct seeder *s) {
  return s->style.floats >= FLOATS_RISING;
}

enum mark float_mark(uint32_t bits);

// Adds a memory, unless the workload would grow too large.
bool seed_memory(struct seeder *s, uint64_t size, uint32_t *memory);

// Stores a scalar and its declared mark, if it fits.
void seed_store(struct seeder *s, uint32_t memory, uint64_t offset, uint32_t size, uint64_t bits,
                enum mark mark);

// The decoration's first parameter, or `absent`.
uint32_t decoration_or(const struct sn_module *m, sn_value v, uint32_t decoration, uint32_t absent);

// The length of an array under the workload's specialisations, or `unknown`.
uint32_t seed_length(const struct seeder *s, sn_type array, uint32_t unknown);

// ---- The others, one file each ----

void seed_specialisations(struct seeder *s);

// A buffer for blocks that all lie on it. `is_data` picks the style of its integers.
bool seed_buffer(struct seeder *s, const sn_type *blocks, size_t count, bool is_data,
                 struct memory_range *range);

// Fills in the descriptor of an image, a sampler or both. `variable` tells how it is used.
// An image with a sampler on its binding, as HLSL declares them, gets a combined descriptor.
bool seed_opaque(struct seeder *s, sn_value variable, sn_type type, bool has_sampler,
                 struct descriptor *descriptor);

// All of the workload's `primitives` but their memory.
bool seed_primitives(struct seeder *s);

// Attributes, primitives, varyings and colour targets. It ends the seeding, by declaring the
// outputs.
bool seed_stage(struct seeder *s);

#endif
