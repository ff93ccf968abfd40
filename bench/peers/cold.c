// Chooses the cold figure's modules and times the command on them.
#include "bench/peers/cold.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/corpus/survey.h"
#include "bench/support/files.h"
#include "bench/support/process.h"

static bool is_large_enough(const json_t *record) {
  return get_integer(record, "body_instructions") >= COLD_LEAST_INSTRUCTIONS;
}

// Part of the hash is name enough, and lets more names fit on one command line.
static char *kept_path(const struct cold_meter *meter, const json_t *record) {
  return format_string("%s/%.16s.spv", meter->folder, get_text(record, "sha256"));
}

bool cold_keep(const struct cold_meter *meter, const struct bytes *module, const json_t *record,
               struct error *error) {
  char *path = kept_path(meter, record);
  bool kept = !is_large_enough(record) || file_write(path, module->data, module->size, error);
  free(path);
  return kept;
}

static double peer_ns_per_byte(const json_t *record) {
  return get_number(record, "peer_ns") / get_number(record, "input_bytes");
}

void cold_choose(const json_t *records) {
  struct samples rates = {0};
  FOR_EACH (record, records)
    if (record_is_measured(record))
      samples_add(&rates, peer_ns_per_byte(record));
  double limit = COLD_OUTLIER_FACTOR * samples_median(&rates);
  samples_free(&rates);
  FOR_EACH (record, records) {
    if (record_is_measured(record)) {
      bool chosen = is_large_enough(record) && peer_ns_per_byte(record) <= limit;
      json_object_set_new(record, "cold", json_boolean(chosen));
    }
  }
}

static bool time_process(const char *const *argv, double timeout_seconds, struct samples *times,
                         struct error *error) {
  struct process_result result;
  if (!process_run(argv, timeout_seconds, &result, error))
    return false;
  bool good = process_succeeded(&result);
  if (good) {
    samples_add(times, (double)result.cpu_ns);
  } else {
    process_describe(&result, error);
    error_format(error, "%s --stats %s: %.*s", argv[0], error->text,
                 (int)strcspn(result.messages.data, "\n"), result.messages.data);
  }
  process_result_free(&result);
  return good;
}

bool cold_measure(const struct cold_meter *meter, const json_t *records, json_t *group,
                  struct error *error) {
  const char **argv = allocate(json_array_size(records) + 7, sizeof *argv);
  argv[0] = meter->sinter;
  argv[1] = "--stats";
  size_t count = 0;
  json_t *cold = must(json_object());
  FOR_EACH (record, records) {
    if (get_flag(record, "cold")) {
      argv[2 + count++] = kept_path(meter, record);
      add_field(cold, record, "peer_ns");
    }
  }
  const char **option = argv + 2 + count;
  if (meter->passes) {
    *option++ = "--passes";
    *option++ = meter->passes;
  }
  if (meter->target) {
    *option++ = "--target";
    *option = meter->target;
  }
  struct samples times = {0};
  double timeout_seconds = fmin((double)count * meter->timeout_seconds, 1e9);
  bool good = true;
  for (int round = 0; good && count && round < meter->rounds; round++)
    good = time_process(argv, timeout_seconds, &times, error);
  if (good && count) {
    double sinter_ns = fmax(1, samples_median(&times));
    set_integer(cold, "modules", (int64_t)count);
    set_integer(cold, "sinter_ns", (int64_t)sinter_ns);
    set_number(cold, "speed", get_number(cold, "peer_ns") / sinter_ns);
    json_object_set(group, "cold", cold);
  }
  samples_free(&times);
  json_decref(cold);
  for (size_t i = 0; i < count; i++)
    free((char *)argv[2 + i]);
  free(argv);
  return good;
}
