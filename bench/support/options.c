// Matches arguments against an option table and checks their values.
#include "bench/support/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/memory.h"

enum { LARGEST_NUMBER = 1000000 };

static bool store(const struct cli_option *option, const char *value, struct error *error) {
  char *end = NULL;
  if (option->count) {
    long count = strtol(value, &end, 10);
    if (*end || count < 1 || count > LARGEST_NUMBER)
      return FAIL_WITH(error, "%s takes a whole number from 1 to %d, not '%s'", option->name,
                       LARGEST_NUMBER, value);
    *option->count = (int)count;
  } else if (option->seconds) {
    double seconds = strtod(value, &end);
    if (*end || !(seconds > 0 && seconds <= LARGEST_NUMBER))
      return FAIL_WITH(error, "%s takes seconds, above 0 and at most %d, not '%s'", option->name,
                       LARGEST_NUMBER, value);
    *option->seconds = seconds;
  } else if (option->list) {
    struct text_list *list = option->list;
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = value;
  } else {
    *option->text = value;
  }
  return true;
}

// Takes the option at argv[*index], and moves the index on if its value is the next argument.
static bool take(const struct cli_option *options, int argc, char **argv, int *index,
                 struct error *error) {
  const char *argument = argv[*index];
  size_t length = strcspn(argument, "=");
  const char *value = argument[length] ? argument + length + 1 : NULL;
  if (argument[1] == 'j' && isdigit((unsigned char)argument[2])) { // -j4, as make takes it
    length = 2;
    value = argument + length;
  }
  const struct cli_option *option = options;
  while (option->name && (strncmp(option->name, argument, length) != 0 || option->name[length]))
    option++;
  if (!option->name)
    return FAIL_WITH(error, "unknown option %.*s", (int)length, argument);
  if (option->flag) {
    *option->flag = !option->clears;
    return !value || FAIL_WITH(error, "%s takes no value", option->name);
  }
  if (!value && *index + 1 < argc)
    value = argv[++*index];
  if (!value || !*value)
    return FAIL_WITH(error, "%s needs a value: %s %s", option->name, option->name, option->value);
  return store(option, value, error);
}

enum options_result options_parse(const struct cli_option *options, int argc, char **argv,
                                  struct operands *operands, struct error *error) {
  *operands = (struct operands){.items = (const char *const *)argv + 1};
  bool only_operands = false;
  for (int i = 1; i < argc; i++) {
    if (only_operands || argv[i][0] != '-' || strcmp(argv[i], "-") == 0)
      argv[++operands->count] = argv[i];
    else if (strcmp(argv[i], "--") == 0)
      only_operands = true;
    else if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
      return OPTIONS_HELP;
    else if (!take(options, argc, argv, &i, error))
      return OPTIONS_WRONG;
  }
  return OPTIONS_PARSED;
}

void options_print_help(const struct cli_option *options, FILE *out) {
  for (const struct cli_option *option = options; option->name; option++) {
    int width = fprintf(out, "  %s %s", option->name, option->value ? option->value : "");
    // Two spaces or more end the option: the man pages are made from this text.
    fprintf(out, "%*s%s\n", width < 21 ? 23 - width : 2, "", option->help);
  }
}
