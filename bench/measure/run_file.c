// Checks a run against tables of its fields. Unknown fields pass, since a later writer may add any.
// The recursion follows the tables, so the input cannot deepen it.
#include "bench/measure/run_file.h"

#include <stdlib.h>

#include "bench/support/memory.h"
#include "bench/support/text.h"

// Rows are found by name in linear time, so the lists that are searched so must be short.
enum { LONGEST_SHORT_LIST = 1000 };

// If all the counts of a file sum to less than this, no reader's sum of some of them overflows.
#define LARGEST_SUM (INT64_C(1) << 60)

enum shape {
  TEXT,
  FLAG,
  NUMBER,
  COUNT,      // a whole number, 0 or more
  COUNTS,     // an array of counts
  PAIR,       // an array of two counts
  FIGURES,    // an object of counts
  RECORD,     // an object with `fields`
  RECORDS,    // an array of them
  LIST,       // the same, with distinct names
  SHORT_LIST, // the same, and at most LONGEST_SHORT_LIST
};

// A table ends with a field that has no name, and goes on in that one's `fields`, if any.
struct field {
  const char *name;
  const struct field *fields;
  enum shape shape;
  bool required;
};

#define MAY(name, shape)                                                                           \
  { name, NULL, shape, false }
#define MUST(name, shape)                                                                          \
  { name, NULL, shape, true }
#define MAY_HOLD(name, shape, fields)                                                              \
  { name, fields, shape, false }
#define MUST_HOLD(name, shape, fields)                                                             \
  { name, fields, shape, true }
#define TABLE(name, next, ...) static const struct field name[] = {__VA_ARGS__, {.fields = (next)}}

TABLE(costs, NULL, MAY("time_ns", COUNT), MAY("spread_ns", COUNT), MAY("allocations", COUNT),
      MAY("allocated_bytes", COUNT), MAY("peak_bytes", COUNT), MAY("instructions", COUNT),
      MAY("driver_instructions", COUNT), MAY("leaked_bytes", COUNT), MAY("simulated", FIGURES),
      MAY("hardware", FIGURES));
TABLE(source, NULL, MUST("name", TEXT), MUST("instructions", COUNT));
TABLE(sources, costs, MAY_HOLD("files", RECORDS, source), MAY_HOLD("functions", RECORDS, source));
TABLE(pass, sources, MUST("name", TEXT), MAY("runs", COUNT), MAY("unchanged_runs", COUNT));
TABLE(total, costs, MAY("median_time_ns", COUNT), MAY("median_peak_bytes", COUNT));
TABLE(node, NULL, MUST("name", TEXT), MAY("count", COUNT), MAY("bytes", COUNT));
TABLE(peak, NULL, MAY("pass", TEXT), MUST("peak_bytes", COUNT), MUST("held", FIGURES));
TABLE(entry_point, NULL, MAY("name", TEXT), MAY("stage", TEXT), MAY("statistics", FIGURES));
TABLE(shader, costs, MUST("name", TEXT), MUST("status", TEXT), MAY("folder", TEXT),
      MAY("message", TEXT), MAY("sha256", TEXT), MAY("output_sha256", TEXT),
      MAY("input_bytes", COUNT), MAY("body_instructions", COUNT), MAY("samples_ns", COUNTS),
      MAY_HOLD("passes", SHORT_LIST, pass), MAY_HOLD("nodes", SHORT_LIST, node),
      MAY("nodes_after", TEXT), MAY("node_alignment", COUNT), MAY_HOLD("peaks", RECORDS, peak),
      MAY_HOLD("entry_points", RECORDS, entry_point));
TABLE(build, NULL, MAY("revision", TEXT), MAY("dirty", FLAG), MAY("flags", TEXT),
      MAY("compiler", TEXT), MAY("sha256", TEXT));
TABLE(tool, NULL, MAY("name", TEXT), MAY("tool", TEXT), MAY("version", TEXT));
TABLE(options, NULL, MAY("target", TEXT), MAY("optimise", FLAG), MAY("passes", TEXT),
      MAY("repetitions", COUNT));
TABLE(machine, NULL, MAY("cpu", TEXT), MAY("cores", COUNT), MAY("memory_bytes", COUNT),
      MAY("architecture", TEXT), MAY("system", TEXT), MAY("kernel", TEXT), MAY("glibc", TEXT),
      MAY("load", NUMBER));
TABLE(corpus, NULL, MAY("sha256", TEXT), MAY("measured", COUNT), MAY("skipped", COUNT),
      MAY("failed", COUNT), MAY("input_bytes", COUNT), MAY("body_instructions", COUNT));
TABLE(code, NULL, MAY("entry_points", COUNT), MAY("statistics", FIGURES));
TABLE(layout, NULL, MUST("name", TEXT), MUST("size", COUNT), MAY("members", COUNT),
      MAY("holes", COUNT), MAY("hole_bytes", COUNT), MAY("padding", COUNT),
      MAY("unused_bits", COUNT));
TABLE(probed_pass, NULL, MUST("name", TEXT), MUST("instructions", PAIR));
TABLE(probe, NULL, MUST("name", TEXT), MAY("status", TEXT), MAY("message", TEXT),
      MAY("sizes", PAIR), MAY("instructions", PAIR), MAY("peak_bytes", PAIR),
      MAY_HOLD("passes", SHORT_LIST, probed_pass));
TABLE(shard, NULL, MUST("index", COUNT), MAY("names_sha256", TEXT), MUST("count", COUNT),
      MUST_HOLD("request", RECORD, options));
TABLE(run_fields, NULL, MUST_HOLD("shaders", LIST, shader), MUST_HOLD("passes", SHORT_LIST, pass),
      MUST_HOLD("total", RECORD, total), MUST_HOLD("corpus", RECORD, corpus),
      MUST_HOLD("options", RECORD, options), MAY("created", TEXT), MAY_HOLD("build", RECORD, build),
      MAY_HOLD("worker", RECORD, tool), MAY_HOLD("counter", RECORD, tool),
      MAY_HOLD("machine", RECORD, machine), MAY_HOLD("driver", RECORD, sources),
      MAY_HOLD("nodes", SHORT_LIST, node), MAY_HOLD("code", RECORD, code),
      MAY_HOLD("structs", SHORT_LIST, layout), MAY("structs_error", TEXT),
      MAY_HOLD("growth", SHORT_LIST, probe), MAY_HOLD("shard", RECORD, shard));

// On the way out of a fault, each level puts its step in front of the error: `.passes[2].runs is`.
struct checker {
  struct error *error;
  int64_t sum;
};

static bool check_record(struct checker *checker, const json_t *record, const struct field *field);

static bool check_count(struct checker *checker, const json_t *value) {
  int64_t count = json_integer_value(value);
  if (!json_is_integer(value))
    return FAIL_WITH(checker->error, " is not a whole number");
  if (count < 0 || count > LARGEST_SUM - checker->sum)
    return FAIL_WITH(checker->error, count < 0 ? " is negative" : " is too large to be true");
  checker->sum += count;
  return true;
}

static bool blame_name(struct checker *checker, const char *before, const char *name,
                       const char *after) {
  char *printable = text_printable(name);
  error_format(checker->error, "%s%.200s%s", before, printable, after);
  free(printable);
  return false;
}

static bool check_figures(struct checker *checker, json_t *figures) {
  if (!json_is_object(figures))
    return FAIL_WITH(checker->error, " is not an object");
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach (figures, name, value)
    if (!check_count(checker, value))
      return blame_name(checker, ".", name, checker->error->text);
  return true;
}

static bool check_names_differ(struct checker *checker, const json_t *list) {
  json_t *seen = must(json_object());
  const char *repeated = NULL;
  FOR_EACH (row, list) {
    if (json_object_get(seen, get_text(row, "name")))
      repeated = get_text(row, "name");
    json_object_set_new(seen, get_text(row, "name"), json_null());
  }
  json_decref(seen);
  return !repeated || blame_name(checker, " holds \"", repeated, "\" twice");
}

static bool check_array(struct checker *checker, const json_t *array, const struct field *field) {
  if (!json_is_array(array))
    return FAIL_WITH(checker->error, " is not an array");
  if (field->shape == PAIR && json_array_size(array) != 2)
    return FAIL_WITH(checker->error, " does not hold two numbers");
  if (field->shape == SHORT_LIST && json_array_size(array) > LONGEST_SHORT_LIST)
    return FAIL_WITH(checker->error, " has more than the limit of %d rows", LONGEST_SHORT_LIST);
  FOR_EACH (item, array)
    if (!(field->fields ? check_record(checker, item, field->fields) : check_count(checker, item)))
      return FAIL_WITH(checker->error, "[%zu]%s", item_index, checker->error->text);
  return (field->shape != LIST && field->shape != SHORT_LIST) || check_names_differ(checker, array);
}

static bool check_value(struct checker *checker, json_t *value, const struct field *field) {
  if (!value)
    return !field->required || FAIL_WITH(checker->error, " is missing");
  switch (field->shape) {
  case TEXT:
    return json_is_string(value) || FAIL_WITH(checker->error, " is not text");
  case FLAG:
    return json_is_boolean(value) || FAIL_WITH(checker->error, " is not true or false");
  case NUMBER:
    return json_is_number(value) || FAIL_WITH(checker->error, " is not a number");
  case COUNT:
    return check_count(checker, value);
  case FIGURES:
    return check_figures(checker, value);
  case RECORD:
    return check_record(checker, value, field->fields);
  default:
    return check_array(checker, value, field);
  }
}

static bool check_record(struct checker *checker, const json_t *record, const struct field *field) {
  if (!json_is_object(record))
    return FAIL_WITH(checker->error, " is not an object");
  for (; field; field = field->name ? field + 1 : field->fields)
    if (field->name && !check_value(checker, json_object_get(record, field->name), field))
      return FAIL_WITH(checker->error, ".%s%s", field->name, checker->error->text);
  return true;
}

bool run_file_check(const json_t *run, struct error *error) {
  return json_check_format(run, RUN_FORMAT, RUN_VERSION, error) &&
         (check_record(&(struct checker){error, 0}, run, run_fields) ||
          FAIL_WITH(error, "damaged: %s", error->text + 1));
}

json_t *run_file_load(const char *path, struct error *error) {
  json_t *run = json_load_document(path, RUN_FORMAT, RUN_VERSION, error);
  if (!run || run_file_check(run, error))
    return run;
  error_format(error, "%s: %s", path, error->text);
  json_decref(run);
  return NULL;
}
