// The words and small rules that the printer and the parser must agree on.
#include "compiler/ir/text_syntax.h"

#include "compiler/base/hash.h"

bool sn_span_is(struct sn_span span, const char *word) {
  for (size_t i = 0; i < span.size; i++) {
    if (!word[i] || sn_lower(span.start[i]) != sn_lower(word[i]))
      return false;
  }
  return !word[span.size];
}

struct sn_span_entry {
  struct sn_span key;
  uint32_t hash;
  uint32_t number;
};

static struct sn_span_entry *find_entry(const struct sn_span_map *map, struct sn_span key,
                                        uint32_t hash) {
  for (uint32_t i = hash;; i++) {
    struct sn_span_entry *entry = &map->entries[i & (map->capacity - 1)];
    if (!entry->key.start || (entry->hash == hash && entry->key.size == key.size &&
                              !memcmp(entry->key.start, key.start, key.size)))
      return entry;
  }
}

static void grow_map(struct sn_env *env, struct sn_span_map *map) {
  struct sn_span_map old = *map;
  map->capacity = SN_MAX(old.capacity * 2, 256);
  map->entries = sn_scratch_zeroed(env, struct sn_span_entry, map->capacity);
  for (uint32_t i = 0; i < old.capacity; i++) {
    if (old.entries[i].key.start)
      *find_entry(map, old.entries[i].key, old.entries[i].hash) = old.entries[i];
  }
}

uint32_t *sn_span_map_at(struct sn_env *env, struct sn_span_map *map, struct sn_span key) {
  if (map->count * 2 >= map->capacity)
    grow_map(env, map);
  uint64_t sum = 0;
  for (size_t i = 0; i < key.size; i++)
    sum = sn_hash_add(sum, (unsigned char)key.start[i]);
  uint32_t hash = sn_hash_finish(sum);
  struct sn_span_entry *entry = find_entry(map, key, hash);
  if (!entry->key.start) {
    *entry = (struct sn_span_entry){key, hash, 0};
    map->count++;
  }
  return &entry->number;
}

const char *sn_flag_word(uint32_t flag) {
  static const char words[][12] = {"relaxed", "exact", "non_uniform", "nsw", "nuw", "in_bounds"};
  _Static_assert((1U << SN_COUNT(words)) - 1 == SN_SEMANTIC_FLAGS, "each flag needs a word");
  return words[__builtin_ctz(flag)];
}

const char *sn_text_signature(sn_opcode op) {
  if (op == SN_OP_IF || op == SN_OP_SWITCH)
    return "i?c+";
  if (op == SN_OP_PHI)
    return "*";
  return sn_op_signature(op) + sn_op_is(op, SN_NOTE);
}

static const struct sn_enumerant hints[] = {
    {SN_KIND_SELECTION_CONTROL, "", 0, "None"},
    {SN_KIND_SELECTION_CONTROL, "", 1, "Flatten"},
    {SN_KIND_SELECTION_CONTROL, "", 2, "DontFlatten"},
    {SN_KIND_FUNCTION_CONTROL, "", 0, "None"},
    {SN_KIND_FUNCTION_CONTROL, "", 1, "Inline"},
    {SN_KIND_FUNCTION_CONTROL, "", 2, "DontInline"},
    {SN_KIND_FUNCTION_CONTROL, "", 4, "Pure"},
    {SN_KIND_FUNCTION_CONTROL, "", 8, "Const"},
};

bool sn_text_kind_is_mask(char kind) {
  return kind == SN_KIND_SELECTION_CONTROL || kind == SN_KIND_FUNCTION_CONTROL ||
         sn_kind_is_mask(kind);
}

const struct sn_enumerant *sn_text_enumerant(char kind, uint32_t value) {
  for (size_t i = 0; i < SN_COUNT(hints); i++) {
    if (hints[i].kind == kind && hints[i].value == value)
      return &hints[i];
  }
  return sn_enumerant_by_value(kind, value);
}

const struct sn_enumerant *sn_text_enumerant_named(char kind, struct sn_span name) {
  for (size_t i = 0; i < SN_COUNT(hints); i++) {
    if (hints[i].kind == kind && sn_span_is(name, hints[i].name))
      return &hints[i];
  }
  return sn_enumerant_by_name(kind, name.start, name.size);
}

const char *sn_type_word(sn_opcode op) {
  if (op == SN_OP_TYPE_POINTER)
    return "ptr";
  return op == SN_OP_TYPE_FUNCTION ? "fn" : sn_op_name(op) + strlen("type_");
}

static const struct scalar_word {
  char word[5];
  uint8_t shape;
} scalar_words[] = {
    {"f32", SN_SHAPE_F32},
    {"u32", SN_SHAPE_U32},
    {"i32", SN_SHAPE_I32},
    {"bool", SN_SHAPE_BOOL},
    {"f16", SN_SHAPE(SN_BASE_FLOAT, 16, 1)},
    {"f64", SN_SHAPE(SN_BASE_FLOAT, 64, 1)},
    {"u8", SN_SHAPE(SN_BASE_UINT, 8, 1)},
    {"u16", SN_SHAPE(SN_BASE_UINT, 16, 1)},
    {"u64", SN_SHAPE(SN_BASE_UINT, 64, 1)},
    {"i8", SN_SHAPE(SN_BASE_SINT, 8, 1)},
    {"i16", SN_SHAPE(SN_BASE_SINT, 16, 1)},
    {"i64", SN_SHAPE(SN_BASE_SINT, 64, 1)},
};

void sn_put_shape(struct sn_text *out, sn_shape shape) {
  for (size_t i = 0; i < SN_COUNT(scalar_words); i++) {
    if (scalar_words[i].shape == sn_shape_scalar(shape))
      sn_text_puts(out, scalar_words[i].word);
  }
  if (sn_shape_components(shape) > 1)
    sn_text_append(out, (char[]){'x', (char)('0' + sn_shape_components(shape))}, 2);
}

sn_shape sn_shape_named(struct sn_span word) {
  uint32_t components = 1;
  if (word.size > 2 && sn_lower(word.start[word.size - 2]) == 'x') {
    components = (uint32_t)(word.start[word.size - 1] - '0');
    if (components < 2 || components > SN_MAX_COMPONENTS)
      return 0;
    word.size -= 2;
  }
  for (size_t i = 0; i < SN_COUNT(scalar_words); i++) {
    if (sn_span_is(word, scalar_words[i].word))
      return sn_shape_resized(scalar_words[i].shape, components);
  }
  return 0;
}

bool sn_is_plain_type(const struct sn_module *m, sn_type type) {
  if (!sn_is_type(m, type) || !sn_components(m, type) || !sn_is_interned(m, type))
    return false;
  if (sn_op(m, type) == SN_OP_TYPE_VECTOR) // its element is a scalar, so this recurses once
    return sn_is_plain_type(m, sn_src_value(m, type, 0));
  return sn_op(m, type) != SN_OP_TYPE_INT || sn_literal(m, type, 1) <= 1;
}

bool sn_holds_number(const struct sn_module *m, sn_opcode op, sn_type type) {
  return (op == SN_OP_CONSTANT || op == SN_OP_SPEC_CONSTANT) && sn_is_plain_type(m, type) &&
         sn_components(m, type) == 1;
}

sn_opcode sn_plain_end(sn_opcode region, bool second_arm) {
  if (region == SN_OP_LOOP)
    return second_arm ? SN_OP_REPEAT : SN_OP_CONTINUE;
  return region == SN_OP_FUNCTION ? SN_OP_RETURN : SN_OP_BREAK;
}

bool sn_is_dead_block(const struct sn_module *m, sn_block block) {
  return !sn_num_preds(m, block) && sn_block_role(m, block) != SN_ROLE_FIRST;
}

struct sn_enclosing sn_enclose(const struct sn_module *m, struct sn_enclosing outer,
                               sn_region region) {
  if (sn_op(m, region) == SN_OP_LOOP)
    outer.loop = outer.either = region;
  if (sn_op(m, region) == SN_OP_SWITCH)
    outer.selection = outer.either = region;
  return outer;
}

sn_region sn_implied_region(struct sn_enclosing enclosing, sn_opcode jump) {
  if (jump == SN_OP_BREAK)
    return enclosing.either;
  return jump == SN_OP_FALLTHROUGH ? enclosing.selection : enclosing.loop;
}
