// `sinter-bench import`.
#include <stdlib.h>
#include <string.h>

#include "bench/cli/command.h"
#include "bench/import/report.h"
#include "bench/measure/run_file.h"
#include "bench/support/process.h"
#include "bench/support/scratch.h"

struct import_settings {
  const char *out;
  int subset;
  const char *target;
  const char *run_path;
  int jobs;
  bool is_verbose;
  json_t *run;
  const char *cost; // the field of `run` to go by
};

static bool load_run(struct import_settings *settings, struct error *error) {
  const char *path = settings->run_path;
  settings->run = run_file_load(path, error);
  if (!settings->run)
    return false;
  const char *target = get_text(json_object_get(settings->run, "options"), "target");
  if (settings->target && strcmp(settings->target, target) != 0)
    return FAIL_WITH(error, "%s is a run for %s, not for %s", path, target, settings->target);
  settings->target = target;
  const json_t *total = json_object_get(settings->run, "total");
  settings->cost = json_object_get(total, "instructions") ? "instructions" : "time_ns";
  return json_object_get(total, settings->cost) ||
         FAIL_WITH(error, "%s has neither counts nor clocks", path);
}

static bool settle(struct import_settings *settings, struct operands sources, struct error *error) {
  if (!sources.count || !settings->out || strcmp(settings->out, "-") == 0)
    return FAIL_WITH(error,
                     "import needs a SOURCE and --out DIR; see `sinter-bench import --help`");
  if (!settings->subset)
    return (!settings->target && !settings->run_path) ||
           FAIL_WITH(error, "%s needs --subset", settings->target ? "--target" : "--run");
  if (settings->run_path)
    return load_run(settings, error);
  settings->target = settings->target ? settings->target : "spirv";
  return process_require("valgrind", "valgrind", error) ||
         FAIL_WITH(error, "%s, or give --run", error->text);
}

static bool copy_subset(const struct import_settings *settings, const struct harvest *harvest,
                        const struct profile *profile, struct depot *corpus, struct error *error) {
  struct subset subset = subset_pick(&profile->costs, (size_t)settings->subset);
  bool good = true;
  for (size_t i = 0; good && i < subset.count; i++)
    good =
        depot_copy(corpus, harvest->depot, json_array_get(profile->modules, subset.rows[i]), error);
  bool is_timed = settings->run && strcmp(settings->cost, "time_ns") == 0;
  char *basis = format_string("%s for %s", is_timed ? "time" : "instructions", settings->target);
  if (good)
    report_subset(harvest->page, profile, &subset, basis);
  if (good && json_object_size(corpus->modules) > subset.count)
    complain("%s also holds %zu earlier modules, so its profile is not the subset's",
             corpus->folder, json_object_size(corpus->modules) - subset.count);
  free(basis);
  subset_free(&subset);
  return good;
}

static enum exit_status take_subset(const struct import_settings *settings,
                                    const struct harvest *harvest, struct depot *corpus,
                                    struct error *error) {
  struct profile profile = {0};
  enum exit_status status = EXIT_FINE;
  if (settings->run)
    profile_from_run(&profile, harvest->depot, settings->run, settings->cost);
  else if (!profile_count(&profile, harvest->depot, settings->target, settings->jobs, error))
    status = EXIT_BROKEN;
  if (status == EXIT_FINE) {
    report_left_out(harvest->page, &profile, settings->is_verbose);
    if (!profile.costs.modules) {
      complain("no module was measured, so there is no subset");
      status = EXIT_FAILED;
    } else if (!copy_subset(settings, harvest, &profile, corpus, error)) {
      status = EXIT_BROKEN;
    }
  }
  profile_free(&profile);
  return status;
}

// `intake` gets every module: it is the corpus itself, unless a subset is wanted.
static enum exit_status import(const struct import_settings *settings, struct operands sources,
                               struct depot *intake, struct depot *corpus) {
  struct page page = {stdout, false};
  struct harvest harvest = {intake, corpus->folder, &page, .is_verbose = settings->is_verbose};
  struct error error;
  enum exit_status status = EXIT_FINE;
  for (size_t i = 0; status == EXIT_FINE && i < sources.count; i++)
    status = harvest_source(&harvest, sources.items[i], &error) ? EXIT_FINE : EXIT_BROKEN;
  if (status == EXIT_FINE && settings->subset && harvest.modules)
    status = take_subset(settings, &harvest, corpus, &error);
  if (status == EXIT_BROKEN)
    give_up(&error);
  // Even after a fault, the modules that were written get their origins.
  if (json_object_size(corpus->modules) && !depot_save_manifest(corpus, &error))
    status = give_up(&error);
  if (status == EXIT_BROKEN)
    return status;
  report_import(&harvest, corpus);
  if (!harvest.modules)
    complain("found no SPIR-V module");
  else if (harvest.failed)
    complain("some input was damaged or unusable; the rest was imported");
  return harvest.failed || !harvest.modules ? EXIT_FAILED : status;
}

static enum exit_status import_main(const struct command *command, int argc, char **argv) {
  struct import_settings settings = {0};
  const struct cli_option options[] = {
      {"--out", "DIR", "the corpus to create or add to", .text = &settings.out},
      {"-o", "DIR", "the same", .text = &settings.out},
      {"--out-dir", "DIR", "the same", .text = &settings.out},
      {"--subset", "N", "keep only N modules, with the whole's profile by pass",
       .count = &settings.subset},
      {"--target", "T", "the target whose profile to keep (spirv)", .text = &settings.target},
      {"--run", "FILE", "take the profile from this run file, and count nothing",
       .text = &settings.run_path},
      {"-j", "N", "modules counted at once (one for each core)", .count = &settings.jobs},
      {"--verbose", NULL, "list every skip, not only the first ten of a kind",
       .flag = &settings.is_verbose},
      {0},
  };
  struct operands sources;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &sources, &status))
    return status;
  struct error error;
  struct scratch scratch = {0};
  struct depot corpus = {0};
  struct depot whole = {0};
  bool ready = settle(&settings, sources, &error) &&
               (!settings.subset ||
                (scratch_open(&scratch, &error) && depot_open(&whole, scratch.path, &error))) &&
               depot_open(&corpus, settings.out, &error);
  status = ready ? import(&settings, sources, settings.subset ? &whole : &corpus, &corpus)
                 : give_up(&error);
  depot_close(&corpus);
  depot_close(&whole);
  scratch_close(&scratch);
  json_decref(settings.run);
  return status;
}

const struct command import_command = {
    .name = "import",
    .operands = "SOURCE... --out DIR",
    .summary = "Builds a corpus from folders, Fossilize archives and binaries.",
    .details =
        "A SOURCE is a folder, SPIR-V, GLSL, a Fossilize archive or any file with SPIR-V in it.\n"
        "Duplicates are dropped, and DIR/manifest.json says where each module came from.",
    .example = "steam_pipeline_cache.foz libgame.so --out corpus",
    .main = import_main,
};
