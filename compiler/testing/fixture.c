// The tests' environment and its ring of modules.
#include "compiler/testing/fixture.h"

#include "compiler/ir/text.h"

static struct sn_env env;
static struct sn_module modules[SN_TEST_MODULES];
static size_t modules_made;

__attribute__((destructor)) static void finish(void) {
  for (size_t i = 0; i < SN_MIN(modules_made, SN_TEST_MODULES); i++)
    sn_module_finish(&modules[i]);
  if (modules_made)
    sn_env_finish(&env);
}

struct call {
  struct sn_module *m;
  void (*body)(struct sn_module *);
  const char *text;
};

static void call_body(void *argument) {
  struct call *call = argument;
  call->body(call->m);
}

static void call_parse(void *argument) {
  struct call *call = argument;
  sn_parse_module(call->m, call->text, strlen(call->text));
}

static void call_print(void *argument) {
  struct call *call = argument;
  struct sn_text out = sn_text_begin(&env.output);
  sn_print_module(call->m, &out);
  call->text = test_format("%s", sn_text_end(&out, NULL));
  sn_arena_drop_to(&env.output, out.start);
}

static sinter_status attempt(void (*body)(void *), struct call *call) {
  size_t mark = env.scratch.top;
  sinter_status status = sn_try(&env, body, call);
  sn_arena_drop_to(&env.scratch, SN_MIN(mark, env.scratch.top));
  return status;
}

void sn_test_run(struct sn_module *m, void (*body)(struct sn_module *)) {
  if (attempt(call_body, &(struct call){m, body, NULL}) != SINTER_OK)
    FAIL("%s", env.message);
}

const char *sn_test_failure(struct sn_module *m, void (*body)(struct sn_module *),
                            sinter_status status) {
  sinter_status actual = attempt(call_body, &(struct call){m, body, NULL});
  if (actual == SINTER_OK)
    FAIL("expected a failure, but there was none");
  if (actual != status)
    FAIL("expected status %d, but got %d: %s", status, actual, env.message);
  return test_format("%s", env.message);
}

struct sn_module *sn_test_module(void) {
  struct sn_module *m = &modules[modules_made % SN_TEST_MODULES];
  if (!modules_made)
    CHECK(sn_env_init(&env));
  if (modules_made < SN_TEST_MODULES)
    CHECK(sn_module_init(m, &env));
  modules_made++;
  sn_test_run(m, sn_module_reset);
  return m;
}

struct sn_module *sn_test_try_parse(const char *text, const char **message) {
  if (!sn_looks_like_text(text, strlen(text)))
    text = test_format(SN_TEST_HEADER "%s", text);
  struct call call = {sn_test_module(), NULL, text};
  if (attempt(call_parse, &call) == SINTER_OK)
    return call.m;
  *message = test_format("%s", env.message);
  return NULL;
}

struct sn_module *sn_test_parse(const char *text) {
  const char *message;
  struct sn_module *m = sn_test_try_parse(text, &message);
  if (!m)
    FAIL("%s", message);
  return m;
}

const char *sn_test_print(struct sn_module *m) {
  struct call call = {.m = m};
  if (attempt(call_print, &call) != SINTER_OK)
    FAIL("%s", env.message);
  return call.text;
}

static bool has_name(struct sn_module *m, sn_value v, const char *name) {
  sn_for_notes (m, note, v) {
    if (sn_op(m, note) == SN_OP_NAME && !strcmp(sn_string(m, note, 0), name))
      return true;
  }
  return false;
}

static sn_value find_named(struct sn_module *m, sn_block first, const char *name) {
  for (sn_block block = first; block; block = sn_next_block(m, block)) {
    sn_for_instrs (m, v, block) {
      if (has_name(m, v, name))
        return v;
    }
  }
  return SN_NO_VALUE;
}

sn_value sn_test_named(struct sn_module *m, const char *name) {
  const sn_block lists[] = {m->globals, m->interned, m->functions};
  sn_value found = SN_NO_VALUE;
  for (size_t i = 0; i < SN_COUNT(lists) && !found; i++)
    found = find_named(m, lists[i], name);
  for (sn_value f = sn_first_instr(m, m->functions); f && !found; f = sn_next(m, f))
    found = find_named(m, sn_locals(m, f), name);
  if (!found)
    FAIL("no value is named \"%s\"", name);
  return found;
}

const char *sn_test_difference(const char *actual, const char *expected) {
  size_t line_start = 0;
  for (size_t i = 0; actual[i] == expected[i]; i++) {
    if (!actual[i])
      return NULL;
    if (actual[i] == '\n')
      line_start = i + 1;
  }
  const char *got = actual + line_start + strspn(actual + line_start, " ");
  const char *wanted = expected + line_start + strspn(expected + line_start, " ");
  return test_format("expected `%.*s`, but got `%.*s` in\n%s", (int)strcspn(wanted, "\n"), wanted,
                     (int)strcspn(got, "\n"), got, actual);
}

void sn_test_check_ir(const char *file, int line, struct sn_module *m, const char *expected) {
  const char *actual = sn_test_print(m);
  const char *difference = sn_test_difference(actual, sn_test_print(sn_test_parse(expected)));
  if (difference)
    test_fail(file, line, "%s", difference);
}
