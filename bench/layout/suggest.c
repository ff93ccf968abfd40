// Finds a tighter order greedily, and then has `cc` lay out two models of the struct, whose fields
// have the real ones' sizes, alignments and bit widths. The model in the present order must match
// the real struct to the bit; only then is the size of the model in the new order believed.
#include "bench/layout/suggest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bench/layout/layout.h"
#include "bench/layout/record.h"
#include "bench/support/process.h"
#include "bench/support/scratch.h"

enum { COMPILER_SECONDS = 300, MOST_FIELDS = 2000, MOST_ALIGNMENT = 1 << 20 };

static int64_t bits_of(const json_t *field) {
  int64_t bits = get_integer(field, "bit_size");
  return bits ? bits : get_integer(field, "size") * 8;
}

static int64_t first_bit(const json_t *field) {
  return get_integer(field, "offset") * 8 + get_integer(field, "bit_offset");
}

// The first bit from `end` on where the field may start.
static int64_t place(const json_t *field, int64_t end) {
  int64_t step = get_integer(field, "alignment") * 8;
  bool fits_in_unit = get_integer(field, "bit_size") &&
                      end % step + bits_of(field) <= get_integer(field, "element_size") * 8;
  return fits_in_unit ? end : round_up(end, step);
}

// Code may index past a last array of one element, the older form of a flexible one.
static bool must_stay_last(const json_t *field) {
  return get_flag(field, "is_flexible") || get_flag(field, "has_flexible_end") ||
         (!get_integer(field, "bit_size") &&
          get_integer(field, "element_size") == get_integer(field, "size"));
}

// Least padding first; then the field that will be hardest to place later.
static bool goes_before(const json_t *a, const json_t *b, int64_t end) {
  if (place(a, end) != place(b, end))
    return place(a, end) < place(b, end);
  if (!get_integer(a, "bit_size") != !get_integer(b, "bit_size") &&
      get_integer(a, "alignment") == get_integer(b, "alignment"))
    return !get_integer(a, "bit_size");
  if (get_integer(a, "alignment") != get_integer(b, "alignment"))
    return get_integer(a, "alignment") > get_integer(b, "alignment");
  return get_integer(a, "bit_size") > get_integer(b, "bit_size");
}

// DWARF lists the bases first, but the vtable pointer may lie before them.
static json_t *present_order(const json_t *layout) {
  return sorted_by(json_object_get(layout, "fields"), "offset", false);
}

// Returns the fields in a tighter order, and the size that it should give.
static json_t *tight_order(const json_t *layout, int64_t *size) {
  json_t *left = present_order(layout);
  json_t *order = must(json_array());
  size_t held_back = must_stay_last(json_array_get(left, json_array_size(left) - 1));
  int64_t end = 0;
  while (json_array_size(left)) {
    size_t best = 0;
    const json_t *first = json_array_get(left, 0);
    bool is_pinned = get_flag(first, "is_base") || get_flag(first, "is_vtable");
    for (size_t i = 1; !is_pinned && i + held_back < json_array_size(left); i++)
      if (goes_before(json_array_get(left, i), json_array_get(left, best), end))
        best = i;
    json_t *field = json_array_get(left, best);
    end = place(field, end) + bits_of(field);
    json_array_append(order, field);
    json_array_remove(left, best);
  }
  json_decref(left);
  *size = round_up(end, get_integer(layout, "alignment") * 8) / 8;
  return order;
}

// Why no model can stand for this struct, or null.
static const char *obstacle(const json_t *layout) {
  const json_t *fields = json_object_get(layout, "fields");
  if (get_flag(layout, "is_packed"))
    return "it is packed";
  if (get_flag(layout, "is_inferred"))
    return "the debug information does not place all of its fields";
  if (json_array_size(fields) > MOST_FIELDS || get_integer(layout, "size") > INT32_MAX)
    return "it is too large to model";
  FOR_EACH (field, fields) {
    int64_t unit = get_integer(field, "element_size");
    if (get_flag(field, "is_flexible") && field_index + 1 < json_array_size(fields))
      return "an empty array marks a place in it";
    if (get_integer(field, "alignment") > MOST_ALIGNMENT ||
        get_integer(field, "size") > INT32_MAX ||
        (get_integer(field, "bit_size") && (bits_of(field) > unit * 8 || unit > 8)))
      return "C cannot model one of its fields";
  }
  return NULL;
}

static void write_model(FILE *out, const char *prefix, size_t index, const json_t *layout,
                        const json_t *fields) {
  fprintf(out, "struct __attribute__((aligned(%" PRId64 "))) %s%zu {\n",
          get_integer(layout, "alignment"), prefix, index);
  FOR_EACH (field, fields) {
    if (get_integer(field, "bit_size"))
      fprintf(out, "  __UINT%" PRId64 "_TYPE__ f%zu : %" PRId64 ";\n",
              get_integer(field, "element_size") * 8, field_index, bits_of(field));
    else
      fprintf(out, "  _Alignas(%" PRId64 ") char f%zu[%" PRId64 "];\n",
              get_integer(field, "alignment"), field_index, get_integer(field, "size"));
  }
  fprintf(out, "} *%s%zu;\n", prefix, index);
}

// Writes both models of each struct that an order may shrink. Returns [{layout, present, order}].
static json_t *propose(json_t *layouts, FILE *source) {
  json_t *proposals = must(json_array());
  FOR_EACH (layout, layouts) {
    const json_t *fields = json_object_get(layout, "fields");
    int64_t spare = get_integer(layout, "hole_bytes") + get_integer(layout, "padding") +
                    get_integer(layout, "unused_bits") / 8;
    if (has_text(layout, "kind", "union") || json_array_size(fields) < 2 ||
        spare < get_integer(layout, "alignment"))
      continue;
    int64_t size = INT64_MAX;
    const char *why = obstacle(layout);
    json_t *order = why ? NULL : tight_order(layout, &size);
    if (size < get_integer(layout, "size")) {
      json_t *present = present_order(layout);
      write_model(source, "present", json_array_size(proposals), layout, present);
      write_model(source, "proposed", json_array_size(proposals), layout, order);
      json_array_append_new(proposals, json_pack("{s:O, s:o, s:O}", "layout", layout, "present",
                                                 present, "order", order));
    } else {
      set_text(layout, "no_suggestion", why ? why : "no smaller order was found");
    }
    json_decref(order);
  }
  return proposals;
}

// The first line of what the compiler prints, or null.
static char *run_compiler(const char *const argv[], struct error *error) {
  struct process_result result;
  if (!process_run(argv, COMPILER_SECONDS, &result, error))
    return NULL;
  const struct bytes *said = process_succeeded(&result) ? &result.output : &result.messages;
  const char *text = said->data ? said->data : "";
  char *line = format_string("%.*s", (int)strcspn(text, "\n"), text);
  if (!process_succeeded(&result)) {
    process_describe(&result, error);
    error_format(error, "cc %s, so no order can be confirmed: %s", error->text, line);
    free(line);
    line = NULL;
  }
  process_result_free(&result);
  return line;
}

// The layouts that the compiler gives the models, or null.
static json_t *compile_models(const struct bytes *source, struct error *error) {
  struct scratch scratch;
  if (!scratch_open(&scratch, error))
    return NULL;
  char *input = format_string("%s/models.c", scratch.path);
  char *object = format_string("%s/models.o", scratch.path);
  const char *argv[] = {"cc", "-std=gnu11", "-g", "-w", "-c", input, "-o", object, NULL};
  char *said = scratch_write(input, source, error) ? run_compiler(argv, error) : NULL;
  json_t *models = said ? layouts_read(object, NULL, error) : NULL;
  free(said);
  free(input);
  free(object);
  scratch_close(&scratch);
  return models;
}

static bool is_faithful(const json_t *model, const json_t *proposal) {
  FOR_EACH (field, json_object_get(proposal, "present")) {
    const json_t *twin = json_array_get(json_object_get(model, "fields"), field_index);
    if (!twin || (bits_of(field) && first_bit(twin) != first_bit(field)))
      return false;
  }
  return get_integer(model, "size") == get_integer(json_object_get(proposal, "layout"), "size");
}

static const json_t *model_named(const json_t *by_name, const char *prefix, size_t index) {
  char name[40];
  snprintf(name, sizeof name, "%s%zu", prefix, index);
  return json_object_get(by_name, name);
}

static void confirm(const json_t *proposals, const json_t *models, const char *compiler) {
  json_t *by_name = must(json_object());
  FOR_EACH (model, models)
    json_object_set(by_name, get_text(model, "name"), model);
  FOR_EACH (proposal, proposals) {
    json_t *layout = json_object_get(proposal, "layout");
    int64_t size = get_integer(model_named(by_name, "proposed", proposal_index), "size");
    if (!is_faithful(model_named(by_name, "present", proposal_index), proposal) || size == 0 ||
        size >= get_integer(layout, "size")) {
      set_text(layout, "no_suggestion",
               "cc does not reproduce its layout from the debug information, which leaves out "
               "unnamed bitfields and some attributes");
      continue;
    }
    json_t *names = must(json_array());
    FOR_EACH (field, json_object_get(proposal, "order"))
      json_array_append(names, json_object_get(field, "name"));
    json_t *suggestion = must(json_pack("{s:I, s:o, s:o}", "size", (json_int_t)size, "order", names,
                                        "size_classes", layout_size_classes(size)));
    set_text(suggestion, "confirmed_by", compiler);
    json_object_set_new(layout, "suggestion", suggestion);
  }
  json_decref(by_name);
}

bool layouts_suggest(json_t *layouts, struct error *error) {
  if (!process_require("cc", "gcc", error))
    return false;
  char *compiler = run_compiler((const char *[]){"cc", "--version", NULL}, error);
  if (!compiler)
    return false;
  struct bytes source = {0};
  FILE *out = must(open_memstream(&source.data, &source.size));
  json_t *proposals = propose(layouts, out);
  fclose(out);
  json_t *models = json_array_size(proposals) ? compile_models(&source, error) : json_array();
  bool good = models;
  if (good)
    confirm(proposals, models, compiler);
  json_decref(models);
  json_decref(proposals);
  free(source.data);
  free(compiler);
  return good;
}
