// Turns names into commits, and pairs of them into lists. A name reaches git only once, behind
// --end-of-options; from there on, every command gets hashes.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench/revision/files.h"
#include "bench/revision/git.h"
#include "bench/support/json.h"
#include "bench/support/text.h"

struct commits {
  struct revision *items;
  size_t count;
};

void revision_free(struct revision *revision) {
  free(revision->name);
  free(revision->subject);
  free(revision->parents);
  *revision = (struct revision){0};
}

void revision_list_free(struct revision *list, size_t count) {
  for (size_t i = 0; i < count; i++)
    revision_free(&list[i]);
  free(list);
}

struct revision_label revision_label(const struct revision *revision) {
  struct revision_label label = {"the working tree"};
  const char *name = revision->name;
  if (revision->is_worktree)
    return label;
  if (name && strlen(name) < 100 && strncmp(name, revision->commit, strlen(name)) != 0)
    snprintf(label.text, sizeof label.text, "%s (%.7s)", name, revision->commit);
  else
    snprintf(label.text, sizeof label.text, "%.7s", revision->commit);
  return label;
}

// Moves the revision to the end of the list.
static void append(struct commits *commits, struct revision *revision) {
  commits->items = grow(commits->items, commits->count, sizeof *revision);
  commits->items[commits->count++] = *revision;
  *revision = (struct revision){0};
}

// Appends what `git rev-list SELECTION` gives.
static bool list_commits(const struct repository *repository, const char *const *selection,
                         struct commits *commits, struct error *error) {
  struct arguments command = {0};
  arguments_add(&command, LIST("rev-list", "--no-commit-header", "--encoding=UTF-8",
                               "--format=%H,%T,%ct,%P,%s"));
  arguments_add(&command, selection);
  arguments_add(&command, LIST("--"));
  char *text = git_text(repository, NULL, arguments_list(&command), error);
  arguments_free(&command);
  if (!text)
    return false;
  for (char *rest = text; rest;) {
    char *line = strsep(&rest, "\n");
    const char *fields[4];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
      fields[i] = strsep(&line, ",");
    if (!line)
      continue;
    struct revision revision = {.time = strtoll(fields[2], NULL, 10),
                                .parents = must(strdup(fields[3])),
                                .subject = text_printable(line)};
    snprintf(revision.commit, sizeof revision.commit, "%s", fields[0]);
    snprintf(revision.tree, sizeof revision.tree, "%s", fields[1]);
    append(commits, &revision);
  }
  free(text);
  return true;
}

static const char *shallow_hint(const struct repository *repository) {
  return repository->is_shallow
             ? "; this clone is shallow, and `git fetch --unshallow` gets the rest"
             : "";
}

static char *verify(const struct repository *repository, const char *name, struct error *error) {
  char *hash = git_text(repository, NULL,
                        LIST("rev-parse", "--verify", "--quiet", "--end-of-options", name), error);
  if (hash && *hash && !hash[strspn(hash, "0123456789abcdef")])
    return hash;
  free(hash);
  return NULL;
}

// Peeling is a second step, because a name such as ":/text" would swallow the suffix.
static bool find_commit(const struct repository *repository, const char *name,
                        struct revision *revision, struct error *error) {
  char *object = verify(repository, name, error);
  char *peeled = object ? format_string("%s^{commit}", object) : NULL;
  char *commit = peeled ? verify(repository, peeled, error) : NULL;
  struct commits found = {0};
  if (!commit) {
    char *printable = text_printable(name);
    error_format(error, "'%s' does not name one commit in %s%s", printable, repository->root,
                 shallow_hint(repository));
    free(printable);
  } else if (list_commits(repository, LIST("--max-count=1", commit), &found, error) &&
             found.count) {
    *revision = found.items[0];
  }
  free(found.items);
  free(commit);
  free(peeled);
  free(object);
  return found.count > 0;
}

static bool find_fork(const struct repository *repository, const char *first, const char *second,
                      struct revision *fork, struct error *error) {
  char *hash = git_text(repository, NULL, LIST("merge-base", first, second), error);
  bool found = hash ? find_commit(repository, hash, fork, error)
                    : FAIL_WITH(error, "%.7s and %.7s have no history in common%s", first, second,
                                shallow_hint(repository));
  free(hash);
  return found;
}

static bool resolve_worktree(struct repository *repository, struct revision *revision,
                             struct error *error) {
  if (repository->is_bare)
    return FAIL_WITH(error, "%s has no working tree; name a commit", repository->root);
  char *tree = worktree_capture(repository, error);
  if (!tree)
    return false;
  struct revision head = {0};
  struct error no_commit_yet;
  find_commit(repository, "HEAD", &head, &no_commit_yet);
  *revision = (struct revision){.subject = must(strdup("uncommitted changes")),
                                .parents = must(strdup(head.commit)),
                                .time = time(NULL),
                                .is_worktree = true,
                                .is_dirty = strcmp(tree, head.tree) != 0};
  memcpy(revision->commit, head.commit, sizeof head.commit);
  snprintf(revision->tree, sizeof revision->tree, "%s", tree);
  revision_free(&head);
  free(tree);
  return true;
}

static bool resolve_one(struct repository *repository, const char *name, struct revision *revision,
                        struct error *error) {
  bool is_worktree = strcmp(name, WORKTREE_NAME) == 0 || strcmp(name, ".") == 0;
  if (!(is_worktree ? resolve_worktree(repository, revision, error)
                    : find_commit(repository, name, revision, error)))
    return false;
  revision->name = text_printable(name);
  return true;
}

// Where `dots` part the two ends of a name, or null. A search such as ":/a..b" holds them as text.
static const char *find_dots(const char *name, const char *dots) {
  if (*name == ':')
    return NULL;
  int depth = 0;
  for (const char *c = name; *c; c++) {
    depth += (*c == '{') - (*c == '}');
    if (depth <= 0 && strncmp(c, dots, strlen(dots)) == 0)
      return c;
  }
  return NULL;
}

// As for git, an end that is left out is HEAD.
static bool resolve_ends(struct repository *repository, const char *name, const char *dots,
                         struct revision ends[2], struct error *error) {
  const char *middle = find_dots(name, dots);
  char *first = must(strndup(name, (size_t)(middle - name)));
  const char *second = middle + strlen(dots);
  bool resolved = resolve_one(repository, *first ? first : "HEAD", &ends[0], error) &&
                  resolve_one(repository, *second ? second : "HEAD", &ends[1], error);
  free(first);
  return resolved;
}

bool revision_resolve(struct repository *repository, const char *name, struct revision *revision,
                      struct error *error) {
  *revision = (struct revision){0};
  if (!find_dots(name, "..."))
    return resolve_one(repository, name, revision, error);
  struct revision ends[2] = {0};
  bool resolved = resolve_ends(repository, name, "...", ends, error) &&
                  find_fork(repository, ends[0].commit, ends[1].commit, revision, error);
  if (resolved)
    revision->name = text_printable(name);
  revision_free(&ends[0]);
  revision_free(&ends[1]);
  return resolved;
}

static bool hand_over(struct commits commits, bool is_complete, struct revision **list,
                      size_t *count) {
  if (!is_complete)
    revision_list_free(commits.items, commits.count);
  *list = is_complete ? commits.items : NULL;
  *count = is_complete ? commits.count : 0;
  return is_complete;
}

static bool list_range(struct repository *repository, struct revision ends[2],
                       struct commits *commits, struct error *error) {
  if (ends[0].is_worktree)
    return FAIL_WITH(error, "a range cannot start at the working tree");
  append(commits, &ends[0]);
  const struct revision first = commits->items[0];
  if (!list_commits(repository,
                    LIST("--first-parent", "--reverse", ends[1].commit, "--not", first.commit),
                    commits, error))
    return false;
  if (commits->count == 1 && strcmp(first.commit, ends[1].commit) != 0)
    return FAIL_WITH(error, "%s comes after %s; a range names the older commit first",
                     revision_label(&first).text, revision_label(&ends[1]).text);
  if (ends[1].is_worktree)
    append(commits, &ends[1]);
  return true;
}

bool revision_range(struct repository *repository, const char *range, struct revision **list,
                    size_t *count, struct error *error) {
  struct commits commits = {0};
  struct revision ends[2] = {0};
  bool listed = false;
  if (find_dots(range, "...")) {
    error_format(error, "a range is written A..B, with two dots");
  } else if (find_dots(range, "..")) {
    listed = resolve_ends(repository, range, "..", ends, error) &&
             list_range(repository, ends, &commits, error);
  } else if (resolve_one(repository, range, &ends[0], error)) {
    append(&commits, &ends[0]);
    listed = true;
  }
  revision_free(&ends[0]);
  revision_free(&ends[1]);
  return hand_over(commits, listed, list, count);
}

// The place of the first of these parents that has one, or -1.
static int64_t first_placed(const json_t *places, const char *parents) {
  for (const char *parent = parents; *parent; parent += strspn(parent, " ")) {
    size_t length = strcspn(parent, " ");
    const json_t *place = json_object_getn(places, parent, length);
    if (place)
      return json_integer_value(place);
    parent += length;
  }
  return -1;
}

// `between` holds the start, then its descendants with parents before children.
static void follow_parents(struct commits *between, struct commits *path) {
  json_t *places = must(json_object());
  for (size_t i = 0; i < between->count; i++)
    set_integer(places, between->items[i].commit, (int64_t)i);
  for (int64_t at = (int64_t)between->count - 1; at >= 0;) {
    append(path, &between->items[at]);
    at = first_placed(places, path->items[path->count - 1].parents);
  }
  json_decref(places);
  for (size_t i = 0; i < path->count / 2; i++) {
    struct revision newer = path->items[i];
    path->items[i] = path->items[path->count - 1 - i];
    path->items[path->count - 1 - i] = newer;
  }
}

bool revision_path(struct repository *repository, const char *from, const char *to,
                   struct revision **list, size_t *count, struct error *error) {
  struct commits between = {0};
  struct commits path = {0};
  struct revision fork = {0};
  bool listed = find_fork(repository, from, to, &fork, error);
  if (listed) {
    const struct revision start = fork;
    append(&between, &fork);
    listed = list_commits(
        repository, LIST("--ancestry-path", "--topo-order", "--reverse", to, "--not", start.commit),
        &between, error);
  }
  if (listed)
    follow_parents(&between, &path);
  revision_list_free(between.items, between.count);
  return hand_over(path, listed, list, count);
}
