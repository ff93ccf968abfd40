// The geometry and tessellation stages, and the parts of a launch that only an emulator gets.
#include <math.h>
#include <stddef.h>

#include "bench/check/interpreter/trial.h"

#define WORD(record, field)                                                                        \
  (((record) * sizeof(struct output_record) + offsetof(struct output_record, field)) / 4)

// Two primitives, 7 and 8. Location 0 of vertex v of primitive p is 100 * p + v; the patch is the
// vertex after the last.
static struct trial *begin(enum stage stage, struct primitives primitives) {
  struct trial *trial = trial_begin(stage);
  primitives.count = 2;
  primitives.first_id = 7;
  primitives.memory = workload_add_memory(&trial->workload, primitive_record(&primitives, 2, 0));
  for (uint32_t p = 0; p < 2; p++)
    for (uint32_t v = 0; v <= primitives.vertices; v++)
      trial->workload.memories[primitives.memory].data[primitive_record(&primitives, p, v)] =
          100 * p + v;
  trial->workload.primitives = primitives;
  return trial;
}

#define INPUTS                                                                                     \
  "type %Vertices = array<u32, 4u>\n%in: ptr<Input, %Vertices> = variable [Location(0)]\n"         \
  "%id: ptr<Input, u32> = variable [BuiltIn(InvocationId)]\n"                                      \
  "%primitive: ptr<Input, u32> = variable [BuiltIn(PrimitiveId)]\n"
#define OWN_INPUT "%i = load %id\n%p = deref_array %in, %i\n%v = load %p\n"

static struct trial *emit(const char *body) {
  struct trial *trial =
      begin(STAGE_GEOMETRY, (struct primitives){.vertices = 3, .invocations = 2, .max_emitted = 4});
  trial_run(trial, 0, "%in, %id, %primitive, %out",
            INPUTS "%out: ptr<Output, u32> = variable [Location(1)]", body);
  return trial;
}

TEST(emitted_vertices_keep_their_outputs_and_their_cuts) {
  struct trial *trial = emit(OWN_INPUT "store %out, %v\nemit_vertex\nemit_vertex\nend_primitive\n"
                                       "%n = load %primitive\nstore %out, %n\nemit_vertex");
  CHECK_EQ(trial->outcome.status, RUN_FINISHED);
  const struct result *outputs = outcome_outputs(&trial->outcome);
  CHECK_EQ(result_word(outputs, WORD(12, locations[1])), 101);
  CHECK_EQ(outputs->marks[4 * WORD(13, locations[1])], MARK_UNWRITTEN);
  CHECK_EQ(result_word(outputs, WORD(14, locations[1])), 8);
  for (size_t i = 0; i < 4; i++) {
    CHECK_EQ(result_word(outputs, WORD(12 + i, covered)), i < 3);
    CHECK_EQ(result_word(outputs, WORD(12 + i, starts_strip)), i % 2 == 0);
  }
}

TEST(one_vertex_too_many_is_undefined) {
  CHECK_EQ(emit("emit_vertex\nemit_vertex\nemit_vertex\nemit_vertex\nemit_vertex")->outcome.status,
           RUN_UNDEFINED);
}

// Each invocation copies its input, and all of them store the second's output for the patch.
#define CONTROL(between)                                                                           \
  OWN_INPUT "%own = deref_array %out, %i\nstore %own, %v\n" between                                \
            "%other = deref_array %out, 1\n%w = load %other\nstore %patch, %w\n"                   \
            "store %inner, %levels"

static const struct result *control(const char *body) {
  struct trial *trial =
      begin(STAGE_TESS_CONTROL,
            (struct primitives){.vertices = 3, .invocations = 4, .domain = TESS_TRIANGLES});
  const char *interface =
      INPUTS "%out: ptr<Output, %Vertices> = variable [Location(0)]\n"
             "%patch: ptr<Output, u32> = variable [Location(0), Patch]\n"
             "type %Two = array<f32, 2u>\n%levels: %Two = constant_composite 2.0, 3.0\n"
             "%inner: ptr<Output, %Two> = variable [BuiltIn(TessLevelInner), Patch]";
  CHECK_EQ(trial_run(trial, 0, "%in, %id, %out, %patch, %inner", interface, body), RUN_FINISHED);
  return outcome_outputs(&trial->outcome);
}

TEST(control_invocations_share_their_outputs_across_a_barrier) {
  const struct result *outputs = control(CONTROL("control_barrier 2u, 4u, 0u\n"));
  CHECK_EQ(result_word(outputs, WORD(7, locations)), 102);
  CHECK(result_is_open(outputs, WORD(8, locations))); // the input patch has no fourth vertex
  CHECK_EQ(result_word(outputs, WORD(9, locations)), 101);
  CHECK(!result_is_open(outputs, WORD(9, locations)));
  CHECK(result_float(outputs, WORD(9, inner_levels)) == 2);
  CHECK_EQ(outputs->marks[4 * WORD(9, inner_levels[1])], MARK_UNWRITTEN);
  CHECK(result_is_open(control(CONTROL("")), WORD(9, locations)));
}

TEST(evaluation_gets_its_patch_and_its_coordinates) {
  struct trial *trial =
      begin(STAGE_TESS_EVALUATION, (struct primitives){.vertices = 3,
                                                       .invocations = 2,
                                                       .domain = TESS_TRIANGLES,
                                                       .coordinates = {{0, 1}, {0.5F, 0.125F}}});
  const char *interface = "%patch: ptr<Input, u32> = variable [Location(0), Patch]\n"
                          "%uvw: ptr<Input, f32x3> = variable [BuiltIn(TessCoord)]\n"
                          "%a: ptr<Output, u32> = variable [Location(0)]\n"
                          "%b: ptr<Output, f32x3> = variable [Location(1)]";
  CHECK_EQ(trial_run(trial, 0, "%patch, %uvw, %a, %b", interface,
                     "%v = load %patch\nstore %a, %v\n%w = load %uvw\nstore %b, %w"),
           RUN_FINISHED);
  const struct result *outputs = outcome_outputs(&trial->outcome);
  CHECK_EQ(result_word(outputs, WORD(3, locations)), 103);
  CHECK(result_float(outputs, WORD(3, locations[1][2])) == 0.375F);
}

// The second corner, at x = 4, is twice as far away. At x = 1.5 its weight is 3/8 on the screen,
// and so (3/16) / (5/8 + 3/16) in space.
TEST(perspective_moves_all_but_linear_inputs) {
  struct trial *trial = trial_begin(STAGE_FRAGMENT);
  trial->workload.corner_w[1] = 2;
  for (uint32_t i = 0; i < 2; i++)
    WORKLOAD_ADD(&trial->workload, varyings) = (struct varying){.location = i, .b = {0.25F}};
  const char *interface = "%smooth: ptr<Input, f32> = variable [Location(0)]\n"
                          "%linear: ptr<Input, f32> = variable [Location(1), NoPerspective]\n"
                          "%out: ptr<Output, f32x2> = variable [Location(0)]";
  CHECK_EQ(trial_run(trial, 0, "%smooth, %linear, %out", interface,
                     "%a = load %smooth\n%b = load %linear\n%v = vec %a, %b\nstore %out, %v"),
           RUN_FINISHED);
  const struct result *outputs = outcome_outputs(&trial->outcome);
  CHECK(fabs(result_float(outputs, WORD(1, locations)) - 3.0 / 13) < 1e-6);
  CHECK(result_float(outputs, WORD(1, locations[0][1])) == 0.375F);
}
