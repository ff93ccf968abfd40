// The functions that operations.def names, by the file that holds them.
#ifndef BENCH_CHECK_INTERPRETER_OPERATIONS_H
#define BENCH_CHECK_INTERPRETER_OPERATIONS_H

#include "bench/check/interpreter/machine.h"

// composites.c
lane_function lane_copy, lane_construct, lane_extract, lane_insert, lane_shuffle,
    lane_extract_dynamic, lane_insert_dynamic, lane_transpose, lane_any_or_all;

// packing.c
lane_function lane_bitcast, lane_pack, lane_unpack, lane_extended, lane_integer_dot;

// linear_algebra.c
lane_function lane_product, lane_geometry, lane_determinant, lane_inverse, lane_mixed_dot;
step_function run_split_float;

// derefs.c
lane_function lane_cast;
step_function run_deref_struct, run_deref_array, run_pointer_as_array, run_pointer_difference,
    run_array_length, run_offset_pointer;

// access.c
step_function run_load, run_store, run_copy, run_atomic;

// races.c
step_function run_control_barrier, run_memory_barrier;

// subgroups.c
step_function run_vote, run_ballot_query, run_shuffle, run_reduction, run_derivative;

// cooperative.c
step_function run_cooperative_access, run_cooperative_multiply, run_cooperative_length;

// images.c and sampling.c
lane_function lane_sampled_image;
step_function run_image_read, run_image_write, run_image_query, run_texel_pointer, run_sample;

// sparse.c
lane_function lane_is_resident;
step_function run_sparse;

// stages.c, inputs.c and outputs.c
step_function run_demote, run_is_helper, run_interpolate, run_emit_vertex, run_end_primitive;

#endif
