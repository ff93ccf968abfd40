#include "shaders/generate/assembler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void words_add(struct word_list *list, uint32_t word) {
  if (list->count == list->capacity) {
    list->capacity = list->capacity ? 2 * list->capacity : 64;
    uint32_t *words = realloc(list->words, list->capacity * sizeof word);
    if (!words) {
      fputs("out of memory while generating a shader\n", stderr);
      exit(2);
    }
    list->words = words;
  }
  list->words[list->count++] = word;
}

static void add_all(struct word_list *list, const uint32_t *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    words_add(list, words[i]);
}

static void add_text(struct word_list *list, const char *text) {
  size_t length = strlen(text);
  for (size_t start = 0; start <= length; start += 4) {
    uint32_t word = 0;
    for (size_t i = start; i < start + 4 && i < length; i++)
      word |= (uint32_t)(unsigned char)text[i] << (8 * (i - start));
    words_add(list, word);
  }
}

static size_t open_instruction(struct word_list *list, SpvOp op) {
  words_add(list, op);
  return list->count - 1;
}

static void close_instruction(struct word_list *list, size_t start) {
  list->words[start] |= (uint32_t)(list->count - start) << SpvWordCountShift;
}

uint32_t asm_id(struct assembler *a) {
  words_add(&a->reached, false);
  return (uint32_t)a->reached.count - 1;
}

void asm_emit(struct assembler *a, enum section section, SpvOp op, const uint32_t *operands,
              size_t count) {
  struct word_list *list = &a->sections[section];
  size_t start = open_instruction(list, op);
  add_all(list, operands, count);
  close_instruction(list, start);
}

void asm_emit_text(struct assembler *a, enum section section, SpvOp op, uint32_t id,
                   const char *text) {
  struct word_list *list = &a->sections[section];
  size_t start = open_instruction(list, op);
  if (id)
    words_add(list, id);
  add_text(list, text);
  close_instruction(list, start);
}

uint32_t asm_result(struct assembler *a, enum section section, SpvOp op, uint32_t type,
                    const uint32_t *operands, size_t count) {
  struct word_list *list = &a->sections[section];
  uint32_t id = asm_id(a);
  size_t start = open_instruction(list, op);
  if (type)
    words_add(list, type);
  words_add(list, id);
  add_all(list, operands, count);
  close_instruction(list, start);
  return id;
}

// ---- Types, constants and variables ----

// Where a type's or a constant's id stands: only a constant has a type before it.
static size_t id_position(const uint32_t *instruction) {
  return (instruction[0] & SpvOpCodeMask) < SpvOpConstantTrue ? 1 : 2;
}

static bool same_but_for_id(const uint32_t *left, const uint32_t *right) {
  for (size_t i = 0; i < left[0] >> SpvWordCountShift; i++)
    if (left[i] != right[i] && i != id_position(left))
      return false;
  return true;
}

// The slot that holds the twin of the global at `offset`, or the empty one where it belongs.
static uint32_t *find_slot(struct assembler *a, size_t offset) {
  const uint32_t *globals = a->sections[SECTION_GLOBALS].words;
  const uint32_t *instruction = globals + offset;
  uint64_t hash = 0;
  for (size_t i = 0; i < instruction[0] >> SpvWordCountShift; i++)
    if (i != id_position(instruction))
      hash = (hash + instruction[i]) * 0x9e3779b97f4a7c15U;
  for (size_t i = hash >> 32;; i++) {
    uint32_t *slot = &a->interned.words[i & (a->interned.count - 1)];
    if (!*slot || same_but_for_id(instruction, globals + *slot - 1))
      return slot;
  }
}

static void grow_interned(struct assembler *a) {
  struct word_list old = a->interned;
  a->interned = (struct word_list){0};
  do
    words_add(&a->interned, 0);
  while (a->interned.count < 4 * old.count);
  for (size_t i = 0; i < old.count; i++)
    if (old.words[i])
      *find_slot(a, old.words[i] - 1) = old.words[i];
  free(old.words);
}

uint32_t asm_intern(struct assembler *a, SpvOp op, uint32_t type, const uint32_t *operands,
                    size_t count) {
  if (2 * a->interned_count >= a->interned.count)
    grow_interned(a);
  struct word_list *globals = &a->sections[SECTION_GLOBALS];
  size_t offset = globals->count;
  uint32_t id = asm_result(a, SECTION_GLOBALS, op, type, operands, count);
  uint32_t *slot = find_slot(a, offset);
  if (*slot) {
    const uint32_t *twin = globals->words + *slot - 1;
    globals->count = offset;
    a->reached.count--;
    return twin[id_position(twin)];
  }
  *slot = (uint32_t)offset + 1;
  a->interned_count++;
  return id;
}

uint32_t asm_void(struct assembler *a) {
  return asm_intern(a, SpvOpTypeVoid, 0, NULL, 0);
}

uint32_t asm_bool(struct assembler *a) {
  return asm_intern(a, SpvOpTypeBool, 0, NULL, 0);
}

uint32_t asm_u32(struct assembler *a, uint32_t value) {
  return asm_intern(a, SpvOpConstant, TYPE(a, SpvOpTypeInt, 32, 0), &value, 1);
}

uint32_t asm_pointer(struct assembler *a, SpvStorageClass storage, uint32_t type) {
  return TYPE(a, SpvOpTypePointer, storage, type);
}

uint32_t asm_variable(struct assembler *a, SpvStorageClass storage, uint32_t type,
                      uint32_t initial) {
  bool local = storage == SpvStorageClassFunction;
  uint32_t id = asm_result(a, local ? SECTION_FUNCTIONS : SECTION_GLOBALS, SpvOpVariable,
                           asm_pointer(a, storage, type), (const uint32_t[]){storage, initial},
                           initial ? 2 : 1);
  if (storage == SpvStorageClassInput || (!local && a->version >= 0x10400))
    words_add(&a->interface, id);
  return id;
}

// ---- Functions and control flow ----

uint32_t asm_begin_function(struct assembler *a, const uint32_t *signature, size_t count,
                            uint32_t *parameters) {
  uint32_t type = asm_intern(a, SpvOpTypeFunction, 0, signature, count + 1);
  uint32_t id = asm_result(a, SECTION_FUNCTIONS, SpvOpFunction, signature[0],
                           WORDS(SpvFunctionControlMaskNone, type));
  for (size_t i = 0; i < count; i++) {
    parameters[i] =
        asm_result(a, SECTION_FUNCTIONS, SpvOpFunctionParameter, signature[i + 1], NULL, 0);
  }
  a->block = asm_result(a, SECTION_FUNCTIONS, SpvOpLabel, 0, NULL, 0);
  return id;
}

void asm_end_function(struct assembler *a) {
  struct word_list *body = &a->sections[SECTION_BODY];
  asm_emit(a, SECTION_BODY, SpvOpFunctionEnd, NULL, 0);
  add_all(&a->sections[SECTION_FUNCTIONS], body->words, body->count);
  body->count = 0;
}

static void terminate(struct assembler *a, SpvOp op, const uint32_t *operands, size_t count) {
  if (a->block)
    asm_emit(a, SECTION_BODY, op, operands, count);
  a->block = 0;
}

static void reach(struct assembler *a, uint32_t label) {
  if (a->block)
    a->reached.words[label] = true;
}

void asm_branch(struct assembler *a, uint32_t target) {
  reach(a, target);
  terminate(a, SpvOpBranch, &target, 1);
}

void asm_branch_if(struct assembler *a, uint32_t condition, uint32_t on_true, uint32_t on_false) {
  reach(a, on_true);
  reach(a, on_false);
  terminate(a, SpvOpBranchConditional, WORDS(condition, on_true, on_false));
}

void asm_return(struct assembler *a, uint32_t value) {
  terminate(a, value ? SpvOpReturnValue : SpvOpReturn, &value, value != 0);
}

void asm_switch(struct assembler *a, uint32_t selector, uint32_t merge, uint32_t otherwise,
                const uint32_t *cases, size_t case_count) {
  struct word_list operands = {0};
  add_all(&operands, WORDS(selector, otherwise));
  add_all(&operands, cases, 2 * case_count);
  for (size_t i = 1; i < operands.count; i += 2)
    reach(a, operands.words[i]);
  EMIT(a, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
  terminate(a, SpvOpSwitch, operands.words, operands.count);
  free(operands.words);
}

void asm_label(struct assembler *a, uint32_t label) {
  asm_branch(a, label);
  EMIT(a, SpvOpLabel, label);
  a->block = label;
}

void asm_merge(struct assembler *a, uint32_t label) {
  asm_label(a, label);
  if (!a->reached.words[label])
    terminate(a, SpvOpUnreachable, NULL, 0);
}

struct selection asm_if(struct assembler *a, uint32_t condition, bool has_else, uint32_t control) {
  uint32_t then = asm_id(a);
  struct selection selection = {.header = a->block, .merge = asm_id(a)};
  selection.otherwise = has_else ? asm_id(a) : selection.merge;
  EMIT(a, SpvOpSelectionMerge, selection.merge, control);
  asm_branch_if(a, condition, then, selection.otherwise);
  asm_label(a, then);
  return selection;
}

void asm_else(struct assembler *a, struct selection selection) {
  asm_branch(a, selection.merge);
  asm_label(a, selection.otherwise);
}

void asm_end_if(struct assembler *a, struct selection selection) {
  asm_merge(a, selection.merge);
}

struct loop_labels asm_loop(struct assembler *a, uint32_t control) {
  struct loop_labels loop = {.header = asm_id(a)};
  loop.next = asm_id(a);
  loop.merge = asm_id(a);
  asm_label(a, loop.header);
  EMIT(a, SpvOpLoopMerge, loop.merge, loop.next, control);
  asm_label(a, asm_id(a));
  return loop;
}

void asm_while(struct assembler *a, struct loop_labels loop, uint32_t condition) {
  uint32_t body = asm_id(a);
  asm_branch_if(a, condition, body, loop.merge);
  asm_label(a, body);
}

bool asm_continue(struct assembler *a, struct loop_labels loop) {
  asm_label(a, loop.next);
  if (!a->reached.words[loop.next])
    asm_branch(a, loop.header);
  return a->block != 0;
}

void asm_end_loop(struct assembler *a, struct loop_labels loop) {
  asm_branch(a, loop.header);
  asm_merge(a, loop.merge);
}

// ---- The module ----

void asm_begin(struct assembler *a, uint32_t minor) {
  *a = (struct assembler){.version = 0x10000 | minor << 8};
  asm_id(a); // no id is 0
  a->glsl = asm_id(a);
  EMIT_IN(a, SECTION_CAPABILITIES, SpvOpCapability, SpvCapabilityShader);
  asm_emit_text(a, SECTION_IMPORTS, SpvOpExtInstImport, a->glsl, "GLSL.std.450");
}

static void add_entry_point(struct assembler *a, uint32_t function, uint32_t local_size) {
  struct word_list *list = &a->sections[SECTION_ENTRY];
  EMIT_IN(a, SECTION_ENTRY, SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450);
  size_t start = open_instruction(list, SpvOpEntryPoint);
  add_all(list, WORDS(SpvExecutionModelGLCompute, function));
  add_text(list, "main");
  add_all(list, a->interface.words, a->interface.count);
  close_instruction(list, start);
  EMIT_IN(a, SECTION_ENTRY, SpvOpExecutionMode, function, SpvExecutionModeLocalSize, local_size, 1,
          1);
}

struct generated_module asm_finish(struct assembler *a, uint32_t function, uint32_t local_size) {
  add_entry_point(a, function, local_size);
  struct word_list module = {0};
  add_all(&module, WORDS(SpvMagicNumber, a->version, 0, (uint32_t)a->reached.count, 0));
  for (size_t i = 0; i < SECTION_COUNT; i++) {
    add_all(&module, a->sections[i].words, a->sections[i].count);
    free(a->sections[i].words);
  }
  free(a->reached.words);
  free(a->interface.words);
  free(a->interned.words);
  return (struct generated_module){module.words, module.count * sizeof *module.words};
}
