// Adreno code as text, for --emit=asm.
#ifndef SN_A6XX_DISASSEMBLE_H
#define SN_A6XX_DISASSEMBLE_H

#include "compiler/a6xx/binary.h"
#include "compiler/base/text.h"

// One line for each word, in the syntax of Mesa's decoder. It knows the operations of ops.def; any
// other word is printed as "unknown" with its bits.
void sn_a6xx_disassemble(const uint64_t *words, size_t count, struct sn_text *text);

// Each program of a file that this library wrote: its tables, as lines that begin with ";", and
// then its code.
void sn_a6xx_disassemble_file(const struct sn_a6xx_file *file, struct sn_text *text);

#endif
