// The optimiser's pipeline. The reader has already folded what it could.
#include "compiler/driver/pass_manager.h"
#include "compiler/driver/pipeline.h"
#include "compiler/ir/copy.h"

void sn_optimise(sinter_context *c) {
  sn_run_pass(c, SN_PASS_VALUE_NUMBERING);
  sn_run_pass(c, SN_PASS_DEAD_CODE);
  if (sn_worth_compacting(&c->module))
    sn_run_pass(c, SN_PASS_COMPACT);
}
