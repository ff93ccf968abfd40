// A module does not state its size. It ends where the instructions after a function stop being
// those that SPIR-V allows between functions, and it is whole if every function that it needs has
// been defined by then. Unknown opcodes pass, so that later extensions do.
//
// No module holds another's opening: a header and then OpCapability. So each walk stops at the next
// opening, which keeps a cut module from swallowing its neighbour, and the time linear.
#include "bench/import/scan.h"

#include <byteswap.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "bench/corpus/input.h"
#include "bench/support/text.h"

enum {
  WORD = 4,
  HEADER_BYTES = 5 * WORD,
  OPENING_BYTES = HEADER_BYTES + WORD,
  STRIDE = 4096,                        // bytes searched at a time
  OP_EXT_INST_WITH_FORWARD_REFS = 4433, // newer than Debian's header
};

static uint32_t load_word(const unsigned char *bytes, size_t index, bool swapped) {
  uint32_t word;
  memcpy(&word, bytes + index * WORD, WORD);
  return swapped ? bswap_32(word) : word;
}

static bool is_swapped(const unsigned char *magic) {
  return load_word(magic, 0, false) != SpvMagicNumber;
}

static bool is_magic(const unsigned char *bytes) {
  return load_word(bytes, 0, is_swapped(bytes)) == SpvMagicNumber;
}

// Null if the magic number at `at` opens a module.
static const char *fault_of_opening(const struct window *window, size_t at) {
  if (window->size - at < OPENING_BYTES)
    return "it is cut short in its header";
  const unsigned char *bytes = window->data + at;
  bool swapped = is_swapped(bytes);
  if ((load_word(bytes, 1, swapped) & 0xffff00ff) != 0x00010000)
    return "its version is not SPIR-V 1.x";
  if (load_word(bytes, 3, swapped) == 0 || load_word(bytes, 4, swapped) != 0)
    return "its header is damaged";
  if (load_word(bytes, 5, swapped) != (2 << SpvWordCountShift | SpvOpCapability))
    return "it does not start with OpCapability";
  return NULL;
}

// Moves `*at` to the next opening, or else on by a stride or to the end of the source.
static bool find_opening(struct window *window, size_t *at, uint64_t *strays) {
  window_fill(window, *at + STRIDE + OPENING_BYTES);
  size_t end = *at + STRIDE < window->size ? *at + STRIDE : window->size;
  for (size_t i = *at; i < end && i + WORD <= window->size; i++) {
    if (!is_magic(window->data + i))
      continue;
    *at = i;
    if (!fault_of_opening(window, i))
      return true;
    ++*strays;
  }
  *at = end;
  return false;
}

// ---- The walk through one module ----

struct id_list {
  uint32_t *ids;
  size_t count;
};

struct walk {
  struct window *window;
  bool swapped;
  uint32_t bound;
  size_t at;       // the present instruction
  size_t clear;    // the bytes before this belong to no other module
  bool is_at_wall; // `clear` is the next opening, or the end of the source
  bool has_memory_model;
  const char *stage;
  struct id_list needed; // functions
  struct id_list defined;
};

static void add_id(struct id_list *list, uint32_t id) {
  list->ids = grow(list->ids, list->count, sizeof *list->ids);
  list->ids[list->count++] = id;
}

static bool has_words(struct walk *walk, size_t count) {
  size_t end = walk->at + count * WORD;
  while (walk->clear < end && !walk->is_at_wall)
    walk->is_at_wall = find_opening(walk->window, &walk->clear, &(uint64_t){0}) ||
                       walk->clear == walk->window->size;
  return end <= walk->clear;
}

static uint32_t word(const struct walk *walk, size_t index) {
  return load_word(walk->window->data + walk->at, index, walk->swapped);
}

static uint32_t opcode(const struct walk *walk) {
  return word(walk, 0) & SpvOpCodeMask;
}

static uint32_t length(const struct walk *walk) {
  return word(walk, 0) >> SpvWordCountShift;
}

static bool has_instruction(struct walk *walk) {
  return has_words(walk, 1) && length(walk) && has_words(walk, length(walk));
}

static bool is_id(const struct walk *walk, size_t index) {
  return word(walk, index) != 0 && word(walk, index) < walk->bound;
}

// The bytes after a module can be anything, so these operands are checked as well.
static bool may_follow_function(struct walk *walk) {
  if (!has_instruction(walk))
    return false;
  switch (opcode(walk)) {
  case SpvOpFunction:
    return length(walk) == 5 && is_id(walk, 1) && is_id(walk, 2) && is_id(walk, 4);
  case SpvOpExtInst:
  case OP_EXT_INST_WITH_FORWARD_REFS:
    return length(walk) >= 5 && is_id(walk, 1) && is_id(walk, 2) && is_id(walk, 3);
  case SpvOpLine:
    return length(walk) == 4 && is_id(walk, 1);
  case SpvOpNoLine:
    return length(walk) == 1;
  default:
    return false;
  }
}

static const char *stage_of(uint32_t model) {
  static const struct {
    SpvExecutionModel model;
    const char *name;
  } stages[] = {{SpvExecutionModelVertex, "vert"},
                {SpvExecutionModelTessellationControl, "tesc"},
                {SpvExecutionModelTessellationEvaluation, "tese"},
                {SpvExecutionModelGeometry, "geom"},
                {SpvExecutionModelFragment, "frag"},
                {SpvExecutionModelGLCompute, "comp"},
                {SpvExecutionModelKernel, "kernel"},
                {SpvExecutionModelTaskNV, "task"},
                {SpvExecutionModelMeshNV, "mesh"},
                {SpvExecutionModelTaskEXT, "task"},
                {SpvExecutionModelMeshEXT, "mesh"},
                {SpvExecutionModelRayGenerationKHR, "rgen"},
                {SpvExecutionModelIntersectionKHR, "rint"},
                {SpvExecutionModelAnyHitKHR, "rahit"},
                {SpvExecutionModelClosestHitKHR, "rchit"},
                {SpvExecutionModelMissKHR, "rmiss"},
                {SpvExecutionModelCallableKHR, "rcall"}};
  for (size_t i = 0; i < COUNT_OF(stages); i++)
    if (stages[i].model == model)
      return stages[i].name;
  return "other";
}

static void note_instruction(struct walk *walk) {
  walk->has_memory_model |= opcode(walk) == SpvOpMemoryModel;
  if (length(walk) < 4)
    return;
  if (opcode(walk) == SpvOpEntryPoint) {
    add_id(&walk->needed, word(walk, 2));
    walk->stage = walk->stage ? walk->stage : stage_of(word(walk, 1));
  } else if (opcode(walk) == SpvOpFunctionCall) {
    add_id(&walk->needed, word(walk, 3));
  } else if (opcode(walk) == SpvOpFunction) {
    add_id(&walk->defined, word(walk, 2));
  }
}

static int compare_ids(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left;
  uint32_t b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

static bool check_whole(struct walk *walk, struct error *error) {
  if (!walk->has_memory_model)
    return FAIL_WITH(error, "it has no OpMemoryModel");
  struct id_list *defined = &walk->defined;
  qsort(defined->ids, defined->count, sizeof *defined->ids, compare_ids);
  for (size_t i = 0; i < walk->needed.count; i++)
    if (!bsearch(&walk->needed.ids[i], defined->ids, defined->count, sizeof *defined->ids,
                 compare_ids))
      return FAIL_WITH(error, "it is cut short after %zu bytes, without its function %%%u",
                       walk->at, walk->needed.ids[i]);
  return true;
}

static bool walk_to_end(struct walk *walk, struct error *error) {
  bool in_function = false;
  while (in_function || !walk->defined.count || may_follow_function(walk)) {
    if (!has_instruction(walk))
      return FAIL_WITH(error, "it is cut short or damaged after %zu bytes, %s", walk->at,
                       in_function ? "inside a function" : "before any function");
    if (opcode(walk) == SpvOpFunction && (in_function || length(walk) != 5))
      return FAIL_WITH(error, "it is damaged after %zu bytes, at an OpFunction", walk->at);
    if (opcode(walk) == SpvOpFunction || opcode(walk) == SpvOpFunctionEnd)
      in_function = opcode(walk) == SpvOpFunction;
    note_instruction(walk);
    walk->at += (size_t)length(walk) * WORD;
    if (walk->at > LARGEST_INPUT)
      return FAIL_WITH(error, "it is larger than the limit of %s", bytes_label(LARGEST_INPUT).text);
  }
  return check_whole(walk, error);
}

bool scan_is_at_magic(struct window *window) {
  return window_fill(window, WORD) && is_magic(window->data);
}

bool scan_one_module(struct window *window, struct found_module *module, struct error *error) {
  if (!scan_is_at_magic(window))
    return FAIL_WITH(error, "it does not start with SPIR-V's magic number");
  window_fill(window, OPENING_BYTES);
  const char *fault = fault_of_opening(window, 0);
  if (fault)
    return FAIL_WITH(error, "%s", fault);
  struct walk walk = {window, is_swapped(window->data), .at = HEADER_BYTES, .clear = WORD};
  walk.bound = load_word(window->data, 3, walk.swapped);
  bool is_whole = walk_to_end(&walk, error);
  *module = (struct found_module){window->data, walk.at, walk.stage ? walk.stage : "lib"};
  free(walk.needed.ids);
  free(walk.defined.ids);
  return is_whole;
}

uint64_t scan_for_modules(struct window *window, const struct finder *finder) {
  uint64_t strays = 0;
  // A source that starts with the magic number is meant as a module, so its fault is worth telling.
  for (bool is_open = scan_is_at_magic(window); window_fill(window, 1);) {
    size_t step = 0;
    if (is_open) {
      struct place place = {.offset = window->offset};
      struct found_module module;
      struct error error;
      bool is_whole = scan_one_module(window, &module, &error);
      if (!is_whole)
        finder->skipped(finder->user, LOSS_DAMAGE, error.text, &place);
      else if (!finder->found(finder->user, &module, &place))
        break;
      step = is_whole ? module.size : WORD;
    }
    is_open = find_opening(window, &step, &strays);
    window_advance(window, step);
  }
  return strays;
}
