// A whole binary as text: what the driver is told of each program, and then its code.
#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/disassemble.h"
#include "compiler/lower/stage.h"
#include "compiler/machine/output.h"

static void put_register(struct sn_text *text, uint32_t reg) {
  uint32_t number = reg & 0xff;
  sn_text_printf(text, "%sr%u.%c", reg & SN_A6XX_HALF_REGISTER ? "h" : "", number / 4,
                 "xyzw"[number & 3]);
}

static bool has_linked_outputs(const struct sn_a6xx_program *program) {
  return program->stage == SN_ExecutionModelTessellationControl || sn_a6xx_chains(program);
}

static void put_primitive(struct sn_text *text, const struct sn_a6xx_program *program) {
  static const sn_flag_name modes[] = {"triangles",
                                       "quads",
                                       "isolines",
                                       "equal spacing",
                                       "even spacing",
                                       "odd spacing",
                                       "clockwise",
                                       "anticlockwise",
                                       "point mode",
                                       "points",
                                       "lines",
                                       "lines with adjacency",
                                       "triangles with adjacency",
                                       "to points",
                                       "to line strips",
                                       "to triangle strips"};
  if (!sn_reads_primitives(program->stage) && !sn_a6xx_chains(program))
    return;
  struct sn_a6xx_primitive primitive = program->primitive;
  sn_list_flags(text, primitive.modes, modes, SN_COUNT(modes));
  if (primitive.invocations > 1)
    sn_text_printf(text, ", %u invocations", (uint32_t)primitive.invocations);
  if (primitive.output_vertices)
    sn_text_printf(text, ", %u output vertices", primitive.output_vertices);
  if (has_linked_outputs(program))
    sn_text_printf(text, ", records of %u words", primitive.output_words);
  if (sn_a6xx_chains(program))
    sn_text_printf(text, ", chains to %s",
                   program->flags & SN_A6XX_CHAINS_TO_CONTROL ? "control" : "geometry");
}

static void put_summary(struct sn_text *text, const struct sn_a6xx_program *program) {
  static const sn_flag_name flags[] = {"kills",         "needs helpers",    "early tests",
                                       "per sample",    "has barrier",      "writes memory",
                                       "zeroes shared", "fine derivatives", "ignores DebugPrintf"};
  sn_list_title(text, program->stage, sn_a6xx_section(program, SN_A6XX_NAME));
  sn_text_printf(text, ", waves of %u", program->wave_size);
  if (program->stage == SN_ExecutionModelGLCompute) {
    sn_text_printf(text, ", workgroups of %u x %u x %u", program->workgroup_size[0],
                   program->workgroup_size[1], program->workgroup_size[2]);
  }
  put_primitive(text, program);
  sn_list_flags(text, program->flags, flags, SN_COUNT(flags));
  sn_text_printf(text,
                 "\n; vec4s: %u full, %u half, %u constant; bytes: %u shared, %u scratch; "
                 "branch stack %u\n",
                 program->full_registers, program->half_registers, program->constant_vec4s,
                 program->shared_bytes, program->scratch_bytes, program->branch_stack);
}

static void put_bindings(struct sn_text *text, const struct sn_a6xx_program *program) {
  sn_for_section (struct sn_a6xx_binding, binding, program, SN_A6XX_BINDINGS) {
    if (binding->set == SN_A6XX_DATA_SET)
      sn_text_puts(text, "; the data, as a buffer");
    else
      sn_text_printf(text, "; set %u binding %u", binding->set, binding->binding);
    sn_text_printf(text, ": type %u, count %u, base%u slot %u, stride %u\n", binding->kind,
                   binding->count, binding->base, binding->first_slot, binding->stride);
  }
}

static void put_constants(struct sn_text *text, const struct sn_a6xx_program *program) {
  static const char sources[][24] = {"the push constants", "a buffer", "the data",
                                     "the driver's parameters"};
  sn_for_section (struct sn_a6xx_constants, range, program, SN_A6XX_CONSTANTS) {
    sn_text_printf(text, "; c%u.%c: %u words from byte %u of %s", range->first_word / 4,
                   "xyzw"[range->first_word & 3], range -> num_words, range -> offset,
                   range -> source < SN_COUNT(sources) ? sources[range->source] : "?");
    if (range->source == SN_A6XX_FROM_BUFFER)
      sn_text_printf(text, ", base%u slot %u", range->base, range->slot);
    sn_text_puts(text, "\n");
  }
  sn_list_data(text, sn_a6xx_section(program, SN_A6XX_DATA), program->sections[SN_A6XX_DATA].count);
}

static void put_location(struct sn_text *text, const char *what, uint32_t location,
                         uint32_t component) {
  if (location == SN_A6XX_VERTEX_FLAGS)
    sn_text_printf(text, "; %s vertex flags: ", what);
  else if (location & SN_A6XX_BUILT_IN)
    sn_text_printf(text, "; %s built-in %u component %u: ", what, location - SN_A6XX_BUILT_IN,
                   component);
  else
    sn_text_printf(text, "; %s %slocation %u component %u: ", what,
                   location & SN_A6XX_PER_PATCH ? "patch " : "", location % SN_A6XX_PER_PATCH,
                   component);
}

static void put_inputs(struct sn_text *text, const struct sn_a6xx_program *program) {
  static const char kinds[SN_A6XX_SYSTEM_VALUE_COUNT][20] = {
      "vertex ID",   "instance ID",    "view ID",         "local ID",           "workgroup ID",
      "frag coord",  "front face",     "sample ID",       "sample mask",        "ij pixel",
      "ij centroid", "ij sample",      "ij linear pixel", "ij linear centroid", "ij linear sample",
      "centre 1/w",  "control header", "geometry header", "patch index",        "primitive ID",
      "tess coord"};
  sn_for_section (struct sn_a6xx_system_value, value, program, SN_A6XX_SYSTEM_VALUES) {
    sn_text_printf(text, "; %s: ", value->kind < SN_COUNT(kinds) ? kinds[value->kind] : "?");
    put_register(text, value->reg);
    sn_text_puts(text, "\n");
  }
  sn_for_section (struct sn_a6xx_input, input, program, SN_A6XX_INPUTS) {
    put_location(text, "input", input->location, input->component);
    if (program->stage == 0)
      put_register(text, input->place);
    else
      sn_text_printf(text, "%s %u", sn_reads_primitives(program->stage) ? "place" : "varying",
                     input->place);
    sn_text_puts(text, input->is_flat ? ", flat\n" : "\n");
  }
  sn_for_section (struct sn_a6xx_prefetch, fetch, program, SN_A6XX_PREFETCHES) {
    sn_text_printf(text, "; prefetch t#%u of base %u, s#%u of base %u at varying %u, mask 0x%x: ",
                   fetch->texture_slot, fetch->texture_base, fetch->sampler_slot,
                   fetch->sampler_base, fetch->varying_slot, fetch->mask);
    put_register(text, fetch->reg);
    sn_text_puts(text, "\n");
  }
}

static void put_outputs(struct sn_text *text, const struct sn_a6xx_program *program) {
  sn_for_section (struct sn_a6xx_output, output, program, SN_A6XX_OUTPUTS) {
    put_location(text, "output", output->location, output->component);
    if (has_linked_outputs(program))
      sn_text_printf(text, "place %u", output->reg);
    else
      put_register(text, output->reg);
    sn_text_puts(text, output->index ? ", second source\n" : "\n");
  }
}

void sn_a6xx_disassemble_file(const struct sn_a6xx_file *file, struct sn_text *text) {
  const struct sn_a6xx_program *program = (const struct sn_a6xx_program *)(file + 1);
  for (uint32_t i = 0; i < file->num_programs; i++, program = sn_a6xx_next_program(program)) {
    if (i)
      sn_text_puts(text, "\n");
    put_summary(text, program);
    put_bindings(text, program);
    put_constants(text, program);
    put_inputs(text, program);
    put_outputs(text, program);
    sn_a6xx_disassemble(sn_a6xx_section(program, SN_A6XX_CODE),
                        program->sections[SN_A6XX_CODE].count, text);
  }
}
