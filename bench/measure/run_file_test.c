// The reader of run files, on one that the first release wrote and on damaged copies of it.
#include "bench/measure/run_file.h"

#include <string.h>

#include "tools/testing/test.h"

static const char *release(void) {
  size_t size = 0;
  return test_read_file("bench/measure/testdata/release.json", &size);
}

// The error without the file's name, which must open it; or "" if the text loads.
static const char *fault_of(const char *text) {
  const char *path = test_format("%s/run.json", test_temp_dir());
  test_write_file(path, text, strlen(text));
  struct error error;
  json_t *run = run_file_load(path, &error);
  if (run) {
    json_decref(run);
    return "";
  }
  CHECK_EQ(strncmp(error.text, path, strlen(path)), 0);
  return test_format("%s", error.text + strlen(path) + strlen(": "));
}

static const char *fault_with(const char *old, const char *new) {
  const char *text = release();
  const char *at = strstr(text, old);
  CHECK(at);
  return fault_of(test_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)));
}

TEST(the_release_s_files_load_however_they_were_saved) {
  CHECK_STR(fault_of(release()), "");
  CHECK_STR(fault_of(test_format("\xef\xbb\xbf\r\n%s\r\n", release())), "");
  CHECK_STR(fault_with("\"created\"", "\r\n\"later\": [-1, {}],\r\n\"created\""), "");
}

TEST(what_is_not_a_run_file_is_told_apart) {
  CHECK_STR(fault_of(""), "the file is empty");
  CHECK_STR(fault_of(" \r\n"), "the file is empty");
  CHECK_CONTAINS(fault_of("[1]"), "it holds no JSON object");
  CHECK_CONTAINS(fault_of("\xff\xfe{"), "UTF-16");
  CHECK_CONTAINS(fault_of("{}"), "it names no format");
  CHECK_CONTAINS(fault_with("sinter-run", "sinter-peers"), "its format is \"sinter-peers\"");
  CHECK_CONTAINS(fault_with("\"version\": 1", "\"version\": 2"),
                 "version 2 of sinter-run is newer");
  CHECK_CONTAINS(fault_with("\"version\": 1", "\"version\": \"1\""), "its version is not");
}

TEST(a_file_cut_anywhere_says_so) {
  const char *text = release();
  for (int length = 1; length < (int)strlen(text) - 1; length += 37)
    CHECK_CONTAINS(fault_of(test_format("%.*s", length, text)), "the file is cut short");
}

TEST(a_wrong_field_is_named) {
  CHECK_STR(fault_with("\"shaders\"", "\"others\""), "damaged: shaders is missing");
  CHECK_STR(fault_with("\"runs\": 1", "\"runs\": -1"), "damaged: passes[0].runs is negative");
  CHECK_STR(fault_with("\"runs\": 1", "\"runs\": 1.5"),
            "damaged: passes[0].runs is not a whole number");
  CHECK_STR(fault_with("\"runs\": 1", "\"runs\": 9223372036854775807"),
            "damaged: passes[0].runs is too large to be true");
  CHECK_STR(fault_with("\"ok\"", "null"), "damaged: shaders[1].status is not text");
  CHECK_STR(fault_with("bad.spv", "small.spv"), "damaged: shaders holds \"small.spv\" twice");
  CHECK_CONTAINS(fault_with("\"runs\": 1", "\"runs\": 1, \"runs\": 2"), "duplicate");
}

TEST(deep_nesting_is_refused) {
  char brackets[10000] = "";
  memset(brackets, '[', sizeof brackets - 1);
  CHECK_CONTAINS(fault_of(test_format("{\"a\": %s", brackets)), "nested too deeply");
}
