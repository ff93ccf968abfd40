"""Counts a corpus in shards that Bazel can cache and spread. See docs/large-corpora.md.

A shard's inputs are its own shaders, the include files, sinter-bench and the worker. The revision
joins only in the merge, so a commit that leaves those two programs alone recomputes no shard.
"""

_STAGES = "vert tesc tese geom frag comp mesh task rgen rint rahit rchit rmiss rcall".split(" ")

def is_shader(path):
    """Whether sinter-bench takes a file of this name for a shader."""
    parts = path.lower().split("/")[-1].split(".")[1:]
    return bool(parts) and (
        parts[-1] in _STAGES + ["spv"] or
        (parts[-1] == "glsl" and len(parts) > 1 and parts[-2] in _STAGES)
    )

def _shard_of(name, count):
    """From 0. bench/corpus/corpus.c computes the same."""
    return (hash(name) * 2654435761 % (1 << 32)) * count >> 32

def _by_name(files, prefix):
    named = {}
    for file in files:
        path = file.short_path
        if path.startswith("../"):
            path = path.split("/", 2)[2]
        if not path.startswith(prefix):
            fail("%s is not under strip_prefix, which is '%s'" % (path, prefix))
        name = path[len(prefix):]
        if named.setdefault(name, file) != file:
            fail("%s and %s would both be named %s" % (named[name].path, file.path, name))
    return named

def _shard(ctx, index, files, worker):
    out = ctx.actions.declare_file("%s.shards/%d.json" % (ctx.label.name, index + 1))
    listing = ctx.actions.declare_file("%s.shards/%d.txt" % (ctx.label.name, index + 1))
    ctx.actions.write(listing, "".join(["%s\n%s\n" % (files[n].path, n) for n in sorted(files)]))
    shard = "%d/%d" % (index + 1, ctx.attr.shards)
    ctx.actions.run(
        executable = ctx.file._script,
        arguments = ["shard", ctx.executable._bench.path, out.path, worker.path, listing.path] +
                    [ctx.attr.folder or ctx.label.name, "--shard=" + shard] + ctx.attr.options,
        inputs = files.values() + [listing, worker, ctx.executable._bench],
        outputs = [out],
        env = {"LC_ALL": "C", "PATH": "/usr/bin:/bin", "SOURCE_DATE_EPOCH": "0"},
        mnemonic = "SinterShard",
        progress_message = "Counting shard %s of %s" % (shard, ctx.label),
    )
    return out

def _sinter_run_impl(ctx):
    if ctx.attr.shards < 1:
        fail("shards must be 1 or more")
    prefix = (ctx.attr.strip_prefix or ctx.label.package).strip("/")
    prefix = prefix + "/" if prefix else ""
    worker = [file for file in ctx.files._libexec if file.basename == "sinter-worker"][0]
    includes = _by_name(ctx.files.includes, prefix)
    shards = [dict(includes) for _ in range(ctx.attr.shards)]
    for name, file in _by_name(ctx.files.srcs, prefix).items():
        if not is_shader(name):
            fail("%s is not named like a shader; an include file goes in `includes`" % file.path)
        shards[_shard_of(name, len(shards))][name] = file
    parts = [_shard(ctx, index, files, worker) for index, files in enumerate(shards)]
    ctx.actions.run(
        executable = ctx.file._script,
        arguments = ["merge", ctx.executable._bench.path, ctx.outputs.run.path] +
                    [ctx.outputs.report.path, "--build=" + ctx.file._build.path] +
                    [part.path for part in parts],
        inputs = parts + [ctx.file._build, ctx.executable._bench],
        outputs = [ctx.outputs.run, ctx.outputs.report],
        env = {"PATH": "/usr/bin:/bin"},
        mnemonic = "SinterMerge",
        progress_message = "Merging the shards of %s" % ctx.label,
    )

sinter_run = rule(
    doc = "The run file NAME.json and its report NAME.txt, from one action for each shard.",
    implementation = _sinter_run_impl,
    attrs = {
        "srcs": attr.label_list(allow_files = True, mandatory = True, doc = "SPIR-V or GLSL."),
        "includes": attr.label_list(allow_files = True, doc = "Files that every shard gets."),
        "shards": attr.int(default = 16),
        "options": attr.string_list(doc = "Further options of `sinter-bench run`."),
        "strip_prefix": attr.string(doc = "Cut from paths to give names. Default: the package."),
        "folder": attr.string(doc = "What reports call the corpus's folder. Default: NAME."),
        "_bench": attr.label(default = "//bench:sinter-bench", executable = True, cfg = "target"),
        "_libexec": attr.label(default = "//bench:libexec"),
        "_build": attr.label(default = "//:build.json", allow_single_file = True),
        "_script": attr.label(default = "//bench/shards:action.sh", allow_single_file = True),
    },
    outputs = {"run": "%{name}.json", "report": "%{name}.txt"},
)

_CORPUS_BUILD = """
load("@sinter//bench/shards:defs.bzl", "is_shader", "sinter_run")

sinter_run(
    name = "run",
    srcs = [path for path in glob(["shaders/**"]) if is_shader(path)],
    includes = [path for path in glob({includes}) if not is_shader(path)],
    folder = {folder},
    options = {options},
    shards = {shards},
    strip_prefix = "shaders",
)
"""

def _sinter_corpus_impl(ctx):
    path = ctx.attr.path or ctx.os.environ.get("SINTER_CORPUS", "")
    if not path.startswith("/") or not ctx.path(path).exists:
        fail("@%s needs the absolute path of a folder, not '%s': " % (ctx.name, path) +
             "set `path`, or pass --repo_env=SINTER_CORPUS=FOLDER")
    ctx.symlink(path, "shaders")
    ctx.file("BUILD", _CORPUS_BUILD.format(
        includes = repr(["shaders/" + pattern for pattern in ctx.attr.includes]),
        folder = repr(ctx.name),
        options = repr(ctx.attr.options),
        shards = ctx.attr.shards,
    ))

sinter_corpus = repository_rule(
    doc = "A folder outside the checkout, as a repository whose target `run` is a sinter_run.",
    implementation = _sinter_corpus_impl,
    attrs = {
        "path": attr.string(doc = "Absolute. Default: $SINTER_CORPUS."),
        "includes": attr.string_list(default = ["**/*.glsl", "**/*.h", "**/*.inc"]),
        "shards": attr.int(default = 16),
        "options": attr.string_list(),
    },
    environ = ["SINTER_CORPUS"],
    local = True,
)
