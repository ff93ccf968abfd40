# Sinter builds with no network. These local repositories stand in for what Bazel would download.
workspace(name = "sinter")

local_repository(
    name = "rules_cc",
    path = "tools/build/offline/rules_cc",
)

local_repository(
    name = "remote_coverage_tools",
    path = "tools/build/offline/coverage",
)

# Debian's bazel-skylib and bazel-rules-java.
local_repository(
    name = "bazel_skylib",
    path = "/usr/share/bazel/tools/skylib",
)

local_repository(
    name = "rules_java",
    path = "/usr/share/bazel/rules/java",
)

# A corpus outside the checkout: tools/bazel build --repo_env=SINTER_CORPUS=FOLDER @corpus//:run
load("//bench/shards:defs.bzl", "sinter_corpus")

sinter_corpus(name = "corpus")
