// Code quality in the format of shader-db's report.py, which Mesa's commit messages quote. The
// lines are indented in Markdown only, where that makes them a block of code.
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "bench/compare/change.h"
#include "bench/compare/code.h"
#include "bench/report/comparison.h"
#include "bench/support/memory.h"

struct block {
  FILE *out;
  const char *indent;
};

#define LINE(block, format, ...)                                                                   \
  fprintf((block)->out, "%s" format "\n", (block)->indent, __VA_ARGS__)

static void print_change(const struct block *block, const char *before, const char *name,
                         const char *after, int64_t base, int64_t new) {
  struct label percent = {""};
  if (base)
    snprintf(percent.text, sizeof percent.text, " (%.2f%%)",
             100 * ((double)new - (double)base) / (double)base);
  LINE(block, "%s%s%s: %" PRId64 " -> %" PRId64 "%s", before, name, after, base, new, percent.text);
}

static void print_group(const struct block *block, const json_t *group, const char *word,
                        const char *padding) {
  const json_t *absolute = json_object_get(group, "absolute");
  const json_t *relative = json_object_get(group, "relative");
  if (absolute)
    LINE(block, "%s stats (abs) %smin: %.0f max: %.0f x̄: %.2f x̃: %.0f", word, padding,
         get_number(absolute, "min"), get_number(absolute, "max"), get_number(absolute, "mean"),
         get_number(absolute, "median"));
  if (relative)
    LINE(block, "%s stats (rel) %smin: %.2f%% max: %.2f%% x̄: %.2f%% x̃: %.2f%%", word, padding,
         get_number(relative, "min"), get_number(relative, "max"), get_number(relative, "mean"),
         get_number(relative, "median"));
}

static double bound(const json_t *interval, size_t end) {
  return json_number_value(json_array_get(interval, end));
}

static bool includes_zero(const json_t *interval) {
  return bound(interval, 0) <= 0 && bound(interval, 1) >= 0;
}

static void print_verdict(const struct block *block, const json_t *figure, const char *name) {
  const json_t *absolute = json_object_get(figure, "absolute_interval");
  const json_t *relative = json_object_get(figure, "relative_interval");
  if (absolute)
    LINE(block, "95%% mean confidence interval for %s value: %.2f %.2f", name, bound(absolute, 0),
         bound(absolute, 1));
  if (relative)
    LINE(block, "95%% mean confidence interval for %s %%-change: %.2f%% %.2f%%", name,
         bound(relative, 0), bound(relative, 1));
  if (!has_text(figure, "verdict", "inconclusive"))
    LINE(block, "%c%s are %s.", toupper((unsigned char)*name), name + (*name != '\0'),
         get_text(figure, "verdict"));
  else
    LINE(block, "Inconclusive result (%s).",
         !absolute || !relative    ? "too few affected programs"
         : includes_zero(absolute) ? "value mean confidence interval includes 0"
         : includes_zero(relative) ? "%-change mean confidence interval includes 0"
                                   : "value and %-change mean confidence intervals disagree");
}

static void print_programs(const struct block *block, const json_t *figure, const char *name,
                           size_t top) {
  json_t *programs = changes_by_size(json_object_get(figure, "shaders"));
  FOR_EACH (program, programs) {
    bool is_hurt = (change_rise(program) > 0) != code_wants_more(get_text(figure, "name"));
    char *before = format_string("%s %s ", name, is_hurt ? "HURT:  " : "helped:");
    if (program_index < top)
      print_change(block, before, get_text(program, "name"), "", get_integer(program, "base"),
                   get_integer(program, "new"));
    free(before);
  }
  json_decref(programs);
}

static void print_figure(const struct block *block, const json_t *figure, size_t top) {
  const char *name = code_long_name(get_text(figure, "name"));
  print_change(block, "total ", name, " in shared programs", get_integer(figure, "base"),
               get_integer(figure, "new"));
  if (has_text(figure, "verdict", "unchanged"))
    return;
  const json_t *helped = json_object_get(figure, "helped");
  const json_t *hurt = json_object_get(figure, "hurt");
  print_change(block, "", name, " in affected programs", get_integer(figure, "affected_base"),
               get_integer(figure, "affected_new"));
  LINE(block, "helped: %" PRId64, get_integer(helped, "count"));
  LINE(block, "HURT: %" PRId64, get_integer(hurt, "count"));
  print_group(block, helped, "helped", "");
  print_group(block, hurt, "HURT", "  ");
  print_verdict(block, figure, name);
  if (code_is_gated(get_text(figure, "name")))
    print_programs(block, figure, name, top);
  fputc('\n', block->out);
}

void report_code(const struct page *page, const json_t *target, size_t top) {
  size_t changed = (size_t)get_integer(target, "changed_outputs");
  if (!json_object_get(target, "changed_outputs"))
    page_heading(page, "Generated code");
  else if (changed)
    page_heading(page, "Generated code (it differs for %s)", plural_label(changed, "shader").text);
  else
    page_heading(page, "Generated code (the same bytes for every shader)");
  struct block block = {page->out, page->markdown ? "    " : ""};
  FOR_EACH (figure, json_object_get(target, "code"))
    print_figure(&block, figure, top);
  LINE(&block, "LOST:   %zu", json_array_size(json_object_get(target, "lost")));
  LINE(&block, "GAINED: %zu", json_array_size(json_object_get(target, "gained")));
}
