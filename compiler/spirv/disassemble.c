#include "compiler/spirv/disassemble.h"

void sn_disassemble_spirv(struct sn_env *env, const uint32_t *words, size_t num_words,
                          struct sn_text *out) {
  (void)words;
  (void)num_words;
  (void)out;
  sn_fail(env, SINTER_ERROR_UNSUPPORTED, "this version cannot disassemble SPIR-V");
}
