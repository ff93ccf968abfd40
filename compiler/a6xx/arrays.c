// Brings the arrays that lie in registers into SSA form, and shares the loads of a0.x.
//
// Selection names an array by one temporary throughout. One walk in layout order gives each write a
// new one, and each join a phi where versions differ. A loop's phis are made in advance, and
// dropped at its end if they prove trivial; nothing inside the loop can have met the version that
// replaces one, so no other phi becomes trivial by it. A phi with an undefined source is not
// trivial, since its other source need not dominate it.
//
// Writes at constant indices wait until the array is indexed or the block ends. If they then make
// up all that it holds, they become one collect, whose parts can be computed in place. A read
// at a constant index becomes a split, unless the element may be overwritten.
//
// Time and memory are linear: selection admits no more arrays than there are registers.
#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/instr.h"
#include "compiler/machine/liveness.h"

struct array {
  struct sn_operand shape;    // as selection named it
  struct sn_operand *waiting; // by element: what was written; with no components, nothing
  uint32_t num_waiting;
};

struct renamer {
  struct sn_machine *p;
  struct array *arrays;
  uint32_t num_arrays;
  uint32_t *numbers;        // by a temporary of selection: its index in `arrays`
  sn_temp *versions;        // by block, then array: the latest, or 0 while it is undefined
  sn_temp *now;             // those of the current block
  struct sn_words replaced; // by temporary: one more than what replaces a trivial phi
  struct sn_words loops;    // the first blocks of those that are open
};

static sn_temp *versions_of(const struct renamer *r, uint32_t block) {
  return r->versions + (size_t)block * r->num_arrays;
}

static sn_temp replacement_of(const struct renamer *r, sn_temp temp) {
  uint32_t entry = temp < r->replaced.capacity ? r->replaced.items[temp] : 0;
  return entry ? entry - 1 : temp;
}

// A chain is as long as loops are deep, so it is shortened on the way.
static sn_temp resolve(const struct renamer *r, sn_temp temp) {
  sn_temp root = temp;
  while (replacement_of(r, root) != root)
    root = replacement_of(r, root);
  for (sn_temp next; (next = replacement_of(r, temp)) != temp; temp = next)
    r->replaced.items[temp] = root + 1;
  return root;
}

static struct sn_operand with_version(struct sn_operand operand, sn_temp version) {
  operand.kind = version ? SN_OPERAND_TEMP : SN_OPERAND_UNDEFINED;
  operand.value = version;
  return operand;
}

static struct sn_operand new_version(struct renamer *r, uint32_t number) {
  struct sn_operand shape = r->arrays[number].shape;
  struct sn_operand version = sn_new_temp(r->p, sn_is_half(shape), shape.components);
  r->now[number] = version.value;
  return version;
}

// ---- Phis ----

// Whether the predecessors all bring `*only`, or else the phi itself.
static bool is_trivial(const struct renamer *r, uint32_t block, uint32_t number, sn_temp phi,
                       sn_temp *only) {
  *only = resolve(r, versions_of(r, sn_mpredecessor(r->p, block, 0))[number]);
  for (uint32_t slot = 1; slot < r->p->blocks.items[block].num_predecessors; slot++) {
    sn_temp version = resolve(r, versions_of(r, sn_mpredecessor(r->p, block, slot))[number]);
    if (version != *only && (!phi || version != phi))
      return false;
  }
  return true;
}

static void fill_phi(const struct renamer *r, uint32_t block, uint32_t number,
                     const struct sn_minstr *phi) {
  for (uint32_t slot = 0; slot < phi->num_srcs; slot++)
    sn_srcs(r->p, phi)[slot] = with_version(
        r->arrays[number].shape, versions_of(r, sn_mpredecessor(r->p, block, slot))[number]);
}

static void enter_block(struct renamer *r, uint32_t block) {
  uint32_t count = r->p->blocks.items[block].num_predecessors;
  bool heads_loop = sn_latch_end(r->p, block);
  r->now = versions_of(r, block);
  if (heads_loop)
    sn_push(r->p->env, &r->loops, block);
  for (uint32_t number = 0; count && number < r->num_arrays; number++) {
    if (!heads_loop && is_trivial(r, block, number, 0, &r->now[number]))
      continue;
    struct sn_operand result = new_version(r, number);
    const struct sn_minstr *phi = sn_append(r->p, SN_MOP_PHI, &result, 1, NULL, count);
    if (!heads_loop)
      fill_phi(r, block, number, phi);
  }
}

// Its first instructions are a phi for each array.
static void close_loop(struct renamer *r, uint32_t header) {
  struct sn_minstr *phi = &r->p->instrs.items[r->p->blocks.items[header].first];
  for (uint32_t number = 0; number < r->num_arrays; number++, phi++) {
    sn_temp result = sn_dsts(r->p, phi)->value;
    sn_temp only;
    if (is_trivial(r, header, number, result, &only)) {
      *sn_entry(r->p->env, &r->replaced, result) = only + 1;
      phi->op = SN_MOP_DELETED;
    } else {
      fill_phi(r, header, number, phi);
    }
  }
}

// ---- Accesses ----

static void write_element(struct renamer *r, uint32_t number, struct sn_operand scalar,
                          struct sn_operand index, uint32_t element) {
  struct sn_operand srcs[] = {scalar, index, with_version(r->arrays[number].shape, r->now[number])};
  sn_a6xx_array_move(r->p, SN_A6XX_WRITE_ARRAY, new_version(r, number), srcs, element);
}

static void flush(struct renamer *r, uint32_t number) {
  struct array *array = &r->arrays[number];
  uint32_t length = array->shape.components;
  if (!array->num_waiting)
    return;
  bool is_whole = !r->now[number] || array->num_waiting == length;
  for (uint32_t i = 0; i < length; i++) {
    if (!array->waiting[i].components)
      array->waiting[i] = sn_make_operand(SN_OPERAND_UNDEFINED, 0, sn_is_half(array->shape));
    else if (!is_whole)
      write_element(r, number, array->waiting[i], sn_immediate(0), i);
  }
  if (is_whole) {
    struct sn_operand whole = new_version(r, number);
    sn_append(r->p, SN_MOP_COLLECT, &whole, 1, array->waiting, length);
  }
  memset(array->waiting, 0, length * sizeof *array->waiting);
  array->num_waiting = 0;
}

static void read_scalar(const struct sn_machine *p, struct sn_minstr *read,
                        struct sn_operand scalar) {
  read->op = SN_A6XX_MOV;
  read->num_srcs = 1;
  sn_a6xx_set_field(read, SN_A6XX_FIELD_ELEMENT, 0);
  *sn_srcs(p, read) = scalar;
}

static void rename_read(struct renamer *r, struct sn_minstr *read) {
  struct sn_operand source = *sn_srcs(r->p, read);
  uint32_t number = r->numbers[source.value];
  if (sn_a6xx_is_indexed(r->p, read))
    flush(r, number);
  struct sn_operand waiting = r->arrays[number].waiting[sn_a6xx_field(read, SN_A6XX_FIELD_ELEMENT)];
  if (waiting.components)
    read_scalar(r->p, read, waiting);
  else
    *sn_srcs(r->p, read) = with_version(source, r->now[number]);
  sn_keep(r->p, read);
}

static void rename_write(struct renamer *r, const struct sn_minstr *write) {
  uint32_t number = r->numbers[sn_dsts(r->p, write)->value];
  uint32_t element = sn_a6xx_field(write, SN_A6XX_FIELD_ELEMENT);
  struct sn_operand scalar = *sn_srcs(r->p, write);
  struct array *array = &r->arrays[number];
  if (sn_a6xx_is_indexed(r->p, write)) {
    flush(r, number);
    write_element(r, number, scalar, sn_srcs(r->p, write)[1], element);
  } else {
    array->num_waiting += !array->waiting[element].components;
    array->waiting[element] = scalar;
  }
}

static void rename_block(struct renamer *r, uint32_t block) {
  struct sn_minstrs old = sn_rewrite_block(r->p, block);
  enter_block(r, block);
  for (uint32_t i = 0; i < old.count; i++) {
    for (uint32_t number = 0; i + 1 == old.count && number < r->num_arrays; number++)
      flush(r, number);
    if (old.items[i].op == SN_A6XX_READ_ARRAY)
      rename_read(r, &old.items[i]);
    else if (old.items[i].op == SN_A6XX_WRITE_ARRAY)
      rename_write(r, &old.items[i]);
    else
      sn_keep(r->p, &old.items[i]);
  }
  while (r->loops.count && sn_latch_end(r->p, *sn_top(&r->loops)) <= block + 1)
    close_loop(r, sn_pop(&r->loops));
}

static void replace_trivial_phis(const struct renamer *r) {
  const struct sn_machine *p = r->p;
  for (struct sn_minstr *instr = p->instrs.items; instr < p->instrs.items + p->instrs.count;
       instr++) {
    struct sn_operand *srcs = sn_srcs(p, instr);
    for (uint32_t i = 0; i < instr->num_srcs; i++)
      if (sn_is_temp(srcs[i]))
        srcs[i] = with_version(srcs[i], resolve(r, srcs[i].value));
    if (instr->op == SN_A6XX_READ_ARRAY && !sn_is_temp(*srcs))
      read_scalar(p, instr, sn_make_operand(SN_OPERAND_UNDEFINED, 0, sn_is_half(*srcs)));
  }
}

// The element stays where it is, under a name of its own.
static void read_in_place(struct sn_machine *p, uint32_t at) {
  struct sn_minstr read = p->instrs.items[at];
  struct sn_operand array = *sn_srcs(p, &read);
  struct sn_minstr *split = sn_append(p, SN_MOP_SPLIT, NULL, array.components, &array, 1);
  for (uint32_t i = 0; i < array.components; i++)
    sn_dsts(p, split)[i].flags = array.flags & SN_HALF;
  sn_dsts(p, split)[sn_a6xx_field(&read, SN_A6XX_FIELD_ELEMENT)] = *sn_dsts(p, &read);
  p->instrs.items[at] = *split;
  p->instrs.count--;
}

// A constant index needs no move if that version goes on to no write and no phi.
static void split_last_versions(struct sn_machine *p) {
  bool *goes_on = sn_scratch_zeroed(p->env, bool, p->temps.count);
  for (const struct sn_minstr *phi = p->instrs.items; phi < p->instrs.items + p->instrs.count;
       phi++)
    for (uint32_t i = 0; phi->op == SN_MOP_PHI && i < phi->num_srcs; i++)
      if (sn_is_temp(sn_srcs(p, phi)[i]))
        goes_on[sn_srcs(p, phi)[i].value] = true;
  for (uint32_t at = p->instrs.count; at-- > 0;) {
    const struct sn_minstr *instr = &p->instrs.items[at];
    if (instr->op == SN_A6XX_WRITE_ARRAY)
      goes_on[sn_srcs(p, instr)[2].value] = true;
    else if (instr->op == SN_A6XX_READ_ARRAY && !sn_a6xx_is_indexed(p, instr) &&
             !goes_on[sn_srcs(p, instr)->value])
      read_in_place(p, at);
  }
}

bool sn_a6xx_arrays_to_ssa(struct sn_a6xx *a) {
  struct sn_machine *p = &a->code;
  uint32_t count = a->arrays.count;
  if (!count)
    return false;
  struct renamer r = {
      .p = p,
      .arrays = sn_scratch(p->env, struct array, count),
      .num_arrays = count,
      .numbers = sn_scratch(p->env, uint32_t, p->temps.count),
      .versions = sn_scratch_zeroed(p->env, sn_temp, (size_t)p->blocks.count * count),
  };
  for (uint32_t number = 0; number < count; number++) {
    struct sn_operand shape = sn_temp_operand(p, a->arrays.items[number]);
    r.arrays[number] =
        (struct array){shape, sn_scratch_zeroed(p->env, struct sn_operand, shape.components), 0};
    r.numbers[shape.value] = number;
  }
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++)
    rename_block(&r, block);
  sn_rewrite_end(p);
  replace_trivial_phis(&r);
  split_last_versions(p);
  sn_drop_deleted(p);
  return true;
}

// ---- a0.x ----

// A reader's load is found by scanning back, so one is shared only this far.
enum { LONGEST_SHARE = 64 };

bool sn_a6xx_share_indices(struct sn_a6xx *a) {
  struct sn_machine *p = &a->code;
  bool changed = false;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    const struct sn_minstr *last = NULL;
    for (uint32_t i = p->blocks.items[block].first; i < p->blocks.items[block].end; i++) {
      struct sn_minstr *load = &p->instrs.items[i];
      if (!sn_a6xx_loads_a0(p, load))
        continue;
      if (last && load - last <= LONGEST_SHARE &&
          memcmp(sn_srcs(p, last), sn_srcs(p, load), sizeof(struct sn_operand)) == 0) {
        load->op = SN_MOP_DELETED;
        changed = true;
      } else {
        last = load;
      }
    }
  }
  if (changed)
    sn_drop_deleted(p);
  return changed;
}
