// The shape of a geometry or tessellation workload, from the entry point's execution modes; and
// the parts of a launch that a device's runner leaves at their defaults.
#include "bench/check/arrayed.h"
#include "bench/check/seeder.h"

enum { NUM_PRIMITIVES = 3, MAX_EMITTED = 1024, MAX_GEOMETRY_INVOCATIONS = 128 };

struct primitive_modes {
  uint32_t input_vertices, output_vertices, invocations; // 0: not declared
  enum tess_domain domain;
  bool emits_points;
};

static void note_mode(struct primitive_modes *modes, const uint32_t *words) {
  static const struct {
    uint32_t mode, vertices;
    enum tess_domain domain;
  } shapes[] = {{SN_ExecutionModeInputPoints, 1, TESS_NO_DOMAIN},
                {SN_ExecutionModeInputLines, 2, TESS_NO_DOMAIN},
                {SN_ExecutionModeInputLinesAdjacency, 4, TESS_NO_DOMAIN},
                {SN_ExecutionModeInputTrianglesAdjacency, 6, TESS_NO_DOMAIN},
                {SN_ExecutionModeTriangles, 3, TESS_TRIANGLES},
                {SN_ExecutionModeQuads, 0, TESS_QUADS},
                {SN_ExecutionModeIsolines, 0, TESS_ISOLINES}};
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    if (words[0] == shapes[i].mode) {
      modes->input_vertices = shapes[i].vertices;
      modes->domain = shapes[i].domain;
    }
  }
  if (words[0] == SN_ExecutionModeOutputVertices)
    modes->output_vertices = words[1];
  if (words[0] == SN_ExecutionModeInvocations)
    modes->invocations = words[1];
  modes->emits_points |= words[0] == SN_ExecutionModeOutputPoints;
}

static struct primitive_modes read_modes(const struct seeder *s) {
  const struct sn_module *m = s->m;
  struct primitive_modes modes = {0};
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) == SN_OP_EXECUTION_MODE &&
        sn_src_value(m, v, 0) == sn_src_value(m, s->entry->declaration, 0))
      note_mode(&modes, sn_literals(m, v));
  }
  return modes;
}

// The length of the arrays of this storage class that have an element for each vertex.
static uint32_t declared_vertices(const struct seeder *s, uint32_t storage_class) {
  const struct sn_module *m = s->m;
  uint32_t most = 0;
  for (uint32_t i = 1; i < sn_num_srcs(m, s->entry->declaration); i++) {
    sn_value variable = sn_src_value(m, s->entry->declaration, i);
    if (sn_op(m, variable) == SN_OP_VARIABLE && sn_literal(m, variable, 0) == storage_class &&
        variable_is_arrayed(m, s->workload->stage, variable))
      most = SN_MAX(most, seed_length(s, sn_pointee(m, sn_type_of(m, variable)), 0));
  }
  return most && most < MAX_PATCH_VERTICES ? most : MAX_PATCH_VERTICES;
}

// The pipeline decides a patch's size, and GLSL declares the largest. Every other seed gives a
// shader all that it can read.
static uint32_t patch_size(const struct seeder *s, uint32_t usual) {
  uint32_t declared = declared_vertices(s, SN_StorageClassInput);
  return s->seed % 2 ? SN_MIN(usual, declared) : declared;
}

// The domain's corners, then points inside it. All are on the tessellator's fixed-point grid.
static void choose_coordinates(struct seeder *s, struct primitives *primitives) {
  enum { GRID = 1 << 16, CORNERS = 3 };
  for (uint32_t i = 0; i < TESS_POINTS; i++) {
    uint32_t u = i < CORNERS ? (i == 1) * GRID : seed_below(s, GRID);
    uint32_t room = primitives->domain == TESS_TRIANGLES ? GRID - u : GRID;
    uint32_t v = i < CORNERS ? (i == 2) * GRID : seed_below(s, room);
    primitives->coordinates[i][0] = (float)u / GRID;
    primitives->coordinates[i][1] = (float)v / GRID;
  }
}

bool seed_primitives(struct seeder *s) {
  static const enum tess_domain domains[] = {TESS_ISOLINES, TESS_QUADS, TESS_TRIANGLES};
  struct primitive_modes modes = read_modes(s);
  struct primitives *primitives = &s->workload->primitives;
  *primitives = (struct primitives){.count = NUM_PRIMITIVES, .first_id = s->seed % 2 ? 0 : 5};
  if (s->workload->stage == STAGE_GEOMETRY) {
    primitives->vertices = modes.input_vertices;
    primitives->invocations = SN_MAX(modes.invocations, 1);
    primitives->max_emitted = modes.output_vertices;
    primitives->emits_points = modes.emits_points;
    return (primitives->vertices && primitives->max_emitted <= MAX_EMITTED &&
            primitives->invocations <= MAX_GEOMETRY_INVOCATIONS) ||
           FAIL_WITH(s->error, "it names no input primitive, or emits more than a workload holds");
  }
  // Either tessellation stage may declare the modes of both.
  primitives->domain = modes.domain ? modes.domain : domains[s->seed % COUNT_OF(domains)];
  if (s->workload->stage == STAGE_TESS_EVALUATION) {
    primitives->vertices =
        modes.output_vertices ? modes.output_vertices : patch_size(s, s->style.vertices);
    primitives->invocations = TESS_POINTS;
    choose_coordinates(s, primitives);
  } else {
    primitives->invocations =
        modes.output_vertices ? modes.output_vertices : declared_vertices(s, SN_StorageClassOutput);
    primitives->vertices = patch_size(s, primitives->invocations);
  }
  return modes.output_vertices <= MAX_PATCH_VERTICES ||
         FAIL_WITH(s->error, "a patch has more than %d vertices", MAX_PATCH_VERTICES);
}

// Small, so that what they index stays in bounds, and all different. Shaders of one dimension
// often do nothing once y or z is not 0, so those bases are rare.
void seed_launch(struct workload *workload, uint32_t seed) {
  if (seed % 2)
    return;
  workload->base_group[0] = 1;
  workload->base_group[1] = seed % 8 ? 0 : 2;
  workload->base_group[2] = seed % 8 ? 0 : 3;
  workload->base_vertex = 2;
  workload->base_instance = 3;
  workload->draw_index = 1;
  memcpy(workload->corner_w, (float[]){0.8F, 1.7F, 1.2F}, sizeof workload->corner_w);
}
