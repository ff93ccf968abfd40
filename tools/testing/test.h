// The harness for C tests. It supplies main, and runs the cases in the order of their definition.
//
//   TEST(adds) { CHECK_EQ(1 + 1, 2); }
//
// A failed check or a SKIP ends its case at once, from any depth of helper functions, and the next
// case runs. Each case prints one line, which tools/test counts: `[PASS] name`, `[FAIL] name:
// cause` or
// `[SKIP] name: reason`. Arguments, or Bazel's --test_filter, keep the TESTs whose names contain
// one of them. Under Bazel the current folder holds the test's `data` at its path from the root.
#ifndef SN_TOOLS_TESTING_TEST_H
#define SN_TOOLS_TESTING_TEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TEST(name)                                                                                 \
  static void test_body_##name(void);                                                              \
  __attribute__((constructor)) static void test_register_##name(void) {                            \
    static struct test_entry entry = {#name, test_body_##name, __FILE__, __LINE__, NULL};          \
    test_register(&entry);                                                                         \
  }                                                                                                \
  static void test_body_##name(void)

#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)
#define SKIP(...) test_skip(__VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))

// Compares integers, enums or pointers. Floats do not compile: compare their bits, or use CHECK.
#define CHECK_EQ(a, b)                                                                             \
  test_check_eq(__FILE__, __LINE__, #a " == " #b, TEST_AS_INTEGER(a), TEST_AS_INTEGER(b))
#define CHECK_STR(a, b) test_check_str(__FILE__, __LINE__, #a, #b, (a), (b))
#define CHECK_CONTAINS(text, part) test_check_contains(__FILE__, __LINE__, #text, (text), (part))

// Runs `body(data)` as a case of its own, called TEST/NAME with NAME formatted as by printf. Its
// failure does not end the caller. A TEST that runs such cases is itself counted only if it fails
// or skips.
void test_case(void (*body)(const void *data), const void *data, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The helpers below fail the case on any error. What they return lasts until the case ends.

// The file's bytes, followed by a NUL. `size` may be null.
char *test_read_file(const char *path, size_t *size);
void test_write_file(const char *path, const void *bytes, size_t size);

// A new, empty folder, removed with its contents when the case ends.
const char *test_temp_dir(void);

// The paths that match a shell pattern, sorted and followed by a null. There is at least one.
const char *const *test_glob(const char *pattern);

char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

// ---- What the macros expand to ----

struct test_entry {
  const char *name;
  void (*body)(void);
  const char *file;
  int line;
  struct test_entry *next;
};

// A cast alone would truncate a float, and so let 0.25 equal 0.5.
#define TEST_IS_FLOAT(value) (__builtin_classify_type(value) == __builtin_classify_type(0.0))
#define TEST_AS_INTEGER(value)                                                                     \
  ((void)sizeof(char[TEST_IS_FLOAT(value) ? -1 : 1]), (uint64_t)(value))

void test_register(struct test_entry *entry);
_Noreturn void test_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void test_skip(const char *format, ...) __attribute__((format(printf, 1, 2)));
void test_check_eq(const char *file, int line, const char *source, uint64_t a, uint64_t b);
void test_check_str(const char *file, int line, const char *a_source, const char *b_source,
                    const char *a, const char *b);
void test_check_contains(const char *file, int line, const char *source, const char *text,
                         const char *part);

#endif
