// Operations whose accesses can be counted from their source. This file is not instrumented, so
// only what it calls in libsinter and in probes.c is seen.
#include "bench/heat/heat.h"

#include "bench/heat/probes.h"
#include "bench/heat/runtime.h"
#include "bench/layout/layout.h"
#include "compiler/ir/copy.h"
#include "tools/testing/test.h"

#define WORKER "bench/heat/" HEAT_WORKER

static struct sn_env env;
static struct sn_module module;
static struct sn_module spare;
static struct sn_module *const m = &module;

static json_t *read_layouts(void) {
  static json_t *layouts;
  struct error error;
  if (!layouts)
    layouts = layouts_read(WORKER, layout_ir_names, &error);
  CHECK(layouts);
  return json_deep_copy(layouts);
}

static void start(void) {
  if (!m->env)
    CHECK(sn_env_init(&env) && sn_module_init(m, &env) && sn_module_init(&spare, &env));
  sn_module_reset(m);
}

static void forget(void) {
  json_decref(heat_take_spans());
}

// "struct.field reads/writes" for each field touched since the last call.
static const char *seen(void) {
  json_t *layouts = read_layouts();
  json_t *spans = heat_take_spans();
  heat_add_spans(layouts, "probe", spans);
  const char *text = "";
  FOR_EACH (layout, layouts)
    FOR_EACH (field, json_object_get(layout, "fields"))
      if (json_object_get(field, "reads"))
        text =
            test_format("%s%s.%s %d/%d; ", text, get_text(layout, "name"), get_text(field, "name"),
                        (int)get_integer(field, "reads"), (int)get_integer(field, "writes"));
  json_decref(spans);
  json_decref(layouts);
  return text;
}

// An instruction with one literal, and `count` uses of `value`.
static sn_value make(sn_opcode op, sn_value value, uint32_t count) {
  sn_ref srcs[] = {{value, 0}, {value, 0}, {value, 0}};
  uint32_t literal = 7;
  return sn_create(
      m, &(struct sn_expr){
             .op = op, .num_srcs = count, .num_literals = 1, .srcs = srcs, .literals = &literal});
}

TEST(linking_a_use_touches_the_value_the_source_and_the_old_head) {
  start();
  sn_value value = make(SN_OP_FADD, SN_NO_VALUE, 0);
  sn_value user = make(SN_OP_FADD, value, 2);
  sn_use first = sn_use_at(m, user, 0);
  sn_use second = sn_use_at(m, user, 1);
  sn_unlink_use(m, first);
  sn_unlink_use(m, second);
  forget();
  probe_link_use(m, first, value); // the old head is the sink, which is no node
  CHECK_STR(seen(), "sn_instr.first_use 1/1; sn_src.value 0/1; sn_src.next_use 0/1; "
                    "sn_src.prev_use 0/1; sn_src.swizzle 0/1; ");
  probe_link_use(m, second, value);
  CHECK_STR(seen(), "sn_instr.first_use 1/1; sn_src.value 0/1; sn_src.next_use 0/1; "
                    "sn_src.prev_use 0/2; sn_src.swizzle 0/1; ");
}

TEST(walking_three_uses_reads_four_links) {
  start();
  sn_value value = make(SN_OP_FADD, SN_NO_VALUE, 0);
  make(SN_OP_FADD, value, 3);
  forget();
  CHECK_EQ(probe_count_uses(m, value), 3);
  CHECK_STR(seen(), "sn_instr.first_use 1/0; sn_src.next_use 3/0; ");
}

TEST(a_copy_is_split_at_the_edges_of_structs) {
  start();
  struct sn_src *srcs = sn_instr_node(m, make(SN_OP_FADD, SN_NO_VALUE, 2))->srcs;
  char copy[2 * sizeof *srcs];
  forget();
  probe_copy(copy, &srcs[0].swizzle, (char *)&srcs[1].next_use - (char *)&srcs[0].swizzle);
  const char *text = seen();
  CHECK_CONTAINS(text, "sn_src.value 1/0; sn_src.swizzle 1/0; ");
  probe_copy(&srcs[1].slot, copy, 1);
  CHECK_STR(seen(), "sn_src.slot 0/1; ");
}

TEST(a_literal_is_no_field_even_where_a_source_was) {
  start();
  sn_value v = make(SN_OP_FADD, SN_NO_VALUE, 2);
  sn_truncate_srcs(m, v, 1);
  forget();
  CHECK_EQ(probe_read_literal(sn_literals(m, v)), 7);
  CHECK_STR(seen(), "");
}

TEST(a_region_is_found_after_the_literals) {
  start();
  sn_value v = make(SN_OP_IF, SN_NO_VALUE, 1);
  forget();
  probe_read_merge(sn_region_node(m, v));
  CHECK_STR(seen(), "sn_region.merge 1/0; ");
}

TEST(nodes_keep_their_types_through_compaction) {
  start();
  sn_value value = make(SN_OP_FADD, SN_NO_VALUE, 0);
  sn_insert(m, value, m->globals, SN_NO_VALUE);
  sn_insert(m, make(SN_OP_FADD, value, 2), m->globals, SN_NO_VALUE);
  sn_compact(m, &spare);
  forget();
  CHECK_EQ(probe_count_uses(m, sn_first_instr(m, m->globals)), 2);
  CHECK_STR(seen(), "sn_instr.first_use 1/0; sn_src.next_use 2/0; ");
}

TEST(a_field_that_is_seldom_read_is_cold) {
  json_t *layouts = json_loads(
      "[{\"name\": \"s\", \"size\": 16, \"fields\": [{\"name\": \"hot\", \"offset\": 0, \"size\": "
      "4},"
      "{\"name\": \"warm\", \"offset\": 4, \"size\": 4}, {\"name\": \"cold\", \"offset\": 8, "
      "\"size\": 4}, {\"name\": \"new\", \"offset\": 12, \"size\": 4}]}]",
      0, NULL);
  json_t *spans =
      json_loads("[[\"s\", 0, 4, 95, 0], [\"s\", 0, 8, 5, 1], [\"s\", 8, 4, 4, 900]]", 0, NULL);
  heat_add_spans(layouts, "pass", spans);
  heat_conclude(layouts);
  FOR_EACH (field, json_object_get(json_array_get(layouts, 0), "fields")) {
    CHECK_EQ(get_integer(field, "reads"), ((int[]){100, 5, 4, 0})[field_index]);
    CHECK_EQ(get_flag(field, "is_cold"), field_index >= 2);
  }
  json_decref(spans);
  json_decref(layouts);
}

static json_t *heat_of(json_t *layouts, const struct corpus *corpus, struct error *error) {
  struct worker worker = {.argv = (const char *[]){WORKER, NULL}, .timeout_seconds = 60};
  return heat_add(layouts, &worker, corpus, error);
}

TEST(the_worker_counts_the_same_each_time_and_only_for_its_own_structs) {
  struct corpus corpus;
  struct error error;
  CHECK(corpus_open(&corpus, (const char *[]){"shaders"}, 1, &error));
  corpus_keep_shard(&corpus, 1, 10);
  json_t *layouts[] = {read_layouts(), read_layouts(), read_layouts()};
  for (size_t i = 0; i < 2; i++) {
    json_t *records = heat_of(layouts[i], &corpus, &error);
    CHECK(records);
    json_decref(records);
  }
  CHECK(json_equal(layouts[0], layouts[1]));
  const json_t *op = find_row(json_object_get(find_row(layouts[0], "sn_instr"), "fields"), "op");
  CHECK(get_integer(find_row(json_object_get(op, "passes"), "read-spirv"), "writes") > 0);
  CHECK(!get_flag(op, "is_cold"));
  json_array_remove(json_object_get(find_row(layouts[2], "sn_src"), "fields"), 0);
  CHECK(!heat_of(layouts[2], &corpus, &error));
  CHECK_CONTAINS(error.text, "built with another sn_src");
  for (size_t i = 0; i < COUNT_OF(layouts); i++)
    json_decref(layouts[i]);
  corpus_close(&corpus);
}
