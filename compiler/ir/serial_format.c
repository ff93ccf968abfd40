#include "compiler/ir/serial_format.h"

#include "compiler/base/hash.h"
#include "compiler/ir/op.h"

// A constant expression, since hashing the tables would cost more than reading a small shader. It
// changes when an operation is added, removed or moved, or its operands change in number.
uint32_t sn_serial_fingerprint(void) {
#define X(enumerator, name, opcode, result, signature)                                             \
  +(SN_OP_##enumerator * 0x9e3779b1U ^ (opcode)) *                                                 \
      (uint32_t)(sizeof(name) << 12 | sizeof(signature) << 4 | SN_RESULT_##result << 1 | 1)
  return 0U
#include "compiler/ir/all_ops.def"
      ;
#undef X
}

uint32_t sn_serial_checksum(const uint8_t *bytes, size_t size) {
  uint64_t hash = sn_hash_add(0, size);
  size_t i = 0;
  for (; i + 8 <= size; i += 8)
    hash = sn_hash_add(hash, (uint64_t)sn_load_word(bytes + i + 4) << 32 | sn_load_word(bytes + i));
  for (; i < size; i++)
    hash = sn_hash_add(hash, bytes[i]);
  return sn_hash_finish(hash);
}
