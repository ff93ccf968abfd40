// What holds for every machine target: its passes as names for `passes`, and its census.
#include <string.h>

#include "compiler/base/macros.h"
#include "compiler/include/sinter.h"
#include "tools/testing/test.h"

static const char shader[] = "sinter-ir 1 spirv 1.3\n"
                             "capability Shader\n"
                             "memory_model Logical, GLSL450\n"
                             "entry_point Vertex, %main, \"main\", %out, %in\n"
                             "%out: ptr<Output, f32> = variable [Location(0)]\n"
                             "%in: ptr<Input, f32> = variable [Location(0)]\n"
                             "function %main() {\n"
                             "%x: f32 = load %in\n"
                             "%y: f32 = fmul %x, %x\n"
                             "store %out, %y\n"
                             "return\n"
                             "}\n";

static sinter_context *context;
static const char *ran; // each pass, between commas
static sinter_node_count live[16], held[16];

__attribute__((destructor)) static void destroy_context(void) {
  sinter_context_destroy(context);
}

static void note_pass(void *user, const sinter_pass_report *report) {
  (void)user;
  ran = test_format("%s%s,", ran, report->name);
  memset(live, 0, sizeof live);
  memset(held, 0, sizeof held);
  sinter_count_nodes(context, live, SN_COUNT(live));
  sinter_count_held(context, held, SN_COUNT(held));
}

static sinter_status compile(const char *target, const char *passes) {
  sinter_observer observer = {.pass_end = note_pass};
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.target = target;
  options.passes = passes;
  options.observer = &observer;
  if (!context)
    context = sinter_context_create();
  ran = ",";
  return sinter_compile(context, &options, shader, strlen(shader));
}

static bool has_run(const char *pass) {
  return strstr(ran, test_format(",%s,", pass));
}

static sinter_node_count row(const sinter_node_count *rows, const char *type) {
  while (rows->type && strcmp(rows->type, type) != 0)
    rows++;
  return *rows;
}

static size_t times_listed(const char *name) {
  size_t times = 0;
  for (size_t i = 0; sinter_pass_name(i); i++)
    times += strcmp(sinter_pass_name(i), name) == 0;
  return times;
}

TEST(every_row_of_every_target_is_a_name_that_passes_takes) {
  CHECK_STR(sinter_target_name(1), "a6xx");
  CHECK_STR(sinter_target_name(2), "v3d");
  for (size_t i = 0; sinter_target_name(i); i++) {
    CHECK(compile(sinter_target_name(i), NULL) == SINTER_OK);
    for (char *name = strtok((char *)ran, ","); name; name = strtok(NULL, ",")) {
      if (!strstr(name, "read-") && !strstr(name, "write-") && times_listed(name) != 1)
        FAIL("%s is listed %zu times", name, times_listed(name));
    }
  }
}

TEST(a_list_without_machine_passes_runs_them_all) {
  CHECK(compile("a6xx", "dead-code") == SINTER_OK);
  CHECK(has_run("dead-machine-code") && has_run("schedule-latency") && has_run("spill"));
}

TEST(a_list_with_one_runs_the_named_and_the_needed) {
  CHECK(compile("a6xx", " Schedule-Latency , late-rules") == SINTER_OK);
  CHECK(has_run("late-rules") && has_run("schedule-latency") && has_run("assign-registers"));
  CHECK(!has_run("dead-machine-code") && !has_run("schedule-pressure"));
  CHECK(compile("a6xx", "select") == SINTER_OK);
  CHECK(has_run("repair-hazards") && !has_run("schedule-latency"));
}

TEST(a_machine_pass_is_wrong_usage_for_spirv) {
  CHECK(compile("spirv", "dead-code,spill") == SINTER_ERROR_USAGE);
  CHECK_STR(sinter_error(context), "\"spill\" is a pass of the target a6xx, not of spirv");
}

TEST(the_census_covers_the_machine_program_while_there_is_one) {
  CHECK(compile("a6xx", NULL) == SINTER_OK);
  CHECK(row(live, "sn_mblock").count == 1);
  CHECK(row(live, "sn_minstr").count >= 3 && row(live, "sn_operand").count >= 5);
  CHECK(row(live, "sn_minstr").bytes == 16 * row(live, "sn_minstr").count);
  CHECK(row(held, "sn_minstr").count > row(live, "sn_minstr").count);
  CHECK(!row(live, "sn_v3d_word").type);
  CHECK(compile("v3d", NULL) == SINTER_OK);
  CHECK(row(live, "sn_minstr").count && row(live, "sn_v3d_word").count >= 3);
  CHECK(row(held, "sn_v3d_word").count >= row(live, "sn_v3d_word").count);
  CHECK(compile("spirv", NULL) == SINTER_OK);
  CHECK(row(live, "sn_instr").count && !row(live, "sn_minstr").type);
}
