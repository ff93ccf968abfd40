// Puts a run's document together.
#include "bench/measure/run.h"

#include "bench/corpus/survey.h"
#include "bench/layout/pahole.h"
#include "bench/measure/provenance.h"
#include "bench/measure/summary.h"

json_t *run_measure(const struct corpus *corpus, struct shader_meter *meter) {
  json_t *run = provenance_create(RUN_FORMAT, RUN_VERSION, meter->worker);
  set_integer(json_object_get(run, "options"), "repetitions", meter->repetitions);
  json_t *shaders = survey(corpus, measure_shader, meter);
  summarise_run(run, shaders);
  json_object_set_new(run, "structs", json_array());
  json_object_set_new(run, "shaders", shaders);
  return run;
}

static bool add_struct(json_t *structs, const char *elf, const char *name, struct error *error) {
  struct struct_layout layout;
  if (!pahole_layout(elf, name, &layout, error))
    return false;
  json_t *row = named_row(structs, name);
  set_integer(row, "size", layout.size);
  set_integer(row, "members", layout.members);
  set_integer(row, "holes", layout.holes);
  set_integer(row, "hole_bytes", layout.hole_bytes);
  set_integer(row, "padding", layout.padding);
  set_integer(row, "unused_bits", layout.unused_bits);
  return true;
}

bool run_add_structs(json_t *run, const char *worker_path, struct error *error) {
  static const char *const core[] = {"sn_instr", "sn_src", "sn_block", "sn_region"};
  json_t *structs = json_object_get(run, "structs");
  for (size_t i = 0; i < COUNT_OF(core); i++)
    if (!add_struct(structs, worker_path, core[i], error))
      return false;
  // The library may count things that are not structs; those get a row without a layout.
  struct error not_a_struct;
  FOR_EACH (node, json_object_get(run, "nodes"))
    if (!find_row(structs, get_text(node, "name")))
      add_struct(structs, worker_path, get_text(node, "name"), &not_a_struct);
  return true;
}
