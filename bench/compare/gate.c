// Each check adds at most a few findings, so that the verdict stays short however much regressed.
// They run from the gravest kind to the least, and the first finding is the summary.
#include "bench/compare/gate.h"

#include <stdlib.h>

#include "bench/compare/change.h"
#include "bench/compare/code.h"
#include "bench/support/memory.h"

struct gate {
  const json_t *result;
  const struct thresholds *limits;
  json_t *findings;
};

static const json_t *part(const struct gate *gate, const char *key) {
  return json_object_get(gate->result, key);
}

// Takes over `text`.
static void add_finding(const struct gate *gate, const char *kind, const json_t *change,
                        char *text) {
  json_t *finding = must(json_pack("{s:s}", "kind", kind));
  copy_field(finding, change, "name");
  copy_field(finding, change, "base");
  copy_field(finding, change, "new");
  set_text(finding, "text", text);
  json_array_append_new(gate->findings, finding);
  free(text);
}

static struct label others_label(size_t count) {
  struct label label = {""};
  if (count > 1)
    snprintf(label.text, sizeof label.text, " (and %.20s more)",
             count_label((int64_t)count - 1).text);
  return label;
}

// A rise from nothing has no percentage.
static struct label rise_label(const json_t *change, const char *from_nothing) {
  struct label label = change_percent_label(change);
  if (!get_integer(change, "base"))
    snprintf(label.text, sizeof label.text, "%s", from_nothing);
  return label;
}

static void check_lost(const struct gate *gate) {
  const json_t *first = json_array_get(part(gate, "lost"), 0);
  if (first)
    add_finding(gate, "lost", first,
                format_string("%s%s no longer compiles: %s: %s", get_text(first, "name"),
                              others_label(json_array_size(part(gate, "lost"))).text,
                              get_text(first, "status"), get_text(first, "message")));
}

// Names the function, if one has over half of the pass's rise.
static char *describe_function(const json_t *pass) {
  const json_t *function = json_array_get(json_object_get(pass, "functions"), 0);
  return change_rise(function) > change_rise(pass) / 2
             ? format_string(", function %s", get_text(function, "name"))
             : format_string("%s", "");
}

static bool check_total(const struct gate *gate) {
  const json_t *total = part(gate, "instructions");
  if (change_percent(total) <= gate->limits->total_percent)
    return false;
  const json_t *pass = json_array_get(part(gate, "passes"), 0);
  char *function = describe_function(pass);
  add_finding(gate, "instructions", total,
              format_string("compile time regressed: %s instructions, %s in %s (%s)%s",
                            change_percent_label(total).text,
                            change_rise(pass) > change_rise(total) / 2 ? "mostly" : "first of all",
                            get_text(pass, "name"),
                            rise_label(pass, "which BASE does not run").text, function));
  free(function);
  return true;
}

// Work may move between passes, or to a new one, as long as the total gains by it.
static void check_passes(const struct gate *gate) {
  const json_t *total = part(gate, "instructions");
  if (change_percent(total) < -gate->limits->total_percent)
    return;
  double floor = get_number(total, "base") * gate->limits->pass_floor_percent / 100;
  FOR_EACH (pass, part(gate, "passes")) {
    if (!get_integer(pass, "base") || change_rise(pass) <= floor ||
        change_percent(pass) <= gate->limits->pass_percent)
      continue;
    char *function = describe_function(pass);
    add_finding(gate, "pass", pass,
                format_string("%s regressed: %s instructions%s", get_text(pass, "name"),
                              change_percent_label(pass).text, function));
    free(function);
  }
}

// A peak's "budgeted" bytes are the price of struct growth that NEW's budgets allow.
static double unbudgeted_rise(const json_t *change) {
  return change_rise(change) - get_number(change, "budgeted");
}

static double unbudgeted_percent(const json_t *change) {
  return get_number(change, "budgeted") > 0
             ? 100 * unbudgeted_rise(change) / get_number(change, "base")
             : change_percent(change);
}

// The shader whose figure rose by the largest share, of those past both limits. `key` is the
// figure's place in a shader's row, or null for the row itself.
static const json_t *worst_shader(const struct gate *gate, const char *key, double percent,
                                  double floor, size_t *count) {
  const json_t *worst = NULL;
  double worst_percent = percent;
  FOR_EACH (shader, part(gate, "shaders")) {
    const json_t *change = key ? json_object_get(shader, key) : shader;
    if (unbudgeted_percent(change) <= percent || unbudgeted_rise(change) <= floor)
      continue;
    ++*count;
    if (unbudgeted_percent(change) > worst_percent) {
      worst = shader;
      worst_percent = unbudgeted_percent(change);
    }
  }
  return worst;
}

// The pass in which this shader's count rose most.
static const char *pass_behind(const struct gate *gate, const json_t *shader) {
  const char *name = "";
  double most = 0;
  FOR_EACH (pass, part(gate, "passes")) {
    double rise = change_rise(find_row(json_object_get(pass, "shaders"), get_text(shader, "name")));
    if (rise > most) {
      most = rise;
      name = get_text(pass, "name");
    }
  }
  return name;
}

static void check_shaders(const struct gate *gate) {
  size_t count = 0;
  const json_t *shader = worst_shader(gate, NULL, gate->limits->shader_percent,
                                      gate->limits->shader_floor_instructions, &count);
  if (shader)
    add_finding(gate, "shader", shader,
                format_string("%s%s compiles more slowly: %s instructions, first of all in %s",
                              get_text(shader, "name"), others_label(count).text,
                              change_percent_label(shader).text, pass_behind(gate, shader)));
}

// A smaller fixed cost raises the ratio too, so the large input must also have become dearer.
static bool grows_faster(const struct gate *gate, const json_t *row) {
  return change_percent(row) > gate->limits->growth_percent &&
         change_percent(json_object_get(row, "large")) > gate->limits->growth_percent;
}

static void check_growth(const struct gate *gate) {
  FOR_EACH (row, part(gate, "growth")) {
    const json_t *memory = json_object_get(row, "peak_bytes");
    const json_t *worse = grows_faster(gate, row)      ? row
                          : grows_faster(gate, memory) ? memory
                                                       : NULL;
    if (!worse)
      continue;
    const char *pass = *get_text(row, "pass") ? get_text(row, "pass") : "compile time";
    add_finding(
        gate, "growth", worse,
        format_string("%s grows faster: ten times the input (%s) takes %s the %s, up from %s",
                      worse == row ? pass : "memory", get_text(row, "name"),
                      ratio_label(get_number(worse, "new")).text,
                      worse == row ? "instructions" : "bytes",
                      ratio_label(get_number(worse, "base")).text));
    return;
  }
}

static void check_leak(const struct gate *gate) {
  const json_t *leak = part(gate, "leaked_bytes");
  if (change_rise(leak) > gate->limits->leak_bytes)
    add_finding(gate, "leak", leak,
                format_string("memory leaks: compiling each shader once more keeps %s, up from %s",
                              bytes_label(get_number(leak, "new")).text,
                              bytes_label(get_number(leak, "base")).text));
}

static void check_structs(const struct gate *gate) {
  FOR_EACH (row, part(gate, "structs")) {
    if (change_rise(row) <= gate->limits->struct_bytes || get_flag(row, "is_budgeted"))
      continue;
    const json_t *price = find_row(part(gate, "prices"), get_text(row, "name"));
    add_finding(gate, "struct", row,
                format_string("%s grew from %.0f to %.0f bytes%s%s", get_text(row, "name"),
                              get_number(row, "base"), get_number(row, "new"), price ? "; " : "",
                              get_text(price, "text")));
  }
}

// Memory that a pass holds on to raises the peak of every later one, so blame goes by requests,
// and by peaks only where no pass asks for more.
static const char *pass_behind_peak(const struct gate *gate) {
  static const char *const keys[] = {"allocated_bytes", "peak_bytes"};
  const json_t *worst = NULL;
  for (size_t i = 0; i < COUNT_OF(keys) && !worst; i++)
    FOR_EACH (pass, part(gate, "passes"))
      if (change_rise(json_object_get(pass, keys[i])) >
          change_rise(json_object_get(worst, keys[i])))
        worst = pass;
  return get_text(worst, "name");
}

static char *describe_peak_rise(const json_t *peak) {
  return get_number(peak, "budgeted") > 0
             ? format_string("%s (%+.2f%% beyond the price of budgeted structs)",
                             change_percent_label(peak).text, unbudgeted_percent(peak))
             : format_string("%s", change_percent_label(peak).text);
}

static void check_peak(const struct gate *gate) {
  const json_t *peak = part(gate, "peak_bytes");
  size_t count = 0;
  const json_t *shader = worst_shader(gate, "peak_bytes", gate->limits->shader_peak_percent,
                                      gate->limits->shader_floor_bytes, &count);
  if (unbudgeted_percent(peak) > gate->limits->peak_percent) {
    const char *pass = pass_behind_peak(gate);
    char *rise = describe_peak_rise(peak);
    add_finding(gate, "peak", peak,
                format_string("peak memory regressed: %s%s%s", rise,
                              *pass ? ", first of all in " : "", pass));
    free(rise);
  } else if (shader) {
    peak = json_object_get(shader, "peak_bytes");
    char *rise = describe_peak_rise(peak);
    add_finding(gate, "peak", peak,
                format_string("%s%s needs more memory: %s at its peak", get_text(shader, "name"),
                              others_label(count).text, rise));
    free(rise);
  }
}

static void check_code(const struct gate *gate) {
  FOR_EACH (figure, part(gate, "code")) {
    const char *name = get_text(figure, "name");
    double worsening = (code_wants_more(name) ? -1 : 1) * change_percent(figure);
    if (!code_is_gated(name) || worsening <= gate->limits->code_percent)
      continue;
    size_t hurt = (size_t)get_integer(json_object_get(figure, "hurt"), "count");
    add_finding(gate, "code", figure,
                format_string("generated code got worse: %s %s (%s), %s HURT",
                              change_count_label(figure).text, code_long_name(name),
                              rise_label(figure, "up from none").text,
                              plural_label(hurt, "program").text));
  }
}

static char *describe_success(const struct gate *gate) {
  const json_t *total = part(gate, "instructions");
  if (!get_integer(gate->result, "shared"))
    return format_string("nothing was compared: the two sides compile no shader in common");
  if (!total)
    return format_string("no regression in memory or code; compile time was not compared");
  if (change_rise(total) == 0)
    return format_string("no regression; compiling takes exactly as many instructions");
  if (change_percent(total) >= -gate->limits->total_percent)
    return format_string("no regression; instructions moved by %s, within the threshold",
                         change_percent_label(total).text);
  const json_t *passes = part(gate, "passes");
  const json_t *best = json_array_get(passes, json_array_size(passes) - 1);
  return format_string("compile time improved: %s instructions, first of all in %s (%s)",
                       change_percent_label(total).text, get_text(best, "name"),
                       change_percent_label(best).text);
}

void gate_judge(json_t *result, const struct thresholds *thresholds) {
  struct gate gate = {result, thresholds, must(json_array())};
  check_lost(&gate);
  if (!check_total(&gate))
    check_passes(&gate);
  check_growth(&gate);
  check_shaders(&gate);
  check_leak(&gate);
  check_structs(&gate);
  check_peak(&gate);
  check_code(&gate);
  const json_t *first = json_array_get(gate.findings, 0);
  char *summary = first ? format_string("%s", get_text(first, "text")) : describe_success(&gate);
  set_text(result, "verdict", first ? "fail" : get_integer(result, "shared") ? "pass" : "none");
  set_text(result, "summary", summary);
  json_object_set_new(result, "findings", gate.findings);
  free(summary);
}
