#include "compiler/spirv/spec_value.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static bool parse_bool(const char *text, uint64_t *bits) {
  *bits = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
  return *bits || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
}

// Hexadecimal gives the bits, whatever the sign. A leading zero is not octal.
static bool parse_int(const char *text, sn_shape shape, uint64_t *bits) {
  bool negative = text[0] == '-';
  const char *digits = text + (negative || text[0] == '+');
  bool hexadecimal = strncasecmp(digits, "0x", 2) == 0;
  char *end;
  errno = 0;
  uint64_t magnitude = strtoull(digits, &end, hexadecimal ? 16 : 10);
  if (*digits < '0' || *digits > '9' || *end || errno)
    return false;
  uint64_t largest = sn_shape_mask(shape);
  if (sn_shape_base(shape) == SN_BASE_SINT && (negative || !hexadecimal))
    largest = largest / 2 + negative;
  else if (negative)
    largest = 0;
  *bits = negative ? -magnitude : magnitude;
  return magnitude <= largest;
}

static bool parse_float(struct sn_module *m, const char *text, sn_shape shape, uint64_t *bits) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain)
    sn_fail(m->env, SINTER_ERROR_MEMORY, "out of memory: no room for the C locale");
  char *end;
  double number = strtod_l(text, &end, plain);
  freelocale(plain);
  *bits = sn_float_to_bits(number, shape);
  return end != text && !*end && isinf(sn_float_from_bits(*bits, shape)) == isinf(number);
}

sn_value sn_parse_spec_value(struct sn_module *m, sn_shape shape, uint32_t id, const char *text) {
  uint64_t bits = 0;
  if (sn_shape_is_bool(shape)) {
    if (parse_bool(text, &bits))
      return sn_scalar(m, shape, bits);
    sn_fail(m->env, SINTER_ERROR_INPUT, "specialisation constant %u is true or false, not \"%s\"",
            id, text);
  }
  if (!shape) {
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED,
            "specialisation constant %u is not an IEEE float, and cannot be set", id);
  }
  if (sn_shape_is_int(shape) ? parse_int(text, shape, &bits) : parse_float(m, text, shape, &bits))
    return sn_scalar(m, shape, bits);
  const char *kind = sn_shape_base(shape) == SN_BASE_SINT ? "signed integer" : "unsigned integer";
  sn_fail(m->env, SINTER_ERROR_INPUT, "specialisation constant %u is a %u-bit %s, not \"%s\"", id,
          sn_shape_bits(shape), sn_shape_is_float(shape) ? "float" : kind, text);
}
