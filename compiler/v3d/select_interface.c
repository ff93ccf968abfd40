// A shader's inputs and outputs, as far as the stages treat them alike.
//
// The hardware passes inputs by position, and only those that are read. So one walk over the
// function notes them before any is selected. Outputs are kept until the end.
#include "compiler/v3d/select_interface.h"

#include "compiler/machine/select/memory.h"
#include "compiler/v3d/program.h"

#define GPU "V3D 4.2"

_Static_assert((int)SN_V3D_BUILT_IN == (int)SN_PORT_BUILT_IN, "locations go into the tables");

static const sinter_key empty_key = {.size = sizeof empty_key};

static bool is_fragment(const struct sn_v3d_selector *s) {
  return s->out->program.stage == SN_ExecutionModelFragment;
}

static bool is_vertex(const struct sn_v3d_selector *s) {
  return s->out->program.stage == SN_ExecutionModelVertex;
}

void sn_v3d_refuse_built_in(struct sn_v3d_selector *s, uint32_t built_in) {
  sn_refuse_built_in_of(s->m, GPU, built_in);
}

uint32_t sn_v3d_slot_of(struct sn_v3d_selector *s, struct sn_port port) {
  if (port.location < SN_PORT_BUILT_IN) {
    if (port.component >= 4)
      sn_v3d_refuse(s, GPU " has no component %u of an input or output", port.component);
    return SN_V3D_LOCATION_SLOTS + 4 * port.location + port.component;
  }
  if (port.location != SN_PORT_BUILT_IN + SN_BuiltInClipDistance)
    sn_v3d_refuse_built_in(s, port.location - SN_PORT_BUILT_IN);
  uint32_t keyed = s->interface->key->clip_distances;
  if (port.component >= SN_V3D_MOST_DISTANCES)
    sn_v3d_refuse(s, GPU " has only %d clip distances", SN_V3D_MOST_DISTANCES);
  if (keyed && port.component >= keyed)
    sn_v3d_refuse(s, "the shader uses clip distance %u, and the key has %u", port.component, keyed);
  return SN_V3D_DISTANCE_SLOTS + port.component;
}

// ---- Inputs ----

static bool reads_input(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  return (op == SN_OP_LOAD && sn_class_of(m, sn_src_value(m, v, 0)) == SN_StorageClassInput) ||
         op == SN_OP_INTERPOLATE_AT_CENTROID || op == SN_OP_INTERPOLATE_AT_SAMPLE ||
         op == SN_OP_INTERPOLATE_AT_OFFSET;
}

static struct sn_port port_of(struct sn_v3d_selector *s, sn_value access, sn_shape shape) {
  if (!sn_shape_components(shape))
    sn_v3d_refuse(s, "an input or output that is accessed as a whole aggregate is not supported");
  if (!sn_shape_is_bool(shape) && sn_shape_bits(shape) != 32)
    sn_v3d_refuse(s, GPU " has no %u-bit inputs or outputs", sn_shape_bits(shape));
  return sn_constant_port(&s->interface->ports, sn_src_value(s->m, access, 0));
}

static struct sn_port plus_components(struct sn_port port, uint32_t count) {
  port.component += count;
  return port;
}

static void note_inputs(struct sn_v3d_selector *s) {
  const struct sn_module *m = s->m;
  sn_for_blocks (m, block, s->function) {
    sn_for_instrs (m, v, block) {
      if (!reads_input(m, v))
        continue;
      struct sn_port first = port_of(s, v, sn_shape_of(m, v));
      for (uint32_t used = sn_used_parts(m, v); used; used &= used - 1) {
        if (is_fragment(s))
          sn_v3d_note_fragment_input(s, plus_components(first, __builtin_ctz(used)), v);
        else
          sn_v3d_note_vertex_input(s, plus_components(first, __builtin_ctz(used)));
      }
    }
  }
}

static struct sn_operand input(struct sn_v3d_selector *s, struct sn_port port, sn_value v) {
  switch (port.location - SN_PORT_BUILT_IN) {
  case SN_BuiltInDeviceIndex:
    return sn_immediate(0);
  case SN_BuiltInViewIndex:
    return sn_v3d_parameter(s, SN_V3D_VIEW_INDEX, 0);
  case SN_BuiltInSubgroupSize:
    return sn_immediate(SN_V3D_LANES);
  default:
    break;
  }
  if (is_fragment(s))
    return sn_v3d_fragment_input(s, port, v);
  if (is_vertex(s))
    return sn_v3d_vertex_input(s, port);
  return sn_v3d_compute_built_in(s, port.location - SN_PORT_BUILT_IN, port.component);
}

struct sn_operand sn_v3d_built_in(struct sn_v3d_selector *s, uint32_t built_in,
                                  uint32_t component) {
  return input(s, (struct sn_port){SN_PORT_BUILT_IN + built_in, component, 0, 0}, SN_NO_VALUE);
}

// A caller that was built before the key's last fields existed has none of them.
static const sinter_key *whole_key(struct sn_env *env) {
  if (!env->key || env->key->size >= sizeof(sinter_key))
    return env->key ? env->key : &empty_key;
  sinter_key *key = sn_scratch_zeroed(env, sinter_key, 1);
  memcpy(key, env->key, offsetof(sinter_key, robust) + sizeof key->robust);
  return key;
}

void sn_v3d_select_inputs(struct sn_v3d_selector *s) {
  struct sn_v3d_interface *io = sn_scratch(s->m->env, struct sn_v3d_interface, 1);
  s->interface = io;
  io->ports = (struct sn_port_finder){.m = s->m, .gpu = GPU};
  io->key = whole_key(s->m->env);
  io->needs_coverage = io->reads_depth = false;
  memset(io->inputs.states, 0, sizeof io->inputs.states);
  memset(io->outputs.states, 0, sizeof io->outputs.states);
  if (io->key->clip_distances > SN_V3D_MOST_DISTANCES)
    sn_v3d_refuse(s, GPU " has only %d clip distances", SN_V3D_MOST_DISTANCES);
  uint32_t count = is_vertex(s) ? 0 : SN_COUNT(io->payload);
  for (uint32_t i = 0; i < count; i++)
    io->payload[i] = sn_new_temp(s->p, false, 1);
  struct sn_minstr *inputs = sn_append(s->p, SN_MOP_INPUTS, io->payload, count, NULL, 0);
  for (uint32_t i = 0; i < count; i++)
    sn_dsts(s->p, inputs)[i].reg = 2 * i;
  if (s->out->program.stage == SN_ExecutionModelGLCompute) {
    sn_v3d_begin_compute(s);
    return;
  }
  note_inputs(s);
  if (is_fragment(s))
    sn_v3d_begin_fragment(s);
  else
    sn_v3d_begin_vertex(s);
}

// ---- Outputs ----

static bool writes_output(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_STORE &&
         sn_class_of(m, sn_src_value(m, v, 0)) == SN_StorageClassOutput;
}

static void store_output(struct sn_v3d_selector *s, sn_value store) {
  sn_ref value = sn_src(s->m, store, 1);
  sn_shape shape = sn_ref_shape(s->m, value);
  struct sn_port port = port_of(s, store, shape);
  if (!is_fragment(s) && !is_vertex(s))
    sn_v3d_refuse(s, "a compute shader has no outputs");
  for (uint32_t i = 0; i < sn_shape_components(shape); i++, port.component++) {
    struct sn_operand part = sn_v3d_get(s, value, i);
    if (part.kind == SN_OPERAND_UNDEFINED)
      continue;
    uint32_t slot =
        is_fragment(s) ? sn_v3d_fragment_output_slot(s, port) : sn_v3d_vertex_output_slot(s, port);
    if (slot == SN_V3D_SLOTS)
      continue;
    s->interface->outputs.values[slot] = part;
    s->interface->outputs.states[slot] =
        port.qualifiers | (sn_shape_is_int(shape) ? SN_V3D_IS_INTEGER : 0);
  }
}

bool sn_v3d_select_interface(struct sn_v3d_selector *s, sn_value v) {
  if (writes_output(s->m, v)) {
    store_output(s, v);
    return true;
  }
  if (!reads_input(s->m, v))
    return false;
  struct sn_port first = port_of(s, v, sn_shape_of(s->m, v));
  for (uint32_t used = sn_used_parts(s->m, v); used; used &= used - 1) {
    uint32_t i = __builtin_ctz(used);
    sn_v3d_define(s, v, i, input(s, plus_components(first, i), v));
  }
  return true;
}

void sn_v3d_select_outputs(struct sn_v3d_selector *s) {
  struct sn_v3d_writes writes;
  writes.count = 0;
  if (is_fragment(s))
    sn_v3d_end_fragment(s, &writes);
  else if (is_vertex(s))
    sn_v3d_end_vertex(s);
  sn_append(s->p, SN_MOP_END, NULL, 0, writes.srcs, writes.count);
}

bool sn_v3d_keep_coordinates(struct sn_module *m, sn_value entry_point) {
  struct sn_port_finder ports = {.m = m, .gpu = GPU};
  bool has_deleted = false;
  sn_value next = sn_first_instr(m, sn_last_block(m, sn_src_value(m, entry_point, 0)));
  for (sn_value v; (v = next);) {
    next = sn_next(m, v);
    if (!writes_output(m, v))
      continue;
    uint32_t built_in = sn_constant_port(&ports, sn_src_value(m, v, 0)).location - SN_PORT_BUILT_IN;
    if (built_in != SN_BuiltInPosition && built_in != SN_BuiltInPointSize) {
      sn_delete(m, v);
      has_deleted = true;
    }
  }
  return has_deleted;
}
