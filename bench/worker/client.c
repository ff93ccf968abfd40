// Starts, questions, times out and restarts a worker process.
#include "bench/worker/client.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/clock.h"
#include "bench/support/process.h"

// Starting and ending are not compiles, so a short limit on those does not apply to them.
enum { STARTING_SECONDS = 60, ENDING_SECONDS = 5 };

bool reply_is_ok(const json_t *reply) {
  return has_text(reply, "status", "ok");
}

// A worker ends when its input does.
static struct process_result stop(struct worker *worker, double patience_seconds) {
  struct process_result result = {0};
  close(worker->channel.out);
  process_wait(worker->pid, deadline_after(patience_seconds), &result);
  close(worker->channel.in);
  bytes_free(&worker->channel.pending);
  worker->pid = 0;
  return result;
}

// Stops a worker that gave no answer, and makes up the reply that says why.
static json_t *abandon(struct worker *worker, enum channel_status status, double limit_seconds,
                       const json_t *last_pass) {
  struct process_result result = stop(worker, status == CHANNEL_CLOSED ? ENDING_SECONDS : 0);
  struct error cause;
  if (status == CHANNEL_TIMED_OUT)
    error_format(&cause, "gave no answer within %g s", limit_seconds);
  else if (status == CHANNEL_GARBLED)
    error_format(&cause, "sent something that is not the worker protocol");
  else
    process_describe(&result, &cause);
  error_format(&cause, "the worker %s%s%s", cause.text, last_pass ? " in " : "",
               get_text(last_pass, "name"));
  json_t *reply =
      must(json_pack("{s:s}", "status", status == CHANNEL_TIMED_OUT ? "hung" : "crashed"));
  set_text(reply, "message", cause.text);
  return reply;
}

// The sum of the magnitudes of all its numbers. Jansson bounds the depth.
static double weight_of(json_t *value) {
  double sum = fabs(json_number_value(value));
  const char *key = NULL;
  json_t *member = NULL;
  json_object_foreach (value, key, member)
    sum += weight_of(member);
  FOR_EACH (item, value)
    sum += weight_of(item);
  return sum;
}

// No measurement reaches 2^53, which in nanoseconds is 104 days. Refusing that here lets every
// reader add, subtract and convert a reply's figures without a check for overflow.
static json_t *refuse_wild_figures(json_t *reply) {
  if (weight_of(reply) < 0x1p53)
    return reply;
  json_decref(reply);
  return must(json_pack("{s:s, s:s}", "status", "fault", "message",
                        "the worker's figures are too large to be true"));
}

// Sends `request`, unless it is null, and returns the next message that is not a note.
static json_t *exchange(struct worker *worker, json_t *request, const struct bytes *payload,
                        double limit_seconds) {
  int64_t deadline = deadline_after(limit_seconds);
  enum channel_status status =
      request ? channel_send(&worker->channel, request, payload, deadline) : CHANNEL_OK;
  json_t *last_pass = NULL;
  json_t *reply = NULL;
  while (status == CHANNEL_OK && !reply) {
    json_t *message = NULL;
    status = channel_receive(&worker->channel, &message, &worker->payload, deadline);
    if (has_text(message, "note", "pass")) {
      json_decref(last_pass);
      last_pass = message;
    } else if (json_object_get(message, "note")) {
      json_decref(message);
    } else {
      reply = refuse_wild_figures(message);
    }
  }
  if (!reply)
    reply = abandon(worker, status, limit_seconds, last_pass);
  json_decref(last_pass);
  json_decref(request);
  return reply;
}

static bool spawn(struct worker *worker, struct error *error) {
  // Writing to a dead worker must be an error, not the end of the suite.
  signal(SIGPIPE, SIG_IGN);
  int requests[2] = {-1, -1};
  int replies[2] = {-1, -1};
  pid_t pid = 0;
  bool started =
      pipe2(requests, O_CLOEXEC) == 0 && pipe2(replies, O_CLOEXEC) == 0
          ? process_start(worker->argv, (int[]){requests[0], replies[1], INHERIT}, &pid, error)
          : FAIL_WITH(error, "cannot run %s: %s", worker->argv[0], strerror(errno));
  close(requests[0]);
  close(replies[1]);
  if (!started) {
    close(requests[1]);
    close(replies[0]);
    return false;
  }
  fcntl(requests[1], F_SETFL, O_NONBLOCK);
  worker->pid = pid;
  worker->channel = (struct channel){.in = replies[0], .out = requests[1]};
  return true;
}

static bool check_greeting(struct worker *worker, struct error *error) {
  json_decref(worker->hello);
  worker->hello = exchange(worker, NULL, NULL, STARTING_SECONDS);
  int64_t protocol = get_integer(worker->hello, "protocol");
  if (!worker->pid)
    return FAIL_WITH(error, "%s: %s as it started", worker->argv[0],
                     get_text(worker->hello, "message"));
  if (protocol < 1)
    return FAIL_WITH(error, "%s is not a worker: it names no protocol", worker->argv[0]);
  if (protocol > WORKER_PROTOCOL)
    return FAIL_WITH(error, "%s speaks protocol %" PRId64 ", newer than this sinter-bench's %d",
                     worker->argv[0], protocol, WORKER_PROTOCOL);
  return true;
}

static bool configure(struct worker *worker, struct error *error) {
  if (!worker->configuration)
    return true;
  json_t *request = must(json_deep_copy(worker->configuration));
  set_text(request, "request", "configure");
  json_t *reply = exchange(worker, request, NULL, STARTING_SECONDS);
  bool accepted = reply_is_ok(reply) || FAIL_WITH(error, "%s", get_text(reply, "message"));
  json_decref(reply);
  return accepted;
}

bool worker_open(struct worker *worker, struct error *error) {
  bool ready = spawn(worker, error) && check_greeting(worker, error) && configure(worker, error);
  if (!ready && worker->pid)
    stop(worker, ENDING_SECONDS);
  return ready;
}

void worker_close(struct worker *worker) {
  if (worker->pid)
    stop(worker, ENDING_SECONDS);
  json_decref(worker->hello);
  worker->hello = NULL;
  bytes_free(&worker->payload);
}

static json_t *ask(struct worker *worker, json_t *request, const struct bytes *payload) {
  struct error error;
  if (!worker->pid && !worker_open(worker, &error)) {
    json_decref(request);
    json_t *reply = must(json_pack("{s:s}", "status", "crashed"));
    set_text(reply, "message", error.text);
    return reply;
  }
  double compiles = fmax(1, get_number(request, "repetitions"));
  return exchange(worker, request, payload, fmin(compiles * worker->timeout_seconds, 1e9));
}

json_t *worker_load(struct worker *worker, const struct bytes *module) {
  return ask(worker, must(json_pack("{s:s}", "request", "load")), module);
}

json_t *worker_ask(struct worker *worker, json_t *request) {
  return ask(worker, must(request), NULL);
}

json_t *worker_repeat(struct worker *worker, const char *name, int repetitions) {
  return worker_ask(worker, json_pack("{s:s, s:i}", "request", name, "repetitions", repetitions));
}
