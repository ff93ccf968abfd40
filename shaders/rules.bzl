"""Rules that build SPIR-V with Debian's glslang and spirv-as.

Every module is named NAME.STAGE.spv and lies directly in its package. The tools see only paths
relative to the workspace, so the bytes do not depend on where it is checked out.
"""

def _spirv_module_impl(ctx):
    out = ctx.outputs.out
    args = ctx.actions.args()
    args.add("--target-env", ctx.attr.env)
    args.add("-o", out)
    if ctx.file.src.extension == "spvasm":
        tool = "/usr/bin/spirv-as"
    else:
        tool = "/usr/bin/glslangValidator"
        args.add_all(["-V", "--quiet"])
        args.add_all(ctx.attr.defines, format_each = "-D%s")
        args.add_all([hdr.dirname for hdr in ctx.files.hdrs], format_each = "-I%s", uniquify = True)
    args.add_all(ctx.attr.flags)
    args.add(ctx.file.src)
    ctx.actions.run(
        executable = tool,
        arguments = [args],
        inputs = [ctx.file.src] + ctx.files.hdrs,
        outputs = [out],
        mnemonic = "Spirv",
        progress_message = "Building " + out.short_path,
    )
    return [DefaultInfo(files = depset([out]))]

_spirv_module = rule(
    implementation = _spirv_module_impl,
    attrs = {
        "src": attr.label(allow_single_file = True, mandatory = True),
        "hdrs": attr.label_list(allow_files = [".glsl"]),
        "env": attr.string(mandatory = True),
        "defines": attr.string_list(),
        "flags": attr.string_list(),
        "out": attr.output(mandatory = True),
    },
)

def _declare(stem, **attrs):
    _spirv_module(name = stem, out = stem + ".spv", **attrs)
    return ":" + stem

def glsl(src, env, variant = "", defines = [], flags = []):
    """Compiles DIR/NAME.STAGE to NAME.STAGE.spv, or to NAME_VARIANT.STAGE.spv.

    Args:
      src: the shader. It may include the files of //shaders:includes.
      env: glslang's --target-env, which decides the SPIR-V version.
      variant: tells the builds of one source apart.
      defines: each NAME or NAME=VALUE.
      flags: further options for glslang.

    Returns:
      The module's label, for a filegroup.
    """
    name, stage = src.split("/")[-1].split(".")
    return _declare(
        name + ("_" + variant if variant else "") + "." + stage,
        src = src,
        hdrs = ["//shaders:includes"],
        env = env,
        defines = defines,
        flags = flags,
    )

def assembly(src, env):
    """Assembles DIR/NAME.STAGE.spvasm for spirv-as's --target-env, and returns its label."""
    return _declare(src.split("/")[-1][:-len(".spvasm")], src = src, env = env)
