// A dump is labelled with the pass that it covers. The worker's hooks are left out of it, so that a
// change to the worker moves no count.
#include "bench/count/tally.h"

#include <stdlib.h>
#include <string.h>

#include "bench/count/names.h"
#include "bench/support/memory.h"
#include "bench/worker/channel.h"

struct compile {
  const struct tally *tally;
  json_t *reply;
};

static void add_count(json_t *counts, const char *name, int64_t amount) {
  json_t *count = json_object_get(counts, name);
  if (count)
    json_integer_set(count, json_integer_value(count) + amount);
  else
    json_object_set_new_nocheck(counts, name, json_integer(amount));
}

static json_t *member(json_t *record, const char *key) {
  if (!json_object_get(record, key))
    json_object_set_new_nocheck(record, key, must(json_object()));
  return json_object_get(record, key);
}

static void add_costs(const struct tally *tally, json_t *record, const int64_t *costs) {
  add_count(record, "instructions", costs[EVENT_INSTRUCTIONS]);
  if (!tally->simulate)
    return;
  json_t *simulated = member(record, "simulated");
  add_count(simulated, "reads", costs[EVENT_READS]);
  add_count(simulated, "writes", costs[EVENT_WRITES]);
  add_count(simulated, "l1_misses",
            costs[EVENT_L1_FETCH_MISSES] + costs[EVENT_L1_READ_MISSES] +
                costs[EVENT_L1_WRITE_MISSES]);
  add_count(simulated, "l1_instruction_misses", costs[EVENT_L1_FETCH_MISSES]);
  add_count(simulated, "ll_misses",
            costs[EVENT_LL_FETCH_MISSES] + costs[EVENT_LL_READ_MISSES] +
                costs[EVENT_LL_WRITE_MISSES]);
  add_count(simulated, "branches", costs[EVENT_CONDITIONALS] + costs[EVENT_INDIRECTS]);
  add_count(simulated, "mispredicts",
            costs[EVENT_CONDITIONAL_MISSES] + costs[EVENT_INDIRECT_MISSES]);
}

static void add_to_profile(const struct tally *tally, const char *pass,
                           const struct dump_function *function) {
  json_t *record = member(tally->profile, pass);
  struct row_name name;
  name_function(function, &name);
  add_count(member(record, "functions"), name.text, function->costs[EVENT_INSTRUCTIONS]);
  json_t *files = member(record, "files");
  for (size_t i = 0; i < function->share_count; i++) {
    name_file(tally->root, function->object, function->shares[i].file, &name);
    add_count(files, name.text, function->shares[i].instructions);
  }
}

static bool is_hook(const struct tally *tally, const struct dump_function *function) {
  static const char folder[] = "bench/worker/";
  struct row_name name;
  name_file(tally->root, function->object, function->file, &name);
  return strncmp(name.text, folder, strlen(folder)) == 0;
}

static void add_function(void *user, const struct dump_function *function) {
  static const char request[] = "Client Request: ";
  const struct compile *compile = user;
  const struct tally *tally = compile->tally;
  if (strncmp(function->trigger, request, strlen(request)) != 0 || is_hook(tally, function))
    return;
  const char *pass = function->trigger + strlen(request);
  if (strcmp(pass, DRIVER_LABEL) == 0) {
    add_count(compile->reply, "driver_instructions", function->costs[EVENT_INSTRUCTIONS]);
  } else {
    add_costs(tally, compile->reply, function->costs);
    add_costs(tally, named_row(json_object_get(compile->reply, "passes"), pass), function->costs);
  }
  if (tally->profile)
    add_to_profile(tally, pass, function);
}

bool tally_compile(const struct tally *tally, char *dumps, json_t *reply, struct error *error) {
  json_object_set_new(reply, "passes", must(json_array()));
  struct compile compile = {tally, reply};
  if (!dump_read(dumps, add_function, &compile, error))
    return FAIL_WITH(error, "cannot read Callgrind's counts: %s", error->text);
  return get_integer(reply, "instructions") > 0 ||
         FAIL_WITH(error, "Callgrind wrote no counts; was the worker built with -DNVALGRIND?");
}

// ---- Profiles ----

static void add_counts(json_t *counts, json_t *others) {
  const char *name = NULL;
  json_t *count = NULL;
  json_object_foreach (others, name, count) {
    add_count(counts, name, json_integer_value(count));
  }
}

void profile_add(json_t *profile, json_t *other) {
  const char *pass = NULL;
  json_t *record = NULL;
  json_object_foreach (other, pass, record) {
    add_counts(member(member(profile, pass), "files"), member(record, "files"));
    add_counts(member(member(profile, pass), "functions"), member(record, "functions"));
  }
}

static json_t *describe_counts(json_t *counts) {
  json_t *rows = must(json_array());
  const char **names = sorted_keys(counts);
  for (const char **name = names; *name; name++) {
    json_t *row = must(json_object());
    set_text(row, "name", *name);
    set_integer(row, "instructions", get_integer(counts, *name));
    json_array_append_new(rows, row);
  }
  json_t *sorted = sorted_by(rows, "instructions", true);
  free(names);
  json_decref(rows);
  return sorted;
}

void profile_describe(json_t *profile, json_t *summary) {
  json_t *passes = must(json_array());
  json_object_set_new(summary, "passes", passes);
  const char **names = sorted_keys(profile);
  for (const char **name = names; *name; name++) {
    json_t *counts = json_object_get(profile, *name);
    json_t *record =
        strcmp(*name, DRIVER_LABEL) == 0 ? member(summary, "driver") : named_row(passes, *name);
    json_object_set_new(record, "files", describe_counts(member(counts, "files")));
    json_object_set_new(record, "functions", describe_counts(member(counts, "functions")));
  }
  free(names);
}
