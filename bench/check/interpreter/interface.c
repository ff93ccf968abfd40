// Splits input and output variables into ports, by Vulkan's rules of location assignment.
#include "bench/check/arrayed.h"
#include "bench/check/interpreter/stages.h"

#define NEXT_LOCATION UINT32_MAX

static struct port decorated(struct port port, const uint32_t *built_in, const uint32_t *location,
                             const uint32_t *component) {
  port.built_in = built_in ? *built_in : NO_BUILT_IN;
  port.word = location ? 4 * SN_MIN(*location, MAX_LOCATIONS) + (component ? *component % 4 : 0)
                       : NEXT_LOCATION;
  return port;
}

static struct port child_port(const struct sn_module *m, struct port port, uint32_t i) {
  const struct type *type = port.type;
  if (!type->members) {
    port.type = type->element;
    port.first_cell += i * type->element->cells;
    return decorated(port, NULL, NULL, NULL);
  }
  port.type = type->members[i].type;
  port.first_cell += type->members[i].first_cell;
  port.linear |= sn_member_decoration(m, type->handle, i, SN_DecorationNoPerspective) != NULL;
  return decorated(port, sn_member_decoration(m, type->handle, i, SN_DecorationBuiltIn),
                   sn_member_decoration(m, type->handle, i, SN_DecorationLocation),
                   sn_member_decoration(m, type->handle, i, SN_DecorationComponent));
}

// The whole variable, or its element for each vertex. They all start at the same location.
static struct ports root_ports(struct machine *vm, sn_value variable) {
  const struct sn_module *m = vm->m;
  const struct type *type = machine_type(vm, sn_pointee(m, sn_type_of(m, variable)));
  struct port port = {.type = type,
                      .vertex = NO_VERTEX,
                      .linear = sn_decoration(m, variable, SN_DecorationNoPerspective)};
  port = decorated(port, sn_decoration(m, variable, SN_DecorationBuiltIn),
                   sn_decoration(m, variable, SN_DecorationLocation),
                   sn_decoration(m, variable, SN_DecorationComponent));
  struct ports roots = {0};
  if (!variable_is_arrayed(m, vm->workload->stage, variable)) {
    sn_push(vm->env, &roots, port);
    return roots;
  }
  port.type = type->element;
  for (port.vertex = 0; port.vertex < type->length; port.vertex++) {
    port.first_cell = port.vertex * port.type->cells;
    sn_push(vm->env, &roots, port);
  }
  return roots;
}

// Parts without a Location of their own follow the part before, at the same Component.
struct ports stage_ports(struct machine *vm, sn_value variable) {
  const struct sn_module *m = vm->m;
  struct ports ports = {0};
  struct ports stack = root_ports(vm, variable);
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
      next += (type->cells * port_words(type->scalar) + 3) / 4 * 4;
    }
  }
  return ports;
}

size_t port_in_record(const struct machine *vm, const struct port *port, size_t *offset) {
  const struct workload *workload = vm->workload;
  if (port->built_in == NO_BUILT_IN) {
    *offset = 4 * (size_t)port->word;
    return port->word < 4 * MAX_LOCATIONS ? 4 * (size_t)(4 * MAX_LOCATIONS - port->word) : 0;
  }
  size_t size = record_built_in(port->built_in, offset);
  switch (port->built_in) {
  case SN_BuiltInTessLevelOuter:
    return sizeof(float) * domain_outer_levels(workload->primitives.domain);
  case SN_BuiltInTessLevelInner:
    return sizeof(float) * domain_inner_levels(workload->primitives.domain);
  case SN_BuiltInLayer:
  case SN_BuiltInViewportIndex: // a device's runner cannot capture a vertex shader's
    return stage_takes_primitives(workload->stage) && !workload->primitives.feeds_geometry ? size
                                                                                           : 0;
  default:
    return size;
  }
}
