// V3D code as text, in the notation that Mesa prints.
#ifndef SN_V3D_DISASSEMBLE_H
#define SN_V3D_DISASSEMBLE_H

#include "compiler/base/text.h"
#include "compiler/v3d/binary.h"

// One word, without a line break. False, with nothing written, if it cannot be decoded.
bool sn_v3d_disassemble(uint64_t bits, struct sn_text *text);

// Adds spaces until the text has this size.
void sn_v3d_pad_to(struct sn_text *text, size_t size);

// Every program, with its tables.
void sn_v3d_disassemble_file(const struct sn_v3d_file *file, struct sn_text *text);

#endif
