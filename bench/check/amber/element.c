#include "bench/check/amber/element.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- Names ----

static const struct scalar_type {
  const char *name;
  enum texel_kind kind;
  uint32_t size;
} scalar_types[] = {
    {"int8", TEXEL_SINT, 1},   {"int16", TEXEL_SINT, 2},   {"int32", TEXEL_SINT, 4},
    {"int64", TEXEL_SINT, 8},  {"uint8", TEXEL_UINT, 1},   {"uint16", TEXEL_UINT, 2},
    {"uint32", TEXEL_UINT, 4}, {"uint64", TEXEL_UINT, 8},  {"float16", TEXEL_FLOAT, 2},
    {"float", TEXEL_FLOAT, 4}, {"double", TEXEL_FLOAT, 8},
};

static const struct numeric_format {
  const char *name;
  enum texel_kind kind;
  bool in_workloads;
} numeric_formats[] = {
    {"_SFLOAT", TEXEL_FLOAT, true},  {"_UNORM", TEXEL_UNORM, true},
    {"_SNORM", TEXEL_SNORM, true},   {"_SINT", TEXEL_SINT, true},
    {"_UINT", TEXEL_UINT, true},     {"_SRGB", TEXEL_UINT, false},
    {"_USCALED", TEXEL_UINT, false}, {"_SSCALED", TEXEL_SINT, false},
    {"_UFLOAT", TEXEL_UINT, false},
};

// The formats of a workload that are not a prefix of RGBA with one width.
static const struct named_format {
  const char *name;
  uint32_t format;
} named_formats[] = {
    {"A8B8G8R8_UNORM_PACK32", 4},     {"A8B8G8R8_SNORM_PACK32", 5},
    {"B10G11R11_UFLOAT_PACK32", 8},   {"A2B10G10R10_UNORM_PACK32", 11},
    {"A8B8G8R8_SINT_PACK32", 23},     {"A8B8G8R8_UINT_PACK32", 32},
    {"A2B10G10R10_UINT_PACK32", 34},  {"D32_SFLOAT", FORMAT_DEPTH32F},
    {"B8G8R8A8_UNORM", FORMAT_BGRA8},
};

static bool take(const char **at, const char *prefix) {
  size_t length = strlen(prefix);
  if (strncmp(*at, prefix, length) != 0)
    return false;
  *at += length;
  return true;
}

static bool take_dimension(const char **at, uint32_t *dimension) {
  if (**at < '2' || **at > '4')
    return false;
  *dimension = (uint32_t)(*(*at)++ - '0');
  return true;
}

static bool take_scalar_type(const char **at, struct element *element) {
  struct word name = {*at, strcspn(*at, ">[")};
  for (size_t i = 0; i < COUNT_OF(scalar_types); i++) {
    if (word_is(name, scalar_types[i].name)) {
      element->kind = scalar_types[i].kind;
      element->scalar_size = scalar_types[i].size;
      *at += name.length;
      return true;
    }
  }
  return false;
}

static uint32_t rgba_format(const struct element *element) {
  if (strncmp(element->channels, "RGBA", element->rows) != 0)
    return 0;
  for (uint32_t format = 1; format < FORMAT_DEPTH32F; format++) {
    struct texel_format texel = texel_format(format);
    if (texel.kind == element->kind && texel.components == element->rows &&
        texel.bits == 8 * element->scalar_size && texel.size == element->column_stride)
      return format;
  }
  return 0;
}

static bool parse_data_type(const char *at, bool std140, struct element *element) {
  *element = (struct element){.rows = 1, .columns = 1};
  bool matrix = take(&at, "mat");
  if (matrix && !(take_dimension(&at, &element->columns) && take(&at, "x")))
    return false;
  bool composite = matrix || take(&at, "vec");
  if (composite && !(take_dimension(&at, &element->rows) && take(&at, "<")))
    return false;
  if (!take_scalar_type(&at, element) || (composite && !take(&at, ">")))
    return false;
  bool array = take(&at, "[]");
  element->column_stride = (element->rows == 3 ? 4 : element->rows) * element->scalar_size;
  if (std140 && (matrix || array))
    element->column_stride = (element->column_stride + 15) / 16 * 16;
  if (!matrix)
    memcpy(element->channels, "RGBA", element->rows);
  element->format = rgba_format(element);
  return !*at;
}

static bool parse_format(const char *name, struct element *element) {
  *element = (struct element){.columns = 1};
  const char *at = name;
  unsigned long total_bits = 0;
  unsigned long bits = 0;
  bool one_width = true;
  while (element->rows < 4 && *at && strchr("RGBADSX", *at) && isdigit((unsigned char)at[1])) {
    element->channels[element->rows++] = *at;
    char *end;
    bits = strtoul(at + 1, &end, 10);
    if (bits > 64)
      return false;
    total_bits += bits;
    one_width &= total_bits == bits * element->rows;
    at = end;
  }
  const struct numeric_format *numeric = NULL;
  for (size_t i = 0; i < COUNT_OF(numeric_formats) && !numeric; i++)
    numeric = take(&at, numeric_formats[i].name) ? &numeric_formats[i] : NULL;
  if (!numeric || total_bits < 8)
    return false;
  element->kind = numeric->kind;
  if (take(&at, "_PACK")) {
    char *end;
    bits = strtoul(at, &end, 10);
    one_width = bits == total_bits;
    at = end;
    *element = (struct element){.kind = TEXEL_UINT, .rows = 1, .columns = 1};
  }
  bool whole_bytes = bits == 16 || bits == 32 || bits == 64 || //
                     (bits == 8 && element->kind != TEXEL_FLOAT);
  element->scalar_size = (uint32_t)bits / 8;
  element->column_stride = element->rows * element->scalar_size;
  element->format = numeric->in_workloads ? rgba_format(element) : 0;
  for (size_t i = 0; i < COUNT_OF(named_formats); i++)
    if (strcmp(name, named_formats[i].name) == 0)
      element->format = named_formats[i].format;
  return !*at && one_width && whole_bytes;
}

bool element_parse(struct word name, bool std140, struct element *element) {
  char *text = word_string(name);
  bool known = parse_data_type(text, std140, element) || parse_format(text, element);
  free(text);
  return known;
}

bool elements_equal(const struct element *a, const struct element *b) {
  return a->kind == b->kind && a->scalar_size == b->scalar_size && a->rows == b->rows &&
         a->columns == b->columns && a->column_stride == b->column_stride &&
         a->format == b->format && strcmp(a->channels, b->channels) == 0;
}

// ---- Scalars ----

static bool is_signed(const struct element *element) {
  return element->kind == TEXEL_SINT || element->kind == TEXEL_SNORM;
}

// Towards zero, as Amber converts: the values that scripts expect were computed from such inputs.
static uint16_t half_from_real(double real) {
  unsigned sign = signbit(real) ? 0x8000 : 0;
  double magnitude = fabs(real);
  if (!(magnitude < 0x1p16))
    return (uint16_t)(sign | (isnan(real) ? 0x7e00 : 0x7c00));
  int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
  // The leading one of a normal number carries into the exponent field.
  return (uint16_t)(sign |
                    ((unsigned)(exponent + 14) * 1024 + (unsigned)ldexp(magnitude, 10 - exponent)));
}

static double real_from_half(uint16_t half) {
  int field = half >> 10 & 31;
  int fraction = half & 1023;
  double magnitude = field == 31  ? (fraction ? NAN : INFINITY)
                     : field == 0 ? ldexp(fraction, -24)
                                  : ldexp(1024 + fraction, field - 25);
  return half & 0x8000 ? -magnitude : magnitude;
}

// Scripts write "FILL 0.0" whatever the type.
static bool whole_number(struct word word, uint64_t *magnitude, bool *negative) {
  if (word_integer(word, magnitude, negative))
    return true;
  double real;
  if (!word_real(word, &real) || real != trunc(real) || fabs(real) >= 0x1p53)
    return false;
  *magnitude = (uint64_t)fabs(real);
  *negative = real < 0;
  return true;
}

struct scalar scalar_parse(struct lexer *lexer, const struct element *element) {
  if (element->kind == TEXEL_FLOAT)
    return (struct scalar){.real = lexer_real(lexer, "a number", NULL)};
  uint32_t bits = 8 * element->scalar_size;
  uint64_t magnitude;
  bool negative;
  if (whole_number(lexer_peek(lexer), &magnitude, &negative) &&
      magnitude <= (negative ? UINT64_C(1) << (bits - 1) : UINT64_MAX >> (64 - bits))) {
    lexer_word(lexer, "an integer");
    return (struct scalar){.bits = negative ? 0 - magnitude : magnitude};
  }
  struct error wanted;
  error_format(&wanted, "an integer of %u bits", bits);
  lexer_unexpected(lexer, wanted.text);
  return (struct scalar){0};
}

void scalar_store(const struct element *element, struct scalar value, uint8_t *bytes) {
  if (element->kind != TEXEL_FLOAT)
    memcpy(bytes, &value.bits, element->scalar_size);
  else if (element->scalar_size == 2)
    memcpy(bytes, &(uint16_t){half_from_real((float)value.real)}, 2);
  else if (element->scalar_size == 4)
    memcpy(bytes, &(float){(float)value.real}, 4);
  else
    memcpy(bytes, &value.real, 8);
}

struct scalar scalar_load(const struct element *element, const uint8_t *bytes) {
  struct scalar value = {0};
  memcpy(&value.bits, bytes, element->scalar_size);
  if (is_signed(element)) {
    uint64_t sign = UINT64_C(1) << (8 * element->scalar_size - 1);
    value.bits = (value.bits ^ sign) - sign;
    value.real = (double)(int64_t)value.bits;
  } else if (element->kind != TEXEL_FLOAT) {
    value.real = (double)value.bits;
  } else if (element->scalar_size == 2) {
    value.real = real_from_half((uint16_t)value.bits);
  } else if (element->scalar_size == 4) {
    float single;
    memcpy(&single, bytes, 4);
    value.real = single;
  } else {
    memcpy(&value.real, bytes, 8);
  }
  return value;
}

struct scalar scalar_expected(const struct element *element, struct scalar written) {
  if (element->kind == TEXEL_FLOAT && element->scalar_size == 2)
    return (struct scalar){.real = (float)written.real};
  uint8_t bytes[8];
  scalar_store(element, written, bytes);
  return scalar_load(element, bytes);
}

int scalar_order(const struct element *element, struct scalar a, struct scalar b) {
  uint64_t bias = is_signed(element) ? UINT64_C(1) << 63 : 0;
  return ((a.bits ^ bias) > (b.bits ^ bias)) - ((a.bits ^ bias) < (b.bits ^ bias));
}

struct scalar_text scalar_text(const struct element *element, struct scalar loaded) {
  struct scalar_text shown;
  if (element->kind == TEXEL_FLOAT)
    snprintf(shown.text, sizeof shown.text, "%.*g", element->scalar_size == 8 ? 17 : 9,
             loaded.real);
  else if (is_signed(element))
    snprintf(shown.text, sizeof shown.text, "%" PRId64, (int64_t)loaded.bits);
  else
    snprintf(shown.text, sizeof shown.text, "%" PRIu64, loaded.bits);
  return shown;
}
