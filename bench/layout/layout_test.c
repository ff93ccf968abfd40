// Layouts of sources that are compiled here, in each form that DWARF takes.
#include "bench/layout/layout.h"

#include <unistd.h>

#include "bench/layout/changes.h"
#include "bench/layout/pahole.h"
#include "bench/layout/suggest.h"
#include "bench/testing/stage.h"
#include "tools/testing/test.h"

static void shell(const char *command) {
  struct outcome outcome = stage_run((const char *[]){"sh", "-ec", command, NULL});
  if (outcome.status != 0)
    FAIL("%s: %s", command, outcome.messages);
}

static void enter_with(const char *file, const char *source) {
  CHECK_EQ(chdir(test_temp_dir()), 0);
  stage_write(file, source);
}

static json_t *read_all(const char *elf) {
  struct error error;
  json_t *layouts = layouts_read(elf, NULL, &error);
  if (!layouts)
    FAIL("%s", error.text);
  return layouts;
}

// "size/alignment holes+padding: field@offset+size ...", with bits for a bitfield; or the error.
static const char *sketch(const char *elf, const char *name) {
  struct error error;
  json_t *layouts = layouts_read(elf, (const char *[]){name, NULL}, &error);
  const json_t *layout = json_array_get(layouts, 0);
  if (!layouts)
    return test_format("%s", error.text);
  const char *text = test_format(
      "%d/%d %d+%d:", (int)get_integer(layout, "size"), (int)get_integer(layout, "alignment"),
      (int)get_integer(layout, "hole_bytes"), (int)get_integer(layout, "padding"));
  FOR_EACH (field, json_object_get(layout, "fields")) {
    int bits = (int)get_integer(field, "bit_size");
    text =
        test_format("%s %s@%d", text, get_text(field, "name"), (int)get_integer(field, "offset"));
    text = bits ? test_format("%s.%d:%d", text, (int)get_integer(field, "bit_offset"), bits)
                : test_format("%s+%d", text, (int)get_integer(field, "size"));
  }
  json_decref(layouts);
  return text;
}

static const char c_source[] =
    "typedef struct { char tag; unsigned a : 3, b : 20; long n; short data[]; } packet;\n"
    "struct wide { char c; _Alignas(32) int x; };\n"
    "struct __attribute__((packed)) tight { char c; int i; unsigned f : 5, g : 30; };\n"
    "struct mixed { char c; union { int i; double d; }; struct { char x; } named[3]; };\n"
    "struct shared { unsigned f : 7; char c; int i; } s;\n"
    "packet *p; struct wide w; struct tight t; struct mixed m;\n"
    "int main(void) { return 0; }\n";

static void check_c_layouts(const char *elf) {
  CHECK_STR(sketch(elf, "packet"), "16/8 4+0: tag@0+1 a@1.0:3 b@1.3:20 n@8+8 data@16+0");
  CHECK_STR(sketch(elf, "shared"), "8/4 2+0: f@0.0:7 c@1+1 i@4+4");
  CHECK_STR(sketch(elf, "wide"), "64/32 31+28: c@0+1 x@32+4");
  CHECK_STR(sketch(elf, "tight"), "10/1 0+0: c@0+1 i@1+4 f@5.0:5 g@5.5:30");
  CHECK_STR(sketch(elf, "mixed"), "24/8 7+5: c@0+1 (anonymous union)@8+8 named@16+3");
  CHECK_STR(sketch(elf, "mixed.(anonymous union)"), "8/8 0+0: i@0+4 d@0+8");
}

TEST(every_form_of_dwarf_gives_the_same_layouts) {
  static const char *const builds[] = {
      "gcc -gdwarf-2 -c a.c -o out",
      "gcc -gdwarf-4 -fdebug-types-section -gz -shared a.c -o out",
      "gcc -gdwarf-5 -fdebug-types-section a.c -o out",
      "gcc -g -gsplit-dwarf a.c -o out",
      "gcc -g a.c -o all; objcopy --only-keep-debug all out.debug; cp all out",
      "objcopy -g --add-gnu-debuglink=out.debug all out",
  };
  enter_with("a.c", c_source);
  for (size_t i = 0; i < COUNT_OF(builds); i++) {
    shell(builds[i]);
    check_c_layouts("out");
  }
  check_c_layouts("out.debug");
  json_t *layouts = read_all("all");
  struct error error;
  CHECK(pahole_cross_check("all", layouts, &error));
  CHECK(get_flag(json_object_get(find_row(layouts, "packet"), "pahole"), "agrees"));
  json_t *wide = find_row(layouts, "wide");
  set_integer(wide, "padding", 27);
  json_object_del(wide, "pahole");
  CHECK(pahole_cross_check("all", layouts, &error));
  CHECK(json_is_false(json_object_get(json_object_get(wide, "pahole"), "agrees")));
  json_decref(layouts);
}

TEST(no_types_is_an_error) {
  enter_with("a.c", c_source);
  shell("gcc -c a.c -o bare; gcc -g1 -c a.c -o lines; gcc -g -gsplit-dwarf -c a.c -o split.o; "
        "rm split.dwo");
  CHECK_CONTAINS(sketch("bare", "wide"), "bare: no debug information");
  CHECK_CONTAINS(sketch("lines", "wide"), "describes no struct");
  CHECK_CONTAINS(sketch("split.o", "wide"), "split.dwo is missing");
  CHECK_CONTAINS(sketch("a.c", "wide"), "a.c: not an ELF file");
  CHECK_CONTAINS(sketch("absent", "wide"), "absent: No such file");
}

TEST(cplusplus_classes) {
  enter_with("a.cc", "namespace n { struct empty {};\n"
                     "template <class T> struct box : empty { static int s; T v; }; }\n"
                     "struct base { virtual void f() {} int i; };\n"
                     "struct reuse : base { char c; };\n"
                     "struct left : virtual base { int l; };\n"
                     "struct right : virtual base { int r; };\n"
                     "struct both : left, right { int b; };\n"
                     "struct far { virtual void g(); long x; };\n"
                     "struct near { char c; far f; void (base::*m)(); };\n"
                     "n::box<short> b; reuse r; both d; near e;\n");
  stage_write("b.cc", "struct far { virtual void g(); long x; }; void far::g() {}\n");
  shell("g++ -g -c a.cc b.cc; ld -r a.o b.o -o out");
  CHECK_STR(sketch("out", "n::box<short int>"), "2/2 0+0: n::empty@0+0 v@0+2");
  CHECK_STR(sketch("out", "base"), "16/8 0+4: (vtable pointer)@0+8 i@8+4");
  CHECK_STR(sketch("out", "reuse"), "16/8 0+3: base@0+12 c@12+1");
  CHECK_STR(sketch("out", "both"), "48/8 4+4: left@0+12 right@16+12 b@28+4 base@32+12");
  CHECK_STR(sketch("out", "near"), "40/8 7+0: c@0+1 f@8+16 m@24+16");
}

// The text of each change, with a "!" before those that fail.
static const char *changes_between_files(const char *before, const char *after, const char *match) {
  json_t *old = read_all(before);
  json_t *new = read_all(after);
  json_t *changes = layouts_compare(old, new, (const char *[]){match, NULL}, NULL);
  const char *text = "";
  FOR_EACH (change, changes)
    text = test_format("%s%s%s; ", text, get_flag(change, "is_over") ? "!" : "",
                       get_text(change, "text"));
  json_decref(old);
  json_decref(new);
  json_decref(changes);
  return text;
}

static const char *changes_between(const char *before, const char *after, const char *match) {
  enter_with("old.cc", before);
  stage_write("new.cc", after);
  shell("g++ -g -c old.cc new.cc");
  return changes_between_files("old.o", "new.o", match);
}

// The first `node` becomes the very image of the second, which must not hide its growth.
TEST(namesakes_are_matched_by_unit) {
  enter_with("b.c", "struct node { long x, y; } b;\n");
  stage_write("c.c", "struct node { char other; } c;\n");
  stage_write("a.c", "struct node { long x; } a;\n");
  shell("gcc -g -r a.c b.c c.c -o old; sed -i 's/x;/x, y;/' a.c; gcc -g -r c.c b.c a.c -o new");
  json_t *old = read_all("old");
  CHECK_EQ(json_array_size(old), 3);
  json_decref(old);
  CHECK_STR(changes_between_files("old", "old", "*"), "");
  CHECK_STR(changes_between_files("old", "new", "*"), "!node 8 -> 16: added y; ");
}

TEST(unrelated_namesakes_are_lost_and_new) {
  enter_with("a.c", "struct node { char p; } a;\n");
  stage_write("b.c", "struct node { long q; } b;\n");
  stage_write("c.c", "struct node { int r; } c;\n");
  shell("gcc -g -r a.c c.c -o old; gcc -g -r b.c c.c -o new");
  CHECK_STR(changes_between_files("old", "new", "*"),
            "node is new (8 bytes); node is gone (1 byte); ");
}

TEST(a_change_of_tag_hides_no_growth) {
  CHECK_STR(changes_between("typedef struct { int x; } a; typedef struct b1 { int x; } b;"
                            "typedef struct c1 { int x; } c; typedef struct d1 { int x; } d;"
                            "a i; b j; c k; d l;",
                            "typedef struct a2 { int x, y; } a; typedef struct b2 { int x, y; } b;"
                            "typedef struct { int x, y; } c; typedef struct d2 { int x; } d;"
                            "a i; b j; c k; d l;",
                            "[a-d]"),
            "!a2 4 -> 8: added y; !b2 4 -> 8: added y; !c 4 -> 8: added y; ");
  CHECK_STR(sketch("new.o", "b"), "8/4 0+0: x@0+4 y@4+4");
}

TEST(larger_elements_of_a_flexible_array_are_growth) {
  CHECK_STR(changes_between("struct a { long n; int d[]; } a; struct b { long n; int d[]; } b;",
                            "struct a { long n; long d[]; } a; struct b { long n; char d[]; } b;",
                            "*"),
            "!a stays 8, but its flexible array has larger elements: resized d; "
            "b stays 8: resized d; ");
}

TEST(growth_is_followed_through_a_base) {
  CHECK_STR(changes_between("struct a { int x; }; struct b : a {} b;",
                            "struct a { int x, y; }; struct b : a {} b;", "*"),
            "!a 4 -> 8: added y; !b 4 -> 8: derives from a; ");
}

static const char *advice(const json_t *layouts, const char *name) {
  const json_t *layout = find_row(layouts, name);
  const json_t *suggestion = json_object_get(layout, "suggestion");
  if (!suggestion)
    return test_format("none: %s", get_text(layout, "no_suggestion"));
  const char *text = test_format("%d:", (int)get_integer(suggestion, "size"));
  FOR_EACH (field, json_object_get(suggestion, "order"))
    text = test_format("%s %s", text, json_string_value(field));
  return text;
}

TEST(a_vtable_pointer_before_the_bases_stays_there) {
  enter_with("a.cc", "struct b { long x; };\n"
                     "struct d : b { virtual void f() {} char p; long q; char r; } d;\n");
  shell("g++ -g -c a.cc");
  json_t *layouts = read_all("a.o");
  struct error error;
  CHECK(layouts_suggest(layouts, &error));
  CHECK_STR(advice(layouts, "d"), "32: (vtable pointer) b q p r");
  json_decref(layouts);
}

TEST(suggestions_are_confirmed) {
  enter_with("a.c", "struct tail { char a; long b; char c; int d; char e; long data[]; } *t;\n"
                    "struct wide { char a; _Alignas(16) char b; long c; } w;\n"
                    "struct bits { unsigned a : 3; long b; unsigned c : 20; } b;\n"
                    "struct gap { char a; int : 32; long : 64; char b; long c; char d; } g;\n");
  shell("gcc -g -c a.c");
  json_t *layouts = read_all("a.o");
  struct error error;
  CHECK(layouts_suggest(layouts, &error));
  CHECK_STR(advice(layouts, "tail"), "16: b d a c e data");
  CHECK_STR(advice(layouts, "wide"), "16: b a c");
  CHECK_STR(advice(layouts, "bits"), "16: b c a");
  CHECK_CONTAINS(advice(layouts, "gap"), "none: cc does not reproduce");
  json_decref(layouts);
}
