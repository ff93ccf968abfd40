// The fields of cache keys.
#include "bench/revision/key.h"

#include <string.h>

#include "bench/support/files.h"
#include "bench/support/hash.h"
#include "bench/support/process.h"

void key_add(struct bytes *key, const char *field) {
  bytes_append(key, field, strlen(field) + 1);
}

bool key_add_version(struct bytes *key, const char *program) {
  struct process_result result;
  struct error ignored;
  bool ran = process_run((const char *[]){"env", "LC_ALL=C", program, "--version", NULL}, 60,
                         &result, &ignored) &&
             process_succeeded(&result);
  if (ran)
    result.output.data[strcspn(result.output.data, "\n")] = '\0';
  key_add(key, ran ? result.output.data : "");
  process_result_free(&result);
  return ran;
}

void key_add_file(struct bytes *key, const char *path) {
  struct bytes contents = {0};
  struct error ignored;
  struct hash hash = {""};
  if (file_read(path, SIZE_MAX, &contents, &ignored))
    hash = hash_of(contents.data, contents.size);
  key_add(key, hash.text);
  bytes_free(&contents);
}
