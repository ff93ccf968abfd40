// Writes a SPIR-V compute module word by word. It shares no code with the compiler, so a module
// that is built here owes nothing to the reader and the writer that it is meant to try.
// Running out of memory ends the program.
#ifndef SHADERS_GENERATE_ASSEMBLER_H
#define SHADERS_GENERATE_ASSEMBLER_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>

#include "shaders/generate/module.h"

// In the module's order. An open function collects its head and locals, then its body, apart.
enum section {
  SECTION_CAPABILITIES,
  SECTION_EXTENSIONS,
  SECTION_IMPORTS,
  SECTION_ENTRY,
  SECTION_STRINGS,
  SECTION_NAMES,
  SECTION_DECORATIONS,
  SECTION_GLOBALS,
  SECTION_FUNCTIONS,
  SECTION_BODY,
  SECTION_COUNT,
};

struct word_list {
  uint32_t *words;
  size_t count;
  size_t capacity;
};

struct assembler {
  uint32_t version;
  uint32_t glsl;  // the imported GLSL.std.450
  uint32_t block; // the open block's label; 0 after a terminator
  struct word_list sections[SECTION_COUNT];
  struct word_list reached;   // for each id: whether a branch names it
  struct word_list interface; // the global variables that the entry point lists
  struct word_list interned;  // a hash table of offsets into the globals, plus one
  size_t interned_count;
};

// Expands to the two arguments `words, count`.
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / 4

#define EMIT_IN(a, section, op, ...) asm_emit(a, section, op, WORDS(__VA_ARGS__))
#define EMIT(a, op, ...) EMIT_IN(a, SECTION_BODY, op, __VA_ARGS__)
#define DECORATE(a, ...) EMIT_IN(a, SECTION_DECORATIONS, SpvOpDecorate, __VA_ARGS__)
#define DECORATE_MEMBER(a, ...) EMIT_IN(a, SECTION_DECORATIONS, SpvOpMemberDecorate, __VA_ARGS__)
#define VALUE(a, op, type, ...) asm_result(a, SECTION_BODY, op, type, WORDS(__VA_ARGS__))
#define GLOBAL(a, op, type, ...) asm_result(a, SECTION_GLOBALS, op, type, WORDS(__VA_ARGS__))
#define TYPE(a, op, ...) asm_intern(a, op, 0, WORDS(__VA_ARGS__))

void words_add(struct word_list *list, uint32_t word);

// Starts a module of SPIR-V 1.`minor`, from 1.3 on.
void asm_begin(struct assembler *a, uint32_t minor);

// Makes `function` the entry point "main", and frees the assembler.
struct generated_module asm_finish(struct assembler *a, uint32_t function, uint32_t local_size);

uint32_t asm_id(struct assembler *a);
void asm_emit(struct assembler *a, enum section section, SpvOp op, const uint32_t *operands,
              size_t count);

// An instruction whose operands are `id`, unless that is 0, and a string.
void asm_emit_text(struct assembler *a, enum section section, SpvOp op, uint32_t id,
                   const char *text);

// An instruction with a new id, which it returns. `type` is 0 if it has none.
uint32_t asm_result(struct assembler *a, enum section section, SpvOp op, uint32_t type,
                    const uint32_t *operands, size_t count);

// A type or constant that is declared once, however often it is asked for.
uint32_t asm_intern(struct assembler *a, SpvOp op, uint32_t type, const uint32_t *operands,
                    size_t count);

uint32_t asm_void(struct assembler *a);
uint32_t asm_bool(struct assembler *a);
uint32_t asm_u32(struct assembler *a, uint32_t value); // a constant
uint32_t asm_pointer(struct assembler *a, SpvStorageClass storage, uint32_t type);

// A global, or a local of the open function. `initial` may be 0.
uint32_t asm_variable(struct assembler *a, SpvStorageClass storage, uint32_t type,
                      uint32_t initial);

// `signature` is the result's type and then the `count` parameters'. Fills `parameters`.
uint32_t asm_begin_function(struct assembler *a, const uint32_t *signature, size_t count,
                            uint32_t *parameters);
void asm_end_function(struct assembler *a);

// Each of these ends the open block, and does nothing if there is none.
void asm_branch(struct assembler *a, uint32_t target);
void asm_branch_if(struct assembler *a, uint32_t condition, uint32_t on_true, uint32_t on_false);
void asm_return(struct assembler *a, uint32_t value); // 0: no value

// `cases` are pairs of a 32-bit literal and a label.
void asm_switch(struct assembler *a, uint32_t selector, uint32_t merge, uint32_t otherwise,
                const uint32_t *cases, size_t case_count);

// Opens a block. An open block before it falls into it.
void asm_label(struct assembler *a, uint32_t label);

// Opens a merge block, and closes it as unreachable if no branch names it.
void asm_merge(struct assembler *a, uint32_t label);

// An if: asm_if opens the then arm, asm_else the other if there is one, asm_end_if the merge.
struct selection {
  uint32_t header;
  uint32_t otherwise;
  uint32_t merge;
};

struct selection asm_if(struct assembler *a, uint32_t condition, bool has_else, uint32_t control);
void asm_else(struct assembler *a, struct selection selection);
void asm_end_if(struct assembler *a, struct selection selection);

// A loop: asm_loop opens the first block after the header, and asm_continue the continue part.
// If nothing leads there, it closes that again with the back edge and returns false.
struct loop_labels {
  uint32_t header;
  uint32_t next;
  uint32_t merge;
};

struct loop_labels asm_loop(struct assembler *a, uint32_t control);
void asm_while(struct assembler *a, struct loop_labels loop, uint32_t condition);
bool asm_continue(struct assembler *a, struct loop_labels loop);

// Takes the back edge, unless the caller has, and opens the merge.
void asm_end_loop(struct assembler *a, struct loop_labels loop);

#endif
