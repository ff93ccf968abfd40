// Walking folders, loading inputs, counting instructions and hashing a corpus.
#include "bench/corpus/corpus.h"

#include <byteswap.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/corpus/input.h"
#include "bench/corpus/spirv.h"
#include "bench/corpus/survey.h"
#include "bench/support/hash.h"
#include "tools/testing/test.h"

static void write_text(const char *path, const char *text) {
  test_write_file(path, text, strlen(text));
}

static const char *listing(const char *const *paths, size_t count) {
  struct corpus corpus;
  struct error error;
  CHECK(corpus_open(&corpus, paths, count, &error));
  const char *text = "";
  for (size_t i = 0; i < corpus.count; i++)
    text = test_format("%s%s in %s; ", text, corpus.shaders[i].name, corpus.shaders[i].folder);
  corpus_close(&corpus);
  return text;
}

TEST(walks_in_name_order_once_through_links) {
  CHECK_EQ(chdir(test_temp_dir()), 0);
  CHECK((mkdir("c", 0777) | mkdir("c/b", 0777) | mkdir("c/b/deep", 0777)) == 0);
  const char *const files[] = {"c/z.spv",       "c/A.FRAG",      "c/b/deep/x.comp.glsl",
                               "c/common.glsl", "c/.hidden.spv", "c/notes.txt"};
  for (size_t i = 0; i < COUNT_OF(files); i++)
    write_text(files[i], "");
  CHECK((symlink("..", "c/b/loop") | symlink("b", "c/twin") | symlink("gone", "c/d.spv") |
         symlink("self", "c/self") | mkfifo("c/pipe.spv", 0666)) == 0);
  CHECK_STR(listing((const char *[]){"c/"}, 1),
            "A.FRAG in c; b/deep/x.comp.glsl in b; d.spv in c; z.spv in c; ");
  CHECK_STR(listing((const char *[]){"c/z.spv", "c", "c/b"}, 3),
            "c/z.spv in c; c/A.FRAG in c; c/b/deep/x.comp.glsl in c/b; c/d.spv in c; ");
}

// The module's hash, or the error.
static const char *load(const char *path, const char *source, enum input_status expected) {
  write_text(path, source);
  struct bytes module = {0};
  struct error error = {""};
  enum input_status status = input_load(path, NULL, &module, &error);
  if (status != expected)
    FAIL("%s: status %d: %s", path, status, error.text);
  const char *text =
      test_format("%s", module.size ? hash_of(module.data, module.size).text : error.text);
  bytes_free(&module);
  return text;
}

TEST(glsl_as_users_save_it_gives_the_same_module) {
  CHECK_EQ(chdir(test_temp_dir()), 0);
  write_text("body.glsl", "void main() {}\n");
#define INCLUDE "#extension GL_GOOGLE_include_directive : require"
  const char *clean =
      load("a.frag", "#version 450\n" INCLUDE "\n#include \"body.glsl\"\n", INPUT_LOADED);
  const char *messy = "\xef\xbb\xbf\r\n# version 450\r\n" INCLUDE "\r\n#include \"body.glsl\"\r\n";
  CHECK_STR(load("my shader.FRAG", messy, INPUT_LOADED), clean);
  CHECK(mkdir("include", 0777) == 0 && rename("body.glsl", "include/body.glsl") == 0);
  CHECK_STR(load("-x.frag.glsl", messy + 3, INPUT_LOADED), clean);
}

TEST(glsl_errors_give_the_cause) {
  CHECK_EQ(chdir(test_temp_dir()), 0);
  CHECK_CONTAINS(load("a.frag", "#version 450\nvoid main() { x; }\n", INPUT_FAILED),
                 "a.frag:2: 'x' : undeclared identifier");
  CHECK_CONTAINS(load("part.frag", "float f();\n", INPUT_INCLUDE), "no #version");
  CHECK_CONTAINS(load("a.glsl", "#version 450\n", INPUT_FAILED), "no stage");
}

TEST(body_starts_at_the_first_function_and_leaves_out_lines) {
  enum { ONE = 1 << 16, TWO = 2 << 16 };
  uint32_t words[] = {0x07230203, 0,        0,       0,         0,       TWO | 17,
                      54,         ONE | 54, ONE | 8, ONE | 317, TWO | 1, 0};
  CHECK_EQ(spirv_body_instructions(words, sizeof words), 2);
  CHECK_EQ(spirv_body_instructions(words, sizeof words - 1), 1);
  for (size_t i = 0; i < COUNT_OF(words); i++)
    words[i] = bswap_32(words[i]);
  CHECK_EQ(spirv_body_instructions(words, sizeof words), 2);
  CHECK_EQ(spirv_body_instructions(words + 1, sizeof words - 4), 0);
}

static const char *corpus_hash(const char *first, const char *second) {
  json_t *records = json_pack("[{s:s}, {s:s}]", "sha256", hash_of(first, 1).text, "sha256",
                              hash_of(second, 1).text);
  json_t *summary = survey_summarise(records);
  const char *hash = test_format("%s", get_text(summary, "sha256"));
  json_decref(summary);
  json_decref(records);
  return hash;
}

TEST(corpus_hash_follows_content_and_not_order) {
  CHECK_STR(corpus_hash("a", "b"), corpus_hash("b", "a"));
  CHECK(strcmp(corpus_hash("a", "b"), corpus_hash("a", "c")) != 0);
}

// These are the shards that bench/shards/defs.bzl gives: Starlark's hash is Java's.
TEST(a_name_alone_decides_the_shard) {
  const char *const paths[] = {"a.spv", "caf\xc3\xa9/b.spv"};
  const int shards[] = {345, 633};
  for (size_t i = 0; i < 2; i++) {
    struct corpus corpus;
    struct error error;
    corpus_open(&corpus, paths, 2, &error);
    corpus_keep_shard(&corpus, shards[i], 1000);
    CHECK_EQ(corpus.count, 1);
    CHECK_STR(corpus.shaders[0].name, paths[i]);
    corpus_close(&corpus);
  }
}
