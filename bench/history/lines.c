// Loads the commit forest, and cuts each series' part of it into chains, longest first.
#include "bench/history/lines.h"

#include <stdlib.h>
#include <string.h>

#include "bench/support/text.h"

struct loader {
  struct lines *lines;
  struct database *database;
  json_t *commit_index; // hash -> index in lines->commits
  int64_t *figure_ids;  // ascending
  size_t *order;        // commits, each after its parent
  size_t order_count;
};

// A commit's place in one series.
struct node {
  struct point point;  // without a commit if the series has nothing here
  struct node *above;  // the nearest ancestor with a point
  struct node *heir;   // the point that continues this one's line
  size_t runs_to_tip;  // along the heirs, this one included
  int64_t time_of_tip; // decides between lines of equal length
};

static char *printable_column(sqlite3_stmt *row, int column) {
  return text_printable(column_text(row, column));
}

static struct commit *find_commit(const struct loader *loader, const char *hash) {
  const json_t *index = json_object_get(loader->commit_index, hash);
  return index ? &loader->lines->commits[json_integer_value(index)] : NULL;
}

static void load_commits(struct loader *loader) {
  struct lines *lines = loader->lines;
  sqlite3_stmt *row = database_query(
      loader->database,
      "SELECT hash, subject, time, message FROM commits LEFT JOIN failures USING (hash) UNION ALL "
      "SELECT DISTINCT hash, '(not in the repository)', 0, NULL FROM runs"
      "  WHERE hash NOT IN (SELECT hash FROM commits)",
      "");
  while (database_next(loader->database, row)) {
    json_object_set_new_nocheck(loader->commit_index, column_text(row, 0),
                                json_integer((json_int_t)lines->commit_count));
    lines->commits = grow(lines->commits, lines->commit_count, sizeof *lines->commits);
    lines->commits[lines->commit_count++] = (struct commit){
        .hash = printable_column(row, 0),
        .subject = printable_column(row, 1),
        .time = sqlite3_column_int64(row, 2),
        .failure = sqlite3_column_type(row, 3) == SQLITE_NULL ? NULL : printable_column(row, 3)};
  }
}

static void link_commits(struct loader *loader) {
  struct lines *lines = loader->lines;
  sqlite3_stmt *row = database_query(loader->database, "SELECT hash, parent FROM commits", "");
  while (database_next(loader->database, row)) {
    struct commit *child = find_commit(loader, column_text(row, 0));
    child->parent = find_commit(loader, column_text(row, 1));
    if (child->parent) {
      child->next_sibling = child->parent->first_child;
      child->parent->first_child = child;
    }
  }
  loader->order = allocate(lines->commit_count, sizeof *loader->order);
  for (size_t i = 0; i < lines->commit_count; i++)
    if (!lines->commits[i].parent)
      loader->order[loader->order_count++] = i;
  for (size_t i = 0; i < loader->order_count; i++) {
    const struct commit *parent = &lines->commits[loader->order[i]];
    for (struct commit *child = parent->first_child; child; child = child->next_sibling) {
      child->depth = parent->depth + 1;
      loader->order[loader->order_count++] = (size_t)(child - lines->commits);
    }
  }
}

static void load_figure_names(struct loader *loader) {
  struct lines *lines = loader->lines;
  sqlite3_stmt *row =
      database_query(loader->database, "SELECT id, name FROM metrics ORDER BY id", "");
  while (database_next(loader->database, row)) {
    lines->figures = grow(lines->figures, lines->figure_count, sizeof *lines->figures);
    loader->figure_ids = grow(loader->figure_ids, lines->figure_count, sizeof *loader->figure_ids);
    loader->figure_ids[lines->figure_count] = sqlite3_column_int64(row, 0);
    lines->figures[lines->figure_count++] = printable_column(row, 1);
  }
}

static int64_t *load_values(struct loader *loader, int64_t run) {
  struct lines *lines = loader->lines;
  int64_t *values = allocate(lines->figure_count + 1, sizeof *values);
  for (size_t i = 0; i <= lines->figure_count; i++)
    values[i] = NOT_MEASURED;
  sqlite3_stmt *row =
      database_query(loader->database,
                     "SELECT metric, value FROM figures WHERE run = ? ORDER BY metric", "i", run);
  for (size_t i = 0; database_next(loader->database, row);) {
    while (i < lines->figure_count && loader->figure_ids[i] != sqlite3_column_int64(row, 0))
      i++;
    if (i < lines->figure_count)
      values[i] = sqlite3_column_int64(row, 1);
  }
  lines->values = grow(lines->values, lines->run_count, sizeof *lines->values);
  lines->values[lines->run_count++] = values;
  return values;
}

static void load_points(struct loader *loader, int64_t series, struct node *nodes) {
  const struct lines *lines = loader->lines;
  for (size_t i = 0; i < lines->commit_count; i++)
    if (lines->commits[i].failure)
      nodes[i].point.commit = &lines->commits[i];
  json_t *coverages = must(json_object());
  sqlite3_stmt *row =
      database_query(loader->database,
                     "SELECT id, hash, shaders, coverage FROM runs WHERE series = ?", "i", series);
  while (database_next(loader->database, row)) {
    int64_t id = sqlite3_column_int64(row, 0);
    const struct commit *commit = find_commit(loader, column_text(row, 1));
    const char *coverage = column_text(row, 3);
    if (!json_object_get(coverages, coverage))
      set_integer(coverages, coverage, (int64_t)json_object_size(coverages));
    nodes[commit - lines->commits].point =
        (struct point){commit, id, sqlite3_column_int64(row, 2),
                       (uint32_t)get_integer(coverages, coverage), load_values(loader, id)};
  }
  json_decref(coverages);
}

static bool outranks(const struct node *node, const struct node *rival) {
  if (node->runs_to_tip != rival->runs_to_tip)
    return node->runs_to_tip > rival->runs_to_tip;
  if (node->time_of_tip != rival->time_of_tip)
    return node->time_of_tip > rival->time_of_tip;
  return strcmp(node->point.commit->hash, rival->point.commit->hash) < 0;
}

// `origin` stands above every root, so that unrelated histories compete like branches.
static void choose_heirs(const struct loader *loader, struct node *nodes, struct node *origin) {
  const struct commit *commits = loader->lines->commits;
  for (size_t i = 0; i < loader->order_count; i++) {
    const struct commit *parent = commits[loader->order[i]].parent;
    struct node *up = parent ? &nodes[parent - commits] : NULL;
    nodes[loader->order[i]].above = !up ? origin : up->point.commit ? up : up->above;
  }
  for (size_t i = loader->order_count; i-- > 0;) {
    struct node *node = &nodes[loader->order[i]];
    if (!node->point.commit)
      continue;
    node->runs_to_tip = (node->point.id != 0) + (node->heir ? node->heir->runs_to_tip : 0);
    node->time_of_tip = node->heir ? node->heir->time_of_tip : node->point.commit->time;
    if (!node->above->heir || outranks(node, node->above->heir))
      node->above->heir = node;
  }
}

static void add_point(struct line *line, const struct node *node) {
  line->points = grow(line->points, line->count, sizeof *line->points);
  line->points[line->count++] = node->point;
}

static void add_line(struct lines *lines, json_t *series, const struct node *first) {
  if (!first || !first->runs_to_tip)
    return;
  const struct node *fork = first->above;
  while (fork && !fork->point.id)
    fork = fork->above;
  struct line line = {.series = json_incref(series), .is_branch = fork != NULL};
  if (fork)
    add_point(&line, fork);
  for (const struct node *node = first; node; node = node->heir)
    add_point(&line, node);
  lines->items = grow(lines->items, lines->count, sizeof *lines->items);
  lines->items[lines->count++] = line;
}

static void load_series(struct loader *loader, json_t *series) {
  struct node *nodes = allocate(loader->lines->commit_count, sizeof *nodes);
  struct node origin = {0};
  load_points(loader, get_integer(series, "id"), nodes);
  choose_heirs(loader, nodes, &origin);
  add_line(loader->lines, series, origin.heir);
  for (size_t i = 0; i < loader->order_count; i++) {
    const struct node *node = &nodes[loader->order[i]];
    if (node->point.commit && node->above->heir != node)
      add_line(loader->lines, series, node);
  }
  free(nodes);
}

void lines_load(struct lines *lines, struct database *database) {
  *lines = (struct lines){0};
  struct loader loader = {lines, database, .commit_index = must(json_object())};
  load_commits(&loader);
  link_commits(&loader);
  load_figure_names(&loader);
  sqlite3_stmt *row =
      database_query(database,
                     "SELECT id, target, options, corpus, toolchain, (SELECT cpu FROM runs"
                     "  WHERE series = series.id ORDER BY id DESC) AS cpu FROM series ORDER BY id",
                     "");
  while (database_next(database, row)) {
    json_t *series = must(json_object());
    set_integer(series, "id", sqlite3_column_int64(row, 0));
    for (int column = 1; column < sqlite3_column_count(row); column++)
      set_text(series, sqlite3_column_name(row, column), column_text(row, column));
    load_series(&loader, series);
    json_decref(series);
  }
  json_decref(loader.commit_index);
  free(loader.figure_ids);
  free(loader.order);
}

size_t lines_figure(const struct lines *lines, const char *name) {
  size_t i = 0;
  while (i < lines->figure_count && strcmp(lines->figures[i], name) != 0)
    i++;
  return i;
}

void lines_free(struct lines *lines) {
  for (size_t i = 0; i < lines->count; i++) {
    json_decref(lines->items[i].series);
    free(lines->items[i].points);
  }
  for (size_t i = 0; i < lines->figure_count; i++)
    free(lines->figures[i]);
  for (size_t i = 0; i < lines->commit_count; i++) {
    free(lines->commits[i].hash);
    free(lines->commits[i].subject);
    free(lines->commits[i].failure);
  }
  for (size_t i = 0; i < lines->run_count; i++)
    free(lines->values[i]);
  free(lines->items);
  free(lines->figures);
  free(lines->commits);
  free(lines->values);
}
