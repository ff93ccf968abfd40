// `sinter-bench report`.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/cli/command.h"
#include "bench/history/history.h"
#include "bench/report/html/html.h"
#include "bench/report/html/sources.h"
#include "bench/support/files.h"
#include "bench/support/process.h"

struct request {
  const char *out;
  const char *database;
  const char *thresholds;
  const char *folder;
};

// Null, with what to do instead, if the repository is null or has no history.
static char *default_history(struct repository *repository, struct error *error) {
  char *path = repository ? history_default_path(repository) : NULL;
  struct stat status;
  if (path && stat(path, &status) == 0)
    return path;
  error_format(error,
               "nothing to report: %s. Name run files, comparison files or a database, or start a "
               "history with `sinter-bench track HEAD~20..HEAD`",
               repository ? "this repository has no history yet" : "this is not a git repository");
  free(path);
  return NULL;
}

static bool write_report(const struct request *request, const struct operands *operands,
                         struct repository *repository, struct error *error) {
  char *fallback = NULL;
  if (!operands->count && !request->database) {
    fallback = default_history(repository, error);
    if (!fallback)
      return false;
  }
  size_t count = operands->count;
  const char **paths = allocate(count + 1, sizeof *paths);
  for (size_t i = 0; i < count; i++)
    paths[i] = operands->items[i];
  if (request->database || fallback)
    paths[count++] = fallback ? fallback : request->database;
  struct thresholds thresholds;
  bool ready = command_spare_inputs(request->out, paths, count, error) &&
               file_check_writable(request->out, error) &&
               thresholds_choose_at_head(&thresholds, request->thresholds, repository, error);
  json_t *documents = ready ? html_gather(paths, count, &thresholds, error) : NULL;
  bool written = documents && html_save(documents, request->out, error);
  json_decref(documents);
  free(paths);
  free(fallback);
  return written;
}

static enum exit_status report_main(const struct command *command, int argc, char **argv) {
  struct request request = {.out = "sinter-report.html"};
  const struct cli_option options[] = {
      {"--out", "FILE", "where the page goes (sinter-report.html)", .text = &request.out},
      {"--db", "FILE", "a history database; the same as naming it", .text = &request.database},
      {"--thresholds", "FILE", "what counts as a regression (HEAD's " THRESHOLDS_PATH ")",
       .text = &request.thresholds},
      {"--repo", "DIR", "the repository (the one around the current folder)",
       .text = &request.folder},
      {0},
  };
  struct operands operands;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &operands, &status))
    return status;
  struct error error;
  struct repository repository = {0};
  bool is_open = repository_open(&repository, request.folder, &error);
  // Without git, "not a git repository" would be the wrong cause.
  bool needs_history = !operands.count && !request.database;
  bool written = (is_open || !request.folder) &&
                 (is_open || !needs_history || process_require("git", "git", &error)) &&
                 write_report(&request, &operands, is_open ? &repository : NULL, &error);
  repository_close(&repository);
  if (!written)
    return give_up(&error);
  if (strcmp(request.out, "-") != 0)
    printf("Wrote %s\n", request.out);
  return EXIT_FINE;
}

const struct command report_command = {
    .name = "report",
    .operands = "[FILE...]",
    .summary = "Writes results and history as one HTML file that works offline.",
    .details = "A FILE is a run, a comparison, a history database, or the JSON of structs,\n"
               "allocators or micro. Two run files are also compared, the first as the base.\n"
               "With no FILE: this repository's history.",
    .example = "base.json new.json --out change.html",
    .main = report_main,
};
