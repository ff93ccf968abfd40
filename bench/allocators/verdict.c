// Picks the winners, those that no other strategy beats, and puts the result into sentences.
#include "bench/allocators/verdict.h"

#include <math.h>
#include <stdlib.h>

#include "bench/allocators/standing.h"
#include "bench/support/text.h"

struct field {
  json_t *strategies; // those that are "ok"
  size_t count;
  struct standing *standings;
};

// One question: who is best in time or in memory, among all or among those through the table.
struct race {
  const struct field *field;
  bool is_for_time;
  bool is_table_only;
};

static json_t *runner(const struct field *field, size_t index) {
  return json_array_get(field->strategies, index);
}

static const char *name_of(const struct field *field, size_t index) {
  return get_text(runner(field, index), "name");
}

// The count, if there is none of that name.
static size_t index_of(const struct field *field, const char *name) {
  size_t index = 0;
  while (index < field->count && !has_text(runner(field, index), "name", name))
    index++;
  return index;
}

static const struct standing *standing_of(const struct field *field, size_t other, size_t base) {
  return &field->standings[base * field->count + other];
}

// ---- Words ----

static void put_change(FILE *out, double ratio, const char *noun) {
  fprintf(out, "%.1f%% %s %s", 100 * fabs(ratio - 1), ratio < 1 ? "less" : "more", noun);
}

// " (95% interval +9.1% to +11.0%, corrected p < 0.001; instructions +12.0%)"
static void put_certainty(FILE *out, const struct standing *standing) {
  const struct evidence *time = &standing->time;
  if (!time->has_interval)
    fputs(" (too few rounds for an interval", out);
  else
    fprintf(out, " (95%% interval %+.1f%% to %+.1f%%, corrected p %s %.3f", 100 * (time->low - 1),
            100 * (time->high - 1), time->p < 0.001 ? "<" : "=", fmax(time->p, 0.001));
  if (standing->work > 0)
    fprintf(out, "; instructions %+.1f%%", 100 * (standing->work - 1));
  fputc(')', out);
}

// "a", "a and b", "a, b and c".
static void put_names(FILE *out, const json_t *names) {
  FOR_EACH (name, names) {
    bool is_last = name_index + 1 == json_array_size(names);
    fprintf(out, "%s%s", !name_index ? "" : is_last ? " and " : ", ", json_string_value(name));
  }
}

// A sentence that is written to `out`, and then added to a list. It must not be moved.
struct sentence {
  FILE *out;
  char *text;
  size_t size;
};

static FILE *sentence_open(struct sentence *sentence) {
  sentence->out = must(open_memstream(&sentence->text, &sentence->size));
  return sentence->out;
}

static json_t *sentence_close(struct sentence *sentence, json_t *list) {
  fclose(sentence->out);
  append_printable(list, sentence->text);
  return json_array_get(list, json_array_size(list) - 1);
}

// ---- Races ----

// Such a library is charged only what was asked of it, which would win unfairly.
static bool hides_overhead(const json_t *strategy) {
  return json_is_false(json_object_get(json_object_get(strategy, "proof"), "knows_overhead"));
}

static bool enters(const struct race *race, size_t index) {
  const json_t *strategy = runner(race->field, index);
  return (!race->is_table_only || get_flag(strategy, "through_table")) &&
         (race->is_for_time || !hides_overhead(strategy));
}

// Lower is better. Times are paired, so they are taken as ratios to the first strategy's.
static double score(const struct race *race, size_t index) {
  const json_t *strategy = runner(race->field, index);
  return race->is_for_time
             ? standing_of(race->field, index, 0)->time.ratio
             : get_number(strategy, "peak_bytes") + get_number(strategy, "table_bytes");
}

// A library that waits may use the least CPU time. Were it to beat others by that while malloc
// beats it, no strategy might be left unbeaten.
static bool is_slowed_by_waits(const struct field *field, size_t index) {
  size_t glibc = index_of(field, "malloc");
  return glibc < field->count && standing_of(field, index, glibc)->is_elapsed;
}

static bool is_beaten(const struct race *race, size_t index) {
  for (size_t other = 0; other < race->field->count; other++) {
    bool beats = race->is_for_time
                     ? standing_of(race->field, index, other)->verdict == STANDING_SLOWER &&
                           !is_slowed_by_waits(race->field, other)
                     : score(race, index) > score(race, other) * (1 + MEMORY_MARGIN);
    if (enters(race, other) && beats)
      return true;
  }
  return false;
}

struct result {
  json_t *names; // in the order of the document, which no clock can change
  json_t *level; // other settings of a winning arena
  size_t first;
  size_t next; // the beaten one that the lead is measured against, or the count
  bool is_unsure;
  double widest_unsure; // the largest ratio of two winners' times that the rounds cannot confirm
};

static void note_doubts(const struct race *race, size_t winner, struct result *result) {
  for (size_t other = result->first; other < winner; other++) {
    const struct standing *standing = standing_of(race->field, winner, other);
    if (!enters(race, other) || is_beaten(race, other) || standing->verdict != STANDING_UNSURE)
      continue;
    result->is_unsure = true;
    result->widest_unsure = fmax(result->widest_unsure, exp(fabs(log(standing->time.ratio))));
  }
}

// The shipped arena and its settings are one allocator: where only they lead, that is no tie.
static struct result run_race(const struct race *race) {
  const struct field *field = race->field;
  struct result result = {must(json_array()), must(json_array()), .first = field->count,
                          .next = field->count};
  bool is_one_arena = true;
  for (size_t i = 0; i < field->count; i++) {
    if (!enters(race, i) || is_beaten(race, i))
      continue;
    result.first = i < result.first ? i : result.first;
    is_one_arena &= !get_flag(runner(field, i), "through_table");
    if (race->is_for_time)
      note_doubts(race, i, &result);
    json_array_append_new(result.names, json_string(name_of(field, i)));
  }
  while (is_one_arena && json_array_size(result.names) > 1) {
    json_array_append(result.level, json_array_get(result.names, 1));
    json_array_remove(result.names, 1);
  }
  for (size_t i = 0; i < field->count; i++) {
    bool is_rival = (!is_one_arena || get_flag(runner(field, i), "through_table")) &&
                    !(race->is_for_time && is_slowed_by_waits(field, i));
    if (is_rival && enters(race, i) && is_beaten(race, i) &&
        (result.next == field->count || score(race, i) < score(race, result.next)))
      result.next = i;
  }
  // Whoever beats the shipped arena is measured against that.
  if (enters(race, 0) && !get_flag(runner(field, 0), "through_table") && is_beaten(race, 0))
    result.next = 0;
  return result;
}

static void put_lead(FILE *out, const struct race *race, const struct result *result) {
  const struct field *field = race->field;
  bool is_shipped = has_text(runner(field, result->next), "name", "arena");
  fprintf(out, "; %s, %s, %s ", is_shipped ? "the shipped one" : "the next allocator",
          name_of(field, result->next), race->is_for_time ? "takes" : "needs");
  if (race->is_for_time) {
    const struct standing *standing = standing_of(field, result->next, result->first);
    put_change(out, standing->time.ratio, "time");
    fprintf(out, " than %s", name_of(field, result->first));
    put_certainty(out, standing);
    return;
  }
  put_change(out, score(race, result->next) / score(race, result->first), "bytes");
  fprintf(out, " than %s (exact, at each shader's peak; peak RSS %s against %s)",
          name_of(field, result->first),
          bytes_label(get_number(runner(field, result->next), "peak_rss_bytes")).text,
          bytes_label(get_number(runner(field, result->first), "peak_rss_bytes")).text);
}

static void put_doubt(FILE *out, const struct result *result) {
  fputs(", as far as these rounds can tell", out);
  if (result->widest_unsure > 1 + CLOCK_MARGIN)
    fprintf(out, ", though their times lie up to %.1f%% apart", 100 * (result->widest_unsure - 1));
  fputs(" (more --rounds may part them)", out);
}

static void put_result(FILE *out, const struct race *race, const struct result *result) {
  bool is_tie = json_array_size(result->names) > 1;
  fputs(race->is_table_only ? "Like for like, through the table, " : "Overall, ", out);
  put_names(out, result->names);
  fprintf(out, " %s on %s", is_tie ? "tie" : "wins", race->is_for_time ? "time" : "memory");
  if (json_array_size(result->level)) {
    fprintf(out, ", %s its own setting%s ",
            result->is_unsure ? "not told apart from" : "level with",
            json_array_size(result->level) > 1 ? "s" : "");
    put_names(out, result->level);
  }
  if (is_tie && result->is_unsure)
    put_doubt(out, result);
  else if (is_tie)
    fprintf(out, ", within %.0f%%", 100 * (race->is_for_time ? CLOCK_MARGIN : MEMORY_MARGIN));
  if (result->next < race->field->count)
    put_lead(out, race, result);
  fputc('.', out);
}

// A race needs two entrants, and the one through the table is left out if it has them all.
static void conclude_races(const struct field *field, bool is_table_only, json_t *document) {
  struct race race = {field, true, is_table_only};
  size_t entrants = 0;
  for (size_t i = 0; i < field->count; i++)
    entrants += enters(&race, i);
  if (entrants < 2 || (is_table_only && entrants == field->count))
    return;
  json_t *winners = must(json_object());
  for (int i = 0; i < 2; i++) {
    race.is_for_time = i == 0;
    struct result result = run_race(&race);
    json_t *record = must(json_pack("{s:o, s:o}", "names", result.names, "level", result.level));
    if (result.first < field->count) {
      struct sentence sentence;
      put_result(sentence_open(&sentence), &race, &result);
      json_object_set(record, "text",
                      sentence_close(&sentence, json_object_get(document, "conclusions")));
    }
    json_object_set_new(winners, race.is_for_time ? "time" : "memory", record);
  }
  json_object_set_new(json_object_get(document, "winners"), is_table_only ? "table" : "overall",
                      winners);
}

// ---- Single comparisons ----

static void conclude_library(const struct field *field, size_t library, size_t base, json_t *list) {
  static const char *const verbs[] = {[STANDING_FASTER] = "is faster than",
                                      [STANDING_TIE] = "ties with",
                                      [STANDING_UNSURE] = "cannot be told from",
                                      [STANDING_SLOWER] = "is slower than"};
  const struct standing *standing = standing_of(field, library, base);
  struct sentence sentence;
  FILE *out = sentence_open(&sentence);
  fprintf(out, "%s %s malloc: it takes ", name_of(field, library), verbs[standing->verdict]);
  put_change(out, standing->time.ratio, standing->is_elapsed ? "elapsed time, in waits" : "time");
  put_certainty(out, standing);
  fputc('.', out);
  sentence_close(&sentence, list);
}

static void conclude_table(const struct field *field, size_t control, size_t arena, json_t *list) {
  const struct standing *standing = standing_of(field, control, arena);
  struct sentence sentence;
  FILE *out = sentence_open(&sentence);
  fputs("The table's cost is no allocator's fault: through it, the same arena takes ", out);
  put_change(out, standing->time.ratio, "time");
  put_certainty(out, standing);
  fputc('.', out);
  sentence_close(&sentence, list);
}

static void compare_each(const struct field *field, json_t *list) {
  size_t arena = index_of(field, "arena");
  size_t control = index_of(field, "control");
  size_t glibc = index_of(field, "malloc");
  if (arena < field->count && control < field->count)
    conclude_table(field, control, arena, list);
  FOR_EACH (strategy, field->strategies) {
    size_t i = strategy_index;
    json_object_set_new(strategy, "time", standing_describe(standing_of(field, i, 0)));
    if (!get_flag(strategy, "through_table"))
      continue;
    if (control < field->count && i != control)
      json_object_set_new(strategy, "against_control",
                          standing_describe(standing_of(field, i, control)));
    if (glibc < field->count && i != glibc) {
      json_object_set_new(strategy, "against_malloc",
                          standing_describe(standing_of(field, i, glibc)));
      if (json_object_get(strategy, "library"))
        conclude_library(field, i, glibc, list);
    }
    if (hides_overhead(strategy))
      append_printable(list, format_string("%s does not tell the sizes of its blocks, so it is not "
                                           "ranked on memory.",
                                           name_of(field, i)));
  }
}

void allocators_judge(json_t *document) {
  json_t *list = must(json_array());
  json_object_set_new(document, "conclusions", list);
  json_object_set_new(document, "winners", json_object());
  set_text(document, "verdict", "pass");
  struct field field = {.strategies = must(json_array())};
  FOR_EACH (strategy, json_object_get(document, "strategies")) {
    if (has_text(strategy, "status", "ok")) {
      json_array_append(field.strategies, strategy);
      continue;
    }
    set_text(document, "verdict", "fail");
    append_printable(list, format_string("FAILED: %s is left out: %s.", get_text(strategy, "name"),
                                         get_text(strategy, "message")));
  }
  field.count = json_array_size(field.strategies);
  field.standings = standings_create(field.strategies);
  compare_each(&field, list);
  conclude_races(&field, true, document);
  conclude_races(&field, false, document);
  free(field.standings);
  json_decref(field.strategies);

  struct bytes summary = {0};
  bytes_append(&summary, "", 0);
  FOR_EACH (sentence, list) {
    bytes_append(&summary, " ", sentence_index > 0);
    bytes_append(&summary, json_string_value(sentence), json_string_length(sentence));
  }
  set_text(document, "summary", summary.data);
  bytes_free(&summary);
}
