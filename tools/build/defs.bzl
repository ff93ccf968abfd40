"""The project's C rules. Each takes the attributes of its cc_* namesake and makes every variant.

  NAME            the shipped build: a handle is an offset into the arena
  NAME.table      -DSN_HEAP_TABLE: a handle resolves through a table
  NAME.sanitized  the table build under AddressSanitizer and UBSan, with assertions on
  NAME.heat       the shipped build with a call before each load and store: see bench/heat/runtime.h

Callers write plain deps, and each variant links the same variant of them. So every dep must be an
sn_library; a system library is a linkopt. Data is shared: to get a variant of a binary, name it.
"""

_SANITIZE = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]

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
    ".sanitized": struct(
        copts = _SANITIZE + [
            "-DSN_HEAP_TABLE",
            "-UNDEBUG",
            "-U_FORTIFY_SOURCE",
            "-O1",
            "-g1",  # reports need only lines, and full DWARF slows the build
            "-fno-omit-frame-pointer",
        ],
        linkopts = _SANITIZE,
    ),
}

def _variant_label(label, suffix):
    if label.startswith("//") and ":" not in label:
        label += ":" + label.split("/")[-1]
    return label + suffix

def _declare(rule, name, suffix, attrs, on_demand):
    variant = _VARIANTS[suffix]
    attrs = dict(attrs)
    attrs["deps"] = [_variant_label(dep, suffix) for dep in attrs.get("deps", [])]
    attrs["copts"] = variant.copts + attrs.get("copts", [])
    attrs["linkopts"] = variant.linkopts + attrs.get("linkopts", [])
    attrs["tags"] = attrs.get("tags", []) + (["manual"] if on_demand else [])
    attrs.setdefault("linkstatic", True)
    rule(name = name + suffix, **attrs)

def sn_library(name, **attrs):
    """A cc_library. Only what needs a variant builds it."""
    for suffix in _VARIANTS:
        _declare(native.cc_library, name, suffix, attrs, on_demand = suffix != "")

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

def sn_sh_test(name, srcs, data = [], size = "small", **attrs):
    """An sh_test that sources tools/testing/test.sh. It runs in the root of its runfiles."""
    native.sh_test(
        name = name,
        srcs = srcs,
        data = data + ["//tools/testing:shell"],
        size = size,
        **attrs
    )
