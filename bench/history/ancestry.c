// Reads the graph from `git rev-list`.
#include "bench/history/ancestry.h"

#include <stdlib.h>
#include <string.h>

#include "bench/history/store.h"
#include "bench/revision/git.h"

enum { TIPS_AT_ONCE = 1000 }; // well within the limit on a command line

bool is_commit_hash(const char *text) {
  size_t length = strspn(text, "0123456789abcdef");
  return !text[length] && (length == 40 || length == 64);
}

// A shallow clone shows its oldest commit as a root, but the object still names its parent. So runs
// from a series of shallow checkouts join up.
static void find_hidden_parent(struct repository *repository, json_t *commit) {
  struct error ignored;
  const char *const command[] = {"cat-file", "commit", get_text(commit, "hash"), NULL};
  char *object = git_text(repository, NULL, command, &ignored);
  char *rest = object;
  strsep(&rest, "\n"); // the tree
  const char *line = strsep(&rest, "\n");
  if (line && strncmp(line, "parent ", 7) == 0)
    set_text(commit, "parent", line + 7);
  free(object);
}

// A line is "TIME HASH PARENT...", a tab, and the subject. Git heads each with "commit HASH".
static void parse_line(struct repository *repository, char *line, json_t *commits) {
  char *fields = strsep(&line, "\t");
  if (!line)
    return;
  json_t *commit = must(json_object());
  set_text(commit, "subject", line);
  set_integer(commit, "time", strtoll(strsep(&fields, " "), NULL, 10));
  set_text(commit, "hash", fields ? strsep(&fields, " ") : "");
  if (fields && *fields)
    set_text(commit, "parent", strsep(&fields, " "));
  else if (repository->is_shallow)
    find_hidden_parent(repository, commit);
  json_array_append_new(commits, commit);
}

static bool list_ancestors(struct repository *repository, const json_t *tips, size_t first,
                           json_t *commits, struct error *error) {
  enum { FIXED = 5 };
  const char *command[FIXED + TIPS_AT_ONCE + 2] = {"rev-list", "--first-parent", "--ignore-missing",
                                                   "--encoding=UTF-8", "--format=%ct %H %P%x09%s"};
  size_t count = FIXED;
  for (size_t i = first; i < first + TIPS_AT_ONCE && i < json_array_size(tips); i++) {
    const char *hash = json_string_value(json_array_get(tips, i));
    if (hash && is_commit_hash(hash))
      command[count++] = hash;
  }
  if (count == FIXED)
    return true;
  command[count] = "--";
  struct bytes output = {0};
  bool listed = git_run(repository, NULL, command, &output, error);
  for (char *rest = output.data; listed && rest;)
    parse_line(repository, strsep(&rest, "\n"), commits);
  bytes_free(&output);
  return listed;
}

bool ancestry_record(struct database *database, struct repository *repository, const json_t *tips,
                     struct error *error) {
  json_t *wanted = must(json_deep_copy(tips));
  json_t *commits = must(json_array());
  bool fine = store_unplaced(database, wanted, error);
  for (size_t first = 0; fine && first < json_array_size(wanted); first += TIPS_AT_ONCE)
    fine = list_ancestors(repository, wanted, first, commits, error);
  fine = fine && store_commits(database, commits, error);
  json_decref(commits);
  json_decref(wanted);
  return fine;
}
