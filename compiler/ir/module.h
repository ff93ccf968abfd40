// A module's life, and its tables.
#ifndef SN_IR_MODULE_H
#define SN_IR_MODULE_H

#include "compiler/ir/nodes.h"

// False when address space has run out. The module must be reset before its first use.
bool sn_module_init(struct sn_module *m, struct sn_env *env);
void sn_module_finish(struct sn_module *m);

// Leaves an empty SPIR-V 1.0 module, and keeps the memory.
void sn_module_reset(struct sn_module *m);

// Exchanges the contents of two modules that share an environment.
void sn_module_swap(struct sn_module *a, struct sn_module *b);

#define SN_SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

static inline uint32_t *sn_table_words(const struct sn_module *m, struct sn_table table) {
  return sn_resolve(&m->heap, table.node);
}

// Grows a table to at least `words`. New words are zero.
void sn_table_reserve(struct sn_module *m, struct sn_table *table, uint32_t words);
void sn_table_release(struct sn_module *m, struct sn_table *table);

// What a pass that changed the module says it has kept valid.
enum {
  SN_KEEPS_NOTHING = 0,
  SN_KEEPS_CONTROL_FLOW = 1 << SN_ANALYSIS_DOMINANCE | 1 << SN_ANALYSIS_LOOPS,
};

// Null if the analysis is valid. Otherwise marks it so, and returns a zeroed entry for each block.
void *sn_begin_analysis(struct sn_module *m, enum sn_analysis analysis, size_t entry_bytes);

#endif
