// Layouts, pointers and copies.
#include "bench/check/interpreter/trial.h"

#define VIEW "$view: ptr<StorageBuffer, %View> = variable [DescriptorSet(0), Binding(0)]\n"

TEST(a_row_major_matrix_has_strided_columns) {
  const char *view = "type %View = struct<matrix<f32x2, 2>> [Block, 0: Offset(4), 0: RowMajor, 0: "
                     "MatrixStride(12)]\n" VIEW;
  const char *whole = "%m: matrix<f32x2, 2> = composite_construct f32x2(1, 2), f32x2(3, 4)\n"
                      "%p = deref_struct $view, 0\nstore %p, %m";
  CHECK_STR(trial_floats(trial_compute(1, view, whole), 6), "0 1 3 0 2 4");
  const char *parts =
      "%p = deref_struct $view, 0\n%second = deref_array %p, 1\nstore %second, f32x2(5, 6)\n"
      "%first = deref_array %p, 0\n%y = deref_array %first, 1\nstore %y, 7.0";
  CHECK_STR(trial_floats(trial_compute(1, view, parts), 6), "0 0 5 0 7 6");
}

TEST(wildcards_copy_between_layouts) {
  const char *types =
      "type %Pair = struct<u32, u32>\ntype %Pairs = array<%Pair, 2u>\n"
      "type %Spaced = array<u32, 2u> [ArrayStride(8)]\n"
      "type %View = struct<%Spaced> [Block, 0: Offset(0)]\n" VIEW
      "%pairs: ptr<Private, %Pairs> = variable Private, constant_composite<%Pairs>(\n"
      "  constant_composite<%Pair>(1u, 2u), constant_composite<%Pair>(3u, 4u))";
  const char *body =
      "%each = deref_wildcard %pairs\n%from = deref_struct %each, 1\n"
      "%array = deref_struct $view, 0\n%to = deref_wildcard %array\ncopy_memory %to, %from";
  CHECK_STR(trial_words(trial_compute(1, types, body), 4), "2 0 4 0");
}

TEST(a_range_bounds_a_run_time_array) {
  struct trial *trial = trial_begin(STAGE_COMPUTE);
  trial->workload.descriptors[0].range = (struct memory_range){0, 8, 14};
  trial_run(trial, 1, "", "",
            "%n: u32 = array_length $words, 0\n%size: u32 = buffer_size $words\n"
            "function_call $put, 0u, %n\nfunction_call $put, 2u, %size");
  CHECK_STR(trial_words(trial, 5), "0 0 3 0 14");
  trial_run(trial, 1, "", "", "function_call $put, 3u, 1u");
  CHECK_STR(trial_words(trial, 1), "store is out of bounds");
}

TEST(a_stray_pointer_is_harmless_until_it_is_followed) {
  const char *types = "type %Two = array<u32, 2u>\ntype %Both = struct<%Two, u32>\n%v: "
                      "ptr<Private, %Both> = variable";
#define STRAY "%array = deref_struct %v, 0\n%p = deref_array %array, 2\n"
  CHECK_EQ(trial_compute(1, types, STRAY)->outcome.status, RUN_FINISHED);
  CHECK_STR(trial_words(trial_compute(1, types, STRAY "%x = load %p"), 1), "load is out of bounds");
}

TEST(addresses_and_offsets_reach_bytes) {
  struct trial *trial = trial_begin(STAGE_COMPUTE);
  const char *type = "type %Pointer = ptr<PhysicalStorageBuffer, u32> [ArrayStride(8)]";
  const char *body =
      "%base: %Pointer = convert_u_to_ptr u64(0x100000004)\n"
      "%p: %Pointer = deref_ptr_as_array %base, 1\nstore %p, 5u, Aligned(4)\n"
      "%q: ptr<StorageBuffer, u32x2> = offset_pointer $words, 4u\nstore %q, u32x2(6, 7)";
  CHECK_EQ(trial_run(trial, 1, "", type, body), RUN_UNDEFINED);
  trial->workload.memories[0].addressable = true;
  trial_run(trial, 1, "", type, body);
  CHECK_STR(trial_words(trial, 4), "0 6 7 5");
  trial_run(trial, 1, "", type,
            "%p: %Pointer = convert_u_to_ptr u64(0x100000004)\nstore %p, 5u, Aligned(8)");
  CHECK_STR(trial_words(trial, 1), "store has a misaligned address");
}

TEST(workgroup_blocks_overlay_one_another) {
  const char *blocks =
      "type %A = struct<u32, u32> [Block, 0: Offset(0), 1: Offset(4)]\n"
      "type %B = struct<u16x2> [Block, 0: Offset(0)]\n"
      "%a: ptr<Workgroup, %A> = variable [Aliased]\n%b: ptr<Workgroup, %B> = variable [Aliased]";
  const char *body = "%halves = deref_struct %b, 0\nstore %halves, u16x2(1, 1)\n%both = load %a\n"
                     "%x = composite_extract %both, 0\n%y = composite_extract %both, 1\n"
                     "function_call $put, 0u, %x\nfunction_call $put, 1u, %y";
  CHECK_STR(trial_words(trial_compute(1, blocks, body), 2), "65537 ?");
}

TEST(a_bound_survives_a_bitcast_and_memory) {
  const char *body =
      "%x = fadd 0.1, 0.2 [relaxed]\n%bits: u32 = bitcast %x\nfunction_call $put, 0u, %bits\n"
      "%array = deref_struct $words, 0\n%p = deref_array %array, 0u\n%again = load %p\n"
      "function_call $put, 1u, %again";
  const struct trial *trial = trial_compute(1, "", body);
  CHECK_STR(trial_floats(trial, 2), "0.3~ 0.3~");
  CHECK_EQ(trial->outcome.results[0].marks[4], MARK_FLOAT32 | MARK_RELAXED);
}

TEST(shared_words_are_reached_by_offset) {
  const char *words = "type %Two = array<u32, 2u>\n%s: ptr<Workgroup, %Two> = variable";
  const char *body = "%p: ptr<Workgroup, u16x2> = offset_pointer %s, 4u\nstore %p, u16x2(2, 1)\n"
                     "%q: ptr<Workgroup, u32x2> = offset_pointer %s, 0u\n%x = load %q\n"
                     "function_call $put, 0u, %x.x\nfunction_call $put, 1u, %x.y";
  CHECK_STR(trial_words(trial_compute(1, words, body), 2), "? 65538");
}
