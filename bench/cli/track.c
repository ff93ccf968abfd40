// `sinter-bench track`.
#include "bench/history/track.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/cli/command.h"
#include "bench/compare/thresholds.h"
#include "bench/history/history.h"
#include "bench/history/print.h"
#include "bench/history/store.h"
#include "bench/support/files.h"
#include "bench/support/text.h"

struct track_settings {
  const char *database, *repository, *thresholds, *json, *as;
  bool show, clocks;
  int last;
  FILE *report;
};

// All that one command holds, so that any step can fail and one place cleans up.
struct tracking {
  struct track_settings settings;
  struct tracker tracker;
  struct repository repository;
  struct thresholds thresholds;
  struct database database;
  char *path;
  struct revision *revisions; // to measure
  size_t revision_count;
  json_t *asked;        // the hashes of those to judge, as keys; null: any
  struct operands rest; // the corpus, or run files
  bool has_files;       // which of the two
  size_t refused_files; // the others are still stored
};

static bool is_run_file(const char *path) {
  const char *extension = strrchr(path, '.');
  if (extension && strcasecmp(extension, ".json") == 0)
    return true;
  struct stat status;
  FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
  bool starts_object = file && fgetc(file) == '{';
  if (file)
    fclose(file);
  return starts_object;
}

static bool sort_operands(struct tracking *tracking, struct error *error) {
  size_t files = 0;
  for (size_t i = 0; i < tracking->rest.count; i++)
    files += is_run_file(tracking->rest.items[i]);
  tracking->has_files = files > 0;
  if (files && (files < tracking->rest.count || tracking->settings.show))
    return FAIL_WITH(error, "run files go with no revision, corpus or --show; name only them");
  if (tracking->settings.as && !files)
    return FAIL_WITH(error, "--as names the commit of run files, and none was given");
  return true;
}

// With --db, run files and a plain --show need no repository.
static bool find_repository(struct tracking *tracking, struct error *error) {
  const struct track_settings *settings = &tracking->settings;
  if (repository_open(&tracking->repository, settings->repository, error))
    tracking->tracker.repository = &tracking->repository;
  else if (settings->repository || settings->as ||
           !(tracking->has_files || (settings->show && !tracking->rest.count)))
    return false;
  else if (!settings->database)
    return FAIL_WITH(error, "%s; or name the history with --db", error->text);
  tracking->path = settings->database ? must(strdup(settings->database))
                                      : history_default_path(&tracking->repository);
  return true;
}

// If A is not where B's first parents lead, the range needs that other commit as its baseline.
static bool add_fork(struct tracking *tracking, struct error *error) {
  const char *parents = tracking->revisions[1].parents;
  char *parent = format_string("%.*s", (int)strcspn(parents, " "), parents);
  struct revision fork = {0};
  bool is_needed = *parent && strcmp(parent, tracking->revisions[0].commit) != 0;
  bool fine = !is_needed || revision_resolve(&tracking->repository, parent, &fork, error);
  if (fine && is_needed) {
    size_t count = tracking->revision_count++;
    tracking->revisions = must(reallocarray(tracking->revisions, count + 1, sizeof fork));
    memmove(tracking->revisions + 1, tracking->revisions, count * sizeof fork);
    tracking->revisions[0] = fork;
  }
  free(parent);
  return fine;
}

// The first operand is a revision if git takes it as one; otherwise it may start the corpus.
static bool choose_commits(struct tracking *tracking, struct error *error) {
  struct operands *rest = &tracking->rest;
  const char *first = rest->count && strcmp(rest->items[0], ".") != 0 ? rest->items[0] : NULL;
  if (tracking->has_files || (tracking->settings.show && !rest->count))
    return true;
  if (first && revision_range(&tracking->repository, first, &tracking->revisions,
                              &tracking->revision_count, error))
    *rest = (struct operands){rest->items + 1, rest->count - 1};
  else if ((first && access(first, F_OK) != 0 && strcmp(first, "-") != 0) ||
           !revision_range(&tracking->repository, "HEAD", &tracking->revisions,
                           &tracking->revision_count, error))
    return false;
  if (tracking->revisions[tracking->revision_count - 1].is_worktree)
    return FAIL_WITH(error, "the history holds only commits; for the working tree, use `compare`");
  if (tracking->settings.show && rest->count)
    return FAIL_WITH(error, "--show takes one revision or range, and no corpus");
  tracking->asked = must(json_object());
  for (size_t i = tracking->revision_count > 1; i < tracking->revision_count; i++)
    json_object_set_new(tracking->asked, tracking->revisions[i].commit, json_true());
  return tracking->revision_count == 1 || add_fork(tracking, error);
}

static bool check_json_output(const struct tracking *tracking, struct error *error) {
  return !file_is_same(tracking->settings.json, tracking->path) ||
         FAIL_WITH(error, "--json would replace the history itself; name another file");
}

static bool open_history(struct tracking *tracking, struct error *error) {
  enum database_access access = tracking->settings.show ? DATABASE_READ : DATABASE_WRITE;
  return store_open(&tracking->database, tracking->path, access, error) &&
         check_json_output(tracking, error);
}

// The commit of each file, or null for one that is refused.
static json_t *screen_files(struct tracking *tracking, const char *commit) {
  json_t *commits = must(json_array());
  for (size_t i = 0; i < tracking->rest.count; i++) {
    struct error error;
    json_t *run = run_file_load(tracking->rest.items[i], &error);
    if (run && (commit || track_check_run(run, tracking->rest.items[i], &error))) {
      const char *own = get_text(json_object_get(run, "build"), "revision");
      json_array_append_new(commits, json_string(commit ? commit : own));
    } else {
      complain("%s", error.text);
      json_array_append_new(commits, json_null());
      tracking->refused_files++;
    }
    json_decref(run);
  }
  return commits;
}

// Files are read twice, so that bad ones alone create no database, and so that a kill leaves no run
// without its place in the graph.
static bool add_files(struct tracking *tracking, struct error *error) {
  struct tracker *tracker = &tracking->tracker;
  struct revision as = {0};
  const char *name = tracking->settings.as;
  bool fine = !name || revision_resolve(tracker->repository, name, &as, error);
  if (fine && as.is_worktree)
    fine = FAIL_WITH(error, "--as takes a commit, and not the working tree");
  json_t *commits = fine ? screen_files(tracking, name ? as.commit : NULL) : NULL;
  revision_free(&as);
  if (fine && tracking->refused_files == tracking->rest.count)
    fine = FAIL_WITH(error, "nothing was stored");
  fine = fine && open_history(tracking, error) &&
         track_files(tracker, tracking->rest.items, commits, error);
  json_decref(commits);
  return fine;
}

static bool add_commits(struct tracking *tracking, struct error *error) {
  struct snapshot snapshot = {0};
  bool fine = snapshot_open(&snapshot, tracking->rest.items, tracking->rest.count, error) &&
              open_history(tracking, error) &&
              track_commits(&tracking->tracker, tracking->revisions, tracking->revision_count,
                            &snapshot, error);
  snapshot_close(&snapshot);
  return fine;
}

static enum exit_status judge(struct tracking *tracking, struct error *error) {
  const struct track_settings *settings = &tracking->settings;
  json_t *history = history_describe_open(&tracking->database, &tracking->thresholds, error);
  if (!history)
    return give_up(error);
  struct page page = {settings->report, false};
  struct focus focus = {tracking->asked, settings->show ? NULL : tracking->tracker.ids,
                        tracking->has_files ? NULL : tracking->tracker.request.target,
                        (size_t)settings->last};
  struct findings findings = history_print(&page, history, &focus);
  char *path = text_printable(tracking->path);
  if (settings->show)
    page_heading(&page, "The history is %s", path);
  else
    page_heading(&page, "%s in %s", plural_label(tracking->tracker.added, "new run").text, path);
  free(path);
  bool saved = json_save(history, settings->json, error);
  json_decref(history);
  if (!saved)
    return give_up(error);
  if (settings->show && !tracking->asked)
    return EXIT_FINE;
  if (!findings.runs && !settings->show)
    complain("no commit asked for builds%s; --retry builds them again",
             focus.target ? " and has that target" : "");
  if (!findings.runs || tracking->refused_files)
    return EXIT_BROKEN;
  if (findings.regressions)
    return EXIT_FAILED;
  return findings.empty == findings.runs ? EXIT_BROKEN : EXIT_FINE;
}

static enum exit_status track(struct tracking *tracking) {
  // A limit on the size of files is then an error like a full disk, and not the end.
  signal(SIGXFSZ, SIG_IGN);
  struct track_settings *settings = &tracking->settings;
  tracking->tracker.database = &tracking->database;
  tracking->tracker.ids = must(json_array());
  tracking->tracker.request.repetitions = settings->clocks ? 15 : 0;
  struct error error;
  bool fine =
      command_plan_outputs(settings->json, NULL, &settings->report, &error) &&
      command_spare_inputs(settings->json, tracking->rest.items, tracking->rest.count, &error) &&
      sort_operands(tracking, &error) && find_repository(tracking, &error) &&
      choose_commits(tracking, &error) &&
      thresholds_choose_at_head(&tracking->thresholds, tracking->settings.thresholds,
                                tracking->tracker.repository, &error) &&
      (settings->show        ? open_history(tracking, &error)
       : tracking->has_files ? add_files(tracking, &error)
                             : add_commits(tracking, &error));
  enum exit_status status = fine ? judge(tracking, &error) : give_up(&error);
  database_close(&tracking->database);
  revision_list_free(tracking->revisions, tracking->revision_count);
  repository_close(&tracking->repository);
  json_decref(tracking->tracker.ids);
  json_decref(tracking->asked);
  free(tracking->path);
  return status;
}

static enum exit_status track_main(const struct command *command, int argc, char **argv) {
  struct tracking tracking = {
      .settings = {.clocks = true, .last = 20},
      .tracker.request = {.optimise = true, .counts = true, .timeout_seconds = 10}};
  struct track_settings *settings = &tracking.settings;
  struct run_request *request = &tracking.tracker.request;
  const struct cli_option options[] = {
      {"--db", "FILE", "the history (.git/sinter-history.db)", .text = &settings->database},
      {"--show", NULL, "only print what is stored", .flag = &settings->show},
      {"--retry", NULL, "build again the commits that did not build",
       .flag = &tracking.tracker.retry},
      {"--as", "REVISION", "store the run files under this commit", .text = &settings->as},
      {"--target", "T", "only this target (every one)", .text = &request->target},
      {"-O", NULL, "optimise (the default)", .flag = &request->optimise},
      {"-O0", NULL, "do not optimise", .flag = &request->optimise, .clears = true},
      {"--passes", "A,B", "run these passes in place of the optimiser", .text = &request->passes},
      {"--no-clocks", NULL, "take no times", .flag = &settings->clocks, .clears = true},
      {"--no-counts", NULL, "count no instructions", .flag = &request->counts, .clears = true},
      {"--thresholds", "FILE", "in place of HEAD's " THRESHOLDS_PATH,
       .text = &settings->thresholds},
      {"--json", "FILE", "also write the whole history, in JSON", .text = &settings->json},
      {"--last", "N", "how many commits each table shows (20)", .count = &settings->last},
      {"--repo", "DIR", "the repository (the one around this folder)",
       .text = &settings->repository},
      {"--timeout", "SECONDS", "when one compile counts as hung (10)",
       .seconds = &request->timeout_seconds},
      {"-j", "N", "workers for counting (one for each core)", .count = &request->jobs},
      {0},
  };
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &tracking.rest, &status))
    return status;
  return track(&tracking);
}

const struct command track_command = {
    .name = "track",
    .operands = "[REVISION | A..B] [CORPUS...] | RUN.json...",
    .summary = "Keeps a history of runs, and finds steps and slow creep in it.",
    .details =
        "It takes HEAD by default, and never measures again what is stored.\n"
        "Exit status 1: the commits asked for hold a regression. In A..B, A is the baseline.",
    .example = "main~50..main",
    .main = track_main,
};
