#include "compiler/ir/module.h"

#include "compiler/ir/cf.h"

bool sn_module_init(struct sn_module *m, struct sn_env *env) {
  *m = (struct sn_module){.env = env};
  return sn_heap_init(&m->heap, env);
}

void sn_module_finish(struct sn_module *m) {
  sn_heap_finish(&m->heap);
}

enum { CONTENTS_START = offsetof(struct sn_module, spirv_version) };

void sn_module_reset(struct sn_module *m) {
  memset((char *)m + CONTENTS_START, 0, sizeof *m - CONTENTS_START);
  SN_HEAT_RESET(m);
  sn_heap_reset(&m->heap);
  m->spirv_version = SN_SPIRV_VERSION(1, 0);
  m->num_values = 1;
  m->num_blocks = 1;
  m->preamble = sn_create_block(m, SN_NO_VALUE, SN_ROLE_LIST);
  m->globals = sn_create_block(m, SN_NO_VALUE, SN_ROLE_LIST);
  m->interned = sn_create_block(m, SN_NO_VALUE, SN_ROLE_LIST);
  m->functions = sn_create_block(m, SN_NO_VALUE, SN_ROLE_LIST);
}

void sn_module_swap(struct sn_module *a, struct sn_module *b) {
  char was_a[sizeof *a - CONTENTS_START];
  memcpy(was_a, (char *)a + CONTENTS_START, sizeof was_a);
  memcpy((char *)a + CONTENTS_START, (char *)b + CONTENTS_START, sizeof was_a);
  memcpy((char *)b + CONTENTS_START, was_a, sizeof was_a);
  sn_heap_swap(&a->heap, &b->heap);
}

void sn_table_reserve(struct sn_module *m, struct sn_table *table, uint32_t words) {
  if (words <= table->capacity)
    return;
  uint32_t kept = table->capacity;
  struct sn_table grown = {.capacity = SN_MAX(words, kept * 2)};
  grown.node = sn_heap_allocate(&m->heap, sn_node_bytes(grown.capacity * sizeof(uint32_t)));
  m->made.odd_nodes += grown.capacity & 1;
  memcpy(sn_table_words(m, grown), sn_table_words(m, *table), kept * sizeof(uint32_t));
  memset(sn_table_words(m, grown) + kept, 0, (grown.capacity - kept) * sizeof(uint32_t));
  sn_table_release(m, table);
  *table = grown;
}

void sn_table_release(struct sn_module *m, struct sn_table *table) {
  if (table->node)
    sn_heap_release(&m->heap, table->node, sn_node_bytes(table->capacity * sizeof(uint32_t)));
  *table = (struct sn_table){0};
}

void *sn_begin_analysis(struct sn_module *m, enum sn_analysis analysis, size_t entry_bytes) {
  if (m->valid_analyses & 1U << analysis)
    return NULL;
  struct sn_table *table = &m->analyses[analysis];
  size_t bytes = m->num_blocks * entry_bytes;
  if (bytes > table->capacity * sizeof(uint32_t)) {
    sn_table_release(m, table);
    sn_table_reserve(m, table, bytes / sizeof(uint32_t));
  } else {
    memset(sn_table_words(m, *table), 0, bytes);
  }
  m->valid_analyses |= 1U << analysis;
  return sn_table_words(m, *table);
}
