// A worker gets an input's number over a socket and answers with its report. What it is busy with
// lies in shared memory, where it outlives a crash.
#include "bench/check/pool.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench/support/clock.h"
#include "bench/support/process.h"

enum { FAREWELL_SECONDS = 10 };

struct pool_worker {
  pid_t pid; // 0: not running
  int socket;
  bool busy;
  size_t index;
  int64_t deadline;
};

struct pool {
  const struct pool_job *job;
  size_t size;
  struct pool_worker *workers;
  struct activity *activities;
  struct pollfd *polls;
  struct check_report **early; // by input: a report that waits for earlier ones
  size_t assigned;
  size_t received;
};

static _Noreturn void serve(const struct pool_job *job, int socket, struct activity *activity) {
  struct checker checker;
  struct check_report report = {.verdict = VERDICT_FAIL};
  bool ready = checker_open(&checker, job->settings, activity, &report.text);
  for (size_t index; recv(socket, &index, sizeof index, 0) == sizeof index;) {
    if (ready)
      job->check(job->user, &checker, index, &report);
    if (send(socket, &report, sizeof report, MSG_NOSIGNAL) < 0)
      break;
  }
  if (ready)
    checker_close(&checker);
  _exit(EXIT_FINE);
}

static bool start(struct pool *pool, size_t slot, struct error *error) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    return FAIL_WITH(error, "cannot start a worker: %s", strerror(errno));
  (void)fflush(NULL);
  pool->activities[slot] = (struct activity){"starting"};
  pid_t pid = fork();
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(ends[0]);
    for (size_t i = 0; i < pool->size; i++)
      if (pool->workers[i].pid)
        close(pool->workers[i].socket);
    serve(pool->job, ends[1], &pool->activities[slot]);
  }
  int cause = errno;
  close(ends[1]);
  if (pid < 0) {
    close(ends[0]);
    return FAIL_WITH(error, "cannot start a worker: %s", strerror(cause));
  }
  pool->workers[slot] = (struct pool_worker){.pid = pid, .socket = ends[0]};
  return true;
}

static struct process_result stop(struct pool_worker *worker, double patience_seconds) {
  struct process_result result = {0};
  close(worker->socket);
  process_wait(worker->pid, deadline_after(patience_seconds), &result);
  worker->pid = 0;
  return result;
}

static bool assign(struct pool *pool, struct error *error) {
  for (size_t slot = 0; slot < pool->size && pool->assigned < pool->job->count; slot++) {
    struct pool_worker *worker = &pool->workers[slot];
    if (worker->busy)
      continue;
    if (!worker->pid && !start(pool, slot, error))
      return false;
    worker->busy = true;
    worker->index = pool->assigned++;
    worker->deadline = deadline_after(pool->job->timeout_seconds);
    // If the worker has gone, the wait for its report finds that out.
    (void)send(worker->socket, &worker->index, sizeof worker->index, MSG_NOSIGNAL);
  }
  return true;
}

static void collect(struct pool *pool, size_t slot, bool answered) {
  struct pool_worker *worker = &pool->workers[slot];
  struct check_report *report = allocate(1, sizeof *report);
  if (!answered || recv(worker->socket, report, sizeof *report, 0) != sizeof *report) {
    struct process_result result = stop(worker, answered ? FAREWELL_SECONDS : 0);
    struct error how;
    if (answered)
      process_describe(&result, &how);
    else
      error_format(&how, "took more than %g seconds", pool->job->timeout_seconds);
    *report = (struct check_report){.verdict = VERDICT_FAIL};
    error_format(&report->text, "the check %s, %.*s", how.text, (int)sizeof(struct activity),
                 pool->activities[slot].text);
  }
  worker->busy = false;
  pool->early[worker->index] = report;
  for (; pool->received < pool->job->count && pool->early[pool->received]; pool->received++) {
    pool->job->receive(pool->job->user, pool->received, pool->early[pool->received]);
    free(pool->early[pool->received]);
  }
}

static void await(struct pool *pool) {
  int64_t deadline = INT64_MAX;
  for (size_t slot = 0; slot < pool->size; slot++) {
    const struct pool_worker *worker = &pool->workers[slot];
    pool->polls[slot] = (struct pollfd){.fd = worker->busy ? worker->socket : -1, .events = POLLIN};
    if (worker->busy && worker->deadline < deadline)
      deadline = worker->deadline;
  }
  if (poll(pool->polls, pool->size, poll_timeout(deadline)) < 0)
    return;
  int64_t now = monotonic_ns();
  for (size_t slot = 0; slot < pool->size; slot++) {
    bool answered = pool->polls[slot].revents;
    if (pool->workers[slot].busy && (answered || now >= pool->workers[slot].deadline))
      collect(pool, slot, answered);
  }
}

bool pool_run(const struct pool_job *job, struct error *error) {
  size_t size = job->workers < job->count ? job->workers : job->count;
  if (!size)
    return true;
  void *shared = mmap(NULL, size * sizeof(struct activity), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  struct pool pool = {.job = job,
                      .size = size,
                      .workers = allocate(size, sizeof *pool.workers),
                      .activities = must(shared == MAP_FAILED ? NULL : shared),
                      .polls = allocate(size, sizeof *pool.polls),
                      .early = allocate(job->count, sizeof(struct check_report *))};
  while (pool.received < job->count && assign(&pool, error))
    await(&pool);
  for (size_t slot = 0; slot < size; slot++)
    if (pool.workers[slot].pid)
      stop(&pool.workers[slot], FAREWELL_SECONDS);
  for (size_t i = pool.received; i < job->count; i++)
    free(pool.early[i]);
  free((void *)pool.early);
  free(pool.polls);
  free(pool.workers);
  munmap(shared, size * sizeof(struct activity));
  return pool.received == job->count;
}
