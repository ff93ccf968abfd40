// Walks every unit of an ELF file's DWARF, and fills the catalogue. libdwfl finds separate debug
// files, inflates sections and relocates objects. A unit's tables go when it has been read, so
// memory follows the number of different types, not the size of the file.
//
// A struct without a tag takes its name from what uses it: the typedef, `outer.member`, or
// `typeof(variable)`.
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/layout/dwarf_types.h"

struct reader {
  struct type_reader types;
  struct catalogue *catalogue;
  json_t *unit_name;
  bool is_big_endian;
  bool has_dwarf;
  bool has_failed;
  struct error *error;
};

static int64_t byte_offset(Dwarf_Die *member) {
  Dwarf_Attribute location;
  Dwarf_Op *operations = NULL;
  size_t count = 0;
  int64_t offset = die_number(member, DW_AT_data_member_location, -1);
  if (offset >= 0)
    return offset;
  // DWARF 2 has an expression here, and a union's member may have nothing.
  bool is_constant = dwarf_attr(member, DW_AT_data_member_location, &location) &&
                     dwarf_getlocation(&location, &operations, &count) == 0 && count == 1 &&
                     operations->number <= RECORD_MOST_BYTES;
  return is_constant ? (int64_t)operations->number : 0;
}

// Before DWARF 4, a bitfield is placed from the most significant bit of a unit of storage. In a
// packed struct it can reach beyond that unit, and the number is negative.
static int64_t first_bit_of(const struct reader *reader, Dwarf_Die *member,
                            const struct field *field) {
  int64_t bit = die_number(member, DW_AT_data_bit_offset, -1);
  if (bit >= 0)
    return bit;
  bit = byte_offset(member) * 8;
  Dwarf_Attribute attribute;
  Dwarf_Word word = 0;
  if (!dwarf_attr(member, DW_AT_bit_offset, &attribute) || dwarf_formudata(&attribute, &word) != 0)
    return bit;
  int64_t from_top = (int32_t)word;
  int64_t storage = die_number(member, DW_AT_byte_size, field->element_size) * 8;
  bit += reader->is_big_endian ? from_top : storage - from_top - field->bit_size;
  return bit < 0 ? 0 : bit;
}

// A static member is a declaration.
static bool takes_room(Dwarf_Die *child) {
  int tag = dwarf_tag(child);
  return tag == DW_TAG_inheritance ||
         (tag == DW_TAG_member && !dwarf_hasattr(child, DW_AT_declaration));
}

static char *name_of_field(struct reader *reader, Dwarf_Die *member, const struct field *field,
                           struct type_shape *shape, int *anonymous_count) {
  const char *name = dwarf_diename(member);
  if (field->is_base)
    return format_string("%s", qualified_name(&reader->types, &shape->element));
  if (name)
    return format_string("%s", field->is_vtable ? "(vtable pointer)" : name);
  int tag = dwarf_tag(&shape->element);
  const char *kind = tag == DW_TAG_union_type ? "union"
                     : is_aggregate_tag(tag)  ? "struct"
                                              : "field";
  return ++*anonymous_count == 1 ? format_string("(anonymous %s)", kind)
                                 : format_string("(anonymous %s %d)", kind, *anonymous_count);
}

static struct field read_field(struct reader *reader, const struct record *record,
                               Dwarf_Die *member, int *anonymous_count) {
  struct type_shape shape = type_shape_of(&reader->types, member);
  const char *name = dwarf_diename(member);
  struct field field = {
      .bit_size = die_number(member, DW_AT_bit_size, 0),
      .element_size = shape.element_size,
      .count = shape.count,
      .alignment = shape.alignment,
      .declared_alignment = die_alignment(member),
      .is_array = shape.is_array,
      .is_base = dwarf_tag(member) == DW_TAG_inheritance,
      .is_virtual = die_number(member, DW_AT_virtuality, 0) != 0,
      .is_vtable =
          name && strncmp(name, "_vptr", 5) == 0 && dwarf_hasattr(member, DW_AT_artificial),
  };
  field.first_bit = field.is_virtual ? 0 : first_bit_of(reader, member, &field);
  field.name = name_of_field(reader, member, &field, &shape, anonymous_count);
  if (!is_aggregate_tag(dwarf_tag(&shape.element)))
    return field;
  Dwarf_Die *namer = dwarf_diename(&shape.element) ? &shape.element : &shape.last_typedef;
  field.embeds = namer->addr ? format_string("%s", qualified_name(&reader->types, namer))
                             : format_string("%s.%s", record->name, field.name);
  return field;
}

static struct record *read_record(struct reader *reader, Dwarf_Die *die, const char *name,
                                  int depth);

// What is not needed to tell records apart is read once for each, not once for each unit.
static void complete_fields(struct reader *reader, struct record *record, Dwarf_Die *die,
                            int depth) {
  struct field *field = record->fields;
  Dwarf_Die child;
  for (int end = dwarf_child(die, &child); !end; end = dwarf_siblingof(&child, &child)) {
    if (!takes_room(&child))
      continue;
    field->type = field->is_vtable ? format_string("void **") : type_text(&reader->types, &child);
    if (field->embeds) {
      struct type_shape shape = type_shape_of(&reader->types, &child);
      field->embedded = read_record(reader, &shape.element, field->embeds, depth + 1);
    }
    field++;
  }
}

static void note_unit(const struct reader *reader, struct record *record) {
  size_t count = json_array_size(record->units);
  if (count == 0 || json_array_get(record->units, count - 1) != reader->unit_name)
    json_array_append(record->units, reader->unit_name);
}

// Null for a mere declaration, and for a struct whose size is known only at run time.
static struct record *read_record(struct reader *reader, Dwarf_Die *die, const char *name,
                                  int depth) {
  int64_t size = die_number(die, DW_AT_byte_size, -1);
  if (size < 0 || dwarf_hasattr(die, DW_AT_declaration) || depth > RECORD_MOST_DEPTH)
    return NULL;
  struct scope_entry *entry = scope_entry_of(&reader->types, die);
  if (entry && entry->record && strcmp(entry->record->name, name) == 0)
    return entry->record;
  int tag = dwarf_tag(die);
  struct record *record = allocate(1, sizeof *record);
  record->name = format_string("%s", name);
  record->kind = tag == DW_TAG_union_type ? "union" : tag == DW_TAG_class_type ? "class" : "struct";
  record->size = size;
  record->alignment = die_alignment(die);
  int anonymous_count = 0;
  Dwarf_Die child;
  for (int end = dwarf_child(die, &child); !end; end = dwarf_siblingof(&child, &child)) {
    if (!takes_room(&child))
      continue;
    record->fields = grow(record->fields, record->field_count, sizeof *record->fields);
    record->fields[record->field_count++] = read_field(reader, record, &child, &anonymous_count);
  }
  size_t known = reader->catalogue->count;
  record = catalogue_add(reader->catalogue, record);
  note_unit(reader, record);
  if (entry)
    entry->record = record;
  if (reader->catalogue->count > known)
    complete_fields(reader, record, die, depth);
  return record;
}

static bool is_untagged(Dwarf_Die *type) {
  return is_aggregate_tag(dwarf_tag(type)) && !dwarf_diename(type);
}

// Reads the untagged struct that a typedef or a variable has, or points to, as its type.
static void read_untagged(struct reader *reader, Dwarf_Die *user) {
  struct type_shape shape = type_shape_of(&reader->types, user);
  bool is_pointer = dwarf_tag(&shape.element) == DW_TAG_pointer_type;
  if (is_pointer && !shape.last_typedef.addr)
    shape = type_shape_of(&reader->types, &shape.element);
  if (shape.last_typedef.addr || !is_untagged(&shape.element) || !dwarf_diename(user))
    return;
  const char *own = qualified_name(&reader->types, user);
  bool is_typedef = dwarf_tag(user) == DW_TAG_typedef;
  char *name = is_typedef && !is_pointer && !shape.is_array
                   ? format_string("%s", own)
                   : format_string("typeof(%s%s)", is_pointer || shape.is_array ? "*" : "", own);
  struct record *record = read_record(reader, &shape.element, name, 0);
  if (record && is_typedef && !is_pointer && die_alignment(user) > record->alignment)
    record->alignment = die_alignment(user);
  free(name);
}

// A typedef outlasts a change of tag. Those within classes and functions, of which templates make
// thousands, are left out.
static void read_typedef(struct reader *reader, const struct scope_table *table,
                         struct scope_entry *entry) {
  if (entry->parent >= 0 && dwarf_tag(&table->entries[entry->parent].die) != DW_TAG_namespace)
    return;
  struct type_shape shape = type_shape_of(&reader->types, &entry->die);
  Dwarf_Die *type = &shape.element;
  if (shape.is_array || !is_aggregate_tag(dwarf_tag(type)) || !dwarf_diename(type))
    return;
  struct record *record = read_record(reader, type, qualified_name(&reader->types, type), 0);
  const char *name = qualified_name(&reader->types, &entry->die);
  if (!record || strcmp(name, record->name) == 0)
    return;
  if (!record->typedefs)
    record->typedefs = must(json_object());
  json_object_set_new(record->typedefs, name, json_true());
}

static void read_table(struct reader *reader, struct scope_table *table, int depth) {
  table->was_visited = true;
  for (size_t i = 0; i < table->count && !reader->types.fault; i++) {
    Dwarf_Die *die = &table->entries[i].die;
    int tag = dwarf_tag(die);
    Dwarf_Die imported;
    if (tag == DW_TAG_typedef || tag == DW_TAG_variable) {
      read_untagged(reader, die);
      if (tag == DW_TAG_typedef)
        read_typedef(reader, table, &table->entries[i]);
    } else if (is_aggregate_tag(tag) && dwarf_hasattr(die, DW_AT_byte_size) && dwarf_diename(die)) {
      read_record(reader, die, qualified_name(&reader->types, die), 0);
    } else if (tag == DW_TAG_imported_unit && depth < RECORD_MOST_DEPTH &&
               die_follow(&reader->types, die, DW_AT_import, &imported)) {
      struct scope_table *part = scope_table_of(&reader->types, &imported);
      if (!part->was_visited)
        read_table(reader, part, depth + 1);
    }
  }
}

static void read_unit(struct reader *reader, Dwarf_Die *root) {
  const char *path = dwarf_diename(root);
  json_t *holder = must(json_object());
  set_text(holder, "name", path ? path : "(shared)");
  reader->unit_name = json_object_get(holder, "name");
  struct scope_table *table = reader->types.current = scope_table_of(&reader->types, root);
  if (!table->was_visited)
    read_table(reader, table, 0);
  reader->types.current = NULL;
  scope_table_release(&reader->types, table);
  json_decref(holder);
}

static bool refuse_skeleton(struct reader *reader, Dwarf_Die *skeleton) {
  Dwarf_Attribute name;
  const char *file =
      dwarf_attr(skeleton, DW_AT_dwo_name, &name) || dwarf_attr(skeleton, DW_AT_GNU_dwo_name, &name)
          ? dwarf_formstring(&name)
          : NULL;
  return FAIL_WITH(
      reader->error,
      "it has split DWARF, and %s is missing, is from another build or holds type "
      "units; keep the .dwo files (a .dwp is not read), or build without -gsplit-dwarf",
      file ? file : "a .dwo file");
}

static bool read_units(struct reader *reader, Dwarf *dwarf, bool is_split) {
  Dwarf_CU *unit = NULL;
  uint8_t kind = 0;
  Dwarf_Die root;
  Dwarf_Die split;
  int status = 0;
  while (!reader->types.fault &&
         (status = dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &root, &split)) == 0) {
    if (!root.addr)
      return FAIL_WITH(reader->error, "a unit is damaged, or of a DWARF version after 5");
    if (!is_split && (kind == DW_UT_split_compile || kind == DW_UT_split_type))
      return FAIL_WITH(reader->error,
                       "it is a part of split DWARF; give the program or the object");
    if (kind == DW_UT_skeleton && !is_split) {
      if (!split.addr)
        return refuse_skeleton(reader, &root);
      if (!read_units(reader, dwarf_cu_getdwarf(split.cu), true))
        return false;
    } else if (dwarf_tag(&root) != DW_TAG_partial_unit) { // those are read where they are imported
      read_unit(reader, &root);
    }
  }
  if (reader->types.fault)
    return FAIL_WITH(reader->error, "%s", reader->types.fault);
  return status > 0 || FAIL_WITH(reader->error, "its DWARF is damaged: %s", dwarf_errmsg(-1));
}

// An archive has a module for each object.
static int read_module(Dwfl_Module *module, void **unused, const char *name, Dwarf_Addr start,
                       void *argument) {
  (void)unused, (void)name, (void)start;
  struct reader *reader = argument;
  Dwarf_Addr bias = 0;
  GElf_Ehdr header;
  Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
  if (!dwarf || !gelf_getehdr(dwarf_getelf(dwarf), &header)) {
    error_format(reader->error,
                 "no debug information (%s); give a whole file, built with -g and not stripped",
                 dwfl_errmsg(-1));
    return DWARF_CB_OK;
  }
  reader->has_dwarf = true;
  reader->is_big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
  reader->types.pointer_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
  reader->types.scalar_alignment = header.e_machine == EM_386 ? 4 : 8;
  reader->catalogue->pointer_size = reader->types.pointer_size;
  reader->has_failed = !read_units(reader, dwarf, false);
  type_reader_free(&reader->types);
  return reader->has_failed ? DWARF_CB_ABORT : DWARF_CB_OK;
}

static bool read_file(struct reader *reader, Dwfl *session, const char *elf) {
  struct stat status;
  if (stat(elf, &status) != 0 || access(elf, R_OK) != 0)
    return FAIL_WITH(reader->error, "%s", strerror(errno));
  if (!S_ISREG(status.st_mode))
    return FAIL_WITH(reader->error, "not a regular file; give a program, a library or an object");
  if (!dwfl_report_offline(session, elf, elf, -1) || dwfl_report_end(session, NULL, NULL) != 0)
    return FAIL_WITH(reader->error, "not an ELF file, or a damaged one (%s)", dwfl_errmsg(-1));
  error_format(reader->error, "it holds no objects");
  dwfl_getmodules(session, read_module, reader, 0);
  if (!reader->has_dwarf || reader->has_failed)
    return false;
  return reader->catalogue->count > 0 ||
         FAIL_WITH(reader->error, "its debug information describes no struct; -g1 and "
                                  "-gline-tables-only leave types out, so build it with -g");
}

bool catalogue_read(struct catalogue *catalogue, const char *elf, struct error *error) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                           .section_address = dwfl_offline_section_address};
  unsetenv("DEBUGINFOD_URLS"); // or libdwfl would ask a server about the user's file
  struct reader reader = {.catalogue = catalogue, .error = error};
  Dwfl *session = must(dwfl_begin(&callbacks));
  bool good = read_file(&reader, session, elf) || FAIL_WITH(error, "%s: %s", elf, error->text);
  dwfl_end(session);
  return good;
}
