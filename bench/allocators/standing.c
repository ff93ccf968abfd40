// Tests every pair of strategies on their rounds, as one family under Holm's correction.
#include "bench/allocators/standing.h"

#include <math.h>
#include <stdlib.h>

#include "bench/allocators/verdict.h"

struct evidence rounds_compare(const json_t *base, const json_t *other) {
  struct samples sides[2] = {{0}, {0}};
  samples_add_all(&sides[0], base);
  samples_add_all(&sides[1], other);
  struct evidence evidence = rank_paired(&sides[0], &sides[1]);
  samples_free(&sides[0]);
  samples_free(&sides[1]);
  return evidence;
}

json_t *ratio_describe(const struct evidence *evidence) {
  json_t *record = must(json_object());
  if (evidence->count) {
    set_number(record, "ratio", evidence->ratio);
    set_number(record, "p", evidence->p);
  }
  if (evidence->has_interval) {
    set_number(record, "low", evidence->low);
    set_number(record, "high", evidence->high);
  }
  return record;
}

// Against a constant 1, the estimate and interval of the ratio are those of the times themselves.
void rounds_summarise(json_t *record, const json_t *rounds) {
  json_t *ones = must(json_array());
  while (json_array_size(ones) < json_array_size(rounds))
    json_array_append_new(ones, json_integer(1));
  struct evidence evidence = rounds_compare(ones, rounds);
  json_decref(ones);
  if (evidence.count)
    set_integer(record, "time_ns", llround(evidence.ratio));
  if (evidence.has_interval) {
    set_integer(record, "low_ns", llround(evidence.low));
    set_integer(record, "high_ns", llround(evidence.high));
  }
}

// Instructions within passes and between them.
static double all_instructions(const json_t *strategy) {
  return get_number(strategy, "instructions") + get_number(strategy, "driver_instructions");
}

static bool is_within(double ratio, double margin) {
  return fabs(log(ratio)) <= log1p(margin);
}

static enum standing_verdict decide(const struct standing *standing, bool is_one_arena) {
  const struct evidence *time = &standing->time;
  double work = standing->work;
  if (is_one_arena && work > 0 && is_within(work, SAME_WORK))
    return STANDING_TIE;
  enum rank_verdict direction = rank_verdict(time);
  if (direction == RANK_NO_EVIDENCE) {
    bool is_narrow = time->has_interval && is_within(time->low, CLOCK_MARGIN) &&
                     is_within(time->high, CLOCK_MARGIN);
    return is_narrow ? STANDING_TIE : STANDING_UNSURE;
  }
  bool is_confirmed =
      work > 0 && !is_within(work, CONFIRMING_COUNTS) && (work > 1) == (direction == RANK_HIGHER);
  if (is_within(time->ratio, is_confirmed ? CONFIRMED_MARGIN : CLOCK_MARGIN))
    return STANDING_TIE;
  return direction == RANK_HIGHER ? STANDING_SLOWER : STANDING_FASTER;
}

// Evidence for each ordered pair. The two orders of a pair are one test of the family.
static struct evidence *test_pairs(const json_t *strategies, const char *key) {
  size_t count = json_array_size(strategies);
  struct evidence *pairs = allocate(count * count + 1, sizeof *pairs);
  struct evidence *family = allocate(count * count + 1, sizeof *family);
  size_t tests = 0;
  FOR_EACH (base, strategies) {
    FOR_EACH (other, strategies) {
      struct evidence *pair = &pairs[base_index * count + other_index];
      *pair = rounds_compare(json_object_get(base, key), json_object_get(other, key));
      if (base_index < other_index)
        family[tests++] = *pair;
    }
  }
  rank_correct(family, tests);
  tests = 0;
  for (size_t i = 0; i < count; i++)
    for (size_t j = i + 1; j < count; j++)
      pairs[i * count + j].p = pairs[j * count + i].p = family[tests++].p;
  free(family);
  return pairs;
}

// A library that sleeps costs no CPU time, so the elapsed time of its passes can convict it too.
static bool waits(const json_t *base, const json_t *other, const struct evidence *elapsed) {
  return has_text(base, "name", "malloc") && json_object_get(other, "library") &&
         rank_verdict(elapsed) == RANK_HIGHER && elapsed->low > 1 + CLOCK_MARGIN;
}

struct standing *standings_create(const json_t *strategies) {
  size_t count = json_array_size(strategies);
  struct standing *standings = allocate(count * count + 1, sizeof *standings);
  struct evidence *cpu = test_pairs(strategies, "rounds_ns");
  struct evidence *elapsed = test_pairs(strategies, "elapsed_rounds_ns");
  for (size_t i = 0; i < count * count; i++) {
    const json_t *base = json_array_get(strategies, i / count);
    const json_t *other = json_array_get(strategies, i % count);
    struct standing *standing = &standings[i];
    standing->time = cpu[i];
    if (all_instructions(base) > 0)
      standing->work = all_instructions(other) / all_instructions(base);
    standing->verdict =
        decide(standing, !get_flag(base, "through_table") && !get_flag(other, "through_table"));
    if (standing->verdict != STANDING_SLOWER && waits(base, other, &elapsed[i]))
      *standing = (struct standing){elapsed[i], standing->work, true, STANDING_SLOWER};
  }
  free(elapsed);
  free(cpu);
  return standings;
}

json_t *standing_describe(const struct standing *standing) {
  static const char *const names[] = {[STANDING_FASTER] = "faster",
                                      [STANDING_TIE] = "tie",
                                      [STANDING_UNSURE] = "unsure",
                                      [STANDING_SLOWER] = "slower"};
  json_t *record = ratio_describe(&standing->time);
  set_text(record, "verdict", names[standing->verdict]);
  set_text(record, "clock", standing->is_elapsed ? "elapsed" : "cpu");
  if (standing->work > 0)
    set_number(record, "instructions_ratio", standing->work);
  return record;
}
