"""File tests: IR text in, IR text out. docs/file-tests.md describes them."""

def sn_file_tests(srcs, size = "small"):
    """For each NAME.sir, the tests NAME_sir and NAME_sir.sanitized. `file_cases` lists all.

    Args:
      srcs: .sir files.
      size: as for any test.
    """
    native.filegroup(name = "file_cases", srcs = srcs, visibility = ["//compiler:__subpackages__"])
    for src in srcs:
        for variant in ["", ".sanitized"]:
            native.sh_test(
                name = src.replace(".", "_") + variant,
                srcs = ["//compiler/testing:runner" + variant],
                data = [src],
                env = {"SINTER_FILE_TEST": native.package_name() + "/" + src},
                size = size,
            )
