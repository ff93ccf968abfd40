# shellcheck shell=bash
# The packing steps of tools/package. They need common.sh and $SOURCE_DATE_EPOCH.
# Each takes an installed PREFIX, which it uses up, the VERSION, and the FILE to write. The same
# prefix and date give the same bytes, whoever packs them and under whatever umask.

date_tree() {
  find "$1" -exec touch --no-dereference --date="@$SOURCE_DATE_EPOCH" {} +
  chmod -R u+w,go-w,a+rX,a-st "$1"
}

# A tarball with one folder, which works wherever it is unpacked.
pack_tar() {
  local prefix=$1 version=$2 file=$3
  date_tree "$prefix"
  tar --create --format=gnu --sort=name --owner=0 --group=0 --numeric-owner \
    --transform="s,^\.,sinter-$version,S" --directory="$prefix" . | gzip --no-name >"$file"
}

# Prints the packages that hold the libraries which the programs in ./usr are linked with.
library_packages() {
  mkdir debian
  touch debian/control # dpkg-shlibdeps wants to be in a source package
  dpkg-shlibdeps -O --warnings=0 "$PWD"/usr/{bin/*,libexec/sinter/*,lib/libsinter.so.*.*} |
    sed -n 's/^shlibs:Depends=//p'
  rm -r debian
}

# Turns the prefix ./usr into what Debian expects there.
adapt_to_debian() {
  rm usr/share/sinter/manifest.txt # dpkg keeps the list
  mv usr/share/doc/sinter/{LICENSE,copyright}
  gzip --best --no-name usr/share/man/man?/*
  # shellcheck disable=SC2016 # pkg-config's variable
  sed -i '/^#/d; /^rpath=/d; s/ ${rpath}//; s,^prefix=.*,prefix=/usr,' usr/lib/pkgconfig/sinter.pc
}

write_control_files() {
  local version=$1 control depends soname
  mkdir DEBIAN # dpkg-shlibdeps finds the package's root by it
  control=$(<"$ROOT/tools/build/control.in")
  depends=$(library_packages)
  soname=$(readlink usr/lib/libsinter.so)
  control=${control/@VERSION@/"$version"}
  control=${control/@ARCHITECTURE@/"$(dpkg --print-architecture)"}
  control=${control/@MAINTAINER@/"${DEBFULLNAME:-The Sinter authors}${DEBEMAIL:+ <$DEBEMAIL>}"}
  control=${control/@DEPENDS@/"$depends"}
  # Not du, whose answer depends on the file system.
  control=${control/@SIZE@/"$(find usr -printf '%y %s\n' |
    awk '{ kib += $1 == "f" ? int(($2 + 1023) / 1024) : 1 } END { print kib }')"}
  echo "$control" >DEBIAN/control
  echo "libsinter ${soname##*.} sinter (>= $version)" >DEBIAN/shlibs
  echo "activate-noawait ldconfig" >DEBIAN/triggers
  find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums
}

pack_deb() (
  local prefix=$1 version=$2 file
  shopt -s inherit_errexit
  file=$(realpath "$3")
  mkdir "$prefix.root"
  mv "$prefix" "$prefix.root/usr"
  cd "$prefix.root" || exit
  adapt_to_debian
  write_control_files "$version"
  date_tree .
  # xz takes a minute over the DWARF.
  DPKG_DEB_COMPRESSOR_TYPE=${DPKG_DEB_COMPRESSOR_TYPE:-zstd} \
    dpkg-deb --root-owner-group --build . "$file" >/dev/null
)
