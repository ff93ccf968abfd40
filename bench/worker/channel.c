// Sends and receives framed messages over pipes, by a deadline.
#include "bench/worker/channel.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/clock.h"
#include "bench/support/process.h"

// A line or payload past this comes from a worker that has run wild.
enum { LARGEST_PART = 1 << 30 };

static bool ready(int descriptor, short events, int64_t deadline) {
  struct pollfd wanted = {.fd = descriptor, .events = events};
  while (monotonic_ns() < deadline)
    if (poll(&wanted, 1, poll_timeout(deadline)) > 0)
      return true;
  return false;
}

static enum channel_status write_all(int out, const char *data, size_t size, int64_t deadline) {
  while (size) {
    if (!ready(out, POLLOUT, deadline))
      return CHANNEL_TIMED_OUT;
    ssize_t written = write(out, data, size);
    if (written < 0 && errno != EAGAIN && errno != EINTR)
      return CHANNEL_CLOSED;
    if (written > 0) {
      data += written;
      size -= (size_t)written;
    }
  }
  return CHANNEL_OK;
}

enum channel_status channel_send(struct channel *channel, json_t *message,
                                 const struct bytes *payload, int64_t deadline) {
  if (payload && payload->size)
    set_integer(message, "payload", (int64_t)payload->size);
  char *line = must(json_dumps(message, JSON_COMPACT));
  size_t length = strlen(line);
  line[length] = '\n';
  enum channel_status status = write_all(channel->out, line, length + 1, deadline);
  free(line);
  if (status == CHANNEL_OK && payload)
    status = write_all(channel->out, payload->data, payload->size, deadline);
  return status;
}

static enum channel_status read_more(struct channel *channel, int64_t deadline) {
  if (!ready(channel->in, POLLIN, deadline))
    return CHANNEL_TIMED_OUT;
  char chunk[65536];
  ssize_t size = read(channel->in, chunk, sizeof chunk);
  if (size <= 0)
    return CHANNEL_CLOSED;
  bytes_append(&channel->pending, chunk, (size_t)size);
  return CHANNEL_OK;
}

// Reads until a whole line is pending, and gives its length with the newline.
static enum channel_status await_line(struct channel *channel, size_t *length, int64_t deadline) {
  const struct bytes *pending = &channel->pending;
  enum channel_status status = CHANNEL_OK;
  for (size_t seen = 0; status == CHANNEL_OK; status = read_more(channel, deadline)) {
    const char *end =
        seen < pending->size ? memchr(pending->data + seen, '\n', pending->size - seen) : NULL;
    if (end) {
      *length = (size_t)(end - pending->data) + 1;
      break;
    }
    seen = pending->size;
    if (seen > LARGEST_PART)
      return CHANNEL_GARBLED;
  }
  return status;
}

enum channel_status channel_receive(struct channel *channel, json_t **message,
                                    struct bytes *payload, int64_t deadline) {
  struct bytes *pending = &channel->pending;
  size_t length = 0;
  enum channel_status status = await_line(channel, &length, deadline);
  if (status != CHANNEL_OK)
    return status;
  json_t *parsed = json_loadb(pending->data, length, 0, NULL);
  uint64_t size = (uint64_t)get_integer(parsed, "payload");
  if (!json_is_object(parsed) || size > LARGEST_PART)
    status = CHANNEL_GARBLED;
  while (status == CHANNEL_OK && pending->size < length + size)
    status = read_more(channel, deadline);
  if (status != CHANNEL_OK) {
    json_decref(parsed);
    return status;
  }
  payload->size = 0;
  bytes_append(payload, pending->data + length, size);
  pending->size -= length + size;
  memmove(pending->data, pending->data + length + size, pending->size + 1);
  *message = parsed;
  return CHANNEL_OK;
}
