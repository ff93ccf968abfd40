// RUN, COPY, EXPECT and REPEAT.
#include <string.h>

#include "bench/check/amber/parser.h"

enum { MAX_GROUPS = 65535 }; // on each axis: what every Vulkan device allows

static void parse_run(struct parser *parser, struct script_command *command) {
  struct lexer *lexer = &parser->lexer;
  command->kind = COMMAND_RUN;
  lexer_accept(lexer, "TIMED_EXECUTION");
  command->subject = parse_name(lexer, SCOPE(parser, pipeline));
  for (int axis = 0; axis < 3; axis++)
    command->groups[axis] = lexer_integer(lexer, "a number of workgroups", 0, MAX_GROUPS);
}

static void parse_second_buffer(struct parser *parser, struct script_command *command) {
  command->other = parse_name(&parser->lexer, SCOPE(parser, buffer));
  if (!lexer_ok(&parser->lexer))
    return;
  const struct script_buffer *a = &parser->script->buffers[command->subject];
  const struct script_buffer *b = &parser->script->buffers[command->other];
  bool same_type = elements_equal(&a->element, &b->element);
  if (!same_type || a->count != b->count)
    lexer_fail(&parser->lexer, "\"%.*s\" and \"%.*s\" differ in %s", SHOW_WORD(a->name),
               SHOW_WORD(b->name), same_type ? "size" : "type");
}

static void parse_copy(struct parser *parser, struct script_command *command) {
  command->kind = COMMAND_COPY;
  command->subject = parse_name(&parser->lexer, SCOPE(parser, buffer));
  lexer_require(&parser->lexer, "TO");
  parse_second_buffer(parser, command);
}

// ---- Expectations ----

static void parse_tolerances(struct lexer *lexer, struct script_command *command, size_t most) {
  do {
    struct tolerance *tolerance = &command->tolerances[command->num_tolerances++];
    tolerance->amount = lexer_real(lexer, "a tolerance", most > 1 ? &tolerance->percent : NULL);
    if (!(tolerance->amount >= 0))
      lexer_fail(lexer, "a tolerance is zero or more");
  } while (command->num_tolerances < most && word_is_number(lexer_peek(lexer)));
}

static void parse_expected_values(struct lexer *lexer, const struct script_buffer *buffer,
                                  struct script_command *command) {
  static const char *const comparators[] = {"EQ", "NE", "LT", "LE", "GT", "GE", NULL};
  const struct element *element = &buffer->element;
  command->kind = EXPECT_VALUES;
  if (lexer_accept(lexer, "TOLERANCE")) {
    parse_tolerances(lexer, command, 4);
    lexer_require(lexer, "EQ");
  } else {
    command->comparator = lexer_choice(lexer, comparators, "TOLERANCE, EQ, NE, LT, LE, GT or GE");
  }
  do
    APPEND(command, values) = scalar_expected(element, scalar_parse(lexer, element));
  while (lexer_peek(lexer).length);
  uint64_t end = (uint64_t)command->offset + scalar_offset(element, command->num_values - 1) +
                 element->scalar_size;
  if (end > buffer_size(buffer))
    lexer_fail(lexer, "the values reach past the %zu bytes of \"%.*s\"", buffer_size(buffer),
               SHOW_WORD(buffer->name));
}

static void parse_expected_colour(struct lexer *lexer, const struct script_buffer *buffer,
                                  struct script_command *command) {
  command->kind = EXPECT_COLOUR;
  command->origin[0] = command->offset;
  command->origin[1] = lexer_integer(lexer, "a row", 0, UINT32_MAX);
  lexer_require(lexer, "SIZE");
  for (int axis = 0; axis < 2; axis++) {
    command->size[axis] = lexer_integer(lexer, "a size", 1, UINT32_MAX);
    if ((uint64_t)command->origin[axis] + command->size[axis] > buffer->extent[axis])
      lexer_fail(lexer, "the rectangle reaches past the %u by %u texels of \"%.*s\"",
                 buffer->extent[0], buffer->extent[1], SHOW_WORD(buffer->name));
  }
  unsigned channels =
      3 + lexer_choice(lexer, (const char *[]){"EQ_RGB", "EQ_RGBA", NULL}, "EQ_RGB or EQ_RGBA");
  for (unsigned i = 0; i < channels; i++)
    APPEND(command, values) =
        (struct scalar){.real = lexer_integer(lexer, "a channel", 0, 255) / 255.0};
  if (lexer_accept(lexer, "TOLERANCE"))
    parse_tolerances(lexer, command, 4);
  if (!strpbrk(buffer->element.channels, "RGB") || !buffer->element.format)
    lexer_skip(lexer, "colours of the type of \"%.*s\" are not compared", SHOW_WORD(buffer->name));
}

static void parse_expect(struct parser *parser, struct script_command *command) {
  static const char *const comparisons[] = {"EQ_BUFFER", "RMSE_BUFFER", "EQ_HISTOGRAM_EMD_BUFFER",
                                            NULL};
  struct lexer *lexer = &parser->lexer;
  command->subject = parse_name(lexer, SCOPE(parser, buffer));
  if (!lexer_ok(lexer))
    return;
  const struct script_buffer *buffer = &parser->script->buffers[command->subject];
  if (lexer_accept(lexer, "IDX")) {
    command->offset = lexer_integer(lexer, "an offset", 0, UINT32_MAX);
    bool rectangle = word_is_number(lexer_peek(lexer));
    (rectangle ? parse_expected_colour : parse_expected_values)(lexer, buffer, command);
    return;
  }
  command->kind =
      EXPECT_SAME_BYTES +
      lexer_choice(lexer, comparisons, "IDX, EQ_BUFFER, RMSE_BUFFER or EQ_HISTOGRAM_EMD_BUFFER");
  parse_second_buffer(parser, command);
  if (command->kind != EXPECT_SAME_BYTES) {
    lexer_require(lexer, "TOLERANCE");
    parse_tolerances(lexer, command, 1);
  }
  const struct element *element = &buffer->element;
  if (command->kind == EXPECT_HISTOGRAM && (element->scalar_size != 1 || element->rows != 4))
    lexer_fail(lexer, "histograms need four channels of 8 bits");
}

// ---- Sequences ----

static bool parse_single_command(struct parser *parser) {
  struct lexer *lexer = &parser->lexer;
  struct script_command command = {.line = lexer->line};
  if (lexer_accept(lexer, "RUN"))
    parse_run(parser, &command);
  else if (lexer_accept(lexer, "COPY"))
    parse_copy(parser, &command);
  else if (lexer_accept(lexer, "EXPECT"))
    parse_expect(parser, &command);
  else
    return false;
  APPEND(parser->script, commands) = command;
  return true;
}

static void count_commands(struct parser *parser, uint32_t count) {
  parser->commands_run += count;
  if (parser->commands_run > MAX_COMMANDS)
    lexer_fail(&parser->lexer, "more than the limit of %d commands, counting repeats",
               MAX_COMMANDS);
}

static void parse_repeat(struct parser *parser) {
  struct lexer *lexer = &parser->lexer;
  struct amber_script *script = parser->script;
  struct script_command repeat = {.kind = COMMAND_REPEAT, .line = lexer->line};
  repeat.repeats = lexer_integer(lexer, "a count", 1, MAX_COMMANDS);
  lexer_end_statement(lexer);
  size_t index = script->num_commands;
  APPEND(script, commands) = repeat;
  while (lexer_more_in_block(lexer, "REPEAT", repeat.line)) {
    if (!parse_single_command(parser))
      lexer_unexpected(lexer, "RUN, COPY, EXPECT or END");
    count_commands(parser, repeat.repeats);
    lexer_end_statement(lexer);
  }
  script->commands[index].body = script->num_commands - index - 1;
}

bool parse_command(struct parser *parser) {
  count_commands(parser, 1);
  if (!lexer_accept(&parser->lexer, "REPEAT"))
    return parse_single_command(parser);
  parse_repeat(parser);
  return true;
}
