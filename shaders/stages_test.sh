#!/bin/bash
# Runs Adreno code for every tessellation and geometry shader here, and for those that feed them.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

# all_pass OPTION MODULE...
all_pass() {
  run 0 "$ROOT/tree/bin/sinter-bench" check --target=a6xx -j 2 "$@"
  check_contains "$stdout" "$(($# - 1)) passed, 0 failed, 0 skipped"
}

test_each_stage_passes() {
  local option
  for option in -O -O0 --max-registers=7; do
    all_pass "$option" "$ROOT"/shaders/*.{tesc,tese,geom}.spv
  done
}

test_chained_shaders_pass() {
  all_pass --next-stage=tess-control "$ROOT"/shaders/{attributes,mesh_morphed}.vert.spv
  all_pass --next-stage=geometry "$ROOT"/shaders/{attributes.vert,*.tese}.spv
}

run_tests
