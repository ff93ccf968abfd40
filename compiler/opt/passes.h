// The optimiser's passes. Each returns whether it changed the module, and is described at the top
// of its own file. compiler/driver/passes.def gives their names and the analyses that they keep.
#ifndef SN_OPT_PASSES_H
#define SN_OPT_PASSES_H

#include "compiler/ir/ir.h"

bool sn_pass_fold(struct sn_module *m);
bool sn_pass_rules(struct sn_module *m);
bool sn_pass_late_rules(struct sn_module *m);
bool sn_pass_value_numbering(struct sn_module *m);
bool sn_pass_dead_code(struct sn_module *m);
bool sn_pass_drop_debug_values(struct sn_module *m);
bool sn_pass_dead_functions(struct sn_module *m);
bool sn_pass_inline(struct sn_module *m);
bool sn_pass_localise_privates(struct sn_module *m);
bool sn_pass_lower_copies(struct sn_module *m);
bool sn_pass_dead_variables(struct sn_module *m);
bool sn_pass_split_variables(struct sn_module *m);
bool sn_pass_variables_to_ssa(struct sn_module *m);
bool sn_pass_simplify(struct sn_module *m);
bool sn_pass_forward_memory(struct sn_module *m);
bool sn_pass_simplify_flow(struct sn_module *m);
bool sn_pass_ifs_to_selects(struct sn_module *m);
bool sn_pass_propagate_constants(struct sn_module *m);
bool sn_pass_peel_first_if(struct sn_module *m);
bool sn_pass_lcssa(struct sn_module *m);
bool sn_pass_code_motion(struct sn_module *m);
bool sn_pass_unroll(struct sn_module *m);
bool sn_pass_dead_components(struct sn_module *m);

#endif
