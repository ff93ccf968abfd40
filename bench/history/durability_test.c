// Real kills, real rivals, real write errors and real damage: none may cost a stored run.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/compare/thresholds.h"
#include "bench/history/fixture.h"
#include "bench/history/history.h"
#include "tools/testing/test.h"

enum { PAGE = 4096, NOISE = 9000 };

// These replace the C library's. What a killed process wrote stays in the kernel, so waiting for
// the disk would only make the tests slow.
int fsync(int fd) {
  return fd < 0;
}

int fdatasync(int fildes) {
  return fsync(fildes);
}

static struct sample sample_for(int number) {
  return (struct sample){.dce = number, .noise = NOISE};
}

static bool try_store(int number, struct error *error) {
  struct sample sample = sample_for(number);
  return sample_try_store(number, &sample, error);
}

// Checks the whole file, and that runs 1 to N are those of commits 0 to N - 1. Returns N.
static int count_whole_runs(void) {
  json_t *history = sample_describe();
  int count = 0;
  FOR_EACH (series, json_object_get(history, "series"))
    count += (int)json_array_size(json_object_get(series, "points"));
  json_decref(history);
  for (int i = 0; i < count; i++) {
    struct error error;
    struct sample sample = sample_for(i);
    json_t *stored = history_load_run(DB, i + 1, &error);
    json_t *original = sample_run(&sample);
    CHECK(json_equal(stored, original));
    json_decref(stored);
    json_decref(original);
  }
  return count;
}

static int wait_for(pid_t child) {
  int status = 0;
  CHECK_EQ(waitpid(child, &status, 0), child);
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

// ---- Kills ----

// The file changes only through these calls, so a kill at each is a kill at every point. A seeded
// part of the fatal write gets through.
static int calls_to_live;
static bool tears;

static ssize_t mortal_write(int file, const void *data, size_t size, off_t offset) {
  if (--calls_to_live > 0)
    return pwrite(file, data, size, offset);
  // The kernel copies a page of memory whole, so only a write that crosses one can tear.
  size_t first_page = PAGE - (size_t)offset % PAGE;
  if (tears && first_page < size && pwrite(file, data, first_page, offset) < 0)
    _exit(3);
  return raise(SIGKILL);
}

static int mortal_unlink(const char *path) {
  if (--calls_to_live == 0)
    raise(SIGKILL);
  int result = unlink(path);
  return --calls_to_live == 0 ? raise(SIGKILL) : result;
}

// Stores runs up to `end`, unless it is killed first.
static bool is_killed_storing(int first, int end, int calls) {
  pid_t child = fork();
  if (child == 0) {
    calls_to_live = calls;
    tears = (uint32_t)calls * 2654435761U >> 31;
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    system->xSetSystemCall(system, "pwrite", (sqlite3_syscall_ptr)mortal_write);
    system->xSetSystemCall(system, "pwrite64", (sqlite3_syscall_ptr)mortal_write);
    system->xSetSystemCall(system, "unlink", (sqlite3_syscall_ptr)mortal_unlink);
    struct error error;
    for (int i = first; i < end; i++)
      if (!try_store(i, &error))
        _exit(1);
    _exit(0);
  }
  int status = wait_for(child);
  CHECK(status == 0 || status == -SIGKILL);
  return status != 0;
}

TEST(a_kill_while_creating_leaves_a_usable_history) {
  sample_begin();
  int calls = 1;
  for (; is_killed_storing(0, 1, calls); calls += calls < 30 ? 1 : 7) {
    CHECK(count_whole_runs() <= 1);
    CHECK(!is_killed_storing(0, 1, 1000000));
    CHECK_EQ(count_whole_runs(), 1);
    CHECK_EQ(unlink(DB), 0);
  }
  CHECK(calls > 30);
}

TEST(a_kill_at_each_write_loses_no_run) {
  sample_begin();
  CHECK(!is_killed_storing(0, 2, 1000000));
  size_t size = 0;
  const char *before = test_read_file(DB, &size);
  int outcomes[2] = {0};
  for (int calls = 1; is_killed_storing(2, 3, calls); calls++) {
    // Every third time, the process that recovers is killed too.
    if (calls % 3 == 0)
      is_killed_storing(2, 3, 1 + calls * 7 % 11);
    int count = count_whole_runs();
    CHECK(count == 2 || count == 3);
    CHECK_STR(sample_sql("SELECT count(*) FROM progress"), test_format("%d", count));
    outcomes[count - 2]++;
    unlink(DB "-journal");
    test_write_file(DB, before, size);
  }
  CHECK(outcomes[0] > 20 && outcomes[1] > 0);
}

// ---- Rivals ----

TEST(rivals_create_the_file_and_store_the_same_commits) {
  for (int round = 0; round < 5; round++) {
    sample_begin();
    int gate[2];
    CHECK_EQ(pipe(gate), 0);
    pid_t children[4];
    for (size_t i = 0; i < COUNT_OF(children); i++) {
      children[i] = fork();
      if (children[i] != 0)
        continue;
      close(gate[1]);
      struct error error = {"no start"};
      bool fine = read(gate[0], &(char){0}, 1) == 0;
      for (int number = 0; fine && number < 4; number++)
        fine = try_store(number, &error);
      if (!fine)
        complain("%s", error.text);
      _exit(!fine);
    }
    close(gate[0]);
    close(gate[1]);
    for (size_t i = 0; i < COUNT_OF(children); i++)
      CHECK_EQ(wait_for(children[i]), 0);
    CHECK_EQ(count_whole_runs(), 4);
  }
}

// ---- A full disk ----

static int store_within(int number, size_t limit) {
  pid_t child = fork();
  if (child == 0) {
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit});
    struct error error;
    _exit(try_store(number, &error) ? 0 : strstr(error.text, DB ": cannot update") ? 1 : 2);
  }
  return wait_for(child);
}

TEST(a_limit_on_the_file_loses_no_run) {
  sample_begin();
  for (int number = 0; number < 2; number++) {
    size_t limit = 50;
    for (int status = 0; (status = store_within(number, limit)); limit += 5000) {
      CHECK_EQ(status, 1);
      CHECK_EQ(count_whole_runs(), number);
    }
    CHECK(limit > 50000);
    CHECK_EQ(count_whole_runs(), number + 1);
  }
}

TEST(a_full_database_says_so) {
  sample_begin();
  struct error error;
  CHECK(try_store(0, &error));
  struct database database;
  CHECK(store_open(&database, DB, DATABASE_WRITE, &error));
  DATABASE_RUN(&database, "PRAGMA max_page_count = 1", "");
  json_t *run = sample_run(&(struct sample){.noise = NOISE});
  CHECK(!store_run(&database, &(struct task){.commit = "c1"}, run, &(struct stored){0}, &error));
  json_decref(run);
  database_close(&database);
  CHECK_CONTAINS(error.text, "disk is full); the runs stored so far are safe");
  CHECK_EQ(count_whole_runs(), 1);
}

// ---- Damage ----

static void check_refused(const char *cause) {
  size_t size = 0;
  const char *before = test_read_file(DB, &size);
  struct thresholds thresholds = thresholds_default();
  struct error errors[2];
  CHECK(!try_store(9, &errors[0]));
  CHECK(!history_describe(DB, &thresholds, &errors[1]));
  for (size_t i = 0; i < COUNT_OF(errors); i++) {
    CHECK_CONTAINS(errors[i].text, DB ": ");
    CHECK_CONTAINS(errors[i].text, cause);
  }
  size_t size_after = 0;
  const char *after = test_read_file(DB, &size_after);
  CHECK(size == size_after && memcmp(before, after, size) == 0);
  CHECK(!test_glob("*")[1]);
}

static char *sound_history(size_t *size) {
  sample_begin();
  sample_chain(3);
  struct error error;
  for (int i = 0; i < 3; i++)
    CHECK(try_store(i, &error));
  return test_read_file(DB, size);
}

TEST(other_files_are_refused) {
  sample_begin();
  test_write_file(DB, "x", 1);
  check_refused("not a history");
  const char *text = test_format("%9000s", "notes");
  test_write_file(DB, text, strlen(text));
  check_refused("not a history");
  CHECK_EQ(unlink(DB), 0);
  sample_sql("CREATE TABLE runs (x)");
  check_refused("some other SQLite database");
  sample_sql("PRAGMA user_version = 1; PRAGMA journal_mode = WAL");
  check_refused("some other SQLite database");
}

TEST(a_newer_history_is_refused_even_once_open) {
  sound_history(NULL);
  struct database database;
  struct error error;
  CHECK(store_open(&database, DB, DATABASE_WRITE, &error));
  sample_sql("PRAGMA user_version = 2");
  CHECK(!store_failure(&database, "c1", "no", &error));
  database_close(&database);
  CHECK_CONTAINS(error.text, "newer");
  sample_sql("PRAGMA journal_mode = WAL");
  check_refused("from a newer sinter-bench (version 2; this one reads up to 1)");
}

TEST(a_truncated_history_is_refused) {
  size_t size = 0;
  const char *bytes = sound_history(&size);
  const size_t sizes[] = {16, 100, 2000, PAGE, size / 2, size - PAGE, size - 1};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    test_write_file(DB, bytes, sizes[i]);
    check_refused("damaged");
  }
}

TEST(any_ruined_page_is_refused) {
  size_t size = 0;
  char *bytes = sound_history(&size);
  for (size_t at = 0; at < size; at += PAGE) {
    char kept[PAGE];
    memcpy(kept, bytes + at, PAGE);
    for (int fill = 0; fill <= 0xa5; fill += 0xa5) {
      memset(bytes + at, fill, PAGE);
      test_write_file(DB, bytes, size);
      check_refused("damaged");
    }
    memcpy(bytes + at, kept, PAGE);
  }
}

TEST(wrong_contents_in_sound_pages_are_refused) {
  static const char *const changes[] = {
      "UPDATE documents SET zlib = substr(zlib, 2) WHERE run = 2",
      "DELETE FROM documents WHERE run = 2",
      "UPDATE figures SET value = value + 1 WHERE run = 2 AND metric = 1",
      "DELETE FROM figures WHERE run = 2 AND metric = 1",
      "UPDATE runs SET hash = 'c7' WHERE id = 2",
      "DROP TABLE failures",
  };
  size_t size = 0;
  const char *bytes = sound_history(&size);
  for (size_t i = 0; i < COUNT_OF(changes); i++) {
    test_write_file(DB, bytes, size);
    sample_sql(changes[i]);
    check_refused("damaged");
  }
}
