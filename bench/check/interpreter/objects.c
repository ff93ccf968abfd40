// Makes the objects that variables stand for, and binds them to the workload.
#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/stages.h"

// The most shared memory that a device offers is less than this.
enum { EXPLICIT_WORKGROUP_BYTES = 1 << 17 };

static uint32_t add_object(struct machine *vm, struct object object) {
  sn_push(vm->env, &vm->memories->objects, object);
  return vm->memories->objects.count - 1;
}

static uint32_t storage_class_of(const struct sn_module *m, sn_value variable) {
  return sn_storage_class(m, sn_type_of(m, variable));
}

static bool has_workgroup_block(const struct sn_module *m) {
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) == SN_OP_VARIABLE && storage_class_of(m, v) == SN_StorageClassWorkgroup &&
        sn_decoration(m, sn_pointee(m, sn_type_of(m, v)), SN_DecorationBlock))
      return true;
  }
  return false;
}

static bool is_writable(enum descriptor_kind kind) {
  return kind == DESCRIPTOR_STORAGE_BUFFER || kind == DESCRIPTOR_STORAGE_IMAGE ||
         kind == DESCRIPTOR_STORAGE_TEXEL_BUFFER;
}

static void watch(struct machine *vm, struct byte_memory *memory) {
  vm->strays_alone = false;
  if (!memory->history.pages)
    history_init(vm, &memory->history, memory->result->size);
}

void memory_init(struct machine *vm) {
  const struct workload *workload = vm->workload;
  struct memories *all = vm->memories;
  all->of_workload = sn_scratch_zeroed(vm->env, struct byte_memory, workload->num_memories + 1);
  all->subgroup_barriers = sn_scratch_zeroed(vm->env, uint32_t, vm->num_lanes);
  all->explicit_workgroup = has_workgroup_block(vm->m);
  vm->strays_alone = workload->stage == STAGE_VERTEX || workload->stage == STAGE_FRAGMENT ||
                     workload->stage == STAGE_TESS_EVALUATION;
  add_object(vm, (struct object){0}); // what a null pointer points at
  for (size_t i = 0; i < workload->num_memories; i++) {
    const struct memory *memory = &workload->memories[i];
    all->of_workload[i].result = &vm->outcome->results[i];
    add_object(vm, (struct object){.size = SN_MIN(memory->size, UINT32_MAX),
                                   .bytes = &all->of_workload[i],
                                   .addressable = memory->addressable});
    if (memory->addressable)
      watch(vm, &all->of_workload[i]);
  }
  for (size_t i = 0; i < workload->num_descriptors; i++) {
    const struct descriptor *descriptor = &workload->descriptors[i];
    if (!is_writable(descriptor->kind))
      continue;
    bool of_image = descriptor->kind == DESCRIPTOR_STORAGE_IMAGE;
    watch(vm, &all->of_workload[of_image ? workload->images[descriptor->image].memory
                                         : descriptor->range.memory]);
  }
}

bool memory_is_explicit(const struct machine *vm, sn_value pointer) {
  switch (storage_class_of(vm->m, pointer)) {
  case SN_StorageClassUniform:
  case SN_StorageClassStorageBuffer:
  case SN_StorageClassPushConstant:
  case SN_StorageClassPhysicalStorageBuffer:
  case SN_StorageClassImage:
    return true;
  case SN_StorageClassWorkgroup:
    return vm->memories->explicit_workgroup || sn_op(vm->m, pointer) == SN_OP_OFFSET_POINTER;
  default:
    return false;
  }
}

// ---- Descriptors ----

static const struct descriptor *descriptor_of(const struct machine *vm, sn_value variable,
                                              uint32_t element) {
  const uint32_t *set = sn_decoration(vm->m, variable, SN_DecorationDescriptorSet);
  const uint32_t *binding = sn_decoration(vm->m, variable, SN_DecorationBinding);
  return workload_descriptor(vm->workload, set ? *set : 0, binding ? *binding : 0, element);
}

static uint32_t count_descriptors(struct machine *vm, sn_value variable) {
  uint32_t count = 0;
  while (descriptor_of(vm, variable, count))
    count++;
  if (!count)
    machine_stop(vm, RUN_UNSUPPORTED, "the workload binds nothing to a descriptor that is used");
  return count;
}

static uint32_t add_range(struct machine *vm, struct memory_range range, uint32_t siblings) {
  struct object object = {.siblings = siblings};
  if (range.size) {
    object.bytes = &vm->memories->of_workload[range.memory];
    size_t size = object.bytes->result->size;
    object.base = SN_MIN(range.offset, size);
    object.size = SN_MIN(range.size, size - object.base);
  }
  return add_object(vm, object);
}

// The elements of an array of buffers are consecutive objects.
static uint32_t add_buffers(struct machine *vm, sn_value variable) {
  uint32_t count = count_descriptors(vm, variable);
  uint32_t first = vm->memories->objects.count;
  for (uint32_t i = 0; i < count; i++)
    add_range(vm, descriptor_of(vm, variable, i)->range, count - i);
  return first;
}

// An image is its descriptor's number plus one in a cell's low word, and a sampler in the high.
static uint32_t add_handles(struct machine *vm, sn_value variable) {
  uint32_t count = count_descriptors(vm, variable);
  struct cell *cells = machine_cells(vm, count, 1);
  for (uint32_t i = 0; i < count; i++) {
    uint64_t number = descriptor_of(vm, variable, i) - vm->workload->descriptors + 1;
    cells[i] = cell_of(number << 32 | number, 0);
  }
  return add_object(vm, (struct object){.size = count, .cells = cells});
}

// ---- The variables of a batch ----

static void initialise(struct machine *vm, struct object *object) {
  const struct sn_module *m = vm->m;
  bool has_initialiser = sn_num_srcs(m, object->variable);
  if (object->bytes) {
    bytes_reset(vm, object->bytes, has_initialiser);
    return;
  }
  uint32_t storage_class = storage_class_of(m, object->variable);
  uint32_t rows = object->stride ? vm->num_lanes : 1;
  history_clear(&object->history);
  if (has_initialiser) {
    struct operand value = machine_operand(vm, sn_src(m, object->variable, 0));
    for (uint32_t row = 0; row < rows; row++)
      operand_copy(&value, 0, object->cells + (size_t)row * object->size);
  } else if (storage_class == SN_StorageClassInput) {
    stage_fill_input(vm, object->variable, object->cells);
  } else {
    uint32_t unwritten = storage_class == SN_StorageClassOutput ? CELL_UNWRITTEN : 0;
    fill_cells(object->cells, (size_t)rows * object->size, cell_of(0, CELL_UNDEFINED | unwritten));
  }
}

static struct byte_memory *create_shared_bytes(struct machine *vm, size_t size) {
  struct byte_memory *memory = sn_scratch_zeroed(vm->env, struct byte_memory, 1);
  memory->result = sn_scratch(vm->env, struct result, 1);
  *memory->result = (struct result){.data = sn_scratch(vm->env, uint8_t, size),
                                    .size = size,
                                    .marks = sn_scratch(vm->env, uint8_t, size),
                                    .errors = sn_scratch_zeroed(vm->env, float, size / 2 + 1)};
  history_init(vm, &memory->history, size);
  bytes_reset(vm, memory, false);
  return memory;
}

static uint32_t add_workgroup_block(struct machine *vm, sn_value variable) {
  struct memories *all = vm->memories;
  if (!all->workgroup)
    all->workgroup = create_shared_bytes(vm, EXPLICIT_WORKGROUP_BYTES);
  return add_object(vm, (struct object){.size = EXPLICIT_WORKGROUP_BYTES,
                                        .bytes = all->workgroup,
                                        .variable = variable});
}

// Lowering to explicit offsets leaves shared memory as arrays of words.
static bool is_reached_by_offset(const struct sn_module *m, sn_value variable) {
  sn_for_uses (m, use, variable) {
    if (sn_op(m, sn_user(m, use)) == SN_OP_OFFSET_POINTER)
      return true;
  }
  return false;
}

static uint32_t add_shared_words(struct machine *vm, sn_value variable) {
  const struct type *type = machine_type(vm, sn_pointee(vm->m, sn_type_of(vm->m, variable)));
  uint32_t size = type->cells * scalar_bytes(type->scalar);
  struct object object = {
      .size = size, .bytes = create_shared_bytes(vm, size), .variable = variable};
  initialise(vm, &object);
  return add_object(vm, object);
}

static uint32_t add_batch_variable(struct machine *vm, sn_value variable, uint32_t storage_class) {
  bool shared = storage_class == SN_StorageClassWorkgroup;
  if (shared && vm->memories->explicit_workgroup)
    return add_workgroup_block(vm, variable);
  if (shared && is_reached_by_offset(vm->m, variable))
    return add_shared_words(vm, variable);
  shared |= storage_class == SN_StorageClassOutput && vm->workload->stage == STAGE_TESS_CONTROL;
  uint32_t size = machine_type(vm, sn_pointee(vm->m, sn_type_of(vm->m, variable)))->cells;
  struct object object = {.size = size,
                          .stride = shared ? 0 : size,
                          .cells = machine_cells(vm, size, shared ? 1 : vm->num_lanes)};
  if (shared)
    history_init(vm, &object.history, size);
  if (storage_class != SN_StorageClassFunction) {
    object.variable = variable;
    initialise(vm, &object);
  }
  return add_object(vm, object);
}

struct cell memory_add_variable(struct machine *vm, sn_value variable) {
  uint32_t storage_class = storage_class_of(vm->m, variable);
  switch (storage_class) {
  case SN_StorageClassUniform:
  case SN_StorageClassStorageBuffer:
    return pointer_to(add_buffers(vm, variable), 0);
  case SN_StorageClassPushConstant:
    return pointer_to(add_range(vm, vm->workload->push_constants, 1), 0);
  case SN_StorageClassUniformConstant:
    return pointer_to(add_handles(vm, variable), 0);
  case SN_StorageClassFunction:
  case SN_StorageClassPrivate:
  case SN_StorageClassWorkgroup:
  case SN_StorageClassInput:
  case SN_StorageClassOutput:
    return pointer_to(add_batch_variable(vm, variable, storage_class), 0);
  default:
    machine_stop(vm, RUN_UNSUPPORTED, "a variable of storage class %u", storage_class);
  }
}

void memory_forget_local(struct machine *vm, sn_value variable) {
  const struct cell *pointer = machine_slot(vm, variable)->cells;
  if (!pointer)
    return;
  const struct object *object = &vm->memories->objects.items[pointer->bits >> 32];
  for_active_lanes (vm, lane)
    fill_cells(object->cells + (size_t)lane * object->size, object->size, UNDEFINED_CELL);
}

// Workgroup blocks overlay one another, so the one that may have an initialiser is made up front.
static void add_initialised_block(struct machine *vm) {
  const struct sn_module *m = vm->m;
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) == SN_OP_VARIABLE && storage_class_of(m, v) == SN_StorageClassWorkgroup &&
        sn_num_srcs(m, v)) {
      machine_operand(vm, sn_whole(v));
      bytes_reset(vm, vm->memories->workgroup, true);
    }
  }
}

void memory_begin_batch(struct machine *vm) {
  struct objects *objects = &vm->memories->objects;
  for (uint32_t i = 0; i < objects->count; i++) {
    if (objects->items[i].variable)
      initialise(vm, &objects->items[i]);
  }
  if (vm->memories->explicit_workgroup)
    add_initialised_block(vm);
}
