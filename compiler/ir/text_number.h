// The digits of a scalar of a known shape, both ways. Every bit pattern survives: a float is the
// shortest decimal that reads back exactly, and a NaN with a payload is its bits in hexadecimal.
#ifndef SN_IR_TEXT_NUMBER_H
#define SN_IR_TEXT_NUMBER_H

#include "compiler/base/text.h"
#include "compiler/ir/text_syntax.h"

void sn_put_number(struct sn_text *out, sn_shape shape, uint64_t bits);

// Is it a float that sn_put_number writes as its bits?
bool sn_is_unusual_nan(sn_shape shape, uint64_t bits);

// False if the word is no number of this shape, or out of its range.
bool sn_read_number(struct sn_span word, sn_shape shape, uint64_t *bits);

// The shape of a number that stands alone (`true`, `7`, `7u`, `1.5`, `inf`), or 0 for another word.
// Takes a `u` off the word.
sn_shape sn_number_shape(struct sn_span *word);

#endif
