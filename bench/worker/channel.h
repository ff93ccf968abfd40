// The framing of the worker protocol, which docs/formats.md defines: a message is one line of JSON,
// then as many raw bytes as its "payload" field says.
#ifndef BENCH_WORKER_CHANNEL_H
#define BENCH_WORKER_CHANNEL_H

#include "bench/support/json.h"
#include "bench/support/memory.h"

// Raised only when a field changes its meaning. New requests and fields leave it alone.
#define WORKER_PROTOCOL 1

// The label of Callgrind's dump of a compile's work outside its passes.
#define DRIVER_LABEL "(driver)"

#define NO_DEADLINE INT64_MAX

struct channel {
  int in;
  int out;              // must be non-blocking for a deadline to hold
  struct bytes pending; // read, but not yet part of a message
};

enum channel_status { CHANNEL_OK, CHANNEL_CLOSED, CHANNEL_TIMED_OUT, CHANNEL_GARBLED };

// Sets the message's "payload" field if there is one. `payload` may be null.
enum channel_status channel_send(struct channel *channel, json_t *message,
                                 const struct bytes *payload, int64_t deadline);

// On success the caller owns `*message`, and the payload replaces the contents of `payload`.
enum channel_status channel_receive(struct channel *channel, json_t **message,
                                    struct bytes *payload, int64_t deadline);

#endif
