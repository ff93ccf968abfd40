// `sinter-bench structs`.
#include "bench/report/structs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/cli/command.h"
#include "bench/cli/structs_corpus.h"
#include "bench/heat/heat.h"
#include "bench/layout/budgets.h"
#include "bench/layout/changes.h"
#include "bench/layout/layout.h"
#include "bench/layout/pahole.h"
#include "bench/layout/suggest.h"
#include "bench/layout/verdict.h"
#include "bench/report/html/html.h"
#include "bench/revision/build.h"
#include "bench/support/files.h"

struct settings {
  const char *base;
  const char *new; // null: our own worker, or with `base` the working tree
  const char *match;
  const char *budgets;
  const char *write_budgets;
  const char *repository;
  const char *corpus;
  const char *json;
  const char *html;
  bool heat;
  bool suggest;
  bool cross_check;
  int top;
  FILE *report;
};

// An ELF file, or the worker that a revision builds.
struct subject {
  char *elf;
  char *label;
  bool is_revision;
  bool is_ours; // a revision's worker or the installed one, and so safe to run
  struct revision revision;
  struct build build;
};

struct inquiry {
  const struct settings *settings;
  struct repository repository;
  struct subject base;
  struct subject new;
  const char *pattern[2];
  const char *const *names; // null: every struct
  json_t *budgets;
  json_t *document;
};

// Whatever exists as a file is one. Any other name is tried as a revision.
static bool open_subject(struct inquiry *inquiry, struct subject *subject, const char *name,
                         struct error *error) {
  struct stat status;
  bool exists = stat(name, &status) == 0;
  if (exists && !S_ISDIR(status.st_mode)) {
    subject->elf = format_string("%s", name);
    subject->label = format_string("%s", name);
    return true;
  }
  if ((!inquiry->repository.root &&
       !repository_open(&inquiry->repository, inquiry->settings->repository, error)) ||
      !revision_resolve(&inquiry->repository, name, &subject->revision, error))
    return FAIL_WITH(error, "%s: %s, and not a revision either (%s)", name,
                     exists ? "a folder, not an ELF file" : "no such file", error->text);
  subject->is_revision = true;
  subject->is_ours = true;
  subject->label = format_string("%s", revision_label(&subject->revision).text);
  return true;
}

static bool build_subject(struct inquiry *inquiry, struct subject *subject, struct error *error) {
  if (!subject->is_revision)
    return true;
  if (revision_build(&inquiry->repository, &subject->revision, &subject->build, error) !=
      BUILD_DONE)
    return false;
  subject->elf = format_string("%s", subject->build.worker);
  return true;
}

static void close_subject(struct subject *subject) {
  free(subject->elf);
  free(subject->label);
  revision_free(&subject->revision);
  if (subject->is_revision)
    build_free(&subject->build);
}

// Both names and the budgets are checked before anything is built.
static bool open_inquiry(struct inquiry *inquiry, struct error *error) {
  const struct settings *settings = inquiry->settings;
  struct subject *new = &inquiry->new;
  if (settings->corpus && access(settings->corpus, R_OK) != 0)
    return FAIL_WITH(error, "--corpus %s: %s", settings->corpus, strerror(errno));
  if (settings->corpus && !settings->base && !settings->heat)
    return FAIL_WITH(error, "--corpus needs --base, to price a change, or --heat");
  if (settings->base && !open_subject(inquiry, &inquiry->base, settings->base, error))
    return false;
  if (settings->new || inquiry->base.is_revision) {
    if (!open_subject(inquiry, new, settings->new ? settings->new : WORKTREE_NAME, error))
      return false;
  } else {
    new->elf = installed_path("libexec/sinter/sinter-worker");
    new->label = format_string("sinter-worker");
    new->is_ours = true;
  }
  bool is_ours = !settings->new || new->is_revision || inquiry->base.is_revision;
  inquiry->pattern[0] = settings->match;
  inquiry->names = settings->match ? inquiry->pattern : is_ours ? layout_own_names : NULL;
  inquiry->budgets = budgets_choose(settings->budgets, &inquiry->repository,
                                    new->is_revision ? &new->revision : NULL, error);
  return inquiry->budgets && build_subject(inquiry, &inquiry->base, error) &&
         build_subject(inquiry, new, error);
}

// A misspelt name must not leave a struct unguarded.
static bool check_budget_names(const struct inquiry *inquiry, const json_t *layouts,
                               const json_t *base, struct error *error) {
  json_t *unused = must(json_copy(inquiry->budgets));
  FOR_EACH (layout, layouts)
    json_object_del(unused, get_text(layout, "name"));
  FOR_EACH (layout, base)
    json_object_del(unused, get_text(layout, "name"));
  const char *name = json_object_iter_key(json_object_iter(unused));
  if (name)
    error_format(error, "the budgets name \"%s\", but %s has no such struct; correct or remove it",
                 name, inquiry->new.label);
  json_decref(unused);
  return !name;
}

// The structs that were asked for. By default, each that has a budget is among them.
static json_t *select_layouts(const struct inquiry *inquiry, const json_t *layouts) {
  json_t *chosen = must(json_array());
  FOR_EACH (layout, layouts) {
    const char *name = get_text(layout, "name");
    if (layout_matches(inquiry->names, layout) ||
        (!inquiry->settings->match && json_object_get(inquiry->budgets, name)))
      json_array_append(chosen, layout);
  }
  return chosen;
}

static bool fill_document(struct inquiry *inquiry, const json_t *base, const json_t *new,
                          struct error *error) {
  json_t *document = inquiry->document;
  set_text(document, "file", inquiry->new.label);
  json_t *chosen = select_layouts(inquiry, new);
  json_object_set_new(document, "structs", chosen);
  if (base) {
    set_text(document, "base_file", inquiry->base.label);
    json_object_set_new(document, "changes",
                        layouts_compare(base, new, inquiry->names, inquiry->budgets));
  }
  if (json_array_size(chosen) || json_array_size(json_object_get(document, "changes")))
    return check_budget_names(inquiry, new, base, error);
  if (!inquiry->settings->match)
    return FAIL_WITH(error, "%s has none of the IR's structs; try --match '*'", inquiry->new.label);
  return FAIL_WITH(error,
                   "no struct in %s matches %s; a pattern covers the whole name, as in '*%s*'",
                   inquiry->new.label, inquiry->settings->match, inquiry->settings->match);
}

// The verdict rests on the layouts alone, so a price that cannot be taken costs only a line.
static void add_price(struct inquiry *inquiry, const json_t *base, const json_t *new) {
  struct structs_side before = {base, inquiry->base.is_ours ? inquiry->base.elf : NULL};
  struct structs_side after = {new, inquiry->new.is_ours ? inquiry->new.elf : NULL};
  struct error cause;
  if (json_array_size(json_object_get(inquiry->document, "changes")) &&
      !structs_price(inquiry->document, before, after, inquiry->settings->corpus, &cause))
    set_text(inquiry->document, "price_error", cause.text);
}

// Changes are followed through, and budgets checked against, structs that were not asked for.
static bool read_layouts(struct inquiry *inquiry, struct error *error) {
  json_t *base = NULL;
  if (inquiry->base.elf && !(base = layouts_read(inquiry->base.elf, NULL, error)))
    return false;
  bool needs_all = base || json_object_size(inquiry->budgets);
  json_t *layouts = layouts_read(inquiry->new.elf, needs_all ? NULL : inquiry->names, error);
  bool good = layouts && fill_document(inquiry, base, layouts, error);
  if (good)
    add_price(inquiry, base, layouts);
  json_decref(base);
  json_decref(layouts);
  return good;
}

static bool add_heat(struct inquiry *inquiry, struct error *error) {
  struct build build = {0};
  struct build_extras extras = {.targets = (const char *[]){HEAT_TARGET, NULL}};
  if (inquiry->new.is_revision && revision_build_with(&inquiry->repository, &inquiry->new.revision,
                                                      &extras, &build, error) != BUILD_DONE)
    return FAIL_WITH(error, "--heat needs a revision that builds " HEAT_TARGET ": %s", error->text);
  char *worker = build.prefix ? format_string("%s/libexec/sinter/" HEAT_WORKER, build.prefix)
                              : installed_path("libexec/sinter/" HEAT_WORKER);
  bool good = structs_heat(inquiry->document, worker, inquiry->settings->corpus, error);
  free(worker);
  build_free(&build);
  return good;
}

// Adds what the options ask for to the document.
static bool enrich(struct inquiry *inquiry, struct error *error) {
  const struct settings *settings = inquiry->settings;
  json_t *layouts = json_object_get(inquiry->document, "structs");
  struct error cause;
  if (settings->cross_check && !settings->base &&
      !pahole_cross_check(inquiry->new.elf, layouts, &cause))
    set_text(inquiry->document, "pahole_error", cause.text);
  if (settings->suggest) {
    if (!layouts_suggest(layouts, error))
      return false;
    json_object_set_new(inquiry->document, "has_suggestions", json_true());
  }
  return !settings->heat || add_heat(inquiry, error);
}

// What is written is allowed from then on, so this run is judged by it too.
static bool write_budgets(struct inquiry *inquiry, struct error *error) {
  const char *path = inquiry->settings->write_budgets;
  if (!path)
    return true;
  const json_t *changes = json_object_get(inquiry->document, "changes");
  json_t *layouts =
      must(changes ? json_array() : json_copy(json_object_get(inquiry->document, "structs")));
  FOR_EACH (change, changes) {
    if (!get_flag(change, "is_over"))
      continue;
    json_array_append(layouts, json_object_get(change, "new"));
    json_object_set_new(change, "is_over", json_false());
    set_integer(change, "budget", get_integer(json_object_get(change, "new"), "size"));
  }
  json_t *largest_last = sorted_by(layouts, "size", false);
  FOR_EACH (layout, largest_last)
    set_integer(inquiry->budgets, get_text(layout, "name"), get_integer(layout, "size"));
  bool saved = budgets_write(path, layouts, error);
  json_decref(largest_last);
  json_decref(layouts);
  return saved;
}

static bool plan_outputs(struct settings *settings, struct error *error) {
  const char *outputs[] = {settings->json, settings->html, settings->write_budgets};
  const char *inputs[] = {settings->base, settings->new, settings->corpus, settings->budgets};
  settings->report = stdout;
  for (size_t i = 0; i < COUNT_OF(outputs); i++) {
    FILE *report = NULL;
    bool may_replace_budgets = outputs[i] == settings->write_budgets;
    if (!command_plan_outputs(outputs[i], outputs[(i + 1) % COUNT_OF(outputs)], &report, error) ||
        !command_spare_inputs(outputs[i], inputs, COUNT_OF(inputs) - may_replace_budgets, error))
      return false;
    if (report != stdout)
      settings->report = report;
  }
  return true;
}

// One output that cannot be written does not cost the other.
static enum exit_status publish(const struct inquiry *inquiry) {
  const struct settings *settings = inquiry->settings;
  json_t *document = inquiry->document;
  enum exit_status status = structs_judge(document, inquiry->budgets) ? EXIT_FINE : EXIT_FAILED;
  struct error error;
  report_structs(&(struct page){settings->report, false}, document, (size_t)settings->top);
  if (!json_save(document, settings->json, &error))
    status = give_up(&error);
  json_t *documents = must(json_pack("[O]", document));
  if (settings->html && !html_save(documents, settings->html, &error))
    status = give_up(&error);
  json_decref(documents);
  return status;
}

static enum exit_status inquire(struct settings *settings) {
  struct inquiry inquiry = {
      .settings = settings,
      .document =
          must(json_pack("{s:s, s:i}", "format", STRUCTS_FORMAT, "version", STRUCTS_VERSION)),
  };
  struct error error;
  bool good = plan_outputs(settings, &error) && open_inquiry(&inquiry, &error) &&
              read_layouts(&inquiry, &error) && enrich(&inquiry, &error) &&
              write_budgets(&inquiry, &error);
  enum exit_status status = good ? publish(&inquiry) : give_up(&error);
  json_decref(inquiry.document);
  json_decref(inquiry.budgets);
  close_subject(&inquiry.base);
  close_subject(&inquiry.new);
  repository_close(&inquiry.repository);
  return status;
}

static enum exit_status structs_main(const struct command *command, int argc, char **argv) {
  struct settings settings = {.top = 20, .cross_check = true};
  const struct cli_option options[] = {
      {"--base", "REVISION|ELF", "show what changed since this", .text = &settings.base},
      {"--match", "PATTERN", "only the structs of this name or shell pattern",
       .text = &settings.match},
      {"--heat", NULL, "count the reads and writes of each field of the IR's nodes",
       .flag = &settings.heat},
      {"--corpus", "PATH", "the shaders for the price and the heat (the built-in ones)",
       .text = &settings.corpus},
      {"--suggest", NULL, "suggest smaller field orders, confirmed by cc",
       .flag = &settings.suggest},
      {"--budgets", "FILE", "the sizes allowed (a revision's " BUDGETS_PATH ")",
       .text = &settings.budgets},
      {"--write-budgets", "FILE", "allow the present sizes; with --base, the growth",
       .text = &settings.write_budgets},
      {"--json", "FILE", "also write every figure, in JSON", .text = &settings.json},
      {"--html", "FILE", "also draw the layouts on a web page", .text = &settings.html},
      {"--top", "N", "how many structs to show field by field (20)", .count = &settings.top},
      {"--no-pahole", NULL, "leave out the cross-check with pahole", .flag = &settings.cross_check,
       .clears = true},
      {"--repo", "DIR", "the repository (the one around the current folder)",
       .text = &settings.repository},
      {0},
  };
  struct operands operands;
  enum exit_status status = EXIT_FINE;
  if (!command_parse(command, options, argc, argv, &operands, &status))
    return status;
  if (operands.count > 1) {
    complain("structs takes one file or revision; to compare two, use `structs --base OLD NEW`");
    return EXIT_BROKEN;
  }
  settings.new = operands.count ? operands.items[0] : NULL;
  return inquire(&settings);
}

const struct command structs_command = {
    .name = "structs",
    .operands = "[ELF|REVISION]",
    .summary = "Shows how structs are laid out, and what a change to one costs.",
    .details = "ELF is any C or C++ program, library or object with DWARF. With none, it shows the "
               "IR's\nstructs in our worker, or after --base REVISION in the working tree.\n"
               "Exit status: 0 fine; 1 a struct grew or is over its budget; 2 nothing could be "
               "read.",
    .example = "--base main",
    .main = structs_main,
};
