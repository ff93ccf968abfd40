// Fuzzes the worker's side of the protocol. An input is all that a client sends, and each request
// must get one well-formed reply. The linker puts a small module in place of whatever was loaded,
// since SPIR-V has a fuzzer of its own, and ends a request for a billion compiles early.
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/worker/requests.h"
#include "shaders/generate/axes.h"
#include "tools/fuzzing/fuzz.h"

enum { MOST_COMPILES = 12 };

static struct generated_module module;
static atomic_int compiles;
static struct channel channel;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
__typeof__(sinter_compile) __real_sinter_compile;

sinter_status __wrap_sinter_compile(sinter_context *context, const sinter_options *options,
                                    const void *input, size_t size) {
  (void)input;
  bool is_served = size && compiles++ < MOST_COMPILES;
  return __real_sinter_compile(context, options, module.words, is_served ? module.size : 0);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static enum exit_status serve_input(struct server *server, json_t *hello) {
  server->channel = channel;
  return server_serve(server, hello);
}

// Reads a file from its start, up to its end or to what is no message.
static size_t count_messages(int file, bool are_replies) {
  lseek(file, 0, SEEK_SET);
  struct channel reader = {.in = file};
  struct bytes payload = {0};
  size_t count = 0;
  for (json_t *message; channel_receive(&reader, &message, &payload, NO_DEADLINE) == CHANNEL_OK;
       json_decref(message)) {
    if (are_replies && (json_object_get(message, "note") || json_object_get(message, "protocol")))
      continue;
    if (are_replies && !has_text(message, "status", "ok") && !*get_text(message, "message"))
      fuzz_fail("a failure has no message");
    if (are_replies && has_text(message, "status", "fault"))
      fuzz_fail("%s", get_text(message, "message"));
    count++;
  }
  bytes_free(&payload);
  bytes_free(&reader.pending);
  close(file);
  return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!module.words)
    module = generate_axis(axis_at(0), 1);
  compiles = 0;
  channel = (struct channel){.in = open(fuzz_file(data, size), O_RDONLY),
                             .out = memfd_create("replies", 0)};
  serve_libsinter(serve_input);
  if (count_messages(channel.out, true) != count_messages(channel.in, false))
    fuzz_fail("requests and replies differ in number");
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return fuzz_mutate_json(data, size, max_size, seed);
}
