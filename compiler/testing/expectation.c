// The printer numbers values that the prelude calls by other identifiers. So to leave the prelude
// out, the input's globals and functions are paired with the output's in order, and the output
// takes over their identifiers. That is a guess, which is parsed and compared before it is kept.
#include "compiler/testing/expectation.h"

#include "compiler/ir/text_syntax.h"

enum { MAX_DEFINITIONS = 512 };

struct definitions {
  struct sn_span names[MAX_DEFINITIONS];
  size_t count;
};

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line != '\0');
}

static bool starts_with(const char *text, const char *prefix) {
  return !strncmp(text, prefix, strlen(prefix));
}

// Empty if no identifier starts here.
static struct sn_span identifier_at(const char *text) {
  size_t size = *text == '%' || *text == '$';
  while (size && (sn_is_word_char(text[size]) || text[size] == '\''))
    size++;
  return (struct sn_span){text, size};
}

// Of the lines that are not indented.
static struct definitions find_definitions(const char *text, bool functions) {
  struct definitions found = {0};
  for (const char *line = text; *line && found.count < MAX_DEFINITIONS; line = next_line(line)) {
    const char *keyword = functions ? "function " : "type ";
    bool has_keyword = starts_with(line, keyword);
    struct sn_span name = identifier_at(line + (has_keyword ? strlen(keyword) : 0));
    if (name.size && (has_keyword || !functions))
      found.names[found.count++] = name;
  }
  return found;
}

// `$` identifiers carry names, and keep them.
static const char *take_over_identifiers(const char *output, const char *input, bool functions) {
  struct definitions from = find_definitions(output, functions);
  struct definitions to = find_definitions(input, functions);
  const char *done = "";
  for (const char *c = strchr(output, '%'); c; c = strchr(c + 1, '%')) {
    struct sn_span name = identifier_at(c);
    for (size_t i = 0; i < SN_MIN(from.count, to.count); i++) {
      if (from.names[i].size == name.size && !memcmp(from.names[i].start, c, name.size)) {
        done = test_format("%s%.*s%.*s", done, (int)(c - output), output, (int)to.names[i].size,
                           to.names[i].start);
        output = c + name.size;
        break;
      }
    }
  }
  return test_format("%s%s", done, output);
}

static bool reads_back(const struct sn_file_case *test, struct sn_lines body, const char *output) {
  const char *message;
  struct sn_module *m = sn_test_try_parse(sn_case_text(test, true, body), &message);
  return m && !strcmp(sn_test_print(m), output);
}

static const char *skip_blank_lines(const char *text) {
  return text + strspn(text, "\n");
}

const char *sn_write_expectation(const struct sn_file_case *test, const char *output) {
  if (reads_back(test, test->input, output))
    return "--- unchanged\n";
  const char *input = sn_case_text(test, true, test->input);
  const char *renamed = take_over_identifiers(output, input, false);
  renamed = take_over_identifiers(renamed, input, true);
  for (const char *rest = next_line(renamed); *rest; rest = next_line(rest)) {
    bool starts_statement = !strchr(" }\n", *rest);
    if (starts_statement && reads_back(test, (struct sn_lines){rest, strchr(rest, 0), 0}, output))
      return test_format("--- expect\n%s", rest);
  }
  return test_format("--- expect module\n%s", skip_blank_lines(next_line(output)));
}
