// Reads a driver's figures, and applies them.
#include "bench/peers/driver.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/corpus/survey.h"
#include "bench/support/files.h"

enum { MODULE, INSTRUCTIONS, TIME, COLUMNS };
enum { LARGEST_TABLE = 256 << 20 };

static const struct known_driver {
  const char *target;
  const char *name;
  const char *columns[COLUMNS];
} known[] = {
    {"a6xx", "Turnip", {"module", "turnip_inst", "turnip_time"}},
    {"v3d", "v3dv", {"module", "v3dv_inst", "v3dv_time"}},
};

struct reader {
  const struct known_driver *driver;
  json_t *figures;
  size_t row;
  size_t field;
  size_t places[COLUMNS]; // one past each column's field; 0 until the header names it
  char *cells[COLUMNS];
  bool is_good;
  struct error *error;
};

static void take_field(void *text, size_t size, void *user) {
  struct reader *reader = user;
  char *cell = format_string("%.*s", (int)size, size ? (const char *)text : "");
  reader->field++;
  for (size_t i = 0; i < COLUMNS; i++) {
    if (reader->row == 0 && strcasecmp(cell, reader->driver->columns[i]) == 0)
      reader->places[i] = reader->field;
    else if (reader->row && reader->places[i] == reader->field && *cell)
      reader->cells[i] = format_string("%s", cell);
  }
  free(cell);
}

static bool take_figures(struct reader *reader) {
  double values[COLUMNS] = {0};
  for (size_t i = INSTRUCTIONS; i < COLUMNS; i++) {
    char *end = NULL;
    values[i] = reader->cells[i] ? strtod(reader->cells[i], &end) : 0;
    if (!end || *end || !(values[i] > 0 && values[i] < 1e9))
      return FAIL_WITH(reader->error, "row %zu: %s is not a positive number", reader->row + 1,
                       reader->driver->columns[i]);
  }
  return !json_object_set_new(
             reader->figures, reader->cells[MODULE],
             json_pack("{s:f, s:f}", "instructions", values[INSTRUCTIONS], "time", values[TIME])) ||
         FAIL_WITH(reader->error, "row %zu: it names no module", reader->row + 1);
}

// A row with both figures blank is a module that the driver did not compile.
static void take_row(int terminator, void *user) {
  (void)terminator;
  struct reader *reader = user;
  for (size_t i = 0; i < COLUMNS && reader->is_good; i++)
    if (!reader->places[i])
      reader->is_good = FAIL_WITH(reader->error, "the first row has no column %s, between commas",
                                  reader->driver->columns[i]);
  if (reader->is_good && (reader->cells[INSTRUCTIONS] || reader->cells[TIME]))
    reader->is_good = take_figures(reader);
  for (size_t i = 0; i < COLUMNS; i++) {
    free(reader->cells[i]);
    reader->cells[i] = NULL;
  }
  reader->field = 0;
  reader->row++;
}

static bool parse(struct reader *reader, const struct bytes *text) {
  size_t mark = text->size >= 3 && memcmp(text->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  struct csv_parser parser;
  csv_init(&parser, 0);
  csv_parse(&parser, text->data + mark, text->size - mark, take_field, take_row, reader);
  csv_fini(&parser, take_field, take_row, reader);
  csv_free(&parser);
  return reader->is_good &&
         (json_object_size(reader->figures) ||
          FAIL_WITH(reader->error, "it has no figures of %s", reader->driver->name));
}

bool driver_open(struct driver *driver, const char *target, const char *path, struct error *error) {
  size_t i = 0;
  while (i < COUNT_OF(known) && strcasecmp(known[i].target, target) != 0)
    i++;
  if (i == COUNT_OF(known))
    return FAIL_WITH(error, "the target %s has no peer; choose spirv, a6xx or v3d", target);
  *driver = (struct driver){known[i].name, must(json_object())};
  struct reader reader = {&known[i], driver->figures, .is_good = true, .error = error};
  struct bytes text = {0};
  bool good = file_read(path, LARGEST_TABLE, &text, error) && parse(&reader, &text);
  bytes_free(&text);
  return good || FAIL_WITH(error, "%s: %s; --figures names the table of %s's figures", path,
                           error->text, driver->name);
}

void driver_close(struct driver *driver) {
  json_decref(driver->figures);
}

bool driver_lists(const struct driver *driver, json_t *record) {
  bool is_listed = json_object_get(driver->figures, get_text(record, "name"));
  json_object_set_new(record, "listed", json_boolean(is_listed));
  if (!is_listed)
    record_fail(record, "skipped", "the table has no figures for it");
  return is_listed;
}

void driver_restate(const struct driver *driver, struct worker *sinter, json_t *record) {
  json_t *reply = worker_repeat(sinter, "inspect", 1);
  if (record_accept(record, reply)) {
    const json_t *theirs = json_object_get(driver->figures, get_text(record, "name"));
    const json_t *ours =
        json_object_get(json_array_get(json_object_get(reply, "entry_points"), 0), "statistics");
    double peer_ns = fmax(1, get_number(record, "peer_ns") * get_number(theirs, "time"));
    set_integer(record, "peer_ns", (int64_t)peer_ns);
    set_number(record, "speed", peer_ns / get_number(record, "sinter_ns"));
    set_integer(record, "sinter_instructions", get_integer(ours, "inst"));
    set_integer(record, "peer_instructions", (int64_t)get_number(theirs, "instructions"));
    set_number(record, "size",
               fmax(1, get_number(ours, "inst")) / get_number(theirs, "instructions"));
    copy_field(record, ours, "waves");
    copy_field(record, ours, "threads");
    copy_field(record, ours, "spills");
  }
  json_decref(reply);
}
