// BUFFER, IMAGE and SAMPLER.
#include <stdlib.h>
#include <string.h>

#include "bench/check/amber/parser.h"

enum { MAX_EXTENT = 1 << 16 };

// ---- Contents ----

// Gives the buffer `count` zeroed elements. False after any problem.
static bool allocate_elements(struct parser *parser, struct script_buffer *buffer, uint64_t count) {
  if (!lexer_ok(&parser->lexer))
    return false;
  if (count > (MAX_BUFFER_BYTES - parser->buffer_bytes) / element_size(&buffer->element)) {
    lexer_fail(&parser->lexer, "the buffers are larger than the limit of %d MiB in all",
               MAX_BUFFER_BYTES >> 20);
    return false;
  }
  buffer->count = count;
  buffer->data = allocate(buffer_size(buffer), 1);
  parser->buffer_bytes += buffer_size(buffer);
  return true;
}

// The values up to END, or to the end of the text. With `count` 0, they decide the size.
static void parse_values(struct parser *parser, struct lexer *lexer, bool until_end,
                         struct script_buffer *buffer, uint64_t count) {
  const struct element *element = &buffer->element;
  struct scalar *values = NULL;
  size_t num_values = 0;
  unsigned line = lexer->line;
  while (until_end ? lexer_more_in_block(lexer, "DATA", line) : lexer_more(lexer)) {
    values = grow(values, num_values, sizeof *values);
    values[num_values++] = scalar_parse(lexer, element);
  }
  size_t each = element_scalars(element);
  if (!num_values || num_values % each)
    lexer_fail(lexer, "%zu values do not make one or more elements of %zu", num_values, each);
  else if (count && num_values / each != count)
    lexer_fail(lexer, "the data has %zu elements, and the size says %zu", num_values / each,
               (size_t)count);
  if (lexer_ok(lexer) && allocate_elements(parser, buffer, num_values / each))
    for (size_t i = 0; i < num_values; i++)
      scalar_store(element, values[i], buffer->data + scalar_offset(element, i));
  free(values);
}

static void parse_series(struct parser *parser, struct script_buffer *buffer, uint64_t count,
                         bool constant) {
  struct lexer *lexer = &parser->lexer;
  const struct element *element = &buffer->element;
  struct scalar value = scalar_parse(lexer, element);
  struct scalar step = {.real = -0.0}; // which leaves a negative zero alone
  if (!constant) {
    if (element_scalars(element) > 1)
      lexer_fail(lexer, "SERIES_FROM needs a scalar type");
    lexer_require(lexer, "INC_BY");
    step = scalar_parse(lexer, element);
  }
  if (!allocate_elements(parser, buffer, count))
    return;
  for (size_t i = 0; i < count * element_scalars(element); i++) {
    scalar_store(element, value, buffer->data + scalar_offset(element, i));
    value.real += step.real;
    value.bits += step.bits;
  }
}

static void parse_data_file(struct parser *parser, struct script_buffer *buffer, uint64_t count) {
  struct lexer *lexer = &parser->lexer;
  if (lexer_accept(lexer, "PNG"))
    lexer_skip(lexer, "PNG files are not read");
  bool text = lexer_choice(lexer, (const char *[]){"BINARY", "TEXT", NULL}, "BINARY or TEXT");
  struct bytes file = {0};
  parse_file(parser, text, &file);
  if (text && lexer_ok(lexer)) {
    struct error problem;
    struct lexer values = {.at = file.data, .line = 1, .problem = &problem};
    parse_values(parser, &values, false, buffer, count);
    if (!lexer_ok(&values))
      lexer_fail(lexer, "in the data file, %s", problem.text);
  } else if (allocate_elements(parser, buffer, count)) {
    if (file.size == buffer_size(buffer))
      memcpy(buffer->data, file.data, file.size);
    else
      lexer_fail(lexer, "the file has %zu bytes, and the buffer %zu", file.size,
                 buffer_size(buffer));
  }
  bytes_free(&file);
}

// For a buffer whose size is known. An image may go without.
static void parse_initialiser(struct parser *parser, struct script_buffer *buffer, uint64_t count) {
  struct lexer *lexer = &parser->lexer;
  if (lexer_accept(lexer, "DATA"))
    parse_values(parser, lexer, true, buffer, count);
  else if (lexer_accept(lexer, "FILL"))
    parse_series(parser, buffer, count, true);
  else if (lexer_accept(lexer, "SERIES_FROM"))
    parse_series(parser, buffer, count, false);
  else if (lexer_accept(lexer, "FILE"))
    parse_data_file(parser, buffer, count);
  else if (buffer->extent[0] && !lexer_peek(lexer).length)
    allocate_elements(parser, buffer, count);
  else
    lexer_unexpected(lexer, "DATA, FILL, SERIES_FROM or FILE");
}

// ---- Types and shapes ----

static void parse_levels_and_samples(struct lexer *lexer) {
  static const char *const keywords[] = {"MIP_LEVELS", "SAMPLES", NULL};
  for (int which; (which = lexer_accept_any(lexer, keywords)) >= 0;)
    if (lexer_integer(lexer, "a count", 1, 64) > 1)
      lexer_skip(lexer, "%s above 1 is not implemented", keywords[which]);
}

// The name and the type. True if it is a FORMAT.
static bool parse_heading(struct parser *parser, struct script_buffer *buffer) {
  struct lexer *lexer = &parser->lexer;
  buffer->name = parse_new_name(lexer, SCOPE(parser, buffer));
  bool format =
      lexer_choice(lexer, (const char *[]){"DATA_TYPE", "FORMAT", NULL}, "DATA_TYPE or FORMAT");
  struct word type = lexer_word(lexer, "a type");
  bool std140 = lexer_accept_any(lexer, (const char *[]){"STD140", "STD430", NULL}) == 0;
  if (!element_parse(type, std140, &buffer->element)) {
    if (memmem(type.text, type.length, "D24_", 4) || memmem(type.text, type.length, "_S8_", 4))
      lexer_skip(lexer, "the depth format %.*s is not implemented", SHOW_WORD(type));
    lexer_fail(lexer,
               "\"%.*s\" is neither a data type nor a format; letter case matters, as in "
               "vec4<float> and R32_UINT",
               SHOW_WORD(type));
  }
  parse_levels_and_samples(lexer);
  return format;
}

// Gives the number of texels.
static uint64_t parse_extent(struct lexer *lexer, struct script_buffer *buffer) {
  static const char *const axes[] = {"WIDTH", "HEIGHT", "DEPTH"};
  uint64_t count = 1;
  for (unsigned axis = 0; axis < 3; axis++) {
    buffer->extent[axis] = 1;
    if (axis <= buffer->dim) {
      lexer_require(lexer, axes[axis]);
      buffer->extent[axis] = lexer_integer(lexer, "a size", 1, MAX_EXTENT);
    }
    count *= buffer->extent[axis];
  }
  return count;
}

void parse_buffer(struct parser *parser) {
  struct lexer *lexer = &parser->lexer;
  struct script_buffer buffer = {.dim = IMAGE_2D};
  bool format = parse_heading(parser, &buffer);
  if (lexer_accept(lexer, "DATA"))
    parse_values(parser, lexer, true, &buffer, 0);
  else if (lexer_accept(lexer, "SIZE"))
    parse_initialiser(parser, &buffer, lexer_integer(lexer, "a size", 1, UINT32_MAX));
  else if (word_is(lexer_peek(lexer), "WIDTH"))
    parse_initialiser(parser, &buffer, parse_extent(lexer, &buffer));
  else if (format && (!lexer_peek(lexer).length || lexer_accept(lexer, "FILE")))
    lexer_skip(lexer, "only compute scripts are run, and this buffer takes its size from a "
                      "framebuffer or a PNG file");
  else
    lexer_unexpected(lexer, "DATA, SIZE or WIDTH");
  APPEND(parser->script, buffers) = buffer;
}

void parse_image(struct parser *parser) {
  static const char *const dims[] = {"DIM_1D", "DIM_2D", "DIM_3D", NULL};
  struct lexer *lexer = &parser->lexer;
  struct script_buffer buffer = {0};
  parse_heading(parser, &buffer);
  buffer.dim = lexer_choice(lexer, dims, "DIM_1D, DIM_2D or DIM_3D");
  uint64_t count = parse_extent(lexer, &buffer);
  parse_levels_and_samples(lexer);
  parse_initialiser(parser, &buffer, count);
  APPEND(parser->script, buffers) = buffer;
}

// ---- Samplers ----

static enum filter parse_filter(struct lexer *lexer) {
  return lexer_choice(lexer, (const char *[]){"nearest", "linear", NULL}, "nearest or linear");
}

static enum wrap parse_wrap(struct lexer *lexer) {
  static const char *const modes[] = {"repeat", "mirrored_repeat", "clamp_to_edge",
                                      "clamp_to_border", NULL};
  if (lexer_accept(lexer, "mirrored_clamp_to_edge"))
    lexer_skip(lexer, "mirrored_clamp_to_edge is not implemented");
  return lexer_choice(lexer, modes, "an address mode");
}

static void parse_border(struct lexer *lexer) {
  static const char *const colours[] = {"float_transparent_black",
                                        "int_transparent_black",
                                        "float_opaque_black",
                                        "int_opaque_black",
                                        "float_opaque_white",
                                        "int_opaque_white",
                                        NULL};
  if (lexer_choice(lexer, colours, "a border colour") >= 2)
    lexer_skip(lexer, "opaque borders are not implemented");
}

static void parse_sampler_setting(struct lexer *lexer, struct sampler *state) {
  static const char *const axes[] = {"ADDRESS_MODE_U", "ADDRESS_MODE_V", "ADDRESS_MODE_W", NULL};
  static const char *const comparisons[] = {
      "never",  "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal",
      "always", NULL};
  int axis = lexer_accept_any(lexer, axes);
  if (axis >= 0)
    state->wrap[axis] = parse_wrap(lexer);
  else if (lexer_accept(lexer, "MAG_FILTER"))
    state->mag_filter = parse_filter(lexer);
  else if (lexer_accept(lexer, "MIN_FILTER"))
    state->min_filter = parse_filter(lexer);
  else if (lexer_accept(lexer, "BORDER_COLOR"))
    parse_border(lexer);
  else if (lexer_accept(lexer, "MIN_LOD"))
    state->min_lod = (float)lexer_real(lexer, "a level", NULL);
  else if (lexer_accept(lexer, "MAX_LOD"))
    state->max_lod = (float)lexer_real(lexer, "a level", NULL);
  else if (lexer_accept(lexer, "COMPARE"))
    state->compares = lexer_choice(lexer, (const char *[]){"off", "on", NULL}, "on or off");
  else if (lexer_accept(lexer, "COMPARE_OP"))
    state->compare_op = lexer_choice(lexer, comparisons, "a comparison");
  else if (lexer_accept(lexer, "UNNORMALIZED_COORDS"))
    lexer_skip(lexer, "UNNORMALIZED_COORDS is not implemented");
  else if (!lexer_accept(lexer, "NORMALIZED_COORDS"))
    lexer_unexpected(lexer, "a setting of a sampler");
}

void parse_sampler(struct parser *parser) {
  struct lexer *lexer = &parser->lexer;
  struct script_sampler sampler = {parse_new_name(lexer, SCOPE(parser, sampler)), {.max_lod = 1}};
  while (lexer_peek(lexer).length)
    parse_sampler_setting(lexer, &sampler.state);
  if (!(sampler.state.min_lod <= sampler.state.max_lod))
    lexer_fail(lexer, "MAX_LOD is below MIN_LOD");
  APPEND(parser->script, samplers) = sampler;
}
