// The reader of Callgrind's format, and the names that rows get.
#include "bench/count/dump.h"

#include "bench/count/names.h"
#include "bench/count/tally.h"
#include "tools/testing/test.h"

static void list_function(void *user, const struct dump_function *function) {
  const char **list = user;
  *list = test_format("%s[%s|%s|%s|%s|%d,%d", *list, function->trigger, function->object,
                      function->file, function->name, (int)function->costs[EVENT_INSTRUCTIONS],
                      (int)function->costs[EVENT_READS]);
  for (size_t i = 0; i < function->share_count; i++)
    *list = test_format("%s %s=%d", *list, function->shares[i].file,
                        (int)function->shares[i].instructions);
  *list = test_format("%s]", *list);
}

static const char *listing(const char *text) {
  const char *list = "";
  struct error error;
  bool good = dump_read(test_format("%s", text), list_function, &list, &error);
  return good ? list : test_format("%s", error.text);
}

TEST(inlined_code_goes_to_its_file_and_a_call_costs_the_caller_nothing) {
  CHECK_STR(listing("# callgrind format\nversion: 1\ndesc: Trigger: t\nevents: Ir\n"
                    "ob=(1) w\nfl=(1) a.c\nfn=(1) f\n10 3\nfi=(2) b.h\n+2 4\n"
                    "cfi=(3) c.c\ncfn=(2) g\ncalls=2 7\n* 900\n* 1\nfe=(1)\n-1 5\n\n"
                    "fl=(3)\nfn=(2)\n7 900\ntotals: 913\n"),
            "[t|w|a.c|f|13,0 a.c=8 b.h=5][t|w|c.c|g|900,0 c.c=900]");
}

TEST(events_and_positions_are_read_from_each_part) {
  CHECK_STR(listing("positions: instr line\nevents: Dr Other Ir\nfn=f\n0x1aF 3 2 9 0x10\n+4 * 1\n"
                    "jcnd=1/2 +3 *\n* *\ntotals: 3 9 16\n"
                    "part: 2\npositions: line\nevents: Ir Dr\nfn=(below main)\n1 7\ntotals: 7\n"),
            "[|???|???|f|16,3 ??\?=16][|???|???|(below main)|7,0 ??\?=7]");
}

TEST(a_damaged_dump_is_refused_with_its_line) {
  static const char *const cases[][2] = {
      {"events: Ir\n1 2\n", "line 3: it is cut short"},
      {"events: Ir\n1 2\ntotals: 3\n", "line 3: the costs do not add up to the totals"},
      {"events: Ir\n1 2 3\n", "line 2: the costs do not fit the events"},
      {"events: Ir\n1 99999999999999999999\n", "line 2: the costs do not fit the events"},
      {"events: Ir\nfl=(4) a.c\nfn=(4)\n", "line 3: a name's number is not defined"},
      {"events: Ir\nfn=(4000000000) f\n", "line 2: a name's number is malformed"},
      {"events: Ir\ncalls=1 2\nfn=f\n", "line 3: a call has no cost"},
      {"events: Ir\n+ 2\n", "line 2: a position is not a number"},
      {"events: Ir\nevents: Ir\n", "line 2: the part before has no totals"},
      {"1 2\n", "line 1: a cost comes before its events"},
      {"version: 2\n", "line 1: version 2 of the format is unknown"},
      {"what is this\n", "line 1: it is not in the format"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    CHECK_STR(listing(cases[i][0]), cases[i][1]);
}

TEST(files_are_named_from_the_repository) {
  static const char *const cases[][3] = {
      {"/w", "/my repo/./compiler/ir/instr.h", "compiler/ir/instr.h"},
      {"/w", "/my repo/bazel-out/k8-opt/bin/compiler/opt/rules.c", "compiler/opt/rules.c"},
      {"/w", "/my repo2/a.c", "/my repo2/a.c"},
      {"/a.so.1/worker.sorted", "???", "(no source)"},
      {"/usr/lib/libc.so.6", "./string/../sysdeps/memset.S", "libc.so.6"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    struct row_name name;
    name_file("/my repo", cases[i][0], cases[i][1], &name);
    CHECK_STR(name.text, cases[i][2]);
  }
}

TEST(clones_of_a_function_share_a_name_and_namesakes_do_not) {
  static const char *const cases[][4] = {
      {"/w", "x/a.c", "visit.part.0.constprop.0'2", "visit (a.c)"},
      {"/w", "x/b.c", "visit.isra.0", "visit (b.c)"},
      {"/w", "x/inlined.h", "visit.cold", "visit (home.c)"},
      {"/w", "x/a.c", "lower_fma", "lower_fma (a.c)"},
      {"/libc.so.6", "m.S", "__memset_avx2_unaligned_erms", "memset (libc.so.6)"},
      {"/libm.so.6", "???", "pow@@GLIBC_2.29", "pow (libm.so.6)"},
      {"/libc.so.6", "???", "0x0000000000152a40", "(PLT or no symbol) (libc.so.6)"},
  };
  struct dump_share shares[] = {{"x/inlined.h", 1}, {"x/home.c", 1}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    struct dump_function function = {"", cases[i][0], cases[i][1], cases[i][2], {0}, shares, 2};
    struct row_name name;
    name_function(&function, &name);
    CHECK_STR(name.text, cases[i][3]);
  }
}

TEST(runs_of_a_pass_add_up_without_the_hooks) {
  char *dumps = test_format(
      "desc: Trigger: Client Request: (driver)\nevents: Ir\nfl=/r/d.c\nfn=d\n1 5\ntotals: 5\n"
      "desc: Trigger: Client Request: dce\nevents: Ir\nfl=/r/a.c\nfn=f\n1 20\n"
      "fl=/r/bench/worker/marks.c\nfn=hook\n1 9\ntotals: 29\n"
      "desc: Trigger: Client Request: dce\nevents: Ir\nfl=/r/a.c\nfn=f.part.0\n1 1\ntotals: 1\n"
      "desc: Trigger: Program termination\nevents: Ir\n1 700\ntotals: 700\n");
  struct tally tally = {.root = "/r", .profile = json_object()};
  json_t *reply = json_object();
  struct error error;
  CHECK(tally_compile(&tally, dumps, reply, &error));
  CHECK_EQ(get_integer(reply, "instructions"), 21);
  CHECK_EQ(get_integer(reply, "driver_instructions"), 5);
  profile_describe(tally.profile, reply);
  json_t *functions =
      json_object_get(find_row(json_object_get(reply, "passes"), "dce"), "functions");
  CHECK_EQ(json_array_size(functions), 1);
  CHECK_EQ(get_integer(find_row(functions, "f (a.c)"), "instructions"), 21);
  json_decref(reply);
  json_decref(tally.profile);
}
