// Writes the form that serial_format.h describes.
#include "compiler/ir/serialise.h"

#include "compiler/base/hash.h"
#include "compiler/ir/notes.h"
#include "compiler/ir/serial_format.h"
#include "compiler/ir/type.h"
#include "compiler/ir/walk.h"

// Bytes gather in a buffer, so that the arena is extended by exactly what was written.
enum { BUFFER_BYTES = 4096, LONGEST_ITEM = 5 };

struct writer {
  const struct sn_module *m;
  struct sn_arena *out;
  uint32_t *numbers; // by value index
  uint32_t *lengths; // by block index
  uint32_t latest;
  sn_value location;
  size_t buffered;
  struct sn_serial_form forms[SN_SERIAL_FORMS];
  uint8_t buffer[BUFFER_BYTES];
};

static void flush(struct writer *w) {
  memcpy(w->out->base + sn_arena_extend(w->out, w->buffered), w->buffer, w->buffered);
  w->buffered = 0;
}

// Where the next item goes.
static uint8_t *room(struct writer *w) {
  if (SN_UNLIKELY(w->buffered > BUFFER_BYTES - LONGEST_ITEM))
    flush(w);
  return w->buffer + w->buffered;
}

static void put_byte(struct writer *w, uint8_t byte) {
  *room(w) = byte;
  w->buffered++;
}

static void put_word(struct writer *w, uint32_t word) {
  sn_store_word(room(w), word);
  w->buffered += sizeof word;
}

static void put(struct writer *w, uint32_t number) {
  uint8_t *next = room(w);
  for (; number >= 0x80; number >>= 7)
    *next++ = number | 0x80;
  *next++ = number;
  w->buffered = next - w->buffer;
}

static uint32_t number_of(const struct writer *w, sn_value v) {
  return w->numbers[sn_index(w->m, v)];
}

static uint32_t reference_to(const struct writer *w, sn_value v) {
  uint32_t number = number_of(w, v);
  bool relative = number <= w->latest && w->latest - number < number;
  return relative ? (w->latest - number) << 1 | 1 : number << 1;
}

static struct sn_serial_form form_of(const struct writer *w, sn_value v) {
  const struct sn_module *m = w->m;
  struct sn_serial_form form = {.op = sn_op(m, v),
                                .traits = sn_flags(m, v) << SN_SERIAL_FLAGS_SHIFT,
                                .type = sn_is_type(m, v) ? sn_shape_of(m, v)
                                                         : number_of(w, sn_type_of(m, v)),
                                .num_srcs = sn_num_srcs(m, v),
                                .num_literals = sn_num_literals(m, v)};
  if (sn_block_of(m, v) && sn_location(m, v) != w->location)
    form.traits |= SN_SERIAL_MOVES;
  for (uint32_t slot = 0; slot < form.num_srcs; slot++)
    form.traits |= sn_src(m, v, slot).swizzle ? SN_SERIAL_SWIZZLED : 0;
  uint32_t varint_bytes = 0;
  for (uint32_t i = 0; i < form.num_literals; i++)
    varint_bytes += (31 - __builtin_clz(sn_literal(m, v, i) | 1)) / 7 + 1;
  if (varint_bytes > form.num_literals * sizeof(uint32_t))
    form.traits |= SN_SERIAL_WORDS;
  return form;
}

static void put_form(struct writer *w, const struct sn_serial_form *form) {
  uint64_t hash = sn_hash_add(0, (uint64_t)form->type << 32 | form->op << 16 | form->traits);
  hash = sn_hash_add(hash, form->num_srcs << 16 | form->num_literals);
  uint32_t slot = sn_hash_finish(hash) % SN_SERIAL_FORMS;
  bool is_new = memcmp(&w->forms[slot], form, sizeof *form) != 0;
  put_byte(w, slot << 1 | is_new);
  if (!is_new)
    return;
  w->forms[slot] = *form;
  put(w, form->op);
  put(w, form->traits);
  put(w, form->type);
  put(w, form->num_srcs);
  put(w, form->num_literals);
}

static void put_swizzled(struct writer *w, sn_ref ref) {
  put(w, reference_to(w, ref.value) << 1 | (ref.swizzle != 0));
  // The lanes, under a leading one that tells how many there are.
  if (ref.swizzle)
    put(w, 1U << 2 * (ref.swizzle >> 8) | (ref.swizzle & 0xff));
}

static void put_instr(struct writer *w, sn_value v) {
  const struct sn_module *m = w->m;
  struct sn_serial_form form = form_of(w, v);
  put_form(w, &form);
  if (form.traits & SN_SERIAL_MOVES) {
    w->location = sn_location(m, v);
    put(w, reference_to(w, w->location));
  }
  for (uint32_t slot = 0; slot < form.num_srcs; slot++) {
    if (form.traits & SN_SERIAL_SWIZZLED)
      put_swizzled(w, sn_src(m, v, slot));
    else
      put(w, reference_to(w, sn_src_value(m, v, slot)));
  }
  for (uint32_t i = 0; i < form.num_literals; i++) {
    if (form.traits & SN_SERIAL_WORDS)
      put_word(w, sn_literal(m, v, i));
    else
      put(w, sn_literal(m, v, i));
  }
}

static void put_list(struct writer *w, sn_block block) {
  put(w, w->lengths[sn_block_index(w->m, block)]);
  sn_for_instrs (w->m, v, block) {
    put_instr(w, v);
    w->latest++;
    uint32_t num_notes = 0;
    sn_for_notes (w->m, note, v)
      num_notes++;
    if (num_notes)
      put(w, num_notes);
    sn_for_notes (w->m, note, v)
      put_instr(w, note);
  }
}

static void put_block_start(struct writer *w, sn_block block) {
  const struct sn_module *m = w->m;
  put(w, sn_block_role(m, block));
  put(w, reference_to(w, sn_block_region(m, block)));
  put(w, sn_num_preds(m, block));
  for (uint32_t slot = 0; slot < sn_num_preds(m, block); slot++)
    put(w, reference_to(w, sn_pred(m, block, slot)));
  if (sn_block_role(m, block) == SN_ROLE_CASE)
    put_instr(w, sn_case_label(m, block));
}

static void put_body(struct writer *w, sn_value function) {
  uint32_t num_blocks = 1;
  sn_for_blocks (w->m, block, function)
    num_blocks++;
  put(w, num_blocks);
  for (sn_block block = sn_locals(w->m, function); block; block = sn_next_block(w->m, block)) {
    put_block_start(w, block);
    put_list(w, block);
  }
}

static void number_values(struct writer *w) {
  uint32_t number = 0;
  sn_for_module_blocks (w->m, block) {
    uint32_t before = number;
    sn_for_instrs (w->m, v, block)
      w->numbers[sn_index(w->m, v)] = ++number;
    w->lengths[sn_block_index(w->m, block)] = number - before;
  }
}

void sn_serialise(struct sn_module *m, struct sn_arena *out) {
  struct writer w = {.m = m,
                     .out = out,
                     .numbers = sn_scratch_zeroed(m->env, uint32_t, m->num_values),
                     .lengths = sn_scratch(m->env, uint32_t, m->num_blocks)};
  number_values(&w);
  uint8_t *header = (uint8_t *)out->base + sn_arena_extend(out, SN_SERIAL_HEADER_BYTES);
  size_t start = out->top;
  put(&w, m->spirv_version);
  put_list(&w, m->preamble);
  put_list(&w, m->interned);
  put_list(&w, m->globals);
  put_list(&w, m->functions);
  sn_for_functions (m, function)
    put_body(&w, function);
  flush(&w);
  const uint32_t words[SN_SERIAL_HEADER_WORDS] = {
      SN_SERIAL_MAGIC, SN_SERIAL_VERSION, sn_serial_fingerprint(),
      sn_serial_checksum(header + SN_SERIAL_HEADER_BYTES, out->top - start)};
  for (size_t i = 0; i < SN_SERIAL_HEADER_WORDS; i++)
    sn_store_word(header + 4 * i, words[i]);
}
