"""The project's C rules. Each takes the attributes of its cc_* namesake and makes every variant.

  NAME            the shipped build: a handle is an offset into the arena
  NAME.table      -DSN_HEAP_TABLE: a handle resolves through a table
  NAME.sanitized  the table build under AddressSanitizer and UBSan, with assertions on
  NAME.heat       the shipped build with a call before each load and store: see bench/heat/runtime.h
  NAME.fuzz       as NAME.sanitized, with libFuzzer's coverage: tools/fuzz builds it with clang

Callers write plain deps, and each variant links the same variant of them. So every dep must be an
sn_library; a system library is a linkopt. Data is shared: to get a variant of a binary, name it.
"""

load("//tools/fuzzing:inputs.bzl", "fuzz_inputs")

_SANITIZE = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]

_CHECKED = _SANITIZE + [
    "-DSN_HEAP_TABLE",
    "-UNDEBUG",
    "-U_FORTIFY_SOURCE",
    "-O1",
    "-g1",  # reports need only lines, and full DWARF slows the build
    "-fno-omit-frame-pointer",
]

# For libsinter alone, whose time goes into small functions: see reports/tuning.md. Clang, which has
# no use for --param, must not call that an error.
LIBRARY_COPTS = [
    "--param=early-inlining-insns=20",
    "--param=max-inline-insns-auto=60",
    "--param=max-inline-insns-single=200",
    "-fno-tree-vectorize",
    "-Wno-unused-command-line-argument",
]

_VARIANTS = {
    "": struct(copts = [], linkopts = []),
    ".table": struct(copts = ["-DSN_HEAP_TABLE"], linkopts = []),
    ".heat": struct(
        copts = [
            "-DSN_HEAT",
            "-fsanitize=thread",
            "--param=tsan-instrument-func-entry-exit=0",
            "-U_FORTIFY_SOURCE",
        ] + ["-Dmem%s=sn_heat_mem%s" % (name, name) for name in ["cpy", "move", "set", "cmp"]],
        linkopts = [],
    ),
    ".sanitized": struct(copts = _CHECKED, linkopts = _SANITIZE),
    ".fuzz": struct(copts = _CHECKED + ["-fsanitize=fuzzer-no-link"], linkopts = _SANITIZE),
}

# Tracing comparisons finds a parser's magic words. In the passes it only slows a fuzzer down.
_NO_PARSERS = ["compiler/" + name for name in "a6xx analysis base lower machine opt v3d".split(" ")]

def _variant_label(label, suffix):
    if label.startswith("//") and ":" not in label:
        label += ":" + label.split("/")[-1]
    return label + suffix

def _declare(rule, name, suffix, attrs, on_demand):
    variant = _VARIANTS[suffix]
    attrs = dict(attrs)
    attrs["deps"] = [_variant_label(dep, suffix) for dep in attrs.get("deps", [])]
    attrs["copts"] = variant.copts + attrs.get("copts", [])
    if suffix == ".fuzz" and native.package_name() in _NO_PARSERS:
        attrs["copts"].append("-fno-sanitize-coverage=trace-cmp")
    attrs["linkopts"] = variant.linkopts + attrs.get("linkopts", [])
    attrs["tags"] = attrs.get("tags", []) + (["manual"] if on_demand else [])
    attrs.setdefault("linkstatic", True)
    rule(name = name + suffix, **attrs)

def sn_library(name, copts = [], **attrs):
    """A cc_library. Only what needs a variant builds it."""
    package = native.package_name()
    in_library = package.startswith("compiler/") and not package.startswith("compiler/testing")
    for suffix in _VARIANTS:
        # The variants that are timed against each other must be optimised alike.
        tuning = LIBRARY_COPTS if in_library and suffix in ("", ".table") else []
        tuned = dict(attrs, copts = tuning + copts)
        _declare(native.cc_library, name, suffix, tuned, on_demand = suffix != "")

def sn_binary(name, **attrs):
    """A cc_binary. Only what needs a variant builds it."""
    for suffix in _VARIANTS:
        _declare(native.cc_binary, name, suffix, attrs, on_demand = suffix != "")

def sn_test(name, sanitize = True, deps = [], size = "small", **attrs):
    """A cc_test on tools/testing/test.h, which `bazel test //...` runs shipped and sanitized.

    Args:
      name: the shipped test; the other is NAME.sanitized.
      sanitize: False leaves the sanitized variant of a slow test out of wildcards.
      deps: sn_library targets; the harness is added.
      size: as for cc_test.
      **attrs: as for cc_test.
    """
    harness = "//tools/testing:test"
    attrs = dict(attrs, size = size, deps = [dep for dep in deps if dep != harness] + [harness])
    _declare(native.cc_test, name, "", attrs, on_demand = False)
    _declare(native.cc_test, name, ".sanitized", attrs, on_demand = not sanitize)

def sn_fuzzer(name, seeds = [], generator = None, dictionary = None, max_bytes = 16384, **attrs):
    """A fuzz target for `tools/fuzz NAME`, and a test NAME_fuzz.sanitized that replays its seeds.

    Args:
      name: unique in the checkout. The source is NAME_fuzz.c: see tools/fuzzing/fuzz.h.
      seeds: files to start from.
      generator: a program run as `GENERATOR FOLDER SEED...`, whose files replace the seeds.
      dictionary: words for the mutator, in libFuzzer's format.
      max_bytes: the longest input that the fuzzer makes. It cuts longer seeds.
      **attrs: deps, and further srcs, copts or linkopts.
    """
    name += "_fuzz"
    fuzz_inputs(
        name = name + ".inputs",
        testonly = True,
        seeds = seeds,
        generator = generator,
        dictionary = dictionary,
        max_bytes = max_bytes,
    )
    attrs = dict(attrs, testonly = True, srcs = [name + ".c"] + attrs.get("srcs", []))
    deps = attrs.get("deps", [])
    fuzzer = dict(
        attrs,
        deps = deps + ["//tools/fuzzing:fuzz"],
        linkopts = attrs.get("linkopts", []) + ["-fsanitize=fuzzer"],
    )
    _declare(native.cc_binary, name, ".fuzz", fuzzer, on_demand = True)
    replay = dict(
        attrs,
        size = "small",
        deps = deps + ["//tools/fuzzing:fuzz", "//tools/fuzzing:replay"],
        data = [name + ".inputs"],
        env = {"FUZZ_SEEDS": "%s/%s.inputs/seeds" % (native.package_name(), name)},
    )
    _declare(native.cc_test, name, ".sanitized", replay, on_demand = False)
    _declare(native.cc_test, name, "", replay, on_demand = True)  # for compile_commands.json

def sn_sh_test(name, srcs, data = [], size = "small", **attrs):
    """An sh_test that sources tools/testing/test.sh. It runs in the root of its runfiles."""
    native.sh_test(
        name = name,
        srcs = srcs,
        data = data + ["//tools/testing:shell"],
        size = size,
        **attrs
    )
