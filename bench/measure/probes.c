// Generates the probes, and puts the two sizes of each into one record.
#include "bench/measure/probes.h"

#include <stdlib.h>
#include <strings.h>

#include "bench/corpus/survey.h"
#include "bench/measure/shader.h"
#include "shaders/generate/axes.h"

// A machine target takes about six times the instructions for the same module. Its probes are for
// the back end; those of spirv cover the optimiser at full size.
enum { FACTOR = 10, MACHINE_DIVISOR = 4 };

// Between them these give work to every pass of -O. Two runs compare only where sizes agree, so a
// probe keeps its size for good. The costliest come first, which keeps the cores evenly busy.
static const struct probe {
  const char *axis;
  uint32_t units;
} probes[] = {
    {"nested-returns", 100}, {"loops", 100},         {"call-sites", 160}, {"privates", 120},
    {"struct-size", 200},    {"functions", 100},     {"length", 500},     {"buffer-accesses", 200},
    {"switch-cases", 200},   {"indexed-array", 160}, {"debug-info", 100},
};

// Modules come in pairs: a probe at its smaller size, then at its larger.
enum { MODULE_COUNT = 2 * COUNT_OF(probes) };

static uint32_t units_of(const char *target, size_t index) {
  bool is_machine = *target && strcasecmp(target, "spirv") != 0;
  return probes[index / 2].units / (is_machine ? MACHINE_DIVISOR : 1) * (index % 2 ? FACTOR : 1);
}

static void generate(size_t index, const json_t *record, struct bytes *module) {
  struct generated_module made =
      generate_axis(axis_named(probes[index / 2].axis), (uint32_t)get_integer(record, "sizes"));
  bytes_append(module, made.words, made.size);
  free(made.words);
}

static json_t *inspect(struct worker *native, size_t index) {
  json_t *record = must(json_pack("{s:s, s:[]}", "status", "ok", "passes"));
  struct bytes module = {0};
  set_integer(record, "sizes", units_of(get_text(native->configuration, "target"), index));
  generate(index, record, &module);
  json_t *reply = worker_load(native, &module);
  if (reply_is_ok(reply)) {
    json_decref(reply);
    reply = worker_ask(native, json_pack("{s:s}", "request", "inspect"));
  }
  if (record_accept(record, reply))
    FOR_EACH (run, json_object_get(reply, "runs"))
      raise_field(record, run, "peak_bytes");
  json_decref(reply);
  bytes_free(&module);
  return record;
}

static bool load(void *records, size_t index, struct bytes *module) {
  if (!record_is_measured(json_array_get(records, index)) ||
      !record_is_measured(json_array_get(records, index ^ 1)))
    return false;
  generate(index, json_array_get(records, index), module);
  return true;
}

static void done(void *records, size_t index, const json_t *reply) {
  json_t *record = json_array_get(records, index);
  if (record_accept(record, reply))
    keep_with_passes(record, reply, "instructions");
}

static void set_pair(json_t *row, const json_t *small, const json_t *large, const char *key) {
  json_object_set_new(row, key,
                      must(json_pack("[I, I]", (json_int_t)get_integer(small, key),
                                     (json_int_t)get_integer(large, key))));
}

static void join(json_t *row, const json_t *small, const json_t *large) {
  const json_t *failed = record_is_measured(small) ? large : small;
  if (!record_accept(row, failed))
    return;
  set_pair(row, small, large, "sizes");
  set_pair(row, small, large, "instructions");
  set_pair(row, small, large, "peak_bytes");
  const json_t *sides[] = {json_object_get(small, "passes"), json_object_get(large, "passes")};
  json_t *passes = must(json_array());
  for (size_t i = 0; i < COUNT_OF(sides); i++) {
    FOR_EACH (pass, sides[i]) {
      const char *name = get_text(pass, "name");
      set_pair(named_row(passes, name), find_row(sides[0], name), find_row(sides[1], name),
               "instructions");
    }
  }
  json_object_set_new(row, "passes", passes);
}

json_t *probes_take(struct worker *native, const struct count_settings *settings,
                    struct error *error) {
  json_t *records = must(json_array());
  for (size_t i = 0; i < MODULE_COUNT; i++) {
    json_t *smaller = i % 2 ? json_array_get(records, i - 1) : NULL;
    bool is_lost = smaller && !record_is_measured(smaller);
    json_array_append_new(records, is_lost ? json_incref(smaller) : inspect(native, i));
  }
  struct count_settings plain = *settings;
  plain.simulate = false;
  plain.is_cold = true;
  json_t *profile =
      count_modules(&plain, &(struct count_job){MODULE_COUNT, records, load, done}, error);
  json_t *growth = profile ? must(json_array()) : NULL;
  for (size_t i = 0; growth && i < MODULE_COUNT; i += 2)
    join(named_row(growth, probes[i / 2].axis), json_array_get(records, i),
         json_array_get(records, i + 1));
  json_decref(profile);
  json_decref(records);
  return growth;
}

json_t *probes_describe(const char *target) {
  json_t *sizes = must(json_object());
  for (size_t i = 0; i < COUNT_OF(probes); i++)
    set_integer(sizes, probes[i].axis, units_of(target, 2 * i));
  return sizes;
}
