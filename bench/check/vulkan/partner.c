// Writes partner shaders as IR text, which libsinter turns into SPIR-V without optimising it.
#include "bench/check/vulkan/partner.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/include/sinter.h"

struct partner {
  FILE *text;
  bool captures;
  const struct slots *slots;
  uint32_t binding;
  uint32_t values; // the last value defined is %v<values>
};

static const char kind_letters[] = {
    [NUMBER_FLOAT] = 'f', [NUMBER_SIGNED] = 'i', [NUMBER_UNSIGNED] = 'u'};
static const char convert_letters[] = {
    [NUMBER_FLOAT] = 'f', [NUMBER_SIGNED] = 's', [NUMBER_UNSIGNED] = 'u'};

// Writes an instruction that has a result, given from the ":" or "=" on, and returns its number.
PRINTF_LIKE(2, 3) static uint32_t value(struct partner *partner, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(partner->text, "  %%v%u", ++partner->values);
  vfprintf(partner->text, format, arguments);
  fputc('\n', partner->text);
  va_end(arguments);
  return partner->values;
}

static const char *capability_for(const struct partner *partner, const struct slot *slot) {
  if (slot->is_array)
    return slot->builtin;
  if (slot->builtin && slot->count == 1 && partner->captures)
    return "GeometryPointSize";
  if (slot->bits == 64)
    return slot->kind == NUMBER_FLOAT ? "Float64" : "Int64";
  return slot->bits == 16 ? "StorageInputOutput16" : NULL;
}

static void write_preamble(const struct partner *partner) {
  FILE *text = partner->text;
  fprintf(text, "sinter-ir 1 spirv 1.3\ncapability %s\n",
          partner->captures ? "Geometry" : "Shader");
  for (size_t i = 0; i < partner->slots->count; i++) {
    const char *capability = capability_for(partner, &partner->slots->at[i]);
    if (capability)
      fprintf(text, "capability %s\n", capability);
  }
  fprintf(text, "memory_model Logical, GLSL450\nentry_point %s, %%main, \"main\", %%index",
          partner->captures ? "Geometry" : "Vertex");
  for (size_t i = 0; i < partner->slots->count; i++)
    fprintf(text, ", %%slot%zu", i);
  fputc('\n', text);
  if (partner->captures)
    fputs("execution_mode %main, InputPoints\n"
          "execution_mode %main, Invocations(1)\n"
          "execution_mode %main, OutputPoints\n"
          "execution_mode %main, OutputVertices(1)\n",
          text);
  fprintf(text,
          "type %%Record = array<u32, %zuu> [ArrayStride(4)]\n"
          "type %%Records = runtime_array<%%Record> [ArrayStride(%zu)]\n"
          "type %%Buffer = struct<%%Records> [Block, 0: Offset(0)%s]\n"
          "%%buffer: ptr<StorageBuffer, %%Buffer> = variable [DescriptorSet(0), Binding(%u)]\n"
          "%%index: ptr<Input, i32> = variable [BuiltIn(%s)]\n",
          sizeof(struct output_record) / sizeof(uint32_t), sizeof(struct output_record),
          partner->captures ? "" : ", 0: NonWritable", partner->binding,
          partner->captures ? "PrimitiveId" : "VertexIndex");
}

static void declare_slot(const struct partner *partner, size_t index) {
  FILE *text = partner->text;
  const struct slot *slot = &partner->slots->at[index];
  char type[32];
  if (slot->is_array) {
    fprintf(text, "type %%Distances%zu = array<f32, %uu>\n", index, slot->count);
    snprintf(type, sizeof type, "%%Distances%zu", index);
  } else {
    snprintf(type, sizeof type, slot->count > 1 ? "%c%ux%u" : "%c%u", kind_letters[slot->kind],
             slot->bits, slot->count);
  }
  if (partner->captures)
    fprintf(text, "type %%Vertices%zu = array<%s, 1u>\n%%slot%zu: ptr<Input, %%Vertices%zu>", index,
            type, index, index);
  else
    fprintf(text, "%%slot%zu: ptr<Output, %s>", index, type);
  if (slot->builtin)
    fprintf(text, " = variable [BuiltIn(%s)]\n", slot->builtin);
  else
    fprintf(text, " = variable [Location(%u), Component(%u)]\n", slot->word / 4, slot->word % 4);
}

static uint32_t point_at_component(struct partner *partner, size_t index, uint32_t component) {
  const struct slot *slot = &partner->slots->at[index];
  uint32_t pointer = partner->captures
                         ? value(partner, " = deref_array %%slot%zu, 0", index)
                         : value(partner, " = deref_array %%slot%zu, %u", index, component);
  if (partner->captures && (slot->count > 1 || slot->is_array))
    pointer = value(partner, " = deref_array %%v%u, %u", pointer, component);
  return pointer;
}

static uint32_t point_at_word(struct partner *partner, uint32_t word) {
  return value(partner, " = deref_array %%record, %u", word);
}

static uint32_t convert(struct partner *partner, uint32_t scalar, enum number_kind kind,
                        uint32_t bits) {
  return value(partner, ": %c%u = %cconvert %%v%u", kind_letters[kind], bits, convert_letters[kind],
               scalar);
}

static void capture_component(struct partner *partner, size_t index, uint32_t component) {
  const struct slot *slot = &partner->slots->at[index];
  uint32_t scalar = value(partner, " = load %%v%u", point_at_component(partner, index, component));
  uint32_t words = slot->bits == 64 ? 2 : 1;
  if (slot->bits == 16)
    scalar = convert(partner, scalar, slot->kind, 32);
  if (words == 2 || slot->kind != NUMBER_UNSIGNED)
    scalar = value(partner, ": %s = bitcast %%v%u", words == 2 ? "u32x2" : "u32", scalar);
  for (uint32_t i = 0; i < words; i++) {
    uint32_t pointer = point_at_word(partner, slot->word + component * words + i);
    fprintf(partner->text, "  store %%v%u, %%v%u.%c\n", pointer, scalar, "xy"[i]);
  }
}

static void feed_component(struct partner *partner, size_t index, uint32_t component) {
  const struct slot *slot = &partner->slots->at[index];
  bool wide = slot->bits == 64;
  uint32_t word = slot->word + component * (wide ? 2 : 1);
  uint32_t scalar = value(partner, " = load %%v%u", point_at_word(partner, word));
  if (wide) {
    uint32_t high = value(partner, " = load %%v%u", point_at_word(partner, word + 1));
    scalar = value(partner, " = vec %%v%u, %%v%u", scalar, high);
  }
  if (wide || slot->kind != NUMBER_UNSIGNED)
    scalar =
        value(partner, ": %c%u = bitcast %%v%u", kind_letters[slot->kind], wide ? 64 : 32, scalar);
  if (slot->bits == 16)
    scalar = convert(partner, scalar, slot->kind, 16);
  if (slot->count > 1 || slot->is_array)
    fprintf(partner->text, "  store %%v%u, %%v%u\n", point_at_component(partner, index, component),
            scalar);
  else
    fprintf(partner->text, "  store %%slot%zu, %%v%u\n", index, scalar);
}

static void write_shader(struct partner *partner) {
  write_preamble(partner);
  for (size_t i = 0; i < partner->slots->count; i++)
    declare_slot(partner, i);
  fputs("function %main() {\n"
        "  %vertex = load %index\n"
        "  %records = deref_struct %buffer, 0\n"
        "  %record = deref_array %records, %vertex\n",
        partner->text);
  for (size_t i = 0; i < partner->slots->count; i++)
    for (uint32_t component = 0; component < partner->slots->at[i].count; component++)
      (partner->captures ? capture_component : feed_component)(partner, i, component);
  fputs("}\n", partner->text);
}

bool assemble_ir(const char *text, struct bytes *spirv, struct error *error) {
  sinter_context *context = must(sinter_context_create());
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.optimise = false;
  bool built =
      sinter_compile(context, &options, text, strlen(text)) == SINTER_OK ||
      FAIL_WITH(error, "cannot build a shader of the judge's own: %s", sinter_error(context));
  size_t size = 0;
  const void *words = sinter_output(context, &size);
  if (built)
    bytes_append(spirv, words, size);
  sinter_context_destroy(context);
  return built;
}

static bool build(struct partner partner, struct bytes *spirv, struct error *error) {
  char *text = NULL;
  size_t size = 0;
  partner.text = must(open_memstream(&text, &size));
  write_shader(&partner);
  fclose(partner.text);
  bool built = assemble_ir(text, spirv, error);
  free(text);
  return built;
}

bool partner_capture(const struct slots *outputs, uint32_t binding, struct bytes *spirv,
                     struct error *error) {
  return build((struct partner){.captures = true, .slots = outputs, .binding = binding}, spirv,
               error);
}

bool partner_feed(const struct slots *inputs, uint32_t binding, struct bytes *spirv,
                  struct error *error) {
  struct slots slots = *inputs;
  if (slots.count == MAX_SLOTS)
    return FAIL_WITH(error, "the module's interface has too many variables");
  slots.at[slots.count++] =
      (struct slot){.builtin = "Position",
                    .kind = NUMBER_FLOAT,
                    .bits = 32,
                    .count = 4,
                    .word = offsetof(struct output_record, position) / sizeof(uint32_t)};
  return build((struct partner){.slots = &slots, .binding = binding}, spirv, error);
}
