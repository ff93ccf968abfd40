# Every test rule depends on these two targets, but only `bazel coverage` runs them.
package(default_visibility = ["//visibility:public"])

filegroup(name = "coverage_report_generator")

filegroup(name = "lcov_merger")
