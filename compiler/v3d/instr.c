// The table of operations.
#include "compiler/v3d/instr.h"

enum {
  ON_ADD = SN_V3D_ON_ADD,
  ON_MUL = SN_V3D_ON_MUL,
  COMMUTES = SN_V3D_COMMUTES,
  UNPACKS = SN_V3D_UNPACKS,
  TAKES_ABS = SN_V3D_TAKES_ABS,
  USES_SFU = SN_V3D_USES_SFU,
  NEEDS_FILE = SN_V3D_NEEDS_FILE,
  IS_ORDERED = SN_V3D_IS_ORDERED,
  NO_RESULT = SN_V3D_NO_RESULT,
};

const struct sn_v3d_op_info sn_v3d_ops[SN_V3D_OP_END] = {
#define X(enumerator, name, sources, traits) [SN_V3D_##enumerator] = {name, sources, traits},
#include "compiler/v3d/ops.def"
#undef X
};

const char *sn_v3d_op_name(uint32_t op) {
  return sn_v3d_ops[op].name;
}
