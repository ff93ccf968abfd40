// Passes that bring the IR into a form that some target needs. Each returns whether it changed the
// module, and is described at the top of its own file.
#ifndef SN_LOWER_PASSES_H
#define SN_LOWER_PASSES_H

#include "compiler/ir/ir.h"

bool sn_pass_legalise_exits(struct sn_module *m);
bool sn_pass_scalarise_alu(struct sn_module *m);
bool sn_pass_scalarise_phis(struct sn_module *m);
bool sn_pass_lower_bit_size(struct sn_module *m);
bool sn_pass_narrow_phis(struct sn_module *m);
bool sn_pass_widen_phis(struct sn_module *m);
bool sn_pass_lower_indirect_derefs(struct sn_module *m);
bool sn_pass_lower_indirect_io(struct sn_module *m);
bool sn_pass_lower_explicit_offsets(struct sn_module *m);
bool sn_pass_drop_non_semantic(struct sn_module *m);
bool sn_pass_lower_pointer_results(struct sn_module *m);
bool sn_pass_lower_emits(struct sn_module *m);
bool sn_pass_lower_helper_queries(struct sn_module *m);
bool sn_pass_lower_outputs(struct sn_module *m);
bool sn_pass_lower_switches(struct sn_module *m);
bool sn_pass_split_aggregates(struct sn_module *m);
bool sn_pass_indices_to_selects(struct sn_module *m);
bool sn_pass_clamp_indices(struct sn_module *m);
bool sn_pass_trim_interface(struct sn_module *m);
bool sn_pass_narrow_offsets(struct sn_module *m);
bool sn_pass_flatten_ifs(struct sn_module *m);
bool sn_pass_expand_arithmetic(struct sn_module *m);
bool sn_pass_fuse_multiplies(struct sn_module *m);
bool sn_pass_expand_unfused(struct sn_module *m);
bool sn_pass_scale_integers(struct sn_module *m);
bool sn_pass_narrow_relaxed(struct sn_module *m);
bool sn_pass_vec_to_moves(struct sn_module *m);
bool sn_pass_leave_ssa(struct sn_module *m);

#endif
