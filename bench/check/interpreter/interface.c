// Input and output variables: from attributes and varyings, and into output records.
#include <math.h>
#include <stddef.h>

#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/operations.h"
#include "bench/check/interpreter/stages.h"

// A stretch of an interface variable: one vector or scalar at a location, or one whole built-in.
struct port {
  const struct type *type;
  uint32_t first_cell;
  uint32_t built_in; // or NO_BUILT_IN
  uint32_t word;     // four for each location
};

#define NO_BUILT_IN UINT32_MAX
#define NEXT_LOCATION UINT32_MAX

struct ports SN_VECTOR(struct port);

static const struct float_mode single = {
    .bits = 32, .denormals = DENORMALS_KEPT, .keeps_specials = true};

// ---- Locations ----

static uint32_t words_of(sn_shape scalar) {
  return scalar_width(scalar) == 64 ? 2 : 1;
}

static struct port decorated(struct port port, const uint32_t *built_in, const uint32_t *location,
                             const uint32_t *component) {
  port.built_in = built_in ? *built_in : NO_BUILT_IN;
  port.word = location ? 4 * SN_MIN(*location, MAX_LOCATIONS) + (component ? *component % 4 : 0)
                       : NEXT_LOCATION;
  return port;
}

static struct port child_port(const struct sn_module *m, struct port parent, uint32_t i) {
  const struct type *type = parent.type;
  if (!type->members)
    return (struct port){type->element, parent.first_cell + i * type->element->cells, NO_BUILT_IN,
                         NEXT_LOCATION};
  struct port port = {type->members[i].type, parent.first_cell + type->members[i].first_cell, 0, 0};
  return decorated(port, sn_member_decoration(m, type->handle, i, SN_DecorationBuiltIn),
                   sn_member_decoration(m, type->handle, i, SN_DecorationLocation),
                   sn_member_decoration(m, type->handle, i, SN_DecorationComponent));
}

// Parts without a Location of their own follow the part before, at the same Component.
static struct ports find_ports(struct machine *vm, sn_value variable) {
  const struct sn_module *m = vm->m;
  struct ports ports = {0};
  struct ports stack = {0};
  struct port whole = {.type = machine_type(vm, sn_pointee(m, sn_type_of(m, variable)))};
  sn_push(vm->env, &stack,
          decorated(whole, sn_decoration(m, variable, SN_DecorationBuiltIn),
                    sn_decoration(m, variable, SN_DecorationLocation),
                    sn_decoration(m, variable, SN_DecorationComponent)));
  for (uint32_t next = 0; stack.count;) {
    struct port port = sn_pop(&stack);
    const struct type *type = port.type;
    next = port.word = port.word == NEXT_LOCATION ? next : port.word;
    if (port.built_in == NO_BUILT_IN &&
        (type->members || (type->element && type->op != SN_OP_TYPE_VECTOR))) {
      for (uint32_t i = type->length; i-- > 0;)
        sn_push(vm->env, &stack, child_port(m, port, i));
    } else {
      sn_push(vm->env, &ports, port);
      next += (type->cells * words_of(type->scalar) + 3) / 4 * 4;
    }
  }
  return ports;
}

// ---- Inputs ----

static const struct varying *varying_at(const struct workload *workload, uint32_t word) {
  for (size_t i = 0; i < workload->num_varyings; i++) {
    if (workload->varyings[i].location == word / 4)
      return &workload->varyings[i];
  }
  return NULL;
}

// A rasteriser works from the corners of a triangle that is twice the target's size, so the error
// is a few roundings of the greatest value there.
static struct cell interpolate(const struct machine *vm, const struct varying *varying, uint32_t i,
                               uint32_t lane) {
  uint32_t pixel[2];
  stage_pixel(vm, lane, pixel);
  double b = varying->b[i];
  double c = varying->c[i];
  double reach = 2 * (fabs(b) * vm->workload->width + fabs(c) * vm->workload->height);
  struct real x = {varying->a[i] + b * (pixel[0] + 0.5) + c * (pixel[1] + 0.5), 0, 0};
  x.error = reach > 0 ? 4 * real_ulp(single, fabsf(varying->a[i]) + reach) : 0;
  return real_to_cell(single, real_rounded(single, x));
}

static struct cell input_word(const struct machine *vm, uint32_t word, uint32_t lane) {
  const struct workload *workload = vm->workload;
  if (workload->stage == STAGE_FRAGMENT) {
    const struct varying *varying = varying_at(workload, word);
    if (!varying)
      return UNDEFINED_CELL;
    return varying->flat ? cell_of(varying->bits[word % 4], 0)
                         : interpolate(vm, varying, word % 4, lane);
  }
  size_t offset = 16 * (size_t)(vm->first_invocation + lane) + 4 * (size_t)(word % 4);
  for (size_t i = 0; i < workload->num_attributes; i++) {
    const struct byte_memory *memory = &vm->memories->of_workload[workload->attributes[i].memory];
    if (workload->attributes[i].location == word / 4 && offset + 4 <= memory->result->size)
      return bytes_read(memory, offset, 4);
  }
  return UNDEFINED_CELL;
}

static struct cell input_cell(struct machine *vm, const struct port *port, uint32_t i,
                              uint32_t lane) {
  sn_shape scalar = port->type->scalar;
  if (port->built_in != NO_BUILT_IN)
    return stage_built_in(vm, port->built_in, lane, i);
  struct cell cell = input_word(vm, port->word + i * words_of(scalar), lane);
  if (words_of(scalar) == 2) {
    struct cell high = input_word(vm, port->word + 2 * i + 1, lane);
    return cell_of(high.bits << 32 | cell.bits, cell_taint(high) | cell_taint(cell));
  }
  if (sn_shape_is_float(scalar) && scalar_width(scalar) == 16) {
    struct float_mode half = machine_float_mode(vm, scalar);
    return real_to_cell(half, real_rounded(half, real_from_cell(single, cell)));
  }
  cell.bits &= sn_shape_mask(scalar);
  return cell;
}

void stage_fill_input(struct machine *vm, sn_value variable, struct cell *cells) {
  if (sn_decoration(vm->m, variable, SN_DecorationPerVertexKHR))
    machine_stop(vm, RUN_UNSUPPORTED, "an input that is PerVertexKHR");
  size_t size = machine_type(vm, sn_pointee(vm->m, sn_type_of(vm->m, variable)))->cells;
  size_t top = vm->env->scratch.top;
  struct ports ports = find_ports(vm, variable);
  for (const struct port *port = ports.items; port != ports.items + ports.count; port++) {
    for (uint32_t lane = 0; lane < vm->batch_size; lane++) {
      for (uint32_t i = 0; i < port->type->cells; i++)
        cells[lane * size + port->first_cell + i] = input_cell(vm, port, i, lane);
    }
  }
  sn_arena_drop_to(&vm->env->scratch, top);
}

// The pixel is wholly covered and has one sample, so only an offset moves the point. Inputs are
// planes, so the quad's other lanes give the slopes, whether or not they are active.
void run_interpolate(struct machine *vm, struct step *step) {
  struct route route = route_through(vm, sn_src_value(vm->m, step->instr, 0));
  struct float_mode mode = step->op.to;
  for_active_lanes (vm, lane) {
    struct cell pointer = step_in(step, 0, lane, 0);
    struct cell *out = step_out(step, lane);
    memory_load(vm, &route, lane, pointer, out);
    for (uint32_t axis = 0; step->op.op == SN_OP_INTERPOLATE_AT_OFFSET && axis < 2; axis++) {
      struct cell ends[2][SN_MAX_COMPONENTS];
      memory_load(vm, &route, lane & ~(1U << axis), pointer, ends[0]);
      memory_load(vm, &route, lane | 1U << axis, pointer, ends[1]);
      struct real offset = real_from_cell(machine_float_mode(vm, step->in[1].type->scalar),
                                          step_in(step, 1, lane, axis));
      offset.error += 1.0 / 16; // the coarsest grid that Vulkan allows
      offset.state |= fabs(offset.value) > 0.5 ? CELL_UNDEFINED : 0;
      for (uint32_t i = 0; i < step->count; i++) {
        struct real slope =
            real_subtract(mode, real_from_cell(mode, ends[1][i]), real_from_cell(mode, ends[0][i]));
        out[i] = real_to_cell(mode, real_fma(mode, slope, offset, real_from_cell(mode, out[i])));
      }
    }
  }
}

// ---- Outputs ----

// Where a port's words go in a record, and how many bytes there are for them; 0 if none.
static size_t place_in_record(const struct port *port, size_t *offset) {
#define FIELD(name)                                                                                \
  (*offset = offsetof(struct output_record, name), sizeof((struct output_record *)0)->name)
  switch (port->built_in) {
  case NO_BUILT_IN:
    *offset = 4 * (size_t)port->word;
    return port->word < 4 * MAX_LOCATIONS ? 4 * (size_t)(4 * MAX_LOCATIONS - port->word) : 0;
  case SN_BuiltInPosition:
    return FIELD(position);
  case SN_BuiltInPointSize:
    return FIELD(point_size);
  case SN_BuiltInClipDistance:
    return FIELD(clip_distances);
  case SN_BuiltInCullDistance:
    return FIELD(cull_distances);
  case SN_BuiltInFragDepth:
    return FIELD(depth);
  default:
    return 0;
  }
#undef FIELD
}

static struct cell widened_output(const struct machine *vm, const struct port *port,
                                  struct cell cell) {
  sn_shape scalar = port->type->scalar;
  uint32_t width = scalar_width(scalar);
  if (port->built_in == SN_BuiltInFragDepth) {
    struct real depth = real_max(single, real_from_cell(single, cell), real_exactly(0));
    return real_to_cell(single, real_min(single, depth, real_exactly(1)));
  }
  if (width < 32 && sn_shape_is_float(scalar))
    return real_to_cell(single, real_from_cell(machine_float_mode(vm, scalar), cell));
  if (width < 32 && sn_shape_base(scalar) == SN_BASE_SINT)
    return cell_of((uint32_t)signed_bits(cell.bits, width), cell_taint(cell));
  return cell;
}

static size_t record_offset(const struct machine *vm, uint32_t lane) {
  size_t record = vm->first_invocation + lane;
  if (vm->workload->stage == STAGE_FRAGMENT) {
    uint32_t pixel[2];
    stage_pixel(vm, lane, pixel);
    record = (size_t)pixel[1] * vm->workload->width + pixel[0];
  }
  return record * sizeof(struct output_record);
}

static bool is_discarded(const struct lane *lane) {
  return lane->killed || lane->helper;
}

static void write_port(struct machine *vm, const struct object *object, const struct port *port) {
  size_t offset = 0;
  size_t room = place_in_record(port, &offset);
  sn_shape scalar = port->type->scalar;
  uint32_t size = 4 * words_of(scalar);
  enum mark kind = !sn_shape_is_float(scalar) ? MARK_INTEGER
                   : size == 8                ? MARK_FLOAT64
                                              : MARK_FLOAT32;
  uint32_t relaxed = sn_flags(vm->m, object->variable) & SN_RELAXED ? CELL_RELAXED : 0;
  for (uint32_t lane = 0; lane < vm->batch_size; lane++) {
    for (uint32_t i = 0; i < port->type->cells && (size_t)(i + 1) * size <= room; i++) {
      struct cell cell = object->cells[(size_t)lane * object->size + port->first_cell + i];
      if (vm->lanes[lane].astray)
        cell.state = CELL_DOUBTFUL;
      else if (cell.state & CELL_UNWRITTEN || is_discarded(&vm->lanes[lane]))
        continue;
      if (relaxed && vm->latitude.relaxed_precision && scalar_width(scalar) == 32 &&
          kind == MARK_FLOAT32)
        cell = cell_maybe_half(cell);
      result_write(outcome_outputs(vm->outcome),
                   record_offset(vm, lane) + offset + (size_t)i * size, size,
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

void stage_write_outputs(struct machine *vm) {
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
    struct ports ports = object ? find_ports(vm, object->variable) : (struct ports){0};
    for (uint32_t i = 0; i < ports.count; i++)
      write_port(vm, object, &ports.items[i]);
  }
  for (uint32_t lane = 0; vm->workload->stage == STAGE_FRAGMENT && lane < vm->batch_size; lane++) {
    struct cell covered =
        cell_of(!is_discarded(&vm->lanes[lane]), vm->lanes[lane].astray ? CELL_DOUBTFUL : 0);
    result_write(outcome_outputs(vm->outcome),
                 record_offset(vm, lane) + offsetof(struct output_record, covered), 4, covered,
                 MARK_INTEGER);
  }
}
