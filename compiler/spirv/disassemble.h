// SPIR-V as text that spirv-as reads back.
#ifndef SN_SPIRV_DISASSEMBLE_H
#define SN_SPIRV_DISASSEMBLE_H

#include "compiler/base/env.h"
#include "compiler/base/text.h"

// `words` must be the writer's output: it is not checked.
void sn_disassemble_spirv(struct sn_env *env, const uint32_t *words, size_t num_words,
                          struct sn_text *out);

#endif
