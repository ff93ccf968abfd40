// Runs the cases that test.h registers, and reports each on a line of standard output.
// `[BEGIN]` without `[END]` tells tools/test that the program stopped part of the way.
#include "tools/testing/test.h"

#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Something that a helper made for a case, to be released when the case ends.
struct resource {
  void (*release)(void *);
  void *pointer;
  struct resource *next;
};

struct running_case {
  const char *name;
  jmp_buf exit;
  bool has_children;
  struct resource *resources;
  struct running_case *parent;
};

static struct test_entry *entries;
static struct running_case *current;
static bool any_failed;

// Constructors run in no promised order, so the list is kept sorted by place of definition.
void test_register(struct test_entry *entry) {
  struct test_entry **link = &entries;
  for (; *link; link = &(*link)->next) {
    int order = strcmp((*link)->file, entry->file);
    if (order > 0 || (order == 0 && (*link)->line > entry->line))
      break;
  }
  entry->next = *link;
  *link = entry;
}

static void *or_abort(void *allocation) {
  if (!allocation) {
    perror("test harness");
    abort();
  }
  return allocation;
}

static void *own(void *pointer, void (*release)(void *)) {
  struct resource *resource = or_abort(malloc(sizeof *resource));
  *resource = (struct resource){release, or_abort(pointer), current->resources};
  current->resources = resource;
  return pointer;
}

static char *format_owned(const char *format, va_list arguments) {
  char *text;
  return own(vasprintf(&text, format, arguments) < 0 ? NULL : text, free);
}

char *test_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_owned(format, arguments);
  va_end(arguments);
  return text;
}

// ---- Verdicts ----

// Later lines of the message are indented, so that none can be taken for a verdict.
static _Noreturn void end_case(const char *verdict, const char *message) {
  printf("[%s] %s: ", verdict, current->name);
  for (const char *c = message; *c; c++) {
    putchar(*c);
    if (*c == '\n')
      fputs("    ", stdout);
  }
  putchar('\n');
  longjmp(current->exit, 1);
}

void test_fail(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *cause = format_owned(format, arguments);
  va_end(arguments);
  any_failed = true;
  end_case("FAIL", test_format("%s:%d: %s", file, line, cause));
}

void test_skip(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *reason = format_owned(format, arguments);
  va_end(arguments);
  end_case("SKIP", reason);
}

void test_check_eq(const char *file, int line, const char *source, uint64_t a, uint64_t b) {
  if (a != b)
    test_fail(file, line, "%s: %" PRId64 " (0x%" PRIx64 ") is not %" PRId64 " (0x%" PRIx64 ")",
              source, (int64_t)a, a, (int64_t)b, b);
}

void test_check_str(const char *file, int line, const char *a_source, const char *b_source,
                    const char *a, const char *b) {
  if (a && b ? strcmp(a, b) != 0 : a != b)
    test_fail(file, line, "%s differs from %s:\n%s\n-- is not --\n%s", a_source, b_source,
              a ? a : "(null)", b ? b : "(null)");
}

void test_check_contains(const char *file, int line, const char *source, const char *text,
                         const char *part) {
  if (!text || !strstr(text, part))
    test_fail(file, line, "%s lacks \"%s\":\n%s", source, part, text ? text : "(null)");
}

// ---- Files ----

char *test_read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file)
    FAIL("cannot open %s: %s", path, strerror(errno));
  char *bytes = NULL;
  size_t length = 0;
  FILE *copy = or_abort(open_memstream(&bytes, &length));
  char chunk[4096];
  for (size_t count; (count = fread(chunk, 1, sizeof chunk, file)) > 0;)
    fwrite(chunk, 1, count, copy);
  int error = ferror(file) ? errno : 0;
  fclose(file);
  fclose(copy);
  own(bytes, free);
  if (error)
    FAIL("cannot read %s: %s", path, strerror(error));
  if (size)
    *size = length;
  return bytes;
}

void test_write_file(const char *path, const void *bytes, size_t size) {
  FILE *file = fopen(path, "wb");
  if (!file)
    FAIL("cannot create %s: %s", path, strerror(errno));
  bool complete = size == 0 || fwrite(bytes, size, 1, file) == 1;
  if (fclose(file) != 0 || !complete)
    FAIL("cannot write %s: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
  (void)info;
  (void)type;
  (void)walk;
  return remove(path);
}

static void remove_tree(void *path) {
  nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *test_temp_dir(void) {
  const char *parent = getenv("TEST_TMPDIR");
  char *path = test_format("%s/sinter-test-XXXXXX", parent ? parent : P_tmpdir);
  if (!mkdtemp(path))
    FAIL("cannot create %s: %s", path, strerror(errno));
  return own(path, remove_tree);
}

static void release_matches(void *matches) {
  globfree(matches);
  free(matches);
}

const char *const *test_glob(const char *pattern) {
  glob_t *matches = own(calloc(1, sizeof *matches), release_matches);
  if (glob(pattern, 0, NULL, matches) != 0)
    FAIL("no file matches %s", pattern);
  return (const char *const *)matches->gl_pathv;
}

// ---- Running ----

static void run_body(void (*body)(const void *), const void *data) {
  if (setjmp(current->exit) != 0)
    return;
  body(data);
  if (!current->has_children)
    printf("[PASS] %s\n", current->name);
}

static void run_case(const char *name, void (*body)(const void *), const void *data) {
  struct running_case running = {.name = name, .parent = current};
  current = &running;
  run_body(body, data);
  while (running.resources) {
    struct resource *resource = running.resources;
    running.resources = resource->next;
    resource->release(resource->pointer);
    free(resource);
  }
  current = running.parent;
}

void test_case(void (*body)(const void *data), const void *data, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *name = format_owned(format, arguments);
  va_end(arguments);
  current->has_children = true;
  run_case(test_format("%s/%s", current->name, name), body, data);
}

static void run_entry(const void *entry) {
  ((const struct test_entry *)entry)->body();
}

static void write_raw(const char *text) {
  ssize_t written = write(STDOUT_FILENO, text, strlen(text));
  (void)written;
}

// Names the case that was running, then lets the signal end the process.
static void report_death(int signal_number) {
  if (current) {
    write_raw("\nDied in ");
    write_raw(current->name);
    write_raw("\n");
  }
  raise(signal_number);
}

// A sanitizer's own handler says more than ours, so it stays.
static void catch_deaths(void) {
  static const int signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTERM};
  struct sigaction action = {.sa_handler = report_death, .sa_flags = SA_RESETHAND};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
    struct sigaction old;
    if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
      sigaction(signals[i], &action, NULL);
  }
}

static bool is_selected(const char *name, char **filters) {
  const char *bazel_filter = getenv("TESTBRIDGE_TEST_ONLY");
  if (bazel_filter && !strstr(name, bazel_filter))
    return false;
  for (char **filter = filters; *filter; filter++)
    if (strstr(name, *filter))
      return true;
  return !*filters;
}

int main(int argc, char **argv) {
  (void)argc;
  setvbuf(stdout, NULL, _IOLBF, 0);
  catch_deaths();
  puts("[BEGIN]");
  bool any_ran = false;
  for (const struct test_entry *entry = entries; entry; entry = entry->next) {
    if (is_selected(entry->name, argv + 1)) {
      run_case(entry->name, run_entry, entry);
      any_ran = true;
    }
  }
  if (!any_ran)
    fputs("no test case was selected\n", stderr);
  puts("[END]");
  return any_failed || !any_ran;
}
