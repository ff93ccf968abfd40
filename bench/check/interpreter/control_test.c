// Control flow, calls, and lanes that work together.
#include "bench/check/interpreter/trial.h"

#define ID "%id = load $index\n"
#define PUT(value) "function_call $put, %id, " value "\n"

TEST(lanes_leave_a_loop_in_turn_and_phis_swap) {
  const char *body = ID "loop {\n"
                        "  %i: u32 = phi 0u, %next\n"
                        "  %a: u32 = phi 5u, %b\n"
                        "  %b: u32 = phi 7u, %a\n"
                        "  %done = iequal %i, %id\n"
                        "  if %done { break }\n"
                        "} continue {\n"
                        "  %next = iadd %i, 1u\n"
                        "}\n" PUT("%a");
  CHECK_STR(trial_words(trial_compute(4, "", body), 4), "5 7 5 7");
}

TEST(cases_fall_through_and_exits_go_far) {
  const char *body = ID "^out: scope {\n"
                        "  switch %id {\n"
                        "    case 0 { fallthrough }\n"
                        "    case 1, 4 { %x: u32 = phi 10u, 20u }\n"
                        "    case 2 { break ^out }\n"
                        "    default { }\n"
                        "  }\n"
                        "  %y: u32 = phi %x, 30u\n"
                        "}\n"
                        "%z: u32 = phi 40u, %y\n" PUT("%z");
  CHECK_STR(trial_words(trial_compute(5, "", body), 5), "20 10 40 30 10");
}

TEST(a_call_returns_early_and_forgets_its_locals) {
  const char *function = "function $f(%set: bool) -> u32 {\n"
                         "  %v: ptr<Function, u32> = variable\n"
                         "  if %set {\n store %v, 3u\n return_value 9u\n }\n"
                         "  %old = load %v\n"
                         "  return_value %old\n"
                         "}";
  const char *body = ID "%first = function_call $f, true\n"
                        "%set = iequal %id, 0u\n"
                        "%second = function_call $f, %set\n" PUT("%second");
  CHECK_STR(trial_words(trial_compute(2, function, body), 2), "9 ?");
}

TEST(a_run_says_why_it_stopped) {
  const struct trial *trial = trial_compute(1, "", "unreachable");
  CHECK_EQ(trial->outcome.status, RUN_UNDEFINED);
  CHECK_STR(trial_words(trial_compute(1, "", "if undef<bool> { }"), 1),
            "if lets an undefined value decide a branch");
  trial = trial_compute(1, "", "%t: u64 = read_clock_khr 3u");
  CHECK_EQ(trial->outcome.status, RUN_UNSUPPORTED);
  CHECK_CONTAINS(trial->outcome.reason.text, "read_clock_khr");
  struct trial *endless = trial_begin(STAGE_COMPUTE);
  endless->workload.step_limit = 1000;
  CHECK_EQ(trial_run(endless, 1, "", "", "loop { }"), RUN_STEP_LIMIT);
}

TEST(an_unstable_run_goes_on_to_its_end) {
  const struct trial *trial = trial_compute(1, "",
                                            "%x = fmul 0.1, 10.0\n%c = ford_equal %x, 1.0\n"
                                            "if %c { function_call $put, 0u, 8u }");
  CHECK_EQ(trial->outcome.status, RUN_UNSTABLE);
  CHECK_EQ(result_word(trial->outcome.results, 0), 8);
}

TEST(specialisation_reaches_array_lengths) {
  struct trial *trial = trial_begin(STAGE_COMPUTE);
  const char *declarations = "%n: u32 = spec_constant 1 [SpecId(3)]\n"
                             "%twice: u32 = imul %n, 2u\n"
                             "type %Array = array<u32, %twice>\n"
                             "%v: ptr<Private, %Array> = variable Private, constant_null<%Array>";
  const char *body = "%p = deref_array %v, 5u\n%zero = load %p\nfunction_call $put, %zero, %twice";
  CHECK_EQ(trial_run(trial, 1, "", declarations, body), RUN_UNDEFINED);
  WORKLOAD_ADD(&trial->workload, specialisations) = (struct specialisation){3, 4, 3};
  trial_run(trial, 1, "", declarations, body);
  CHECK_STR(trial_words(trial, 1), "6");
}

TEST(workgroups_have_their_ids) {
  struct trial *trial = trial_begin(STAGE_COMPUTE);
  trial->workload.groups[0] = trial->workload.groups[1] = 2;
  trial_run(trial, 2, "", "%global: ptr<Input, u32x3> = variable [BuiltIn(GlobalInvocationId)]",
            "%g = load %global\n%row = imul %g.y, 4u\n%id = iadd %row, %g.x\n" PUT("%g.x"));
  CHECK_STR(trial_words(trial, 8), "0 1 2 3 0 1 2 3");
}

#define SHARED "type %Four = array<u32, 4u>\n%shared: ptr<Workgroup, %Four> = variable"
#define WRITE_MINE ID "%mine = deref_array %shared, %id\nstore %mine, %id\n"
#define READ_MIRROR                                                                                \
  "%other = isub 3u, %id\n%theirs = deref_array %shared, %other\n%x = load %theirs\n"
#define BARRIER "control_barrier 2u, 2u, 0x108u\n"

TEST(a_barrier_orders_shared_memory) {
  CHECK_STR(trial_words(trial_compute(4, SHARED, WRITE_MINE BARRIER READ_MIRROR PUT("%x")), 4),
            "3 2 1 0");
  CHECK_STR(trial_words(trial_compute(4, SHARED, WRITE_MINE READ_MIRROR PUT("%x")), 4), "? ? ? ?");
  CHECK_STR(
      trial_words(trial_compute(4, SHARED, WRITE_MINE BARRIER READ_MIRROR "store %mine, 9u"), 1),
      "store races with another invocation's read");
  CHECK_STR(trial_words(trial_compute(4, "", ID "%c = iequal %id, 0u\nif %c {\n" BARRIER "}"), 1),
            "control_barrier is not reached by the whole workgroup");
}

TEST(racing_writes_are_open_unless_they_agree) {
  const char *body = ID "function_call $put, 0u, 7u\nfunction_call $put, 1u, %id";
  CHECK_STR(trial_words(trial_compute(2, "", body), 2), "7 ?");
}

TEST(atomics_commute_but_what_they_return_is_open) {
  const char *body = ID "%array = deref_struct $words, 0\n%sum = deref_array %array, 4u\n"
                        "%old: u32 = atomic_iadd %sum, 1u, 0u, %id\n" PUT("%old");
  CHECK_STR(trial_words(trial_compute(4, "", body), 5), "? ? ? ? 6");
  CHECK_STR(trial_words(trial_compute(1, "", body), 5), "0 0 0 0 0");
}

TEST(subgroups_part_and_meet_again) {
  const char *body = ID "%bit = bitwise_and %id, 1u\n%odd = iequal %bit, 1u\n"
                        "if %odd { %sum: u32 = group_non_uniform_iadd 3u, Reduce, %id }\n"
                        "%x: u32 = phi %sum, 0u\n"
                        "%scan: u32 = group_non_uniform_iadd 3u, ExclusiveScan, %x\n" PUT("%scan");
  CHECK_STR(trial_words(trial_compute(11, "", body), 11), "0 0 16 16 32 32 48 48 0 0 9");
}

TEST(shuffles_and_ballots) {
  CHECK_STR(
      trial_words(trial_compute(
                      4, "", ID "%x: u32 = group_non_uniform_shuffle_down 3u, %id, 1u\n" PUT("%x")),
                  4),
      "1 2 3 ?");
  CHECK_STR(
      trial_words(
          trial_compute(4, "", ID "%x: u32 = group_non_uniform_quad_swap 3u, %id, 1u\n" PUT("%x")),
          4),
      "2 3 0 1");
  CHECK_STR(trial_words(
                trial_compute(
                    4, "",
                    ID "%x: u32 = group_non_uniform_umax 3u, ClusteredReduce, %id, 2u\n" PUT("%x")),
                4),
            "1 1 3 3");
  const char *body = ID "%c = inot_equal %id, 1u\n%b: u32x4 = group_non_uniform_ballot 3u, %c\n"
                        "%n: u32 = group_non_uniform_ballot_bit_count 3u, InclusiveScan, %b\n"
                        "%x = imul %n, %b.x\n" PUT("%x");
  CHECK_STR(trial_words(trial_compute(4, "", body), 4), "13 13 26 39");
}

TEST(cooperative_matrices_multiply) {
  struct trial *trial = trial_begin(STAGE_COMPUTE);
  trial->workload.subgroup_size = 4;
  memcpy(trial->workload.memories[0].data, (uint32_t[]){1, 2, 3, 4}, 16);
  trial_run(
      trial, 4, "", "",
      "%array = deref_struct $words, 0\n%in = deref_array %array, 0u\n%to = deref_array %array, "
      "4u\n"
      "%a: cooperative_matrix_khr<u32, 3u, 2u, 2u, 0u> = cooperative_matrix_load_khr %in, 0u, 2u\n"
      "%b: cooperative_matrix_khr<u32, 3u, 2u, 2u, 1u> = cooperative_matrix_load_khr %in, 1u, 2u\n"
      "%c: cooperative_matrix_khr<u32, 3u, 2u, 2u, 2u> = composite_construct 100u\n"
      "%d: cooperative_matrix_khr<u32, 3u, 2u, 2u, 2u> = cooperative_matrix_mul_add_khr %a, %b, "
      "%c\n"
      "cooperative_matrix_store_khr %to, %d, 0u, 2u");
  CHECK_STR(trial_words(trial, 8), "1 2 3 4 105 111 111 125");
}
