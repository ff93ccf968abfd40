// Loads each shader once. Files are named by position, so that no two names can share a file.
#include "bench/corpus/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "bench/corpus/survey.h"
#include "bench/support/progress.h"

static bool add_copy(struct snapshot *snapshot, const struct shader *source, struct bytes *key,
                     struct error *error) {
  struct corpus *corpus = &snapshot->corpus;
  struct shader copy = {.path = format_string("%s/%zu.spv", snapshot->scratch.path, corpus->count),
                        .name = must(strdup(source->name)),
                        .folder = must(strdup(source->folder))};
  json_t *record = must(json_object());
  struct bytes module = {0};
  bool stored = true;
  if (survey_load(source, &module, record)) {
    stored = scratch_write(copy.path, &module, error);
  } else {
    copy.status = must(strdup(get_text(record, "status")));
    copy.message = must(strdup(get_text(record, "message")));
  }
  const char *parts[] = {copy.name, copy.folder, get_text(record, "sha256"),
                         get_text(record, "status"), get_text(record, "message")};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    bytes_append(key, parts[i], strlen(parts[i]) + 1);
  corpus->shaders[corpus->count++] = copy;
  bytes_free(&module);
  json_decref(record);
  return stored;
}

bool snapshot_take(struct snapshot *snapshot, const struct corpus *source, struct error *error) {
  *snapshot = (struct snapshot){0};
  if (!scratch_open(&snapshot->scratch, error))
    return false;
  snapshot->corpus.shaders = allocate(source->count, sizeof *source->shaders);
  if (source->built_in)
    snapshot->corpus.built_in = must(strdup(source->built_in));
  struct bytes key = {0};
  bytes_append(&key, "", 0);
  bool stored = true;
  for (size_t i = 0; stored && i < source->count; i++) {
    progress_show(stderr, i, source->count, "reading the corpus");
    stored = add_copy(snapshot, &source->shaders[i], &key, error);
  }
  progress_clear(stderr);
  snapshot->hash = hash_of(key.data, key.size);
  bytes_free(&key);
  return stored;
}

bool snapshot_open(struct snapshot *snapshot, const char *const *paths, size_t count,
                   struct error *error) {
  *snapshot = (struct snapshot){0};
  struct corpus source;
  bool taken = corpus_open(&source, paths, count, error) && snapshot_take(snapshot, &source, error);
  corpus_close(&source);
  return taken;
}

void snapshot_close(struct snapshot *snapshot) {
  corpus_close(&snapshot->corpus);
  scratch_close(&snapshot->scratch);
  *snapshot = (struct snapshot){0};
}
