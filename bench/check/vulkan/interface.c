// Walks the types of an entry point's interface variables, handing out locations as Vulkan's
// "Location Assignment" does.
#include "bench/check/vulkan/interface.h"

#include <stddef.h>
#include <string.h>

#include "compiler/ir/enumerants.h"

enum { DEEPEST_TYPE = 32 };

#define RECORD_WORD(member) (offsetof(struct output_record, member) / sizeof(uint32_t))

struct scan {
  const struct declarations *d;
  struct slots *slots; // those being filled
  struct error *error;
};

static bool refuse(const struct scan *scan, const char *what) {
  return FAIL_WITH(scan->error, "the module's interface has %s", what);
}

static bool add_slot(const struct scan *scan, struct slot slot) {
  if (scan->slots->count == MAX_SLOTS)
    return refuse(scan, "too many variables");
  scan->slots->at[scan->slots->count++] = slot;
  return true;
}

// glslang declares the distances in every gl_PerVertex, and their capabilities only when used.
static bool add_builtin(const struct scan *scan, uint32_t builtin, uint32_t type) {
  struct slot slot = {.kind = NUMBER_FLOAT, .bits = 32, .count = 1};
  if (builtin == SN_BuiltInPosition) {
    slot.word = RECORD_WORD(position);
    slot.count = 4;
  } else if (builtin == SN_BuiltInPointSize) {
    slot.word = RECORD_WORD(point_size);
  } else if ((builtin == SN_BuiltInClipDistance && scan->d->has_clip_distance) ||
             (builtin == SN_BuiltInCullDistance && scan->d->has_cull_distance)) {
    bool clips = builtin == SN_BuiltInClipDistance;
    slot.word = clips ? RECORD_WORD(clip_distances) : RECORD_WORD(cull_distances);
    slot.is_array = true;
    slot.count = constant_at(scan->d, type, 3);
    if (!slot.count || slot.count > RECORD_WORD(cull_distances) - RECORD_WORD(clip_distances))
      return refuse(scan, "an unusable number of clip or cull distances");
  } else {
    return true;
  }
  slot.builtin = sn_enumerant_by_value('B', builtin)->name;
  return add_slot(scan, slot);
}

struct place {
  uint32_t location; // the next free one
  uint32_t component;
};

static bool add_vector(const struct scan *scan, uint32_t scalar, uint32_t count,
                       struct place *place) {
  uint32_t op = opcode_of(scan->d, scalar);
  struct slot slot = {.kind = op == OP_TYPE_FLOAT           ? NUMBER_FLOAT
                              : word_of(scan->d, scalar, 3) ? NUMBER_SIGNED
                                                            : NUMBER_UNSIGNED,
                      .bits = word_of(scan->d, scalar, 2),
                      .count = count,
                      .word = 4 * place->location + place->component};
  if ((op != OP_TYPE_FLOAT && op != OP_TYPE_INT) || count - 1 > 3 || place->component > 3 ||
      (slot.bits != 16 && slot.bits != 32 && slot.bits != 64))
    return refuse(scan, "a type that cannot pass between stages");
  uint32_t locations = (place->component + count * (slot.bits == 64 ? 2 : 1) + 3) / 4;
  if (place->location > MAX_LOCATIONS - locations)
    return refuse(scan, "a variable whose location is missing or past 31");
  place->location += locations;
  return add_slot(scan, slot);
}

static bool add_decorated(const struct scan *scan, uint32_t id, uint32_t member, uint32_t type,
                          struct place *place, uint32_t depth);

static bool add_type(const struct scan *scan, uint32_t type, struct place *place, uint32_t depth) {
  uint32_t op = opcode_of(scan->d, type);
  if (depth > DEEPEST_TYPE)
    return refuse(scan, "a type that is nested too deeply");
  if (op == OP_TYPE_VECTOR)
    return add_vector(scan, follow(scan->d, type, 2), word_of(scan->d, type, 3), place);
  if (op != OP_TYPE_STRUCT && op != OP_TYPE_ARRAY && op != OP_TYPE_MATRIX)
    return add_vector(scan, type, 1, place);
  uint32_t count = op == OP_TYPE_STRUCT  ? length_of(scan->d, type) - 2
                   : op == OP_TYPE_ARRAY ? constant_at(scan->d, type, 3)
                                         : word_of(scan->d, type, 3);
  bool added = count - 1 < MAX_SLOTS || refuse(scan, "an aggregate of unknown or excessive size");
  for (uint32_t i = 0; added && i < count; i++)
    added = op == OP_TYPE_STRUCT ? add_decorated(scan, word_of(scan->d, type, 1), i,
                                                 follow(scan->d, type, 2 + i), place, depth + 1)
                                 : add_type(scan, follow(scan->d, type, 2), place, depth + 1);
  return added;
}

// Adds a variable or a member of a struct.
static bool add_decorated(const struct scan *scan, uint32_t id, uint32_t member, uint32_t type,
                          struct place *place, uint32_t depth) {
  uint32_t builtin = decoration(scan->d, id, member, SN_DecorationBuiltIn);
  if (builtin != ABSENT)
    return add_builtin(scan, builtin, type);
  uint32_t location = decoration(scan->d, id, member, SN_DecorationLocation);
  uint32_t component = decoration(scan->d, id, member, SN_DecorationComponent);
  if (location != ABSENT)
    place->location = location;
  place->component = component == ABSENT ? 0 : component;
  return add_type(scan, type, place, depth);
}

bool interface_read(struct interface *interface, const struct declarations *d,
                    struct error *error) {
  *interface = (struct interface){.early_fragment_tests = d->early_fragment_tests};
  struct scan scan = {.d = d, .error = error};
  const struct workload *workload = &d->job->workload;
  uint32_t first = 3 + (uint32_t)strlen(workload->entry) / 4 + 1;
  bool added = true;
  for (uint32_t i = first; added && i < length_of(d, d->entry_point); i++) {
    uint32_t variable = follow(d, d->entry_point, i);
    uint32_t storage = word_of(d, variable, 3);
    // A colour target needs no slot, and a compute shader has only built-ins.
    scan.slots =
        storage == SN_StorageClassInput && workload->stage != STAGE_COMPUTE   ? &interface->inputs
        : storage == SN_StorageClassOutput && workload->stage == STAGE_VERTEX ? &interface->outputs
                                                                              : NULL;
    uint32_t id = word_of(d, variable, 2);
    uint32_t type = follow(d, follow(d, variable, 1), 3);
    added = !scan.slots || add_decorated(&scan, id, ABSENT, type, &(struct place){ABSENT, 0}, 0);
  }
  return added;
}
