// A line for each instruction. %7x3@12 is temporary 7, of three components, in the registers from
// unit 12; an h marks a half, c a uniform, # an immediate and $ a special register.
#include "compiler/machine/text.h"

static void print_operand(struct sn_operand operand, struct sn_text *text) {
  sn_text_printf(text, "%s%s%s", operand.flags & SN_NEGATE ? "-" : "",
                 operand.flags & SN_ABSOLUTE ? "|" : "", sn_is_half(operand) ? "h" : "");
  if (operand.kind == SN_OPERAND_UNDEFINED)
    sn_text_puts(text, "_");
  else if (operand.kind == SN_OPERAND_IMMEDIATE)
    sn_text_printf(text, "#0x%x", operand.value);
  else
    sn_text_printf(text, "%c%u",
                   sn_is_temp(operand)                  ? '%'
                   : operand.kind == SN_OPERAND_UNIFORM ? 'c'
                                                        : '$',
                   operand.value);
  if (operand.components > 1)
    sn_text_printf(text, "x%u", operand.components);
  if (sn_is_temp(operand) && operand.reg != SN_NO_REGISTER)
    sn_text_printf(text, "@%u", operand.reg);
  sn_text_puts(text, operand.flags & SN_ABSOLUTE ? "|" : "");
}

static void print_operands(const struct sn_operand *operands, uint32_t count,
                           struct sn_text *text) {
  for (uint32_t i = 0; i < count; i++) {
    sn_text_puts(text, i ? ", " : " ");
    print_operand(operands[i], text);
  }
}

static void print_instr(const struct sn_machine *p, const struct sn_minstr *instr,
                        struct sn_text *text) {
  static const char shared[SN_MOP_FIRST_TARGET][8] = {"deleted", "inputs", "phi",   "collect",
                                                      "split",   "copy",   "spill", "reload",
                                                      "jump",    "branch", "end"};
  sn_text_puts(text, " ");
  print_operands(sn_dsts(p, instr), instr->num_dsts, text);
  sn_text_printf(text, "%s %s", instr->num_dsts ? " =" : "",
                 instr->op < SN_MOP_FIRST_TARGET ? shared[instr->op]
                                                 : p->target->op_name(instr->op));
  print_operands(sn_srcs(p, instr), instr->num_srcs, text);
  if (instr->data || instr->flags)
    sn_text_printf(text, " [data 0x%x, flags 0x%x]", instr->data, instr->flags);
  sn_text_puts(text, "\n");
}

void sn_print_machine(const struct sn_machine *p, struct sn_text *text) {
  for (uint32_t number = 0; number < p->blocks.count; number++) {
    const struct sn_mblock *block = &p->blocks.items[number];
    sn_text_printf(text, "block %u", number);
    for (uint32_t i = 0; i < 2 && block->successors[i] != SN_NO_INDEX; i++)
      sn_text_printf(text, "%s %u", i ? "," : " ->", block->successors[i]);
    sn_text_puts(text, block->diverges ? " (diverges):\n" : ":\n");
    for (uint32_t i = block->first; i < block->end; i++)
      print_instr(p, &p->instrs.items[i], text);
  }
}
