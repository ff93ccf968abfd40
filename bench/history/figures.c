// Reduces a run to named numbers.
#include "bench/history/figures.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "bench/corpus/survey.h"
#include "bench/history/metric.h"
#include "bench/support/memory.h"

// Adds `value`, if it was measured, to the figure whose name is in two parts.
static void add_figure(json_t *figures, const char *kind, const char *subject,
                       const json_t *value) {
  if (!json_is_integer(value))
    return;
  char *name = format_string("%s%s", kind, subject);
  uint64_t sum = (uint64_t)get_integer(figures, name) + (uint64_t)json_integer_value(value);
  set_integer(figures, name, (int64_t)sum);
  free(name);
}

static void add_passes(json_t *figures, const char *kind, const json_t *shader, const char *field) {
  FOR_EACH (pass, json_object_get(shader, "passes"))
    add_figure(figures, kind, get_text(pass, "name"), json_object_get(pass, field));
}

static void add_memory(json_t *figures, const json_t *shader) {
  add_passes(figures, FIGURE_PASS_PEAK, shader, "peak_bytes");
  add_passes(figures, FIGURE_PASS_ALLOCATED, shader, "allocated_bytes");
}

json_t *figures_of(const json_t *run) {
  json_t *figures = metric_read_all(run);
  add_figure(figures, FIGURE_TIME, "", json_object_get(json_object_get(run, "total"), "time_ns"));
  FOR_EACH (shader, json_object_get(run, "shaders"))
    if (record_is_measured(shader))
      add_memory(figures, shader);
  return figures;
}

static int compare_texts(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

struct hash figures_coverage(const json_t *run) {
  const json_t *shaders = json_object_get(run, "shaders");
  const char **modules = allocate(json_array_size(shaders), sizeof *modules);
  size_t count = 0;
  FOR_EACH (shader, shaders)
    if (record_is_measured(shader))
      modules[count++] = get_text(shader, "sha256");
  qsort(modules, count, sizeof *modules, compare_texts);
  struct bytes text = {0};
  bytes_append(&text, "", 0);
  for (size_t i = 0; i < count; i++)
    bytes_append(&text, modules[i], strlen(modules[i]) + 1);
  struct hash hash = hash_of(text.data, text.size);
  bytes_free(&text);
  free(modules);
  return hash;
}

static bool counts_driver(const json_t *run) {
  return json_object_get(json_object_get(run, "total"), "driver_instructions") != NULL;
}

static void add_shader(json_t *figures, const json_t *shader, bool with_driver) {
  const json_t *driver = with_driver ? json_object_get(shader, "driver_instructions") : NULL;
  add_figure(figures, FIGURE_BETWEEN_PASSES, "", driver);
  add_figure(figures, "instructions", "", driver);
  add_figure(figures, "instructions", "", json_object_get(shader, "instructions"));
  add_figure(figures, "peak", "", json_object_get(shader, "peak_bytes"));
  add_passes(figures, "pass:", shader, "instructions");
  add_memory(figures, shader);
  FOR_EACH (entry, json_object_get(shader, "entry_points")) {
    json_t *statistics = json_object_get(entry, "statistics");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (statistics, name, value)
      add_figure(figures, "code:", name, value);
  }
}

json_t *figures_shared(const json_t *run, const json_t *other, json_t *left_out) {
  json_t *shared = must(json_object());
  FOR_EACH (shader, json_object_get(other, "shaders"))
    if (record_is_measured(shader))
      json_object_set_new(shared, get_text(shader, "sha256"), json_true());
  json_t *figures = must(json_object());
  FOR_EACH (shader, json_object_get(run, "shaders")) {
    if (!record_is_measured(shader))
      continue;
    if (json_object_get(shared, get_text(shader, "sha256")))
      add_shader(figures, shader, counts_driver(run) && counts_driver(other));
    else if (left_out)
      json_array_append_new(left_out, json_string(get_text(shader, "name")));
  }
  FOR_EACH (layout, json_object_get(run, "structs"))
    add_figure(figures, "struct:", get_text(layout, "name"), json_object_get(layout, "size"));
  json_decref(shared);
  return figures;
}

uint32_t figure_checksum(const char *name, int64_t value) {
  unsigned char bytes[8];
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = (unsigned char)((uint64_t)value >> (8 * i));
  return (uint32_t)crc32_z(crc32_z(0, (const Bytef *)name, strlen(name)), bytes, sizeof bytes);
}
