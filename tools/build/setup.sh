# shellcheck shell=bash
# Sets the machine up and builds, for the scripts in tools/. Nothing here prints to standard output.

# shellcheck source=tools/build/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Prints the packages of the given groups that are not installed.
missing_packages() {
  local wanted
  mapfile -t wanted < <(awk -v groups=" $* " 'index(groups, " " $1 " ") { print $2 }' \
    "$ROOT/tools/build/packages.txt")
  comm -23 <(printf '%s\n' "${wanted[@]}" | sort -u) \
    <(dpkg-query -W -f='${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null |
      sed -n 's/^installed //p' | sort -u)
}

# install_packages GROUP...: installs what is missing of these groups in packages.txt.
install_packages() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}" >&2
  # The package lists are absent in a new container, and may be stale anywhere else.
  "${apt[@]}" update </dev/null >&2 || echo "Going on with the old package lists" >&2
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null ||
    die "cannot install these Debian packages: ${missing[*]}"
}

# quiet_bazel COMMAND ARGS...: Bazel in the checkout's root, with only its progress and errors.
quiet_bazel() {
  (cd "$ROOT" && tools/bazel "$1" --ui_event_filters=-info "${@:2}" </dev/null)
}

# Builds the tree that tools/install copies, and sets TREE to its path.
build_tree() {
  install_packages build
  quiet_bazel build //:tree >&2 || die "the build failed"
  # shellcheck disable=SC2034 # for the scripts
  TREE=$(quiet_bazel info bazel-bin)/tree
}
