// Checks that definitions dominate their uses, and that cached analyses are what a fresh run gives.
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/dominance.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/validate_internal.h"
#include "compiler/ir/walk.h"

static void check_src(const struct sn_validator *c, const struct sn_dominance *table, sn_value user,
                      uint32_t slot) {
  const struct sn_module *m = c->m;
  const struct sn_live_value *def = sn_live(c, sn_src_value(m, user, slot));
  if (!sn_owner(c, def->home))
    return;
  sn_expect(c, sn_owner(c, def->home) == sn_owner(c, c->block) && sn_block_of(m, user),
            "source %u belongs to another function", slot);
  // A phi reads its source at the end of the predecessor.
  const struct sn_live_value *use =
      sn_live(c, sn_op(m, user) == SN_OP_PHI ? sn_pred(m, c->block, slot) : user);
  const struct sn_dominance *above = &table[sn_block_index(m, def->home)];
  bool dominates = def->home == use->home
                       ? def->position < use->position
                       : table[sn_block_index(m, use->home)].enter - above->enter < above->size;
  sn_expect(c, dominates, "source %u does not dominate this use", slot);
}

static void check_cache(struct sn_validator *c, enum sn_analysis analysis, const char *name,
                        const void *fresh, size_t entry_bytes) {
  const struct sn_module *m = c->m;
  if (!(m->valid_analyses & 1U << analysis))
    return;
  const char *cached = (const char *)sn_table_words(m, m->analyses[analysis]);
  size_t cached_bytes = m->analyses[analysis].capacity * sizeof(uint32_t);
  c->rule = "stale analysis";
  c->value = SN_NO_VALUE;
  sn_for_module_blocks (m, block) {
    c->block = block;
    size_t offset = sn_block_index(m, block) * entry_bytes;
    sn_expect(c,
              offset + entry_bytes <= cached_bytes &&
                  memcmp(cached + offset, (const char *)fresh + offset, entry_bytes) == 0,
              "%s is marked valid but has changed", name);
  }
}

static void check_divergence(struct sn_validator *c) {
  const struct sn_module *m = c->m;
  if (!(m->valid_analyses & 1U << SN_ANALYSIS_DIVERGENCE))
    return;
  uint8_t *fresh = sn_scratch_zeroed(m->env, uint8_t, m->num_values);
  sn_compute_divergence(m, fresh);
  c->rule = "stale analysis";
  for (uint32_t i = 0; i < c->walk.count; i++) {
    sn_visit(c, c->walk.items[i]);
    sn_expect(c, sn_divergence(m, c->value) == fresh[sn_index(m, c->value)],
              "divergence is marked valid but has changed");
  }
}

void sn_validate_dominance(struct sn_validator *c) {
  const struct sn_module *m = c->m;
  struct sn_dominance *dominance = sn_scratch_zeroed(m->env, struct sn_dominance, m->num_blocks);
  sn_compute_dominance(m, dominance);
  c->rule = "dominance";
  for (uint32_t i = 0; i < c->walk.count; i++) {
    sn_value v = c->walk.items[i];
    sn_visit(c, v);
    for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++) {
      if (sn_src_value(m, v, slot))
        check_src(c, dominance, v, slot);
    }
  }
  struct sn_loop_place *loops = sn_scratch_zeroed(m->env, struct sn_loop_place, m->num_blocks);
  sn_compute_loops(m, loops);
  _Static_assert(SN_ANALYSIS_COUNT == 3, "each cached analysis needs a check here");
  check_cache(c, SN_ANALYSIS_DOMINANCE, "dominance", dominance, sizeof *dominance);
  check_cache(c, SN_ANALYSIS_LOOPS, "the loop analysis", loops, sizeof *loops);
  check_divergence(c);
}
