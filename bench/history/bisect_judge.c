// Judges by one metric, or by the findings of compare's gate.
#include "bench/history/bisect_judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/compare/change.h"
#include "bench/compare/compare.h"
#include "bench/history/figures.h"
#include "bench/support/memory.h"
#include "bench/support/text.h"

void judge_focus(struct judge *judge, const json_t *good, const json_t *bad) {
  if (judge->metric)
    return;
  json_t *comparison = compare_runs(good, bad, &judge->thresholds);
  json_decref(judge->symptoms);
  judge->symptoms = json_incref(json_object_get(comparison, "findings"));
  json_decref(comparison);
}

// A probe that has come to hang or crash is reported among the lost shaders.
bool judge_needs_growth(const struct judge *judge) {
  FOR_EACH (symptom, judge->symptoms) {
    if (has_text(symptom, "kind", "growth") || has_text(symptom, "kind", "lost"))
      return true;
  }
  return false;
}

static bool is_about_time(const json_t *finding) {
  return has_text(finding, "kind", "instructions") || has_text(finding, "kind", "pass") ||
         has_text(finding, "kind", "shader");
}

// The gate reports one slowdown as the total's, a pass's or a shader's according to its size, and
// of several shaders or probes it names only the worst. So only other names tell findings apart.
static bool is_alike(const json_t *a, const json_t *b) {
  if (is_about_time(a))
    return is_about_time(b);
  bool has_own_name = has_text(a, "kind", "struct") || has_text(a, "kind", "code");
  return has_text(b, "kind", get_text(a, "kind")) &&
         (!has_own_name || has_text(b, "name", get_text(a, "name")));
}

// The worst finding that counts, or null.
static const json_t *find_symptom(const struct judge *judge, const json_t *comparison) {
  const json_t *findings = json_object_get(comparison, "findings");
  FOR_EACH (finding, findings) {
    FOR_EACH (symptom, judge->symptoms ? judge->symptoms : findings) {
      if (is_alike(finding, symptom))
        return finding;
    }
  }
  return NULL;
}

struct reading {
  bool is_known;
  int64_t before, after;
  int64_t total_before;
};

// Over what both runs measured, or a commit would look slow for compiling one more shader.
static struct reading read_both(const struct metric *metric, const json_t *base,
                                const json_t *new) {
  json_t *before = figures_shared(base, new, NULL);
  json_t *after = figures_shared(new, base, NULL);
  const char *proof = metric->kind == METRIC_PASS ? "instructions" : metric->name;
  struct reading reading = {json_object_get(before, proof) && json_object_get(after, proof),
                            get_integer(before, metric->name), get_integer(after, metric->name),
                            get_integer(before, "instructions")};
  json_decref(before);
  json_decref(after);
  return reading;
}

bool judge_is_worse(const struct judge *judge, const json_t *base, const json_t *new) {
  if (!judge->metric) {
    json_t *comparison = compare_runs(base, new, &judge->thresholds);
    bool is_worse = find_symptom(judge, comparison) != NULL;
    json_decref(comparison);
    return is_worse;
  }
  struct reading reading = read_both(judge->metric, base, new);
  double allowance = judge->percent < 0 ? metric_allowance(judge->metric, &judge->thresholds,
                                                           reading.before, reading.total_before)
                                        : fabs((double)reading.before) * judge->percent / 100;
  return reading.is_known &&
         (double)metric_worsening(judge->metric, reading.before, reading.after) > allowance;
}

static char *describe_change(const char *name, const char *unit, int64_t before, int64_t after) {
  if (before == 0)
    return format_string("%s: 0 -> %s%s", name, count_label(after).text, unit);
  return format_string("%s: %s -> %s%s (%+.2f%%)", name, count_label(before).text,
                       count_label(after).text, unit,
                       100 * (double)(after - before) / (double)before);
}

static char *describe_metric(const struct metric *metric, const json_t *base, const json_t *new) {
  struct reading reading = read_both(metric, base, new);
  return reading.is_known ? describe_change(metric->name, "", reading.before, reading.after)
                          : format_string("%s: not measured", metric->name);
}

char *judge_describe(const struct judge *judge, const json_t *base, const json_t *new) {
  if (judge->metric)
    return describe_metric(judge->metric, base, new);
  json_t *comparison = compare_runs(base, new, &judge->thresholds);
  const json_t *finding = find_symptom(judge, comparison);
  char *text = finding ? must(strdup(get_text(finding, "text")))
                       : describe_metric(&(struct metric){METRIC_INSTRUCTIONS, "instructions", ""},
                                         base, new);
  json_decref(comparison);
  return text;
}

static char *blame_instructions(const json_t *pass) {
  if (change_rise(pass) <= 0)
    return must(strdup("none; no pass executes more instructions"));
  char *text = describe_change(get_text(pass, "name"), " instructions", get_integer(pass, "base"),
                               get_integer(pass, "new"));
  const json_t *function = json_array_get(json_object_get(pass, "functions"), 0);
  if (change_rise(function) <= 0)
    return text;
  char *longer = format_string("%s, most in %s", text, get_text(function, "name"));
  free(text);
  return longer;
}

// The pass whose figure `key` rose most, or null.
static char *blame_memory(const json_t *passes, const char *key, const char *unit) {
  const json_t *worst = NULL;
  FOR_EACH (pass, passes)
    if (change_rise(json_object_get(pass, key)) > change_rise(json_object_get(worst, key)))
      worst = pass;
  const json_t *change = json_object_get(worst, key);
  return worst ? describe_change(get_text(worst, "name"), unit, get_integer(change, "base"),
                                 get_integer(change, "new"))
               : NULL;
}

static char *blame_peak(const json_t *passes) {
  char *text = blame_memory(passes, "allocated_bytes", " bytes allocated");
  if (!text)
    text = blame_memory(passes, "peak_bytes", " bytes at its peak");
  return text ? text : must(strdup("none; no pass needs more memory"));
}

static char *blame(const json_t *comparison, const char *kind, const char *name) {
  const json_t *passes = json_object_get(comparison, "passes");
  if (strcmp(kind, "pass") == 0)
    return blame_instructions(find_row(passes, name));
  if (strcmp(kind, "instructions") == 0 || strcmp(kind, "shader") == 0)
    return blame_instructions(json_array_get(passes, 0));
  if (strcmp(kind, "peak") == 0)
    return blame_peak(passes);
  const char *grower = get_text(find_row(json_object_get(comparison, "growth"), name), "pass");
  if (strcmp(kind, "growth") == 0 && *grower)
    return must(strdup(grower));
  return must(strdup("none; this is not measured pass by pass"));
}

char *judge_blame(const struct judge *judge, const json_t *base, const json_t *new) {
  static const char *const kinds[] = {[METRIC_INSTRUCTIONS] = "instructions",
                                      [METRIC_PASS] = "pass",
                                      [METRIC_PEAK] = "peak",
                                      [METRIC_CODE] = "code",
                                      [METRIC_STRUCT] = "struct"};
  json_t *comparison = compare_runs(base, new, &judge->thresholds);
  const json_t *finding = find_symptom(judge, comparison);
  char *text = judge->metric
                   ? blame(comparison, kinds[judge->metric->kind], judge->metric->subject)
                   : blame(comparison, get_text(finding, "kind"), get_text(finding, "name"));
  json_decref(comparison);
  return text;
}
