// Starts programs with posix_spawn, drains their output and reaps them by a deadline.
#include "bench/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/support/clock.h"

int poll_timeout(int64_t deadline) {
  int64_t left = deadline - monotonic_ns();
  if (left <= 0)
    return 0;
  return left / 1000000 < INT_MAX ? (int)(left / 1000000) + 1 : INT_MAX;
}

bool process_start(const char *const argv[], const int streams[3], pid_t *pid,
                   struct error *error) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; i++)
    if (streams[i] != INHERIT)
      posix_spawn_file_actions_adddup2(&actions, streams[i], i);

  // The suite ignores SIGPIPE, and an ignored signal would stay ignored across exec.
  posix_spawnattr_t attributes;
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGPIPE);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  int cause = posix_spawnp(pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return cause == 0 || FAIL_WITH(error, "cannot run %s: %s", argv[0], strerror(cause));
}

static int64_t timeval_ns(struct timeval time) {
  return (int64_t)time.tv_sec * 1000000000 + (int64_t)time.tv_usec * 1000;
}

void process_wait(pid_t pid, int64_t deadline, struct process_result *result) {
  // Callers wait once the process has closed its output, so this loop seldom turns twice.
  int status = 0;
  struct rusage usage = {0};
  bool killed = false;
  while (wait4(pid, &status, killed ? 0 : WNOHANG, &usage) == 0) {
    if (monotonic_ns() >= deadline)
      killed = kill(pid, SIGKILL) == 0;
    else
      usleep(500);
  }
  result->end = killed ? PROCESS_TIMED_OUT : WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED;
  result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  result->cpu_ns = timeval_ns(usage.ru_utime) + timeval_ns(usage.ru_stime);
}

// Reads both pipes to their end or the deadline. Neither may fill up while the other is awaited.
static void drain(int output, int messages, int64_t deadline, struct process_result *result) {
  struct pollfd pipes[2] = {{.fd = output, .events = POLLIN}, {.fd = messages, .events = POLLIN}};
  struct bytes *buffers[2] = {&result->output, &result->messages};
  while ((pipes[0].fd >= 0 || pipes[1].fd >= 0) && monotonic_ns() < deadline) {
    if (poll(pipes, 2, poll_timeout(deadline)) <= 0)
      continue;
    for (int i = 0; i < 2; i++) {
      if (!pipes[i].revents)
        continue;
      char chunk[65536];
      ssize_t size = read(pipes[i].fd, chunk, sizeof chunk);
      if (size > 0)
        bytes_append(buffers[i], chunk, (size_t)size);
      else
        pipes[i].fd = -1;
    }
  }
}

bool process_run(const char *const argv[], double timeout_seconds, struct process_result *result,
                 struct error *error) {
  *result = (struct process_result){0};
  int output[2] = {-1, -1};
  int messages[2] = {-1, -1};
  int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  pid_t pid = 0;
  bool started = nothing >= 0 && pipe2(output, O_CLOEXEC) == 0 && pipe2(messages, O_CLOEXEC) == 0
                     ? process_start(argv, (int[]){nothing, output[1], messages[1]}, &pid, error)
                     : FAIL_WITH(error, "cannot run %s: %s", argv[0], strerror(errno));
  close(nothing);
  close(output[1]);
  close(messages[1]);
  if (started) {
    int64_t deadline = deadline_after(timeout_seconds);
    bytes_append(&result->output, "", 0);
    bytes_append(&result->messages, "", 0);
    drain(output[0], messages[0], deadline, result);
    process_wait(pid, deadline, result);
  }
  close(output[0]);
  close(messages[0]);
  return started;
}

bool process_succeeded(const struct process_result *result) {
  return result->end == PROCESS_EXITED && result->code == 0;
}

void process_describe(const struct process_result *result, struct error *description) {
  if (result->end == PROCESS_TIMED_OUT)
    error_format(description, "ran past its time limit");
  else if (result->end == PROCESS_SIGNALLED)
    error_format(description, "crashed (%s)", strsignal(result->code));
  else
    error_format(description, "exited with status %d", result->code);
}

void process_result_free(struct process_result *result) {
  bytes_free(&result->output);
  bytes_free(&result->messages);
}

bool process_require(const char *program, const char *package, struct error *error) {
  struct process_result result;
  bool started = process_run((const char *[]){program, "--version", NULL}, 60, &result, error);
  process_result_free(&result);
  return started || FAIL_WITH(error, "%s; install the Debian package %s", error->text, package);
}
