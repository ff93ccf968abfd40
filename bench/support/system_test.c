// The parts of the support library that use the system: files, processes and the terminal.
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/support/files.h"
#include "bench/support/json.h"
#include "bench/support/process.h"
#include "bench/support/progress.h"
#include "tools/testing/test.h"

TEST(a_failed_write_leaves_the_old_file_and_nothing_else) {
  const char *folder = test_temp_dir();
  const char *path = test_format("%s/run.json", folder);
  struct error error;
  CHECK(file_write(path, "old", 3, &error));
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
  bool written = file_write(path, "too long", 8, &error);
  setrlimit(RLIMIT_FSIZE, &limit);
  CHECK(!written);
  CHECK_CONTAINS(error.text, "run.json: File too large");
  CHECK_STR(test_read_file(path, NULL), "old");
  CHECK(unlink(path) == 0 && rmdir(folder) == 0 && mkdir(folder, 0700) == 0);
}

TEST(writing_goes_through_a_link) {
  const char *folder = test_temp_dir();
  const char *target = test_format("%s/target", folder);
  const char *link = test_format("%s/link", folder);
  test_write_file(target, "old", 3);
  CHECK_EQ(symlink("target", link), 0);
  struct error error;
  CHECK(file_write(link, "new", 3, &error));
  CHECK_STR(test_read_file(target, NULL), "new");
}

TEST(reading_stops_at_the_limit) {
  struct bytes contents = {0};
  struct error error;
  CHECK(!file_read("/dev/zero", 1024, &contents, &error));
  CHECK_STR(error.text, "larger than the limit of 1.00 KiB");
  CHECK(!file_read(test_temp_dir(), 1 << 20, &contents, &error));
  CHECK_STR(error.text, "Is a directory");
}

static const char *end_of(const char *script, double seconds, size_t *message_bytes) {
  struct process_result result;
  struct error error;
  CHECK(process_run((const char *[]){"sh", "-c", script, NULL}, seconds, &result, &error));
  process_describe(&result, &error);
  *message_bytes = result.messages.size;
  const char *text = test_format("%s%s", result.output.data, error.text);
  process_result_free(&result);
  return text;
}

TEST(processes_end_in_three_ways) {
  size_t size = 0;
  CHECK_STR(end_of("head -c 300000 /dev/zero >&2; echo done; exit 3", 60, &size),
            "done\nexited with status 3");
  CHECK_EQ(size, 300000);
  CHECK_STR(end_of("kill -TERM $$", 60, &size), "crashed (Terminated)");
  CHECK_STR(end_of("exec sleep 600", 0.05, &size), "ran past its time limit");
  CHECK_STR(end_of("exec sleep 600 >&- 2>&-", 0.05, &size), "ran past its time limit");
}

TEST(progress_shows_only_on_a_terminal) {
  FILE *file = tmpfile();
  progress_show(file, 1, 2, "a.spv");
  CHECK_EQ(ftell(file), 0);
  fclose(file);

  int master = posix_openpt(O_RDWR | O_NOCTTY);
  if (master < 0 || unlockpt(master) != 0)
    SKIP("no pseudo-terminals here");
  FILE *terminal = fdopen(open(ptsname(master), O_WRONLY | O_NOCTTY), "w");
  CHECK(terminal);
  setenv("TERM", "xterm", true);
  progress_show(terminal, 1, 2, "a.spv");
  char shown[100] = "";
  CHECK(read(master, shown, sizeof shown - 1) > 0);
  CHECK_STR(shown, "\r[############............] 1/2 a.spv\033[K");
  fclose(terminal);
  close(master);
}

TEST(a_saved_document_is_janssons_own_text_with_its_records_unfolded) {
  json_t *document = json_loads("{\"a\\n\": [], \"b\": {\"c\": [1, {}]}, \"rows\": "
                                "[{\"name\": \"x\\ny\", \"deep\": [{\"n\": 1.5}]}, 2]}",
                                0, NULL);
  char *expected = json_dumps(document, JSON_INDENT(1));
  json_t *row = json_array_get(json_object_get(document, "rows"), 0);
  fold_record(row, (const char *[]){"name", NULL});
  CHECK(has_text(row, "name", "x\ny") && !json_object_get(row, "deep"));
  const char *path = test_format("%s/document", test_temp_dir());
  struct error error;
  CHECK(json_save(document, path, &error));
  CHECK_STR(test_read_file(path, NULL), test_format("%s\n", expected));
  free(expected);
  json_decref(document);
}
