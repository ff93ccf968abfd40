// Runs a revision's own tools/bazel in a bare environment, with a home and an output base of ours.
#include "bench/revision/workshop.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/revision/arguments.h"
#include "bench/revision/diagnosis.h"
#include "bench/support/files.h"

// Long enough to outlast the measuring between two builds of a bisection.
#define IDLE_OPTION "--max_idle_secs=60"

// With less room than this, a failure says nothing about the revision.
#define LEAST_FREE_BYTES (16 << 20)

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"

// Bazel refuses a path with a space, and reads other characters as Latin-1 or as shell syntax.
// For such a cache it works in the private folder that tools/bazel uses for the same reason.
static char *choose_folder(struct error *error) {
  char *folder = cache_folder("workshop", error);
  if (!folder || !folder[strspn(folder, PLAIN_CHARACTERS)])
    return folder;
  struct hash hash = hash_of(folder, strlen(folder));
  free(folder);
  char *parent = format_string("/var/tmp/sinter-%u", (unsigned)geteuid());
  struct stat status;
  bool is_ours = (mkdir(parent, 0700) == 0 || errno == EEXIST) && lstat(parent, &status) == 0 &&
                 S_ISDIR(status.st_mode) && status.st_uid == geteuid();
  folder = is_ours ? format_string("%s/workshop-%.16s", parent, hash.text) : NULL;
  if (!is_ours)
    error_format(error,
                 "%s is not this user's own folder; set SINTER_CACHE to a path of plain "
                 "letters and digits, which needs none",
                 parent);
  free(parent);
  return folder;
}

bool workshop_enter(struct workshop *workshop, struct error *error) {
  *workshop = (struct workshop){.folder = choose_folder(error), .lock = -1};
  if (!workshop->folder)
    return false;
  workshop->actions = format_string("%s/actions", workshop->folder);
  if (!cache_make_folders(workshop->actions, error))
    return false;
  workshop->lock = cache_lock(workshop->folder, LOCK_EX | LOCK_NB);
  if (workshop->lock < 0 && errno == EWOULDBLOCK) {
    fputs("waiting for another command's build...\n", stderr);
    workshop->lock = cache_lock(workshop->folder, LOCK_EX);
  }
  return workshop->lock >= 0 ||
         FAIL_WITH(error, "cannot lock %s: %s", workshop->folder, strerror(errno));
}

void workshop_leave(struct workshop *workshop) {
  if (workshop->lock >= 0)
    close(workshop->lock);
  free(workshop->folder);
  free(workshop->actions);
  *workshop = (struct workshop){.lock = -1};
}

// The server outlives us, so it may inherit no descriptor: not a lock, nor a pipe that our own
// caller waits on. The client must die with us, or it would build on while the sources change.
static _Noreturn void become_bazel(const char *const *line, const int streams[3], pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGPIPE, SIG_DFL);
  for (int i = 0; i < 3; i++)
    dup2(streams[i], i);
  closefrom(3);
  if (getppid() == parent)
    execvp(line[0], (char *const *)line);
  _exit(127);
}

// The exit status as a shell gives it, or -1 with errno set. Both files are appended to.
static int run_logged(const char *const *line, const char *output, const char *log) {
  const int appending = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC;
  const int streams[3] = {open("/dev/null", O_RDONLY | O_CLOEXEC), open(output, appending, 0666),
                          open(log, appending, 0666)};
  pid_t parent = getpid();
  pid_t child = streams[0] >= 0 && streams[1] >= 0 && streams[2] >= 0 ? fork() : -1;
  if (child == 0)
    become_bazel(line, streams, parent);
  int status = 0;
  bool ended = child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child;
  int cause = errno;
  for (int i = 0; i < 3; i++)
    if (streams[i] >= 0)
      close(streams[i]);
  errno = cause;
  return !ended ? -1 : WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static int run_bazel(const struct workshop *workshop, const char *const *command,
                     const char *const *rest, const char *output, const char *log) {
  static const char *const kept[] = {"PATH", "JAVA_HOME", "USER"};
  struct arguments line = {0};
  arguments_add(&line, LIST("env", "-i", "-C"));
  arguments_take(&line, format_string("%s/source", workshop->folder));
  for (size_t i = 0; i < COUNT_OF(kept); i++) {
    const char *value = getenv(kept[i]);
    if (value)
      arguments_take(&line, format_string("%s=%s", kept[i], value));
  }
  arguments_take(&line, format_string("HOME=%s/state", workshop->folder));
  arguments_take(&line, format_string("SINTER_OUTPUT_BASE=%s/state/output", workshop->folder));
  arguments_add(&line, LIST("tools/bazel", "--nohome_rc", IDLE_OPTION));
  arguments_add(&line, command);
  if (strcmp(command[0], "shutdown") != 0) {
    arguments_add(&line, LIST("--color=no", "--curses=no", "--noshow_progress"));
    arguments_take(&line, format_string("--disk_cache=%s", workshop->actions));
    arguments_add(&line, LIST("--experimental_guard_against_concurrent_changes"));
  }
  arguments_add(&line, rest);
  int status = run_logged(arguments_list(&line), output, log);
  int cause = errno;
  arguments_free(&line);
  errno = cause;
  return status;
}

static bool is_full(const char *path) {
  struct statvfs disk;
  return statvfs(path, &disk) == 0 && ((uint64_t)disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES ||
                                       (disk.f_files && !disk.f_favail));
}

// The answer of `bazel info` is the last line of its output.
static int locate_outputs(const struct workshop *workshop, const struct work_order *order,
                          char **outputs) {
  char *path = format_string("%s/state/answer", workshop->folder);
  unlink(path);
  int status = run_bazel(workshop, LIST("info", "bazel-bin"), order->flags, path, order->log);
  struct bytes answer = {0};
  struct error ignored;
  if (status == 0 && file_read(path, 1 << 20, &answer, &ignored) && answer.size) {
    const char *before = memrchr(answer.data, '\n', answer.size - 1);
    const char *last = before ? before + 1 : answer.data;
    *outputs = must(strndup(last, strcspn(last, "\n")));
  }
  bytes_free(&answer);
  free(path);
  return status;
}

static enum diagnosis attempt(const struct workshop *workshop, const struct work_order *order,
                              const char *state, char **outputs, struct error *error) {
  unlink(order->log);
  if (!cache_make_folders(state, error))
    return DIAGNOSIS_SET_UP;
  int status = run_bazel(workshop, LIST("build"), order->arguments, order->log, order->log);
  if (status == 0)
    status = locate_outputs(workshop, order, outputs);
  if (*outputs)
    return DIAGNOSIS_FINE;
  if (status < 0) {
    error_format(error, "cannot run Bazel with the log %s: %s", order->log, strerror(errno));
    return DIAGNOSIS_SET_UP;
  }
  if (is_full(workshop->folder) || is_full(order->log)) {
    error_format(error, "the disk that holds %s is full; make room, or set SINTER_CACHE",
                 is_full(order->log) ? order->log : workshop->folder);
    return DIAGNOSIS_SET_UP;
  }
  struct bytes log = {0};
  file_read(order->log, (size_t)1 << 30, &log, error);
  enum diagnosis diagnosis = diagnose(status, log.data ? log.data : "", error);
  error_format(error, "%s\n  the whole log is %s", error->text, order->log);
  bytes_free(&log);
  return diagnosis;
}

static enum diagnosis build_sources(const struct workshop *workshop, const struct work_order *order,
                                    char **outputs, struct error *error) {
  char *state = format_string("%s/state", workshop->folder);
  enum diagnosis diagnosis = attempt(workshop, order, state, outputs, error);
  if (diagnosis == DIAGNOSIS_STATE) {
    run_bazel(workshop, LIST("shutdown"), NULL, order->log, order->log);
    cache_remove(state);
    cache_remove(workshop->actions);
    diagnosis = attempt(workshop, order, state, outputs, error);
  }
  free(state);
  return diagnosis;
}

enum build_outcome workshop_build(const struct workshop *workshop, const struct work_order *order,
                                  char **outputs, struct error *error) {
  char *source = format_string("%s/source", workshop->folder);
  char *index = format_string("%s/index", workshop->folder);
  char *launcher = format_string("%s/tools/bazel", source);
  struct stat status;
  enum diagnosis diagnosis = DIAGNOSIS_SET_UP;
  *outputs = NULL;
  if (revision_check_out(order->repository, order->revision, source, index, error)) {
    if (stat(launcher, &status) == 0 && (status.st_mode & S_IXUSR)) {
      diagnosis = build_sources(workshop, order, outputs, error);
    } else {
      error_format(error, "it has no executable tools/bazel; is %s a checkout of Sinter?",
                   order->repository->root);
      diagnosis = DIAGNOSIS_SOURCES;
    }
  }
  free(launcher);
  free(index);
  free(source);
  return diagnosis == DIAGNOSIS_FINE      ? BUILD_DONE
         : diagnosis == DIAGNOSIS_SOURCES ? BUILD_FAILED
                                          : BUILD_BROKEN;
}
