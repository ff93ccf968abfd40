// The database is the only record of progress, and is asked afresh before each piece of work. So an
// interrupted command resumes, and two at once pass over what the other has stored.
#include "bench/history/track.h"

#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "bench/history/ancestry.h"
#include "bench/history/store.h"
#include "bench/revision/key.h"
#include "bench/revision/results.h"
#include "bench/support/text.h"

// Stands for the series, which is known only after measuring. After a change of toolchain a commit
// is therefore measured again, and gives the new series its baseline.
static struct hash name_setup(const struct run_request *request, const struct snapshot *snapshot) {
  struct utsname system = {0};
  uname(&system);
  struct bytes key = {0};
  key_add(&key, snapshot->hash.text);
  key_add(&key, request->optimise ? "-O" : "-O0");
  key_add(&key, request->passes ? request->passes : "(default)");
  key_add(&key, system.machine);
  key_add(&key, gnu_get_libc_version());
  key_add_version(&key, "gcc");
  if (request->counts)
    key_add_version(&key, "valgrind");
  struct hash hash = hash_of(key.data, key.size);
  bytes_free(&key);
  return hash;
}

struct job {
  struct tracker *tracker;
  const struct revision *revision;
  const struct snapshot *snapshot;
  struct task task;
};

static bool ask_state(const struct job *job, const struct task *task, enum task_state *state,
                      struct error *error) {
  return store_task_state(job->tracker->database, task, state, NULL, error);
}

static bool measure_target(const struct job *job, const struct build *build, const char *target,
                           struct error *error) {
  struct task task = {job->task.commit, job->task.setup, target};
  enum task_state state = TASK_OPEN;
  if (!ask_state(job, &task, &state, error))
    return false;
  if (state == TASK_DONE)
    return true;
  struct run_request request = job->tracker->request;
  request.target = target;
  json_t *run = results_take(job->revision, build, &request, job->snapshot, true, error);
  if (!run)
    return FAIL_WITH(error, "cannot measure %s: %s", revision_label(job->revision).text,
                     error->text);
  size_t failed = (size_t)get_integer(json_object_get(run, "corpus"), "failed");
  if (failed)
    complain("%s failed at %s for %s; the run is stored with the rest",
             plural_label(failed, "shader").text, revision_label(job->revision).text, target);
  struct stored stored = {0};
  bool fine = store_run(job->tracker->database, &task, run, &stored, error);
  job->tracker->added += fine && stored.is_new;
  json_decref(run);
  return fine;
}

static bool measure_build(const struct job *job, const struct build *build, const json_t *targets,
                          struct error *error) {
  bool fine = true;
  FOR_EACH (target, targets) {
    const char *name = json_string_value(target);
    if (fine && name && (!job->task.target || strcmp(name, job->task.target) == 0))
      fine = measure_target(job, build, name, error);
  }
  return fine && store_finished(job->tracker->database, &job->task, error);
}

static bool build_and_measure(const struct job *job, struct error *error) {
  struct build build = {0};
  json_t *targets = NULL;
  enum build_outcome outcome =
      results_prepare(job->tracker->repository, job->revision, &build, &targets, error);
  bool fine = outcome == BUILD_DONE && measure_build(job, &build, targets, error);
  if (outcome == BUILD_FAILED) {
    struct error cause = *error;
    complain("%s", cause.text);
    fine = store_failure(job->tracker->database, job->task.commit, cause.text, error);
  }
  json_decref(targets);
  build_free(&build);
  return fine;
}

bool track_commits(struct tracker *tracker, const struct revision *commits, size_t count,
                   const struct snapshot *snapshot, struct error *error) {
  json_t *tips = must(json_array());
  for (size_t i = 0; i < count; i++)
    json_array_append_new(tips, json_string(commits[i].commit));
  bool fine = ancestry_record(tracker->database, tracker->repository, tips, error);
  json_decref(tips);
  struct hash setup = name_setup(&tracker->request, snapshot);
  for (size_t i = 0; fine && i < count; i++) {
    struct job job = {
        tracker, &commits[i], snapshot, {commits[i].commit, setup.text, tracker->request.target}};
    enum task_state state = TASK_OPEN;
    fine = ask_state(&job, &job.task, &state, error);
    if (fine && (state == TASK_OPEN || (state == TASK_DOES_NOT_BUILD && tracker->retry)))
      fine = run_require_tools(&tracker->request, error) && build_and_measure(&job, error);
    fine = fine && store_task_state(tracker->database, &job.task, &state, tracker->ids, error);
  }
  return fine;
}

bool track_check_run(const json_t *run, const char *path, struct error *error) {
  const json_t *build = json_object_get(run, "build");
  const char *advice = "say which commit it stands for with --as REVISION";
  if (!is_commit_hash(get_text(build, "revision")))
    return FAIL_WITH(error, "%s: the run names no commit; %s", path, advice);
  if (get_flag(build, "dirty"))
    return FAIL_WITH(error, "%s: the run is of a tree with uncommitted changes; %s", path, advice);
  return true;
}

static bool track_file(struct tracker *tracker, const char *path, const char *commit,
                       struct error *error) {
  struct stored stored = {0};
  json_t *run = run_file_load(path, error);
  bool fine =
      run && store_run(tracker->database, &(struct task){.commit = commit}, run, &stored, error);
  json_decref(run);
  if (!fine)
    return false;
  json_array_append_new(tracker->ids, json_integer(stored.id));
  tracker->added += stored.is_new;
  if (!stored.is_new) {
    char *name = text_printable(path);
    complain("%s: %.7s already has a run of this kind, which is kept", name, commit);
    free(name);
  }
  return true;
}

bool track_files(struct tracker *tracker, const char *const *paths, const json_t *commits,
                 struct error *error) {
  bool fine = !tracker->repository ||
              ancestry_record(tracker->database, tracker->repository, commits, error);
  FOR_EACH (commit, commits)
    if (fine && json_is_string(commit))
      fine = track_file(tracker, paths[commit_index], json_string_value(commit), error);
  json_t *unplaced = must(json_array());
  fine = fine && store_unplaced(tracker->database, unplaced, error);
  if (fine && json_array_size(unplaced))
    complain(
        "%s cannot be ordered or compared until `track` runs in a repository with their history",
        plural_label(json_array_size(unplaced), "stored commit").text);
  json_decref(unplaced);
  return fine;
}
