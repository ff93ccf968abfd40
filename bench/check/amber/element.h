// The type of a buffer's elements: where each scalar lies, and how it is written and read.
#ifndef BENCH_CHECK_AMBER_ELEMENT_H
#define BENCH_CHECK_AMBER_ELEMENT_H

#include "bench/check/amber/lexer.h"
#include "bench/check/texels.h"

// Columns of scalars of one kind. The scalars of a normalised format are the integers that are
// stored, and a packed format is one unsigned integer.
struct element {
  enum texel_kind kind;
  uint32_t scalar_size;
  uint32_t rows;
  uint32_t columns;
  uint32_t column_stride;
  uint32_t format;  // as a workload numbers it; 0 if it has no such format
  char channels[5]; // the order of an unpacked colour, such as "BGRA"; otherwise empty
};

// A value to store or to compare with: `real` for a float element, and `bits` for any other.
struct scalar {
  double real;
  uint64_t bits;
};

// Parses a data type such as "vec3<float>[]" or a format such as "R8G8_UINT".
bool element_parse(struct word name, bool std140, struct element *element);

bool elements_equal(const struct element *a, const struct element *b);

static inline size_t element_size(const struct element *element) {
  return (size_t)element->columns * element->column_stride;
}

static inline size_t element_scalars(const struct element *element) {
  return (size_t)element->columns * element->rows;
}

// Where a scalar lies, counting scalars from the start of an element and on into the next ones.
static inline size_t scalar_offset(const struct element *element, size_t index) {
  return index / element->rows * element->column_stride +
         index % element->rows * element->scalar_size;
}

// Reads the next word as a scalar of the element. An integer must fit as signed or as unsigned.
struct scalar scalar_parse(struct lexer *lexer, const struct element *element);

void scalar_store(const struct element *element, struct scalar value, uint8_t *bytes);

// `bits` is extended as the element's kind asks, and `real` is set for integers too.
struct scalar scalar_load(const struct element *element, const uint8_t *bytes);

// The value that a loaded scalar is held against. A half is compared as a float, unrounded.
struct scalar scalar_expected(const struct element *element, struct scalar written);

// Negative, zero or positive, for two loaded integers.
int scalar_order(const struct element *element, struct scalar a, struct scalar b);

struct scalar_text {
  char text[32];
};

struct scalar_text scalar_text(const struct element *element, struct scalar loaded);

#endif
