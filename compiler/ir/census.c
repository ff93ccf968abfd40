#include "compiler/ir/census.h"

#include "compiler/ir/notes.h"
#include "compiler/ir/walk.h"

enum row { INSTRS, SRCS, BLOCKS, REGIONS, LITERALS, TABLES, NUM_ROWS };

static void add(sinter_node_count *row, uint64_t count, size_t bytes_each) {
  row->count += count;
  row->bytes += count * bytes_each;
}

static void count_instr(const struct sn_module *m, sinter_node_count *rows, sn_value v) {
  sn_opcode op = sn_op(m, v);
  bool is_region = op == SN_OP_FUNCTION || sn_op_is(op, SN_OPENS_REGION);
  sn_value holder = op == SN_OP_PHI ? *sn_tail(m, v) : v;
  add(&rows[INSTRS], holder == v ? 1 : 2, sizeof(struct sn_instr));
  add(&rows[SRCS], sn_num_srcs(m, holder), sizeof(struct sn_src));
  add(&rows[REGIONS], is_region, sizeof(struct sn_region));
  add(&rows[LITERALS], sn_num_literals(m, v) + (is_region ? 0 : sn_tail_words(op)),
      sizeof(uint32_t));
}

static void count_table(sinter_node_count *rows, uint32_t words) {
  add(&rows[TABLES], words != 0, words * sizeof(uint32_t));
}

static void count_module(const struct sn_module *m, sinter_node_count *rows) {
  sn_for_module_blocks (m, block) {
    const struct sn_block *node = sn_block_node(m, block);
    add(&rows[BLOCKS], 1, sizeof *node);
    if (node->preds.capacity > 2)
      count_table(rows, node->preds.capacity);
    if (node->label)
      count_instr(m, rows, node->label);
    sn_for_instrs (m, v, block) {
      count_instr(m, rows, v);
      sn_for_notes (m, note, v)
        count_instr(m, rows, note);
    }
  }
  count_table(rows, m->notes.capacity);
  count_table(rows, m->locations.capacity);
  count_table(rows, m->intern_slots.capacity);
  for (size_t i = 0; i < SN_ANALYSIS_COUNT; i++)
    count_table(rows, m->analyses[i].capacity);
}

size_t sn_count_nodes(const struct sn_module *m, sinter_node_count *rows, size_t capacity) {
  sinter_node_count all[NUM_ROWS] = {
      [INSTRS] = {.type = "sn_instr"},   [SRCS] = {.type = "sn_src"},
      [BLOCKS] = {.type = "sn_block"},   [REGIONS] = {.type = "sn_region"},
      [LITERALS] = {.type = "literals"}, [TABLES] = {.type = "tables"},
  };
  // The list of functions is the last thing that a reset makes.
  if (m->functions && sn_heap_usage(&m->heap).held_bytes)
    count_module(m, all);
  for (size_t i = 0; i < SN_MIN(capacity, NUM_ROWS); i++)
    rows[i] = all[i];
  return NUM_ROWS;
}

size_t sn_count_held(const struct sn_module *m, const struct sn_module *spare,
                     sinter_node_count *rows, size_t capacity) {
  enum { ODD_NODES = REGIONS + 1 };
  sinter_node_count all[] = {
      [INSTRS] = {.type = "sn_instr"},     [SRCS] = {.type = "sn_src"},
      [BLOCKS] = {.type = "sn_block"},     [REGIONS] = {.type = "sn_region"},
      [ODD_NODES] = {.type = "odd_nodes"},
  };
  const struct sn_module *modules[] = {m, spare};
  for (size_t i = 0; i < SN_COUNT(modules); i++) {
    const struct sn_module *held = modules[i];
    if (!held->functions || !sn_heap_usage(&held->heap).held_bytes)
      continue;
    add(&all[INSTRS], held->num_values - 1 + held->made.holders, SN_INSTR_HEADER_BYTES);
    add(&all[SRCS], held->made.srcs, sizeof(struct sn_src));
    add(&all[BLOCKS], held->num_blocks - 1, sn_node_bytes(sizeof(struct sn_block)));
    add(&all[REGIONS], held->made.regions, sizeof(struct sn_region));
    add(&all[ODD_NODES], held->made.odd_nodes, 0);
  }
  for (size_t i = 0; i < SN_MIN(capacity, SN_COUNT(all)); i++)
    rows[i] = all[i];
  return SN_COUNT(all);
}
