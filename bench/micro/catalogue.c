// Asks each helper program what it offers, and spells that out over orders and sizes.
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/micro/micro.h"
#include "bench/micro/sizes.h"
#include "bench/support/files.h"
#include "bench/worker/client.h"

static const struct helper {
  const char *program;
  const char *allocator;
} helpers[] = {
    {"sinter-micro", "arena"},
    {"sinter-micro-control", "control"},
    {"sinter-micro-gc", "gc"},
    {"sinter-micro-malloc", "malloc"},
    {"sinter-micro-jemalloc", "jemalloc"},
};

struct catalogue {
  regex_t filter;
  int64_t instructions[SIZES];
  json_t *operations; // for each, in order of appearance, an array of records
};

// Takes over the record.
static void add_if_chosen(struct catalogue *catalogue, json_t *record) {
  static const char *const parts[] = {"operation", "variant", "order", "size"};
  struct bytes name = {0};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    const char *part = get_text(record, parts[i]);
    if (i > 0 && *part)
      bytes_append(&name, "/", 1);
    bytes_append(&name, part, strlen(part));
  }
  if (regexec(&catalogue->filter, name.data, 0, NULL, 0) == 0) {
    const char *operation = get_text(record, "operation");
    if (!json_object_get(catalogue->operations, operation))
      json_object_set_new(catalogue->operations, operation, json_array());
    json_t *named = must(json_pack("{s:s}", "name", name.data));
    json_object_update(named, record);
    json_array_append_new(json_object_get(catalogue->operations, operation), named);
  }
  bytes_free(&name);
  json_decref(record);
}

static json_t *create_record(const struct worker *helper, const json_t *offer, size_t index) {
  json_t *record = must(json_object());
  copy_field(record, offer, "operation");
  copy_field(record, offer, "variant");
  copy_field(record, offer, "item");
  set_text(record, "helper", strrchr(helper->argv[0], '/') + 1);
  json_object_set_new(record, "request", json_pack("{s:i}", "index", (int)index));
  return record;
}

static void add_offer(struct catalogue *catalogue, const struct worker *helper, const json_t *offer,
                      size_t index) {
  if (!get_flag(offer, "has_sizes")) {
    add_if_chosen(catalogue, create_record(helper, offer, index));
    return;
  }
  for (int is_scattered = 0; is_scattered < 2; is_scattered++) {
    for (enum size size = 0; size < SIZES; size++) {
      if (!catalogue->instructions[size])
        continue;
      json_t *record = create_record(helper, offer, index);
      set_text(record, "order", is_scattered ? "scattered" : "sequential");
      set_text(record, "size", size_names[size]);
      copy_field(record, helper->hello, "allocator");
      json_t *request = json_object_get(record, "request");
      set_integer(request, "instructions", catalogue->instructions[size]);
      json_object_set_new(request, "is_scattered", json_boolean(is_scattered));
      add_if_chosen(catalogue, record);
    }
  }
}

// An allocator's program may lack its library. That stops only a run that asks for its benchmarks.
static bool can_do_without(struct catalogue *catalogue, const struct worker *worker,
                           const struct helper *helper, struct error *error) {
  if (helper == &helpers[0])
    return false;
  json_t *offer = must(json_pack("{s:s, s:s, s:b}", "operation", "allocate", "variant",
                                 helper->allocator, "has_sizes", true));
  size_t before = json_array_size(json_object_get(catalogue->operations, "allocate"));
  add_offer(catalogue, worker, offer, 0);
  json_decref(offer);
  return json_array_size(json_object_get(catalogue->operations, "allocate")) == before ||
         FAIL_WITH(error, "%s; install %s, or leave out allocate/%s by --filter", error->text,
                   strcmp(helper->allocator, "jemalloc") == 0 ? "the Debian package libjemalloc2"
                                                              : "Sinter again",
                   helper->allocator);
}

static bool add_helper(struct catalogue *catalogue, const struct helper *helper,
                       struct error *error) {
  char *relative = format_string("libexec/sinter/%s", helper->program);
  char *path = installed_path(relative);
  struct worker worker = {.argv = (const char *[]){path, NULL}, .timeout_seconds = 60};
  bool fine = worker_open(&worker, error);
  if (!fine)
    fine = can_do_without(catalogue, &worker, helper, error);
  else if (!has_text(worker.hello, "allocator", helper->allocator))
    fine = FAIL_WITH(error,
                     "%s should take its nodes from %s, and takes them from %s; unset "
                     "LD_PRELOAD, or install again",
                     path, helper->allocator, get_text(worker.hello, "allocator"));
  FOR_EACH (offer, fine ? json_object_get(worker.hello, "benchmarks") : NULL)
    add_offer(catalogue, &worker, offer, offer_index);
  worker_close(&worker);
  free(path);
  free(relative);
  return fine;
}

static json_t *list_chosen(struct catalogue *catalogue, struct error *error) {
  json_t *caches = caches_read(CACHES_FOLDER);
  int64_t memory_bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (enum size size = 0; size < SIZES; size++)
    catalogue->instructions[size] = size_instructions(caches, memory_bytes, size);
  json_decref(caches);
  for (size_t i = 0; i < COUNT_OF(helpers); i++)
    if (!add_helper(catalogue, &helpers[i], error))
      return NULL;
  json_t *chosen = must(json_array());
  const char *operation = NULL;
  json_t *records = NULL;
  json_object_foreach (catalogue->operations, operation, records)
    json_array_extend(chosen, records);
  return chosen;
}

json_t *micro_choose(const char *filter, struct error *error) {
  struct catalogue catalogue;
  json_t *chosen = NULL;
  char *shown = text_printable(filter ? filter : "");
  int fault =
      regcomp(&catalogue.filter, filter ? filter : "", REG_EXTENDED | REG_ICASE | REG_NOSUB);
  if (fault) {
    char cause[200];
    regerror(fault, &catalogue.filter, cause, sizeof cause);
    error_format(error, "the filter \"%.200s\" is not a regular expression: %s", shown, cause);
  } else {
    catalogue.operations = must(json_object());
    chosen = list_chosen(&catalogue, error);
    json_decref(catalogue.operations);
    regfree(&catalogue.filter);
  }
  if (chosen && !json_array_size(chosen)) {
    error_format(error,
                 "the filter \"%.200s\" matches no benchmark; `sinter-bench micro --list` "
                 "names them",
                 shown);
    json_decref(chosen);
    chosen = NULL;
  }
  free(shown);
  return chosen;
}
