// During any one pass, the peak is the bytes of the nodes that the arena holds plus bytes that owe
// nothing to their sizes. So a shader's peak under other sizes is the largest, over its passes, of
// the measured peak with the nodes priced anew. It need not fall in the same pass.
//
// Sums are doubles: they are exact up to 2^53 bytes, and no run file can make them overflow.
#include "bench/layout/price.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/text.h"

// Those from MINSTR on are items of a machine program's arrays, and no nodes of their own.
enum node { INSTR, SRC, BLOCK, REGION, MINSTR, OPERAND, MBLOCK, V3D_WORD, NODE_TYPES };
static const char *const node_names[NODE_TYPES] = {"sn_instr",  "sn_src",     "sn_block",
                                                   "sn_region", "sn_minstr",  "sn_operand",
                                                   "sn_mblock", "sn_v3d_word"};

enum { WORD = 4 }; // the alignment of nodes, unless a struct asks for more

// ---- The passes that could be the peak ----

static int64_t other_bytes(const json_t *run) {
  return get_integer(run, "peak_bytes") - get_integer(run, "held_bytes");
}

// Whether `run` is at least as high as `rival` under any sizes.
static bool covers(const json_t *run, const json_t *rival) {
  const char *name = NULL;
  json_t *count = NULL;
  json_object_foreach (json_object_get(rival, "held"), name, count)
    if (get_integer(json_object_get(run, "held"), name) < json_integer_value(count))
      return false;
  return other_bytes(run) >= other_bytes(rival);
}

static void keep_uncovered(json_t *kept, json_t *run) {
  FOR_EACH (rival, kept)
    if (covers(rival, run))
      return;
  for (size_t i = json_array_size(kept); i-- > 0;)
    if (covers(run, json_array_get(kept, i)))
      json_array_remove(kept, i);
  json_array_append(kept, run);
}

void price_keep_peaks(json_t *record, const json_t *runs) {
  if (!json_object_get(json_array_get(runs, 0), "held"))
    return;
  json_t *kept = must(json_array());
  FOR_EACH (run, runs)
    keep_uncovered(kept, run);
  json_t *peaks = must(json_array());
  FOR_EACH (run, kept) {
    json_t *peak = must(json_pack("{s:s}", "pass", get_text(run, "name")));
    copy_field(peak, run, "peak_bytes");
    copy_field(peak, run, "held");
    json_array_append_new(peaks, peak);
  }
  json_object_set_new(record, "peaks", peaks);
  json_decref(kept);
}

// ---- One shader's peak under other sizes ----

struct sizes {
  double bytes[NODE_TYPES];
  double alignment; // of every node
};

static void take_size(struct sizes *sizes, enum node node, const json_t *layout) {
  // An instruction's sources start where its last field ends.
  double padding = node == INSTR ? get_number(layout, "padding") : 0;
  sizes->bytes[node] = get_number(layout, "size") - padding;
  if (node < MINSTR)
    sizes->alignment = fmax(sizes->alignment, get_number(layout, "alignment"));
}

// A struct that is not there is taken from `others`, so that it does not seem to have changed.
static struct sizes sizes_of(const struct priced_build *build, const json_t *others) {
  const json_t *structs = build->structs;
  struct sizes sizes = {
      .alignment = fmax(WORD, get_number(json_array_get(build->shaders, 0), "node_alignment"))};
  for (enum node node = 0; node < NODE_TYPES; node++) {
    const json_t *layout = find_row(structs, node_names[node]);
    take_size(&sizes, node, layout ? layout : find_row(others, node_names[node]));
  }
  return sizes;
}

static double aligned(const struct sizes *sizes, double bytes) {
  return ceil(bytes / sizes->alignment) * sizes->alignment;
}

// What alignment adds to instructions. Past 8 bytes it is an average: only parity is counted.
static double padding_bytes(const struct sizes *sizes, const json_t *held) {
  if (sizes->alignment <= WORD)
    return 0;
  double instrs = get_number(held, node_names[INSTR]);
  double odd = get_number(held, "odd_nodes");
  if (fmod(sizes->bytes[INSTR], 2 * WORD) != 0)
    odd = instrs - odd;
  return odd * WORD + instrs * (sizes->alignment / 2 - WORD);
}

static double node_bytes(const struct sizes *sizes, const json_t *held) {
  double bytes = padding_bytes(sizes, held);
  for (enum node node = 0; node < NODE_TYPES; node++)
    bytes += get_number(held, node_names[node]) *
             (node == BLOCK ? aligned(sizes, sizes->bytes[node]) : sizes->bytes[node]);
  return bytes;
}

// A new reference. Without "peaks", the live nodes of the largest IR stand for those held.
static json_t *peaks_of(const json_t *shader) {
  if (json_array_size(json_object_get(shader, "peaks")))
    return json_incref(json_object_get(shader, "peaks"));
  json_t *held = must(json_object());
  FOR_EACH (node, json_object_get(shader, "nodes"))
    set_integer(held, get_text(node, "name"), get_integer(node, "count"));
  return must(json_pack("[{s:I, s:o}]", "peak_bytes", (json_int_t)get_integer(shader, "peak_bytes"),
                        "held", held));
}

struct peak {
  double bytes;
  double nodes[NODE_TYPES];
};

static struct peak peak_under(const json_t *shader, const struct sizes *own,
                              const struct sizes *sizes) {
  struct peak highest = {0};
  json_t *peaks = peaks_of(shader);
  FOR_EACH (peak, peaks) {
    const json_t *held = json_object_get(peak, "held");
    double bytes = get_number(peak, "peak_bytes") - node_bytes(own, held) + node_bytes(sizes, held);
    if (bytes <= highest.bytes)
      continue;
    highest.bytes = bytes;
    for (enum node node = 0; node < NODE_TYPES; node++)
      highest.nodes[node] = get_number(held, node_names[node]);
  }
  json_decref(peaks);
  return highest;
}

// ---- A corpus ----

struct pricing {
  const struct priced_build *base;
  const struct priced_build *new;
  const struct priced_build *counted; // the build whose counts are used
  struct sizes base_sizes;
  struct sizes new_sizes;
  struct sizes counted_sizes;
};

struct forecast {
  double base;
  double predicted;
  double measured;
  double nodes[NODE_TYPES];
};

// The rise comes from the counts alone, even where they are NEW's and its peak is known.
static struct forecast forecast_shader(const struct pricing *pricing, size_t index,
                                       const struct sizes *sizes) {
  const json_t *shader = json_array_get(pricing->counted->shaders, index);
  const json_t *base = json_array_get(pricing->base->shaders, index);
  struct peak before = peak_under(shader, &pricing->counted_sizes, &pricing->base_sizes);
  struct peak after = peak_under(shader, &pricing->counted_sizes, sizes);
  struct forecast forecast = {
      .base = base ? get_number(base, "peak_bytes") : before.bytes,
      .measured = get_number(json_array_get(pricing->new->shaders, index), "peak_bytes")};
  forecast.predicted = forecast.base + after.bytes - before.bytes;
  memcpy(forecast.nodes, after.nodes, sizeof forecast.nodes);
  return forecast;
}

static struct forecast forecast_sum(const struct pricing *pricing, const struct sizes *sizes) {
  struct forecast sum = {0};
  for (size_t i = 0; i < json_array_size(pricing->counted->shaders); i++) {
    struct forecast one = forecast_shader(pricing, i, sizes);
    sum.base += one.base;
    sum.predicted += one.predicted;
    sum.measured += one.measured;
    for (enum node node = 0; node < NODE_TYPES; node++)
      sum.nodes[node] += one.nodes[node];
  }
  return sum;
}

static void set_whole(json_t *record, const char *key, double value) {
  set_integer(record, key, llround(fmax(-0x1p62, fmin(value, 0x1p62))));
}

// "+1.9 MiB", "-512 B".
static struct label rise_label(double bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  for (; fabs(bytes) >= 1024 && unit + 1 < COUNT_OF(units); unit++)
    bytes /= 1024;
  struct label label;
  snprintf(label.text, sizeof label.text, "%+.*f %s", unit > 0, bytes, units[unit]);
  return label;
}

static json_t *describe_price(enum node node, int64_t base, int64_t new,
                              const struct forecast *sum) {
  double rise = sum->predicted - sum->base;
  double percent = sum->base > 0 ? 100 * rise / sum->base : 0;
  json_t *price = must(json_pack("{s:s, s:I, s:I}", "name", node_names[node], "base",
                                 (json_int_t)base, "new", (json_int_t) new));
  set_whole(price, "nodes", sum->nodes[node]);
  set_whole(price, "bytes", rise);
  set_whole(price, "peak_bytes", sum->base);
  set_whole(price, "predicted_peak_bytes", sum->predicted);
  set_number(price, "percent", percent);
  char *text =
      format_string("%s %lld -> %lld: %s, %+.*f%% of the peak", node_names[node], (long long)base,
                    (long long)new, rise_label(rise).text, fabs(percent) < 9.95, percent);
  set_text(price, "text", text);
  free(text);
  return price;
}

static bool has_changed(const json_t *base_structs, const json_t *new_structs, enum node node) {
  int64_t before = get_integer(find_row(base_structs, node_names[node]), "size");
  int64_t after = get_integer(find_row(new_structs, node_names[node]), "size");
  return before && after && before != after;
}

static bool any_changed(const json_t *base_structs, const json_t *new_structs, enum node first) {
  for (enum node node = first; node < NODE_TYPES; node++)
    if (has_changed(base_structs, new_structs, node))
      return true;
  return false;
}

bool price_applies(const json_t *base_structs, const json_t *new_structs) {
  return any_changed(base_structs, new_structs, INSTR);
}

const char *price_target(const json_t *base_structs, const json_t *new_structs) {
  if (has_changed(base_structs, new_structs, V3D_WORD))
    return "v3d";
  return any_changed(base_structs, new_structs, MINSTR) ? "a6xx" : "spirv";
}

// Each struct is priced as if it alone had changed, with the change of alignment that it brings.
static json_t *list_prices(const struct pricing *pricing) {
  json_t *prices = must(json_array());
  for (enum node node = 0; node < NODE_TYPES; node++) {
    if (!has_changed(pricing->base->structs, pricing->new->structs, node))
      continue;
    const json_t *base = find_row(pricing->base->structs, node_names[node]);
    const json_t *new = find_row(pricing->new->structs, node_names[node]);
    struct sizes alone = pricing->base_sizes;
    // A run does not say which struct asks for the alignment.
    if (node < MINSTR && (!json_object_get(new, "alignment") ||
                          get_number(new, "alignment") < get_number(base, "alignment")))
      alone.alignment = pricing->new_sizes.alignment;
    take_size(&alone, node, new);
    struct forecast sum = forecast_sum(pricing, &alone);
    json_array_append_new(
        prices, describe_price(node, get_integer(base, "size"), get_integer(new, "size"), &sum));
  }
  return prices;
}

static json_t *describe_forecast(const struct pricing *pricing, const struct forecast *forecast) {
  json_t *record = must(json_object());
  set_whole(record, "base", forecast->base);
  set_whole(record, "predicted", forecast->predicted);
  if (pricing->new->shaders)
    set_whole(record, "measured", forecast->measured);
  return record;
}

static json_t *describe_largest(const struct pricing *pricing) {
  struct forecast largest = {0};
  const char *name = "";
  FOR_EACH (shader, pricing->counted->shaders) {
    struct forecast one = forecast_shader(pricing, shader_index, &pricing->new_sizes);
    if (one.predicted > largest.predicted) {
      largest = one;
      name = get_text(shader, "name");
    }
  }
  json_t *record = describe_forecast(pricing, &largest);
  set_text(record, "name", name);
  return record;
}

static bool all_have(const struct priced_build *build, const char *key) {
  if (!build || !json_array_size(build->shaders) || !json_array_size(build->structs))
    return false;
  FOR_EACH (shader, build->shaders)
    if (!json_array_size(json_object_get(shader, key)))
      return false;
  return true;
}

static bool start_pricing(struct pricing *pricing, const struct priced_build *base,
                          const struct priced_build *new, const struct priced_build *stand_in) {
  const struct priced_build *builds[] = {base, new, stand_in};
  const struct priced_build *counted = NULL;
  for (size_t i = 0; i < COUNT_OF(builds) && !counted; i++)
    counted = all_have(builds[i], "peaks") ? builds[i] : NULL;
  for (size_t i = 0; i < COUNT_OF(builds) && !counted; i++)
    counted = all_have(builds[i], "nodes") ? builds[i] : NULL;
  if (!counted || !price_applies(base->structs, new->structs))
    return false;
  *pricing = (struct pricing){base,
                              new,
                              counted,
                              sizes_of(base, new->structs),
                              sizes_of(new, base->structs),
                              sizes_of(counted, base->structs)};
  return true;
}

json_t *price_by_shader(const struct priced_build *base, const struct priced_build *new,
                        const json_t *structs) {
  struct pricing pricing;
  if (!start_pricing(&pricing, base, new, NULL))
    return NULL;
  struct sizes sizes = sizes_of(&(struct priced_build){structs, new->shaders}, base->structs);
  json_t *rises = must(json_object());
  FOR_EACH (shader, pricing.counted->shaders) {
    struct forecast one = forecast_shader(&pricing, shader_index, &sizes);
    set_whole(rises, get_text(shader, "name"), one.predicted - one.base);
  }
  return rises;
}

void price_add(json_t *document, const struct priced_build *base, const struct priced_build *new,
               const struct priced_build *stand_in) {
  struct pricing pricing;
  if (!start_pricing(&pricing, base, new, stand_in))
    return;
  const struct priced_build *counted = pricing.counted;
  const char *nodes = all_have(counted, "peaks") ? "held" : "live";
  struct forecast sum = forecast_sum(&pricing, &pricing.new_sizes);
  const char *from = counted == base ? "base" : counted == new ? "new" : "installed";
  json_object_set_new(document, "prices", list_prices(&pricing));
  json_object_set_new(
      document, "peak_prediction",
      must(json_pack("{s:s, s:s, s:I, s:o, s:o}", "nodes", nodes, "counted_by", from, "shaders",
                     (json_int_t)json_array_size(counted->shaders), "sum",
                     describe_forecast(&pricing, &sum), "largest", describe_largest(&pricing))));
}
