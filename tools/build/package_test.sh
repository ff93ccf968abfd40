#!/bin/bash
# Packs the tree as tools/package does, unpacks it, and uses it with nothing else of the build.
source tools/testing/test.sh
export SOURCE_DATE_EPOCH=1700000000

# pack KIND PREFIX FILE
pack() {
  # shellcheck disable=SC2016 # the inner shell expands these
  bash -euo pipefail -c 'source "$1/common.sh"; source "$1/pack_tree.sh"; "pack_$2" "$3" 1.2 "$4"' \
    package "$ROOT/tools/build" "$@"
}

# A copy of the tree with one small program in place of the large files, which are slow to compress.
small_prefix() {
  mkdir -p "$1"/{bin,lib,libexec/sinter}
  cp -R "$ROOT"/tree/{include,share} "$1"
  cp -R "$ROOT"/tree/lib/{pkgconfig,libsinter.so,libsinter.so.0} "$1/lib"
  for file in bin/sinter libexec/sinter/worker "lib/$(readlink "$1/lib/libsinter.so.0")"; do
    cp /bin/true "$1/$file"
  done
  chmod -R u+w "$1"
}

# Runs a command with a bare environment, and as nobody if the test has root's rights.
as_user() {
  local drop=()
  ((EUID != 0)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  "${drop[@]}" env -i PATH=/usr/bin:/bin "$@"
}

test_debian_package_works_in_an_empty_folder() {
  cp -RH "$ROOT/tree" prefix
  chmod -R u+w prefix
  DPKG_DEB_COMPRESSOR_TYPE=none run 0 pack deb prefix sinter.deb
  check_eq "$stdout$stderr" ""

  run 0 dpkg-deb --field sinter.deb Version Depends Recommends
  for word in "Version: 1.2" "libc6 (>= " libjansson4 libjemalloc2 libvulkan1 valgrind dwarves; do
    check_contains "$stdout" "$word"
  done
  run 0 dpkg-deb --contents sinter.deb
  check_eq "$(grep -vE '^(drwxr-xr-x|-rw-r--r--|-rwxr-xr-x|lrwxrwxrwx) root/root ' <<<"$stdout")" ""
  for file in doc/sinter/copyright man/man1/sinter-bench-run.1.gz man/man3/sinter.3.gz; do
    check_contains "$stdout" "./usr/share/$file"
  done

  # Not under the test's own folder, which another user may be unable to reach.
  place=$(mktemp -d "/tmp/sinter test.XXXXXX")
  trap 'rm -rf "$place"' EXIT
  check dpkg-deb --raw-extract sinter.deb "$place"
  cd "$place" || fail "cannot enter $place"
  check md5sum --quiet --check DEBIAN/md5sums
  run 0 env PKG_CONFIG_PATH=usr/lib/pkgconfig pkg-config --cflags --libs sinter
  check_matches "$stdout" '^(-L/usr/lib )?-lsinter *$'

  ln -s "$place/usr/bin/sinter-bench" link
  mkdir -m 777 empty
  cd empty || fail "cannot enter the empty folder"
  run 0 as_user ../link run --no-counts --repetitions 1 --out run.json
  check_contains "$stdout" read-spirv
  check_contains "$stdout" sn_src
  check_eq "$(ls -A)" run.json
}

test_tarball_holds_the_tree_in_one_folder() {
  small_prefix "the prefix"
  check pack tar "the prefix" sinter.tar.gz
  run 0 tar --list --verbose --numeric-owner --file sinter.tar.gz
  check_eq "$(grep -vE ' 0/0 .* sinter-1\.2/' <<<"$stdout")" ""
  check tar --extract --file sinter.tar.gz
  check diff -r --no-dereference "the prefix" sinter-1.2
}

check_reproducible() {
  small_prefix first
  check pack "$1" first one
  umask 077
  small_prefix "second place"
  touch --date=tomorrow "second place/include/sinter.h"
  TZ=Asia/Tokyo check pack "$1" "second place" two
  check cmp one two
}
run_case reproducible/deb check_reproducible deb
run_case reproducible/tar check_reproducible tar

run_tests
