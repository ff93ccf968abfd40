// Building composites and taking them apart. A composite is its scalars in order, and a matrix its
// columns.
#include "bench/check/interpreter/operations.h"

void lane_copy(const struct step *step, uint32_t lane, struct cell *out) {
  operand_copy(&step->in[0], lane, out);
}

// One source that does not fill the result is repeated.
void lane_construct(const struct step *step, uint32_t lane, struct cell *out) {
  uint32_t filled = 0;
  for (uint32_t i = 0; i < step->num_in && filled + step->in[i].count <= step->count; i++) {
    operand_copy(&step->in[i], lane, out + filled);
    filled += step->in[i].count;
  }
  for (uint32_t i = filled; filled && i < step->count; i++)
    out[i] = out[i - filled];
}

// Where the part that the literals name starts. False if an array's specialised length leaves it
// out.
static bool find_part(const struct step *step, const struct operand *whole, uint32_t *first) {
  if (whole->swizzle) {
    *first = step->literals[0];
    return *first < whole->count;
  }
  const struct type *type = whole->type;
  *first = 0;
  for (uint32_t i = 0; i < step->num_literals; i++) {
    uint32_t index = step->literals[i];
    if (index >= type->length)
      return false;
    *first += type->members ? type->members[index].first_cell : index * type->element->cells;
    type = type->members ? type->members[index].type : type->element;
  }
  return true;
}

void lane_extract(const struct step *step, uint32_t lane, struct cell *out) {
  uint32_t first;
  bool found = find_part(step, &step->in[0], &first);
  for (uint32_t i = 0; i < step->count; i++)
    out[i] = found ? step_in(step, 0, lane, first + i) : UNDEFINED_CELL;
}

void lane_insert(const struct step *step, uint32_t lane, struct cell *out) {
  uint32_t first;
  if (find_part(step, &step->in[1], &first)) {
    operand_copy(&step->in[1], lane, out);
    operand_copy(&step->in[0], lane, out + first);
  } else {
    fill_cells(out, step->count, UNDEFINED_CELL);
  }
}

void lane_shuffle(const struct step *step, uint32_t lane, struct cell *out) {
  uint32_t split = step->in[0].count;
  for (uint32_t i = 0; i < step->count; i++) {
    uint32_t index = step->literals[i];
    if (index < split)
      out[i] = step_in(step, 0, lane, index);
    else
      out[i] = index - split < step->in[1].count ? step_in(step, 1, lane, index - split)
                                                 : UNDEFINED_CELL;
  }
}

void lane_extract_dynamic(const struct step *step, uint32_t lane, struct cell *out) {
  struct cell index = step_in(step, 1, lane, 0);
  *out = index.bits < step->in[0].count
             ? cell_tainted(step_in(step, 0, lane, index.bits), cell_taint(index))
             : UNDEFINED_CELL;
}

void lane_insert_dynamic(const struct step *step, uint32_t lane, struct cell *out) {
  struct cell index = step_in(step, 2, lane, 0);
  uint32_t state = cell_taint(index) | (index.bits < step->count ? 0 : CELL_UNDEFINED);
  for (uint32_t i = 0; i < step->count; i++)
    out[i] = cell_tainted(i == index.bits ? step_in(step, 1, lane, 0) : step_in(step, 0, lane, i),
                          state);
}

void lane_transpose(const struct step *step, uint32_t lane, struct cell *out) {
  uint32_t columns = step->type->length;
  uint32_t rows = step->count / columns;
  for (uint32_t i = 0; i < step->count; i++)
    out[i] = step_in(step, 0, lane, i % rows * columns + i / rows);
}

void lane_any_or_all(const struct step *step, uint32_t lane, struct cell *out) {
  sn_opcode op = step->op.op == SN_OP_ANY ? SN_OP_LOGICAL_OR : SN_OP_LOGICAL_AND;
  struct scalar_op logic = {.op = op, .width = 1, .source_width = 1, .second_width = 1};
  *out = step_in(step, 0, lane, 0);
  for (uint32_t i = 1; i < step->in[0].count; i++)
    *out = scalar_integer(&logic, (struct cell[3]){*out, step_in(step, 0, lane, i)});
}
