// Prints an import's totals, and how well a subset stands for the whole.
#include "bench/import/report.h"

#include "bench/support/text.h"

enum { FEW_LINES = 10 };

static void percent_cell(struct table *table, const char *sign, double fraction, const char *unit) {
  struct label label;
  snprintf(label.text, sizeof label.text, "%s%.2f%s", sign, 100 * fraction, unit);
  table_cell(table, label.text);
}

void report_subset(const struct page *page, const struct profile *profile,
                   const struct subset *subset, const char *basis) {
  json_t *rows = must(json_array());
  FOR_EACH (name, profile->passes)
    json_array_append_new(rows, json_pack("{s:I, s:f}", "pass", (json_int_t)name_index, "share",
                                          subset->whole_shares[name_index]));
  json_t *sorted = sorted_by(rows, "share", true);
  page_heading(page, "Each pass's share of the %s (errors in percentage points)", basis);
  struct table table = table_create("<pass|whole|subset|error|random");
  FOR_EACH (row, sorted) {
    size_t pass = (size_t)get_integer(row, "pass");
    double error = subset->shares[pass] - subset->whole_shares[pass];
    table_cell(&table, json_string_value(json_array_get(profile->passes, pass)));
    percent_cell(&table, "", subset->whole_shares[pass], "%");
    percent_cell(&table, "", subset->shares[pass], "%");
    percent_cell(&table, error < 0 ? "" : "+", error, "");
    percent_cell(&table, "", subset->random_errors[pass], "");
  }
  page_table(page, &table);
  page_heading(
      page, "Subset: %s of %s, with %s of the cost", count_label((int64_t)subset->count).text,
      plural_label(profile->costs.modules, "module").text, percent_label(subset->cost, 1).text);
  page_line(page, "largest error:  %.2f points; random: %.2f", 100 * subset->error.worst,
            100 * subset->random_error.worst);
  page_line(page, "misplaced cost: %.2f%%; random: %.2f%%", 100 * subset->error.misplaced,
            100 * subset->random_error.misplaced);
  page_line(page, "Random is the median of %d random subsets of as many modules.", RANDOM_SUBSETS);
  json_decref(sorted);
  json_decref(rows);
}

void report_left_out(const struct page *page, const struct profile *profile, bool is_verbose) {
  size_t count = json_array_size(profile->left_out);
  if (count)
    page_heading(page, "Not measured, so not picked: %s", plural_label(count, "module").text);
  for (size_t i = 0; i < count && (is_verbose || i < FEW_LINES); i++)
    page_line(page, "%s", json_string_value(json_array_get(profile->left_out, i)));
  if (count > FEW_LINES && !is_verbose)
    page_line(page, "%zu more; --verbose lists them", count - FEW_LINES);
}

void report_import(const struct harvest *harvest, const struct depot *corpus) {
  const struct page *page = harvest->page;
  page_heading(page, "Imported %s", plural_label(corpus->added, "new module").text);
  page_line(page, "found:   %s in %s; %s dropped", plural_label(harvest->modules, "module").text,
            plural_label(harvest->files, "file").text,
            plural_label(harvest->modules - harvest->depot->added, "duplicate").text);
  page_line(page, "skipped: %s damaged or unusable, %s incomplete, %s not a source",
            count_label((int64_t)harvest->failed).text,
            count_label((int64_t)(harvest->skipped - harvest->failed)).text,
            count_label((int64_t)harvest->passed_over).text);
  page_line(page, "corpus:  %s in %s",
            plural_label(json_object_size(corpus->modules), "module").text, corpus->folder);
}
