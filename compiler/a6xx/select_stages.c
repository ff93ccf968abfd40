// The execution modes, headers and built-in inputs of tessellation and geometry shaders, and of the
// shaders that chain to them.
#include "compiler/a6xx/select_stages.h"

enum { MAX_PATCH_VERTICES = 32, MAX_EMITTED_VERTICES = 256, MAX_GEOMETRY_INVOCATIONS = 32 };
enum { FLOAT_ONE = 0x3f800000, TRIANGLE_FACTOR_WORDS = 5 };

_Static_assert(SN_A6XX_BUILT_IN + SN_BUILT_IN_VERTEX_FLAGS == SN_A6XX_VERTEX_FLAGS &&
                   (int)SN_STARTS_STRIP == (int)SN_A6XX_STARTS_STRIP,
               "the flags of lower-emits go to the hardware as they are");

// ---- Execution modes ----

static const uint16_t mode_bits[] = {
    [SN_ExecutionModeTriangles] = SN_A6XX_TRIANGLES,
    [SN_ExecutionModeQuads] = SN_A6XX_QUADS,
    [SN_ExecutionModeIsolines] = SN_A6XX_ISOLINES,
    [SN_ExecutionModeSpacingEqual] = SN_A6XX_SPACING_EQUAL,
    [SN_ExecutionModeSpacingFractionalEven] = SN_A6XX_SPACING_EVEN,
    [SN_ExecutionModeSpacingFractionalOdd] = SN_A6XX_SPACING_ODD,
    [SN_ExecutionModeVertexOrderCw] = SN_A6XX_CLOCKWISE,
    [SN_ExecutionModeVertexOrderCcw] = SN_A6XX_ANTICLOCKWISE,
    [SN_ExecutionModePointMode] = SN_A6XX_POINT_MODE,
    [SN_ExecutionModeInputPoints] = SN_A6XX_INPUT_POINTS,
    [SN_ExecutionModeInputLines] = SN_A6XX_INPUT_LINES,
    [SN_ExecutionModeInputLinesAdjacency] = SN_A6XX_INPUT_LINES_ADJACENCY,
    [SN_ExecutionModeInputTrianglesAdjacency] = SN_A6XX_INPUT_TRIANGLES_ADJACENCY,
    [SN_ExecutionModeOutputPoints] = SN_A6XX_OUTPUT_POINTS,
    [SN_ExecutionModeOutputLineStrip] = SN_A6XX_OUTPUT_LINE_STRIP,
    [SN_ExecutionModeOutputTriangleStrip] = SN_A6XX_OUTPUT_TRIANGLE_STRIP,
};

static bool is_geometry(const struct sn_selector *s) {
  return s->out->program.stage == SN_ExecutionModelGeometry;
}

static uint32_t count_up_to(struct sn_selector *s, sn_value mode, uint32_t most, const char *what) {
  uint32_t count = sn_num_literals(s->m, mode) > 1 ? sn_literal(s->m, mode, 1) : 0;
  if (count > most)
    sn_refuse(s, "the Adreno 630 has at most %u %s in this stage, not %u", most, what, count);
  return count;
}

void sn_read_primitive_mode(struct sn_selector *s, sn_value mode) {
  struct sn_a6xx_primitive *primitive = &s->out->program.primitive;
  uint32_t kind = sn_literal(s->m, mode, 0);
  if (kind == SN_ExecutionModeOutputVertices)
    primitive->output_vertices = count_up_to(
        s, mode, is_geometry(s) ? MAX_EMITTED_VERTICES : MAX_PATCH_VERTICES, "output vertices");
  else if (kind == SN_ExecutionModeInvocations)
    primitive->invocations = count_up_to(s, mode, MAX_GEOMETRY_INVOCATIONS, "invocations");
  else if (kind < SN_COUNT(mode_bits))
    primitive->modes |= mode_bits[kind];
}

// ---- Headers ----

uint32_t sn_header_values(const struct sn_selector *s, uint32_t *kinds) {
  uint32_t flags = s->out->program.flags;
  uint32_t count = 0;
  if (sn_is_control(s) || flags & SN_A6XX_CHAINS_TO_CONTROL) {
    kinds[count++] = SN_A6XX_CONTROL_HEADER;
    kinds[count++] = SN_A6XX_PATCH_INDEX;
  } else if (is_geometry(s) || flags & SN_A6XX_CHAINS_TO_GEOMETRY) {
    kinds[count++] = SN_A6XX_GEOMETRY_HEADER;
  }
  if (count)
    kinds[count++] = SN_A6XX_PRIMITIVE_ID;
  return count;
}

struct sn_operand sn_header_field(struct sn_selector *s, enum sn_header_field field) {
  uint32_t kinds[SN_A6XX_MOST_HEADER_VALUES] = {0};
  sn_header_values(s, kinds);
  struct sn_operand bits = sn_system_value(s, kinds[0], 0);
  if (field)
    bits = sn_alu2(s, SN_A6XX_SHR_B, bits, sn_immediate(field));
  uint32_t width = field == SN_HEADER_PRIMITIVE ? 6 : field == SN_HEADER_OUTPUT_VERTEX ? 10 : 5;
  return sn_alu2(s, SN_A6XX_AND_B, bits, sn_immediate((1U << width) - 1));
}

void sn_begin_stage(struct sn_selector *s) {
  struct sn_a6xx_primitive *primitive = &s->out->program.primitive;
  if (sn_is_control(s) && !primitive->output_vertices)
    sn_refuse(s, "a tessellation control shader for the Adreno 630 must declare OutputVertices");
  if (is_geometry(s) && !primitive->invocations)
    primitive->invocations = 1;
  uint32_t kinds[SN_A6XX_MOST_HEADER_VALUES];
  for (uint32_t i = 0, count = sn_header_values(s, kinds); i < count; i++)
    sn_system_value(s, kinds[i], 0);
  if (sn_is_control(s) || is_geometry(s))
    s->invocation_id = sn_header_field(s, SN_HEADER_INVOCATION);
  sn_begin_links(s);
}

uint32_t sn_end_stage(struct sn_selector *s, struct sn_operand *srcs, uint32_t count) {
  sn_end_links(s);
  uint32_t kinds[SN_A6XX_MOST_HEADER_VALUES];
  uint32_t passed = sn_a6xx_chains(&s->out->program) ? sn_header_values(s, kinds) : 0;
  for (uint32_t i = 0; i < passed; i++)
    srcs[count++] = sn_system_value(s, kinds[i], 0);
  return count;
}

// ---- Tessellation factors ----

struct domain {
  uint8_t words; // 0: only the driver knows
  uint8_t places[SN_A6XX_LEVELS];
};

static struct domain domain_of(const struct sn_selector *s) {
  uint32_t modes = s->out->program.primitive.modes;
  if (modes & SN_A6XX_QUADS)
    return (struct domain){7, {1, 2, 3, 4, 5, 6}};
  if (modes & SN_A6XX_TRIANGLES)
    return (struct domain){TRIANGLE_FACTOR_WORDS, {1, 2, 3, 0, 4, 0}};
  return (struct domain){modes & SN_A6XX_ISOLINES ? 3 : 0, {1, 2}};
}

struct sn_operand sn_factor_words(struct sn_selector *s) {
  uint32_t words = domain_of(s).words;
  return words ? sn_immediate(words) : sn_parameter(s, SN_A6XX_FACTOR_WORDS);
}

// Every domain has the first two levels.
struct sn_operand sn_level_place(struct sn_selector *s, uint32_t level) {
  struct domain domain = domain_of(s);
  return domain.words || domain.places[level] ? sn_immediate(domain.places[level])
                                              : sn_parameter(s, SN_A6XX_LEVEL_PLACES + level);
}

// ---- Built-ins ----

static struct sn_operand subtract(struct sn_selector *s, struct sn_operand a, struct sn_operand b) {
  struct sn_operand negated = sn_alu1(s, SN_A6XX_ABSNEG_F, b);
  sn_srcs(s->p, &s->p->instrs.items[s->p->instrs.count - 1])->flags |= SN_NEGATE;
  return sn_alu2(s, SN_A6XX_ADD_F, a, negated);
}

static struct sn_operand tess_coord(struct sn_selector *s, uint32_t component) {
  if (component < 2)
    return sn_system_value(s, SN_A6XX_TESS_COORD, component);
  uint32_t words = domain_of(s).words;
  if (words && words != TRIANGLE_FACTOR_WORDS)
    return sn_immediate(0);
  struct sn_operand w = sn_immediate(FLOAT_ONE);
  for (uint32_t i = 2; i-- > 0;)
    w = subtract(s, w, sn_system_value(s, SN_A6XX_TESS_COORD, i));
  if (words)
    return w;
  struct sn_operand is_triangle = sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_EQ, sn_factor_words(s),
                                             sn_immediate(TRIANGLE_FACTOR_WORDS));
  return sn_choose(s, is_triangle, w, sn_immediate(0));
}

struct sn_operand sn_stage_built_in(struct sn_selector *s, uint32_t built_in, uint32_t component) {
  bool is_evaluation = !sn_is_control(s) && !is_geometry(s);
  if (built_in == SN_BuiltInPrimitiveId)
    return sn_system_value(s, SN_A6XX_PRIMITIVE_ID, 0);
  if (built_in == SN_BuiltInInvocationId && !is_evaluation)
    return s->invocation_id;
  if (built_in == SN_BUILT_IN_OUTPUT_VERTEX && is_geometry(s))
    return sn_header_field(s, SN_HEADER_OUTPUT_VERTEX);
  if (built_in == SN_BuiltInPatchVertices && !is_geometry(s))
    return sn_parameter(s, SN_A6XX_PATCH_VERTICES);
  if (built_in == SN_BuiltInTessCoord && is_evaluation)
    return tess_coord(s, component);
  sn_refuse_built_in(s, built_in);
}
