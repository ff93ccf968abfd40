// Names in scope, access chains into variables, and the checksum that makes values observable.
#include "shaders/generate/generator.h"

// Aggregates nest, and a matrix in the innermost has two levels. A buffer adds its own path.
enum { MAX_CHAIN = MAX_AGGREGATES + 8 };

void add_name(struct generator *g, struct name name) {
  if (g->context.name_count < MAX_NAMES)
    g->names[g->context.name_count++] = name;
}

struct name new_local(struct generator *g, const struct type *type, uint32_t initial) {
  uint32_t id = asm_variable(g->a, SpvStorageClassFunction, type->id, initial);
  bool small_floats = type->shape <= SHAPE_MATRIX && type->kind == KIND_FLOAT && type->width == 32;
  if (small_floats && sometimes(g, WITH_RELAXED, 2))
    DECORATE(g->a, id, SpvDecorationRelaxedPrecision);
  return (struct name){id, type, .is_variable = true, .storage = SpvStorageClassFunction};
}

static bool contains(const struct type *whole, const struct type *type) {
  if (whole == type || !type)
    return true;
  uint32_t distinct = whole->shape == SHAPE_STRUCT ? whole->length : whole->shape != SHAPE_SCALAR;
  for (uint32_t i = 0; i < distinct; i++)
    if (contains(whole->parts[i], type))
      return true;
  return false;
}

// Half of the searches start among the latest names, so that results feed one another.
const struct name *find_name(struct generator *g, const struct type *type, bool variable,
                             bool writable) {
  uint32_t count = g->context.name_count;
  uint32_t skipped = below(g, count > 4 && one_in(g, 2) ? 4 : count);
  for (uint32_t i = 0; i < count; i++) {
    const struct name *name = &g->names[count - 1 - (skipped + i) % count];
    if (name->is_variable == variable && !(writable && name->read_only) &&
        contains(name->type, type))
      return name;
  }
  return NULL;
}

static uint32_t part_containing(struct generator *g, const struct type *whole,
                                const struct type *type) {
  uint32_t part = below(g, whole->length);
  while (!contains(whole->parts[part], type))
    part = (part + 1) % whole->length;
  return part;
}

uint32_t index_below(struct generator *g, uint32_t length, uint32_t depth) {
  for (uint32_t i = g->context.name_count; i--;) {
    const struct name *name = &g->names[i];
    if (name->bound && name->bound <= length && !one_in(g, 4))
      return name->is_variable ? load(g, (struct place){name->id, name->type}) : name->id;
  }
  uint32_t index = expression(g, g->u32, depth).id;
  uint32_t last = asm_u32(g->a, length - 1);
  if (one_in(g, 6))
    return GLSL(g, GLSLstd450UMin, g->u32, index, last);
  if (length & (length - 1))
    return VALUE(g->a, SpvOpUMod, g->u32->id, index, asm_u32(g->a, length));
  return VALUE(g->a, SpvOpBitwiseAnd, g->u32->id, index, last);
}

// A buffer's aggregates have layouts, which values and other variables may not share.
static bool may_stop_at(const struct name *variable, const struct type *type) {
  return is_numeric(type) || (variable->storage != SpvStorageClassStorageBuffer &&
                              variable->storage != SpvStorageClassUniform);
}

static uint32_t access_chain(struct generator *g, const struct name *variable,
                             const struct type *type, const uint32_t *chain, uint32_t length) {
  if (length == 1)
    return chain[0];
  return asm_result(g->a, SECTION_BODY, SpvOpAccessChain,
                    asm_pointer(g->a, variable->storage, type->id), chain, length);
}

struct place place_in(struct generator *g, const struct name *variable, const struct type *type,
                      uint32_t depth) {
  uint32_t chain[MAX_CHAIN] = {variable->id, variable->path[0], variable->path[1]};
  uint32_t length = 1 + variable->path_length;
  const struct type *at = variable->type;
  while (at != type && at->shape != SHAPE_SCALAR) {
    if (!type && may_stop_at(variable, at) && one_in(g, is_numeric(at) ? 2 : 4))
      break;
    if (one_in(g, 8)) {
      chain[0] = access_chain(g, variable, at, chain, length);
      length = 1;
    }
    uint32_t part = part_containing(g, at, type);
    bool dynamic = depth && at->shape != SHAPE_STRUCT &&
                   sometimes(g, WITH_DYNAMIC_INDICES, at->shape == SHAPE_ARRAY ? 2 : 6);
    chain[length++] = dynamic ? index_below(g, at->length, depth - 1) : asm_u32(g->a, part);
    at = at->parts[part];
  }
  return (struct place){access_chain(g, variable, at, chain, length), at};
}

uint32_t load(struct generator *g, struct place place) {
  return VALUE(g->a, SpvOpLoad, place.type->id, place.pointer);
}

uint32_t extract_from(struct generator *g, uint32_t id, const struct type *whole,
                      const struct type *type) {
  uint32_t operands[MAX_CHAIN] = {id};
  uint32_t count = 1;
  for (; whole != type; whole = whole->parts[operands[count++]])
    operands[count] = part_containing(g, whole, type);
  if (count == 1)
    return id;
  return asm_result(g->a, SECTION_BODY, SpvOpCompositeExtract, type->id, operands, count);
}

// ---- Observing ----

// For a fixed word this permutes the checksums, so a difference is never lost again.
static uint32_t mix(struct generator *g, uint32_t checksum, uint32_t word) {
  if (!checksum)
    return word;
  uint32_t scaled = VALUE(g->a, SpvOpIMul, g->u32->id, checksum, asm_u32(g->a, 0x01000193));
  return VALUE(g->a, one_in(g, 2) ? SpvOpIAdd : SpvOpBitwiseXor, g->u32->id, scaled, word);
}

static uint32_t digest_scalar(struct generator *g, struct value value) {
  struct assembler *a = g->a;
  if (value.type->kind == KIND_BOOL)
    return VALUE(a, SpvOpSelect, g->u32->id, value.id, asm_u32(a, 1), asm_u32(a, 0));
  if (value.type->kind == KIND_FLOAT)
    value = float_to_integer(g, value);
  uint32_t low = convert_integer(g, value, g->u32);
  if (value.type->width < 64)
    return low;
  value.id = VALUE(a, SpvOpShiftRightLogical, value.type->id, value.id, asm_u32(a, 32));
  return mix(g, low, convert_integer(g, value, g->u32));
}

// Now and then a part stays unused, or nothing could ever be found dead.
static bool skips_part(struct generator *g, uint32_t digest_so_far) {
  return digest_so_far && one_in(g, 6);
}

static uint32_t digest(struct generator *g, struct value value) {
  if (value.type->shape == SHAPE_SCALAR)
    return digest_scalar(g, value);
  uint32_t word = 0;
  for (uint32_t i = value.type->length; i--;) {
    if (skips_part(g, word))
      continue;
    struct value part = {.type = value.type->parts[i], .range = value.range};
    part.id = VALUE(g->a, SpvOpCompositeExtract, part.type->id, value.id, i);
    word = mix(g, word, digest(g, part));
  }
  return word;
}

static uint32_t digest_place(struct generator *g, const struct name *variable, struct place place) {
  if (is_numeric(place.type) || one_in(g, 4))
    return digest(g, (struct value){load(g, place), place.type, TAME});
  uint32_t word = 0;
  for (uint32_t i = 0; i < place.type->length; i++) {
    if (skips_part(g, word))
      continue;
    struct place part = {.type = place.type->parts[i]};
    part.pointer = access_chain(g, variable, part.type, WORDS(place.pointer, asm_u32(g->a, i)));
    word = mix(g, word, digest_place(g, variable, part));
  }
  return word;
}

static void add_to_sink(struct generator *g, uint32_t word) {
  struct place sink = place_in(g, &g->sink, g->u32, 0);
  uint32_t mixed = mix(g, load(g, sink), word);
  EMIT(g->a, SpvOpStore, sink.pointer, mixed);
}

void observe(struct generator *g, struct value value) {
  add_to_sink(g, digest(g, value));
}

void observe_name(struct generator *g, const struct name *name) {
  if (name->is_variable)
    add_to_sink(g, digest_place(g, name, place_in(g, name, name->type, 0)));
  else
    observe(g, (struct value){name->id, name->type, TAME});
}
