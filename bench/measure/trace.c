// Writes a slice for each shader, with one inside it for each run of a pass.
#include "bench/measure/trace.h"

#include "bench/support/memory.h"

// Keeps rounding from pushing a pass over the edge of its shader, which viewers take for an error.
enum { MARGIN_NS = 100 };

struct trace trace_create(void) {
  return (struct trace){.document =
                            must(json_pack("{s:s, s:[]}", "displayTimeUnit", "ns", "traceEvents"))};
}

// Takes over `details`, which may be null.
static void add_slice(struct trace *trace, const char *name, const char *category, int64_t start_ns,
                      int64_t ns, json_t *details) {
  json_t *slice = must(json_pack("{s:s, s:s, s:s, s:f, s:f, s:i, s:i}", "ph", "X", "name", name,
                                 "cat", category, "ts", (double)(trace->end_ns + start_ns) / 1000,
                                 "dur", (double)ns / 1000, "pid", 1, "tid", 1));
  if (details)
    json_object_set_new(slice, "args", details);
  fold_record(slice, (const char *[]){NULL});
  json_array_append_new(json_object_get(trace->document, "traceEvents"), slice);
}

void trace_add(struct trace *trace, const char *shader, const json_t *timeline) {
  const json_t *last = json_array_get(timeline, json_array_size(timeline) - 1);
  int64_t length = get_integer(last, "start_ns") + get_integer(last, "ns") + MARGIN_NS;
  add_slice(trace, shader, "shader", 0, length, NULL);
  FOR_EACH (run, timeline) {
    json_t *details = must(json_object());
    copy_field(details, run, "changed");
    copy_field(details, run, "allocated_bytes");
    copy_field(details, run, "peak_bytes");
    add_slice(trace, get_text(run, "name"), "pass", get_integer(run, "start_ns"),
              get_integer(run, "ns"), details);
  }
  trace->end_ns += length + MARGIN_NS;
}
