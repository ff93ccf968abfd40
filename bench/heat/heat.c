// Turns the spans that the counting worker saw into reads and writes of fields. An access that
// covers several fields, as a struct's copy does, counts once for each of them.
#include "bench/heat/heat.h"

#include <stdlib.h>

#include "bench/corpus/survey.h"
#include "bench/layout/layout.h"

enum { SPAN_STRUCT, SPAN_OFFSET, SPAN_BYTES, SPAN_READS, SPAN_WRITES };

static int64_t span_part(const json_t *span, size_t index) {
  return json_integer_value(json_array_get(span, index));
}

static void add_accesses(json_t *record, int64_t reads, int64_t writes) {
  set_integer(record, "reads", get_integer(record, "reads") + reads);
  set_integer(record, "writes", get_integer(record, "writes") + writes);
}

static json_t *member(json_t *record, const char *key, json_t *(*create)(void)) {
  if (!json_object_get(record, key))
    json_object_set_new(record, key, must(create()));
  return json_object_get(record, key);
}

static void add_span(json_t *layout, const char *pass, const json_t *span) {
  int64_t start = span_part(span, SPAN_OFFSET);
  int64_t end = start + span_part(span, SPAN_BYTES);
  int64_t reads = span_part(span, SPAN_READS);
  int64_t writes = span_part(span, SPAN_WRITES);
  FOR_EACH (field, json_object_get(layout, "fields")) {
    int64_t offset = get_integer(field, "offset");
    if (offset >= end || offset + get_integer(field, "size") <= start ||
        get_flag(field, "is_flexible"))
      continue;
    add_accesses(member(layout, "heat", json_object), reads, writes);
    add_accesses(field, reads, writes);
    add_accesses(named_row(member(field, "passes", json_array), pass), reads, writes);
  }
}

void heat_add_spans(json_t *layouts, const char *pass, const json_t *spans) {
  FOR_EACH (span, spans) {
    const char *name = json_string_value(json_array_get(span, SPAN_STRUCT));
    if (name)
      add_span(find_row(layouts, name), pass, span);
  }
}

static double accesses(const json_t *record) {
  return get_number(record, "reads") + get_number(record, "writes");
}

static void conclude_layout(json_t *layout, double all_accesses) {
  json_t *heat = json_object_get(layout, "heat");
  bool is_hot = accesses(heat) * 100 >= all_accesses * HEAT_HOT_PERCENT;
  json_object_set_new(heat, "is_hot", json_boolean(is_hot));
  json_t *fields = sorted_by(json_object_get(layout, "fields"), "reads", true);
  double most_reads = get_number(json_array_get(fields, 0), "reads");
  json_decref(fields);
  FOR_EACH (field, json_object_get(layout, "fields")) {
    if (get_flag(field, "is_flexible"))
      continue;
    add_accesses(field, 0, 0);
    bool is_cold = get_number(field, "reads") * 100 < most_reads * HEAT_COLD_PERCENT;
    json_object_set_new(field, "is_cold", json_boolean(is_cold));
    json_object_set_new(field, "passes",
                        sorted_by(json_object_get(field, "passes"), "reads", true));
  }
}

void heat_conclude(json_t *layouts) {
  double all_accesses = 0;
  FOR_EACH (layout, layouts)
    all_accesses += accesses(json_object_get(layout, "heat"));
  FOR_EACH (layout, layouts)
    if (json_object_get(layout, "heat"))
      conclude_layout(layout, all_accesses);
}

// ---- A corpus ----

struct heating {
  struct worker *worker;
  json_t *layouts; // the worker's own
};

static void heat_shader(void *user, const struct bytes *module, json_t *record) {
  const struct heating *heating = user;
  json_t *reply = worker_load(heating->worker, module);
  if (reply_is_ok(reply)) {
    json_decref(reply);
    reply = worker_ask(heating->worker, json_pack("{s:s}", "request", "heat"));
  }
  if (record_accept(record, reply))
    FOR_EACH (run, json_object_get(reply, "runs"))
      heat_add_spans(heating->layouts, get_text(run, "name"), json_object_get(run, "spans"));
  json_decref(reply);
}

static bool check_same(const json_t *layouts, const json_t *own, const char *worker,
                       struct error *error) {
  bool shares_any = false;
  FOR_EACH (counted, own) {
    const json_t *layout = find_row(layouts, get_text(counted, "name"));
    if (layout &&
        !json_equal(json_object_get(layout, "fields"), json_object_get(counted, "fields")))
      return FAIL_WITH(error,
                       "no heat: %s was built with another %s; run this from that tree, "
                       "with tools/bench",
                       worker, get_text(counted, "name"));
    shares_any |= layout != NULL;
  }
  return shares_any || FAIL_WITH(error, "no heat: it is counted for the nodes of Sinter's IR, such "
                                        "as sn_instr, and none of them is among these structs");
}

static bool check_compiled(const json_t *records, struct error *error) {
  FOR_EACH (record, records)
    if (record_is_measured(record))
      return true;
  const json_t *first = json_array_get(records, 0);
  return FAIL_WITH(error, "no heat: no shader compiled; %s: %s", get_text(first, "name"),
                   get_text(first, "message"));
}

// Heat is judged among all the IR's structs, whichever of them were asked for.
json_t *heat_add(json_t *layouts, struct worker *worker, const struct corpus *corpus,
                 struct error *error) {
  struct heating heating = {worker, layouts_read(worker->argv[0], layout_ir_names, error)};
  json_t *records = NULL;
  if (heating.layouts && check_same(layouts, heating.layouts, worker->argv[0], error) &&
      worker_open(worker, error))
    records = survey(corpus, heat_shader, &heating);
  worker_close(worker);
  if (records && !check_compiled(records, error)) {
    json_decref(records);
    records = NULL;
  }
  heat_conclude(heating.layouts);
  FOR_EACH (counted, records ? heating.layouts : NULL) {
    json_t *layout = find_row(layouts, get_text(counted, "name"));
    if (layout) {
      copy_field(layout, counted, "heat");
      copy_field(layout, counted, "fields");
    }
  }
  json_decref(heating.layouts);
  return records;
}
