// spirv-opt-worker LIBRARY: times `spirv-opt -O` in process, behind the worker protocol.
//
// The goals are set against a newer SPIRV-Tools than Debian's, and the build may need only Debian.
// So the library is loaded at run time, and the little of its C API that is used is declared here.
#include <dlfcn.h>

#include "bench/support/clock.h"
#include "bench/worker/server.h"

struct spv_binary {
  uint32_t *code;
  size_t word_count;
};

enum { SPV_SUCCESS = 0, SPV_MSG_ERROR = 2 }; // the levels below SPV_MSG_ERROR are worse

typedef void spv_consumer(int level, const char *source, const void *position, const char *text);

#define SPIRV_TOOLS_API(X)                                                                         \
  X(const char *, spvSoftwareVersionString, (void))                                                \
  X(bool, spvParseTargetEnv, (const char *, int *))                                                \
  X(void *, spvOptimizerOptionsCreate, (void))                                                     \
  X(void, spvOptimizerOptionsSetRunValidator, (void *, bool))                                      \
  X(void, spvOptimizerOptionsDestroy, (void *))                                                    \
  X(void *, spvOptimizerCreate, (int))                                                             \
  X(void, spvOptimizerSetMessageConsumer, (void *, spv_consumer *))                                \
  X(void, spvOptimizerRegisterPerformancePasses, (void *))                                         \
  X(int, spvOptimizerRun, (void *, const uint32_t *, size_t, struct spv_binary **, void *))        \
  X(void, spvOptimizerDestroy, (void *))                                                           \
  X(void, spvBinaryDestroy, (struct spv_binary *))

struct peer {
#define DECLARE(result, name, parameters) result(*name) parameters;
  SPIRV_TOOLS_API(DECLARE)
#undef DECLARE
  int environment;
  void *options;
};

// The API's message callback takes no user pointer.
static struct error first_error;

static void keep_first_error(int level, const char *source, const void *position,
                             const char *text) {
  (void)source;
  (void)position;
  if (level <= SPV_MSG_ERROR && !*first_error.text)
    error_format(&first_error, "%s", text);
}

static bool load_peer(const char *path, struct peer *peer, struct error *error) {
  void *library = dlopen(path, RTLD_NOW);
  if (!library)
    return FAIL_WITH(error, "%s", dlerror());
#define RESOLVE(result, name, parameters)                                                          \
  peer->name = (result(*) parameters)dlsym(library, #name);                                        \
  if (!peer->name)                                                                                 \
    return FAIL_WITH(error, "%s lacks %s", path, #name);
  SPIRV_TOOLS_API(RESOLVE)
#undef RESOLVE
  if (!peer->spvParseTargetEnv("spv1.6", &peer->environment))
    return FAIL_WITH(error, "%s does not know SPIR-V 1.6", path);
  peer->options = peer->spvOptimizerOptionsCreate();
  peer->spvOptimizerOptionsSetRunValidator(peer->options, false);
  return true;
}

static bool optimise(struct server *server, bool keep_output, int64_t *cpu_time, json_t *reply) {
  // A run uses up the optimiser's passes, so each needs a new one. Making it is not timed.
  const struct peer *peer = server->compiler;
  void *optimiser = peer->spvOptimizerCreate(peer->environment);
  peer->spvOptimizerSetMessageConsumer(optimiser, keep_first_error);
  peer->spvOptimizerRegisterPerformancePasses(optimiser);
  *first_error.text = '\0';

  struct spv_binary *output = NULL;
  int64_t start = cpu_ns();
  int result = peer->spvOptimizerRun(optimiser, (const uint32_t *)server->module.data,
                                     server->module.size / 4, &output, peer->options);
  *cpu_time = cpu_ns() - start;

  peer->spvOptimizerDestroy(optimiser);
  if (result != SPV_SUCCESS)
    return reply_fail(reply, "refused", *first_error.text ? first_error.text : "no reason given");
  if (keep_output)
    bytes_append(&server->output, output->code, 4 * output->word_count);
  peer->spvBinaryDestroy(output);
  return true;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    complain("takes the path of libSPIRV-Tools-opt.so; sinter-bench runs it");
    return EXIT_BROKEN;
  }
  struct peer peer = {0};
  struct error error;
  if (!load_peer(argv[1], &peer, &error))
    return give_up(&error);
  static const struct request_handler no_handlers[] = {{NULL, NULL}};
  struct server server = {.compile = optimise, .handlers = no_handlers, .compiler = &peer};
  json_t *hello = must(json_pack("{s:s}", "name", "spirv-opt"));
  set_text(hello, "version", peer.spvSoftwareVersionString());
  enum exit_status status = server_run(&server, hello);
  peer.spvOptimizerOptionsDestroy(peer.options);
  return status;
}
