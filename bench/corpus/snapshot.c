// Loads each shader once. Files are named by position, so that no two names can share a file.
#include "bench/corpus/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/corpus/survey.h"
#include "bench/support/files.h"
#include "bench/support/progress.h"

// Not file_write: nothing reads this folder yet, and a sync for each shader would be slow.
static bool store(const char *path, const struct bytes *module, struct error *error) {
  FILE *file = fopen(path, "wbe");
  bool written = file && (module->size == 0 || fwrite(module->data, module->size, 1, file) == 1);
  return (file && fclose(file) == 0 && written) ||
         FAIL_WITH(error, "cannot write %s: %s; TMPDIR names the folder for such copies", path,
                   strerror(errno));
}

static bool add_copy(struct snapshot *snapshot, const struct shader *source, struct bytes *key,
                     struct error *error) {
  struct corpus *corpus = &snapshot->corpus;
  struct shader copy = {.path = format_string("%s/%zu.spv", snapshot->scratch, corpus->count),
                        .name = must(strdup(source->name)),
                        .folder = must(strdup(source->folder))};
  json_t *record = must(json_object());
  struct bytes module = {0};
  bool stored = true;
  if (survey_load(source, &module, record)) {
    stored = store(copy.path, &module, error);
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

// A copy of a corpus is too large to leave behind. The sweeper outlives Ctrl-C in a session of its
// own, and wakes when this process ends in whatever way, since that closes the pipe.
static bool start_sweeper(struct snapshot *snapshot, struct error *error) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return FAIL_WITH(error, "cannot make a pipe: %s", strerror(errno));
  snapshot->sweeper = fork();
  if (snapshot->sweeper == 0) {
    setsid();
    dup2(ends[0], STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    char unused = 0;
    if (read(STDIN_FILENO, &unused, 1) == 0)
      scratch_remove(snapshot->scratch);
    _exit(0);
  }
  bool started =
      snapshot->sweeper > 0 || FAIL_WITH(error, "cannot start a process: %s", strerror(errno));
  close(ends[0]);
  snapshot->lifeline = ends[1];
  return started;
}

bool snapshot_take(struct snapshot *snapshot, const struct corpus *source, struct error *error) {
  *snapshot = (struct snapshot){.scratch = scratch_create(error)};
  if (!snapshot->scratch || !start_sweeper(snapshot, error))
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
  if (snapshot->scratch)
    scratch_remove(snapshot->scratch);
  if (snapshot->sweeper > 0 && kill(snapshot->sweeper, SIGKILL) == 0)
    waitpid(snapshot->sweeper, NULL, 0);
  if (snapshot->sweeper)
    close(snapshot->lifeline);
  *snapshot = (struct snapshot){0};
}
