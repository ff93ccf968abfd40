// Decides what each value is called. All of it follows from the order of appearance, so the text
// shows no trace of handles, indices, use lists or predecessor slots.
#include <stdio.h>

#include "compiler/ir/text_printer.h"

enum {
  MAX_STEM = 64,
  MAX_INLINE_WEIGHT = 16, // bounds both the size of an operand and the recursion that prints it
};

static void give_stem(struct sn_printer *p, sn_value v, const char *stem) {
  sn_printed(p, v)->stem = stem;
  sn_printed(p, v)->number =
      ++*sn_span_map_at(p->m->env, &p->stems, (struct sn_span){stem, strlen(stem)});
}

static const char *counted_stem(struct sn_printer *p, const char *sigil, const char *word,
                                uint32_t count) {
  char *stem = sn_scratch(p->m->env, char, 24);
  snprintf(stem, 24, "%s%s%u", sigil, word, count);
  return stem;
}

// `$name` if that says all of the first note, else `%name` as near as an identifier gets, or null.
static const char *stem_from_name(struct sn_printer *p, sn_value v) {
  struct sn_module *m = p->m;
  sn_value note = sn_first_note(m, v);
  while (note && sn_op(m, note) != SN_OP_NAME)
    note = sn_next(m, note);
  const char *name = note ? sn_string(m, note, 0) : "";
  size_t size = strcspn(name, "("); // glslang appends a function's parameter types
  size = SN_MIN(size, MAX_STEM);
  if (!size || sn_is_digit(name[0]))
    return NULL;
  bool exact = note == sn_first_note(m, v) && !name[size] &&
               sn_num_literals(m, note) == size / 4 + 1 &&
               !(sn_literal(m, note, size / 4) >> size % 4 * 8);
  char *stem = sn_scratch_zeroed(m->env, char, size + 2);
  for (size_t i = 0; i < size; i++) {
    exact &= sn_is_word_char(name[i]);
    stem[i + 1] = sn_is_word_char(name[i]) ? name[i] : '_';
  }
  stem[0] = exact ? '$' : '%';
  return stem;
}

static bool needs_identifier(const struct sn_module *m, sn_value v) {
  if (sn_op_result(sn_op(m, v)) == SN_RESULT_NONE || sn_is(m, v, SN_OPENS_REGION))
    return false;
  sn_type type = sn_type_of(m, v);
  bool is_void = sn_op(m, type) == SN_OP_TYPE_VOID && sn_is_interned(m, type);
  return !is_void || sn_is_used(m, v) || sn_op(m, v) == SN_OP_FUNCTION_PARAMETER;
}

static void name_value(struct sn_printer *p, sn_value v, uint32_t *count) {
  if (!needs_identifier(p->m, v))
    return;
  const char *stem = stem_from_name(p, v);
  if (stem)
    give_stem(p, v, stem);
  else
    sn_printed(p, v)->number = ++*count;
}

// ---- Control flow ----

bool sn_is_plain_end(const struct sn_module *m, sn_value jump) {
  sn_block block = sn_block_of(m, jump);
  sn_region region = sn_block_region(m, block);
  if (!sn_is(m, jump, SN_JUMP) || sn_jump_region(m, jump) != region)
    return false;
  bool last_arm = sn_next_block(m, block) == sn_merge_block(m, region);
  return sn_op(m, jump) == sn_plain_end(sn_op(m, region), last_arm);
}

bool sn_jump_needs_label(const struct sn_printer *p, sn_value jump) {
  const struct sn_module *m = p->m;
  struct sn_enclosing around = sn_printed(p, sn_block_region(m, sn_block_of(m, jump)))->enclosing;
  return !sn_is_plain_end(m, jump) &&
         sn_jump_region(m, jump) != sn_implied_region(around, sn_op(m, jump));
}

// Finds each jump's target from the predecessor lists, as a fallthrough's is costly to work out.
// `ranks` counts each block's ranked predecessors; an opener comes before any jump.
static void trace_edges(struct sn_printer *p, sn_value function, uint32_t *ranks) {
  const struct sn_module *m = p->m;
  sn_for_blocks (m, block, function) {
    for (uint32_t slot = 0; slot < sn_num_preds(m, block); slot++) {
      sn_value pred = sn_pred(m, block, slot);
      if (sn_is(m, pred, SN_JUMP))
        sn_printed(p, pred)->target = block;
      else
        ranks[sn_block_index(m, block)] = 1;
    }
    sn_value last = sn_last_instr(m, block);
    if (sn_is(m, last, SN_OPENS_REGION)) {
      sn_printed(p, last)->enclosing =
          sn_enclose(m, sn_printed(p, sn_block_region(m, block))->enclosing, last);
    }
  }
}

static void name_control_flow(struct sn_printer *p, sn_value function, uint32_t *ranks) {
  const struct sn_module *m = p->m;
  trace_edges(p, function, ranks);
  sn_for_blocks (m, block, function) {
    sn_value jump = sn_last_instr(m, block);
    if (!sn_is(m, jump, SN_JUMP))
      continue;
    if (sn_printed(p, jump)->target)
      sn_printed(p, jump)->rank = ranks[sn_block_index(m, sn_printed(p, jump)->target)]++;
    if (sn_jump_needs_label(p, jump) && sn_is(m, sn_jump_region(m, jump), SN_OPENS_REGION))
      sn_printed(p, sn_jump_region(m, jump))->number = 1;
  }
  uint32_t count = 0;
  sn_for_blocks (m, block, function) {
    sn_value last = sn_last_instr(m, block);
    if (sn_is(m, last, SN_OPENS_REGION) && sn_printed(p, last)->number)
      sn_printed(p, last)->stem = counted_stem(p, "^", sn_op_name(sn_op(m, last)), ++count);
  }
}

void sn_name_values(struct sn_printer *p) {
  struct sn_module *m = p->m;
  uint32_t *ranks = sn_scratch_zeroed(m->env, uint32_t, m->num_blocks);
  uint32_t count = 0;
  sn_for_instrs (m, v, m->preamble)
    name_value(p, v, &count);
  sn_for_instrs (m, v, m->globals)
    name_value(p, v, &count);
  sn_for_functions (m, function) {
    name_value(p, function, &count);
    for (sn_block block = sn_locals(m, function); block; block = sn_next_block(m, block)) {
      sn_for_instrs (m, v, block)
        name_value(p, v, &count);
    }
    name_control_flow(p, function, ranks);
  }
}

// ---- Interned values ----

// Child 0 is the type, and the sources follow.
static sn_value child_of(const struct sn_module *m, sn_value v, uint32_t i) {
  return i ? sn_src_value(m, v, i - 1) : sn_type_of(m, v);
}

static uint32_t weight_of(const struct sn_printer *p, sn_value v) {
  const struct sn_module *m = p->m;
  if (sn_is_plain_type(m, v) || sn_is_plain_constant(m, v))
    return 1;
  uint32_t weight = 1 + sn_num_literals(m, v) / 4;
  for (uint32_t i = !sn_type_of(m, v); i <= sn_num_srcs(m, v); i++)
    weight += SN_MAX(sn_printed(p, child_of(m, v, i))->weight, 1);
  return weight;
}

static void weigh(struct sn_printer *p, sn_value v) {
  const struct sn_module *m = p->m;
  uint32_t weight = weight_of(p, v);
  bool is_marker = sn_op(m, v) == SN_OP_DEBUG_MARKER; // long, and repeated on line after line
  bool stays_inline = weight <= MAX_INLINE_WEIGHT && !is_marker && !sn_first_note(m, v);
  sn_printed(p, v)->weight = stays_inline ? weight : 1;
  if (stays_inline)
    return;
  const char *stem = stem_from_name(p, v);
  const char *kind = is_marker ? "m" : sn_is_type(m, v) ? "t" : "c";
  give_stem(p, v, stem ? stem : counted_stem(p, "%", kind, ++p->num_lets));
  sn_start_line(p);
  sn_put(p, "let ");
  sn_put_identifier(p, v);
  sn_put(p, " = ");
  sn_put_form(p, v);
  sn_put_suffix(p, v);
}

static void visit(struct sn_printer *p, sn_value v) {
  if (v && sn_is_interned(p->m, v) && !sn_printed(p, v)->weight) {
    sn_printed(p, v)->weight = 1;
    sn_push(p->m->env, &p->visits, (struct sn_visit){v, 0});
  }
}

void sn_print_lets_for(struct sn_printer *p, sn_value v) {
  visit(p, v);
  while (p->visits.count) {
    struct sn_visit *top = sn_top(&p->visits);
    if (top->next_child <= sn_num_srcs(p->m, top->value))
      visit(p, child_of(p->m, top->value, top->next_child++));
    else
      weigh(p, sn_pop(&p->visits).value);
  }
}
