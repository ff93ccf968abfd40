// ifs-to-selects, at the prices of a machine: the arms may hold more, since they are counted in
// scalars and a branch stalls for several instructions, and what is uniform or an input costs
// nothing. Inner ifs go first. Linear, since what has been flattened counts against the next if.
#include "compiler/lower/passes.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/if_to_select.h"

enum { MAX_SCALARS = 24 };

bool sn_pass_flatten_ifs(struct sn_module *m) {
  struct sn_flattener flattener = {.b = {.m = m, .simplify = sn_fold_and_rewrite},
                                   .max_scalars = MAX_SCALARS};
  return sn_flatten_all(&flattener);
}
