// A module is read in three steps. A scan finds each function and label, and proves that every
// instruction lies inside the input. Then the globals are read, in order. Functions come last, each
// when something first names it, so that one which nothing calls costs only the scan.
#include <stdarg.h>
#include <stdio.h>

#include "compiler/spirv/reader_internal.h"

void sn_read_fail(struct sn_reader *r, sinter_status status, const char *format, ...) {
  char cause[256];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  const char *verdict = status == SINTER_ERROR_INPUT ? "malformed SPIR-V" : "cannot compile";
  if (!r->at)
    sn_fail(r->env, status, "%s: %s", verdict, cause);
  size_t byte = (size_t)(r->at - r->words) * sizeof(uint32_t);
  sn_opcode op = sn_op_from_spirv(sn_opcode_number(r->at));
  if (op)
    sn_fail(r->env, status, "%s: %s at byte %zu: %s", verdict, sn_op_name(op), byte, cause);
  sn_fail(r->env, status, "%s: opcode %u at byte %zu: %s", verdict, sn_opcode_number(r->at), byte,
          cause);
}

// ---- The header and the scan ----

static uint32_t first_word(const void *input) {
  uint32_t word;
  memcpy(&word, input, sizeof word);
  return word;
}

bool sn_looks_like_spirv(const void *input, size_t size) {
  return size >= sizeof(uint32_t) && (first_word(input) == SN_SPIRV_MAGIC ||
                                      first_word(input) == __builtin_bswap32(SN_SPIRV_MAGIC));
}

static const uint32_t *host_words(struct sn_reader *r, const void *input) {
  bool swapped = first_word(input) != SN_SPIRV_MAGIC;
  if (!swapped && (uintptr_t)input % sizeof(uint32_t) == 0)
    return input;
  uint32_t *words = sn_scratch(r->env, uint32_t, r->num_words);
  memcpy(words, input, r->num_words * sizeof *words);
  for (uint32_t i = 0; swapped && i < r->num_words; i++)
    words[i] = __builtin_bswap32(words[i]);
  return words;
}

static void read_header(struct sn_reader *r, const void *input, size_t size) {
  if (size > (size_t)SN_MAX_MODULE_MIB << 20)
    sn_read_fail(r, SINTER_ERROR_LIMIT, "the module is larger than %d MiB", SN_MAX_MODULE_MIB);
  if (size < SN_SPIRV_HEADER_WORDS * sizeof(uint32_t))
    sn_malformed(r, "the file is cut short: it ends inside the header");
  if (size % sizeof(uint32_t))
    sn_malformed(r, "the file is cut short: %zu bytes are not a whole number of words", size);
  r->num_words = size / sizeof(uint32_t);
  r->words = host_words(r, input);
  uint32_t version = r->words[1];
  if (version < SN_SPIRV_VERSION(1, 0) || version > SN_SPIRV_VERSION(1, 6) || version & 0xff) {
    sn_read_fail(r, SINTER_ERROR_UNSUPPORTED, "version word 0x%08x is not SPIR-V 1.0 to 1.6",
                 version);
  }
  r->m->spirv_version = version;
  r->bound = SN_MAX(r->words[3], 1);
  if (r->bound > SN_SPIRV_MAX_ID_BOUND) {
    sn_read_fail(r, SINTER_ERROR_LIMIT, "the id bound %u is above SPIR-V's limit of %d", r->bound,
                 SN_SPIRV_MAX_ID_BOUND);
  }
  r->ids = sn_scratch_zeroed(r->env, struct sn_id, r->bound);
}

// Returns whether a function is open after the instruction.
static bool scan_structure(struct sn_reader *r, const uint32_t *instr, bool in_function) {
  uint32_t offset = instr - r->words;
  uint32_t opcode = sn_opcode_number(instr);
  r->at = instr;
  if (in_function == (opcode == SN_SPV_FUNCTION))
    sn_malformed(r, in_function ? "the last function has not ended" : "it is outside a function");
  if (opcode == SN_SPV_FUNCTION || opcode == SN_SPV_LABEL) {
    bool is_label = opcode == SN_SPV_LABEL;
    sn_need_words(r, instr, is_label ? 2 : 5);
    struct sn_id *entry = sn_id_entry(r, instr[is_label ? 1 : 2]);
    if (entry->kind != SN_ID_UNDEFINED)
      sn_malformed(r, "its id is defined twice");
    entry->kind = is_label ? SN_ID_LABEL : SN_ID_FUNCTION;
    entry->extra = is_label ? r->labels.count : r->functions.count;
    if (is_label)
      sn_push(r->env, &r->labels,
              (struct sn_label){.id = instr[1], .start = offset + sn_word_count(instr)});
    else
      sn_push(r->env, &r->functions,
              (struct sn_function_extent){.start = offset, .first_label = r->labels.count});
  } else if (opcode == SN_SPV_FUNCTION_END) {
    sn_top(&r->functions)->end = offset + sn_word_count(instr);
    sn_top(&r->functions)->end_label = r->labels.count;
    return false;
  } else if (r->labels.count) {
    sn_need_words(r, instr, opcode == SN_SPV_LOOP_MERGE ? 4 : 3);
    sn_top(&r->labels)->merge = offset;
  }
  return true;
}

static void count_branch(struct sn_reader *r, const uint32_t *instr) {
  bool conditional = sn_opcode_number(instr) == SN_SPV_BRANCH_CONDITIONAL;
  r->at = instr;
  sn_need_words(r, instr, conditional ? 4 : 2);
  sn_id_entry(r, instr[1 + conditional])->num_branches++;
  if (conditional && instr[3] != instr[2])
    sn_id_entry(r, instr[3])->num_branches++;
}

static void scan(struct sn_reader *r) {
  const uint32_t *end = r->words + r->num_words;
  bool in_function = false;
  for (const uint32_t *instr = r->words + SN_SPIRV_HEADER_WORDS; instr < end;) {
    uint32_t count = sn_word_count(instr);
    uint32_t opcode = sn_opcode_number(instr);
    if (SN_UNLIKELY(count - 1 >= (size_t)(end - instr))) {
      r->at = instr;
      sn_malformed(r, count ? "the file is cut short inside it" : "its word count is zero");
    }
    if (opcode - SN_SPV_LOOP_MERGE <= SN_SPV_LABEL - SN_SPV_LOOP_MERGE ||
        opcode == SN_SPV_FUNCTION || opcode == SN_SPV_FUNCTION_END)
      in_function = scan_structure(r, instr, in_function);
    else if (opcode == SN_SPV_BRANCH || opcode == SN_SPV_BRANCH_CONDITIONAL)
      count_branch(r, instr);
    instr += count;
  }
  r->at = NULL;
  if (in_function)
    sn_malformed(r, "the file is cut short: it ends inside a function");
}

// ---- Globals and the preamble ----

// The preamble is read after the globals, but these decide how a type is read.
static void note_capability(struct sn_reader *r, const uint32_t *instr) {
  sn_need_words(r, instr, 2);
  r->has_long_vectors |= instr[1] == SN_CapabilityLongVectorEXT;
  r->has_cooperative_vectors |= instr[1] == SN_CapabilityCooperativeVectorNV ||
                                instr[1] == SN_CapabilityCooperativeVectorTrainingNV;
}

static void read_globals(struct sn_reader *r, struct sn_words *preamble) {
  uint32_t functions_passed = 0;
  for (uint32_t offset = SN_SPIRV_HEADER_WORDS; offset < r->num_words;) {
    const uint32_t *instr = r->words + offset;
    sn_opcode op = sn_op_from_spirv(sn_opcode_number(instr));
    r->at = instr;
    offset += sn_word_count(instr);
    if (op == SN_OP_CAPABILITY)
      note_capability(r, instr);
    if (sn_op_is(op, SN_NOTE))
      sn_read_note(r, instr);
    else if (sn_op_is(op, SN_PREAMBLE))
      sn_push(r->env, preamble, instr - r->words);
    else if (op == SN_OP_FUNCTION)
      offset = r->functions.items[functions_passed++].end;
    else if (op == SN_OP_EXT_INST_IMPORT)
      sn_read_import(r, instr);
    else if (op == SN_OP_EXT_INST || op == SN_OP_EXT_INST_WITH_FORWARD_REFS_KHR)
      sn_read_ext_inst(r, instr);
    else if (op == SN_OP_GROUP_DECORATE || op == SN_OP_GROUP_MEMBER_DECORATE)
      sn_read_group_decoration(r, instr);
    else if (!op)
      sn_read_fail(r, SINTER_ERROR_UNSUPPORTED, "it is not part of Vulkan's SPIR-V");
    else if (op != SN_OP_LINE && op != SN_OP_NO_LINE && op != SN_OP_NOP &&
             op != SN_OP_DECORATION_GROUP)
      sn_read_global(r, op, instr);
  }
  r->at = NULL;
  sn_for_instrs (r->m, v, r->m->globals) {
    if (sn_op(r->m, v) == SN_OP_TYPE_POINTER && !sn_pointee(r->m, v))
      sn_malformed(r, "the file is cut short, or a forward pointer is never defined");
  }
}

sn_value sn_want_function(struct sn_reader *r, uint32_t id) {
  struct sn_id *entry = sn_id_entry(r, id);
  if (entry->kind != SN_ID_FUNCTION)
    return entry->value;
  const uint32_t *instr = r->words + r->functions.items[entry->extra].start;
  sn_type type = sn_read_type(r, instr[4]);
  if (sn_op(r->m, type) != SN_OP_TYPE_FUNCTION)
    sn_malformed(r, "function %u does not have a function type", id);
  sn_bind(entry, sn_whole(sn_add_function(r->m, type, instr[3])));
  entry->kind = SN_ID_OTHER;
  sn_adorn(r, entry, entry->value);
  sn_push(r->env, &r->wanted_functions, id);
  return entry->value;
}

static bool names_entry(const uint32_t *words, uint32_t count, const char *name) {
  for (size_t i = 0; i < count * sizeof *words; i++) {
    if ((char)(words[i / 4] >> i % 4 * 8) != name[i])
      return false;
    if (!name[i])
      return true;
  }
  return false;
}

// False for an entry point that --entry leaves out, and for its execution modes.
static bool is_wanted(struct sn_reader *r, sn_opcode op, const uint32_t *instr) {
  if (op == SN_OP_ENTRY_POINT) {
    sn_need_words(r, instr, 4);
    const struct sn_id *entry = sn_id_entry(r, instr[2]);
    if (entry->kind != SN_ID_FUNCTION && sn_op(r->m, entry->value) != SN_OP_FUNCTION)
      sn_malformed(r, "the file is cut short, or id %u is not a function", instr[2]);
    if (r->options->entry && !names_entry(instr + 3, sn_word_count(instr) - 3, r->options->entry))
      return false;
    return ++r->num_entry_points == r->options->ordinal || !r->options->ordinal;
  }
  if (op != SN_OP_EXECUTION_MODE && op != SN_OP_EXECUTION_MODE_ID)
    return true;
  sn_need_words(r, instr, 2);
  return sn_id_entry(r, instr[1])->kind != SN_ID_FUNCTION;
}

static void read_preamble(struct sn_reader *r, const struct sn_words *offsets) {
  bool has_entry = false;
  bool has_memory_model = false;
  for (uint32_t i = 0; i < offsets->count; i++) {
    const uint32_t *instr = r->words + offsets->items[i];
    sn_opcode op = sn_op_from_spirv(sn_opcode_number(instr));
    r->at = instr;
    if (!is_wanted(r, op, instr))
      continue;
    struct sn_expr expr;
    sn_read_expr(r, op, instr, &expr);
    if (op == SN_OP_CAPABILITY && instr[1] == SN_CapabilityKernel)
      sn_read_fail(r, SINTER_ERROR_UNSUPPORTED, "OpenCL kernels are not part of Vulkan");
    sn_insert(r->m, sn_create(r->m, &expr), r->m->preamble, SN_NO_VALUE);
    has_entry |= op == SN_OP_ENTRY_POINT;
    has_memory_model |= op == SN_OP_MEMORY_MODEL;
  }
  r->at = NULL;
  if (!has_memory_model)
    sn_malformed(r, "the file is cut short, or has no OpMemoryModel");
  if (!has_entry && r->options->entry)
    sn_fail(r->env, SINTER_ERROR_INPUT, "no entry point is called \"%s\"", r->options->entry);
  if (!has_entry)
    sn_malformed(r, "the file is cut short, or has no entry point");
}

static struct sn_function_extent *wanted_function(struct sn_reader *r, uint32_t i) {
  return &r->functions.items[r->ids[r->wanted_functions.items[i]].extra];
}

// Takes away each function that nothing calls, with its calls. Those that are left lie on a cycle.
static void refuse_recursion(struct sn_reader *r) {
  struct sn_words uncalled = {0};
  for (uint32_t i = 0; i < r->wanted_functions.count; i++) {
    if (!wanted_function(r, i)->num_callers)
      sn_push(r->env, &uncalled, wanted_function(r, i) - r->functions.items);
  }
  for (uint32_t i = 0; i < uncalled.count; i++) {
    const struct sn_function_extent *caller = &r->functions.items[uncalled.items[i]];
    for (uint32_t call = caller->first_call; call < caller->end_call; call++) {
      if (--r->functions.items[r->callees.items[call]].num_callers == 0)
        sn_push(r->env, &uncalled, r->callees.items[call]);
    }
  }
  r->at = NULL;
  if (uncalled.count < r->wanted_functions.count)
    sn_malformed(r, "a function calls itself, directly or through others");
}

static void read_functions(struct sn_reader *r) {
  bool wants_all = !r->options->skip_dead_functions && !r->options->entry && !r->options->ordinal;
  for (uint32_t i = 0; wants_all && i < r->functions.count; i++)
    sn_want_function(r, r->words[r->functions.items[i].start + 2]);
  for (uint32_t i = 0; i < r->wanted_functions.count; i++) {
    wanted_function(r, i)->first_call = r->callees.count;
    sn_read_function(r, r->wanted_functions.items[i]);
    wanted_function(r, i)->end_call = r->callees.count;
  }
  if (r->callees.count)
    refuse_recursion(r);
  sn_check_far_uses(r);
}

static void resolve_late_operands(struct sn_reader *r) {
  r->at = NULL;
  for (uint32_t i = 0; i < r->late.count; i++) {
    struct sn_late_operand late = r->late.items[i];
    const struct sn_id *entry = sn_id_entry(r, late.id);
    sn_value v = entry->value;
    if (!v || entry->kind == SN_ID_CLOSED)
      sn_malformed(r, "id %u is not a global", late.id);
    sn_set_src(r->m, late.user, late.slot, sn_whole(v));
  }
}

uint32_t sn_read_spirv(struct sn_module *m, const void *input, size_t size,
                       const struct sn_read_options *options) {
  struct sn_reader r = {
      .b = {.m = m, .simplify = options->simplify}, .m = m, .env = m->env, .options = options};
  read_header(&r, input, size);
  scan(&r);
  // Few of the words before the first function make an interned value.
  sn_reserve_interned(m, (r.functions.count ? r.functions.items[0].start : 0) / 12);
  struct sn_words preamble = {0};
  read_globals(&r, &preamble);
  read_preamble(&r, &preamble);
  read_functions(&r);
  resolve_late_operands(&r);
  return r.num_entry_points;
}
