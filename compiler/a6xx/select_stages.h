// What the files that select tessellation and geometry shaders share, among themselves and with the
// rest of selection. docs/a6xx/stages.md has the conventions that they follow.
#ifndef SN_A6XX_SELECT_STAGES_H
#define SN_A6XX_SELECT_STAGES_H

#include "compiler/a6xx/select_memory.h"
#include "compiler/lower/stage.h"
#include "compiler/machine/select/ports.h"

enum { SN_A6XX_OUTER_LEVELS = 4, SN_A6XX_LEVELS = 6, SN_A6XX_MOST_HEADER_VALUES = 3 };

// The first bit of each field of a header.
enum sn_header_field {
  SN_HEADER_PRIMITIVE = 0,
  SN_HEADER_VERTEX = 6,
  SN_HEADER_INVOCATION = 11,
  SN_HEADER_OUTPUT_VERTEX = 16,
};

static inline bool sn_is_control(const struct sn_selector *s) {
  return s->out->program.stage == SN_ExecutionModelTessellationControl;
}

// ---- select_stages.c ----

void sn_read_primitive_mode(struct sn_selector *s, sn_value mode);
// Checks the modes, asks for the header and begins the links.
void sn_begin_stage(struct sn_selector *s);
// Ends the links, and adds what the next stage needs to the `count` sources of SN_MOP_END. Returns
// how many there are then.
uint32_t sn_end_stage(struct sn_selector *s, struct sn_operand *srcs, uint32_t count);
// The system values that must lie in r0.x and on, in order. Returns how many there are.
uint32_t sn_header_values(const struct sn_selector *s, uint32_t *kinds);
struct sn_operand sn_header_field(struct sn_selector *s, enum sn_header_field field);
struct sn_operand sn_stage_built_in(struct sn_selector *s, uint32_t built_in, uint32_t component);
// The words of a record of tessellation factors, and the place of a level in it.
struct sn_operand sn_factor_words(struct sn_selector *s);
struct sn_operand sn_level_place(struct sn_selector *s, uint32_t level);

// ---- select_links.c: inputs and outputs that lie in memory ----

// Lays out the outputs, and computes where this invocation's records start.
void sn_begin_links(struct sn_selector *s);
// Both are false for an access that goes to registers.
bool sn_load_link(struct sn_selector *s, sn_value load);
bool sn_store_link(struct sn_selector *s, sn_value store);
// Writes the tables, and what a control shader stores last.
void sn_end_links(struct sn_selector *s);

// ---- select_interface.c ----

struct sn_port sn_locate_port(struct sn_selector *s, sn_value pointer, sn_value skipped);

#endif
