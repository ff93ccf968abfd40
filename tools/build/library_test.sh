#!/bin/bash
# Uses the installed libraries as another project would.
source tools/testing/test.sh
readonly PREFIX="$TEST_TMPDIR/moved prefix"
readonly ARCHIVE=$PREFIX/lib/libsinter.a SHARED=$PREFIX/lib/libsinter.so
readonly EXAMPLE=$PREFIX/share/doc/sinter/examples/compile.c
readonly STRICT=(-Wall -Wextra -Wpedantic -Werror)
export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig

mkdir "$PREFIX"
cp -R tree/{lib,include,share} "$PREFIX"
chmod -R u+w "$PREFIX"
MODULES=("$PREFIX"/share/sinter/corpus/*.frag.spv)

# dynamic TAG FILE: the values of that tag in the dynamic section, on one line.
dynamic() { readelf --dynamic "$2" | sed -n "s/.*($1).*\[\(.*\)\]/\1/p" | sort | xargs; }

# The functions that sinter.h declares, by the compiler's account.
declared() {
  gcc -fsyntax-only -aux-info declared.txt -x c "$PREFIX/include/sinter.h"
  sed -n 's/.*sinter\.h:[^(]*[ *]\([a-z_0-9]*\) (.*/\1/p' declared.txt | sort
}

test_libraries_export_what_the_header_declares() {
  local functions
  functions=$(declared)
  check_contains "$functions" sinter_compile
  check_eq "$(grep -v ^sinter_ <<<"$functions")" ""
  check_eq "$(nm -gj --defined-only "$ARCHIVE" | sort)" "$functions"
  # The names of the version nodes are symbols too.
  check_eq "$(nm -Dj --defined-only "$SHARED" | sed '/^SINTER_/d; s/@@SINTER_.*//' | sort)" \
    "$functions"
  check_eq "$(nm -Dj --defined-only "$SHARED" | grep -v SINTER_)" ""
}

test_shared_library_is_named_and_needs_only_libc() {
  check_eq "$(dynamic NEEDED "$SHARED")" "libc.so.6 libm.so.6"
  check_eq "$(readlink "$SHARED")" "$(dynamic SONAME "$SHARED")"
  check_eq "$(readlink "$SHARED.0")" "libsinter.so.$(pkg-config --modversion sinter)"
  check_matches "$(readelf --segments --wide "$SHARED" | grep GNU_STACK)" ' RW '
}

test_compiler_needs_only_libc() {
  check_eq "$(dynamic NEEDED "$ROOT/tree/bin/sinter")" "libc.so.6 libm.so.6"
}

test_library_has_no_variables_and_never_prints_or_exits() {
  check_eq "$(size -A "$ARCHIVE" | awk '/^\.t?(data|bss)/ && !/^\.data\.rel\.ro/ && $2')" ""
  nm -uj "$ARCHIVE" >imports.txt
  check grep -qx mmap imports.txt
  run 1 grep -xE '_?exit|abort|std(out|err)|(__)?v?f?printf(_chk)?|puts|write|getenv' imports.txt
}

test_headers_compile_alone() {
  printf '#include <sinter.h>\nsinter_options options = SINTER_DEFAULT_OPTIONS;\n' >user.c
  check gcc -std=c99 "${STRICT[@]}" -fsyntax-only -I"$PREFIX/include" user.c
  check g++ -std=c++11 "${STRICT[@]}" -fsyntax-only -I"$PREFIX/include" -x c++ user.c
  printf '#include "a6xx/binary.h"\n#include "v3d/binary.h"\n' >driver.c
  check gcc -std=c11 "${STRICT[@]}" -fsyntax-only -I"$PREFIX/share/sinter/formats" driver.c
  check g++ -std=c++11 "${STRICT[@]}" -fsyntax-only -I"$PREFIX/share/sinter/formats" -x c++ driver.c
}

# check_example NEEDS_LIBSINTER COMPILER PKG_CONFIG_OPTION...
check_example() {
  cp "$EXAMPLE" .
  # pkg-config quotes its output for a shell.
  eval "$2 ${STRICT[*]} compile.c -o compile $(pkg-config "${@:3}" --cflags --libs sinter)"
  check_eq "$(dynamic NEEDED compile | grep -c libsinter.so.0)" "$1"
  for target in spirv a6xx v3d; do
    env -i ./compile $target <"${MODULES[0]}" >output 2>messages
    check_eq "$(<messages)" "main: a FS shader"
    check cmp output <("$ROOT/tree/bin/sinter" --target=$target "${MODULES[0]}")
  done
  run 1 ./compile <<<junk
  check test -n "$stderr"
}
run_case example/shared check_example 1 "gcc -std=c99"
run_case example/static check_example 0 "gcc -std=c99 -static" --static
run_case example/c++ check_example 1 "g++ -x c++"

test_linker_drops_what_a_program_does_not_use() {
  printf '#include <sinter.h>\nint main(void) { return !sinter_version(); }\n' >user.c
  check gcc user.c -o user -I"$PREFIX/include" "$ARCHIVE" -lm -Wl,--gc-sections,--strip-debug
  run 0 ./user
  check test "$(size user | awk 'NR == 2 { print $1 }')" -lt 16384
}

test_archive_goes_into_a_driver_that_has_the_same_names() {
  check grep -qx sn_fail <(nm -j "$ARCHIVE")
  printf '#include <sinter.h>\nvoid *sn_fail(void) { return sinter_context_create(); }\n' >driver.c
  check gcc -shared -fPIC driver.c -o libdriver.so -I"$PREFIX/include" "$ARCHIVE" -lm \
    -Wl,--no-undefined,--exclude-libs,libsinter.a,--strip-debug
  check_eq "$(nm -Dj --defined-only libdriver.so)" sn_fail
}

run_tests
