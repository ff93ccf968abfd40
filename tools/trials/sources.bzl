"""Gives a test the source of a library and of all that it depends on."""

_Sources = provider(fields = ["files"])

def _collect_impl(_target, ctx):
    attributes = ctx.rule.files
    own = attributes.srcs + attributes.hdrs + attributes.textual_hdrs
    below = [dep[_Sources].files for dep in ctx.rule.attr.deps]
    return [_Sources(files = depset([file for file in own if file.is_source], transitive = below))]

_collect = aspect(implementation = _collect_impl, attr_aspects = ["deps"])

def _sources_impl(ctx):
    return [DefaultInfo(runfiles = ctx.runfiles(transitive_files = ctx.attr.library[_Sources].files))]

sn_sources = rule(
    implementation = _sources_impl,
    attrs = {"library": attr.label(aspects = [_collect])},
)
