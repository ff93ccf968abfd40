// One walk over the instructions before the first function builds the index.
#include "bench/check/vulkan/declarations.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/ir/enumerants.h"

enum { HEADER_WORDS = 5, LARGEST_BOUND = 1 << 22 };

static bool is_wanted_entry_point(const struct declarations *d, uint32_t instr) {
  const struct workload *workload = &d->job->workload;
  size_t size = strlen(workload->entry) + 1;
  return word_of(d, instr, 1) == stage_model(workload->stage) &&
         length_of(d, instr) * sizeof(uint32_t) >= 3 * sizeof(uint32_t) + size &&
         !memcmp(&d->job->words[instr + 3], workload->entry, size);
}

static void define(struct declarations *d, uint32_t id, uint32_t instr) {
  if (id < d->bound)
    d->definitions[id] = instr;
}

static void index_instr(struct declarations *d, uint32_t instr) {
  uint32_t op = opcode_of(d, instr);
  uint32_t first = word_of(d, instr, 1);
  if (op == OP_CAPABILITY) {
    d->has_clip_distance |= first == SN_CapabilityClipDistance;
    d->has_cull_distance |= first == SN_CapabilityCullDistance;
    d->has_descriptor_heap |= first == SN_CapabilityDescriptorHeapEXT;
  } else if (op == OP_ENTRY_POINT && is_wanted_entry_point(d, instr)) {
    d->entry_point = instr;
  } else if (op == OP_EXECUTION_MODE && first == word_of(d, d->entry_point, 2)) {
    d->early_fragment_tests |= word_of(d, instr, 2) == SN_ExecutionModeEarlyFragmentTests;
  } else if ((op >= OP_TYPE_INT && op <= OP_TYPE_POINTER) || op == OP_TYPE_COOPERATIVE_MATRIX) {
    define(d, first, instr);
  } else if (op == OP_CONSTANT || op == OP_SPEC_CONSTANT || op == OP_VARIABLE) {
    define(d, word_of(d, instr, 2), instr);
  } else if (op >= OP_DECORATE && op <= OP_GROUP_MEMBER_DECORATE) {
    d->annotations = grow(d->annotations, d->annotation_count, sizeof(uint32_t));
    d->annotations[d->annotation_count++] = instr;
  }
}

bool declarations_read(struct declarations *d, const struct job *job, struct error *error) {
  *d = (struct declarations){.job = job, .bound = job->words[3]};
  if (d->bound > LARGEST_BOUND)
    return FAIL_WITH(error, "the module's bound is past SPIR-V's limit");
  d->definitions = allocate(d->bound + 1, sizeof *d->definitions);
  for (uint32_t at = HEADER_WORDS; at < job->word_count; at += length_of(d, at)) {
    if (length_of(d, at) - 1 >= job->word_count - at || opcode_of(d, at) == OP_FUNCTION)
      break;
    index_instr(d, at);
  }
  return d->entry_point || FAIL_WITH(error, "the module has no entry point \"%s\" of this stage",
                                     job->workload.entry);
}

void declarations_free(struct declarations *d) {
  free(d->definitions);
  free(d->annotations);
}

// Where the operands that follow an annotation's target start, if it is aimed at this one; else 0.
static uint32_t aimed_at(const struct declarations *d, uint32_t instr, uint32_t id,
                         uint32_t member) {
  uint32_t op = opcode_of(d, instr);
  bool grouped = op >= OP_GROUP_DECORATE;
  bool of_member = op == OP_MEMBER_DECORATE || op == OP_GROUP_MEMBER_DECORATE;
  uint32_t step = of_member ? 2 : 1;
  uint32_t end = grouped ? length_of(d, instr) : 2;
  if (of_member == (member != ABSENT))
    for (uint32_t at = grouped ? 2 : 1; at < end; at += step)
      if (word_of(d, instr, at) == id && (!of_member || word_of(d, instr, at + 1) == member))
        return at + step;
  return 0;
}

static uint32_t find_decoration(const struct declarations *d, uint32_t id, uint32_t member,
                                uint32_t which, bool through_groups) {
  uint32_t value = ABSENT;
  for (size_t i = 0; i < d->annotation_count && value == ABSENT; i++) {
    uint32_t instr = d->annotations[i];
    uint32_t at = aimed_at(d, instr, id, member);
    bool grouped = opcode_of(d, instr) >= OP_GROUP_DECORATE;
    if (at && grouped && through_groups)
      value = find_decoration(d, word_of(d, instr, 1), ABSENT, which, false);
    else if (at && !grouped && word_of(d, instr, at) == which)
      value = word_of(d, instr, at + 1);
  }
  return value;
}

uint32_t decoration(const struct declarations *d, uint32_t id, uint32_t member, uint32_t which) {
  return find_decoration(d, id, member, which, true);
}

uint32_t constant_at(const struct declarations *d, uint32_t instr, uint32_t index) {
  const struct workload *workload = &d->job->workload;
  uint32_t id = decoration(d, word_of(d, instr, index), ABSENT, SN_DecorationSpecId);
  for (size_t i = 0; i < workload->num_specialisations; i++)
    if (workload->specialisations[i].id == id)
      return (uint32_t)workload->specialisations[i].bits;
  return word_of(d, follow(d, instr, index), 3);
}
