// Tells run files from revisions, and readies either for a comparison.
#include "bench/compare/contender.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "bench/corpus/survey.h"

// A missing "x.json" is a mistyped file, and should not be reported as an unknown revision.
bool contender_names_file(const char *name) {
  struct stat status;
  const char *extension = strrchr(name, '.');
  return strcmp(name, "-") == 0 || (stat(name, &status) == 0 && !S_ISDIR(status.st_mode)) ||
         (extension && strcasecmp(extension, ".json") == 0);
}

bool contender_open(struct contender *contender, const char *name, struct repository *repository,
                    struct error *error) {
  *contender = (struct contender){.name = name};
  if (!contender_names_file(name))
    return revision_resolve(repository, name, &contender->revision, error);
  contender->stored = run_file_load(name, error);
  if (contender->stored)
    contender->targets =
        must(json_pack("[s]", get_text(json_object_get(contender->stored, "options"), "target")));
  return contender->stored;
}

void contender_close(struct contender *contender) {
  json_decref(contender->stored);
  json_decref(contender->targets);
  revision_free(&contender->revision);
  build_free(&contender->build);
}

bool contender_prepare(struct contender *contender, struct repository *repository,
                       struct error *error) {
  if (contender->stored)
    return true;
  if (revision_build(repository, &contender->revision, &contender->build, error) != BUILD_DONE)
    return false;
  contender->targets = worker_targets(contender->build.worker, error);
  return contender->targets;
}

bool contender_has_target(const struct contender *contender, const char *target) {
  return holds_text(contender->targets, target);
}

char *contender_label(const struct contender *contender) {
  const struct revision *revision = &contender->revision;
  if (!contender->stored)
    return format_string("%s%s%.72s", revision_label(revision).text,
                         revision->is_worktree ? "" : ": ",
                         revision->is_worktree ? "" : revision->subject);
  const json_t *build = json_object_get(contender->stored, "build");
  return format_string("%s (%.7s%s)", contender->name, get_text(build, "revision"),
                       get_flag(build, "dirty") ? " with changes" : "");
}

static void only_identify(void *user, const struct bytes *module, json_t *record) {
  (void)user;
  (void)module;
  (void)record;
}

void contender_restrict(struct contender *contender, const struct snapshot *snapshot) {
  json_t *wanted = must(json_object());
  json_t *records = survey(&snapshot->corpus, only_identify, NULL);
  FOR_EACH (record, records)
    json_object_set(wanted, get_text(record, "sha256"), record);
  const json_t *shaders = json_object_get(contender->stored, "shaders");
  json_t *kept = must(json_array());
  FOR_EACH (shader, shaders)
    if (json_object_get(wanted, get_text(shader, "sha256")))
      json_array_append(kept, shader);
  // Costs by file and by function are sums over the whole run, so a part of it has none.
  if (json_array_size(kept) < json_array_size(shaders)) {
    json_object_del(contender->stored, "passes");
    json_object_del(contender->stored, "driver");
  }
  json_object_set_new(contender->stored, "shaders", kept);
  json_decref(records);
  json_decref(wanted);
}
