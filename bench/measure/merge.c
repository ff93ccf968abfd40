// Totals are summed again from the shaders' records, by the code that sums a whole run. Only the
// costs by file and function, which no shader's record holds, are added shard by shard.
#include "bench/measure/merge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bench/measure/counts.h"
#include "bench/measure/run_file.h"
#include "bench/measure/summary.h"
#include "bench/support/memory.h"

struct part {
  const char *path;
  json_t *run;
};

static json_t *field_at(const struct part *part, const char *record, const char *key) {
  json_t *value = json_object_get(part->run, record);
  return key ? json_object_get(value, key) : value;
}

static int64_t shard_number(const struct part *part, const char *key) {
  return json_integer_value(field_at(part, "shard", key));
}

static bool load_part(struct part *part, const char *path, struct error *error) {
  *part = (struct part){path, run_file_load(path, error)};
  if (!part->run)
    return false;
  if (!field_at(part, "shard", NULL))
    return FAIL_WITH(error, "%s is a whole run; shards come from `run --shard K/N`", path);
  int64_t index = shard_number(part, "index");
  return (index >= 1 && index <= shard_number(part, "count")) ||
         FAIL_WITH(error, "%s: damaged: shard.index is not from 1 to shard.count", path);
}

static bool check_same(const struct part *first, const struct part *other, const char *record,
                       const char *key, const char *what, struct error *error) {
  const json_t *values[] = {field_at(first, record, key), field_at(other, record, key)};
  if (values[0] == values[1] || json_equal(values[0], values[1]))
    return true;
  char *texts[] = {json_dumps(values[0], JSON_ENCODE_ANY), json_dumps(values[1], JSON_ENCODE_ANY)};
  error_format(error, "%s and %s are not shards of one run: they differ in %s (%s against %s)",
               first->path, other->path, what, texts[0] ? texts[0] : "none",
               texts[1] ? texts[1] : "none");
  free(texts[0]);
  free(texts[1]);
  return false;
}

// Processors may differ, as they do in a pool of executors. The C library's code is counted.
static bool check_alike(const struct part *first, const struct part *other, struct error *error) {
  static const char *const shared[][3] = {
      {"build", "sha256", "the build"},
      {"shard", "count", "the number of shards"},
      {"shard", "names_sha256", "the names in their corpus"},
      {"counter", NULL, "the counting tool"},
      {"machine", "architecture", "the architecture"},
      {"machine", "glibc", "the version of glibc"},
  };
  const char *name = NULL;
  json_t *value = NULL;
  json_t *request = field_at(first, "shard", "request");
  json_object_foreach (request, name, value)
    if (!json_equal(value, json_object_get(field_at(other, "shard", "request"), name)))
      return FAIL_WITH(error,
                       "%s and %s are not shards of one run: they differ in the option \"%s\"",
                       first->path, other->path, name);
  for (size_t i = 0; i < COUNT_OF(shared); i++)
    if (!check_same(first, other, shared[i][0], shared[i][1], shared[i][2], error))
      return false;
  return check_same(first, other, "options", NULL, "their options", error);
}

static int by_index(const void *left, const void *right) {
  int64_t a = shard_number(left, "index");
  int64_t b = shard_number(right, "index");
  return a != b ? (a > b) - (a < b)
                : strcmp(((const struct part *)left)->path, ((const struct part *)right)->path);
}

// `parts` are sorted by index.
static bool check_complete(const struct part *parts, size_t count, struct error *error) {
  int64_t wanted = shard_number(parts, "count");
  for (size_t i = 1; i < count; i++)
    if (shard_number(&parts[i], "index") == shard_number(&parts[i - 1], "index"))
      return FAIL_WITH(error, "%s and %s are both shard %" PRId64 "/%" PRId64, parts[i - 1].path,
                       parts[i].path, shard_number(&parts[i], "index"), wanted);
  size_t present = 0;
  while (present < count && shard_number(&parts[present], "index") == (int64_t)present + 1)
    present++;
  return (int64_t)count == wanted ||
         FAIL_WITH(error, "shard %zu/%" PRId64 " is missing: only %zu of the %" PRId64 " are given",
                   present + 1, wanted, count, wanted);
}

static bool gather(const struct part *parts, size_t count, json_t *records, struct error *error) {
  json_t *owners = must(json_object());
  bool distinct = true;
  for (size_t i = 0; i < count; i++) {
    FOR_EACH (shader, field_at(&parts[i], "shaders", NULL)) {
      const char *name = get_text(shader, "name");
      if (json_object_get(owners, name))
        distinct = FAIL_WITH(error, "%s and %s both hold the shader %s",
                             parts[get_integer(owners, name)].path, parts[i].path, name);
      set_integer(owners, name, (int64_t)i);
      json_array_append(records, shader);
    }
  }
  json_decref(owners);
  return distinct && (json_array_size(records) || FAIL_WITH(error, "no shard holds a shader"));
}

// The first shard speaks for all in what they share, and holds the growth probes.
static json_t *join(const struct part *parts, size_t count, const json_t *records) {
  static const char *const opening[] = {"format", "version", "created", "build",
                                        "worker", "options", "machine"};
  json_t *run = must(json_object());
  for (size_t i = 0; i < COUNT_OF(opening); i++)
    copy_field(run, parts->run, opening[i]);
  json_t *shaders = in_name_order(records);
  summarise_run(run, shaders);
  for (size_t i = 0; i < count; i++)
    counts_add_sources(run, parts[i].run);
  copy_field(run, parts->run, "growth");
  json_t *structs = must(json_array());
  json_object_set_new(run, "structs", structs);
  for (size_t i = 0; i < count; i++) {
    FOR_EACH (layout, field_at(&parts[i], "structs", NULL))
      json_object_update(named_row(structs, get_text(layout, "name")), layout);
    copy_field(run, parts[i].run, "structs_error");
  }
  json_object_set_new(run, "shaders", shaders);
  return run;
}

json_t *merge_shards(const char *const *paths, size_t count, struct error *error) {
  struct part *parts = allocate(count, sizeof *parts);
  bool good = count > 0 || FAIL_WITH(error, "name the shards' run files");
  for (size_t i = 0; good && i < count; i++)
    good = load_part(&parts[i], paths[i], error) && check_alike(parts, &parts[i], error);
  if (good)
    qsort(parts, count, sizeof *parts, by_index);
  json_t *records = must(json_array());
  good = good && check_complete(parts, count, error) && gather(parts, count, records, error);
  json_t *run = good ? join(parts, count, records) : NULL;
  json_decref(records);
  for (size_t i = 0; i < count; i++)
    json_decref(parts[i].run);
  free(parts);
  return run;
}
