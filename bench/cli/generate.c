// `sinter-bench generate`.
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/cli/command.h"
#include "bench/support/files.h"
#include "shaders/generate/axes.h"
#include "shaders/generate/program.h"

enum { MAX_SEEDS = 1000000 };

// Seeds from `first` to `last`, or with an axis, `first` units of it.
struct wanted {
  const struct axis *axis;
  uint64_t first;
  uint64_t last;
};

// Returns what follows the number, or null if there is none that fits.
static const char *read_number(const char *text, uint64_t *number) {
  char *end = NULL;
  errno = 0;
  *number = strtoull(text, &end, 10);
  return isdigit((unsigned char)*text) && !errno ? end : NULL;
}

static bool parse_axis(const char *text, const char *colon, struct wanted *wanted,
                       struct error *error) {
  char *name = format_string("%.*s", (int)(colon - text), text);
  wanted->axis = axis_named(name);
  free(name);
  if (!wanted->axis)
    return FAIL_WITH(error, "%s names no axis; see `sinter-bench scaling --list`", text);
  const char *end = read_number(colon + 1, &wanted->first);
  wanted->last = wanted->first;
  return (end && !*end && wanted->first >= 1 && wanted->first <= AXIS_MAX_UNITS) ||
         FAIL_WITH(error, "%s: an axis takes 1 to %d units", text, AXIS_MAX_UNITS);
}

static bool parse_wanted(const char *text, struct wanted *wanted, struct error *error) {
  const char *colon = strchr(text, ':');
  if (colon)
    return parse_axis(text, colon, wanted, error);
  const char *end = read_number(text, &wanted->first);
  wanted->last = wanted->first;
  if (end && strncmp(end, "..", 2) == 0)
    end = read_number(end + 2, &wanted->last);
  if (!end || *end || wanted->last < wanted->first)
    return FAIL_WITH(error, "%s is not SEED, FIRST..LAST or AXIS:UNITS", text);
  return wanted->last - wanted->first < MAX_SEEDS ||
         FAIL_WITH(error, "%s: a range holds at most %d seeds", text, MAX_SEEDS);
}

static bool write_module(const char *folder, const struct axis *axis, uint64_t number,
                         struct error *error) {
  struct generated_module module =
      axis ? generate_axis(axis, (uint32_t)number) : generate_program(number);
  char *path = format_string("%s/%s-%" PRIu64 ".spv", folder, axis ? axis->name : "seed", number);
  bool written = file_write(path, module.words, module.size, error);
  if (written)
    puts(path);
  free(path);
  free(module.words);
  return written;
}

static enum exit_status generate_main(const struct command *command, int argc, char **argv) {
  const char *folder = ".";
  const struct cli_option options[] = {
      {"--out-dir", "DIR", "where the files go (the current folder)", .text = &folder},
      {0},
  };
  struct operands operands;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &operands, &status))
    return status;
  struct error error;
  struct wanted *wanted = allocate(operands.count + 1, sizeof *wanted);
  bool good =
      operands.count || FAIL_WITH(&error, "name a shader; see `sinter-bench generate --help`");
  for (size_t i = 0; good && i < operands.count; i++)
    good = parse_wanted(operands.items[i], &wanted[i], &error);
  if (good && mkdir(folder, 0777) != 0 && errno != EEXIST)
    good = FAIL_WITH(&error, "cannot create %s: %s", folder, strerror(errno));
  for (size_t i = 0; i < operands.count; i++)
    for (uint64_t n = 0; good && n <= wanted[i].last - wanted[i].first; n++)
      good = write_module(folder, wanted[i].axis, wanted[i].first + n, &error);
  free(wanted);
  return good ? EXIT_FINE : give_up(&error);
}

const struct command generate_command = {
    .name = "generate",
    .operands = "SHADER...",
    .summary = "Writes the shaders that `check` and `scaling` generate to files.",
    .details = "A SHADER is a program's SEED, a range FIRST..LAST of seeds, or AXIS:UNITS.",
    .example = "17 100..199 nested-loops:4000 --out-dir generated",
    .main = generate_main,
};
