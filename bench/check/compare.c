#include "bench/check/compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/base/float16.h"

#define UNGUIDED_ERROR 5e-4 // relative; the tolerance is twice that
#define NUDGE_FACTOR 8
#define TELLING_TOLERANCE 0.125 // relative; a float with a larger one does not count as checked

enum { NUDGE_STEPS = 3, RECORD = sizeof(struct output_record) };

// ---- Scalars ----

struct scalar_kind {
  uint32_t size;
  double unit;  // in the last place, relative; 0 for what is not a float
  double least; // the least normal number; one step, for a normalised integer
};

static const struct scalar_kind kinds[MARK_KIND + 1] = {
    [MARK_FLOAT16] = {2, 0x1p-10, 0x1p-14},
    [MARK_FLOAT32] = {4, 0x1p-23, 0x1p-126},
    [MARK_FLOAT64] = {8, 0x1p-52, 0x1p-1022},
    [MARK_NORM8] = {1, 0, 1},
    [MARK_NORM16] = {2, 0, 1},
};

// One inexact number, or one byte of anything else.
struct scalar {
  size_t offset;
  uint32_t size;
  unsigned mark;
  struct scalar_kind kind; // zero unless it is inexact
};

static struct scalar scalar_at(const struct result *guide, size_t offset) {
  unsigned mark = guide->marks ? guide->marks[offset] : MARK_UNWRITTEN;
  struct scalar_kind kind = kinds[mark & MARK_KIND];
  if (!kind.size)
    return (struct scalar){offset, 1, mark, kind};
  bool whole = offset % kind.size == 0 && offset + kind.size <= guide->size;
  for (uint32_t i = 1; whole && i < kind.size; i++)
    whole = guide->marks[offset + i] == mark;
  // What is left of a float that was partly overwritten has no value to hold anything to.
  return whole ? (struct scalar){offset, kind.size, mark, kind}
               : (struct scalar){.offset = offset, .size = 1, .mark = mark | MARK_UNDEFINED};
}

static uint64_t load_bits(const uint8_t *data, size_t offset, size_t size) {
  uint64_t bits = 0;
  memcpy(&bits, data + offset, size);
  return bits;
}

static double load_number(const uint8_t *data, struct scalar scalar) {
  union number {
    uint64_t bits;
    float narrow;
    double wide;
  } number = {load_bits(data, scalar.offset, scalar.size)};
  if (scalar.kind.unit == 0)
    return (double)number.bits;
  if (scalar.size == 2)
    return sn_half_to_double((uint16_t)number.bits);
  return scalar.size == 4 ? number.narrow : number.wide;
}

static double distance(const uint8_t *a, const uint8_t *b, struct scalar scalar) {
  double x = load_number(a, scalar);
  double y = load_number(b, scalar);
  if (x == y || (isnan(x) && isnan(y)))
    return 0;
  if (!isfinite(x) || !isfinite(y))
    return INFINITY;
  // The marks do not tell signed steps from unsigned ones, so -1 and 0 are neighbours too.
  double gap = fabs(x - y);
  return scalar.kind.unit == 0 ? fmin(gap, ldexp(1, 8 * (int)scalar.size) - gap) : gap;
}

static double error_at(const struct result *guide, struct scalar scalar) {
  return guide->errors ? guide->errors[scalar.offset / 2] : 0;
}

// ---- Saying where ----

static struct error name_record(const struct workload *workload, size_t record) {
  const struct primitives *primitives = &workload->primitives;
  size_t each = primitives->invocations + (workload->stage == STAGE_TESS_CONTROL);
  struct error name;
  if (workload->stage == STAGE_VERTEX)
    error_format(&name, "vertex %zu", record);
  else if (workload->stage == STAGE_FRAGMENT)
    error_format(&name, "pixel (%zu, %zu)", record % workload->width, record / workload->width);
  else if (workload->stage == STAGE_GEOMETRY)
    error_format(&name, "vertex %zu of invocation %zu of primitive %zu",
                 record % primitives->max_emitted, record / primitives->max_emitted % each,
                 record / primitives->max_emitted / each);
  else if (record % each == primitives->invocations)
    error_format(&name, "patch %zu", record / each);
  else
    error_format(&name, "vertex %zu of patch %zu", record % each, record / each);
  return name;
}

static void name_output(const struct workload *workload, size_t offset, struct error *name) {
  static const struct {
    size_t offset;
    const char *name;
  } fields[] = {{offsetof(struct output_record, covered), "coverage"},
                {offsetof(struct output_record, starts_strip), "the start of a strip"},
                {offsetof(struct output_record, stream), "the stream"},
                {offsetof(struct output_record, primitive_id), "PrimitiveId"},
                {offsetof(struct output_record, viewport), "ViewportIndex"},
                {offsetof(struct output_record, layer), "Layer"},
                {offsetof(struct output_record, inner_levels), "TessLevelInner"},
                {offsetof(struct output_record, outer_levels), "TessLevelOuter"},
                {offsetof(struct output_record, depth), "FragDepth"},
                {offsetof(struct output_record, cull_distances), "CullDistance"},
                {offsetof(struct output_record, clip_distances), "ClipDistance"},
                {offsetof(struct output_record, point_size), "PointSize"},
                {offsetof(struct output_record, position), "Position"}};
  size_t inside = offset % RECORD;
  struct error owner = name_record(workload, offset / RECORD);
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    if (inside >= fields[i].offset) {
      error_format(name, "%s word %zu of %s", fields[i].name, (inside - fields[i].offset) / 4,
                   owner.text);
      return;
    }
  }
  error_format(name, "location %zu word %zu of %s", inside / 16, inside % 16 / 4, owner.text);
}

static void name_place(const struct workload *workload, size_t memory, size_t offset,
                       struct error *name) {
  if (memory == workload->num_memories) {
    name_output(workload, offset, name);
    return;
  }
  for (size_t i = 0; i < workload->num_descriptors; i++) {
    const struct descriptor *d = &workload->descriptors[i];
    if (d->kind == DESCRIPTOR_STORAGE_IMAGE ? workload->images[d->image].memory == memory
                                            : d->range.size && d->range.memory == memory) {
      error_format(name, "byte %zu of set %u binding %u", offset, d->set, d->binding);
      return;
    }
  }
  error_format(name, "byte %zu of memory %zu", offset, memory);
}

// ---- Comparing ----

struct sides {
  const struct workload *workload;
  size_t memory;
  const struct result *guide, *expected, *actual;
  struct comparison *comparison;
};

static void report_bits(const struct sides *sides, size_t offset) {
  struct error place;
  offset &= ~(size_t)3;
  size_t size = sides->actual->size - offset < 4 ? sides->actual->size - offset : 4;
  name_place(sides->workload, sides->memory, offset, &place);
  error_format(&sides->comparison->difference, "%s is 0x%" PRIx64 ", not 0x%" PRIx64, place.text,
               load_bits(sides->actual->data, offset, size),
               load_bits(sides->expected->data, offset, size));
  sides->comparison->differs = true;
}

static void compare_number(const struct sides *sides, struct scalar scalar) {
  struct comparison *comparison = sides->comparison;
  double expected = load_number(sides->expected->data, scalar);
  double size = isfinite(expected) ? fabs(expected) : 0;
  double tolerance = 2 * error_at(sides->guide, scalar) + FLOAT_SLACK * scalar.kind.unit * size +
                     scalar.kind.least;
  if (distance(sides->expected->data, sides->actual->data, scalar) > tolerance) {
    struct error place;
    name_place(sides->workload, sides->memory, scalar.offset, &place);
    error_format(&comparison->difference, "%s is %.9g, not %.9g within %.2g", place.text,
                 load_number(sides->actual->data, scalar), expected, tolerance);
    comparison->differs = true;
  }
  if (tolerance <= TELLING_TOLERANCE * size + scalar.kind.least)
    comparison->checked += scalar.size;
}

static void compare_range(const struct sides *sides, size_t start, size_t end) {
  bool is_output = sides->memory == sides->workload->num_memories;
  for (size_t offset = start; offset < end && !sides->comparison->differs;) {
    struct scalar scalar = scalar_at(sides->guide, offset);
    offset += scalar.size;
    // An output that is not written is undefined; memory keeps its contents.
    if (scalar.mark & MARK_UNDEFINED || (is_output && scalar.mark == MARK_UNWRITTEN))
      continue;
    if (scalar.kind.size)
      compare_number(sides, scalar);
    else if (sides->expected->data[scalar.offset] != sides->actual->data[scalar.offset])
      report_bits(sides, scalar.offset);
    else
      sides->comparison->checked += scalar.mark != MARK_UNWRITTEN;
  }
}

// Most of a buffer is neither written nor different, and is passed over in blocks.
static void compare_memory(const struct sides *sides) {
  static const uint8_t unwritten[256];
  for (size_t start = 0; start < sides->expected->size; start += sizeof unwritten) {
    size_t left = sides->expected->size - start;
    size_t size = left < sizeof unwritten ? left : sizeof unwritten;
    if ((sides->guide->marks && memcmp(sides->guide->marks + start, unwritten, size) != 0) ||
        memcmp(sides->expected->data + start, sides->actual->data + start, size) != 0)
      compare_range(sides, start, start + size);
  }
}

// Pixels, or the vertices that a geometry shader may emit.
static void compare_covered(const struct sides *sides) {
  size_t counts[2] = {0}; // discarded, covered
  for (size_t start = 0; start < sides->expected->size; start += RECORD) {
    size_t at = start + offsetof(struct output_record, covered);
    if (sides->comparison->differs || scalar_at(sides->guide, at).mark & MARK_UNDEFINED)
      continue;
    bool covered = sides->expected->data[at];
    counts[covered]++;
    if (covered != (bool)sides->actual->data[at])
      report_bits(sides, at);
    else if (covered)
      compare_range(sides, start, at);
  }
  if (counts[0] && counts[1])
    sides->comparison->checked += counts[0] + counts[1];
}

void compare_outcomes(const struct workload *workload, const struct outcome *guide,
                      const struct outcome *expected, const struct outcome *actual,
                      struct comparison *comparison) {
  comparison->differs = false;
  comparison->checked = 0;
  for (size_t i = 0; i <= workload->num_memories && !comparison->differs; i++) {
    struct sides sides = {
        workload, i, &guide->results[i], &expected->results[i], &actual->results[i], comparison};
    if (i == workload->num_memories &&
        (workload->stage == STAGE_FRAGMENT || workload->stage == STAGE_GEOMETRY))
      compare_covered(&sides);
    else
      compare_memory(&sides);
  }
}

// ---- Guides without the interpreter ----

// `guide` starts with the contents before the run.
static void mark_changes(struct result *guide, const struct result *declared,
                         const struct result *run) {
  if (memcmp(guide->data, run->data, run->size) == 0)
    return;
  for (size_t offset = 0; offset < run->size;) {
    struct scalar scalar = scalar_at(declared, offset);
    offset += scalar.size;
    if (memcmp(guide->data + scalar.offset, run->data + scalar.offset, scalar.size) == 0)
      continue;
    double value = scalar.kind.unit == 0 ? 0 : load_number(run->data, scalar);
    // Bytes without a declared type are padding or another view's, and an overflow is anything.
    unsigned mark = scalar.mark && isfinite(value) ? scalar.mark : MARK_INTEGER | MARK_UNDEFINED;
    result_mark(guide, scalar.offset, scalar.size, mark,
                isfinite(value) ? (float)fmin(fabs(value) * UNGUIDED_ERROR, 1e38) : 0);
  }
}

void guide_from_types(struct outcome *guide, const struct workload *workload,
                      const struct outcome *declared, const struct outcome *run) {
  outcome_init(guide, workload);
  for (size_t i = 0; i < guide->num_results; i++)
    mark_changes(&guide->results[i], &declared->results[i], &run->results[i]);
  struct result *outputs = outcome_outputs(guide);
  for (size_t at = offsetof(struct output_record, covered); at < outputs->size; at += RECORD)
    result_mark(outputs, at, sizeof(uint32_t), MARK_INTEGER, 0);
}

void nudge_floats(struct workload *workload, const struct outcome *declared) {
  for (size_t i = 0; i < workload->num_memories; i++) {
    for (size_t offset = 0; offset < workload->memories[i].size;) {
      struct scalar scalar = scalar_at(&declared->results[i], offset);
      if (scalar.kind.unit != 0)
        workload->memories[i].data[offset] ^= scalar.size == 2 ? 1 : NUDGE_STEPS;
      offset += scalar.size;
    }
  }
  for (size_t i = 0; i < workload->num_varyings; i++)
    for (size_t word = 0; word < 4; word++)
      workload->varyings[i].a[word] *= 1 + NUDGE_STEPS * 0x1p-23F;
}

static void loosen_result(struct result *guide, const struct result *run,
                          const struct result *nudged) {
  for (size_t offset = 0; guide->marks && offset < run->size;) {
    struct scalar scalar = scalar_at(guide, offset);
    offset += scalar.size;
    if (memcmp(run->data + scalar.offset, nudged->data + scalar.offset, scalar.size) == 0)
      continue;
    if (scalar.kind.size) {
      double error =
          error_at(guide, scalar) + NUDGE_FACTOR * distance(run->data, nudged->data, scalar);
      result_mark(guide, scalar.offset, scalar.size, scalar.mark,
                  error < 1e38 ? (float)error : INFINITY);
    } else if (scalar.mark != MARK_UNWRITTEN) {
      // The byte's whole word, since a carry can reach the others.
      size_t word = scalar.offset & ~(size_t)3;
      for (size_t i = word; i < word + 4 && i < run->size; i++)
        guide->marks[i] |= MARK_UNDEFINED;
    }
  }
}

void loosen_guide(struct outcome *guide, const struct outcome *run, const struct outcome *nudged) {
  for (size_t i = 0; i < guide->num_results; i++)
    loosen_result(&guide->results[i], &run->results[i], &nudged->results[i]);
}
