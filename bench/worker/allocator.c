// The request "allocator": evidence of who serves the nodes. The dynamic linker says whose malloc
// libsinter calls. One compile then shows whether the nodes lie in blocks of malloc's, and whether
// glibc's or jemalloc's own account has risen by as much. strategy.c judges the reply.
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

#include "bench/worker/holdings.h"
#include "bench/worker/requests.h"

struct evidence {
  struct weight weight;
  int64_t backing_bytes;
};

static sinter_status gather(struct server *server, void *user) {
  struct evidence *evidence = user;
  const struct compiler *compiler = server->compiler;
  enum backing backing = find_malloc()->backing;
  int64_t before = bytes_taken_from(backing);
  sinter_status status = compile_module(server, NULL);
  evidence->backing_bytes = bytes_taken_from(backing) - before;
  evidence->weight = weigh(compiler->context);
  return status;
}

static void set_real_path(json_t *reply, const char *key, const char *path) {
  char *real = realpath(path, NULL);
  set_text(reply, key, real ? real : path);
  free(real);
}

// A library that cannot be preloaded draws only a warning from the dynamic linker.
static void describe_preload(json_t *reply) {
  const char *wanted = getenv("LD_PRELOAD");
  void *library = wanted && *wanted ? dlopen(wanted, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  struct link_map *map = NULL;
  if (library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0)
    set_real_path(reply, "preloaded", map->l_name);
}

void serve_allocator(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  const struct malloc_identity *identity = find_malloc();
  struct evidence evidence = {0};
  if (!run_isolated(server, gather, &evidence, reply))
    return;
  const struct weight *weight = &evidence.weight;
  bool is_accounted = evidence.backing_bytes >= weight->malloc_bytes;
  set_text(reply, "allocator", sinter_allocator());
  set_real_path(reply, "malloc_object", identity->object);
  describe_preload(reply);
  set_text(reply, "backing",
           weight->malloc_blocks ? backing_name(is_accounted ? identity->backing : BACKING_OTHER)
                                 : "none");
  set_integer(reply, "node_bytes", (int64_t)weight->heap.requested_bytes);
  set_integer(reply, "malloc_blocks", weight->malloc_blocks);
  set_integer(reply, "backing_bytes", evidence.backing_bytes);
  json_object_set_new(reply, "malloc_is_glibc", json_boolean(identity->is_glibc));
  json_object_set_new(reply, "knows_overhead",
                      json_boolean(identity->tells_sizes || identity->backing != BACKING_OTHER));
}
