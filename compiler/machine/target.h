// What the shared passes need to know of a register machine. A target fills one in for each
// compile, since tables hold no pointers.
#ifndef SN_MACHINE_TARGET_H
#define SN_MACHINE_TARGET_H

#include "compiler/machine/ir.h"

enum { SN_MAX_QUEUES = 2, SN_MOST_REGISTER_UNITS = 512 };

// How an instruction meets the pipeline. A result comes either after a fixed delay, which other
// instructions or nops must fill, or through a queue, where waiting for one result waits for all.
struct sn_timing {
  uint8_t cycles;       // that it fills of others' delays
  uint8_t queue;        // of its result, from 1; 0 for a fixed delay
  uint8_t result_delay; // the least that any reader of its result needs
  uint8_t delay;        // the cycles between a fixed-delay producer and this instruction
  uint8_t third_delay;  // the same, for its third source
  uint8_t reads;        // memory kinds that it depends on, beyond those that it states
  uint8_t reads_fixed;  // sets of special registers that it uses without naming them
  uint8_t writes_fixed;
};

struct sn_machine_target {
  uint32_t half_units;                 // a half temporary must end at or below this unit
  const char *(*op_name)(uint32_t op); // of one of the target's own operations
  // The most units that let as many waves run as `units` do. If null, every unit counts.
  uint32_t (*affordable_units)(const struct sn_machine *p, uint32_t units);
  uint32_t move_op; // which spilling may repeat, if its source is an immediate or a uniform
  // Likewise, but it has several results. Unless null, this gives the source that makes just one.
  uint32_t load_op;
  struct sn_operand (*source_of_result)(struct sn_machine *p, struct sn_operand source,
                                        uint32_t result);
  bool remakes_suffice; // so spilling evicts nothing else while it can
  uint32_t spill_units; // what a program that spills must leave free, to address the spill area
  // The census row of an array that is the target's own, if it has one: in use, or ever held.
  sinter_node_count (*count_own)(const struct sn_machine *p, bool held);

  struct sn_timing (*timing)(const struct sn_minstr *instr);
  uint8_t queue_latency[SN_MAX_QUEUES]; // the cycles of other work that are worth putting first
  uint8_t most_fixed;         // special registers in one timing, reads and writes together
  uint32_t comfortable_units; // a pressure below which registers cost no waves
  uint32_t ceiling_units;     // unless 0, one that no instruction should pass just to start early
};

// Whether spilling can repeat an instruction, rather than store its results.
static inline bool sn_can_remake(const struct sn_machine *p, const struct sn_minstr *instr) {
  bool loads = instr->op == p->target->load_op && p->target->source_of_result;
  if ((instr->op != p->target->move_op && !loads) || instr->num_srcs != 1 || instr->reads ||
      instr->writes)
    return false;
  uint32_t kind = sn_srcs(p, instr)->kind;
  return kind == SN_OPERAND_UNIFORM || (kind == SN_OPERAND_IMMEDIATE && !loads);
}

#endif
