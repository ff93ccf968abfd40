// `sinter-bench peers`.
#include "bench/peers/peers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "bench/cli/command.h"
#include "bench/corpus/survey.h"
#include "bench/measure/run.h"
#include "bench/report/report.h"
#include "bench/support/files.h"

struct peers_settings {
  const char *target;
  const char *figures;
  struct driver driver; // with no name for spirv
  const char *passes;
  const char *out;
  const char *markdown;
  int rounds;
  int top;
  double timeout_seconds;
  FILE *report;
};

static bool save_markdown(const struct peers_settings *settings, const json_t *peers,
                          struct error *error) {
  struct markdown_file file;
  report_peers(markdown_open(&file), peers, (size_t)settings->top);
  return markdown_save(&file, settings->markdown, error);
}

static enum exit_status measure(const struct peers_settings *settings, const struct corpus *corpus,
                                struct worker *sinter, struct worker *peer, const char *program) {
  json_t *peers = NULL;
  struct error error;
  bool complete =
      peers_measure(corpus, sinter, peer, settings->driver.name ? &settings->driver : NULL, program,
                    settings->rounds, &peers, &error);
  enum exit_status status = survey_exit_status(json_object_get(peers, "corpus"));
  report_peers(&(struct page){settings->report, false}, peers, (size_t)settings->top);
  if (!complete)
    status = give_up(&error);
  if (!json_save(peers, settings->out, &error))
    status = give_up(&error);
  if (!save_markdown(settings, peers, &error))
    status = give_up(&error);
  json_decref(peers);
  return status;
}

static bool open_driver(struct peers_settings *settings, struct operands paths,
                        struct error *error) {
  if (strcasecmp(settings->target, "spirv") == 0)
    return !settings->figures || FAIL_WITH(error, "--figures needs a GPU as --target");
  char *path = settings->figures
                   ? format_string("%s", settings->figures)
                   : format_string("%s/peers.csv", paths.count ? paths.items[0] : ".");
  bool opened = driver_open(&settings->driver, settings->target, path, error);
  free(path);
  return opened;
}

static enum exit_status set_up_and_measure(struct peers_settings *settings, struct operands paths) {
  struct error error;
  char *library = peers_find_library(&error);
  char *program = installed_path("bin/sinter");
  char *our_worker = installed_path("libexec/sinter/sinter-worker");
  char *their_worker = installed_path("libexec/sinter/spirv-opt-worker");
  json_t *configuration = run_configuration(settings->target, true, settings->passes);
  struct worker sinter = {.argv = (const char *[]){our_worker, NULL},
                          .configuration = configuration,
                          .timeout_seconds = settings->timeout_seconds};
  struct worker peer = {.argv = (const char *[]){their_worker, library, NULL},
                        .timeout_seconds = settings->timeout_seconds};
  struct corpus corpus = {0};
  bool ready =
      library && open_driver(settings, paths, &error) &&
      command_plan_outputs(settings->out, settings->markdown, &settings->report, &error) &&
      (access(program, X_OK) == 0 || FAIL_WITH(&error, "%s: %s", program, strerror(errno))) &&
      worker_open(&sinter, &error) &&
      (worker_open(&peer, &error) ||
       FAIL_WITH(&error, "%s; tools/install-peers installs a working peer", error.text)) &&
      corpus_open(&corpus, paths.items, paths.count, &error);
  enum exit_status status =
      ready ? measure(settings, &corpus, &sinter, &peer, program) : give_up(&error);
  corpus_close(&corpus);
  driver_close(&settings->driver);
  worker_close(&peer);
  worker_close(&sinter);
  json_decref(configuration);
  free(their_worker);
  free(our_worker);
  free(program);
  free(library);
  return status;
}

static enum exit_status peers_main(const struct command *command, int argc, char **argv) {
  struct peers_settings settings = {
      .target = "spirv", .rounds = 5, .top = 5, .timeout_seconds = 60};
  const struct cli_option options[] = {
      {"--target", "T", "spirv, or a GPU, whose peer is its driver (spirv)",
       .text = &settings.target},
      {"--figures", "FILE", "the driver's figures (CORPUS/peers.csv)", .text = &settings.figures},
      {"--passes", "A,B", "run these passes in place of the optimiser", .text = &settings.passes},
      {"--out", "FILE", "also write each module's results, in JSON", .text = &settings.out},
      {"--markdown", "FILE", "also write the report with its method", .text = &settings.markdown},
      {"--rounds", "N", "turns that each side takes on a module (5)", .count = &settings.rounds},
      {"--top", "N", "how many worst modules to list (5)", .count = &settings.top},
      {"--timeout", "SECONDS", "when one compile counts as hung (60)",
       .seconds = &settings.timeout_seconds},
      {0},
  };
  struct operands paths;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &paths, &status))
    return status;
  return set_up_and_measure(&settings, paths);
}

const struct command peers_command = {
    .name = "peers",
    .operands = "[CORPUS...]",
    .summary = "Compares speed and output size with `spirv-opt -O`, or with a driver.",
    .details = "A CORPUS is as for `run`. The peer is what tools/install-peers put in\n"
               "~/.cache/sinter/peers, or what is under the prefix $SINTER_PEERS.",
    .example = "my-game/shaders --markdown peers.md",
    .main = peers_main,
};
