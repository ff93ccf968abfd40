// libc converts the floats, but never sees or supplies a decimal point, which the locale would set.
#include "compiler/ir/text_number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DIGITS = 17, MAX_FLOAT_CHARS = 1100 }; // a double written out in full has 1,074 places

static uint64_t sign_bit(sn_shape shape) {
  return (uint64_t)1 << (sn_shape_bits(shape) - 1);
}

static uint64_t infinity_bits(sn_shape shape) {
  if (sn_shape_bits(shape) == 64)
    return 0x7ff0000000000000U;
  return sn_shape_bits(shape) == 32 ? 0x7f800000U : 0x7c00U;
}

static uint64_t quiet_nan_bits(sn_shape shape) {
  return infinity_bits(shape) | infinity_bits(shape) >> 1; // the top bit of the fraction
}

bool sn_is_unusual_nan(sn_shape shape, uint64_t bits) {
  uint64_t magnitude = bits & ~sign_bit(shape);
  return sn_shape_is_float(shape) && magnitude > infinity_bits(shape) &&
         magnitude != quiet_nan_bits(shape);
}

// ---- Reading ----

static bool is_hex(struct sn_span word) {
  return word.size > 2 && word.start[0] == '0' && sn_lower(word.start[1]) == 'x';
}

static bool take_minus(struct sn_span *word) {
  bool minus = word->size && word->start[0] == '-';
  word->start += minus;
  word->size -= minus;
  return minus;
}

static bool read_magnitude(struct sn_span word, uint64_t limit, uint64_t *magnitude) {
  uint32_t base = is_hex(word) ? 16 : 10;
  *magnitude = 0;
  for (size_t i = base == 16 ? 2 : 0; i < word.size; i++) {
    char c = sn_lower(word.start[i]);
    uint32_t digit = sn_is_digit(c) ? c - '0' : c >= 'a' ? c - 'a' + 10 : 16;
    if (digit >= base || digit > limit || *magnitude > (limit - digit) / base)
      return false;
    *magnitude = *magnitude * base + digit;
  }
  return word.size;
}

static bool read_integer(struct sn_span word, sn_shape shape, uint64_t *bits) {
  bool is_signed = sn_shape_base(shape) == SN_BASE_SINT;
  bool minus = take_minus(&word);
  uint64_t limit = sn_shape_mask(shape);
  if (minus)
    limit = is_signed ? sign_bit(shape) : 0;
  else if (is_signed && !is_hex(word))
    limit = sign_bit(shape) - 1;
  if (!read_magnitude(word, limit, bits))
    return false;
  *bits = (minus ? -*bits : *bits) & sn_shape_mask(shape);
  return true;
}

// Reads `12.5e3` as `125e2`.
static bool read_decimal(struct sn_span word, sn_shape shape, uint64_t *bits) {
  char plain[MAX_FLOAT_CHARS + 32];
  size_t size = 0;
  size_t i = 0;
  int64_t exponent = 0;
  if (word.size > MAX_FLOAT_CHARS)
    return false;
  for (bool point = false; i < word.size && sn_lower(word.start[i]) != 'e'; i++) {
    if (word.start[i] == '.' && !point) {
      point = true;
    } else if (sn_is_digit(word.start[i])) {
      plain[size++] = word.start[i];
      exponent -= point;
    } else {
      return false;
    }
  }
  if (i++ < word.size) {
    i += i < word.size && word.start[i] == '+';
    uint64_t written;
    if (!read_integer((struct sn_span){word.start + i, word.size - i}, SN_SHAPE_I32, &written))
      return false;
    exponent += sn_sign_extend(written, SN_SHAPE_I32);
  }
  snprintf(plain + size, sizeof plain - size, "e%" PRId64, exponent);
  if (sn_shape_bits(shape) == 32) { // a detour through double would round twice
    uint32_t single;
    memcpy(&single, &(float){strtof(plain, NULL)}, sizeof single);
    *bits = single;
  } else {
    *bits = sn_float_to_bits(strtod(plain, NULL), shape);
  }
  return size && *bits != infinity_bits(shape);
}

static bool read_float(struct sn_span word, sn_shape shape, uint64_t *bits) {
  if (is_hex(word))
    return read_magnitude(word, sn_shape_mask(shape), bits);
  bool minus = take_minus(&word);
  if (sn_span_is(word, "inf"))
    *bits = infinity_bits(shape);
  else if (sn_span_is(word, "nan"))
    *bits = quiet_nan_bits(shape);
  else if (!read_decimal(word, shape, bits))
    return false;
  *bits |= minus ? sign_bit(shape) : 0;
  return true;
}

bool sn_read_number(struct sn_span word, sn_shape shape, uint64_t *bits) {
  if (sn_shape_is_bool(shape)) {
    *bits = sn_span_is(word, "true");
    return *bits || sn_span_is(word, "false");
  }
  return sn_shape_is_float(shape) ? read_float(word, shape, bits) : read_integer(word, shape, bits);
}

sn_shape sn_number_shape(struct sn_span *word) {
  if (sn_span_is(*word, "true") || sn_span_is(*word, "false"))
    return SN_SHAPE_BOOL;
  struct sn_span digits = *word;
  take_minus(&digits);
  if (sn_span_is(digits, "inf") || sn_span_is(digits, "nan"))
    return SN_SHAPE_F32;
  if (!digits.size || !sn_is_digit(digits.start[0]))
    return 0;
  if (sn_lower(digits.start[digits.size - 1]) == 'u') {
    word->size--;
    return SN_SHAPE_U32;
  }
  for (size_t i = 0; i < digits.size && !is_hex(digits); i++) {
    if (digits.start[i] == '.' || sn_lower(digits.start[i]) == 'e')
      return SN_SHAPE_F32;
  }
  return SN_SHAPE_I32;
}

// ---- Writing ----

// The number is d.ddd times ten to the exponent.
struct decimal {
  char digits[MAX_DIGITS + 1];
  int count;
  int exponent;
};

static struct decimal round_to_digits(double number, int count) {
  char text[64];
  snprintf(text, sizeof text, "%.*e", count - 1, number);
  struct decimal decimal = {0};
  const char *c = text;
  for (; *c != 'e'; c++) {
    if (sn_is_digit(*c))
      decimal.digits[decimal.count++] = *c;
  }
  decimal.exponent = (int)strtol(c + 1, NULL, 10);
  return decimal;
}

static struct decimal shortest_decimal(sn_shape shape, uint64_t magnitude) {
  for (int count = 1;; count++) {
    struct decimal decimal = round_to_digits(sn_float_from_bits(magnitude, shape), count);
    char text[64];
    int size = snprintf(text, sizeof text, "%se%d", decimal.digits, decimal.exponent - count + 1);
    uint64_t bits;
    if (count == MAX_DIGITS ||
        (read_decimal((struct sn_span){text, size}, shape, &bits) && bits == magnitude))
      return decimal;
  }
}

static void put_decimal(struct sn_text *out, struct decimal d) {
  if (d.exponent < -5 || d.exponent > 9) {
    sn_text_printf(out, "%c%s%se%d", d.digits[0], d.count > 1 ? "." : "", d.digits + 1, d.exponent);
    return;
  }
  int last_place = SN_MIN(d.exponent - d.count + 1, -1);
  for (int place = SN_MAX(d.exponent, 0); place >= last_place; place--) {
    int i = d.exponent - place;
    sn_text_append(out, i >= 0 && i < d.count ? &d.digits[i] : "0", 1);
    if (place == 0)
      sn_text_puts(out, ".");
  }
}

static void put_float(struct sn_text *out, sn_shape shape, uint64_t bits) {
  uint64_t magnitude = bits & ~sign_bit(shape);
  if (magnitude != bits)
    sn_text_puts(out, "-");
  if (magnitude >= infinity_bits(shape))
    sn_text_puts(out, magnitude == infinity_bits(shape) ? "inf" : "nan");
  else
    put_decimal(out, shortest_decimal(shape, magnitude));
}

void sn_put_number(struct sn_text *out, sn_shape shape, uint64_t bits) {
  bool likely_mask = sn_shape_base(shape) == SN_BASE_UINT && bits >= 0xffffff;
  if (sn_shape_is_bool(shape))
    sn_text_puts(out, bits ? "true" : "false");
  else if (likely_mask || sn_is_unusual_nan(shape, bits))
    sn_text_printf(out, "0x%" PRIx64, bits);
  else if (sn_shape_is_float(shape))
    put_float(out, shape, bits);
  else if (sn_shape_base(shape) == SN_BASE_SINT)
    sn_text_printf(out, "%" PRId64, sn_sign_extend(bits, shape));
  else
    sn_text_printf(out, "%" PRIu64, bits);
}
