// All that a pass needs to read and build IR. docs/ir.md is the overview.
#ifndef SN_IR_IR_H
#define SN_IR_IR_H

#include "compiler/base/vector.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/constant.h"
#include "compiler/ir/intern.h"

struct sn_values SN_VECTOR(sn_value);
struct sn_refs SN_VECTOR(sn_ref);
struct sn_blocks SN_VECTOR(sn_block);

#endif
