// Reads the summary comments that end pahole's listing of a struct:
//
//   /* size: 24, cachelines: 1, members: 3 */
//   /* sum members: 13, holes: 1, sum holes: 7 */
//   /* padding: 4 */
//
// It asks for each struct by name, because `--sizes` misses typedef'd anonymous ones.
#include "bench/layout/pahole.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/process.h"

enum { PAHOLE_SECONDS = 120 };

bool pahole_require(struct error *error) {
  return process_require("pahole", "dwarves", error);
}

// A figure is left out when it is zero. Each label starts with the punctuation before it, since
// "holes" and "padding" also end longer labels.
static int64_t figure(const char *summary, const char *label) {
  const char *found = strstr(summary, label);
  return found ? strtoll(found + strlen(label), NULL, 10) : 0;
}

static bool parse(const char *listing, struct struct_layout *layout) {
  const char *summary = strstr(listing, "\n\t/* size: ");
  if (!summary)
    return false;
  *layout = (struct struct_layout){
      .size = figure(summary, "/* size: "),
      .members = figure(summary, ", members: "),
      .holes = figure(summary, ", holes: "),
      .hole_bytes = figure(summary, ", sum holes: "),
      .padding = figure(summary, "/* padding: "),
      .unused_bits = figure(summary, ", sum bit holes: ") + figure(summary, "/* bit_padding: "),
  };
  return true;
}

bool pahole_layout(const char *elf, const char *name, struct struct_layout *layout,
                   struct error *error) {
  if (access(elf, R_OK) != 0)
    return FAIL_WITH(error, "%s: %s", elf, strerror(errno));
  const char *argv[] = {"pahole", "--format_path=dwarf", "--class_name", name, "--", elf, NULL};
  struct process_result result;
  if (!process_run(argv, PAHOLE_SECONDS, &result, error))
    return false;
  bool found = parse(result.output.data, layout);
  if (!found && result.end != PROCESS_EXITED) {
    process_describe(&result, error);
    error_format(error, "%s: pahole %s", elf, error->text);
  } else if (!found) {
    error_format(error, "%s: pahole finds no struct %s; it needs a build with -g, not stripped",
                 elf, name);
  }
  process_result_free(&result);
  return found;
}
