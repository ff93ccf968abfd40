// Prices of made-up shaders, worked out by hand.
#include "bench/layout/price.h"

#include "tools/testing/test.h"

static json_t *kept;

// JSON with single quotes.
static json_t *parse(const char *text) {
  char *copy = (char *)test_format("%s", text);
  for (char *c = copy; *c; c++)
    if (*c == '\'')
      *c = '"';
  json_t *value = json_loads(copy, 0, NULL);
  CHECK(value);
  if (!kept)
    kept = json_array();
  json_array_append_new(kept, value);
  return value;
}

static json_t *structs(int instr, int src, int alignment) {
  return parse(test_format("[{'name': 'sn_instr', 'size': %d}, {'name': 'sn_block', 'size': 44},"
                           " {'name': 'sn_src', 'size': %d, 'alignment': %d}]",
                           instr, src, alignment));
}

// "read" is the peak, by its scratch memory, until sources grow by more than 2 bytes.
static json_t *shaders(int src) {
  return parse(
      test_format("[{'name': 'a', 'peak_bytes': %d, 'peaks': ["
                  "{'peak_bytes': %d, 'held': {'sn_instr': 100, 'sn_src': 100}},"
                  "{'peak_bytes': %d, 'held': {'sn_instr': 200, 'sn_src': 600, 'sn_block': 10,"
                  " 'odd_nodes': 50}}]}]",
                  src == 16 ? 20000 : 9400 + 600 * src, 18400 + 100 * src, 9400 + 600 * src));
}

static json_t *price(struct priced_build base, struct priced_build new) {
  json_t *document = parse("{}");
  price_add(document, &base, &new, NULL);
  return document;
}

static const char *text_of(const json_t *document, size_t index) {
  return get_text(json_array_get(json_object_get(document, "prices"), index), "text");
}

static int64_t sum_of(const json_t *document, const char *key) {
  return get_integer(json_object_get(json_object_get(document, "peak_prediction"), "sum"), key);
}

static json_t *price_from_base(json_t *new_structs) {
  return price((struct priced_build){structs(32, 16, 4), shaders(16)},
               (struct priced_build){new_structs, NULL});
}

TEST(the_peak_moves_to_the_pass_that_holds_more_sources) {
  json_t *document = price_from_base(structs(32, 24, 4));
  CHECK_STR(text_of(document, 0), "sn_src 16 -> 24: +3.7 KiB, +19% of the peak");
  CHECK_EQ(sum_of(document, "predicted"), 19000 + 600 * 8);
  CHECK_EQ(sum_of(price_from_base(structs(32, 17, 4)), "predicted"), 20000 + 100);
  CHECK_STR(text_of(price_from_base(structs(32, 12, 4)), 0),
            "sn_src 16 -> 12: -400 B, -2.0% of the peak");
}

TEST(alignment_pads_odd_nodes_and_blocks) {
  CHECK_EQ(sum_of(price_from_base(structs(32, 24, 8)), "predicted"),
           19000 + 600 * 8 + 50 * 4 + 10 * 4);
}

TEST(a_machine_struct_is_priced_by_its_arrays_and_aligns_no_node) {
  json_t *before = parse("[{'name': 'sn_operand', 'size': 8, 'alignment': 4}]");
  json_t *after = parse("[{'name': 'sn_operand', 'size': 16, 'alignment': 8}]");
  json_t *counted = parse("[{'name': 'a', 'peak_bytes': 10000, 'peaks': [{'peak_bytes': 10000, "
                          "'held': {'sn_operand': 100, 'odd_nodes': 50}}]}]");
  json_t *document =
      price((struct priced_build){before, counted}, (struct priced_build){after, NULL});
  CHECK_STR(text_of(document, 0), "sn_operand 8 -> 16: +800 B, +8.0% of the peak");
  CHECK_STR(price_target(before, after), "a6xx");
  CHECK_STR(price_target(structs(32, 16, 4), structs(32, 24, 4)), "spirv");
  CHECK_STR(price_target(parse("[{'name': 'sn_v3d_word', 'size': 32}]"),
                         parse("[{'name': 'sn_v3d_word', 'size': 40}]")),
            "v3d");
}

TEST(two_changes_are_priced_alone_and_together) {
  json_t *document = price_from_base(structs(36, 24, 4));
  CHECK_STR(text_of(document, 0), "sn_instr 32 -> 36: +400 B, +2.0% of the peak");
  CHECK_STR(text_of(document, 1), "sn_src 16 -> 24: +3.7 KiB, +19% of the peak");
  CHECK_EQ(sum_of(document, "predicted"), 19000 + 600 * 8 + 200 * 4);
}

TEST(the_counts_of_new_give_the_same_price) {
  json_t *document =
      price((struct priced_build){structs(32, 16, 4), parse("[{'peak_bytes': 20000}]")},
            (struct priced_build){structs(32, 24, 4), shaders(24)});
  CHECK_STR(text_of(document, 0), "sn_src 16 -> 24: +3.7 KiB, +19% of the peak");
  CHECK_STR(get_text(json_object_get(document, "peak_prediction"), "counted_by"), "new");
  CHECK_EQ(sum_of(document, "measured"), 23800);
}

TEST(live_nodes_stand_in_and_say_so) {
  json_t *live = parse("[{'peak_bytes': 1000, 'nodes': [{'name': 'sn_src', 'count': 10}]}]");
  json_t *document = price((struct priced_build){structs(32, 16, 4), live},
                           (struct priced_build){structs(32, 24, 4), NULL});
  CHECK_STR(text_of(document, 0), "sn_src 16 -> 24: +80 B, +8.0% of the peak");
  CHECK_STR(get_text(json_object_get(document, "peak_prediction"), "nodes"), "live");
}

TEST(no_change_or_no_counts_give_no_price) {
  CHECK_EQ(json_object_size(price_from_base(structs(32, 16, 4))), 0);
  CHECK_EQ(json_object_size(price((struct priced_build){structs(32, 16, 4), parse("[{}]")},
                                  (struct priced_build){structs(32, 24, 4), NULL})),
           0);
}

TEST(only_runs_that_could_be_the_peak_are_kept) {
  json_t *record = parse("{}");
  price_keep_peaks(
      record, parse("[{'name': 'a', 'peak_bytes': 900, 'held_bytes': 160, 'held': {'s': 10}},"
                    " {'name': 'b', 'peak_bytes': 400, 'held_bytes': 320, 'held': {'s': 20}},"
                    " {'name': 'c', 'peak_bytes': 600, 'held_bytes': 480, 'held': {'s': 30}},"
                    " {'name': 'd', 'peak_bytes': 500, 'held_bytes': 480, 'held': {'s': 30}}]"));
  CHECK(json_equal(json_object_get(record, "peaks"),
                   parse("[{'pass': 'a', 'peak_bytes': 900, 'held': {'s': 10}},"
                         " {'pass': 'c', 'peak_bytes': 600, 'held': {'s': 30}}]")));
}
