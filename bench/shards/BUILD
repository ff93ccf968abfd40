# Corpora as cached Bazel actions. See docs/large-corpora.md.

load(":defs.bzl", "sinter_run")

exports_files(["action.sh"])

sinter_run(
    name = "built-in",
    srcs = ["//shaders:corpus"],
    shards = 8,
    strip_prefix = "shaders",
    tags = ["manual"],
)
