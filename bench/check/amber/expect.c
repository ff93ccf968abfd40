// Holds buffers against a script's expectations, with Amber's default tolerances.
#include <math.h>
#include <string.h>

#include "bench/check/amber/script.h"

static const struct tolerance float_tolerance = {.amount = 1e-6, .percent = true};
static const struct tolerance colour_tolerance = {.amount = 0.002};

// A single tolerance serves every component. Of several, each serves its own.
static struct tolerance tolerance_for(const struct script_command *command, size_t component,
                                      struct tolerance otherwise) {
  if (command->num_tolerances == 1)
    return command->tolerances[0];
  return component < command->num_tolerances ? command->tolerances[component] : otherwise;
}

static double allowed_distance(struct tolerance tolerance, double expected) {
  return tolerance.percent ? tolerance.amount / 100 * fabs(expected) : tolerance.amount;
}

static bool is_near(double actual, double expected, struct tolerance tolerance) {
  if (!isfinite(actual) || !isfinite(expected))
    return actual == expected || (isnan(actual) && isnan(expected));
  return fabs(actual - expected) <= allowed_distance(tolerance, expected);
}

static bool is_equal(const struct element *element, const struct script_command *command,
                     size_t index, struct scalar actual) {
  struct scalar expected = command->values[index];
  size_t component = index % element->rows;
  if (element->kind == TEXEL_FLOAT)
    return is_near(actual.real, expected.real, tolerance_for(command, component, float_tolerance));
  // Subtracting first keeps the low bits of 64-bit integers.
  uint64_t distance = scalar_order(element, actual, expected) < 0 ? expected.bits - actual.bits
                                                                  : actual.bits - expected.bits;
  struct tolerance tolerance = tolerance_for(command, component, (struct tolerance){0});
  return (double)distance <= allowed_distance(tolerance, expected.real);
}

static bool value_holds(const struct element *element, const struct script_command *command,
                        size_t index, struct scalar actual) {
  if (command->comparator == COMPARE_EQ || command->comparator == COMPARE_NE)
    return is_equal(element, command, index, actual) == (command->comparator == COMPARE_EQ);
  double left = actual.real;
  double right = command->values[index].real;
  if (element->kind != TEXEL_FLOAT) {
    left = scalar_order(element, actual, command->values[index]);
    right = 0;
  }
  switch (command->comparator) {
  case COMPARE_LT:
    return left < right;
  case COMPARE_LE:
    return left <= right;
  case COMPARE_GT:
    return left > right;
  default:
    return left >= right;
  }
}

static bool expect_values(const struct script_buffer *buffer, const struct script_command *command,
                          struct error *miss) {
  static const char *const relations[] = {"",         "other than ", "less than ",
                                          "at most ", "more than ",  "at least "};
  const struct element *element = &buffer->element;
  for (size_t i = 0; i < command->num_values; i++) {
    size_t offset = command->offset + scalar_offset(element, i);
    struct scalar actual = scalar_load(element, buffer->data + offset);
    if (!value_holds(element, command, i, actual))
      return FAIL_WITH(miss, "\"%.*s\" has %s at byte %zu, expected %s%s", SHOW_WORD(buffer->name),
                       scalar_text(element, actual).text, offset,
                       command->num_tolerances ? "about " : relations[command->comparator],
                       scalar_text(element, command->values[i]).text);
  }
  return true;
}

static double channel_value(const struct element *element, const uint8_t *bytes) {
  double value = scalar_load(element, bytes).real;
  int bits = 8 * (int)element->scalar_size;
  if (element->kind == TEXEL_UNORM)
    return value / (ldexp(1, bits) - 1);
  return element->kind == TEXEL_SNORM ? fmax(value / (ldexp(1, bits - 1) - 1), -1) : value;
}

static bool expect_colour(const struct script_buffer *buffer, const struct script_command *command,
                          struct error *miss) {
  const struct element *element = &buffer->element;
  for (size_t i = 0; i < (size_t)command->size[0] * command->size[1]; i++) {
    size_t x = command->origin[0] + i % command->size[0];
    size_t y = command->origin[1] + i / command->size[0];
    const uint8_t *texel = buffer->data + (y * buffer->extent[0] + x) * element_size(element);
    for (size_t channel = 0; channel < command->num_values; channel++) {
      const char *place = strchr(element->channels, "RGBA"[channel]);
      if (!place)
        continue;
      double actual = channel_value(
          element, texel + scalar_offset(element, (size_t)(place - element->channels)));
      double expected = command->values[channel].real;
      if (!is_near(actual, expected, tolerance_for(command, channel, colour_tolerance)))
        return FAIL_WITH(miss, "\"%.*s\" has %c = %g at (%zu, %zu), expected %g",
                         SHOW_WORD(buffer->name), *place, actual * 255, x, y, expected * 255);
    }
  }
  return true;
}

// ---- Two buffers of one type and size ----

struct pair {
  const struct script_buffer *buffers[2];
  const struct element *element;
  size_t num_scalars;
};

static struct scalar pair_load(const struct pair *pair, int side, size_t index) {
  return scalar_load(pair->element,
                     pair->buffers[side]->data + scalar_offset(pair->element, index));
}

static bool expect_same_bytes(const struct pair *pair, struct error *miss) {
  const struct element *element = pair->element;
  const uint8_t *a = pair->buffers[0]->data;
  const uint8_t *b = pair->buffers[1]->data;
  size_t size = buffer_size(pair->buffers[0]);
  size_t offset = 0;
  while (offset < size && a[offset] == b[offset])
    offset++;
  if (offset == size)
    return true;
  offset -= offset % element->scalar_size;
  return FAIL_WITH(miss, "\"%.*s\" has %s at byte %zu, and \"%.*s\" has %s",
                   SHOW_WORD(pair->buffers[0]->name),
                   scalar_text(element, scalar_load(element, a + offset)).text, offset,
                   SHOW_WORD(pair->buffers[1]->name),
                   scalar_text(element, scalar_load(element, b + offset)).text);
}

static double root_mean_square_error(const struct pair *pair) {
  double sum = 0;
  for (size_t i = 0; i < pair->num_scalars; i++) {
    struct scalar a = pair_load(pair, 0, i);
    struct scalar b = pair_load(pair, 1, i);
    if (a.bits != b.bits) // equal infinities are no error
      sum += (a.real - b.real) * (a.real - b.real);
  }
  return sqrt(sum / (double)pair->num_scalars);
}

// The largest over the channels, from 0 to 1. Between histograms of equal mass, the earth mover's
// distance is the area between their running sums.
static double histogram_distance(const struct pair *pair) {
  double largest = 0;
  for (size_t channel = 0; channel < 4; channel++) {
    double surplus[256] = {0};
    for (size_t i = channel; i < pair->num_scalars; i += 4) {
      surplus[pair_load(pair, 0, i).bits & 255]++;
      surplus[pair_load(pair, 1, i).bits & 255]--;
    }
    double carried = 0;
    double area = 0;
    for (size_t bin = 0; bin < 256; bin++) {
      carried += surplus[bin];
      area += fabs(carried);
    }
    largest = fmax(largest, area / 256 / ((double)pair->num_scalars / 4));
  }
  return largest;
}

bool script_expect(const struct amber_script *script, const struct script_command *expectation,
                   struct error *miss) {
  const struct script_buffer *buffer = &script->buffers[expectation->subject];
  if (expectation->kind == EXPECT_VALUES)
    return expect_values(buffer, expectation, miss);
  if (expectation->kind == EXPECT_COLOUR)
    return expect_colour(buffer, expectation, miss);

  struct pair pair = {.buffers = {buffer, &script->buffers[expectation->other]},
                      .element = &buffer->element,
                      .num_scalars = buffer->count * element_scalars(&buffer->element)};
  if (expectation->kind == EXPECT_SAME_BYTES)
    return expect_same_bytes(&pair, miss);
  bool rmse = expectation->kind == EXPECT_RMSE;
  double distance = rmse ? root_mean_square_error(&pair) : histogram_distance(&pair);
  return distance <= expectation->tolerances[0].amount ||
         FAIL_WITH(miss, "the %s between \"%.*s\" and \"%.*s\" is %g, expected at most %g",
                   rmse ? "root mean square error" : "histogram distance", SHOW_WORD(buffer->name),
                   SHOW_WORD(pair.buffers[1]->name), distance, expectation->tolerances[0].amount);
}
