#!/bin/bash
# Tells Bazel which revision it builds, for share/sinter/build.json.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../.."

revision=unknown
dirty=false
# Without the test for .git, an unpacked archive would take the revision of a repository around it.
if [[ -e .git ]] && head=$(git rev-parse --quiet --verify HEAD); then
  revision=$head
  [[ -z $(git --no-optional-locks status --porcelain) ]] || dirty=true
fi
echo "STABLE_REVISION $revision"
echo "STABLE_DIRTY $dirty"
