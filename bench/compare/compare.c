// Puts a comparison's document together.
#include "bench/compare/compare.h"

#include <stdlib.h>

#include "bench/clocks/clocks.h"
#include "bench/compare/gate.h"
#include "bench/compare/pairing.h"
#include "bench/layout/budgets.h"
#include "bench/layout/price.h"
#include "bench/support/memory.h"

static json_t *describe_side(const json_t *run) {
  json_t *side = must(json_object());
  copy_field(side, run, "build");
  copy_field(side, run, "worker");
  copy_field(side, run, "machine");
  copy_field(side, run, "corpus");
  return side;
}

// Returns whether `budgets` allow any of the growth.
static bool mark_budgeted(json_t *result, const json_t *budgets) {
  bool has_any = false;
  FOR_EACH (row, json_object_get(result, "structs")) {
    if (change_rise(row) > 0 &&
        budgets_allow(budgets, get_text(row, "name"), get_integer(row, "new"))) {
      json_object_set_new(row, "is_budgeted", json_true());
      has_any = true;
    }
  }
  return has_any;
}

// Structs that shrank are priced too, so that their saving does not hide a rise from elsewhere.
static void allow_for_budgeted(json_t *result, const struct priced_build builds[SIDES]) {
  json_t *structs = must(json_array());
  FOR_EACH (layout, builds[NEW].structs) {
    const json_t *row = find_row(json_object_get(result, "structs"), get_text(layout, "name"));
    if (get_flag(row, "is_budgeted") || change_rise(row) < 0)
      json_array_append(structs, layout);
  }
  json_t *rises = price_by_shader(&builds[BASE], &builds[NEW], structs);
  FOR_EACH (shader, json_object_get(result, "shaders")) {
    json_t *peak = json_object_get(shader, "peak_bytes");
    int64_t rise = get_integer(rises, get_text(shader, "name"));
    if (rise > 0) {
      set_integer(peak, "budgeted", rise);
      add_field(json_object_get(result, "peak_bytes"), peak, "budgeted");
    }
  }
  json_decref(rises);
  json_decref(structs);
}

static void price_structs(const struct pairing *pairing, const json_t *budgets, json_t *result) {
  json_t *shaders[SIDES];
  struct priced_build builds[SIDES];
  for (enum side side = BASE; side < SIDES; side++) {
    shaders[side] = must(json_array());
    for (size_t i = 0; i < pairing->count; i++)
      json_array_append(shaders[side], (json_t *)pairing->pairs[i].shader[side]);
    builds[side] =
        (struct priced_build){json_object_get(pairing->run[side], "structs"), shaders[side]};
  }
  price_add(result, &builds[BASE], &builds[NEW], NULL);
  if (mark_budgeted(result, budgets))
    allow_for_budgeted(result, builds);
  json_decref(shaders[BASE]);
  json_decref(shaders[NEW]);
}

json_t *compare_budgeted_runs(const json_t *base, const json_t *new, const json_t *budgets,
                              const struct thresholds *thresholds) {
  json_t *result = must(json_object());
  copy_field(result, json_object_get(new, "options"), "target");
  json_object_set_new(result, "base", describe_side(base));
  json_object_set_new(result, "new", describe_side(new));
  struct pairing pairing = pairing_create(base, new, result);
  check_conditions(&pairing, result);
  compare_costs(&pairing, result);
  price_structs(&pairing, budgets, result);
  compare_growth(&pairing, result);
  compare_code(&pairing, result);
  json_t *stored = pairing.shares_clocks ? clocks_from_runs(base, new) : NULL;
  json_object_set_new(result, "clocks", must(json_pack("{s:o*}", "stored", stored)));
  gate_judge(result, thresholds);
  pairing_free(&pairing);
  return result;
}

json_t *compare_runs(const json_t *base, const json_t *new, const struct thresholds *thresholds) {
  return compare_budgeted_runs(base, new, NULL, thresholds);
}

json_t *compare_lost_target(const char *target) {
  json_t *result = must(json_pack("{s:s, s:i, s:[{s:s, s:s, s:s}]}", "target", target, "shared", 0,
                                  "lost", "name", "every shader", "status", "unsupported",
                                  "message", "NEW lacks this target"));
  struct thresholds thresholds = thresholds_default();
  gate_judge(result, &thresholds);
  return result;
}

bool comparison_failed(const json_t *comparison) {
  return has_text(comparison, "verdict", "fail");
}

json_t *comparison_create(const char *base_label, const char *new_label, json_t *targets) {
  const json_t *headline = json_array_get(targets, 0);
  FOR_EACH (target, targets)
    if (comparison_failed(target) && !comparison_failed(headline))
      headline = target;
  json_t *comparison =
      must(json_pack("{s:s, s:i, s:s, s:s, s:{}, s:{}, s:o}", "format", COMPARISON_FORMAT,
                     "version", COMPARISON_VERSION, "verdict", get_text(headline, "verdict"),
                     "summary", get_text(headline, "summary"), "base", "new", "targets", targets));
  if (json_array_size(targets) > 1) {
    char *summary =
        comparison_failed(headline)
            ? format_string("%s: %s", get_text(headline, "target"), get_text(headline, "summary"))
            : format_string("no regression on any of %zu targets", json_array_size(targets));
    set_text(comparison, "summary", summary);
    free(summary);
  }
  set_text(json_object_get(comparison, "base"), "label", base_label);
  set_text(json_object_get(comparison, "new"), "label", new_label);
  return comparison;
}
