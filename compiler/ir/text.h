// The IR's text form, which docs/ir-text.md describes. Printing what was parsed from printed text
// gives that text again, and both modules give the same SPIR-V. Both directions take linear time.
#ifndef SN_IR_TEXT_H
#define SN_IR_TEXT_H

#include "compiler/base/text.h"
#include "compiler/ir/module.h"

// `out` must not lie in scratch memory. The module is left as it was.
void sn_print_module(struct sn_module *m, struct sn_text *out);

// Fills a freshly reset module, or fails with "line N: cause". `text` needs no NUL. Operands are
// checked against their signatures only, so run the validator before any pass sees the result.
void sn_parse_module(struct sn_module *m, const char *text, size_t size);

// Does it start with the header, of any version, after a BOM, blank lines and comments?
bool sn_looks_like_text(const void *input, size_t size);

#endif
