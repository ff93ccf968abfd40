// Both sides go by the same rules. The first compile warms the side up and gives its output; it
// counts as a sample only where it is so slow that the side takes no turn.
#include "bench/peers/warm.h"

#include <math.h>

#include "bench/corpus/spirv.h"
#include "bench/corpus/survey.h"

struct side {
  struct worker *worker;
  bool is_peer;
  double first_ns;
  int64_t output_instructions;
  struct samples times;
};

// Releases the reply, and adds its times to `times`.
static bool take_reply(const struct side *side, json_t *reply, struct samples *times,
                       json_t *record) {
  bool good = reply_is_ok(reply);
  if (good) {
    samples_add_all(times, json_object_get(reply, "cpu_ns"));
  } else if (side->is_peer) {
    struct error cause;
    error_format(&cause, "spirv-opt %s: %s", get_text(reply, "status"), get_text(reply, "message"));
    record_fail(record, "skipped", cause.text);
  } else {
    record_accept(record, reply);
  }
  json_decref(reply);
  return good;
}

static bool warm_up(struct side *side, const struct bytes *module, json_t *record) {
  struct worker *worker = side->worker;
  struct samples first = {0};
  bool good = take_reply(side, worker_load(worker, module), &first, record) &&
              take_reply(side,
                         worker_ask(worker, json_pack("{s:s, s:i, s:b}", "request", "time",
                                                      "repetitions", 1, "output", true)),
                         &first, record);
  side->first_ns = fmax(1, samples_median(&first));
  side->output_instructions = spirv_body_instructions(worker->payload.data, worker->payload.size);
  samples_free(&first);
  return good;
}

static bool take_turn(struct side *side, int round, json_t *record) {
  int compiles = (int)fmax(1, fmin(WARM_TURN_COMPILES, WARM_TURN_NS / side->first_ns));
  if ((round + 1.0) * compiles * side->first_ns > WARM_BUDGET_NS)
    return true;
  return take_reply(side, worker_repeat(side->worker, "time", compiles), &side->times, record);
}

static double median_ns(const struct side *side) {
  return side->times.count ? fmax(1, samples_median(&side->times)) : side->first_ns;
}

void warm_compare(struct worker *sinter, struct worker *peer, int rounds,
                  const struct bytes *module, json_t *record) {
  struct side ours = {.worker = sinter};
  struct side theirs = {.worker = peer, .is_peer = true};
  bool good = warm_up(&ours, module, record) && warm_up(&theirs, module, record);
  for (int round = 0; good && round < rounds; round++)
    good = take_turn(&ours, round, record) && take_turn(&theirs, round, record);
  if (good) {
    set_integer(record, "sinter_ns", (int64_t)median_ns(&ours));
    set_integer(record, "peer_ns", (int64_t)median_ns(&theirs));
    set_number(record, "speed", median_ns(&theirs) / median_ns(&ours));
    set_integer(record, "sinter_instructions", ours.output_instructions);
    set_integer(record, "peer_instructions", theirs.output_instructions);
    // A module may have no function at all, and a ratio must stay positive.
    set_number(record, "size",
               fmax(1, (double)ours.output_instructions) /
                   fmax(1, (double)theirs.output_instructions));
  }
  samples_free(&ours.times);
  samples_free(&theirs.times);
}
