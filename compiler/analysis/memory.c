#include "compiler/analysis/memory.h"

static sn_type without_arrays(const struct sn_module *m, sn_type type) {
  while (sn_op(m, type) == SN_OP_TYPE_ARRAY || sn_op(m, type) == SN_OP_TYPE_RUNTIME_ARRAY)
    type = sn_element_type(m, type, 0);
  return type;
}

struct declared_facts {
  bool is_volatile; // in any part
  bool is_buffer_block;
};

// Coherent counts as volatile: another invocation's write must become visible without a barrier.
static void read_decorations(const struct sn_module *m, sn_value v, struct declared_facts *facts) {
  if (!(sn_flags(m, v) & SN_DECORATED))
    return;
  sn_for_notes (m, note, v) {
    bool of_member = sn_op(m, note) == SN_OP_MEMBER_DECORATE;
    if (!of_member && sn_op(m, note) != SN_OP_DECORATE)
      continue;
    const uint32_t *words = sn_literals(m, note) + of_member;
    facts->is_buffer_block |= words[0] == SN_DecorationBufferBlock;
    facts->is_volatile |=
        words[0] == SN_DecorationVolatile || words[0] == SN_DecorationCoherent ||
        (words[0] == SN_DecorationBuiltIn &&
         (words[1] == SN_BuiltInHelperInvocation || words[1] == SN_BuiltInRayTmaxKHR));
  }
}

static uint32_t memory_of_class(uint32_t storage_class, bool may_be_buffer) {
  switch (storage_class) {
  case SN_StorageClassFunction:
    return SN_MEMORY_FUNCTION;
  case SN_StorageClassPrivate:
    return SN_MEMORY_PRIVATE;
  case SN_StorageClassUniform:
    return may_be_buffer ? SN_MEMORY_BUFFER : SN_MEMORY_READ_ONLY;
  case SN_StorageClassUniformConstant:
  case SN_StorageClassInput:
  case SN_StorageClassPushConstant:
    return SN_MEMORY_READ_ONLY;
  case SN_StorageClassOutput:
    return SN_MEMORY_OUTPUT;
  case SN_StorageClassWorkgroup:
    return SN_MEMORY_WORKGROUP;
  case SN_StorageClassStorageBuffer:
  case SN_StorageClassPhysicalStorageBuffer:
  case SN_StorageClassImage:
    return SN_MEMORY_BUFFER;
  default:
    return SN_MEMORY_OTHER;
  }
}

static uint32_t memory_of_root(const struct sn_module *m, sn_value root) {
  if (!sn_is_pointer(m, root))
    return SN_MEMORY_OTHER | SN_MEMORY_VOLATILE;
  sn_type pointer = sn_type_of(m, root);
  uint32_t storage_class = sn_storage_class(m, pointer);
  if (storage_class == SN_StorageClassFunction && !(sn_flags(m, root) & SN_DECORATED))
    return SN_MEMORY_FUNCTION;
  struct declared_facts facts = {0};
  read_decorations(m, root, &facts);
  read_decorations(m, without_arrays(m, sn_pointee(m, pointer)), &facts);
  bool is_variable = sn_op(m, root) == SN_OP_VARIABLE;
  uint32_t memory = memory_of_class(storage_class, facts.is_buffer_block || !is_variable);
  // A pointer of unknown origin may lead into a variable that is declared volatile.
  bool unknown = !is_variable && memory == SN_MEMORY_BUFFER &&
                 storage_class != SN_StorageClassPhysicalStorageBuffer;
  return memory | (facts.is_volatile || unknown ? SN_MEMORY_VOLATILE : 0);
}

uint32_t sn_find_pointer_memory(const struct sn_module *m, struct sn_memory_cache *cache,
                                sn_value pointer) {
  (void)sn_entry(m->env, cache, m->num_values - 1);
  bool by_offset = sn_op(m, pointer) == SN_OP_OFFSET_POINTER;
  sn_value known = by_offset ? sn_src_value(m, pointer, 0) : pointer;
  while (!cache->items[sn_index(m, known)] && sn_deref_parent(m, known))
    known = sn_deref_parent(m, known);
  uint8_t *memory = &cache->items[sn_index(m, known)];
  if (!*memory)
    *memory = memory_of_root(m, known);
  return cache->items[sn_index(m, pointer)] = *memory;
}

static bool is_volatile_read(const struct sn_module *m, sn_value v) {
  if (!sn_num_literals(m, v))
    return false;
  uint32_t mask = sn_literal(m, v, 0);
  return mask & (sn_op(m, v) == SN_OP_IMAGE_READ || sn_op(m, v) == SN_OP_IMAGE_SPARSE_READ
                     ? SN_ImageOperandsVolatileTexel
                     : SN_MemoryAccessVolatile);
}

bool sn_has_side_effect(const struct sn_module *m, struct sn_memory_cache *cache, sn_value v) {
  sn_opcode op = sn_op(m, v);
  if (sn_op_is(op, SN_SIDE_EFFECT))
    return true;
  if (sn_op_is(op, SN_READS_POINTERS)) {
    return is_volatile_read(m, v) ||
           sn_pointer_memory(m, cache, sn_src_value(m, v, 0)) & SN_MEMORY_VOLATILE;
  }
  return sn_op_reads(op) && is_volatile_read(m, v);
}

static uint32_t memory_of_pointers(const struct sn_module *m, struct sn_memory_cache *cache,
                                   sn_value v) {
  uint32_t memory = 0;
  for (uint32_t i = 0; i < sn_num_srcs(m, v); i++) {
    sn_value src = sn_src_value(m, v, i);
    if (sn_is_pointer(m, src) && !sn_is_type(m, src))
      memory |= sn_pointer_memory(m, cache, src);
  }
  return memory & SN_MEMORY_ALL;
}

uint32_t sn_memory_read_by(const struct sn_module *m, struct sn_memory_cache *cache, sn_value v) {
  sn_opcode op = sn_op(m, v);
  return sn_op_reads(op) | (sn_op_is(op, SN_READS_POINTERS) ? memory_of_pointers(m, cache, v) : 0);
}

uint32_t sn_memory_written_by(const struct sn_module *m, struct sn_memory_cache *cache,
                              sn_value v) {
  sn_opcode op = sn_op(m, v);
  uint32_t memory = sn_op_writes(op);
  if (sn_op_is(op, SN_WRITES_POINTERS))
    memory |= memory_of_pointers(m, cache, v);
  // An access that makes writes visible acts like a barrier.
  if (op == SN_OP_LOAD && sn_num_srcs(m, v) > 1)
    memory |= SN_MEMORY_SHARED;
  return memory & ~SN_MEMORY_READ_ONLY;
}
