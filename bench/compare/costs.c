// Adds up what compiling costs on each side, over the shaders that both compiled.
#include <string.h>

#include "bench/compare/compare.h"
#include "bench/compare/pairing.h"
#include "bench/support/memory.h"

// The object that `record` has under `key`, made if need be.
static json_t *ledger_at(json_t *record, const char *key) {
  if (!json_object_get(record, key))
    json_object_set_new(record, key, must(json_object()));
  return json_object_get(record, key);
}

static void add_figure(json_t *record, enum side side, const json_t *source, const char *key) {
  change_add(change_at(record, key), side, get_integer(source, key));
}

struct adder {
  const struct pairing *pairing;
  bool has_driver;
  bool has_simulation;
  bool has_hardware;
  json_t *passes; // a ledger
};

static void add_event_group(json_t *record, enum side side, const json_t *source, const char *key) {
  const char *name = NULL;
  json_t *count = NULL;
  json_object_foreach (json_object_get(source, key), name, count)
    change_add(change_at(ledger_at(record, key), name), side, json_integer_value(count));
}

static void add_events(const struct adder *adder, json_t *record, enum side side,
                       const json_t *source) {
  if (adder->has_simulation)
    add_event_group(record, side, source, "simulated");
  if (adder->has_hardware)
    add_event_group(record, side, source, "hardware");
}

static void add_instructions(json_t *pass, json_t *shader, enum side side, int64_t count) {
  change_add(pass, side, count);
  change_add(shader, side, count);
  change_add(change_at(ledger_at(pass, "shaders"), get_text(shader, "name")), side, count);
}

static void add_passes(const struct adder *adder, json_t *shader, enum side side,
                       const json_t *record) {
  FOR_EACH (row, json_object_get(record, "passes")) {
    json_t *pass = change_at(adder->passes, get_text(row, "name"));
    if (adder->pairing->shares_counts)
      add_instructions(pass, shader, side, get_integer(row, "instructions"));
    if (adder->pairing->shares_clocks)
      add_figure(pass, side, row, "time_ns");
    add_figure(pass, side, row, "peak_bytes");
    add_figure(pass, side, row, "allocated_bytes");
    add_figure(pass, side, row, "runs");
    add_events(adder, pass, side, row);
  }
  if (adder->has_driver)
    add_instructions(change_at(adder->passes, BETWEEN_PASSES), shader, side,
                     get_integer(record, "driver_instructions"));
}

static json_t *add_pair(const struct adder *adder, const struct pair *pair, json_t *result) {
  json_t *shader = change_create(get_text(pair->shader[BASE], "name"), 0, 0);
  for (enum side side = BASE; side < SIDES; side++) {
    const json_t *record = pair->shader[side];
    add_passes(adder, shader, side, record);
    add_events(adder, result, side, record);
    add_figure(shader, side, record, "peak_bytes");
    add_figure(result, side, record, "peak_bytes");
    // A leak in NEW is worth a finding even if BASE's worker could not look for one.
    if (json_object_get(pair->shader[NEW], "leaked_bytes"))
      add_figure(result, side, record, "leaked_bytes");
  }
  if (adder->pairing->shares_counts) {
    change_add(change_at(result, "instructions"), BASE, get_integer(shader, "base"));
    change_add(change_at(result, "instructions"), NEW, get_integer(shader, "new"));
  }
  return shader;
}

// A run keeps its costs by file and by function for the whole corpus only.
static json_t *compare_places(const struct pairing *pairing, const char *pass, const char *key) {
  json_t *ledger = must(json_object());
  bool is_known = pairing->is_whole && pairing->shares_counts &&
                  json_object_get(pairing->run[BASE], "passes") &&
                  json_object_get(pairing->run[NEW], "passes");
  for (enum side side = BASE; side < SIDES && is_known; side++) {
    const json_t *run = pairing->run[side];
    const json_t *row = strcmp(pass, BETWEEN_PASSES) == 0
                            ? json_object_get(run, "driver")
                            : find_row(json_object_get(run, "passes"), pass);
    FOR_EACH (place, json_object_get(row, key))
      change_add(change_at(ledger, get_text(place, "name")), side,
                 get_integer(place, "instructions"));
  }
  return changes_that_moved(ledger);
}

static void list_events(json_t *record) {
  static const char *const groups[] = {"simulated", "hardware"};
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    json_t *ledger = json_object_get(record, groups[i]);
    if (ledger)
      json_object_set_new(record, groups[i], changes_sorted(json_incref(ledger)));
  }
}

static json_t *finish_passes(const struct adder *adder) {
  json_t *passes = changes_sorted(adder->passes);
  FOR_EACH (pass, passes) {
    const char *name = get_text(pass, "name");
    json_object_set_new(pass, "shaders",
                        changes_that_moved(json_incref(ledger_at(pass, "shaders"))));
    json_object_set_new(pass, "files", compare_places(adder->pairing, name, "files"));
    json_object_set_new(pass, "functions", compare_places(adder->pairing, name, "functions"));
    list_events(pass);
  }
  return passes;
}

static json_t *compare_structs(const struct pairing *pairing) {
  json_t *structs = must(json_array());
  FOR_EACH (base, json_object_get(pairing->run[BASE], "structs")) {
    const char *name = get_text(base, "name");
    const json_t *new = find_row(json_object_get(pairing->run[NEW], "structs"), name);
    if (json_object_get(base, "size") && json_object_get(new, "size"))
      json_array_append_new(
          structs, change_create(name, get_integer(base, "size"), get_integer(new, "size")));
  }
  return changes_sorted(structs);
}

void compare_costs(const struct pairing *pairing, json_t *result) {
  struct adder adder = {
      .pairing = pairing,
      .has_driver = pairing->shares_counts && pairs_have(pairing, "driver_instructions"),
      .has_simulation = pairing->shares_counts && pairs_have(pairing, "simulated"),
      .has_hardware = pairing->shares_counts && pairs_have(pairing, "hardware"),
      .passes = must(json_object()),
  };
  json_t *shaders = must(json_array());
  for (size_t i = 0; i < pairing->count; i++)
    json_array_append_new(shaders, add_pair(&adder, &pairing->pairs[i], result));
  list_events(result);
  json_object_set_new(result, "passes", finish_passes(&adder));
  json_object_set_new(result, "shaders", changes_sorted(shaders));
  json_object_set_new(result, "structs", compare_structs(pairing));
}
