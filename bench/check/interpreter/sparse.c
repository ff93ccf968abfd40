// Sparse image operations. A workload's images are wholly resident, so each is its plain
// counterpart, with a residency code before the texel.
#include "bench/check/interpreter/operations.h"

static const sn_opcode counterparts[SN_OP_COUNT] = {
    [SN_OP_IMAGE_SPARSE_SAMPLE_IMPLICIT_LOD] = SN_OP_IMAGE_SAMPLE_IMPLICIT_LOD,
    [SN_OP_IMAGE_SPARSE_SAMPLE_EXPLICIT_LOD] = SN_OP_IMAGE_SAMPLE_EXPLICIT_LOD,
    [SN_OP_IMAGE_SPARSE_SAMPLE_DREF_IMPLICIT_LOD] = SN_OP_IMAGE_SAMPLE_DREF_IMPLICIT_LOD,
    [SN_OP_IMAGE_SPARSE_SAMPLE_DREF_EXPLICIT_LOD] = SN_OP_IMAGE_SAMPLE_DREF_EXPLICIT_LOD,
    [SN_OP_IMAGE_SPARSE_GATHER] = SN_OP_IMAGE_GATHER,
    [SN_OP_IMAGE_SPARSE_DREF_GATHER] = SN_OP_IMAGE_DREF_GATHER,
    [SN_OP_IMAGE_SPARSE_FETCH] = SN_OP_IMAGE_FETCH,
    [SN_OP_IMAGE_SPARSE_READ] = SN_OP_IMAGE_READ,
};

static struct step *plain_step(struct machine *vm, const struct step *sparse) {
  size_t size = sizeof *sparse + sparse->num_in * sizeof *sparse->in;
  struct step *plain = memcpy(sn_scratch_bytes(vm->env, size), sparse, size);
  plain->op.op = counterparts[sparse->op.op];
  bool reads = plain->op.op == SN_OP_IMAGE_FETCH || plain->op.op == SN_OP_IMAGE_READ;
  plain->run = reads ? run_image_read : run_sample;
  plain->type = sparse->type->members[1].type;
  plain->count = plain->type->cells;
  plain->out = machine_cells(vm, plain->count, vm->num_lanes);
  plain->op.width = scalar_width(plain->type->scalar);
  plain->op.to = machine_float_mode(vm, plain->type->scalar);
  return plain;
}

// The code's bits are the implementation's own.
void run_sparse(struct machine *vm, struct step *step) {
  if (!step->memo)
    step->memo = plain_step(vm, step);
  struct step *plain = step->memo;
  plain->run(vm, plain);
  for_active_lanes (vm, lane) {
    struct cell *out = step_out(step, lane);
    out[0] = cell_of(0, CELL_DOUBTFUL);
    memcpy(out + 1, step_out(plain, lane), plain->count * sizeof *out);
  }
}

void lane_is_resident(const struct step *step, uint32_t lane, struct cell *out) {
  *out = cell_of(1, step_in(step, 0, lane, 0).state & CELL_UNDEFINED);
}
