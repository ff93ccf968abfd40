// The value of a specialisation constant, as a user typed it.
#ifndef SN_SPIRV_SPEC_VALUE_H
#define SN_SPIRV_SPEC_VALUE_H

#include "compiler/ir/ir.h"

// The scalar constant that `text` spells. Fails, naming `id`, if it is not one of this shape.
sn_value sn_parse_spec_value(struct sn_module *m, sn_shape shape, uint32_t id, const char *text);

#endif
