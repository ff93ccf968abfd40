// What a cache key needs to know about this machine's programs and libraries.
#ifndef BENCH_REVISION_KEY_H
#define BENCH_REVISION_KEY_H

#include "bench/support/memory.h"

// Appends a field and its end, so that no two lists of fields give one key.
void key_add(struct bytes *key, const char *field);

// Appends the first line of `program --version`. False: the program does not run.
bool key_add_version(struct bytes *key, const char *program);

// Appends the hash of a file's contents, or an empty field if it cannot be read.
void key_add_file(struct bytes *key, const char *path);

#endif
