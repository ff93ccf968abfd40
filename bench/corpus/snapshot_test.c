// Snapshots: what they keep, what their hash follows, and that they leave nothing behind.
#include "bench/corpus/snapshot.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/corpus/survey.h"
#include "tools/testing/test.h"

static void create_corpus(void) {
  CHECK_EQ(chdir(test_temp_dir()), 0);
  CHECK_EQ(mkdir("c", 0777), 0);
  test_write_file("c/a.spv", "one", 3);
  CHECK_EQ(symlink("nowhere", "c/b.spv"), 0);
}

static struct snapshot take(void) {
  struct snapshot snapshot;
  struct error error;
  CHECK(snapshot_open(&snapshot, (const char *[]){"c"}, 1, &error));
  return snapshot;
}

static const char *present_hash(void) {
  struct snapshot snapshot = take();
  const char *hash = test_format("%s", snapshot.hash.text);
  snapshot_close(&snapshot);
  return hash;
}

static void keep_text(void *user, const struct bytes *module, json_t *record) {
  (void)user;
  set_text(record, "text", module->data);
}

TEST(later_edits_change_neither_modules_nor_failures) {
  create_corpus();
  struct snapshot snapshot = take();
  test_write_file("c/a.spv", "two", 3);
  test_write_file("c/nowhere", "now here", 8);
  json_t *records = survey(&snapshot.corpus, keep_text, NULL);
  CHECK_STR(get_text(find_row(records, "a.spv"), "text"), "one");
  CHECK_STR(get_text(find_row(records, "b.spv"), "status"), "unreadable");
  CHECK_STR(get_text(find_row(records, "b.spv"), "message"), "No such file or directory");
  json_decref(records);
  snapshot_close(&snapshot);
}

TEST(the_hash_follows_contents_and_names) {
  create_corpus();
  const char *first = present_hash();
  CHECK_STR(present_hash(), first);
  test_write_file("c/a.spv", "two", 3);
  const char *edited = present_hash();
  CHECK(strcmp(edited, first) != 0);
  CHECK_EQ(rename("c/a.spv", "c/a2.spv"), 0);
  CHECK(strcmp(present_hash(), edited) != 0);
}

TEST(a_killed_process_leaves_no_copy) {
  create_corpus();
  CHECK_EQ(mkdir("tmp", 0777), 0);
  CHECK_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0); // so that the sweeper can be waited for
  if (fork() == 0) {
    setenv("TMPDIR", "tmp", true);
    take();
    raise(SIGKILL);
  }
  int ended = 0;
  while (wait(NULL) > 0)
    ended++;
  CHECK_EQ(ended, 2);
  CHECK_EQ(rmdir("tmp"), 0);
}
