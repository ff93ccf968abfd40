// The parts of the support library that only compute: text, tables, statistics, options, hashes.
#include <math.h>
#include <stdlib.h>

#include "bench/support/hash.h"
#include "bench/support/json.h"
#include "bench/support/options.h"
#include "bench/support/page.h"
#include "bench/support/text.h"
#include "tools/testing/test.h"

static const char *kept(char *text) {
  const char *copy = test_format("%s", text);
  free(text);
  return copy;
}

TEST(labels_keep_three_digits_across_unit_edges) {
  CHECK_STR(time_label(999).text, "999 ns");
  CHECK_STR(time_label(9996).text, "10.0 us");
  CHECK_STR(time_label(999600).text, "1.00 ms");
  CHECK_STR(time_label(4e12).text, "4000 s");
  CHECK_STR(bytes_label(1536).text, "1.50 KiB");
  CHECK_STR(count_label(-123456).text, "-123,456");
  CHECK_STR(count_label(1234567).text, "1,234,567");
  CHECK_STR(ratio_label(1.004).text, "1.004x");
  CHECK_STR(percent_label(1, 0).text, "-");
}

TEST(printable_text_is_valid_utf8) {
  CHECK_STR(kept(text_printable("caf\xc3\xa9 \xf0\x9f\x94\xa5")), "caf\xc3\xa9 \xf0\x9f\x94\xa5");
  CHECK_STR(kept(text_printable("\n\xc0\x80\xed\xa0\x80\xe2\x82")),
            "\\x0a\\xc0\\x80\\xed\\xa0\\x80\\xe2\\x82");
}

static const char *sample_table(bool markdown) {
  char *text = NULL;
  size_t size = 0;
  struct page page = {open_memstream(&text, &size), markdown};
  struct table table = table_create("<name|n|<");
  table_cell(&table, "\xc3\xa9|");
  table_cell(&table, "100");
  table_cell(&table, "");
  page_table(&page, &table);
  fclose(page.out);
  return kept(text);
}

TEST(tables_align_by_characters_and_escape_markup) {
  CHECK_STR(sample_table(false), "  name    n\n  \xc3\xa9|    100\n");
  CHECK_STR(sample_table(true), "| name | n |  |\n|---|--:|---|\n| \xc3\xa9\\| | 100 |  |\n");
}

TEST(statistics_ignore_an_outlier) {
  struct samples samples = {(double[]){4, 1000, 1, 2, 8}, 5};
  CHECK(samples_median(&samples) == 4);
  CHECK(samples_spread(&samples) == 3);
  samples.count = 4;
  CHECK(samples_median(&samples) == 3);
  CHECK(fabs(samples_geometric_mean(&samples) - pow(8000, 0.25)) < 1e-9);
  samples.count = 0;
  CHECK(samples_median(&samples) == 0);
}

TEST(sorting_is_stable_and_drops_records_without_the_key) {
  json_t *rows = json_loads("[{\"k\":1,\"n\":1},{},{\"k\":2},{\"k\":1,\"n\":2}]", 0, NULL);
  json_t *sorted = sorted_by(rows, "k", true);
  CHECK_STR(kept(json_dumps(sorted, JSON_COMPACT)),
            "[{\"k\":2},{\"k\":1,\"n\":1},{\"k\":1,\"n\":2}]");
  json_decref(sorted);
  json_decref(rows);
}

TEST(hash_is_sha256) {
  CHECK_STR(hash_of("abc", 3).text,
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(options_take_both_forms_and_check_values) {
  const char *out = NULL;
  int count = 0;
  double seconds = 0;
  bool flag = false;
  const struct cli_option options[] = {{"--out", "F", "", .text = &out},
                                       {"--n", "N", "", .count = &count},
                                       {"--s", "S", "", .seconds = &seconds},
                                       {"-f", NULL, "", .flag = &flag},
                                       {0}};
  struct operands operands;
  struct error error;
  char *argv[] = {"run", "a", "--out=x=y", "--n", "3", "-", "-f", "--", "--s"};
  CHECK_EQ(options_parse(options, 9, argv, &operands, &error), OPTIONS_PARSED);
  CHECK_STR(out, "x=y");
  CHECK(count == 3 && flag && operands.count == 3);
  CHECK_STR(operands.items[2], "--s");
  char *const wrong[] = {"--n=0", "--n=3x", "--s=nan", "--s=-1",
                         "--out", "--out=", "--o=x",   "-f=1"};
  for (size_t i = 0; i < 8; i++)
    CHECK_EQ(options_parse(options, 2, (char *[]){"run", wrong[i]}, &operands, &error),
             OPTIONS_WRONG);
}

TEST(width_is_in_columns) {
  CHECK_EQ(text_width("a\u65e5\u672c.spv"), 9);
  CHECK_EQ(text_width("e\u0301"), 1);
}

TEST(a_name_in_markdown_opens_no_list_and_mentions_nobody) {
  char *text = NULL;
  size_t size = 0;
  struct page page = {open_memstream(&text, &size), true};
  page_line(&page, "- a-b");
  page_line(&page, "12. @team");
  page_line(&page, "1.5 s");
  fclose(page.out);
  CHECK_STR(text, "- \\- a-b\n- 12\\. @&#8203;team\n- 1.5 s\n");
  free(text);
}
