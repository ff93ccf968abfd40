// The library's promises, tried on the built modules.
#include <fenv.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/driver/context.h"
#include "tools/testing/test.h"

struct bytes {
  char *data;
  size_t size;
};

static sinter_context *context;

__attribute__((destructor)) static void destroy_context(void) {
  sinter_context_destroy(context);
}

static void renew_context(void) {
  sinter_context_destroy(context);
  context = sinter_context_create();
  CHECK(context);
}

static struct bytes read_module(const char *path) {
  struct bytes module;
  module.data = test_read_file(path, &module.size);
  return module;
}

// Lasts until the case ends.
static char *room_for(size_t size) {
  return test_format("%*s", (int)size, "");
}

static sinter_options at_level(bool optimise) {
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.optimise = optimise;
  return options;
}

static sinter_status try_compile(sinter_options options, struct bytes input) {
  if (!context)
    renew_context();
  return sinter_compile(context, &options, input.data, input.size);
}

static struct bytes compile(sinter_options options, struct bytes input) {
  if (try_compile(options, input) != SINTER_OK)
    FAIL("%s", sinter_error(context));
  size_t size;
  const void *output = sinter_output(context, &size);
  return (struct bytes){memcpy(room_for(size), output, size), size};
}

static bool gives(sinter_options options, struct bytes input, struct bytes expected) {
  if (try_compile(options, input) != SINTER_OK)
    FAIL("%s", sinter_error(context));
  size_t size;
  const void *output = sinter_output(context, &size);
  return size == expected.size && memcmp(output, expected.data, size) == 0;
}

static void for_modules(const char *pattern, void (*body)(const void *path)) {
  for (const char *const *path = test_glob(pattern); *path; path++)
    test_case(body, *path, "%s", strchr(*path, '/') + 1);
}

// Between them: loops, switches, calls, groups, specialisation and debug information.
static void for_small_modules(void (*body)(const void *path)) {
  static const char *const names[] = {
      "fullscreen.vert",   "entry_points.multi",     "switches.comp",     "decoration_groups.comp",
      "loop_headers.comp", "spec_constant_ops.comp", "sphere_debug.rint",
  };
  for (size_t i = 0; i < SN_COUNT(names); i++)
    for_modules(test_format("shaders/%s.spv", names[i]), body);
}

// ---- The same bytes ----

static void check_moves(const void *path) {
  static const char *const moves[] = {"reparse", "serialise", "clone", "compact"};
  static const char *const preludes[] = {"", "fold,value-numbering,dead-code,"};
  struct bytes input = read_module(path);
  for (size_t p = 0; p < SN_COUNT(preludes); p++) {
    sinter_options options = at_level(false);
    options.passes = p ? test_format("%.*s", (int)strlen(preludes[p]) - 1, preludes[p]) : NULL;
    struct bytes expected = compile(options, input);
    for (size_t i = 0; i < SN_COUNT(moves); i++) {
      options.passes = test_format("%s%s", preludes[p], moves[i]);
      if (!gives(options, input, expected))
        FAIL("--passes=%s changes the output", options.passes);
    }
  }
}

TEST(moving_the_module_changes_nothing) {
  for_modules("shaders/*.spv", check_moves);
}

static void check_byte_order_and_alignment(const void *path) {
  struct bytes input = read_module(path);
  struct bytes expected = compile(at_level(true), input);
  char *room = room_for(input.size + 1);
  for (size_t offset = 0; offset < 2; offset++) {
    for (size_t swap = 0; swap <= 3; swap += 3) {
      for (size_t i = 0; i < input.size; i++)
        room[offset + i] = input.data[i ^ swap];
      CHECK(gives(at_level(true), (struct bytes){room + offset, input.size}, expected));
    }
  }
}

TEST(byte_order_and_alignment_change_nothing) {
  for_modules("shaders/*.spv", check_byte_order_and_alignment);
}

static void check_rounding_modes(const void *path) {
  static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  struct bytes input = read_module(path);
  struct bytes expected = compile(at_level(true), input);
  for (size_t i = 0; i < SN_COUNT(modes); i++) {
    CHECK_EQ(fesetround(modes[i]), 0);
    feclearexcept(FE_ALL_EXCEPT);
    bool same = gives(at_level(true), input, expected);
    sinter_status cut = try_compile(at_level(true), (struct bytes){input.data, input.size - 4});
    int mode = fegetround();
    int raised = fetestexcept(FE_ALL_EXCEPT);
    fesetround(FE_TONEAREST);
    CHECK(same);
    CHECK_EQ(cut, SINTER_ERROR_INPUT);
    CHECK_EQ(mode, modes[i]);
    CHECK_EQ(raised, 0);
  }
}

TEST(the_callers_rounding_changes_nothing_and_is_restored) {
  for_modules("shaders/*.spv", check_rounding_modes);
}

// The nearest float to a third lies above it.
TEST(an_inexact_fold_rounds_to_nearest_whatever_the_caller_does) {
  char text[] = "sinter-ir 1 spirv 1.6\n"
                "capability Shader\n"
                "memory_model Logical, GLSL450\n"
                "entry_point Vertex, %2, \"main\", %1\n"
                "%1: ptr<Output, f32> = variable [Location(0)]\n"
                "function %2() {\n"
                "  %3: f32 = fdiv 1.0, 3.0\n"
                "  store %1, %3\n"
                "  return\n"
                "}\n";
  sinter_options options = at_level(true);
  options.emit = SINTER_EMIT_ASSEMBLY;
  CHECK_EQ(fesetround(FE_DOWNWARD), 0);
  sinter_status status = try_compile(options, (struct bytes){text, strlen(text)});
  fesetround(FE_TONEAREST);
  CHECK_EQ(status, SINTER_OK);
  CHECK_CONTAINS(sinter_output(context, NULL), " 0.33333334\n");
}

// ---- Bad input ----

// These modules end in a function that is called or is an entry point, so no cut is complete. Each
// cut has an allocation of its own size, for AddressSanitizer.
static void check_truncations(const void *path) {
  struct bytes input = read_module(path);
  for (size_t size = 0; size < input.size; size += size < 32 ? 1 : 2) {
    for (int optimise = 0; optimise < 2; optimise++) {
      char *cut = malloc(size + !size);
      CHECK(cut);
      memcpy(cut, input.data, size);
      sinter_status status = try_compile(at_level(optimise), (struct bytes){cut, size});
      free(cut);
      if (status != SINTER_ERROR_INPUT || !*sinter_error(context) || sinter_output(context, NULL))
        FAIL("the first %zu bytes give status %d: %s", size, status, sinter_error(context));
    }
  }
}

TEST(every_truncation_is_refused) {
  for_small_modules(check_truncations);
}

// ---- Options ----

static const char *entry_points_for(const char *entry) {
  sinter_options options = at_level(true);
  options.entry = entry;
  struct bytes output = compile(options, read_module("shaders/entry_points.multi.spv"));
  compile(at_level(false), output);
  const char *list = "";
  const sinter_entry_point *point;
  for (size_t i = 0; (point = sinter_entry_point_at(context, i)); i++)
    list = test_format("%s%s:%s ", list, point->stage, point->name);
  return list;
}

TEST(entry_keeps_the_entry_points_of_one_name) {
  CHECK_STR(entry_points_for(NULL), "CS:main CS:alias VS:vertex FS:main ");
  CHECK_STR(entry_points_for("main"), "CS:main FS:main ");
  CHECK_STR(entry_points_for("alias"), "CS:alias ");
  CHECK_STR(entry_points_for("vertex"), "VS:vertex ");
  sinter_options options = at_level(true);
  options.entry = "absent";
  CHECK(try_compile(options, read_module("shaders/entry_points.multi.spv")) != SINTER_OK);
  CHECK_CONTAINS(sinter_error(context), "absent");
}

static sinter_options specialising(const sinter_spec *specs, size_t count) {
  sinter_options options = at_level(false);
  options.emit = SINTER_EMIT_ASSEMBLY;
  options.specs = specs;
  options.spec_count = count;
  return options;
}

TEST(spec_sets_its_constants_and_leaves_the_others) {
  struct bytes input = read_module("shaders/spec_constant_ops.comp.spv");
  const sinter_spec specs[] = {{0, "0x3039"}, {1, "-9"}, {2, "false"}, {3, "true"}, {4, "0.5"}};
  const char *text = compile(specialising(specs, 1), input).data;
  CHECK_CONTAINS(text, " 12345\n");
  CHECK(!strstr(text, "SpecId 0"));
  CHECK_CONTAINS(text, "SpecId 1");
  text = compile(specialising(specs, SN_COUNT(specs)), input).data;
  CHECK(!strstr(text, "SpecId"));
}

TEST(spec_refuses_a_value_of_the_wrong_type) {
  struct bytes input = read_module("shaders/spec_constant_ops.comp.spv");
  const sinter_spec specs[] = {{0, "1.5"}, {0, "4294967296"}, {2, "maybe"}, {4, "half"}};
  for (size_t i = 0; i < SN_COUNT(specs); i++) {
    CHECK(try_compile(specialising(&specs[i], 1), input) != SINTER_OK);
    CHECK_CONTAINS(sinter_error(context), specs[i].value);
  }
}

// ---- Memory ----

#ifdef SN_HEAP_TABLE

// LeakSanitizer looks for leaks when the test ends.
static void fail_each_allocation(sinter_options options, struct bytes input) {
  struct bytes expected = compile(options, input);
  for (uint64_t nth = 1;; nth++) {
    if (nth % 16 == 1)
      renew_context();
    context->env.allocations_until_failure = nth;
    sinter_status status = try_compile(options, input);
    bool struck = context->env.allocations_until_failure == 0;
    context->env.allocations_until_failure = 0;
    if (!struck) {
      CHECK_EQ(status, SINTER_OK);
      CHECK(nth > 10);
      return;
    }
    if (status != SINTER_ERROR_MEMORY || sinter_output(context, NULL))
      FAIL("failing allocation %d gives status %d: %s", (int)nth, status, sinter_error(context));
    CHECK_CONTAINS(sinter_error(context), "out of memory");
    CHECK(gives(options, input, expected));
  }
}

static void check_allocation_failures(const void *path) {
  fail_each_allocation(at_level(false), read_module(path));
  fail_each_allocation(at_level(true), read_module(path));
}

TEST(any_allocation_may_fail) {
  for_small_modules(check_allocation_failures);
}

TEST(any_allocation_may_fail_while_moving_validating_or_disassembling) {
  sinter_options options = at_level(false);
  options.passes = "reparse,serialise,clone,compact";
  options.validate = true;
  options.emit = SINTER_EMIT_ASSEMBLY;
  fail_each_allocation(options, read_module("shaders/fullscreen.vert.spv"));
}

#else

// These replace glibc's, so they also see what it allocates on the library's behalf.
static volatile size_t allocations;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-*)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

void *malloc(size_t size) {
  allocations++;
  return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
  allocations++;
  return __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) {
  allocations++;
  return __libc_realloc(old, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-*)

static void check_warm_compile(const void *path) {
  struct bytes input = read_module(path);
  for (int optimise = 0; optimise < 2; optimise++) {
    size_t before = allocations;
    struct bytes expected = compile(at_level(optimise), input);
    CHECK(allocations > before); // the copy of the output shows that counting works
    before = allocations;
    CHECK(gives(at_level(optimise), input, expected));
    CHECK_EQ(allocations - before, 0);
  }
}

TEST(a_warm_compile_never_calls_malloc) {
  for_modules("shaders/*.spv", check_warm_compile);
}

static bool compiles_within(rlim_t limit, struct bytes input, struct bytes expected) {
  sinter_context_destroy(context);
  if (setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}) != 0)
    return false;
  context = sinter_context_create();
  if (!context || sinter_compile(context, NULL, input.data, input.size) != SINTER_OK)
    return false;
  size_t size;
  const void *output = sinter_output(context, &size);
  return size == expected.size && memcmp(output, expected.data, size) == 0;
}

TEST(the_largest_module_compiles_in_64_mib_of_address_space) {
  struct bytes input = read_module("shaders/uber_ultra.frag.spv");
  struct bytes expected = compile(at_level(true), input);
  pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0)
    _exit(!compiles_within(64 << 20, input, expected));
  int status;
  CHECK_EQ(waitpid(child, &status, 0), child);
  CHECK_EQ(status, 0);
}

#endif
