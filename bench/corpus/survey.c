// Takes a corpus shader by shader, so that memory grows only by the records.
#include "bench/corpus/survey.h"

#include <stdlib.h>
#include <string.h>

#include "bench/corpus/input.h"
#include "bench/corpus/spirv.h"
#include "bench/support/hash.h"
#include "bench/support/progress.h"

void record_fail(json_t *record, const char *status, const char *message) {
  set_text(record, "status", status);
  set_text(record, "message", message);
}

bool record_accept(json_t *record, const json_t *reply) {
  if (has_text(reply, "status", "ok"))
    return true;
  bool skipped = has_text(reply, "status", "unsupported");
  record_fail(record, skipped ? "skipped" : get_text(reply, "status"), get_text(reply, "message"));
  return false;
}

bool record_is_measured(const json_t *record) {
  return has_text(record, "status", "ok");
}

bool record_is_skipped(const json_t *record) {
  return has_text(record, "status", "skipped");
}

bool survey_load(const struct shader *shader, struct bytes *module, json_t *record) {
  if (shader->status) {
    record_fail(record, shader->status, shader->message);
    return false;
  }
  if (shader->unreadable) {
    record_fail(record, "unreadable", strerror(shader->unreadable));
    return false;
  }
  struct error error;
  enum input_status status = input_load(shader->path, shader->root, module, &error);
  if (status != INPUT_LOADED) {
    // A file that the user named is meant as a shader, whatever it looks like.
    bool skipped = status == INPUT_INCLUDE && shader->root;
    record_fail(record, skipped ? "skipped" : "unreadable", error.text);
    return false;
  }
  set_text(record, "sha256", hash_of(module->data, module->size).text);
  set_integer(record, "input_bytes", (int64_t)module->size);
  set_integer(record, "body_instructions", spirv_body_instructions(module->data, module->size));
  return true;
}

json_t *survey(const struct corpus *corpus, survey_step *step, void *user) {
  json_t *records = must(json_array());
  for (size_t i = 0; i < corpus->count; i++) {
    const struct shader *shader = &corpus->shaders[i];
    json_t *record = must(json_object());
    set_text(record, "name", shader->name);
    set_text(record, "folder", shader->folder);
    set_text(record, "status", "ok");
    progress_show(stderr, i, corpus->count, get_text(record, "name"));
    struct bytes module = {0};
    if (survey_load(shader, &module, record))
      step(user, &module, record);
    bytes_free(&module);
    json_array_append_new(records, record);
  }
  progress_clear(stderr);
  return records;
}

static int compare_lines(const void *left, const void *right) {
  return memcmp(left, right, sizeof(struct hash));
}

// The hash of the modules' hashes, sorted, one on each line.
static struct hash hash_modules(const json_t *records) {
  struct bytes lines = {0};
  bytes_append(&lines, "", 0);
  FOR_EACH (record, records) {
    const char *hash = get_text(record, "sha256");
    if (strlen(hash) + 1 == sizeof(struct hash)) {
      bytes_append(&lines, hash, strlen(hash));
      bytes_append(&lines, "\n", 1);
    }
  }
  qsort(lines.data, lines.size / sizeof(struct hash), sizeof(struct hash), compare_lines);
  struct hash hash = hash_of(lines.data, lines.size);
  bytes_free(&lines);
  return hash;
}

json_t *survey_summarise(const json_t *records) {
  json_t *summary = must(json_pack("{s:s, s:i, s:i, s:i, s:i, s:i}", "sha256",
                                   hash_modules(records).text, "measured", 0, "skipped", 0,
                                   "failed", 0, "input_bytes", 0, "body_instructions", 0));
  FOR_EACH (record, records) {
    const char *outcome = record_is_measured(record)  ? "measured"
                          : record_is_skipped(record) ? "skipped"
                                                      : "failed";
    set_integer(summary, outcome, get_integer(summary, outcome) + 1);
    if (record_is_measured(record)) {
      add_field(summary, record, "input_bytes");
      add_field(summary, record, "body_instructions");
    }
  }
  return summary;
}

enum exit_status survey_exit_status(const json_t *summary) {
  return get_integer(summary, "failed") ? EXIT_FAILED : EXIT_FINE;
}
