// The worker zeroes Callgrind's counts as a pass begins, and dumps them under its name as it ends.
#include "bench/scaling/counter.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/files.h"
#include "bench/support/process.h"

enum { SLOWDOWN = 50, MAX_DUMP_BYTES = 64 << 20 };

bool counter_open(struct counter *counter, const struct worker *native, struct error *error) {
  *counter = (struct counter){
      .argv = {"valgrind", "--tool=callgrind", "--quiet", NULL, native->argv[0]},
      .worker = {counter->argv, native->configuration, SLOWDOWN * native->timeout_seconds}};
  if (!process_require("valgrind", "valgrind", error))
    return false;
  counter->folder = scratch_create(error);
  if (!counter->folder)
    return false;
  counter->folder_option = format_string("--callgrind-out-file=%s/counts", counter->folder);
  counter->argv[3] = counter->folder_option;
  return worker_open(&counter->worker, error);
}

void counter_close(struct counter *counter) {
  worker_close(&counter->worker);
  if (counter->folder)
    scratch_remove(counter->folder);
  free(counter->folder_option);
}

static void add_dump(json_t *passes, char *text) {
  static const char trigger[] = "\ndesc: Trigger: Client Request: ";
  static const char summary[] = "\nsummary: ";
  char *name = strstr(text, trigger);
  const char *count = strstr(text, summary);
  if (!name || !count)
    return;
  int64_t instructions = strtoll(count + strlen(summary), NULL, 10);
  name += strlen(trigger);
  name[strcspn(name, "\n")] = '\0';
  json_t *pass = named_row(passes, name);
  set_integer(pass, "instructions", get_integer(pass, "instructions") + instructions);
}

// Reads and removes the dumps, which are counts.1, counts.2 and so on.
static json_t *collect_dumps(const char *folder) {
  json_t *passes = must(json_array());
  DIR *listing = opendir(folder);
  for (const struct dirent *entry; listing && (entry = readdir(listing));) {
    if (strncmp(entry->d_name, "counts.", strlen("counts.")) != 0)
      continue;
    char *path = format_string("%s/%s", folder, entry->d_name);
    struct bytes text = {0};
    struct error error;
    if (file_read(path, MAX_DUMP_BYTES, &text, &error) && text.size)
      add_dump(passes, text.data);
    unlink(path);
    bytes_free(&text);
    free(path);
  }
  if (listing)
    closedir(listing);
  return passes;
}

json_t *counter_count(struct counter *counter) {
  json_t *reply = worker_repeat(&counter->worker, "mark-passes", 1);
  json_t *passes = collect_dumps(counter->folder);
  if (reply_is_ok(reply) && json_array_size(passes) == 0) {
    set_text(reply, "status", "fault");
    set_text(reply, "message", "Callgrind wrote no counts");
  }
  json_object_set_new(reply, "passes", passes);
  return reply;
}
