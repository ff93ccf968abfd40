// Walks from a pointer up to its variable, adding the locations and components that each step
// passes.
#include "compiler/machine/select/ports.h"

#include "compiler/analysis/memory.h"
#include "compiler/machine/select/tables.h"

static uint32_t locations_in(struct sn_port_finder *finder, sn_type type) {
  const struct sn_module *m = finder->m;
  if (!finder->type_vectors && !sn_components(m, type) && sn_op(m, type) != SN_OP_TYPE_MATRIX) {
    uint32_t *sizes = sn_scratch_zeroed(m->env, uint32_t, m->num_values);
    sn_for_instrs (m, v, m->globals) {
      if (sn_op(m, v) == SN_OP_TYPE_STRUCT || sn_op(m, v) == SN_OP_TYPE_ARRAY)
        sn_measure_type(m, sizes, v);
    }
    finder->type_vectors = sizes;
  }
  return sn_type_vectors(m, finder->type_vectors, type);
}

// Inner decorations are met first, and win.
static void apply_decoration(struct sn_port *port, const uint32_t *words) {
  switch (words[0]) {
  case SN_DecorationBuiltIn:
    port->component += port->location; // an array of built-ins is packed
    port->location = SN_PORT_BUILT_IN + words[1];
    port->qualifiers |= SN_PORT_LOCATED;
    break;
  case SN_DecorationLocation:
    port->location += port->qualifiers & SN_PORT_LOCATED ? 0 : SN_MIN(words[1], SN_PORT_LOCATIONS);
    port->qualifiers |= SN_PORT_LOCATED;
    break;
  case SN_DecorationComponent:
    port->component += words[1];
    break;
  case SN_DecorationIndex:
    port->index = words[1] != 0;
    break;
  case SN_DecorationFlat:
    port->qualifiers |= SN_PORT_FLAT;
    break;
  case SN_DecorationNoPerspective:
    port->qualifiers |= SN_PORT_LINEAR;
    break;
  case SN_DecorationCentroid:
    port->qualifiers |= SN_PORT_CENTROID;
    break;
  case SN_DecorationSample:
    port->qualifiers |= SN_PORT_PER_SAMPLE;
    break;
  case SN_DecorationRelaxedPrecision:
    port->qualifiers |= SN_PORT_RELAXED;
    break;
  default:
    break;
  }
}

static void pass_locations(struct sn_port_finder *finder, struct sn_port *port, uint64_t count) {
  if (port->location + count >= SN_PORT_LOCATIONS)
    sn_fail(finder->m->env, SINTER_ERROR_UNSUPPORTED,
            "%s has only %d locations for inputs or outputs", finder->gpu, SN_PORT_LOCATIONS);
  port->location += (uint32_t)count;
}

// A member without a location follows the one before it.
static void enter_member(struct sn_port_finder *finder, struct sn_port *port, sn_type type,
                         uint32_t member) {
  const struct sn_module *m = finder->m;
  sn_for_notes (m, note, type) {
    if (sn_op(m, note) == SN_OP_MEMBER_DECORATE && sn_literal(m, note, 0) == member)
      apply_decoration(port, sn_literals(m, note) + 1);
  }
  while (!(port->qualifiers & SN_PORT_LOCATED) && member-- > 0) {
    pass_locations(finder, port, locations_in(finder, sn_element_type(m, type, member)));
    const uint32_t *location = sn_member_decoration(m, type, member, SN_DecorationLocation);
    if (location)
      apply_decoration(port, location - 1);
  }
}

struct sn_port sn_find_port(struct sn_port_finder *finder, sn_value pointer, sn_value skipped) {
  const struct sn_module *m = finder->m;
  struct sn_port port = {0};
  sn_value step = pointer;
  for (sn_value parent; (parent = sn_deref_parent(m, step)); step = parent) {
    sn_type outer = sn_pointee(m, sn_type_of(m, parent));
    uint64_t index;
    if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
      enter_member(finder, &port, outer, sn_literal(m, step, 0));
    else if (step == skipped || !sn_scalar_constant(m, sn_src(m, step, 1), &index))
      port.qualifiers |= SN_PORT_INDEXED;
    else if (sn_components(m, outer))
      port.component += index % SN_MAX_COMPONENTS;
    else if (port.location < SN_PORT_BUILT_IN)
      pass_locations(finder, &port,
                     (uint32_t)index *
                         (uint64_t)locations_in(finder, sn_element_type(m, outer, 0)));
  }
  if (sn_op(m, step) != SN_OP_VARIABLE) {
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED,
            "an input or output that comes from %s is not supported", sn_op_name(sn_op(m, step)));
  }
  port.qualifiers |= sn_flags(m, step) & SN_RELAXED ? SN_PORT_RELAXED : 0;
  sn_for_notes (m, note, step) {
    if (sn_op(m, note) == SN_OP_DECORATE)
      apply_decoration(&port, sn_literals(m, note));
  }
  if (!(port.qualifiers & SN_PORT_LOCATED))
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "an input or output has no Location");
  if (port.location < SN_PORT_BUILT_IN)
    pass_locations(finder, &port, 0);
  return port;
}

struct sn_port sn_constant_port(struct sn_port_finder *finder, sn_value pointer) {
  struct sn_port port = sn_find_port(finder, pointer, SN_NO_VALUE);
  if (port.qualifiers & SN_PORT_INDEXED) {
    sn_fail(finder->m->env, SINTER_ERROR_UNSUPPORTED,
            "an input or output that is indexed at run time is not supported here");
  }
  return port;
}

void sn_refuse_built_in_of(const struct sn_module *m, const char *gpu, uint32_t built_in) {
  sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "%s has no built-in %s in this stage", gpu,
          sn_enumerant_name('B', built_in));
}
