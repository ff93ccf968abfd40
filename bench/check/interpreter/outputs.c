// Writes output variables into records: at the end of a batch, or as a vertex is emitted.
#include <stddef.h>

#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/operations.h"
#include "bench/check/interpreter/stages.h"

static struct cell widened_output(const struct machine *vm, const struct port *port,
                                  struct cell cell) {
  sn_shape scalar = port->type->scalar;
  uint32_t width = scalar_width(scalar);
  if (port->built_in == SN_BuiltInFragDepth) {
    struct real depth =
        real_max(RECORD_FLOATS, real_from_cell(RECORD_FLOATS, cell), real_exactly(0));
    return real_to_cell(RECORD_FLOATS, real_min(RECORD_FLOATS, depth, real_exactly(1)));
  }
  if (width < 32 && sn_shape_is_float(scalar))
    return real_to_cell(RECORD_FLOATS, real_from_cell(machine_float_mode(vm, scalar), cell));
  if (width < 32 && sn_shape_base(scalar) == SN_BASE_SINT)
    return cell_of((uint32_t)signed_bits(cell.bits, width), cell_taint(cell));
  return cell;
}

// A geometry shader's lane has the record of its next vertex. A control shader's are its patch's.
static size_t record_offset(const struct machine *vm, uint32_t lane, uint32_t vertex) {
  const struct workload *workload = vm->workload;
  size_t record = vm->first_invocation + lane;
  if (workload->stage == STAGE_FRAGMENT) {
    uint32_t pixel[2];
    stage_pixel(vm, lane, pixel);
    record = (size_t)pixel[1] * workload->width + pixel[0];
  } else if (workload->stage == STAGE_GEOMETRY) {
    record = record * workload->primitives.max_emitted + vm->lanes[lane].emitted;
  } else if (workload->stage == STAGE_TESS_CONTROL) {
    record = record / vm->num_lanes * (vm->num_lanes + 1) + SN_MIN(vertex, vm->num_lanes);
  }
  return record * sizeof(struct output_record);
}

static void write_field(struct machine *vm, uint32_t lane, size_t offset, struct cell value) {
  result_write(outcome_outputs(vm->outcome), record_offset(vm, lane, NO_VERTEX) + offset, 4, value,
               MARK_INTEGER);
}

static bool is_discarded(const struct lane *lane) {
  return lane->killed || lane->helper;
}

// For the active lanes.
static void write_port(struct machine *vm, const struct object *object, const struct port *port) {
  size_t offset = 0;
  size_t room = port_in_record(vm, port, &offset);
  if (port->vertex != NO_VERTEX && port->vertex >= vm->num_lanes)
    return;
  sn_shape scalar = port->type->scalar;
  uint32_t size = 4 * port_words(scalar);
  enum mark kind = !sn_shape_is_float(scalar) ? MARK_INTEGER
                   : size == 8                ? MARK_FLOAT64
                                              : MARK_FLOAT32;
  uint32_t relaxed = sn_flags(vm->m, object->variable) & SN_RELAXED ? CELL_RELAXED : 0;
  for_active_lanes (vm, lane) {
    for (uint32_t i = 0; i < port->type->cells && (size_t)(i + 1) * size <= room; i++) {
      struct cell cell = object->cells[(size_t)lane * object->stride + port->first_cell + i];
      if (vm->lanes[lane].astray)
        cell.state = CELL_DOUBTFUL;
      else if (cell.state & CELL_UNWRITTEN || is_discarded(&vm->lanes[lane]))
        continue;
      if (relaxed && vm->latitude.relaxed_precision && scalar_width(scalar) == 32 &&
          kind == MARK_FLOAT32)
        cell = cell_maybe_half(cell);
      result_write(outcome_outputs(vm->outcome),
                   record_offset(vm, lane, port->vertex) + offset + (size_t)i * size, size,
                   cell_tainted(widened_output(vm, port, cell), relaxed), kind);
    }
  }
}

// A pixel whose SampleMask leaves out the only sample is discarded.
static void apply_sample_mask(struct machine *vm, const struct object *object) {
  for (uint32_t lane = 0; lane < vm->batch_size; lane++) {
    struct cell mask = object->cells[(size_t)lane * object->size];
    if (mask.state & CELL_UNWRITTEN)
      continue;
    vm->lanes[lane].astray |= !cell_is_certain(mask);
    vm->lanes[lane].killed |= !(mask.bits & 1);
  }
}

// Null if the entry point's source is no output. The second input of blending is none either.
static const struct object *output_object(struct machine *vm, uint32_t source) {
  const struct sn_module *m = vm->m;
  sn_value variable = sn_src_value(m, vm->entry_point, source);
  const uint32_t *index = sn_decoration(m, variable, SN_DecorationIndex);
  if (sn_storage_class(m, sn_type_of(m, variable)) != SN_StorageClassOutput || (index && *index))
    return NULL;
  uint64_t number = machine_operand(vm, sn_whole(variable)).cells->bits >> 32;
  return &vm->memories->objects.items[number];
}

static void write_object(struct machine *vm, const struct object *object) {
  size_t top = vm->env->scratch.top;
  struct ports ports = stage_ports(vm, object->variable);
  for (uint32_t i = 0; i < ports.count; i++)
    write_port(vm, object, &ports.items[i]);
  sn_arena_drop_to(&vm->env->scratch, top);
}

// ---- Geometry ----

// Every output is undefined afterwards, whatever its stream.
static void emit_object(struct machine *vm, const struct object *object, uint32_t stream) {
  const uint32_t *own = sn_decoration(vm->m, object->variable, SN_DecorationStream);
  if (!own || *own == stream)
    write_object(vm, object);
  machine_charge(vm, vm->active.count);
  for_active_lanes (vm, lane)
    fill_cells(object->cells + (size_t)lane * object->size, object->size,
               cell_of(0, CELL_UNDEFINED | CELL_UNWRITTEN));
}

void run_emit_vertex(struct machine *vm, struct step *step) {
  const struct primitives *primitives = &vm->workload->primitives;
  uint32_t stream = step->num_in ? step_in(step, 0, vm->active.lanes[0], 0).bits : 0;
  for_active_lanes (vm, lane) {
    if (vm->lanes[lane].emitted >= primitives->max_emitted)
      machine_undefined(vm, "exceeds OutputVertices");
  }
  for (uint32_t source = 1; source < sn_num_srcs(vm->m, vm->entry_point); source++) {
    const struct object *object = output_object(vm, source);
    if (object)
      emit_object(vm, object, stream);
  }
  for_active_lanes (vm, lane) {
    write_field(vm, lane, offsetof(struct output_record, covered), cell_of(1, 0));
    write_field(vm, lane, offsetof(struct output_record, stream), cell_of(stream, 0));
    if (!primitives->emits_points)
      write_field(vm, lane, offsetof(struct output_record, starts_strip),
                  cell_of(!vm->lanes[lane].in_strip, 0));
    vm->lanes[lane].in_strip = true;
    vm->lanes[lane].emitted++;
  }
}

// Only points may go to several streams, so there is one strip.
void run_end_primitive(struct machine *vm, struct step *step) {
  (void)step;
  for_active_lanes (vm, lane)
    vm->lanes[lane].in_strip = false;
}

// ---- The end of a batch ----

void stage_write_outputs(struct machine *vm) {
  enum stage stage = vm->workload->stage;
  if (stage == STAGE_GEOMETRY)
    return;
  vm->active.count = stage == STAGE_TESS_CONTROL ? 1 : vm->batch_size; // they share their outputs
  for (uint32_t lane = 0; lane < vm->active.count; lane++)
    vm->active.lanes[lane] = lane;
  uint32_t num_sources = sn_num_srcs(vm->m, vm->entry_point);
  for (uint32_t source = 1; source < num_sources; source++) {
    const struct object *object = output_object(vm, source);
    const uint32_t *built_in =
        object ? sn_decoration(vm->m, object->variable, SN_DecorationBuiltIn) : NULL;
    if (built_in && *built_in == SN_BuiltInSampleMask)
      apply_sample_mask(vm, object);
  }
  for (uint32_t source = 1; source < num_sources; source++) {
    const struct object *object = output_object(vm, source);
    if (object)
      write_object(vm, object);
  }
  for (uint32_t lane = 0; stage == STAGE_FRAGMENT && lane < vm->batch_size; lane++)
    write_field(
        vm, lane, offsetof(struct output_record, covered),
        cell_of(!is_discarded(&vm->lanes[lane]), vm->lanes[lane].astray ? CELL_DOUBTFUL : 0));
}
