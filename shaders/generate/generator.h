// What the parts of the program generator share.
//
// Three invariants make every program well-defined:
// - Every variable is written whole before it comes into scope, and every index is within bounds.
// - Every float is a small multiple of a power of two, with a range that is tracked, so that no
//   order or fusion of operations can round. The sign of a zero never reaches the output.
// - An invocation writes only its own slots, and reads another's only between two barriers.
#ifndef SHADERS_GENERATE_GENERATOR_H
#define SHADERS_GENERATE_GENERATOR_H

#include "shaders/generate/assembler.h"

#define LENGTH(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define PICK(g, array) ((array)[below(g, LENGTH(array))])

// Each seed turns on its own subset, since a feature that is always there hides faults in others.
enum feature {
  WITH_IFS,
  WITH_SWITCHES,
  WITH_LOOPS,
  WITH_ODD_LOOPS, // any step and comparison, and counters that wrap
  WITH_JUMPS,
  WITH_RETURNS,
  WITH_CALLS,
  WITH_SHORT_CIRCUITS,
  WITH_VECTORS,
  WITH_ARRAYS,
  WITH_STRUCTS,
  WITH_DYNAMIC_INDICES,
  WITH_PRIVATES,
  WITH_BUFFER_TRAFFIC,
  WITH_SIGNED,
  WITH_FLOATS,
  WITH_MATRICES,
  WITH_DIVISION,
  WITH_BIT_FIELDS,
  WITH_MANY_CONSTANTS,
  WITH_REPEATS,
  WITH_RELAXED,
  WITH_HINTS,
  // The rest are rarer.
  WITH_SPEC_CONSTANTS,
  WITH_SHARED,
  WITH_16_BITS,
  WITH_64_BITS,
  WITH_LINES,
  FEATURE_COUNT,
};

enum kind { KIND_BOOL, KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT };
enum shape { SHAPE_SCALAR, SHAPE_VECTOR, SHAPE_MATRIX, SHAPE_ARRAY, SHAPE_STRUCT };

enum { MAX_PARTS = 8, MAX_PARAMETERS = 4, MAX_FUNCTIONS = 6, MAX_AGGREGATES = 6, MAX_NAMES = 96 };

struct type {
  uint32_t id;
  enum shape shape;
  enum kind kind; // of a scalar, vector or matrix
  uint32_t width;
  uint32_t length;  // how many parts; 1 for a scalar
  uint32_t scalars; // in all
  const struct type *parts[MAX_PARTS];
};

// Floats that are multiples of 2^-fraction, and at most 2^whole in magnitude.
struct range {
  uint32_t whole;
  uint32_t fraction;
};

// The range of every float in a variable, an aggregate, an argument or a result.
#define TAME ((struct range){3, 1})

struct value {
  uint32_t id;
  const struct type *type;
  struct range range;
};

// Something in scope: a variable, or a value that dominates what follows.
struct name {
  uint32_t id;
  const struct type *type;
  bool is_variable;
  bool read_only;
  SpvStorageClass storage;
  uint32_t path[2]; // the indices that lead from the variable to this invocation's part
  uint32_t path_length;
  uint32_t bound; // if not 0, it is an integer from 0 to below this
};

struct place {
  uint32_t pointer;
  const struct type *type;
};

struct function {
  uint32_t id;
  const struct type *result; // null: void
  const struct type *parameters[MAX_PARAMETERS];
  bool by_pointer[MAX_PARAMETERS];
  uint32_t parameter_count;
  uint32_t cost;
};

// What the enclosing statements allow. A statement saves this, changes it and puts it back.
struct context {
  uint32_t break_label; // 0 where there is none to take
  uint32_t continue_label;
  bool may_return;
  bool uniform; // the whole workgroup gets here together
  uint32_t nesting;
  uint32_t trips; // the most times that this code runs in one call
  uint32_t name_count;
};

struct generator {
  struct assembler *a;
  uint64_t random;
  bool with[FEATURE_COUNT];
  uint32_t expression_depth;
  uint32_t local_size;
  uint32_t file; // the string that lines name

  struct type numeric[4][3][4]; // by kind, width and lanes; made on demand
  struct type matrices[3][3];
  struct type aggregates[MAX_AGGREGATES];
  uint32_t aggregate_count;
  struct type buffer_types[8];
  uint32_t buffer_type_count;
  const struct type *u32;
  const struct type *boolean;

  struct name names[MAX_NAMES];
  struct name input;
  struct name output;
  struct name shared;
  struct name checksum;

  struct function functions[MAX_FUNCTIONS];
  uint32_t function_count;

  // The open function.
  struct context context;
  const struct type *result;
  struct name sink;    // the word that observed values are mixed into
  uint32_t statements; // how many more it may have
  uint32_t cost;       // the most statements that one call executes
  uint32_t cost_limit;
};

// ---- Choices ----

// SplitMix64.
static inline uint64_t random_bits(struct generator *g) {
  uint64_t bits = g->random += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static inline uint32_t below(struct generator *g, uint32_t limit) {
  return (uint32_t)((random_bits(g) >> 32) * limit >> 32);
}

static inline bool one_in(struct generator *g, uint32_t odds) {
  return below(g, odds) == 0;
}

static inline bool sometimes(struct generator *g, enum feature feature, uint32_t odds) {
  return g->with[feature] && one_in(g, odds);
}

// ---- types.c ----

const struct type *numeric_type(struct generator *g, enum kind kind, uint32_t width,
                                uint32_t lanes);
const struct type *matrix_type(struct generator *g, uint32_t columns, uint32_t rows);
const struct type *with_lanes(struct generator *g, const struct type *type, uint32_t lanes);
const struct type *random_integer_type(struct generator *g, uint32_t lanes);
const struct type *random_float_type(struct generator *g, uint32_t lanes);
const struct type *random_type(struct generator *g);
void declare_aggregates(struct generator *g);

// Declares an array of `length` times parts[0], or a struct, with an id of its own.
void declare_aggregate(struct generator *g, struct type *type);

static inline bool is_numeric(const struct type *type) {
  return type->shape <= SHAPE_VECTOR;
}

static inline bool is_integer(const struct type *type) {
  return is_numeric(type) && (type->kind == KIND_UNSIGNED || type->kind == KIND_SIGNED);
}

// Constants with the same value in every lane.
uint32_t integer_constant(struct generator *g, const struct type *type, uint64_t bits);
uint32_t float_constant(struct generator *g, const struct type *type, double number);

uint64_t edge_integer(struct generator *g, uint32_t width);
uint32_t random_constant(struct generator *g, const struct type *type);

// ---- places.c ----

// Brings a name into scope, unless too many are there already.
void add_name(struct generator *g, struct name name);
struct name new_local(struct generator *g, const struct type *type, uint32_t initial);

// A variable, or a value, that is or contains a `type`. Null if there is none.
const struct name *find_name(struct generator *g, const struct type *type, bool variable,
                             bool writable);

// A random part of a variable. With a null `type`, the part may be of any type.
struct place place_in(struct generator *g, const struct name *variable, const struct type *type,
                      uint32_t depth);
uint32_t load(struct generator *g, struct place place);
uint32_t extract_from(struct generator *g, uint32_t id, const struct type *whole,
                      const struct type *type);
uint32_t index_below(struct generator *g, uint32_t length, uint32_t depth);

// Mixes a value, or most of a variable, into the sink, from where it reaches the output.
void observe(struct generator *g, struct value value);
void observe_name(struct generator *g, const struct name *name);

// ---- expressions.c, integers.c and floats.c ----

struct value expression(struct generator *g, const struct type *type, uint32_t depth);
uint32_t tame_expression(struct generator *g, const struct type *type, uint32_t depth);
uint32_t condition(struct generator *g, uint32_t depth);
uint32_t input_word(struct generator *g);

// Calls a function with this result, or any if `type` is null. False if none is affordable.
bool try_call(struct generator *g, const struct type *type, uint32_t depth, struct value *result);

uint32_t integer_operation(struct generator *g, const struct type *type, uint32_t depth);
uint32_t integer_comparison(struct generator *g, const struct type *type, uint32_t depth);
uint32_t convert_integer(struct generator *g, struct value value, const struct type *type);

struct value float_operation(struct generator *g, const struct type *type, uint32_t depth);
struct value matrix_operation(struct generator *g, const struct type *type, uint32_t depth);
uint32_t float_comparison(struct generator *g, const struct type *type, uint32_t depth);
uint32_t float_from_integer(struct generator *g, uint32_t integer, const struct type *type);
struct value float_to_integer(struct generator *g, struct value value); // loses nothing
struct value tame(struct generator *g, struct value value);

#define GLSL(g, op, type, ...)                                                                     \
  VALUE((g)->a, SpvOpExtInst, (type)->id, (g)->a->glsl, op, __VA_ARGS__)

// ---- statements.c and loops.c ----

void statement(struct generator *g);
void assignment(struct generator *g);
void return_statement(struct generator *g);
void loop_statement(struct generator *g);

// Up to `count` statements in a scope of their own, which may end in a jump.
void block(struct generator *g, uint32_t count, bool may_jump);

#endif
