// Git's command line and environment, and the opening of a repository.
#include "bench/revision/git.h"

#include <stdlib.h>
#include <string.h>

#include "bench/support/process.h"
#include "bench/support/text.h"

#define GIT_TIMEOUT_SECONDS 3600

// What git sets for a hook or an alias. Variables that carry the user's settings stay.
static const char *const local_variables[] = {
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_WORK_TREE",
};

// These would run the user's programs, write beside the user's index, or leave files out.
static const char *const private_index_settings[] = {
    "core.fileMode=true",        "core.fsmonitor=false",    "core.hooksPath=/dev/null",
    "core.ignoreStat=false",     "core.looseCompression=0", "core.safecrlf=false",
    "core.sparseCheckout=false", "core.splitIndex=false",   "core.symlinks=true",
    "core.untrackedCache=false", "index.sparse=false",      "submodule.recurse=false",
};

// The variable is a list with colons, in which git reads a quoted item as a C string.
static char *alternates_variable(const char *common_folder) {
  struct bytes path = {0};
  for (const char *c = common_folder; *c; c++) {
    if (*c == '"' || *c == '\\')
      bytes_append(&path, "\\", 1);
    bytes_append(&path, c, 1);
  }
  char *variable = format_string("GIT_ALTERNATE_OBJECT_DIRECTORIES=\"%s/objects\"", path.data);
  bytes_free(&path);
  return variable;
}

static void add_environment(struct arguments *line, const struct repository *repository,
                            const struct git_place *place) {
  arguments_add(line, LIST("env"));
  for (size_t i = 0; i < COUNT_OF(local_variables); i++)
    arguments_add(line, LIST("-u", local_variables[i]));
  arguments_add(line, LIST("GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"));
  if (place->index)
    arguments_take(line, format_string("GIT_INDEX_FILE=%s", place->index));
  if (place->work_tree) {
    arguments_take(line, format_string("GIT_DIR=%s", repository->git_folder));
    arguments_take(line, format_string("GIT_WORK_TREE=%s", place->work_tree));
  }
  if (repository->own.path) {
    arguments_take(line, format_string("GIT_OBJECT_DIRECTORY=%s", repository->own.path));
    if (!place->is_isolated)
      arguments_take(line, alternates_variable(repository->common_folder));
  }
}

static void explain(struct process_result *result, struct error *error) {
  char *fatal = strstr(result->messages.data, "fatal: ");
  char *first = strstr(result->messages.data, "error: ");
  char *cause = first ? first + strlen("error: ") : fatal ? fatal + strlen("fatal: ") : NULL;
  if (result->end == PROCESS_EXITED && result->code == 127) {
    error_format(error, "cannot run git; install the Debian package git");
  } else if (cause) {
    cause[strcspn(cause, "\n")] = '\0';
    char *printable = text_printable(cause);
    error_format(error, "git: %s", printable);
    free(printable);
  } else {
    process_describe(result, error);
    error_format(error, "git %s", error->text);
  }
}

bool git_run(const struct repository *repository, const struct git_place *place,
             const char *const *command, struct bytes *output, struct error *error) {
  static const struct git_place usual = {0};
  place = place ? place : &usual;
  struct arguments line = {0};
  add_environment(&line, repository, place);
  arguments_add(&line, LIST("git", "-C", place->work_tree ? place->work_tree : repository->root));
  for (size_t i = 0; place->index && i < COUNT_OF(private_index_settings); i++)
    arguments_add(&line, LIST("-c", private_index_settings[i]));
  arguments_add(&line, command);

  struct process_result result;
  bool started = process_run(arguments_list(&line), GIT_TIMEOUT_SECONDS, &result, error);
  bool succeeded = started && process_succeeded(&result);
  if (started && !succeeded)
    explain(&result, error);
  if (succeeded && output)
    bytes_append(output, result.output.data, result.output.size);
  process_result_free(&result);
  arguments_free(&line);
  return succeeded;
}

char *git_text(const struct repository *repository, const struct git_place *place,
               const char *const *command, struct error *error) {
  struct bytes output = {0};
  if (!git_run(repository, place, command, &output, error))
    return NULL;
  if (output.size && output.data[output.size - 1] == '\n')
    output.data[output.size - 1] = '\0';
  return output.data;
}

bool git_prepare_writes(struct repository *repository, struct error *error) {
  return repository->own.path || cache_scratch_open(&repository->own, error);
}

static char *ask(const struct repository *repository, const char *question, struct error *error) {
  return git_text(repository, NULL, LIST("rev-parse", "--path-format=absolute", question), error);
}

static bool holds(const struct repository *repository, const char *question) {
  struct error ignored;
  char *answer = ask(repository, question, &ignored);
  bool is_true = answer && strcmp(answer, "true") == 0;
  free(answer);
  return is_true;
}

bool repository_open(struct repository *repository, const char *folder, struct error *error) {
  struct repository start = {.root = (char *)(folder ? folder : ".")};
  *repository = (struct repository){.git_folder = ask(&start, "--absolute-git-dir", error)};
  if (!repository->git_folder) {
    if (strstr(error->text, "not a git repository"))
      error_format(error,
                   "%s is not in a git repository; go to a checkout, or name one with --repo",
                   strcmp(start.root, ".") == 0 ? "the current folder" : start.root);
    return false;
  }
  repository->common_folder = ask(&start, "--git-common-dir", error);
  repository->is_shallow = holds(&start, "--is-shallow-repository");
  repository->is_bare = !holds(&start, "--is-inside-work-tree");
  repository->root =
      ask(&start, repository->is_bare ? "--absolute-git-dir" : "--show-toplevel", error);
  if (repository->root && repository->common_folder)
    return true;
  repository_close(repository);
  return false;
}

void repository_close(struct repository *repository) {
  cache_scratch_close(&repository->own);
  free(repository->root);
  free(repository->git_folder);
  free(repository->common_folder);
  *repository = (struct repository){0};
}
