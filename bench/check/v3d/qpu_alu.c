// What the two ALUs and the SFU compute, in all 16 lanes, and which lanes of it are undefined.
// Floats are IEEE 754's, rounded to nearest even, with denormals.
#include "bench/check/v3d/qpu_state.h"

#define SIGN 0x80000000U

// Sets every lane of `out` from `a` and `b`, the same lane of the sources `x` and `y`.
#define MAP(type, read, write, expression)                                                         \
  EVERY_LANE (lane) {                                                                              \
    __attribute__((unused)) type a = read(x[lane]);                                                \
    __attribute__((unused)) type b = read(y[lane]);                                                \
    out[lane] = write(expression);                                                                 \
  }                                                                                                \
  return
#define WORDS(expression) MAP(uint32_t, (uint32_t), (uint32_t), expression)
#define FLOATS(expression) MAP(float, float_of, bits_of, expression)
#define FLOATS_TO_WORDS(expression) MAP(float, float_of, (uint32_t), expression)

uint32_t qpu_half_of(uint32_t single) {
  double rounded = round_to_float(float_of(single), true, TO_NEAREST_EVEN, true);
  return single_to_half(bits_of((float)rounded));
}

// A number wins over a NaN, and -0 is less than +0.
static float least(float a, float b) {
  return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static uint32_t low_product(uint32_t a, uint32_t b) {
  return (a & 0xffffff) * (b & 0xffffff);
}

static void compute_floats(enum operation op, const uint32_t *restrict x,
                           const uint32_t *restrict y, uint32_t *restrict out) {
  switch (op) {
  case OP_ITOF:
    WORDS(bits_of((float)(int32_t)a));
  case OP_UTOF:
    WORDS(bits_of((float)a));
  case OP_RECIP:
    FLOATS(1 / a);
  case OP_RSQRT:
    FLOATS((float)(1 / sqrt((double)a)));
  case OP_EXP:
    FLOATS(exp2f(a));
  case OP_LOG:
    FLOATS(log2f(a));
  case OP_SIN:
    FLOATS((float)sin(M_PI * a));
  case OP_FROUND:
    FLOATS(nearbyintf(a));
  case OP_FTRUNC:
    FLOATS(truncf(a));
  case OP_FFLOOR:
    FLOATS(floorf(a));
  case OP_FCEIL:
    FLOATS(ceilf(a));
  case OP_FDX:
    FLOATS(float_of(x[lane | 1]) - float_of(x[lane & ~1U]));
  case OP_FDY:
    FLOATS(float_of(x[lane | 2]) - float_of(x[lane & ~2U]));
  case OP_FADD:
    FLOATS(a + b);
  case OP_FSUB:
    FLOATS(a - b);
  case OP_FMUL:
    FLOATS(a * b);
  case OP_FMIN:
    FLOATS(least(a, b));
  case OP_FMAX:
    FLOATS(-least(-a, -b));
  default:
    WORDS(a);
  }
}

static void compute_words(enum operation op, const uint32_t *restrict x, const uint32_t *restrict y,
                          uint32_t *restrict out) {
  switch (op) {
  case OP_NOT:
    WORDS(~a);
  case OP_NEG:
    WORDS(0 - a);
  case OP_CLZ:
    WORDS(a ? __builtin_clz(a) : 32);
  case OP_FTOIN:
    FLOATS_TO_WORDS(saturated_integer(a, 32, true, TO_NEAREST_EVEN));
  case OP_FTOIZ:
    FLOATS_TO_WORDS(saturated_integer(a, 32, true, TOWARD_ZERO));
  case OP_FTOUZ:
    FLOATS_TO_WORDS(saturated_integer(a, 32, false, TOWARD_ZERO));
  case OP_VFPACK:
    WORDS(qpu_half_of(a) | qpu_half_of(b) << 16);
  case OP_ADD:
    WORDS(a + b);
  case OP_SUB:
    WORDS(a - b);
  case OP_MIN:
    WORDS((int32_t)a < (int32_t)b ? a : b);
  case OP_MAX:
    WORDS((int32_t)a > (int32_t)b ? a : b);
  case OP_UMIN:
    WORDS(a < b ? a : b);
  case OP_UMAX:
    WORDS(a > b ? a : b);
  case OP_SHL:
    WORDS(a << b % 32);
  case OP_SHR:
    WORDS(a >> b % 32);
  case OP_ASR:
    WORDS((int32_t)a >> b % 32);
  case OP_ROR:
    WORDS(a >> b % 32 | a << (0 - b) % 32);
  case OP_AND:
    WORDS(a & b);
  case OP_OR:
    WORDS(a | b);
  case OP_XOR:
    WORDS(a ^ b);
  case OP_UMUL24:
    WORDS(low_product(a, b));
  case OP_SMUL24:
    WORDS((uint32_t)sign_extend(a, 24) * (uint32_t)sign_extend(b, 24));
  case OP_MULTOP:
    WORDS(a * b - low_product(a, b));
  default:
    WORDS(a);
  }
}

// The lanes in which `vector` is known to be `value`.
static qpu_lanes known_to_be(const struct qpu_vector *vector, uint32_t value) {
  qpu_lanes lanes = 0;
  EVERY_LANE (lane)
    lanes |= (qpu_lanes)(vector->lane[lane] == value) << lane;
  return lanes & ~vector->undefined;
}

static qpu_lanes undefined_lanes(enum operation op, const struct qpu_vector *x,
                                 const struct qpu_vector *y) {
  qpu_lanes lanes = x->undefined | y->undefined;
  if (op == OP_SIN) // Mesa reduces the argument to half a turn
    EVERY_LANE (lane)
      lanes |= (qpu_lanes)(fabsf(float_of(x->lane[lane])) > 0.5F) << lane;
  if (!lanes)
    return 0;
  switch (op) {
  case OP_AND:
  case OP_UMIN:
    return lanes & ~(known_to_be(x, 0) | known_to_be(y, 0));
  case OP_OR:
  case OP_UMAX:
    return lanes & ~(known_to_be(x, UINT32_MAX) | known_to_be(y, UINT32_MAX));
  case OP_XOR:
  case OP_SUB:
    return x == y ? 0 : lanes;
  case OP_VFPACK: // the program may use one half alone
    return x->undefined & y->undefined;
  case OP_FDX:
    return ((lanes | lanes >> 1) & 0x5555) * 3;
  case OP_FDY:
    return ((lanes | lanes >> 2) & 0x3333) * 5;
  default:
    return lanes;
  }
}

static bool gives_float(enum operation op) {
  return op >= OP_ITOF && op <= OP_FMAX;
}

static void compute(enum operation op, const struct qpu_vector *x, const struct qpu_vector *y,
                    struct qpu_vector *result) {
  (gives_float(op) ? compute_floats : compute_words)(op, x->lane, y->lane, result->lane);
  result->undefined = undefined_lanes(op, x, y);
}

void qpu_special_function(enum operation op, const struct qpu_vector *source,
                          struct qpu_vector *result) {
  compute(op, source, source, result);
}

static bool is_same_vector(const struct qpu_vector *a, const struct qpu_vector *b) {
  return a->undefined == b->undefined && memcmp(a->lane, b->lane, sizeof a->lane) == 0;
}

// A second xor with the same garbage takes it out again, as when two registers are swapped.
static void unmix(struct qpu *qpu, const struct qpu_vector *x, const struct qpu_vector *y,
                  struct qpu_vector *result) {
  for (uint32_t i = 0; i < qpu->at.num_mixtures && i < MIXTURES; i++) {
    const struct mixture *earlier = &qpu->mixtures[i];
    const struct qpu_vector *other = is_same_vector(&earlier->result, x)   ? y
                                     : is_same_vector(&earlier->result, y) ? x
                                                                           : NULL;
    for (uint32_t side = 0; other && side < 2; side++) {
      if (is_same_vector(&earlier->sources[side], other)) {
        result->undefined &= earlier->sources[!side].undefined;
        return;
      }
    }
  }
  qpu->mixtures[qpu->at.num_mixtures++ % MIXTURES] = (struct mixture){*result, {*x, *y}};
}

// ---- Flags ----

#define LANES_WHERE(expression)                                                                    \
  EVERY_LANE (lane)                                                                                \
    lanes |= (qpu_lanes)(expression) << lane;                                                      \
  return lanes

static qpu_lanes compare_floats(enum flag_test test, const uint32_t *x, const uint32_t *y) {
  qpu_lanes lanes = 0;
  EVERY_LANE (lane) {
    float a = float_of(x[lane]);
    float b = float_of(y[lane]);
    lanes |= (qpu_lanes)(test == TEST_ZERO       ? a == b
                         : test == TEST_NEGATIVE ? a < b
                                                 : a <= b)
             << lane;
  }
  return lanes;
}

static qpu_lanes tested(const struct alu *alu, const uint32_t *x, const uint32_t *y,
                        const uint32_t *result) {
  static const uint32_t zeros[QPU_LANES];
  qpu_lanes lanes = 0;
  if (alu->op == OP_FCMP)
    return compare_floats(alu->test, x, y);
  if (gives_float(alu->op))
    return compare_floats(alu->test, result, zeros);
  if (alu->test == TEST_ZERO) {
    LANES_WHERE(result[lane] == 0);
  }
  if (alu->test == TEST_NEGATIVE) {
    LANES_WHERE(result[lane] >= SIGN);
  }
  if (alu->op == OP_MIN) {
    LANES_WHERE((int32_t)x[lane] > (int32_t)y[lane]);
  }
  LANES_WHERE(alu->op == OP_ADD ? result[lane] < x[lane] : x[lane] < y[lane]);
}

// ---- The thread's own state ----

// 1 in the first lane where A is as wanted, and 0 in the others.
static void find_first(const struct qpu *qpu, bool wanted, struct qpu_vector *result) {
  qpu_lanes found = (wanted ? qpu->a.holds : ~qpu->a.holds) & QPU_ALL_LANES;
  qpu_lanes certain = found & ~qpu->a.undefined;
  EVERY_LANE (lane)
    result->lane[lane] = has_lane(found & -found, lane);
  qpu_lanes candidates = (certain | qpu->a.undefined) & (certain ^ (certain - 1));
  result->undefined = candidates & qpu->a.undefined ? candidates : 0;
}

static void read_launch(struct qpu *qpu, const uint32_t *values, bool is_centre,
                        struct qpu_vector *result) {
  EVERY_LANE (lane)
    result->lane[lane] = is_centre ? bits_of((float)values[lane] + 0.5F) : values[lane];
  qpu_spoil(qpu, result, QPU_ALL_LANES & ~qpu->launch.lanes);
}

static void read_state(struct qpu *qpu, enum operation op, struct qpu_vector *result) {
  const struct qpu_launch *launch = &qpu->launch;
  result->undefined = 0;
  switch (op) {
  case OP_TIDX:
  case OP_SAMPID:
    splat(result, op == OP_TIDX ? launch->thread_index : launch->sample);
    break;
  case OP_REVF:
    splat(result, launch->is_reversed);
    break;
  case OP_EIDX:
  case OP_MSF:
    EVERY_LANE (lane)
      result->lane[lane] = op == OP_EIDX ? lane : qpu->sample_flags[lane];
    break;
  case OP_FXCD:
  case OP_XCD:
    read_launch(qpu, launch->x, op == OP_FXCD, result);
    break;
  case OP_FYCD:
  case OP_YCD:
    read_launch(qpu, launch->y, op == OP_FYCD, result);
    break;
  case OP_IID:
    read_launch(qpu, launch->instance, false, result);
    break;
  case OP_FLAFIRST:
  case OP_FLNAFIRST:
    find_first(qpu, op == OP_FLAFIRST, result);
    break;
  default:
    qpu->tmu.is_storing &= op != OP_TMUWT;
    qpu->at.is_writing_vpm &= op != OP_VPMWT;
    qpu_spoil(qpu, result, QPU_ALL_LANES);
  }
}

// multop leaves in rtop what a product of 24 bits lacks; umul24 adds that, and clears it.
static bool add_rtop(struct qpu *qpu, struct qpu_vector *result) {
  if (qpu->lost & LOST_RTOP)
    return FAULT(qpu, "rtop was lost in a thread switch, or never set");
  EVERY_LANE (lane)
    result->lane[lane] += qpu->rtop.lane[lane];
  result->undefined |= qpu->rtop.undefined;
  splat(&qpu->rtop, 0);
  return true;
}

// ---- One operation ----

static const struct qpu_vector *source(const struct qpu *qpu, const struct alu *alu, uint32_t index,
                                       struct qpu_vector *unpacked) {
  const struct qpu_vector *plain = &qpu->registers[alu->sources[index]];
  enum unpacking mode = alu->unpacking[index];
  if (mode == UNPACK_NONE)
    return plain;
  EVERY_LANE (lane) {
    uint32_t bits = plain->lane[lane];
    unpacked->lane[lane] = mode == UNPACK_ABSOLUTE
                               ? bits & ~SIGN
                               : half_to_single(mode == UNPACK_HIGH ? bits >> 16 : bits);
  }
  unpacked->undefined = plain->undefined;
  return unpacked;
}

bool qpu_compute(struct qpu *qpu, const struct alu *alu, struct qpu_vector *result,
                 struct truth *test) {
  enum operation op = alu->op;
  struct qpu_vector unpacked[2];
  const struct qpu_vector *x = source(qpu, alu, 0, &unpacked[0]);
  const struct qpu_vector *y = source(qpu, alu, 1, &unpacked[1]);
  if (op == OP_LDVPMV || op == OP_LDVPMD)
    return qpu_load_vpm(qpu, alu, result);
  if (num_sources(op))
    compute(op, x, y, result);
  else
    read_state(qpu, op, result);
  if (op == OP_XOR && result->undefined)
    unmix(qpu, x, y, result);
  if (op == OP_UMUL24 && !add_rtop(qpu, result))
    return false;
  if (op == OP_MULTOP) {
    qpu->rtop = *result;
    qpu->lost &= ~(uint32_t)LOST_RTOP;
    qpu_spoil(qpu, result, QPU_ALL_LANES);
  }
  if (alu->test)
    *test = (struct truth){tested(alu, x->lane, y->lane, result->lane), result->undefined};
  if (op == OP_FCMP && alu->destination != NOWHERE) // only its flags are known
    qpu_spoil(qpu, result, QPU_ALL_LANES);
  return true;
}
