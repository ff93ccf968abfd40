// The function's phis. Where all lanes arrive together, each is a phi of the machine. Where they
// arrive apart, it is *gathered*: each jump moves the values of its own lanes into a variable.
#ifndef SN_V3D_SELECT_PHIS_H
#define SN_V3D_SELECT_PHIS_H

#include "compiler/v3d/select_blocks.h"

// Before any jump to the block. Returns the first of its variables if it gathers, or else 0.
sn_temp sn_v3d_prepare_phis(struct sn_v3d_selector *s, sn_block block);
// `lanes` must hold the jump's own, and none that has been gathered already.
void sn_v3d_gather(struct sn_v3d_selector *s, sn_value jump, sn_temp gathered,
                   struct sn_v3d_condition lanes);

// At the block's start. A loop's first block has no join.
void sn_v3d_select_phis(struct sn_v3d_selector *s, const struct sn_v3d_layout *l, sn_block block,
                        sn_v3d_join join, sn_temp gathered);
// Fills in the sources that come round the loop.
void sn_v3d_close_loop_phis(struct sn_v3d_selector *s, sn_block block, uint32_t machine_block);

#endif
