// Checks a program's tables of inputs and outputs. The hardware fixes the order of most words, so
// a table that names them in another order describes nothing that a driver could set up.
#include "bench/check/v3d/job.h"

enum { MAX_ATTRIBUTES = 16, MAX_VARYINGS = 64, MAX_CLIP_DISTANCES = 8 };

// The ports that are still to be explained.
struct cursor {
  const struct sn_v3d_port *next, *end;
};

static struct cursor cursor_at(const struct sn_v3d_program *program, enum sn_v3d_section section) {
  const struct sn_v3d_port *ports = sn_v3d_section(program, section);
  return (struct cursor){ports, ports + count_rows(program, section)};
}

// Passes the components of a location that count up from 0, at most `most`, and says how many.
static uint32_t pass_run(struct cursor *cursor, uint32_t location, uint32_t most) {
  uint32_t count = 0;
  for (; count < most && cursor->next != cursor->end; count++, cursor->next++)
    if (cursor->next->location != location || cursor->next->component != count)
      break;
  return count;
}

static bool check_end(const struct cursor *cursor, const char *what, struct error *error) {
  return cursor->next == cursor->end ||
         FAIL_WITH(error, "the hardware cannot put %#x.%u there among the %s",
                   cursor->next->location, cursor->next->component, what);
}

static bool check_varyings(struct cursor *cursor, struct error *error) {
  if (cursor->end - cursor->next > MAX_VARYINGS)
    return FAIL_WITH(error, "there are more than %d varyings", MAX_VARYINGS);
  while (cursor->next != cursor->end && cursor->next->location < MAX_LOCATIONS &&
         cursor->next->component < 4)
    cursor->next++;
  pass_run(cursor, port_of_built_in(BUILT_IN_CLIP_DISTANCE), MAX_CLIP_DISTANCES);
  return check_end(cursor, "varyings", error);
}

static bool check_vertex_inputs(struct cursor cursor, struct error *error) {
  pass_run(&cursor, port_of_built_in(BUILT_IN_INSTANCE_ID), 1);
  pass_run(&cursor, port_of_built_in(BUILT_IN_BASE_INSTANCE), 1);
  pass_run(&cursor, port_of_built_in(BUILT_IN_VERTEX_INDEX), 1);
  for (uint32_t location = 0; location < MAX_ATTRIBUTES; location++)
    pass_run(&cursor, location, 4);
  return check_end(&cursor, "vertex inputs", error);
}

static bool check_vertex_outputs(struct cursor cursor, bool is_coordinate, struct error *error) {
  uint32_t screen_words = is_coordinate ? 2 : 4;
  if ((is_coordinate && pass_run(&cursor, port_of_built_in(BUILT_IN_POSITION), 4) != 4) ||
      pass_run(&cursor, SN_V3D_SCREEN_POSITION, screen_words) != screen_words)
    return FAIL_WITH(error, "a vertex's outputs must start with the hardware's position words");
  pass_run(&cursor, port_of_built_in(BUILT_IN_POINT_SIZE), 1);
  return is_coordinate ? check_end(&cursor, "coordinate outputs", error)
                       : check_varyings(&cursor, error);
}

static bool check_fragment_inputs(struct cursor cursor, struct error *error) {
  pass_run(&cursor, port_of_built_in(BUILT_IN_PRIMITIVE_ID), 1);
  if (pass_run(&cursor, port_of_built_in(BUILT_IN_POINT_COORD), 2) == 1)
    return FAIL_WITH(error, "the coordinates of a point come as a pair");
  pass_run(&cursor, port_of_built_in(BUILT_IN_LAYER), 1);
  return check_varyings(&cursor, error);
}

static bool check_fragment_outputs(struct cursor cursor, struct error *error) {
  for (; cursor.next != cursor.end; cursor.next++) {
    uint32_t location = cursor.next->location;
    bool is_scalar = location == port_of_built_in(BUILT_IN_FRAG_DEPTH) ||
                     location == port_of_built_in(BUILT_IN_SAMPLE_MASK);
    if (cursor.next->component >= (location < MAX_RENDER_TARGETS ? 4U : is_scalar))
      break;
  }
  return check_end(&cursor, "fragment outputs", error);
}

bool v3d_check_ports(const struct sn_v3d_program *program, struct error *error) {
  struct cursor inputs = cursor_at(program, SN_V3D_INPUTS);
  struct cursor outputs = cursor_at(program, SN_V3D_OUTPUTS);
  if (program->stage == MODEL_VERTEX)
    return check_vertex_inputs(inputs, error) &&
           check_vertex_outputs(outputs, program->flags & SN_V3D_IS_COORDINATE, error);
  if (program->stage == MODEL_FRAGMENT)
    return check_fragment_inputs(inputs, error) && check_fragment_outputs(outputs, error);
  return check_end(&inputs, "compute inputs", error) &&
         check_end(&outputs, "compute outputs", error);
}
