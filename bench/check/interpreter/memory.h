// What pointers point at.
//
// A pointer is one cell: an object's number in the high word, and an offset in the low one. An
// object is a row of cells, where the layout is the implementation's business, or a range of bytes,
// where decorations give it. The first objects are the workload's memories, so a physical address
// is such a pointer as it stands.
#ifndef BENCH_CHECK_INTERPRETER_MEMORY_H
#define BENCH_CHECK_INTERPRETER_MEMORY_H

#include "bench/check/interpreter/machine.h"

// A matrix's layout is a decoration of the member that holds it, so pointers carry it down from
// there. In a pointer to a column of a row-major matrix, it still gives the components' stride.
enum { MATRIX_ROW_MAJOR = 1, MATRIX_STRIDE_SHIFT = 1 };

enum { SCOPE_WORKGROUP = 2, SCOPE_SUBGROUP = 3 }; // SPIR-V's numbers

// Who last touched each place of a memory that invocations share; see races.c.
struct history {
  struct access **pages; // null: races are not looked for
  size_t places;
};

// Bytes with what the interpreter knows of them.
struct byte_memory {
  struct result *result;
  uint8_t *states; // null until the first write; see bytes.c
  struct history history;
};

struct object {
  uint32_t size;   // in cells or bytes
  uint32_t stride; // cells from lane to lane; 0 if they share it
  struct cell *cells;
  struct history history; // of shared cells
  struct byte_memory *bytes;
  uint32_t base; // where in `bytes` it starts
  bool addressable;
  uint32_t siblings; // how many elements of its descriptor array there are from it on
  sn_value variable;
};

struct objects SN_VECTOR(struct object);

struct memories {
  struct objects objects;
  struct byte_memory *of_workload;
  struct byte_memory *workgroup; // that which all Workgroup blocks overlay
  bool explicit_workgroup;

  // What orders accesses; see races.c.
  bool watches_races;
  uint32_t now;
  uint32_t workgroup_barrier;
  uint32_t *subgroup_barriers;
  uint32_t fence;
  uint32_t published;
};

static inline struct cell pointer_to(uint32_t object, uint32_t offset) {
  return cell_of((uint64_t)object << 32 | offset, 0);
}

static inline uint32_t scalar_bytes(sn_shape shape) {
  return sn_shape_is_bool(shape) ? 4 : scalar_width(shape) / 8;
}

// ---- Objects and variables (objects.c) ----

void memory_init(struct machine *vm);
// Gives the variables that belong to a batch their first values again.
void memory_begin_batch(struct machine *vm);
// Makes a variable's object, and returns the pointer to it.
struct cell memory_add_variable(struct machine *vm, sn_value variable);
// Makes a function's variable undefined in the active lanes.
void memory_forget_local(struct machine *vm, sn_value variable);

// Does this pointer count in bytes, rather than cells?
bool memory_is_explicit(const struct machine *vm, sn_value pointer);

// ---- Pointer arithmetic (derefs.c) ----

// From one element of an array, matrix or vector to the next, in bytes.
uint32_t element_stride(const struct type *type, uint32_t matrix_layout);
// The layout that goes with an element.
uint32_t element_layout(const struct type *type, uint32_t matrix_layout);
// Moves a pointer by `index` times `stride`, and marks it if it leaves its object.
struct cell pointer_advanced(struct cell pointer, int64_t index, uint64_t stride);

// ---- Loads and stores (access.c) ----

// A scalar of a type with an explicit layout.
struct leaf {
  uint32_t offset;
  sn_shape shape;
};

// How to reach values through one pointer source.
struct route {
  const struct type *pointee;
  bool explicit;
  bool physical;
  uint32_t alignment;  // that an address must have
  struct leaf *leaves; // for the matrix layout last seen
  uint32_t matrix_layout;
  uint64_t extent;
};

struct route route_through(struct machine *vm, sn_value pointer);
void memory_load(struct machine *vm, struct route *route, uint32_t lane, struct cell pointer,
                 struct cell *out);
void memory_store(struct machine *vm, struct route *route, uint32_t lane, struct cell pointer,
                  const struct cell *value);

// ---- Scalars in bytes (bytes.c) ----

// These check nothing, and know nothing of races.
struct cell bytes_read(const struct byte_memory *memory, size_t offset, uint32_t size);
void bytes_write(struct machine *vm, struct byte_memory *memory, size_t offset, uint32_t size,
                 struct cell cell, enum mark kind);
// Makes them all undefined, or all zero.
void bytes_reset(struct machine *vm, struct byte_memory *memory, bool zeroed);

// As the first two, by a lane that may be racing with others.
struct cell bytes_load(struct machine *vm, uint32_t lane, struct byte_memory *memory, size_t offset,
                       uint32_t size);
void bytes_store(struct machine *vm, uint32_t lane, struct byte_memory *memory, size_t offset,
                 uint32_t size, struct cell cell, enum mark kind);

// How a scalar of this shape is compared.
enum mark mark_of_shape(sn_shape shape);
// Writes a cell into an outcome.
void result_write(struct result *result, size_t offset, uint32_t size, struct cell cell,
                  enum mark kind);

// ---- Races (races.c) ----

void history_init(struct machine *vm, struct history *history, size_t places);
void history_clear(struct history *history);

// Notes a read. Returns CELL_DOUBTFUL if what it sees depends on the order of invocations.
uint32_t history_read(struct machine *vm, struct history *history, size_t place, uint32_t lane);
// Notes that `value` replaces `old`. Returns what the place holds then, in any order.
struct cell history_write(struct machine *vm, struct history *history, size_t place, uint32_t lane,
                          struct cell old, struct cell value);
// Notes an atomic access. history_contended then tells whether its place is, after all the lanes of
// the instruction have been noted.
void history_atomic(struct machine *vm, struct history *history, size_t place, uint32_t lane,
                    bool writes);
bool history_contended(struct machine *vm, struct history *history, size_t place, uint32_t lane);
// An atomic with memory semantics orders as a memory barrier does.
void history_fence(struct machine *vm);

#endif
