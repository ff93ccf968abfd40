// A whole binary as text: what the driver is told of each program, and then its code. After `//`
// stands what a word takes from the uniform stream, or where it branches to.
#include <inttypes.h>

#include "compiler/ir/ir.h"
#include "compiler/machine/output.h"
#include "compiler/v3d/disassemble.h"
#include "compiler/v3d/word.h"

enum { COMMENT_COLUMN = 84 };

static void put_summary(struct sn_text *text, const struct sn_v3d_program *program) {
  static const sn_flag_name flags[] = {
      "coordinate variant", "single segment", "has barrier", "writes memory", "uses addresses",
      "uses subgroups",     "kills",          "early tests", "writes Z",      "per sample",
      "ignores DebugPrintf"};
  sn_list_title(text, program->stage, sn_v3d_section(program, SN_V3D_NAME));
  sn_text_printf(text, ", %u threads", program->threads);
  if (program->stage == SN_ExecutionModelGLCompute) {
    sn_text_printf(text, ", workgroups of %u x %u x %u", program->workgroup_size[0],
                   program->workgroup_size[1], program->workgroup_size[2]);
  }
  sn_list_flags(text, program->flags, flags, SN_COUNT(flags));
  sn_text_printf(text, "\n; bytes: %u shared, %u scratch\n", program->shared_bytes,
                 program->scratch_bytes);
  sn_for_section (struct sn_v3d_binding, binding, program, SN_V3D_BINDINGS) {
    sn_text_printf(text, "; set %u binding %u: type %u, count %u\n", binding->set, binding->binding,
                   binding->kind, binding->count);
  }
  sn_list_data(text, sn_v3d_section(program, SN_V3D_DATA), program->sections[SN_V3D_DATA].count);
}

static void put_ports(struct sn_text *text, const struct sn_v3d_program *program,
                      enum sn_v3d_section section, const char *what) {
  static const sn_flag_name flags[] = {"flat", "no perspective", "centroid"};
  uint32_t index = 0;
  sn_for_section (struct sn_v3d_port, port, program, section) {
    sn_text_printf(text, "; %s %u: ", what, index++);
    if (port->location == SN_V3D_SCREEN_POSITION)
      sn_text_puts(text, "screen position");
    else
      sn_text_printf(text, "%s %u", port->location & SN_V3D_BUILT_IN ? "built-in" : "location",
                     port->location & ~SN_V3D_BUILT_IN);
    sn_text_printf(text, " component %u", port->component);
    sn_list_flags(text, port->flags, flags, SN_COUNT(flags));
    sn_text_puts(text, "\n");
  }
}

static void put_uniform(struct sn_text *text, const struct sn_v3d_program *program,
                        struct sn_v3d_uniform uniform) {
  static const char kinds[][20] = {
      [SN_V3D_PUSH_CONSTANT] = "push constant",
      [SN_V3D_PUSH_ADDRESS] = "push address",
      [SN_V3D_DATA_ADDRESS] = "data address",
      [SN_V3D_SHARED_ADDRESS] = "shared address",
      [SN_V3D_SCRATCH_ADDRESS] = "scratch address",
      [SN_V3D_SCRATCH_STRIDE] = "scratch stride",
      [SN_V3D_NUM_WORKGROUPS] = "workgroups",
      [SN_V3D_BASE_WORKGROUP] = "base workgroup",
      [SN_V3D_VIEWPORT_SCALE] = "viewport scale",
      [SN_V3D_VIEWPORT_Z_OFFSET] = "viewport Z offset",
      [SN_V3D_VIEW_INDEX] = "view index",
      [SN_V3D_SAMPLE_POSITIONS] = "sample positions",
      [SN_V3D_BUFFER_ADDRESS] = "buffer address",
      [SN_V3D_BUFFER_SIZE] = "buffer size",
      [SN_V3D_TEXTURE_STATE] = "texture state",
      [SN_V3D_SAMPLER_STATE] = "sampler state",
      [SN_V3D_IMAGE_SIZE] = "image size",
      [SN_V3D_IMAGE_LEVELS] = "image levels",
      [SN_V3D_IMAGE_SAMPLES] = "image samples",
  };
  if (uniform.kind == SN_V3D_CONSTANT) {
    sn_text_printf(text, "0x%08x", uniform.data);
    return;
  }
  if (uniform.kind < SN_COUNT(kinds) && kinds[uniform.kind][0])
    sn_text_puts(text, kinds[uniform.kind]);
  else
    sn_text_printf(text, "kind %u", (uint32_t)uniform.kind);
  if (uniform.kind >= SN_V3D_BUFFER_ADDRESS && uniform.binding != SN_V3D_NO_BINDING) {
    const struct sn_v3d_binding *bindings = sn_v3d_section(program, SN_V3D_BINDINGS);
    sn_text_printf(text, " %u.%u[%u]", bindings[uniform.binding].set,
                   bindings[uniform.binding].binding, uniform.element);
  }
  sn_text_printf(text, ", %u", uniform.data);
}

static void put_code(struct sn_text *text, const struct sn_v3d_program *program) {
  const uint64_t *code = sn_v3d_section(program, SN_V3D_CODE);
  const struct sn_v3d_uniform *stream = sn_v3d_section(program, SN_V3D_UNIFORMS);
  const struct sn_v3d_uniform *stream_end = stream + program->sections[SN_V3D_UNIFORMS].count;
  for (uint32_t at = 0; at < program->sections[SN_V3D_CODE].count; at++) {
    sn_text_printf(text, "%4u: ", at);
    size_t start = sn_text_size(text);
    struct sn_v3d_word word;
    if (!sn_v3d_decode(code[at], &word) || !sn_v3d_disassemble(code[at], text)) {
      sn_text_printf(text, "invalid 0x%016" PRIx64, code[at]);
    } else if (sn_v3d_stream_reads(&word) && stream < stream_end) {
      sn_v3d_pad_to(text, start + COMMENT_COLUMN);
      sn_text_puts(text, " // ");
      if (word.branch_if)
        sn_text_printf(text, "to %u, stream %+d", at + 1 + SN_V3D_BRANCH_SLOTS + word.distance,
                       (int32_t)stream->data);
      else
        put_uniform(text, program, *stream);
      stream++;
    }
    sn_text_puts(text, "\n");
  }
}

static void put_program(struct sn_text *text, const struct sn_v3d_program *program) {
  put_summary(text, program);
  put_ports(text, program, SN_V3D_INPUTS, "input");
  put_ports(text, program, SN_V3D_OUTPUTS, "output");
  put_code(text, program);
}

void sn_v3d_disassemble_file(const struct sn_v3d_file *file, struct sn_text *text) {
  const struct sn_v3d_program *program = (const struct sn_v3d_program *)(file + 1);
  for (uint32_t i = 0; i < file->num_entry_points; i++, program = sn_v3d_next_program(program)) {
    sn_text_puts(text, i ? "\n" : "");
    put_program(text, program);
    if (program->stage == SN_ExecutionModelVertex) {
      program = sn_v3d_next_program(program);
      sn_text_puts(text, "\n");
      put_program(text, program);
    }
  }
}
