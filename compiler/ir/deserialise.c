// Reads the form that serial_format.h describes. References may point forward, so the nodes first
// hold numbers in place of handles, and a second walk resolves them.
#include "compiler/ir/cf_internal.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/serial_format.h"
#include "compiler/ir/serialise.h"

struct reader {
  struct sn_module *m;
  const uint8_t *next;
  const uint8_t *end;
  struct sn_values values;   // by number
  struct sn_values unlisted; // notes and case labels
  struct sn_blocks blocks;
  uint32_t location;
  struct sn_serial_form forms[SN_SERIAL_FORMS];
};

static void require(const struct reader *r, bool holds, const char *otherwise) {
  if (SN_UNLIKELY(!holds))
    sn_fail(r->m->env, SINTER_ERROR_INPUT, "serialised IR is damaged: %s", otherwise);
}

static uint32_t get_byte(struct reader *r) {
  require(r, r->next < r->end, "it ends early");
  return *r->next++;
}

static uint32_t get_word(struct reader *r) {
  require(r, r->end - r->next >= 4, "it ends early");
  r->next += 4;
  return sn_load_word(r->next - 4);
}

static uint32_t get_long(struct reader *r) {
  uint32_t number = 0;
  for (uint32_t shift = 0;; shift += 7) {
    uint32_t byte = get_byte(r);
    require(r, shift < 28 || byte < 16, "a number is too large");
    number |= (byte & 0x7f) << shift;
    if (byte < 0x80)
      return number;
  }
}

static SN_ALWAYS_INLINE uint32_t get(struct reader *r) {
  return r->next < r->end && *r->next < 0x80 ? *r->next++ : get_long(r);
}

// A distance that leads below 0 gives a number that no value has.
static uint32_t number_from(const struct reader *r, uint32_t reference) {
  return reference & 1 ? r->values.count - 1 - (reference >> 1) : reference >> 1;
}

static sn_value value_at(const struct reader *r, uint32_t number) {
  require(r, number < r->values.count, "a reference leads nowhere");
  return r->values.items[number];
}

static void get_new_form(struct reader *r, struct sn_serial_form *form) {
  form->op = get(r);
  form->traits = get(r);
  form->type = get(r);
  form->num_srcs = get(r);
  form->num_literals = get(r);
  require(r, form->op > SN_OP_PHI_SOURCES && form->op < SN_OP_COUNT, "an operation is unknown");
  require(r, (form->num_srcs | form->num_literals) <= SN_MAX_OPERANDS, "too many operands");
}

static SN_ALWAYS_INLINE const struct sn_serial_form *get_form(struct reader *r) {
  uint32_t byte = get_byte(r);
  struct sn_serial_form *form = &r->forms[byte >> 1];
  if (byte & 1)
    get_new_form(r, form);
  require(r, form->op, "a form is used before it is given");
  return form;
}

static void get_src(struct reader *r, struct sn_src *src, bool may_be_swizzled) {
  uint32_t reference = get(r);
  src->value = number_from(r, reference >> may_be_swizzled);
  src->swizzle = 0;
  if (may_be_swizzled && reference & 1) {
    uint32_t lanes = get(r);
    require(r, lanes >= 4 && lanes < 2 << 2 * SN_MAX_COMPONENTS, "a swizzle is malformed");
    src->swizzle = sn_make_swizzle(lanes, (31 - __builtin_clz(lanes)) / 2);
  }
}

static sn_value holder_of(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_PHI ? *sn_tail(m, v) : v;
}

// `block` is none for a note or a label.
static sn_value make_instr(struct reader *r, const struct sn_serial_form *form, sn_block block) {
  struct sn_module *m = r->m;
  if (form->op == SN_OP_PHI) {
    require(r, block && form->num_srcs == sn_num_preds(m, block) && !form->num_literals,
            "a phi does not suit its block");
    sn_value phi = sn_add_phi(m, block, SN_NO_VALUE, SN_NO_VALUE);
    for (uint32_t slot = 0; slot < form->num_srcs; slot++)
      sn_unlink_use(m, sn_use_at(m, phi, slot));
    return phi;
  }
  uint32_t tail_words = sn_tail_words(form->op);
  sn_value v =
      sn_allocate_instr(m, form->op, SN_NO_VALUE, form->num_srcs, form->num_literals, tail_words);
  for (uint32_t i = 0; i < tail_words; i++)
    sn_tail(m, v)[i] = 0;
  if (block)
    sn_insert(m, v, block, SN_NO_VALUE);
  else
    sn_push(m->env, &r->unlisted, v);
  return v;
}

static sn_value get_instr(struct reader *r, const struct sn_serial_form *form, sn_block block) {
  struct sn_module *m = r->m;
  sn_value v = make_instr(r, form, block);
  struct sn_instr *instr = sn_instr_node(m, v);
  instr->flags = form->traits >> SN_SERIAL_FLAGS_SHIFT & SN_SEMANTIC_FLAGS;
  if (sn_is_type(m, v))
    instr->shape = form->type;
  else
    instr->type = form->type;
  if (form->traits & SN_SERIAL_MOVES)
    r->location = number_from(r, get(r));
  if (block && r->location)
    sn_set_location(m, v, r->location);
  struct sn_src *srcs = sn_instr_node(m, holder_of(m, v))->srcs;
  for (uint32_t slot = 0; slot < form->num_srcs; slot++)
    get_src(r, &srcs[slot], form->traits & SN_SERIAL_SWIZZLED);
  uint32_t *literals = sn_literals(m, v);
  for (uint32_t i = 0; i < form->num_literals; i++)
    literals[i] = form->traits & SN_SERIAL_WORDS ? get_word(r) : get(r);
  return v;
}

static void get_list(struct reader *r, sn_block block) {
  for (uint32_t count = get(r); count; count--) {
    const struct sn_serial_form *form = get_form(r);
    require(r, (form->op == SN_OP_FUNCTION) == (block == r->m->functions),
            "an instruction is in the wrong list");
    sn_value v = get_instr(r, form, block);
    sn_push(r->m->env, &r->values, v);
    bool has_notes = form->traits >> SN_SERIAL_FLAGS_SHIFT & (SN_NAMED | SN_DECORATED);
    for (uint32_t notes = has_notes ? get(r) : 0; notes; notes--)
      sn_attach_note(r->m, v, get_instr(r, get_form(r), SN_NO_BLOCK));
  }
}

static struct sn_region *opened_by(const struct reader *r, sn_region opener) {
  require(r, sn_is(r->m, opener, SN_OPENS_REGION), "a block lies in no region");
  return sn_region_node(r->m, opener);
}

static sn_block get_block_start(struct reader *r, sn_block prev) {
  struct sn_module *m = r->m;
  uint32_t role = get(r);
  require(r, role <= SN_ROLE_MERGE && (role == SN_ROLE_LIST) == !prev, "a block has a wrong role");
  sn_region region = value_at(r, number_from(r, get(r)));
  sn_block block = sn_create_block(m, region, role);
  sn_push(m->env, &r->blocks, block);
  sn_block_node(m, block)->prev = prev;
  if (prev)
    sn_block_node(m, prev)->next = block;
  for (uint32_t count = get(r); count; count--)
    sn_add_edge(m, block, number_from(r, get(r)));
  if (role == SN_ROLE_SECOND)
    opened_by(r, region)->second = block;
  else if (role == SN_ROLE_MERGE)
    opened_by(r, sn_region_before(m, block))->merge = block;
  else if (role == SN_ROLE_CASE)
    sn_block_node(m, block)->label = get_instr(r, get_form(r), SN_NO_BLOCK);
  return block;
}

static void get_body(struct reader *r, sn_value function) {
  struct sn_region *body = sn_region_node(r->m, function);
  for (uint32_t count = get(r); count; count--) {
    body->merge = get_block_start(r, body->merge);
    if (!body->second)
      body->second = body->merge;
    get_list(r, body->merge);
  }
}

static SN_ALWAYS_INLINE void resolve_instr(struct reader *r, sn_value v) {
  struct sn_module *m = r->m;
  if (sn_type_of(m, v))
    sn_set_type(m, v, value_at(r, sn_type_of(m, v)));
  if (sn_location(m, v))
    sn_set_location(m, v, value_at(r, sn_location(m, v)));
  sn_value holder = holder_of(m, v);
  const struct sn_src *srcs = sn_instr_node(m, holder)->srcs;
  for (uint32_t slot = 0, count = sn_num_srcs(m, v); slot < count; slot++)
    sn_init_src(m, holder, slot, (sn_ref){value_at(r, srcs[slot].value), srcs[slot].swizzle});
}

static void resolve_preds(struct reader *r, sn_block block) {
  sn_value *preds = sn_pred_array(r->m, block);
  for (uint32_t slot = 0; slot < sn_num_preds(r->m, block); slot++) {
    preds[slot] = value_at(r, preds[slot]);
    if (sn_is(r->m, preds[slot], SN_JUMP))
      *sn_tail(r->m, preds[slot]) = slot;
  }
}

static void check_header(struct reader *r) {
  struct sn_env *env = r->m->env;
  if (r->end - r->next < 4 || get_word(r) != SN_SERIAL_MAGIC)
    sn_fail(env, SINTER_ERROR_INPUT, "not serialised IR");
  uint32_t version = get_word(r);
  if (version != SN_SERIAL_VERSION) {
    sn_fail(env, SINTER_ERROR_INPUT, "serialised IR has format version %u, and this build reads %d",
            version, SN_SERIAL_VERSION);
  }
  if (get_word(r) != sn_serial_fingerprint())
    sn_fail(env, SINTER_ERROR_INPUT, "serialised IR comes from a build with other operations");
  uint32_t checksum = get_word(r);
  require(r, checksum == sn_serial_checksum(r->next, r->end - r->next), "the checksum differs");
}

void sn_deserialise(struct sn_module *m, const void *bytes, size_t size) {
  struct reader r = {.m = m, .next = bytes, .end = size ? (const uint8_t *)bytes + size : bytes};
  check_header(&r);
  sn_module_reset(m);
  sn_push(m->env, &r.values, SN_NO_VALUE);
  m->spirv_version = get(&r);
  get_list(&r, m->preamble);
  get_list(&r, m->interned);
  get_list(&r, m->globals);
  get_list(&r, m->functions);
  sn_for_functions (m, function)
    get_body(&r, function);
  require(&r, r.next == r.end, "bytes follow its end");
  for (uint32_t number = 1; number < r.values.count; number++)
    resolve_instr(&r, r.values.items[number]);
  for (uint32_t i = 0; i < r.unlisted.count; i++)
    resolve_instr(&r, r.unlisted.items[i]);
  for (uint32_t i = 0; i < r.blocks.count; i++)
    resolve_preds(&r, r.blocks.items[i]);
  sn_rehash_interned(m);
}
