// Searches the line of first parents. If a merge is the first bad commit there, the search goes on
// in the merged branch, against the commit where that branch began: against GOOD, an old branch
// would look bad for lack of every improvement made since.
#include "bench/history/bisect.h"

#include <stdlib.h>
#include <string.h>

#include "bench/history/bisect_search.h"
#include "bench/support/text.h"

struct bisection {
  struct bisect_request request;
  json_t *runs; // by tree, for the present target; JSON's null where the tree does not build
  FILE *out;
  struct error *error;
};

// A chain of commits, judged against its first.
struct line {
  struct bisection *bisection;
  struct revision *commits;
  size_t count;
  struct bisect_bracket bracket;
};

static const json_t *run_of(const struct bisection *bisection, const struct revision *revision) {
  return json_object_get(bisection->runs, revision->tree);
}

static const json_t *run_at(const struct line *line, size_t index) {
  return run_of(line->bisection, &line->commits[index]);
}

static enum build_outcome measure(struct bisection *bisection, const struct revision *revision) {
  const struct bisect_request *request = &bisection->request;
  if (run_of(bisection, revision))
    return json_is_null(run_of(bisection, revision)) ? BUILD_FAILED : BUILD_DONE;
  struct build build;
  json_t *targets = NULL;
  enum build_outcome outcome =
      results_prepare(request->repository, revision, &build, &targets, bisection->error);
  json_decref(targets);
  json_t *run = outcome == BUILD_FAILED ? json_null() : NULL;
  if (outcome == BUILD_DONE) {
    run = results_take(revision, &build, &request->run, request->snapshot, request->use_cache,
                       bisection->error);
    if (!run)
      error_format(bisection->error, "cannot measure %s: %s", revision_label(revision).text,
                   bisection->error->text);
  }
  build_free(&build);
  if (!run)
    return BUILD_BROKEN;
  json_object_set_new(bisection->runs, revision->tree, run);
  return outcome;
}

static bool has_shaders(const json_t *run) {
  FOR_EACH (shader, json_object_get(run, "shaders")) {
    if (has_text(shader, "status", "ok"))
      return true;
  }
  return false;
}

static const char *why_untestable(const json_t *run) {
  return json_is_null(run) ? "does not build" : "compiles no shader";
}

// A commit that compiles nothing shows no regression, which does not make it good.
static enum bisect_answer ask(void *user, size_t index) {
  const struct line *line = user;
  const struct revision *revision = &line->commits[index];
  enum build_outcome outcome = measure(line->bisection, revision);
  if (outcome == BUILD_BROKEN)
    return BISECT_STOP;
  const struct judge *judge = &line->bisection->request.judge;
  enum bisect_answer answer = BISECT_UNTESTABLE;
  const json_t *run = run_at(line, index);
  if (outcome == BUILD_DONE && judge_is_worse(judge, run_at(line, 0), run))
    answer = BISECT_BAD;
  else if (has_shaders(run))
    answer = BISECT_GOOD;
  fprintf(stderr, "%s %s: ", revision_label(revision).text, revision->subject);
  if (answer == BISECT_UNTESTABLE)
    fprintf(stderr, "%s, skipped\n", why_untestable(run));
  else
    fputs(answer == BISECT_BAD ? "bad\n" : "good\n", stderr);
  return answer;
}

static bool search(struct line *line) {
  fprintf(stderr, "searching %s from %s to %s\n", plural_label(line->count - 1, "commit").text,
          revision_label(&line->commits[0]).text,
          revision_label(&line->commits[line->count - 1]).text);
  return bisect_search(line->count, ask, line, &line->bracket);
}

// Takes over `text`.
static void print_row(FILE *out, const char *title, char *text) {
  fprintf(out, "%-18s%s\n", title, text);
  free(text);
}

static void print_change(const struct line *line, const char *title, size_t from, size_t to) {
  const struct bisection *bisection = line->bisection;
  print_row(bisection->out, title,
            judge_describe(&bisection->request.judge, run_at(line, from), run_at(line, to)));
}

static const char *full_name(const struct revision *revision) {
  return revision->is_worktree ? WORKTREE_NAME : revision->commit;
}

static void print_suspects(const struct line *line) {
  FILE *out = line->bisection->out;
  for (size_t i = line->bracket.good + 1; i <= line->bracket.bad; i++) {
    const struct revision *commit = &line->commits[i];
    print_row(out, "could be:",
              i == line->bracket.bad
                  ? format_string("%s %s", full_name(commit), commit->subject)
                  : format_string("%s %s (%s)", full_name(commit), commit->subject,
                                  why_untestable(run_at(line, i))));
  }
}

static enum exit_status print_answer(const struct line *line) {
  FILE *out = line->bisection->out;
  const struct judge *judge = &line->bisection->request.judge;
  const size_t good = line->bracket.good;
  const size_t bad = line->bracket.bad;
  const struct revision *culprit = &line->commits[bad];
  bool is_single = good + 1 == bad;
  bool is_step = judge_is_worse(judge, run_at(line, good), run_at(line, bad));
  if (!is_single)
    fprintf(out, "The first bad commit is one of %zu, and only the last of them can be measured.\n",
            bad - good);
  if (!is_step)
    fprintf(out,
            "Creep: the rise is spread over the %zu commits after %s, and %s only tips it over.\n"
            "A lower --threshold finds where it starts.\n",
            bad, revision_label(&line->commits[0]).text, revision_label(culprit).text);
  else if (is_single)
    fprintf(out, "A step: %s is a regression by itself.\n", revision_label(culprit).text);
  print_row(out, "target:", must(strdup(line->bisection->request.run.target)));
  print_change(line, is_single ? "this commit:" : "these commits:", good, bad);
  if (!is_step)
    print_change(line, "all together:", 0, bad);
  if (is_single) {
    print_row(out, "first bad commit:", must(strdup(full_name(culprit))));
    print_row(out, "subject:", must(strdup(culprit->subject)));
  } else {
    print_suspects(line);
  }
  print_row(out, "pass to blame:",
            judge_blame(judge, run_at(line, is_step ? good : 0), run_at(line, bad)));
  return is_single ? EXIT_FINE : EXIT_FAILED;
}

// Fills `branch` if what `parent` brought to the line's merge got worse along the way.
static enum bisect_answer try_branch(const struct line *line, const char *parent,
                                     struct line *branch) {
  struct bisection *bisection = line->bisection;
  struct error unrelated;
  *branch = (struct line){.bisection = bisection};
  if (!revision_path(bisection->request.repository, line->commits[line->bracket.good].commit,
                     parent, &branch->commits, &branch->count, &unrelated))
    return BISECT_UNTESTABLE;
  enum bisect_answer answer = BISECT_GOOD;
  if (branch->count > 1) {
    enum build_outcome outcome = measure(bisection, &branch->commits[0]);
    answer = outcome == BUILD_DONE     ? ask(branch, branch->count - 1)
             : outcome == BUILD_FAILED ? BISECT_UNTESTABLE
                                       : BISECT_STOP;
  }
  if (answer != BISECT_BAD)
    revision_list_free(branch->commits, branch->count);
  return answer;
}

// BISECT_BAD: the line's culprit is a merge, and `branch` is where to look next.
static enum bisect_answer find_branch(const struct line *line, struct line *branch) {
  const struct revision *merge = &line->commits[line->bracket.bad];
  if (line->bracket.good + 1 != line->bracket.bad || !strchr(merge->parents, ' '))
    return BISECT_GOOD;
  char *parents = must(strdup(merge->parents));
  enum bisect_answer answer = BISECT_GOOD;
  bool is_untested = false;
  for (char *rest = parents; rest && answer != BISECT_BAD && answer != BISECT_STOP;) {
    answer = try_branch(line, strsep(&rest, " "), branch);
    is_untested |= answer == BISECT_UNTESTABLE;
  }
  free(parents);
  if (answer != BISECT_STOP)
    fprintf(line->bisection->out, "The regression came in with the merge %s%s.\n",
            revision_label(merge).text,
            answer == BISECT_BAD ? ""
            : is_untested        ? ", whose branch cannot be tested by itself"
                                 : ", whose branch is fine by itself");
  return answer;
}

// The line's first commit is measured and good, and its last measured and bad.
static enum exit_status pursue(struct line *line) {
  const struct bisection *bisection = line->bisection;
  if (!search(line))
    return EXIT_BROKEN;
  const struct revision *first = &line->commits[line->bracket.bad];
  if (judge_is_worse(&bisection->request.judge, run_of(bisection, first),
                     run_at(line, line->count - 1)))
    fprintf(bisection->out,
            "Later commits make it worse still; for those, bisect again from %.7s.\n",
            first->commit);
  for (;;) {
    struct line branch;
    enum bisect_answer answer = find_branch(line, &branch);
    if (answer != BISECT_BAD)
      return answer == BISECT_STOP ? EXIT_BROKEN : print_answer(line);
    revision_list_free(line->commits, line->count);
    *line = branch;
    if (!search(line))
      return EXIT_BROKEN;
  }
}

// From GOOD, or from where the two parted, to BAD.
static bool draw_line(struct line *line) {
  const struct bisect_request *request = &line->bisection->request;
  struct error *error = line->bisection->error;
  const struct revision *good = request->good;
  const struct revision *bad = request->bad;
  if (good->is_worktree)
    return FAIL_WITH(error, "GOOD must be a commit, and not the working tree");
  if (!revision_path(request->repository, good->commit, bad->commit, &line->commits, &line->count,
                     error))
    return false;
  if (bad->is_worktree) {
    line->commits = must(realloc(line->commits, (line->count + 1) * sizeof *bad));
    struct revision *copy = &line->commits[line->count++];
    *copy = *bad;
    copy->name = NULL;
    copy->subject = must(strdup(bad->subject));
    copy->parents = must(strdup(bad->parents));
  }
  if (strcmp(line->commits[0].commit, good->commit) == 0)
    return true;
  if (line->count == 1)
    return FAIL_WITH(error, "%s comes after %s; GOOD is the older commit, and goes first",
                     revision_label(good).text, revision_label(bad).text);
  fprintf(line->bisection->out,
          "%s is no ancestor of %s, so %s, where they parted, stands in for it.\n",
          revision_label(good).text, revision_label(bad).text,
          revision_label(&line->commits[0]).text);
  return true;
}

static json_t *targets_of(const struct line *line, size_t index) {
  struct error *error = line->bisection->error;
  struct build build;
  json_t *targets = NULL;
  if (results_prepare(line->bisection->request.repository, &line->commits[index], &build, &targets,
                      error) == BUILD_FAILED)
    error_format(error, "%s must build, but %s", index ? "BAD" : "GOOD", error->text);
  build_free(&build);
  return targets;
}

// The target that was asked for, or all that both ends have. Null if an end does not build.
static json_t *choose_targets(const struct line *line) {
  const char *asked = line->bisection->request.run.target;
  json_t *first = targets_of(line, 0);
  json_t *last = first ? targets_of(line, line->count - 1) : NULL;
  json_t *shared = must(json_array());
  FOR_EACH (old, first) {
    FOR_EACH (new, last) {
      if (json_is_string(new) && json_equal(old, new) &&
          (!asked || strcmp(asked, json_string_value(new)) == 0))
        json_array_append(shared, new);
    }
  }
  if (last && !json_array_size(shared))
    error_format(line->bisection->error, "GOOD and BAD have no target %s in common",
                 asked ? asked : "at all");
  json_decref(first);
  json_decref(last);
  if (json_array_size(shared))
    return shared;
  json_decref(shared);
  return NULL;
}

// A pass that never ran costs zero, so only its absence at both ends shows a misspelt name.
static bool has_metric(const struct line *line) {
  const struct metric *metric = line->bisection->request.judge.metric;
  int found = 0;
  for (size_t end = 0; metric && end < 2; end++) {
    json_t *all = metric_read_all(run_at(line, end * (line->count - 1)));
    found += json_object_get(all, metric->name) != NULL;
    json_decref(all);
  }
  return !metric || found >= (metric->kind == METRIC_PASS ? 1 : 2);
}

// BISECT_UNTESTABLE: this target gives nothing to judge by, and the error says why.
static enum bisect_answer judge_ends(const struct line *line, const char *target) {
  struct bisection *bisection = line->bisection;
  const struct judge *judge = &bisection->request.judge;
  const size_t last = line->count - 1;
  bisection->request.run.target = target;
  json_object_clear(bisection->runs);
  if (measure(bisection, &line->commits[0]) != BUILD_DONE ||
      measure(bisection, &line->commits[last]) != BUILD_DONE)
    return BISECT_STOP;
  if (!has_shaders(run_at(line, 0))) {
    error_format(bisection->error,
                 "GOOD compiles no shader of the corpus; `sinter-bench run` says why");
    return BISECT_UNTESTABLE;
  }
  if (!has_metric(line)) {
    error_format(bisection->error,
                 "GOOD and BAD do not both have the metric %s; `sinter-bench run` "
                 "lists the passes, statistics and structs",
                 judge->metric->name);
    return BISECT_UNTESTABLE;
  }
  return judge_is_worse(judge, run_at(line, 0), run_at(line, last)) ? BISECT_BAD : BISECT_GOOD;
}

static enum exit_status try_targets(struct line *line, const json_t *targets) {
  struct bisection *bisection = line->bisection;
  struct judge *judge = &bisection->request.judge;
  const size_t last = line->count - 1;
  struct bytes figures = {0};
  enum bisect_answer answer = BISECT_GOOD;
  for (size_t i = 0; i < json_array_size(targets) && answer != BISECT_BAD && answer != BISECT_STOP;
       i++) {
    const char *target = json_string_value(json_array_get(targets, i));
    answer = judge_ends(line, target);
    if (answer != BISECT_GOOD)
      continue;
    char *change = judge_describe(judge, run_at(line, 0), run_at(line, last));
    char *row = format_string("  %s, %s\n", target, change);
    bytes_append(&figures, row, strlen(row));
    free(row);
    free(change);
  }
  enum exit_status status = EXIT_BROKEN;
  if (answer == BISECT_BAD) {
    judge_focus(judge, run_at(line, 0), run_at(line, last));
    bisection->request.run.growth &= judge_needs_growth(judge);
    status = pursue(line);
  } else if (answer != BISECT_STOP && figures.size) {
    fprintf(bisection->out,
            "Nothing to find: %s is not worse than %s by more than the threshold.\n%s",
            revision_label(bisection->request.bad).text, revision_label(&line->commits[0]).text,
            figures.data);
    status = EXIT_FAILED;
  }
  bytes_free(&figures);
  return status;
}

enum exit_status bisect(const struct bisect_request *request, FILE *out, struct error *error) {
  struct bisection bisection = {*request, must(json_object()), out, error};
  struct line line = {.bisection = &bisection};
  bool is_ready = draw_line(&line) && run_require_tools(&request->run, error);
  json_t *targets = is_ready ? choose_targets(&line) : NULL;
  enum exit_status status = targets ? try_targets(&line, targets) : EXIT_BROKEN;
  json_decref(targets);
  revision_list_free(line.commits, line.count);
  json_decref(bisection.request.judge.symptoms);
  json_decref(bisection.runs);
  return status;
}
