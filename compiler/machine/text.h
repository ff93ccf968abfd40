// The machine IR as text, for --print-after.
#ifndef SN_MACHINE_TEXT_H
#define SN_MACHINE_TEXT_H

#include "compiler/base/text.h"
#include "compiler/machine/target.h"

void sn_print_machine(const struct sn_machine *p, struct sn_text *text);

#endif
