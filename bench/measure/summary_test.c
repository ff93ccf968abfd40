// The order of the pass table, where shaders show different parts of the pipeline.
#include "bench/measure/summary.h"

#include "tools/testing/test.h"

// Each string is a shader's passes, a letter each, in the order of their first runs.
static const char *pipeline(const char *const *shaders) {
  json_t *records = json_array();
  for (; *shaders; shaders++) {
    json_t *passes = json_array();
    for (const char *pass = *shaders; *pass; pass++)
      named_row(passes, (char[]){*pass, '\0'});
    json_array_append_new(records, json_pack("{s:s, s:o}", "status", "ok", "passes", passes));
  }
  json_t *run = json_object();
  summarise_run(run, records);
  const char *order = "";
  FOR_EACH (pass, json_object_get(run, "passes"))
    order = test_format("%s%s", order, get_text(pass, "name"));
  json_decref(run);
  json_decref(records);
  return order;
}

TEST(passes_that_some_shaders_skip_find_their_place) {
  CHECK_STR(pipeline((const char *[]){"RcW", "RaW", "RbcW", "RabW", NULL}), "RabcW");
}

TEST(the_majority_settles_a_disagreement) {
  CHECK_STR(pipeline((const char *[]){"RbaW", "RabW", "RabW", NULL}), "RabW");
}
