# shellcheck shell=bash
# The copying step of tools/install. It needs `die` from common.sh.

# Renames a finished copy into place, so that a running program and a failed copy are both safe.
copy_file() {
  local from=$1 to=$2 copy=(install -m "$3")
  [[ ! -L $from ]] || copy=(cp -P)
  if ! { { [[ -d ${to%/*} ]] || install -d "${to%/*}"; } &&
    "${copy[@]}" "$from" "$to.new-$$" && mv -fT "$to.new-$$" "$to"; }; then
    rm -f "$to.new-$$"
    die "cannot write $to"
  fi
}

# copy_tree TREE PREFIX: copies the tree's files, and removes those that only an earlier install
# had, since a stale shader would join the built-in corpus. Other files under PREFIX stay.
copy_tree() {
  local tree=$1 prefix=$2 manifest=share/sinter/manifest.txt file mode
  while IFS= read -r file; do
    mode=644
    [[ $file != bin/* && $file != libexec/* ]] || mode=755
    copy_file "$tree/$file" "$prefix/$file" "$mode"
  done < <(grep -v '^#' "$tree/$manifest" | tac) # a library before the links to it

  if [[ -f $prefix/$manifest ]]; then
    while IFS= read -r file; do
      [[ -e $tree/$file ]] || rm -f "$prefix/$file"
    done < <(grep -E '^(libexec|share(/doc|/man/man.)?)/sinter[/.-]' "$prefix/$manifest" |
      grep -vF /../)
  fi
  copy_file "$tree/$manifest" "$prefix/$manifest" 644
}
