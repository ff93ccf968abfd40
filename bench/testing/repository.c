// Writes the made-up repository. Each change is a file of its own, so branches merge cleanly.
#include "bench/testing/repository.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/support/memory.h"
#include "bench/testing/stage.h"
#include "tools/testing/test.h"

static char runfiles[PATH_MAX];
static char outside[PATH_MAX];
static char root[2 * PATH_MAX];
static int change_count;

// Follows the lines that set $worker and $tally. A file named `hook` is run as part of the build.
static const char bazel_script[] =
    "set -eu\n"
    "case $SINTER_OUTPUT_BASE in *' '*) exit 36 ;; esac\n"
    "bin=$SINTER_OUTPUT_BASE/bin\n"
    "while [ \"${1#--}\" != \"$1\" ]; do shift; done\n"
    "[ \"$1\" != info ] || echo \"$bin\"\n"
    "[ \"$1\" = build ] || exit 0\n"
    "printf . >>\"$tally\"\n"
    "if [ -e broken ]; then\n"
    "  echo 'compiler/dce.c:7:3: error: expected expression' >&2\n"
    "  exit 1\n"
    "fi\n"
    "mkdir -p \"$bin/bench/worker\" \"$bin/compiler/cli\"\n"
    "[ ! -e hook ] || . ./hook\n"
    "{ cat \"$worker\"; printf '\\0'; cat tuning/*; } >\"$bin/bench/worker/sinter-worker\"\n"
    "echo '#!/bin/sh' >\"$bin/compiler/cli/sinter\"\n"
    "chmod +x \"$bin/bench/worker/sinter-worker\" \"$bin/compiler/cli/sinter\"\n"
    "echo '{\"version\": 1, \"revision\": \"unknown\", \"flags\": \"-O2\"}' >\"$bin/build.json\"\n";

// Tests leave the folder that holds their data.
__attribute__((constructor)) static void remember_runfiles(void) {
  if (!getcwd(runfiles, sizeof runfiles))
    abort();
}

const char *fake_git(const char *const arguments[]) {
  const char *line[32] = {"git", "-C", root};
  for (size_t i = 0; arguments[i]; i++) {
    CHECK(i + 4 < COUNT_OF(line));
    line[i + 3] = arguments[i];
  }
  struct outcome outcome = stage_run(line);
  if (outcome.status != 0)
    FAIL("git %s: %s", arguments[0], outcome.messages);
  size_t length = strlen(outcome.output);
  return test_format("%.*s", (int)(length ? length - 1 : 0), outcome.output);
}

void fake_repository_create(const char *folder) {
  CHECK(getcwd(outside, sizeof outside));
  snprintf(root, sizeof root, "%s/%s", outside, folder);
  setenv("SINTER_CACHE", test_format("%s/cache", outside), true);
  setenv("GIT_CONFIG_GLOBAL", "/dev/null", true);
  setenv("GIT_CONFIG_NOSYSTEM", "1", true);
  const char *script = test_format("%s/tools/bazel", root);
  stage_write(script, test_format("#!/bin/sh\nworker='%s/bench/testing/tuned-worker'\n"
                                  "tally='%s/build-tally'\n%s",
                                  runfiles, outside, bazel_script));
  CHECK_EQ(chmod(script, 0755), 0);
  stage_write(test_format("%s/tuning/none", root), "");
  stage_write(test_format("%s/build-tally", outside), "");
  FAKE_GIT("init", "--quiet", "--initial-branch=main", "--template=");
  FAKE_GIT("config", "user.name", "Test");
  FAKE_GIT("config", "user.email", "test@example.invalid");
  FAKE_GIT("config", "maintenance.auto", "false");
  FAKE_COMMIT(.subject = "Start");
}

void fake_change(const struct fake_commit *commit) {
  change_count++;
  if (commit->pass)
    stage_write(test_format("%s/tuning/%04d", root, change_count),
                test_format("%s %d\n", commit->pass, commit->turns));
  else
    stage_write(test_format("%s/README/%04d", root, change_count), "Words.\n");
  const char *broken = test_format("%s/broken", root);
  if (commit->is_broken)
    stage_write(broken, "");
  else
    unlink(broken);
}

const char *fake_commit(const struct fake_commit *commit) {
  fake_change(commit);
  FAKE_GIT("add", "--all");
  FAKE_GIT("commit", "--quiet", "--message", commit->subject ? commit->subject : "Change");
  return FAKE_GIT("rev-parse", "HEAD");
}

int fake_build_count(void) {
  return (int)strlen(test_read_file(test_format("%s/build-tally", outside), NULL));
}
