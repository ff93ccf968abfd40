// Indexes a module's declarations, then walks the types of an entry point's interface variables,
// handing out locations as Vulkan's "Location Assignment" does.
#include "bench/check/vulkan/interface.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/ir/enumerants.h"

enum { HEADER_WORDS = 5, LARGEST_BOUND = 1 << 22, DEEPEST_TYPE = 32 };

enum opcode {
  OP_ENTRY_POINT = 15,
  OP_EXECUTION_MODE = 16,
  OP_CAPABILITY = 17,
  OP_TYPE_INT = 21,
  OP_TYPE_FLOAT = 22,
  OP_TYPE_VECTOR = 23,
  OP_TYPE_MATRIX = 24,
  OP_TYPE_ARRAY = 28,
  OP_TYPE_STRUCT = 30,
  OP_TYPE_POINTER = 32,
  OP_CONSTANT = 43,
  OP_SPEC_CONSTANT = 50,
  OP_FUNCTION = 54,
  OP_VARIABLE = 59,
  OP_DECORATE = 71,
  OP_MEMBER_DECORATE = 72,
  OP_GROUP_DECORATE = 74,
  OP_GROUP_MEMBER_DECORATE = 75,
};

#define ABSENT UINT32_MAX
#define RECORD_WORD(member) (offsetof(struct output_record, member) / sizeof(uint32_t))

// An instruction is known by the index of its first word; 0 is none.
struct scan {
  const struct job *job;
  struct outcome *outcome;
  uint32_t bound;
  uint32_t *definitions; // by id
  uint32_t *annotations;
  size_t annotation_count;
  uint32_t entry_point;
  bool has_clip_distance;
  bool has_cull_distance;
  struct slots *slots; // those being filled
};

static uint32_t opcode_of(const struct scan *scan, uint32_t instr) {
  return instr ? scan->job->words[instr] & 0xffff : 0;
}

static uint32_t length_of(const struct scan *scan, uint32_t instr) {
  return instr ? scan->job->words[instr] >> 16 : 0;
}

static uint32_t word_of(const struct scan *scan, uint32_t instr, uint32_t index) {
  return index < length_of(scan, instr) ? scan->job->words[instr + index] : 0;
}

// The definition of the id that is a word of an instruction.
static uint32_t follow(const struct scan *scan, uint32_t instr, uint32_t index) {
  uint32_t id = word_of(scan, instr, index);
  return id < scan->bound ? scan->definitions[id] : 0;
}

static bool is_wanted_entry_point(const struct scan *scan, uint32_t instr) {
  static const uint32_t models[] = {[STAGE_COMPUTE] = SN_ExecutionModelGLCompute,
                                    [STAGE_VERTEX] = SN_ExecutionModelVertex,
                                    [STAGE_FRAGMENT] = SN_ExecutionModelFragment};
  const struct workload *workload = &scan->job->workload;
  size_t size = strlen(workload->entry) + 1;
  return word_of(scan, instr, 1) == models[workload->stage] &&
         length_of(scan, instr) * sizeof(uint32_t) >= 3 * sizeof(uint32_t) + size &&
         !memcmp(&scan->job->words[instr + 3], workload->entry, size);
}

static void define(struct scan *scan, uint32_t id, uint32_t instr) {
  if (id < scan->bound)
    scan->definitions[id] = instr;
}

static void index_instr(struct scan *scan, uint32_t instr, struct interface *interface) {
  uint32_t op = opcode_of(scan, instr);
  uint32_t first = word_of(scan, instr, 1);
  if (op == OP_CAPABILITY) {
    scan->has_clip_distance |= first == SN_CapabilityClipDistance;
    scan->has_cull_distance |= first == SN_CapabilityCullDistance;
  } else if (op == OP_ENTRY_POINT && is_wanted_entry_point(scan, instr)) {
    scan->entry_point = instr;
  } else if (op == OP_EXECUTION_MODE && first == word_of(scan, scan->entry_point, 2)) {
    interface->early_fragment_tests |=
        word_of(scan, instr, 2) == SN_ExecutionModeEarlyFragmentTests;
  } else if (op >= OP_TYPE_INT && op <= OP_TYPE_POINTER) {
    define(scan, first, instr);
  } else if (op == OP_CONSTANT || op == OP_SPEC_CONSTANT || op == OP_VARIABLE) {
    define(scan, word_of(scan, instr, 2), instr);
  } else if (op >= OP_DECORATE && op <= OP_GROUP_MEMBER_DECORATE) {
    scan->annotations = grow(scan->annotations, scan->annotation_count, sizeof(uint32_t));
    scan->annotations[scan->annotation_count++] = instr;
  }
}

// Where the operands that follow an annotation's target start, if it is aimed at this one; else 0.
static uint32_t aimed_at(const struct scan *scan, uint32_t instr, uint32_t id, uint32_t member) {
  uint32_t op = opcode_of(scan, instr);
  bool grouped = op >= OP_GROUP_DECORATE;
  bool of_member = op == OP_MEMBER_DECORATE || op == OP_GROUP_MEMBER_DECORATE;
  uint32_t step = of_member ? 2 : 1;
  uint32_t end = grouped ? length_of(scan, instr) : 2;
  if (of_member == (member != ABSENT))
    for (uint32_t at = grouped ? 2 : 1; at < end; at += step)
      if (word_of(scan, instr, at) == id && (!of_member || word_of(scan, instr, at + 1) == member))
        return at + step;
  return 0;
}

static uint32_t find_decoration(const struct scan *scan, uint32_t id, uint32_t member,
                                uint32_t which, bool through_groups) {
  uint32_t value = ABSENT;
  for (size_t i = 0; i < scan->annotation_count && value == ABSENT; i++) {
    uint32_t instr = scan->annotations[i];
    uint32_t at = aimed_at(scan, instr, id, member);
    bool grouped = opcode_of(scan, instr) >= OP_GROUP_DECORATE;
    if (at && grouped && through_groups)
      value = find_decoration(scan, word_of(scan, instr, 1), ABSENT, which, false);
    else if (at && !grouped && word_of(scan, instr, at) == which)
      value = word_of(scan, instr, at + 1);
  }
  return value;
}

// The parameter of a decoration of `id`, or of its member unless that is ABSENT.
static uint32_t decoration(const struct scan *scan, uint32_t id, uint32_t member, uint32_t which) {
  return find_decoration(scan, id, member, which, true);
}

// 0 if it is not a plain or specialisation constant.
static uint32_t array_length(const struct scan *scan, uint32_t type) {
  const struct workload *workload = &scan->job->workload;
  uint32_t id = decoration(scan, word_of(scan, type, 3), ABSENT, SN_DecorationSpecId);
  for (size_t i = 0; i < workload->num_specialisations; i++)
    if (workload->specialisations[i].id == id)
      return (uint32_t)workload->specialisations[i].bits;
  return word_of(scan, follow(scan, type, 3), 3);
}

static bool refuse(const struct scan *scan, const char *what) {
  return OUTCOME_STOP(scan->outcome, RUN_FAILED, "the module's interface has %s", what);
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
  } else if ((builtin == SN_BuiltInClipDistance && scan->has_clip_distance) ||
             (builtin == SN_BuiltInCullDistance && scan->has_cull_distance)) {
    bool clips = builtin == SN_BuiltInClipDistance;
    slot.word = clips ? RECORD_WORD(clip_distances) : RECORD_WORD(cull_distances);
    slot.is_array = true;
    slot.count = array_length(scan, type);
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
  uint32_t op = opcode_of(scan, scalar);
  struct slot slot = {.kind = op == OP_TYPE_FLOAT        ? NUMBER_FLOAT
                              : word_of(scan, scalar, 3) ? NUMBER_SIGNED
                                                         : NUMBER_UNSIGNED,
                      .bits = word_of(scan, scalar, 2),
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
  uint32_t op = opcode_of(scan, type);
  if (depth > DEEPEST_TYPE)
    return refuse(scan, "a type that is nested too deeply");
  if (op == OP_TYPE_VECTOR)
    return add_vector(scan, follow(scan, type, 2), word_of(scan, type, 3), place);
  if (op != OP_TYPE_STRUCT && op != OP_TYPE_ARRAY && op != OP_TYPE_MATRIX)
    return add_vector(scan, type, 1, place);
  uint32_t count = op == OP_TYPE_STRUCT  ? length_of(scan, type) - 2
                   : op == OP_TYPE_ARRAY ? array_length(scan, type)
                                         : word_of(scan, type, 3);
  bool added = count - 1 < MAX_SLOTS || refuse(scan, "an aggregate of unknown or excessive size");
  for (uint32_t i = 0; added && i < count; i++)
    added = op == OP_TYPE_STRUCT ? add_decorated(scan, word_of(scan, type, 1), i,
                                                 follow(scan, type, 2 + i), place, depth + 1)
                                 : add_type(scan, follow(scan, type, 2), place, depth + 1);
  return added;
}

// Adds a variable or a member of a struct.
static bool add_decorated(const struct scan *scan, uint32_t id, uint32_t member, uint32_t type,
                          struct place *place, uint32_t depth) {
  uint32_t builtin = decoration(scan, id, member, SN_DecorationBuiltIn);
  if (builtin != ABSENT)
    return add_builtin(scan, builtin, type);
  uint32_t location = decoration(scan, id, member, SN_DecorationLocation);
  uint32_t component = decoration(scan, id, member, SN_DecorationComponent);
  if (location != ABSENT)
    place->location = location;
  place->component = component == ABSENT ? 0 : component;
  return add_type(scan, type, place, depth);
}

static bool add_variables(struct scan *scan, struct interface *interface) {
  const struct workload *workload = &scan->job->workload;
  uint32_t first = 3 + (uint32_t)strlen(workload->entry) / 4 + 1;
  bool added = true;
  for (uint32_t i = first; added && i < length_of(scan, scan->entry_point); i++) {
    uint32_t variable = follow(scan, scan->entry_point, i);
    uint32_t storage = word_of(scan, variable, 3);
    // A colour target needs no slot, and a compute shader has only built-ins.
    scan->slots =
        storage == SN_StorageClassInput && workload->stage != STAGE_COMPUTE   ? &interface->inputs
        : storage == SN_StorageClassOutput && workload->stage == STAGE_VERTEX ? &interface->outputs
                                                                              : NULL;
    uint32_t id = word_of(scan, variable, 2);
    uint32_t type = follow(scan, follow(scan, variable, 1), 3);
    added = !scan->slots || add_decorated(scan, id, ABSENT, type, &(struct place){ABSENT, 0}, 0);
  }
  return added;
}

bool interface_read(struct interface *interface, const struct job *job, struct outcome *outcome) {
  *interface = (struct interface){0};
  struct scan scan = {.job = job, .outcome = outcome, .bound = job->words[3]};
  if (scan.bound > LARGEST_BOUND)
    return OUTCOME_STOP(outcome, RUN_FAILED, "the module's bound is past SPIR-V's limit");
  scan.definitions = allocate(scan.bound + 1, sizeof *scan.definitions);
  for (uint32_t at = HEADER_WORDS; at < job->word_count; at += length_of(&scan, at)) {
    if (length_of(&scan, at) - 1 >= job->word_count - at || opcode_of(&scan, at) == OP_FUNCTION)
      break;
    index_instr(&scan, at, interface);
  }
  bool read = scan.entry_point ? add_variables(&scan, interface)
                               : OUTCOME_STOP(outcome, RUN_FAILED,
                                              "the module has no such entry point as \"%s\"",
                                              job->workload.entry);
  free(scan.definitions);
  free(scan.annotations);
  return read;
}
