# Bazel macros and rules for the whole project.
