// Subgroup operations. A subgroup is a wave, and the Adreno 630 has no instruction that reads
// another lane's register. Lanes talk through the shared registers instead: a branch leaves one
// lane active, that lane writes, and after the lanes have met again they all read.
//
// A shared register holds a value only within one of these sequences, so r49.x to r52.x serve them
// all, one for each component. Their writes count as writes of SN_LANES, which keeps them alive and
// in order.
#include "compiler/a6xx/select_memory.h"
#include "compiler/analysis/divergence.h"

enum { BALLOT_WORDS = 4, WORD_BITS = 32, SUBGROUP_SCOPE = 3 };

// A value with up to four components.
struct parts {
  uint32_t count;
  struct sn_operand items[SN_MAX_COMPONENTS];
};

static struct parts parts_of(struct sn_selector *s, sn_ref ref) {
  sn_takes_half(s, ref.value);
  struct parts parts = {.count = sn_ref_components(s->m, ref)};
  for (uint32_t i = 0; i < parts.count; i++)
    parts.items[i] = sn_get(s, ref, i);
  return parts;
}

static void define_parts(struct sn_selector *s, sn_value v, const struct parts *parts) {
  for (uint32_t i = 0; i < parts->count; i++)
    sn_define(s, v, i, parts->items[i]);
}

static struct sn_operand boolean(bool value) {
  return sn_make_operand(SN_OPERAND_IMMEDIATE, value, true);
}

static struct sn_operand get_index(struct sn_selector *s, sn_value v, uint32_t slot) {
  struct sn_operand index = sn_get_src(s, v, slot);
  return sn_is_half(index) ? sn_convert(s, index, SN_A6XX_U16, SN_A6XX_U32) : index;
}

static struct sn_operand own_lane(struct sn_selector *s) {
  return sn_built_in(s, SN_BuiltInSubgroupLocalInvocationId, 0);
}

// ---- Shared registers, which are all 32 bits wide ----

static struct sn_operand shared(uint32_t index) {
  return sn_make_operand(SN_OPERAND_FIXED, SN_A6XX_R49 + index, false);
}

static struct sn_minstr *move(struct sn_selector *s, struct sn_operand to, struct sn_operand from) {
  struct sn_minstr *instr = sn_append(s->p, SN_A6XX_MOV, &to, 1, &from, 1);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_TYPE, sn_is_half(to) ? SN_A6XX_U16 : SN_A6XX_U32);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_SOURCE_TYPE, sn_is_half(from) ? SN_A6XX_U16 : SN_A6XX_U32);
  instr->reads = SN_LANES;
  return instr;
}

static void publish(struct sn_selector *s, const struct parts *parts) {
  for (uint32_t i = 0; i < parts->count; i++) {
    struct sn_operand part = parts->items[i];
    if (part.kind == SN_OPERAND_IMMEDIATE || part.kind == SN_OPERAND_UNDEFINED)
      part = sn_immediate(part.value);
    move(s, shared(i), part)->writes = SN_LANES;
  }
}

// What was published of parts like these.
static struct parts receive(struct sn_selector *s, struct parts parts) {
  for (uint32_t i = 0; i < parts.count; i++) {
    parts.items[i] = sn_new_temp(s->p, sn_is_half(parts.items[i]), 1);
    move(s, parts.items[i], shared(i));
  }
  return parts;
}

// ---- Blocks ----

static void add_edge(struct sn_selector *s, uint32_t from, uint32_t successor, uint32_t to) {
  s->p->blocks.items[from].successors[successor] = to;
}

// What follows runs only if the branch holds, until end_if is given the result.
static uint32_t begin_if(struct sn_selector *s, enum sn_a6xx_branch kind,
                         struct sn_operand condition) {
  uint32_t branch = sn_end_with_branch(s, kind, condition);
  add_edge(s, branch, 0, sn_start_block(s));
  return branch;
}

static uint32_t begin_one_lane(struct sn_selector *s) {
  return begin_if(s, SN_A6XX_IF_ELECTED, boolean(true));
}

// The empty second arm keeps the edges from being critical.
static void end_if(struct sn_selector *s, uint32_t branch) {
  uint32_t first = sn_end_with_jump(s);
  add_edge(s, branch, 1, sn_start_block(s));
  uint32_t second = sn_end_with_jump(s);
  uint32_t merge = sn_start_block(s);
  add_edge(s, first, 0, merge);
  add_edge(s, second, 0, merge);
}

static struct sn_operand phi(struct sn_selector *s, struct sn_operand first,
                             struct sn_operand second) {
  struct sn_operand result = sn_new_temp(s->p, sn_is_half(first), 1);
  sn_append(s->p, SN_MOP_PHI, &result, 1, (struct sn_operand[]){first, second}, 2);
  return result;
}

static uint32_t begin_loop(struct sn_selector *s) {
  uint32_t before = sn_end_with_jump(s);
  uint32_t header = sn_start_block(s);
  add_edge(s, before, 0, header);
  return header;
}

// Ends a loop whose last statement is an open `if`: the lanes inside it leave, and the rest repeat.
static void end_loop(struct sn_selector *s, uint32_t header, uint32_t branch) {
  uint32_t leaving = sn_end_with_jump(s);
  add_edge(s, branch, 1, sn_start_block(s));
  add_edge(s, sn_end_with_jump(s), 0, header);
  uint32_t after = sn_start_block(s);
  add_edge(s, leaving, 0, after);
  struct sn_mblock *blocks = s->p->blocks.items;
  blocks[header].loop_end = after;
  for (uint32_t block = header; block < after; block++)
    blocks[block].loop_depth += blocks[block].loop_depth < UINT16_MAX;
}

// ---- Votes and broadcasts ----

static struct sn_operand vote(struct sn_selector *s, enum sn_a6xx_branch kind,
                              struct sn_operand condition) {
  end_if(s, begin_if(s, kind, condition));
  return phi(s, boolean(true), boolean(false));
}

static void publish_first(struct sn_selector *s, const struct parts *parts) {
  uint32_t branch = begin_one_lane(s);
  publish(s, parts);
  end_if(s, branch);
}

static struct parts read_first(struct sn_selector *s, struct parts parts) {
  publish_first(s, &parts);
  return receive(s, parts);
}

// If the lane is not active, the result is what was published before.
static struct parts read_lane(struct sn_selector *s, struct parts parts, struct sn_operand own,
                              struct sn_operand lane) {
  uint32_t branch = begin_if(s, SN_A6XX_IF, sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_EQ, own, lane));
  publish(s, &parts);
  end_if(s, branch);
  return receive(s, parts);
}

static struct sn_operand all_equal(struct sn_selector *s, sn_ref ref) {
  uint32_t op = sn_shape_is_float(sn_ref_shape(s->m, ref)) ? SN_A6XX_CMPS_F : SN_A6XX_CMPS_U;
  struct parts own = parts_of(s, ref);
  struct parts first = read_first(s, own);
  struct sn_operand all = boolean(true);
  for (uint32_t i = 0; i < own.count; i++) {
    struct sn_operand same = sn_compare(s, op, SN_A6XX_EQ, own.items[i], first.items[i]);
    all = i ? sn_alu2(s, SN_A6XX_AND_B, all, same) : same;
  }
  return vote(s, SN_A6XX_IF_ALL, all);
}

// Naming a lane that is not active is allowed, so the registers are given some value first.
static void clear_shared(struct sn_selector *s, uint32_t count) {
  publish_first(s, &(struct parts){.count = count});
}

static struct parts broadcast(struct sn_selector *s, struct parts parts, struct sn_operand lane) {
  struct sn_operand own = own_lane(s);
  clear_shared(s, parts.count);
  return read_lane(s, parts, own, lane);
}

// Phis for a loop's first block, whose second sources are set by `carry`.
static struct parts begin_carrying(struct sn_selector *s, struct parts parts) {
  for (uint32_t i = 0; i < parts.count; i++)
    parts.items[i] = phi(s, parts.items[i], parts.items[i]);
  return parts;
}

static void carry(struct sn_selector *s, uint32_t header, uint32_t index, struct sn_operand next) {
  sn_srcs(s->p, &s->p->instrs.items[s->p->blocks.items[header].first + index])[1] = next;
}

// One round of a shuffle: the lanes that want `lane` take its value, and the others are returned.
static struct sn_operand serve(struct sn_selector *s, uint32_t header, struct parts *results,
                               struct parts values, struct sn_operand source,
                               struct sn_operand lane) {
  struct sn_operand misses = sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_NE, source, lane);
  for (uint32_t i = 0; i < values.count; i++) {
    results->items[i] = sn_choose(s, misses, results->items[i], values.items[i]);
    carry(s, header, i, results->items[i]);
  }
  return misses;
}

static uint32_t most_lanes(const struct sn_selector *s) {
  const uint32_t *size = s->out->program.workgroup_size;
  return SN_MIN(size[0] * size[1] * size[2], BALLOT_WORDS * WORD_BITS);
}

// When each lane wants a different source, every lane simply has a round.
static struct parts permute(struct sn_selector *s, struct parts parts, struct sn_operand own,
                            struct sn_operand source) {
  enum { SMALLEST_WAVE = 64 };
  struct sn_operand count = most_lanes(s) <= SMALLEST_WAVE ? sn_immediate(most_lanes(s))
                                                           : sn_parameter(s, SN_A6XX_SUBGROUP_SIZE);
  clear_shared(s, parts.count);
  uint32_t header = begin_loop(s);
  struct parts results = begin_carrying(s, parts);
  struct sn_operand lane = phi(s, sn_immediate(0), sn_immediate(0));
  struct sn_operand next = sn_alu2(s, SN_A6XX_ADD_U, lane, sn_immediate(1));
  carry(s, header, parts.count, next);
  serve(s, header, &results, read_lane(s, parts, own, lane), source, lane);
  struct sn_operand done = sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_EQ, next, count);
  end_loop(s, header, begin_if(s, SN_A6XX_IF_ALL, done));
  return results;
}

// Each round serves all the lanes that want the same source as the first that still waits. No lane
// leaves before the end, since any may be a source.
static struct parts shuffle(struct sn_selector *s, struct parts parts, struct sn_operand own,
                            struct sn_operand source) {
  if (parts.count > 1)
    clear_shared(s, parts.count);
  uint32_t header = begin_loop(s);
  struct parts results = begin_carrying(s, parts);
  struct sn_operand waits = phi(s, boolean(true), boolean(true));

  struct parts wanted = {1, {source}};
  uint32_t branch = begin_if(s, SN_A6XX_IF, waits);
  publish_first(s, &wanted);
  end_if(s, branch);
  wanted = receive(s, wanted);
  struct parts values = read_lane(s, parts, own, wanted.items[0]);
  waits =
      sn_alu2(s, SN_A6XX_AND_B, waits, serve(s, header, &results, values, source, wanted.items[0]));
  carry(s, header, parts.count, waits);
  struct sn_operand done = sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_EQ, waits, boolean(false));
  end_loop(s, header, begin_if(s, SN_A6XX_IF_ALL, done));
  return results;
}

static struct parts select_shuffle(struct sn_selector *s, sn_value v) {
  sn_opcode op = sn_op(s->m, v);
  struct parts parts = parts_of(s, sn_src(s->m, v, 1));
  struct sn_operand index = get_index(s, v, 2);
  bool is_uniform = !sn_divergence(s->m, sn_src_value(s->m, v, 2));
  if (op == SN_OP_GROUP_NON_UNIFORM_SHUFFLE)
    return is_uniform ? broadcast(s, parts, index) : shuffle(s, parts, own_lane(s), index);
  uint32_t step = op == SN_OP_GROUP_NON_UNIFORM_SHUFFLE_XOR  ? SN_A6XX_XOR_B
                  : op == SN_OP_GROUP_NON_UNIFORM_SHUFFLE_UP ? SN_A6XX_SUB_U
                                                             : SN_A6XX_ADD_U;
  struct sn_operand own = own_lane(s);
  return permute(s, parts, own, sn_alu2(s, step, own, index));
}

// ---- Ballots ----

static struct sn_operand ballot_register(void) {
  struct sn_operand mask = shared(0);
  mask.components = BALLOT_WORDS;
  return mask;
}

static void publish_active_lanes(struct sn_selector *s) {
  struct sn_operand mask = ballot_register();
  struct sn_minstr *instr = sn_append(s->p, SN_A6XX_MOVMSK, &mask, 1, NULL, 0);
  instr->reads = instr->writes = SN_LANES;
}

static bool is_zero(struct sn_operand word) {
  return word.kind == SN_OPERAND_IMMEDIATE && !word.value;
}

// A small workgroup leaves the upper words zero.
static struct parts receive_ballot(struct sn_selector *s) {
  struct sn_operand zero = sn_immediate(0);
  struct parts words = {BALLOT_WORDS, {zero, zero, zero, zero}};
  for (uint32_t i = 0; i * WORD_BITS < most_lanes(s); i++) {
    words.items[i] = sn_new_temp(s->p, false, 1);
    sn_a6xx_set_field(move(s, words.items[i], ballot_register()), SN_A6XX_FIELD_ELEMENT, i);
  }
  return words;
}

// With no lane to run it, movmsk would leave the register as it was.
static struct parts ballot(struct sn_selector *s, struct sn_operand condition) {
  if (condition.kind == SN_OPERAND_IMMEDIATE && condition.value) {
    publish_active_lanes(s);
    return receive_ballot(s);
  }
  uint32_t any = begin_if(s, SN_A6XX_IF_ANY, condition);
  uint32_t these = begin_if(s, SN_A6XX_IF, condition);
  publish_active_lanes(s);
  end_if(s, these);
  struct parts words = receive_ballot(s);
  end_if(s, any);
  for (uint32_t i = 0; i * WORD_BITS < most_lanes(s); i++)
    words.items[i] = phi(s, words.items[i], sn_immediate(0));
  return words;
}

static struct parts ballot_source(struct sn_selector *s, sn_value v) {
  struct parts words = parts_of(s, sn_src(s->m, v, 1));
  if (words.count != BALLOT_WORDS || sn_is_half(words.items[0]))
    sn_refuse(s, "a ballot must be a vector of four 32-bit integers");
  return words;
}

static struct sn_operand ballot_bit(struct sn_selector *s, sn_value v, struct sn_operand index) {
  struct parts words = ballot_source(s, v);
  struct sn_operand word = words.items[0];
  for (uint32_t i = 1; i < BALLOT_WORDS; i++)
    word =
        sn_choose(s, sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_GE, index, sn_immediate(i * WORD_BITS)),
                  words.items[i], word);
  // Shifts take their count modulo 32.
  word = sn_alu2(s, SN_A6XX_AND_B, sn_alu2(s, SN_A6XX_SHR_B, word, index), sn_immediate(1));
  return sn_convert(s, word, SN_A6XX_U32, SN_A6XX_U16);
}

static struct parts bits_below(struct sn_selector *s, struct parts words, struct sn_operand end) {
  struct sn_operand ones = sn_immediate(UINT32_MAX);
  struct sn_operand partial = sn_alu1(s, SN_A6XX_NOT_B, sn_alu2(s, SN_A6XX_SHL_B, ones, end));
  for (uint32_t i = 0; i < BALLOT_WORDS; i++) {
    struct sn_operand next = sn_immediate((i + 1) * WORD_BITS);
    struct sn_operand is_whole = sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_GE, end, next);
    if (!is_zero(words.items[i]))
      words.items[i] =
          sn_alu2(s, SN_A6XX_AND_B, words.items[i], sn_choose(s, is_whole, ones, partial));
    partial = sn_choose(s, is_whole, partial, sn_immediate(0));
  }
  return words;
}

// The ballot that v is given, with only the bits that stand for lanes. A real one has no others.
static struct parts ballot_of_lanes(struct sn_selector *s, sn_value v) {
  sn_ref source = sn_src(s->m, v, 1);
  struct parts words = ballot_source(s, v);
  if (sn_op(s->m, source.value) == SN_OP_GROUP_NON_UNIFORM_BALLOT && !source.swizzle)
    return words;
  return bits_below(s, words, sn_parameter(s, SN_A6XX_SUBGROUP_SIZE));
}

static struct parts counted_bits(struct sn_selector *s, sn_value v) {
  uint32_t kind = sn_literal(s->m, v, 0);
  if (kind == SN_GroupOperationReduce)
    return ballot_of_lanes(s, v);
  struct sn_operand end = own_lane(s);
  if (kind == SN_GroupOperationInclusiveScan)
    end = sn_alu2(s, SN_A6XX_ADD_U, end, sn_immediate(1));
  return bits_below(s, ballot_source(s, v), end);
}

// cbits.b counts 16 bits at a time.
static struct sn_operand count_bits(struct sn_selector *s, sn_value v) {
  struct parts words = counted_bits(s, v);
  struct sn_operand sum = boolean(false);
  for (uint32_t i = 0; i < 2 * BALLOT_WORDS; i++) {
    struct sn_operand bits = words.items[i / 2];
    if (is_zero(bits))
      continue;
    if (i % 2)
      bits = sn_alu2(s, SN_A6XX_SHR_B, bits, sn_immediate(16));
    bits = sn_alu1(s, SN_A6XX_CBITS_B, sn_convert(s, bits, SN_A6XX_U32, SN_A6XX_U16));
    sum = is_zero(sum) ? bits : sn_alu2(s, SN_A6XX_ADD_U, sum, bits);
  }
  return sn_convert(s, sum, SN_A6XX_U16, SN_A6XX_U32);
}

// Visits the words so that the one that decides comes last.
static struct sn_operand find_bit(struct sn_selector *s, sn_value v, bool highest) {
  struct parts words = highest ? ballot_of_lanes(s, v) : ballot_source(s, v);
  struct sn_operand found = sn_immediate(UINT32_MAX);
  for (uint32_t step = 0; step < BALLOT_WORDS; step++) {
    uint32_t i = highest ? step : BALLOT_WORDS - 1 - step;
    struct sn_operand word = words.items[i];
    if (is_zero(word))
      continue;
    struct sn_operand zeros =
        sn_alu1(s, SN_A6XX_CLZ_B, highest ? word : sn_alu1(s, SN_A6XX_BFREV_B, word));
    struct sn_operand place =
        highest ? sn_alu2(s, SN_A6XX_SUB_U, sn_immediate((i + 1) * WORD_BITS - 1), zeros)
                : sn_alu2(s, SN_A6XX_ADD_U, sn_immediate(i * WORD_BITS), zeros);
    found = sn_alu3(s, SN_A6XX_SEL_B32, place, word, found);
  }
  return found;
}

// ---- Reductions and scans ----

struct combiner {
  uint16_t op; // 0: an integer product, which takes several instructions
  uint16_t half_identity;
  uint32_t identity;
};

static struct combiner combiner_of(sn_opcode op) {
#define AT(name) [SN_OP_GROUP_NON_UNIFORM_##name - SN_OP_GROUP_NON_UNIFORM_IADD]
  static const struct combiner combiners[] = {
      AT(IADD) = {SN_A6XX_ADD_U, 0, 0},
      AT(FADD) = {SN_A6XX_ADD_F, 0, 0},
      AT(IMUL) = {0, 1, 1},
      AT(FMUL) = {SN_A6XX_MUL_F, 0x3c00, 0x3f800000},
      AT(SMIN) = {SN_A6XX_MIN_S, INT16_MAX, INT32_MAX},
      AT(UMIN) = {SN_A6XX_MIN_U, UINT16_MAX, UINT32_MAX},
      AT(FMIN) = {SN_A6XX_MIN_F, 0x7c00, 0x7f800000},
      AT(SMAX) = {SN_A6XX_MAX_S, 0x8000, 0x80000000},
      AT(UMAX) = {SN_A6XX_MAX_U, 0, 0},
      AT(FMAX) = {SN_A6XX_MAX_F, 0xfc00, 0xff800000},
      AT(BITWISE_AND) = {SN_A6XX_AND_B, UINT16_MAX, UINT32_MAX},
      AT(BITWISE_OR) = {SN_A6XX_OR_B, 0, 0},
      AT(BITWISE_XOR) = {SN_A6XX_XOR_B, 0, 0},
      AT(LOGICAL_AND) = {SN_A6XX_AND_B, 1, 1},
      AT(LOGICAL_OR) = {SN_A6XX_OR_B, 0, 0},
      AT(LOGICAL_XOR) = {SN_A6XX_XOR_B, 0, 0},
  };
#undef AT
  return combiners[op - SN_OP_GROUP_NON_UNIFORM_IADD];
}

// The lanes take turns, lowest first: each adds its value to the running total, and leaves.
static struct parts scan(struct sn_selector *s, sn_value v) {
  uint32_t kind = sn_literal(s->m, v, 0);
  if (kind > SN_GroupOperationExclusiveScan)
    sn_refuse(s, "the Adreno 630 has no %s subgroup operations",
              kind == SN_GroupOperationClusteredReduce ? "clustered" : "partitioned");
  struct combiner combiner = combiner_of(sn_op(s->m, v));
  struct parts own = parts_of(s, sn_src(s->m, v, 1));
  struct parts total = own;
  for (uint32_t i = 0; i < own.count; i++)
    total.items[i] =
        sn_immediate(sn_is_half(own.items[i]) ? combiner.half_identity : combiner.identity);
  publish_first(s, &total);
  uint32_t header = begin_loop(s);
  uint32_t turn = begin_one_lane(s);
  struct parts before = receive(s, own);
  for (uint32_t i = 0; i < own.count; i++)
    total.items[i] = combiner.op ? sn_alu2(s, combiner.op, before.items[i], own.items[i])
                                 : sn_multiply(s, before.items[i], own.items[i]);
  publish(s, &total);
  end_loop(s, header, turn);
  if (kind == SN_GroupOperationReduce)
    return receive(s, own);
  return kind == SN_GroupOperationInclusiveScan ? total : before;
}

// ---- Dispatch ----

static struct parts scalar(struct sn_operand operand) {
  return (struct parts){1, {operand}};
}

static struct parts lane_number(struct sn_selector *s, sn_value v, struct sn_operand number) {
  return scalar(sn_takes_half(s, v) ? sn_convert(s, number, SN_A6XX_U32, SN_A6XX_U16) : number);
}

// `slot` is that of the first source after the scope.
static struct parts result_of(struct sn_selector *s, sn_value v, uint32_t slot) {
  switch (sn_op(s->m, v)) {
  case SN_OP_GROUP_NON_UNIFORM_ELECT:
    return scalar(vote(s, SN_A6XX_IF_ELECTED, boolean(true)));
  case SN_OP_GROUP_NON_UNIFORM_ALL:
  case SN_OP_SUBGROUP_ALL_KHR:
    return scalar(vote(s, SN_A6XX_IF_ALL, sn_get_src(s, v, slot)));
  case SN_OP_GROUP_NON_UNIFORM_ANY:
  case SN_OP_SUBGROUP_ANY_KHR:
    return scalar(vote(s, SN_A6XX_IF_ANY, sn_get_src(s, v, slot)));
  case SN_OP_GROUP_NON_UNIFORM_ALL_EQUAL:
  case SN_OP_SUBGROUP_ALL_EQUAL_KHR:
    return scalar(all_equal(s, sn_src(s->m, v, slot)));
  case SN_OP_GROUP_NON_UNIFORM_BROADCAST:
  case SN_OP_SUBGROUP_READ_INVOCATION_KHR:
    return broadcast(s, parts_of(s, sn_src(s->m, v, slot)), get_index(s, v, slot + 1));
  case SN_OP_GROUP_NON_UNIFORM_BROADCAST_FIRST:
  case SN_OP_SUBGROUP_FIRST_INVOCATION_KHR:
    return read_first(s, parts_of(s, sn_src(s->m, v, slot)));
  case SN_OP_GROUP_NON_UNIFORM_BALLOT:
  case SN_OP_SUBGROUP_BALLOT_KHR:
    return ballot(s, sn_get_src(s, v, slot));
  case SN_OP_GROUP_NON_UNIFORM_INVERSE_BALLOT:
    return scalar(ballot_bit(s, v, own_lane(s)));
  case SN_OP_GROUP_NON_UNIFORM_BALLOT_BIT_EXTRACT:
    return scalar(ballot_bit(s, v, get_index(s, v, 2)));
  case SN_OP_GROUP_NON_UNIFORM_BALLOT_BIT_COUNT:
    return lane_number(s, v, count_bits(s, v));
  case SN_OP_GROUP_NON_UNIFORM_BALLOT_FIND_LSB:
    return lane_number(s, v, find_bit(s, v, false));
  case SN_OP_GROUP_NON_UNIFORM_BALLOT_FIND_MSB:
    return lane_number(s, v, find_bit(s, v, true));
  case SN_OP_GROUP_NON_UNIFORM_SHUFFLE:
  case SN_OP_GROUP_NON_UNIFORM_SHUFFLE_XOR:
  case SN_OP_GROUP_NON_UNIFORM_SHUFFLE_UP:
  case SN_OP_GROUP_NON_UNIFORM_SHUFFLE_DOWN:
    return select_shuffle(s, v);
  default:
    return scan(s, v);
  }
}

bool sn_select_subgroup(struct sn_selector *s, sn_value v) {
  sn_opcode op = sn_op(s->m, v);
  if (op == SN_OP_GROUP_NON_UNIFORM_QUAD_BROADCAST || op == SN_OP_GROUP_NON_UNIFORM_QUAD_SWAP ||
      op == SN_OP_GROUP_NON_UNIFORM_QUAD_ALL_KHR || op == SN_OP_GROUP_NON_UNIFORM_QUAD_ANY_KHR)
    sn_refuse(s, "the Adreno 630 has no quad subgroup operations");
  if (op == SN_OP_GROUP_NON_UNIFORM_ROTATE_KHR)
    sn_refuse(s, "the Adreno 630 has no subgroup rotation");
  bool has_scope = op >= SN_OP_GROUP_NON_UNIFORM_ELECT && op <= SN_OP_GROUP_NON_UNIFORM_LOGICAL_XOR;
  if (!has_scope && op != SN_OP_SUBGROUP_BALLOT_KHR && op != SN_OP_SUBGROUP_FIRST_INVOCATION_KHR &&
      (op < SN_OP_SUBGROUP_ALL_KHR || op > SN_OP_SUBGROUP_READ_INVOCATION_KHR))
    return false;
  if (s->out->program.stage != SN_ExecutionModelGLCompute)
    sn_refuse(s, "the Adreno 630 has subgroup operations only in compute shaders");
  if (has_scope && sn_get_src(s, v, 0).value != SUBGROUP_SCOPE)
    sn_refuse(s, "the Adreno 630 has no group operations wider than a subgroup");
  if (sn_is_used(s->m, v)) {
    struct parts result = result_of(s, v, has_scope);
    define_parts(s, v, &result);
  }
  return true;
}
