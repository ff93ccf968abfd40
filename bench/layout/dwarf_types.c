// Names and shapes of types. Every walk along references is bounded, since damage can close a loop.
#include "bench/layout/dwarf_types.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINKS = 64, MOST_NESTING = 1024, MOST_SPELLING_STEPS = 256 };

bool is_aggregate_tag(int tag) {
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

int64_t die_number(Dwarf_Die *die, unsigned attribute, int64_t absent) {
  Dwarf_Attribute found;
  Dwarf_Word value = 0;
  if (!dwarf_attr(die, attribute, &found) || dwarf_formudata(&found, &value) != 0)
    return absent;
  return value <= RECORD_MOST_BYTES ? (int64_t)value : absent;
}

int64_t die_alignment(Dwarf_Die *die) {
  int64_t alignment = die_number(die, DW_AT_alignment, 0);
  return alignment & -alignment;
}

bool die_follow(struct type_reader *reader, Dwarf_Die *die, unsigned attribute, Dwarf_Die *target) {
  Dwarf_Attribute found;
  if (!dwarf_attr(die, attribute, &found))
    return false;
  if (dwarf_formref_die(&found, target) &&
      (!dwarf_attr(target, DW_AT_signature, &found) || dwarf_formref_die(&found, target)))
    return true;
  unsigned form = dwarf_whatform(&found);
  if (!reader->fault)
    reader->fault = form == DW_FORM_ref_sig8
                        ? "a type unit is out of reach; give the linked program, or build without "
                          "-fdebug-types-section"
                    : form == DW_FORM_GNU_ref_alt
                        ? "its types are in a shared dwz file (.gnu_debugaltlink) that is missing"
                        : "its DWARF is damaged: a reference leads nowhere";
  return false;
}

static void list_children(struct type_reader *reader, struct scope_table *table, Dwarf_Die *die,
                          ptrdiff_t parent, int depth) {
  Dwarf_Die child;
  int status = depth < MOST_NESTING ? dwarf_child(die, &child) : -1;
  for (; status == 0; status = dwarf_siblingof(&child, &child)) {
    int tag = dwarf_tag(&child);
    bool is_scope = is_aggregate_tag(tag) || tag == DW_TAG_namespace || tag == DW_TAG_module ||
                    (tag == DW_TAG_subprogram && !dwarf_hasattr(&child, DW_AT_declaration));
    if (is_scope || tag == DW_TAG_typedef || tag == DW_TAG_enumeration_type ||
        tag == DW_TAG_imported_unit || tag == DW_TAG_variable ||
        (tag == DW_TAG_subprogram && table->is_cplusplus)) {
      table->entries = grow(table->entries, table->count, sizeof *table->entries);
      table->entries[table->count++] = (struct scope_entry){.die = child, .parent = parent};
    }
    // A type unit repeats the function around a local type as a declaration.
    if (is_scope || (tag == DW_TAG_subprogram && table->is_cplusplus))
      list_children(reader, table, &child, (ptrdiff_t)table->count - 1, depth + 1);
    else if (tag == DW_TAG_lexical_block)
      list_children(reader, table, &child, parent, depth + 1);
  }
  if (status < 0 && !reader->fault)
    reader->fault = "its DWARF is damaged: a unit cannot be read to its end";
}

static int compare_tables(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const struct scope_table *)left)->unit;
  uintptr_t b = (uintptr_t)((const struct scope_table *)right)->unit;
  return (a > b) - (a < b);
}

struct scope_table *scope_table_of(struct type_reader *reader, Dwarf_Die *die) {
  if (reader->current && reader->current->unit == die->cu)
    return reader->current;
  struct scope_table **found =
      tfind(&(struct scope_table){.unit = die->cu}, &reader->tables, compare_tables);
  struct scope_table *table = found ? *found : allocate(1, sizeof *table);
  table->is_shared |= reader->current != NULL;
  Dwarf_Die root;
  if (found)
    return table;
  table->unit = die->cu;
  must(tsearch(table, &reader->tables, compare_tables));
  if (dwarf_diecu(die, &root, NULL, NULL)) {
    int language = dwarf_srclang(&root);
    table->is_cplusplus = language != DW_LANG_C89 && language != DW_LANG_C &&
                          language != DW_LANG_C99 && language != DW_LANG_C11;
    list_children(reader, table, &root, -1, 0);
  }
  return table;
}

static void free_table(void *item) {
  struct scope_table *table = item;
  for (size_t i = 0; i < table->count; i++)
    free(table->entries[i].name);
  free(table->entries);
  free(table);
}

void scope_table_release(struct type_reader *reader, struct scope_table *table) {
  if (table->is_shared)
    return;
  tdelete(table, &reader->tables, compare_tables);
  free_table(table);
}

void type_reader_free(struct type_reader *reader) {
  tdestroy(reader->tables, free_table);
  reader->tables = NULL;
}

static int compare_entries(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const struct scope_entry *)left)->die.addr;
  uintptr_t b = (uintptr_t)((const struct scope_entry *)right)->die.addr;
  return (a > b) - (a < b);
}

struct scope_entry *scope_entry_of(struct type_reader *reader, Dwarf_Die *die) {
  const struct scope_table *table = scope_table_of(reader, die);
  struct scope_entry key = {.die = *die};
  return table->count ? bsearch(&key, table->entries, table->count, sizeof key, compare_entries)
                      : NULL;
}

static const char *name_within(struct type_reader *reader, Dwarf_Die *die, int depth) {
  struct scope_entry *entry = scope_entry_of(reader, die);
  const char *own = dwarf_diename(die);
  if (!own)
    own = dwarf_tag(die) == DW_TAG_namespace ? "(anonymous namespace)" : "(anonymous)";
  if (!entry || depth > MOST_LINKS)
    return own;
  if (entry->name)
    return entry->name;
  struct scope_table *table = scope_table_of(reader, die);
  Dwarf_Die *parent = entry->parent < 0 ? NULL : &table->entries[entry->parent].die;
  // In C, a struct within a struct belongs to the scope around both.
  if (parent && !table->is_cplusplus && is_aggregate_tag(dwarf_tag(parent)))
    parent = NULL;
  Dwarf_Die origin;
  char *name = NULL;
  if (die_follow(reader, die, DW_AT_specification, &origin) ||
      die_follow(reader, die, DW_AT_abstract_origin, &origin) ||
      (!dwarf_diename(die) && die_follow(reader, die, DW_AT_signature, &origin)))
    name = format_string("%s", name_within(reader, &origin, depth + 1));
  else
    name = format_string("%s%s%s%s", parent ? name_within(reader, parent, depth + 1) : "",
                         parent ? "::" : "", own, dwarf_tag(die) == DW_TAG_subprogram ? "()" : "");
  free(entry->name);
  entry->name = name;
  return name;
}

const char *qualified_name(struct type_reader *reader, Dwarf_Die *die) {
  return name_within(reader, die, 0);
}

// The length of one dimension; 0 if it has no constant one.
static int64_t length_of(Dwarf_Die *subrange) {
  int64_t last = die_number(subrange, DW_AT_upper_bound, -1);
  if (last == UINT32_MAX) // a 32-bit compiler's -1
    last = -1;
  return die_number(subrange, DW_AT_count, last + 1);
}

struct spelling {
  struct type_reader *reader;
  int steps;
};

static char *spell(struct spelling *spelling, Dwarf_Die *owner, char *declarator);

// Frees `middle`.
static char *wrap(const char *before, char *middle, const char *after) {
  char *text = format_string("%s%s%s", before, middle, after);
  free(middle);
  return text;
}

// Adds an array's bounds or a function's parameters.
static char *add_suffix(struct spelling *spelling, Dwarf_Die *type, char *declarator) {
  bool is_function = dwarf_tag(type) == DW_TAG_subroutine_type;
  if (*declarator && *declarator != '[')
    declarator = wrap("(", declarator, ")");
  const char *separator = "(";
  Dwarf_Die child;
  for (int end = dwarf_child(type, &child); !end; end = dwarf_siblingof(&child, &child)) {
    if (dwarf_hasattr(&child, DW_AT_artificial))
      continue;
    char *part = NULL;
    if (!is_function)
      part = length_of(&child) ? format_string("[%lld]", (long long)length_of(&child))
                               : format_string("[]");
    else if (dwarf_tag(&child) == DW_TAG_formal_parameter)
      part = wrap(separator, spell(spelling, &child, format_string("%s", "")), "");
    else
      part = format_string("%s...", separator);
    declarator = wrap("", declarator, part);
    separator = ", ";
    free(part);
  }
  return is_function ? wrap("", declarator, *separator == '(' ? "()" : ")") : declarator;
}

static char *add_name(const char *name, char *declarator) {
  return wrap(name, wrap(*declarator && *declarator != '[' ? " " : "", declarator, ""), "");
}

static char *add_qualifier(struct spelling *spelling, Dwarf_Die *type, const char *word,
                           char *declarator) {
  Dwarf_Die inner;
  if (die_follow(spelling->reader, type, DW_AT_type, &inner) &&
      dwarf_tag(&inner) == DW_TAG_pointer_type)
    return spell(spelling, type, add_name(word, declarator));
  char *text = spell(spelling, type, declarator);
  // gcc qualifies both an array and its elements.
  bool has_it = strncmp(text, word, strlen(word)) == 0 && text[strlen(word)] == ' ';
  return has_it ? text : add_name(word, text);
}

// Takes over `declarator`, the part of the type that has been spelled so far.
static char *spell(struct spelling *spelling, Dwarf_Die *owner, char *declarator) {
  struct type_reader *reader = spelling->reader;
  Dwarf_Die type;
  Dwarf_Die holder;
  if (++spelling->steps > MOST_SPELLING_STEPS)
    return add_name("...", declarator);
  if (!die_follow(reader, owner, DW_AT_type, &type))
    return add_name("void", declarator);
  int tag = dwarf_tag(&type);
  switch (tag) {
  case DW_TAG_pointer_type:
    return spell(spelling, &type, wrap("*", declarator, ""));
  case DW_TAG_reference_type:
    return spell(spelling, &type, wrap("&", declarator, ""));
  case DW_TAG_rvalue_reference_type:
    return spell(spelling, &type, wrap("&&", declarator, ""));
  case DW_TAG_ptr_to_member_type:
    declarator = wrap("::*", declarator, "");
    if (die_follow(reader, &type, DW_AT_containing_type, &holder))
      declarator = wrap(qualified_name(reader, &holder), declarator, "");
    return spell(spelling, &type, declarator);
  case DW_TAG_array_type:
  case DW_TAG_subroutine_type:
    return spell(spelling, &type, add_suffix(spelling, &type, declarator));
  case DW_TAG_const_type:
    return add_qualifier(spelling, &type, "const", declarator);
  case DW_TAG_volatile_type:
    return add_qualifier(spelling, &type, "volatile", declarator);
  case DW_TAG_atomic_type:
    return add_qualifier(spelling, &type, "_Atomic", declarator);
  case DW_TAG_restrict_type:
    return spell(spelling, &type, declarator);
  default:
    break;
  }
  char *text = add_name(qualified_name(reader, &type), declarator);
  if (dwarf_diename(&type) && scope_table_of(reader, &type)->is_cplusplus)
    return text;
  return wrap(tag == DW_TAG_union_type         ? "union "
              : tag == DW_TAG_enumeration_type ? "enum "
              : is_aggregate_tag(tag)          ? "struct "
                                               : "",
              text, "");
}

char *type_text(struct type_reader *reader, Dwarf_Die *owner) {
  return spell(&(struct spelling){.reader = reader}, owner, format_string("%s", ""));
}

static int64_t element_count(Dwarf_Die *array) {
  int64_t count = 1;
  Dwarf_Die child;
  for (int end = dwarf_child(array, &child); !end; end = dwarf_siblingof(&child, &child))
    count = bounded_product(count, length_of(&child));
  return count;
}

static int64_t size_of_element(struct type_reader *reader, Dwarf_Die *type) {
  int tag = dwarf_tag(type);
  Dwarf_Die inner;
  bool has_inner = tag != DW_TAG_pointer_type && die_follow(reader, type, DW_AT_type, &inner) &&
                   dwarf_peel_type(&inner, &inner) == 0;
  int64_t implied = reader->pointer_size;
  if (is_aggregate_tag(tag) && dwarf_hasattr(type, DW_AT_declaration))
    return -1;
  if (is_aggregate_tag(tag))
    implied = -1;
  else if (tag == DW_TAG_enumeration_type)
    implied = has_inner ? die_number(&inner, DW_AT_byte_size, -1) : -1;
  else if (tag == DW_TAG_array_type && has_inner)
    implied = bounded_product(element_count(type), die_number(&inner, DW_AT_byte_size, 1));
  else if (tag == DW_TAG_ptr_to_member_type && has_inner &&
           dwarf_tag(&inner) == DW_TAG_subroutine_type)
    implied *= 2;
  return die_number(type, DW_AT_byte_size, implied);
}

static int64_t natural_alignment(const struct type_reader *reader, Dwarf_Die *type, int64_t size) {
  int tag = dwarf_tag(type);
  if (size <= 0 || is_aggregate_tag(tag))
    return 1;
  if (tag == DW_TAG_ptr_to_member_type)
    return reader->pointer_size;
  if (die_number(type, DW_AT_encoding, 0) == DW_ATE_complex_float && size > 1)
    size /= 2;
  size &= -size;
  return size < 16 && size > reader->scalar_alignment && tag != DW_TAG_array_type
             ? reader->scalar_alignment
             : size;
}

static bool is_transparent(Dwarf_Die *type) {
  int tag = dwarf_tag(type);
  return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
         tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type ||
         (tag == DW_TAG_array_type && !dwarf_hasattr(type, DW_AT_GNU_vector));
}

struct type_shape type_shape_of(struct type_reader *reader, Dwarf_Die *owner) {
  struct type_shape shape = {.element = *owner, .element_size = -1, .count = 1, .alignment = 1};
  Dwarf_Die *type = &shape.element;
  int64_t declared = 0;
  bool is_atomic = false;
  for (int i = 0; i < MOST_LINKS && die_follow(reader, type, DW_AT_type, type); i++) {
    int tag = dwarf_tag(type);
    declared = declared ? declared : die_alignment(type);
    if (!is_transparent(type)) {
      int64_t size = shape.element_size = size_of_element(reader, type);
      shape.alignment = declared ? declared : natural_alignment(reader, type, size);
      if (is_atomic && size > shape.alignment && size <= 16 && (size & -size) == size)
        shape.alignment = size;
      break;
    }
    is_atomic |= tag == DW_TAG_atomic_type;
    if (tag == DW_TAG_typedef)
      shape.last_typedef = *type;
    if (tag == DW_TAG_array_type) {
      shape.count = bounded_product(shape.count, element_count(type));
      shape.is_array = true;
    }
  }
  return shape;
}
