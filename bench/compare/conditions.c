// Looks at how two runs were taken, and warns of whatever besides the source could move a figure.
#include <stdlib.h>
#include <string.h>

#include "bench/compare/pairing.h"
#include "bench/support/memory.h"

enum casualty { NOTHING, CLOCKS, COUNTS_AND_CLOCKS };

static const struct condition {
  const char *section;
  const char *key;
  const char *subject;
  enum casualty spoils;
} conditions[] = {
    {"machine", "architecture", "machines (architecture)", COUNTS_AND_CLOCKS},
    {"machine", "cpu", "machines (processor)", CLOCKS},
    {"machine", "cores", "machines (cores)", CLOCKS},
    {"machine", "kernel", "machines (kernel)", CLOCKS},
    {"machine", "glibc", "toolchains (glibc)", NOTHING},
    {"build", "compiler", "toolchains (compiler)", NOTHING},
    {"counter", "version", "toolchains (counting tool)", NOTHING},
    {"worker", "allocator", "allocators", NOTHING},
    {"options", "optimise", "options (optimise)", NOTHING},
    {"options", "passes", "options (passes)", NOTHING},
};

static char *spell(const json_t *value) {
  return !value                  ? format_string("none")
         : json_is_string(value) ? format_string("%s", json_string_value(value))
                                 : must(json_dumps(value, JSON_ENCODE_ANY));
}

static enum casualty check_condition(const struct pairing *pairing,
                                     const struct condition *condition, json_t *warnings) {
  const json_t *sections[SIDES] = {json_object_get(pairing->run[BASE], condition->section),
                                   json_object_get(pairing->run[NEW], condition->section)};
  const json_t *base = json_object_get(sections[BASE], condition->key);
  const json_t *new = json_object_get(sections[NEW], condition->key);
  if (!sections[BASE] || !sections[NEW] || base == new || json_equal(base, new))
    return NOTHING;
  static const char *const consequences[] = {"some of what moved may come from that",
                                             "clocks are not compared",
                                             "counts and clocks are not compared"};
  char *values[SIDES] = {spell(base), spell(new)};
  append_printable(warnings,
                   format_string("different %s: %s against %s; %s", condition->subject,
                                 values[BASE], values[NEW], consequences[condition->spoils]));
  free(values[BASE]);
  free(values[NEW]);
  return condition->spoils;
}

// The words of `flags` that `others` lacks, each after a space.
static void add_missing_flags(struct bytes *text, const char *flags, const char *others) {
  char *padded = format_string(" %s ", others);
  for (size_t length = 0; *(flags += strspn(flags, " ")); flags += length) {
    length = strcspn(flags, " ");
    char *word = format_string(" %.*s ", (int)length, flags);
    if (!strstr(padded, word))
      bytes_append(text, word, length + 1);
    free(word);
  }
  free(padded);
}

static void check_flags(const struct pairing *pairing, json_t *warnings) {
  const char *base = get_text(json_object_get(pairing->run[BASE], "build"), "flags");
  const char *new = get_text(json_object_get(pairing->run[NEW], "build"), "flags");
  struct bytes added = {0};
  struct bytes dropped = {0};
  add_missing_flags(&added, new, base);
  add_missing_flags(&dropped, base, new);
  if (*base && *new && (added.size || dropped.size))
    append_printable(warnings,
                     format_string("different build flags: NEW%s%.200s%s%s%.200s",
                                   added.size ? " adds" : "", added.size ? added.data : "",
                                   added.size && dropped.size ? " and" : "",
                                   dropped.size ? " drops" : "", dropped.size ? dropped.data : ""));
  bytes_free(&added);
  bytes_free(&dropped);
}

static void check_corpora(const struct pairing *pairing, const json_t *result, json_t *warnings) {
  if (pairing->unmatched[BASE] || pairing->unmatched[NEW])
    append_printable(
        warnings,
        format_string("different corpora: %s only in BASE and %zu only in NEW; the %zu that "
                      "they share are compared",
                      plural_label(pairing->unmatched[BASE], "shader").text,
                      pairing->unmatched[NEW], pairing->count));
  size_t neither = (size_t)get_integer(result, "compiled_by_neither");
  if (neither)
    append_printable(warnings, format_string("left out: %s that neither side compiles",
                                             plural_label(neither, "shader").text));
}

static void check_probes(const struct pairing *pairing, json_t *warnings) {
  bool in_base = json_object_get(pairing->run[BASE], "growth");
  bool in_new = json_object_get(pairing->run[NEW], "growth");
  if (in_base != in_new)
    append_printable(warnings, format_string("%s was run without --growth, so growth is not gated",
                                             in_base ? "NEW" : "BASE"));
}

static const char *name_uncounted(const struct pairing *pairing) {
  bool lacks[SIDES] = {false, false};
  for (size_t i = 0; i < pairing->count; i++)
    for (enum side side = BASE; side < SIDES; side++)
      lacks[side] |= !json_object_get(pairing->pairs[i].shader[side], "instructions");
  return !lacks[NEW] ? "BASE has" : !lacks[BASE] ? "NEW has" : "both sides have";
}

void check_conditions(struct pairing *pairing, json_t *result) {
  json_t *warnings = must(json_array());
  enum casualty worst = NOTHING;
  for (size_t i = 0; i < COUNT_OF(conditions); i++) {
    enum casualty casualty = check_condition(pairing, &conditions[i], warnings);
    worst = casualty > worst ? casualty : worst;
  }
  check_flags(pairing, warnings);
  check_corpora(pairing, result, warnings);
  bool has_counts = pairs_have(pairing, "instructions");
  if (pairing->count && !has_counts)
    append_printable(
        warnings,
        format_string("%s no instruction counts, so compile time is not gated; run again with "
                      "valgrind installed and without --no-counts",
                      name_uncounted(pairing)));
  pairing->shares_counts = has_counts && worst < COUNTS_AND_CLOCKS;
  if (pairing->shares_counts)
    check_probes(pairing, warnings);
  pairing->shares_clocks = pairs_have(pairing, "time_ns") && worst < CLOCKS;
  json_object_set_new(result, "warnings", warnings);
}
