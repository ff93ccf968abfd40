// A growing array of owned strings.
#include "bench/revision/arguments.h"

#include <stdlib.h>
#include <string.h>

void arguments_take(struct arguments *arguments, char *item) {
  arguments->items = (char **)grow((void *)arguments->items, arguments->count, sizeof(char *));
  arguments->items[arguments->count++] = item;
}

void arguments_add(struct arguments *arguments, const char *const *list) {
  for (; list && *list; list++)
    arguments_take(arguments, must(strdup(*list)));
}

const char *const *arguments_list(struct arguments *arguments) {
  arguments_take(arguments, NULL);
  arguments->count--;
  return (const char *const *)arguments->items;
}

void arguments_free(struct arguments *arguments) {
  for (size_t i = 0; i < arguments->count; i++)
    free(arguments->items[i]);
  free((void *)arguments->items);
  *arguments = (struct arguments){0};
}
