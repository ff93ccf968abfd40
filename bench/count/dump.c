// One pass over the lines. A cost line belongs to the object, file and function last named, unless
// a `calls=` line precedes it: then it holds the callee's inclusive cost.
#include "bench/count/dump.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/memory.h"

enum { MOST_COLUMNS = 32, MOST_NAMES = 1 << 24 };

// "(7) text" defines a number for a name, and "(7)" uses it. Each kind is numbered apart.
enum name_kind { OBJECT_NAME, FILE_NAME, FUNCTION_NAME, NAME_KINDS };

struct names {
  const char **items;
  size_t capacity;
};

struct reader {
  dump_visitor *visit;
  void *user;
  struct error *error;
  struct names names[NAME_KINDS];
  size_t position_count;
  enum dump_event columns[MOST_COLUMNS]; // EVENT_COUNT for one that is passed over
  size_t column_count;
  bool in_part; // between `events:` and `totals:`
  bool after_call;
  const char *source; // the file of the next cost line
  struct dump_function function;
  int64_t part_costs[EVENT_COUNT];
};

static const char *skip_spaces(const char *text) {
  while (*text == ' ' || *text == '\t')
    text++;
  return text;
}

// Decimal or 0x form. The bound keeps sums far from overflow.
static bool read_number(const char **text, int64_t *number) {
  const char *at = *text;
  bool is_hex = at[0] == '0' && at[1] == 'x';
  at += is_hex ? 2 : 0;
  const char *first = at;
  int64_t value = 0;
  for (; is_hex ? isxdigit((unsigned char)*at) : *at >= '0' && *at <= '9'; at++) {
    if (value >> 48)
      return false;
    value = value * (is_hex ? 16 : 10) + (*at <= '9' ? *at - '0' : (*at | ' ') - 'a' + 10);
  }
  *number = value;
  *text = at;
  return at != first;
}

static void finish_function(struct reader *reader) {
  struct dump_function *function = &reader->function;
  if (function->costs[EVENT_INSTRUCTIONS])
    reader->visit(reader->user, function);
  memset(function->costs, 0, sizeof function->costs);
  free(function->shares);
  function->shares = NULL;
  function->share_count = 0;
}

// ---- Cost lines ----

// Costs that are left out at the end are zero.
static bool read_costs(struct reader *reader, const char *text, int64_t costs[EVENT_COUNT + 1]) {
  for (size_t i = 0; *(text = skip_spaces(text)); i++)
    if (i == reader->column_count || !read_number(&text, &costs[reader->columns[i]]))
      return FAIL_WITH(reader->error, "the costs do not fit the events");
  return true;
}

static void add_share(struct dump_function *function, const char *file, int64_t instructions) {
  size_t i = 0;
  while (i < function->share_count && function->shares[i].file != file)
    i++;
  if (i == function->share_count) {
    function->shares = grow(function->shares, i, sizeof *function->shares);
    function->shares[function->share_count++] = (struct dump_share){file, 0};
  }
  function->shares[i].instructions += instructions;
}

static bool read_cost_line(struct reader *reader, const char *line) {
  if (!reader->in_part)
    return FAIL_WITH(reader->error, "a cost comes before its events");
  for (size_t i = 0; i < reader->position_count; i++) {
    line = skip_spaces(line);
    char sign = *line;
    line += sign == '*' || sign == '+' || sign == '-';
    int64_t position = 0;
    if (sign != '*' && !read_number(&line, &position))
      return FAIL_WITH(reader->error, "a position is not a number");
  }
  int64_t costs[EVENT_COUNT + 1] = {0};
  if (!read_costs(reader, line, costs))
    return false;
  if (reader->after_call) {
    reader->after_call = false;
    return true;
  }
  for (size_t i = 0; i < EVENT_COUNT; i++) {
    reader->function.costs[i] += costs[i];
    reader->part_costs[i] += costs[i];
  }
  add_share(&reader->function, reader->source, costs[EVENT_INSTRUCTIONS]);
  return true;
}

// ---- key=value ----

static void define_name(struct names *names, size_t number, const char *text) {
  if (number >= names->capacity) {
    size_t capacity = 2 * number + 256;
    names->items = must(reallocarray(names->items, capacity, sizeof *names->items));
    while (names->capacity < capacity)
      names->items[names->capacity++] = NULL;
  }
  names->items[number] = text;
}

static bool read_name(struct reader *reader, enum name_kind kind, const char *text,
                      const char **name) {
  *name = text = skip_spaces(text);
  if (text[0] != '(' || !isdigit((unsigned char)text[1]))
    return true;
  text++;
  int64_t number = 0;
  if (!read_number(&text, &number) || *text != ')' || number >= MOST_NAMES)
    return FAIL_WITH(reader->error, "a name's number is malformed");
  struct names *names = &reader->names[kind];
  text = skip_spaces(text + 1);
  if (*text)
    define_name(names, (size_t)number, text);
  *name = (size_t)number < names->capacity ? names->items[number] : NULL;
  return *name || FAIL_WITH(reader->error, "a name's number is not defined");
}

static bool is(const char *key, const char *word) {
  return strcmp(key, word) == 0;
}

static bool read_specification(struct reader *reader, const char *key, const char *value) {
  struct dump_function *function = &reader->function;
  if (is(key, "fi") || is(key, "fe"))
    return read_name(reader, FILE_NAME, value, &reader->source);
  if (is(key, "calls")) {
    reader->after_call = true;
    return true;
  }
  // The target of a call or jump matters only because it may define a number.
  const char *target = NULL;
  if (is(key, "cfn") || is(key, "jfn"))
    return read_name(reader, FUNCTION_NAME, value, &target);
  if (is(key, "cfi") || is(key, "cfl") || is(key, "jfi"))
    return read_name(reader, FILE_NAME, value, &target);
  if (is(key, "cob"))
    return read_name(reader, OBJECT_NAME, value, &target);
  if (is(key, "jump") || is(key, "jcnd"))
    return true;

  finish_function(reader);
  if (is(key, "fn"))
    return read_name(reader, FUNCTION_NAME, value, &function->name);
  if (is(key, "ob"))
    return read_name(reader, OBJECT_NAME, value, &function->object);
  if (!is(key, "fl"))
    return FAIL_WITH(reader->error, "%s= is not in the format", key);
  bool known = read_name(reader, FILE_NAME, value, &function->file);
  reader->source = function->file;
  return known;
}

// ---- key: value ----

static bool begin_part(struct reader *reader, char *events) {
  static const char *const names[EVENT_COUNT] = {
#define NAME(event, name) name,
      DUMP_EVENTS(NAME)
#undef NAME
  };
  if (reader->in_part)
    return FAIL_WITH(reader->error, "the part before has no totals");
  reader->column_count = 0;
  for (const char *word; (word = strtok_r(NULL, " \t", &events));) {
    if (reader->column_count == MOST_COLUMNS)
      return FAIL_WITH(reader->error, "there are over %d events", MOST_COLUMNS);
    enum dump_event event = 0;
    while (event < EVENT_COUNT && !is(word, names[event]))
      event++;
    reader->columns[reader->column_count++] = event;
  }
  reader->in_part = true;
  reader->source = reader->function.object = reader->function.file = reader->function.name = "???";
  memset(reader->part_costs, 0, sizeof reader->part_costs);
  return true;
}

static bool finish_part(struct reader *reader, const char *totals) {
  int64_t costs[EVENT_COUNT + 1] = {0};
  if (!read_costs(reader, totals, costs))
    return false;
  if (memcmp(costs, reader->part_costs, sizeof reader->part_costs) != 0)
    return FAIL_WITH(reader->error, "the costs do not add up to the totals");
  finish_function(reader);
  reader->in_part = false;
  reader->function.trigger = "";
  return true;
}

static bool read_header(struct reader *reader, const char *key, char *value) {
  static const char trigger[] = "Trigger:";
  const char *text = skip_spaces(value);
  if (is(key, "events"))
    return begin_part(reader, value);
  if (is(key, "totals"))
    return finish_part(reader, text);
  if (is(key, "version") && !is(text, "0") && !is(text, "1"))
    return FAIL_WITH(reader->error, "version %s of the format is unknown", text);
  if (is(key, "desc") && strncmp(text, trigger, strlen(trigger)) == 0)
    reader->function.trigger = skip_spaces(text + strlen(trigger));
  if (is(key, "positions")) {
    reader->position_count = 0;
    while (strtok_r(NULL, " \t", &value))
      reader->position_count++;
  }
  return true;
}

static bool read_line(struct reader *reader, char *line) {
  if (isdigit((unsigned char)*line) || *line == '+' || *line == '-' || *line == '*')
    return read_cost_line(reader, line);
  if (reader->after_call)
    return FAIL_WITH(reader->error, "a call has no cost");
  if (!*line || *line == '#')
    return true;
  char *end = line;
  while (*end >= 'a' && *end <= 'z')
    end++;
  char separator = *end;
  if (separator != '=' && separator != ':')
    return FAIL_WITH(reader->error, "it is not in the format");
  *end = '\0';
  return separator == '=' ? read_specification(reader, line, end + 1)
                          : read_header(reader, line, end + 1);
}

bool dump_read(char *text, dump_visitor *visit, void *user, struct error *error) {
  struct reader reader = {
      .visit = visit, .user = user, .error = error, .position_count = 1, .function.trigger = ""};
  bool good = true;
  size_t number = 0;
  while (good && text) {
    number++;
    good = read_line(&reader, strsep(&text, "\n"));
  }
  if (good && reader.in_part)
    good = FAIL_WITH(error, "it is cut short");
  for (size_t i = 0; i < NAME_KINDS; i++)
    free(reader.names[i].items);
  free(reader.function.shares);
  return good || FAIL_WITH(error, "line %zu: %s", number, error->text);
}
