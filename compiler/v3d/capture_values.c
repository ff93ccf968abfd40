// Keeps for each lane what it had when it left a masked loop. The lanes that stay go on computing,
// and would overwrite it.
//
// A temporary that is read after such a loop is moved to a variable, where it is defined, in the
// lanes that are not parked. A lane's last iteration passes the definition, so that move is its
// last. A phi of the loop itself needs no second register: it stops changing instead.
//
// This works on the machine program, since selection reads through the function's values wherever
// it likes. Linear in the program, and in the loops that each such temporary leaves.
#include "compiler/v3d/flow.h"

struct temp_facts {
  uint32_t block;     // of its definition
  uint32_t last_read; // a block
  sn_temp captive;    // the variable that stands for it after its loop, if any
  bool is_frozen;     // it is a phi that stops changing
};

struct capturer {
  struct sn_v3d_selector *s;
  struct sn_machine *p;
  struct temp_facts *temps;
  uint32_t *innermost; // by block: its masked loop, or SN_NO_INDEX
  uint32_t *outer;     // by masked loop, likewise
};

static const struct sn_v3d_masked_loop *loop_at(const struct capturer *c, uint32_t loop) {
  return &c->s->flow->masked_loops.items[loop];
}

static bool ends_before(const struct capturer *c, uint32_t loop, uint32_t block) {
  return loop != SN_NO_INDEX && c->p->blocks.items[loop_at(c, loop)->header].loop_end <= block;
}

static void nest_loops(struct capturer *c) {
  uint32_t open = SN_NO_INDEX;
  for (uint32_t block = 0, next = 0; block < c->p->blocks.count; block++) {
    while (ends_before(c, open, block))
      open = c->outer[open];
    if (next < c->s->flow->masked_loops.count && loop_at(c, next)->header == block) {
      c->outer[next] = open;
      open = next++;
    }
    c->innermost[block] = open;
  }
}

static void find_ranges(struct capturer *c) {
  const struct sn_machine *p = c->p;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    for (uint32_t at = p->blocks.items[block].first; at < p->blocks.items[block].end; at++) {
      const struct sn_minstr *instr = &p->instrs.items[at];
      for (uint32_t i = 0; i < instr->num_dsts; i++)
        if (sn_is_temp(sn_dsts(p, instr)[i]))
          c->temps[sn_dsts(p, instr)[i].value].block = block;
      for (uint32_t i = 0; i < instr->num_srcs; i++) {
        if (!sn_is_temp(sn_srcs(p, instr)[i]))
          continue;
        uint32_t *last = &c->temps[sn_srcs(p, instr)[i].value].last_read;
        *last = SN_MAX(*last, sn_v3d_reading_block(p, block, instr, i));
      }
    }
  }
  for (uint32_t i = 0; i < c->s->flow->variables.count; i++) // their writes are masked already
    c->temps[c->s->flow->variables.items[i].name.value] = (struct temp_facts){0};
}

static struct sn_v3d_condition is_unparked(const struct capturer *c, uint32_t loop) {
  return sn_v3d_is_unparked(loop_at(c, loop)->waits);
}

static void capture(struct capturer *c, struct sn_operand value, bool is_phi) {
  struct temp_facts *facts = &c->temps[sn_is_temp(value) ? value.value : 0];
  uint32_t loop = c->innermost[facts->block];
  if (!ends_before(c, loop, facts->last_read))
    return;
  uint32_t outermost = loop;
  while (ends_before(c, c->outer[outermost], facts->last_read))
    outermost = c->outer[outermost];
  uint32_t header = loop_at(c, outermost)->header;
  facts->is_frozen = is_phi && facts->block == header;
  struct sn_operand captive =
      sn_v3d_new_variable(c->s, header - !facts->is_frozen, sn_v3d_undefined());
  facts->captive = captive.value;
  sn_v3d_write_variable(c->s, captive,
                        facts->is_frozen ? (struct sn_v3d_condition){0} : is_unparked(c, loop),
                        sn_temp_operand(c->p, value.value));
}

static struct sn_operand as_read_in(const struct capturer *c, struct sn_operand source,
                                    uint32_t block) {
  const struct temp_facts *facts = &c->temps[sn_is_temp(source) ? source.value : 0];
  if (facts->captive && ends_before(c, c->innermost[facts->block], block))
    source.value = facts->captive;
  return source;
}

// At the end of an iteration. The sources that come round are only now sure to have been captured.
static void update_phis(struct capturer *c, uint32_t header, uint32_t block, bool is_tail) {
  struct sn_machine *p = c->p;
  for (uint32_t at = p->blocks.items[header].first; p->instrs.items[at].op == SN_MOP_PHI; at++) {
    struct sn_minstr phi = p->instrs.items[at];
    const struct temp_facts *facts = &c->temps[sn_dsts(p, &phi)->value];
    struct sn_operand next = as_read_in(c, sn_srcs(p, &phi)[1], block);
    if (is_tail && facts->is_frozen) {
      struct sn_operand captive = sn_temp_operand(p, facts->captive);
      sn_v3d_write_variable(c->s, captive, is_unparked(c, c->innermost[header]), next);
      next = captive;
    }
    sn_srcs(p, &phi)[1] = next;
  }
}

static void rewrite_block(struct capturer *c, uint32_t block) {
  struct sn_machine *p = c->p;
  struct sn_minstrs old = sn_rewrite_block(p, block);
  uint32_t loop = c->innermost[block];
  uint32_t successor = p->blocks.items[block].successors[0];
  for (uint32_t at = 0, captured = 0; at < old.count; at++) {
    const struct sn_minstr *instr = &old.items[at];
    for (; instr->op != SN_MOP_PHI && captured < at; captured++)
      for (uint32_t i = 0; i < old.items[captured].num_dsts; i++)
        capture(c, sn_dsts(p, &old.items[captured])[i], old.items[captured].op == SN_MOP_PHI);
    if (at + 1 == old.count && loop != SN_NO_INDEX && loop_at(c, loop)->tail == block)
      update_phis(c, loop_at(c, loop)->header, block, true);
    else if (at + 1 == old.count && successor <= block)
      update_phis(c, successor, block, false);
    for (uint32_t i = 0; i < instr->num_srcs; i++)
      sn_srcs(p, instr)[i] =
          as_read_in(c, sn_srcs(p, instr)[i], sn_v3d_reading_block(p, block, instr, i));
    sn_keep(p, instr);
  }
}

void sn_v3d_capture_values(struct sn_v3d_selector *s) {
  struct sn_machine *p = s->p;
  if (!s->flow->masked_loops.count)
    return;
  struct capturer c = {
      .s = s,
      .p = p, // each temporary may gain a variable
      .temps = sn_scratch_zeroed(p->env, struct temp_facts, 2 * (size_t)p->temps.count),
      .innermost = sn_scratch(p->env, uint32_t, p->blocks.count),
      .outer = sn_scratch(p->env, uint32_t, s->flow->masked_loops.count),
  };
  nest_loops(&c);
  find_ranges(&c);
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++)
    rewrite_block(&c, block);
  sn_rewrite_end(p);
}
