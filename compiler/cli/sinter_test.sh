#!/bin/bash
# Tests the `sinter` command, whose path is the first argument, as its users run it.
source tools/testing/test.sh
readonly SINTER=$ROOT/$1 MODULES=$TEST_TMPDIR/modules
readonly FRAGMENT=$MODULES/tint.frag.spv COMPUTE=$MODULES/scale.comp.spv

# A sanitizer's report must not pass for a refused input.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99

sinter() { "$SINTER" "$@"; }

# glsl STAGE OUTPUT: compiles standard input.
glsl() { glslangValidator -V --quiet --stdin -S "$1" -o "$2" || exit 2; }

mkdir "$MODULES"
glsl frag "$FRAGMENT" <<'EOF'
#version 450
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;
void main() {
  sin(color.x * color.y);
  result = color * color.a + color * color.a;
}
EOF
glsl comp "$COMPUTE" <<'EOF'
#version 450
layout(local_size_x = 64) in;
layout(constant_id = 7) const uint factor = 3;
layout(binding = 0) buffer Data { uint values[]; };
void main() { values[gl_GlobalInvocationID.x] *= factor; }
EOF

# ---- Usage ----

test_help_version_and_passes() {
  run 0 sinter --help
  check_contains "$stdout" "Usage: sinter"
  run 0 sinter --version
  check_matches "$stdout" '^sinter [0-9]+\.[0-9]+\.[0-9]+$'
  run 0 sinter --list-passes
  check test -n "$stdout"
  local passes=${stdout//$'\n'/,}
  run 2 sinter --passes "$passes" "$FRAGMENT" -o out.spv
  check_contains "$stderr" '"select" is a pass of the target a6xx, not of spirv'
  run 0 sinter --validate --passes "${passes%%,select,*}" "$FRAGMENT" -o out.spv
  check spirv-val out.spv
}

# check_usage CAUSE ARGS...
check_usage() {
  run 2 sinter "${@:2}"
  check_matches "$stderr" $'^sinter: [^\n]*$'
  check_contains "$stderr" "$1"
  check_eq "$stdout$(ls -A)" ""
}
usage() { run_case "usage/$1" check_usage "${@:2}"; }
usage no_input "no input"
usage long_option "'--fast'" --fast "$FRAGMENT"
usage short_option "'-x'" -x "$FRAGMENT"
usage level "'-O3'" -O3 "$FRAGMENT"
usage missing_value "--emit needs a value" "$FRAGMENT" --emit
usage key_for_spirv "only a machine target takes a key" --key=robust "$FRAGMENT"
usage key_word "--key:2: expected binding, attribute" --key $'robust\r\nvariable 0' "$FRAGMENT"
usage key_location "from 0 to 31, not '32'" --key='target 32' "$FRAGMENT"
usage key_format "not 'd32_sfloat'" --key='target 0 D32_SFLOAT' "$FRAGMENT"
usage key_clip "from 0 to 8, not '9'" --key='no-points; clip 9' "$FRAGMENT"
usage key_slot "a binding and a slot, not the end" --key='binding 0 1' "$FRAGMENT"
usage key_spare_word "the end of the statement, not 'off'" --key='robust off' "$FRAGMENT"
usage key_twice "binding 1 of set 0 twice" --target=a6xx --key='binding 0 1 2;binding 0 1 3' \
  "$FRAGMENT"
usage key_file "absent.key: cannot read the key" --key-file=absent.key "$FRAGMENT"
usage key_not_ascii "'clip??2', which is not plain ASCII" --key=$'clip\xc2\xa02' "$FRAGMENT"
usage spare_value "--stats takes no value" --stats=yes "$FRAGMENT"
usage emit "'pdf'" --emit=pdf "$FRAGMENT"
usage target vax --target vax "$FRAGMENT" --out-dir out
usage pass polish --passes=polish "$FRAGMENT"
usage print_after polish --print-after=polish "$FRAGMENT"
for threads in 0 -1 2x 1025 4294967297; do
  usage "threads=$threads" "'$threads'" -j "$threads" "$FRAGMENT"
done
for spec in 7 7= =1 -7=1 x=1 4294967296=1; do
  usage "spec=$spec" "'$spec'" --spec "$spec" "$COMPUTE"
done
usage two_destinations "not both" -o a --out-dir b "$FRAGMENT"
usage empty_name "is empty" --out-dir= "$FRAGMENT"
usage one_file_for_two --out-dir -o a "$FRAGMENT" "$COMPUTE"
usage two_binaries --out-dir "$FRAGMENT" "$COMPUTE"
usage standard_input_twice "only once" --stats - -
usage stats_in_the_binary "cannot share" --stats -o - "$FRAGMENT"
usage stats_of_ir --emit=ir --stats --emit=ir "$FRAGMENT"
usage name_clash "both $FRAGMENT and other/tint.frag.SPV" --out-dir out "$FRAGMENT" \
  other/tint.frag.SPV

# ---- Compiling ----

test_optimises_by_default() {
  sinter "$FRAGMENT" -o default.spv
  sinter -O0 -O "$FRAGMENT" -o optimised.spv
  sinter -O0 "$FRAGMENT" -o plain.spv
  check spirv-val optimised.spv
  check spirv-val plain.spv
  check cmp default.spv optimised.spv
  check_eq "$(spirv-dis plain.spv | grep -c ' Sin ')" 1
  check_eq "$(spirv-dis optimised.spv | grep -c ' Sin ')" 0
}

test_every_spelling_gives_the_same_bytes() {
  sinter --target=spirv --emit=bin --entry=main -j1 -oa.spv "$FRAGMENT"
  sinter "$FRAGMENT" --target spirv --emit bin --entry main -j 1 -o - >b.spv
  sinter - <"$FRAGMENT" >c.spv
  cp "$FRAGMENT" "./-odd name"
  sinter -o d.spv -- "-odd name"
  for other in b c d; do check cmp a.spv $other.spv; done
}

test_emit_asm() {
  run 0 sinter --emit=asm --out-dir . "$FRAGMENT"
  check_contains "$(<tint.frag.spvasm)" "OpEntryPoint Fragment"
}

test_emit_ir() {
  run 0 sinter --emit=ir "$FRAGMENT" "$COMPUTE"
  check_matches "$stdout" 'Fragment.*GLCompute'
  sinter --emit=ir "$FRAGMENT" | sinter - -o out.spv
  check spirv-val out.spv
}

test_spec_takes_the_last_value() {
  sinter --spec=7=11 --spec 7=12345 "$COMPUTE" -o out.spv
  run 0 spirv-dis out.spv
  check_contains "$stdout" 12345
}

test_unknown_entry_point_is_refused() {
  run 1 sinter --entry=absent "$FRAGMENT"
  check_matches "$stderr" "^sinter: $FRAGMENT: .*absent"
}

test_stats() {
  cp "$FRAGMENT" "a b.spv"
  run 0 sinter --stats "./a b.spv" - <"$COMPUTE"
  local figures='[0-9]+ inst(, [0-9]+ [^,]+)*'
  check_matches "${stdout%%$'\n'*}" "^\./a b\.spv - FS shader: $figures$"
  check_matches "${stdout#*$'\n'}" "^- - CS shader: $figures$"
  check_eq "$(ls -A)" "a b.spv"
  run 0 sinter --stats "$FRAGMENT" -o out.spv
  check_contains "$stdout" "FS shader"
  check spirv-val out.spv
}

test_time_passes() {
  run 0 sinter --time-passes -j 2 -o /dev/null "$FRAGMENT" "$COMPUTE" "$FRAGMENT"
  check_eq "$stdout" ""
  check_matches "$stderr" $'^pass [^\n]*\nread-spirv +[0-9.]+ +[0-9.]+% +3 '
  check_matches "$stderr" $'\nwrite-spirv [^\n]*\ntotal +[0-9.]+ +100.0% '
}

test_print_after() {
  run 0 sinter --print-after=read-spirv "$FRAGMENT" -o out.spv
  check_matches "$stderr" "^; $FRAGMENT after read-spirv"$'\n.*main'
  check_eq "$stdout" ""
}

# ---- Bad input ----

# check_refusal CAUSE COMMAND...: COMMAND makes "bad file.spv".
check_refusal() {
  "${@:2}"
  echo precious >out.spv
  run 1 sinter "bad file.spv" -o out.spv
  check_matches "${stderr,,}" "^sinter: bad file.spv: [^"$'\n'"]*($1)[^"$'\n'"]*$"
  check_eq "$(<out.spv)" precious
}
cut_to() { head -c "$1" "$FRAGMENT" >"bad file.spv"; }
write_glsl() { printf '#version 450\nvoid main() {}\n' >"bad file.spv"; }
readonly CUT='cut|truncat|ends'
run_case refuses/empty check_refusal empty cut_to 0
run_case refuses/cut_header check_refusal "$CUT" cut_to 12
run_case refuses/cut_word check_refusal "$CUT" cut_to -3
run_case refuses/cut_function check_refusal "$CUT" cut_to -4
run_case refuses/glsl check_refusal 'not .*spir-v' write_glsl
run_case refuses/missing check_refusal 'no such file' true
run_case refuses/folder check_refusal 'is a directory' mkdir "bad file.spv"
run_case refuses/huge check_refusal 'limit of 256 mib' truncate -s 257M "bad file.spv"

test_bad_input_does_not_stop_the_others() {
  touch empty.spv
  run 1 sinter --out-dir out "$FRAGMENT" empty.spv "$COMPUTE"
  check_contains "$stderr" "sinter: empty.spv: "
  check_eq "$(ls -A out)" $'scale.comp.spv\ntint.frag.spv'
}

# ---- Threads ----

# More inputs than batch.c's window, with refusals among them.
test_threads_keep_the_order() {
  local inputs=() threads
  for i in {1..400}; do inputs+=("$FRAGMENT" "missing-$i.spv" "$COMPUTE"); done
  for threads in 1 5; do
    sinter -j $threads --stats --print-after=read-spirv "${inputs[@]}" >$threads.txt 2>&1 || check_eq $? 1
  done
  check cmp 1.txt 5.txt
  check_eq "$(grep -c ' shader: ' 5.txt) $(grep -c '^sinter: ' 5.txt)" "800 400"
}

test_threads_write_the_same_files() {
  for i in {1..20}; do cp "$FRAGMENT" "f$i.spv" && cp "$COMPUTE" "c$i.spv"; done
  sinter --out-dir one ./*.spv
  sinter --out-dir many -j 4 ./*.spv
  check diff -r one many
  check_eq "$(find many -type f | wc -l)" 40
}

# ---- Writing ----

test_out_dir_names() {
  cp "$FRAGMENT" blur.frag
  sinter --out-dir "a b/c/" blur.frag - <"$COMPUTE"
  sinter --out-dir "a b/c" --emit=ir "$COMPUTE"
  sinter --out-dir "a b/c" "a b/c/scale.comp.sir"
  check_eq "$(cd "a b/c" && echo *)" "blur.frag.spv scale.comp.sir scale.comp.spv stdin.spv"
}

test_only_dash_o_replaces_an_input() {
  cp "$FRAGMENT" a.spv
  run 2 sinter --out-dir . a.spv
  check_contains "$stderr" "a.spv: its output would replace it"
  check cmp a.spv "$FRAGMENT"
  sinter a.spv -o a.spv
  check cmp a.spv <(sinter "$FRAGMENT")
}

test_failed_write_keeps_the_old_file() {
  echo precious >out.spv
  local message
  message=$( (ulimit -f 0 && sinter "$FRAGMENT" -o out.spv) 2>&1 || echo "status $?")
  check_eq "$message" $'sinter: out.spv: cannot write: File too large\nstatus 2'
  check_eq "$(ls -A) $(<out.spv)" "out.spv precious"
}

test_unwritable_destinations() {
  run 2 sinter "$FRAGMENT" -o absent/out.spv
  check_contains "$stderr" "absent/out.spv: cannot write: No such file"
  touch file
  run 2 sinter "$FRAGMENT" --out-dir file
  check_contains "$stderr" "file: cannot create the folder: Not a directory"
  # shellcheck disable=SC2016 # the inner shell expands these
  run 2 bash -c '"$0" "$1" >/dev/full' "$SINTER" "$FRAGMENT"
  check_contains "$stderr" "standard output: cannot write"
}

test_permissions() {
  umask 027
  sinter "$FRAGMENT" -o out.spv
  check_eq "$(stat -c %a out.spv)" 640
  chmod 604 out.spv
  sinter "$FRAGMENT" -o out.spv
  check_eq "$(stat -c %a out.spv)" 604
}

test_links_are_followed() {
  mkdir folder
  ln -s real.spv folder/link.spv
  ln -s folder/link.spv chain.spv
  for input in "$COMPUTE" "$FRAGMENT"; do # dangling, then not
    sinter "$input" -o chain.spv
    check test -L chain.spv -a -L folder/link.spv
    check cmp folder/real.spv <(sinter "$input")
  done
  ln -s loop loop
  run 2 sinter "$FRAGMENT" -o loop
  check_contains "$stderr" "Too many levels"
}

test_fifo_is_written_to() {
  mkfifo pipe
  timeout 60 cat pipe >got.spv &
  sinter "$FRAGMENT" -o pipe
  wait $!
  check test -p pipe
  check cmp got.spv <(sinter "$FRAGMENT")
}

test_a_key_reads_alike_in_every_spelling() {
  cat >in.sir <<'END'
sinter-ir 1 spirv 1.3
capability Shader
memory_model Logical, GLSL450
entry_point Vertex, %main, "main", %in, %out
%in: ptr<Input, f32x4> = variable [Location(1)]
%out: ptr<Output, f32x4> = variable [Location(2)]
function %main() {
  %v: f32x4 = load %in
  store %out, %v
  return
}
END
  local compile=(sinter --target=a6xx --emit=ir in.sir)
  run 0 "${compile[@]}" --key='attribute 1 xy; varying 2 yw'
  local expected=$stdout
  check_matches "$expected" $'store [^\n]*\\.y\n.*store [^\n]*, 1\\.0'
  printf '\xef\xbb\xbf\r\n# mesh\r\nATTRIBUTE\t1 VK_FORMAT_R32G32_SFLOAT\r\n\r\n' >a.key
  printf ' Varying 2, G # green\rvarying 2 a' >>a.key
  run 0 "${compile[@]}" --key-file a.key
  check_eq "$stdout" "$expected"
  run 0 "${compile[@]}" --key=$'\n# nothing\n'
  check_eq "$stdout" "$("${compile[@]}")"
  run 0 "${compile[@]}" --key='varying none'
  check test "${stdout/store/}" = "$stdout"
}

test_text_that_is_not_ir_gets_advice() {
  sinter --emit=ir "$FRAGMENT" | iconv -f utf-8 -t utf-16 >wide.ir
  run 1 sinter --stats wide.ir
  check_contains "$stderr" "this is UTF-16"
  echo '#version 450' >source.frag
  run 1 sinter --stats source.frag
  check_contains "$stderr" "GLSL or assembly needs its own compiler"
}

test_dev_stdout_appends() {
  echo first >log
  sinter --emit=ir "$FRAGMENT" -o /dev/stdout >>log
  check_matches "$(<log)" $'^first\n.*Fragment'
}

test_no_binary_to_a_terminal() {
  export SINTER FRAGMENT
  # shellcheck disable=SC2016 # script's shell expands these
  for command in '"$SINTER" "$FRAGMENT"' '"$SINTER" "$FRAGMENT" -o /dev/stderr >/dev/null'; do
    run 2 script -qec "$command" /dev/null
    check_contains "$stdout" "will not write a binary to a terminal"
    run 0 script -qec "$command --emit=ir" /dev/null
    check_contains "$stdout" Fragment
  done
}

run_tests
