#include "compiler/ir/phi_builder.h"

struct sn_phi_write {
  uint32_t variable;
  sn_block block;
};

struct sn_phi_block {
  uint32_t order;   // from 1, across all functions
  sn_block arm;     // the first block of its arm
  uint32_t arm_end; // of an arm's first block: the order of the arm's last

  // Of a block that opens a region: the variables that the region writes, and their values here.
  uint32_t num_written;
  uint32_t *written;
  sn_ref *at_entry;

  // Of a block that jumps lead to: for each variable that its region writes, a value for each edge.
  sn_ref *incoming;
};

struct sn_latent_phi {
  const sn_ref *sources;
  sn_block block;
  uint32_t variable;
  sn_value phi; // once something reads it
};

static struct sn_phi_block *info_of(const struct sn_phi_builder *builder, sn_block block) {
  return &builder->blocks[sn_block_index(builder->m, block)];
}

static struct sn_phi_block *header_of(const struct sn_phi_builder *builder, sn_region region) {
  return info_of(builder, sn_block_of(builder->m, region));
}

struct sn_phi_builder sn_phi_builder_for(struct sn_module *m) {
  return (struct sn_phi_builder){.m = m,
                                 .blocks = sn_scratch(m->env, struct sn_phi_block, m->num_blocks)};
}

uint32_t sn_phi_add_variable(struct sn_phi_builder *builder, sn_type type, uint32_t flags) {
  sn_push(builder->m->env, &builder->variables,
          (struct sn_phi_variable){.type = type, .flags = flags});
  return builder->variables.count - 1;
}

// ---- The first walk ----

void sn_phi_visit(struct sn_phi_builder *builder, sn_block block) {
  const struct sn_module *m = builder->m;
  bool starts_arm = sn_block_role(m, block) != SN_ROLE_MERGE;
  sn_block arm = starts_arm ? block : header_of(builder, sn_region_before(m, block))->arm;
  *info_of(builder, block) = (struct sn_phi_block){.order = ++builder->order, .arm = arm};
  info_of(builder, arm)->arm_end = builder->order;
  builder->block = block;
}

void sn_phi_note_write(struct sn_phi_builder *builder, uint32_t variable) {
  struct sn_phi_variable *v = &builder->variables.items[variable];
  if (!v->last_access)
    v->first_write = builder->block;
  v->last_access = builder->order;
  if (v->last_write != builder->order)
    sn_push(builder->m->env, &builder->writes, (struct sn_phi_write){variable, builder->block});
  v->last_write = builder->order;
}

// Writes come in layout order, so a region that opened before the last write has the variable.
static void spread_writes(struct sn_phi_builder *builder, bool fills) {
  const struct sn_module *m = builder->m;
  for (uint32_t i = 0; i < builder->variables.count; i++) {
    struct sn_phi_variable *v = &builder->variables.items[i];
    const struct sn_phi_block *first = v->first_write ? info_of(builder, v->first_write) : NULL;
    bool dominates = first && v->last_access <= info_of(builder, first->arm)->arm_end;
    v->last_write = dominates ? first->order : 0;
  }
  for (uint32_t i = 0; i < builder->writes.count; i++) {
    struct sn_phi_write write = builder->writes.items[i];
    struct sn_phi_variable *v = &builder->variables.items[write.variable];
    for (sn_region region = sn_block_region(m, write.block); sn_op(m, region) != SN_OP_FUNCTION;
         region = sn_parent_region(m, region)) {
      struct sn_phi_block *header = header_of(builder, region);
      if (header->order < v->last_write)
        break;
      if (fills && !header->written) {
        header->written = sn_scratch(m->env, uint32_t, header->num_written);
        header->num_written = 0;
      }
      if (fills)
        header->written[header->num_written] = write.variable;
      header->num_written++;
    }
    v->last_write = info_of(builder, write.block)->order;
  }
}

void sn_phi_plan(struct sn_phi_builder *builder) {
  spread_writes(builder, false);
  spread_writes(builder, true);
}

// ---- The second walk ----

static sn_ref *incoming_of(struct sn_phi_builder *builder, sn_block block, uint32_t num_written) {
  struct sn_phi_block *info = info_of(builder, block);
  if (!info->incoming) {
    info->incoming =
        sn_scratch(builder->m->env, sn_ref, (size_t)num_written * sn_num_preds(builder->m, block));
  }
  return info->incoming;
}

static bool is_wanted(const struct sn_phi_builder *builder, sn_ref value, sn_block block) {
  if (!builder->wants_phi || (!value.value && !value.swizzle))
    return false;
  sn_block home = value.value ? sn_block_of(builder->m, value.value)
                              : builder->latent.items[value.swizzle - 1].block;
  return builder->wants_phi(builder->m, home, block);
}

static sn_ref merge_values(struct sn_phi_builder *builder, sn_block block, uint32_t variable,
                           const sn_ref *sources, bool complete) {
  uint32_t count = sn_num_preds(builder->m, block);
  bool same = complete;
  for (uint32_t slot = 1; same && slot < count; slot++)
    same = sn_same_ref(sources[slot], sources[0]);
  if (same && !is_wanted(builder, sources[0], block))
    return sources[0];
  sn_push(builder->m->env, &builder->latent,
          (struct sn_latent_phi){sources, block, variable, SN_NO_VALUE});
  return (sn_ref){SN_NO_VALUE, builder->latent.count};
}

void sn_phi_enter(struct sn_phi_builder *builder, sn_block block) {
  const struct sn_module *m = builder->m;
  enum sn_role role = sn_block_role(m, block);
  uint32_t count = sn_num_preds(m, block);
  if (!count || (role == SN_ROLE_FIRST && (count == 1 || builder->ignores_back_edges)))
    return;
  sn_region region = role == SN_ROLE_MERGE ? sn_region_before(m, block) : sn_block_region(m, block);
  const struct sn_phi_block *header = header_of(builder, region);
  if (!header->num_written)
    return;
  sn_ref *sources = incoming_of(builder, block, header->num_written);
  bool from_opener = sn_pred(m, block, 0) == region;
  for (uint32_t i = 0; i < header->num_written; i++, sources += count) {
    if (from_opener)
      sources[0] = header->at_entry[i];
    uint32_t variable = header->written[i];
    sn_phi_set(builder, variable,
               merge_values(builder, block, variable, sources, role != SN_ROLE_FIRST));
  }
}

void sn_phi_leave(struct sn_phi_builder *builder, sn_block block) {
  const struct sn_module *m = builder->m;
  sn_value last = sn_last_instr(m, block);
  bool jumps = sn_is(m, last, SN_JUMP);
  struct sn_phi_block *header =
      jumps ? header_of(builder, sn_jump_region(m, last)) : info_of(builder, block);
  if (!header->num_written)
    return;
  sn_ref *out;
  uint32_t stride = 1;
  if (jumps) {
    sn_block target = sn_jump_target(m, last);
    stride = sn_num_preds(m, target);
    out = incoming_of(builder, target, header->num_written) + sn_jump_slot(m, last);
  } else {
    out = header->at_entry = sn_scratch(m->env, sn_ref, header->num_written);
  }
  for (uint32_t i = 0; i < header->num_written; i++, out += stride)
    *out = builder->variables.items[header->written[i]].current;
}

sn_ref sn_phi_realise(struct sn_phi_builder *builder, uint32_t variable, sn_ref latent) {
  struct sn_module *m = builder->m;
  const struct sn_phi_variable *v = &builder->variables.items[variable];
  if (!latent.swizzle)
    return sn_whole(sn_undef(m, v->type));
  struct sn_latent_phi *record = &builder->latent.items[latent.swizzle - 1];
  if (!record->phi) {
    record->phi = sn_add_phi(m, record->block, sn_first_instr(m, record->block), v->type);
    sn_set_flags(m, record->phi, v->flags);
    sn_push(m->env, &builder->unfilled, latent.swizzle - 1);
  }
  return sn_whole(record->phi);
}

void sn_phi_finish(struct sn_phi_builder *builder) {
  struct sn_module *m = builder->m;
  while (builder->unfilled.count) {
    struct sn_latent_phi record = builder->latent.items[sn_pop(&builder->unfilled)];
    for (uint32_t slot = 0; slot < sn_num_preds(m, record.block); slot++) {
      sn_ref source = record.sources[slot];
      sn_set_src(m, record.phi, slot,
                 source.value ? source : sn_phi_realise(builder, record.variable, source));
    }
  }
  builder->variables.count = 0;
  builder->writes.count = 0;
  builder->latent.count = 0;
}
