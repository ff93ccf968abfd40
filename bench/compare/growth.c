// Compares how cost grows with the input, on the probes that both runs took at the same sizes.
#include "bench/compare/pairing.h"
#include "bench/support/memory.h"

enum { SMALL, LARGE };

static int64_t cost_at(const json_t *record, const char *key, size_t size) {
  return json_integer_value(json_array_get(json_object_get(record, key), size));
}

static double ratio_of(const json_t *probe, const char *key) {
  int64_t small = cost_at(probe, key, SMALL);
  return small ? (double)cost_at(probe, key, LARGE) / (double)small : 0;
}

// The pass whose cost on the large input rose most.
static void blame_pass(json_t *row, const json_t *const probes[SIDES]) {
  json_t *ledger = must(json_object());
  for (enum side side = BASE; side < SIDES; side++)
    FOR_EACH (pass, json_object_get(probes[side], "passes"))
      change_add(change_at(ledger, get_text(pass, "name")), side,
                 cost_at(pass, "instructions", LARGE));
  json_t *passes = changes_sorted(ledger);
  if (change_rise(json_array_get(passes, 0)) > 0)
    set_text(row, "pass", get_text(json_array_get(passes, 0), "name"));
  json_decref(passes);
}

static json_t *compare_figure(const json_t *const probes[SIDES], const char *key) {
  json_t *row = must(json_object());
  copy_field(row, probes[BASE], "name");
  set_number(row, "base", ratio_of(probes[BASE], key));
  set_number(row, "new", ratio_of(probes[NEW], key));
  json_object_set_new(
      row, "large",
      change_create(key, cost_at(probes[BASE], key, LARGE), cost_at(probes[NEW], key, LARGE)));
  return row;
}

void compare_growth(const struct pairing *pairing, json_t *result) {
  json_t *rows = must(json_array());
  FOR_EACH (base, pairing->shares_counts ? json_object_get(pairing->run[BASE], "growth") : NULL) {
    const json_t *new =
        find_row(json_object_get(pairing->run[NEW], "growth"), get_text(base, "name"));
    const json_t *probes[SIDES] = {base, new};
    if (!new || !json_object_get(base, "instructions"))
      continue;
    if (!json_object_get(new, "instructions")) {
      json_array_append_new(json_object_get(result, "lost"),
                            json_pack("{s:s+, s:s, s:s}", "name", "growth probe ",
                                      get_text(new, "name"), "status", get_text(new, "status"),
                                      "message", get_text(new, "message")));
    } else if (json_equal(json_object_get(base, "sizes"), json_object_get(new, "sizes"))) {
      json_t *row = compare_figure(probes, "instructions");
      blame_pass(row, probes);
      json_object_set_new(row, "peak_bytes", compare_figure(probes, "peak_bytes"));
      json_array_append_new(rows, row);
    }
  }
  json_object_set_new(result, "growth", changes_sorted(rows));
}
