// A subject whose target is a machine. Such a compile fixes the specialisation constants, so each
// workload that sets them anew needs a compile of its own.
#include <inttypes.h>
#include <stdlib.h>

#include "bench/check/emulator/stage.h"
#include "bench/check/interpreter/interpreter.h"
#include "bench/check/subject.h"
#include "compiler/ir/notes.h"

const struct emulator *emulator_for(const char *target) {
  static const struct emulator *const emulators[] = {&a6xx_emulator, &v3d_emulator};
  for (size_t i = 0; target && i < COUNT_OF(emulators); i++)
    if (strcmp(emulators[i]->target, target) == 0)
      return emulators[i];
  return NULL;
}

// 0 if the module has no such constant.
static sn_shape shape_of_constant(const struct sn_module *m, uint32_t id) {
  sn_for_instrs (m, v, m->globals) {
    const uint32_t *found = sn_decoration(m, v, SN_DecorationSpecId);
    if (found && *found == id && sn_op(m, v) == SN_OP_SPEC_CONSTANT)
      return sn_shape_of(m, v);
  }
  return 0;
}

static char *value_as_text(sn_shape shape, uint64_t bits) {
  if (sn_shape_is_bool(shape))
    return format_string("%s", (uint32_t)bits ? "true" : "false");
  bits &= sn_shape_mask(shape);
  if (sn_shape_is_float(shape))
    return format_string("%.17g", sn_float_from_bits(bits, shape));
  return format_string("0x%" PRIx64, bits);
}

static struct variant variant_for(const struct sn_module *m, const struct workload *workload) {
  struct variant variant = {.entry = format_string("%s", workload->entry),
                            .specs =
                                allocate(workload->num_specialisations + 1, sizeof(sinter_spec))};
  for (size_t i = 0; i < workload->num_specialisations; i++) {
    const struct specialisation *given = &workload->specialisations[i];
    sn_shape shape = shape_of_constant(m, given->id);
    if (shape)
      variant.specs[variant.num_specs++] =
          (sinter_spec){given->id, value_as_text(shape, given->bits)};
  }
  return variant;
}

void variant_free(struct variant *variant) {
  for (size_t i = 0; i < variant->num_specs; i++)
    free((char *)variant->specs[i].value);
  free(variant->specs);
  free(variant->entry);
  *variant = (struct variant){0};
}

// A compile of every entry point serves each of them.
static bool serves(const struct variant *compiled, const struct variant *wanted) {
  bool same_entry =
      compiled->entry ? strcmp(compiled->entry, wanted->entry) == 0 : compiled->status == SINTER_OK;
  bool same = same_entry && compiled->num_specs == wanted->num_specs;
  for (size_t i = 0; same && i < wanted->num_specs; i++)
    same = compiled->specs[i].id == wanted->specs[i].id &&
           strcmp(compiled->specs[i].value, wanted->specs[i].value) == 0;
  return same;
}

static void compile_variant(struct subject *subject) {
  struct variant *variant = &subject->variant;
  bytes_free(&subject->output);
  variant->status =
      subject_compile(subject, SINTER_EMIT_BINARY, NULL, &subject->output, &variant->refusal);
}

static bool is_refusal(sinter_status status) {
  return status == SINTER_ERROR_UNSUPPORTED || status == SINTER_ERROR_LIMIT;
}

enum verdict machine_open(struct subject *subject, struct error *reason) {
  compile_variant(subject);
  const struct variant *variant = &subject->variant;
  if (variant->status == SINTER_OK)
    return VERDICT_PASS;
  if (!is_refusal(variant->status)) {
    error_format(reason, "it does not compile: %s", variant->refusal.text);
    subject_blame(subject, NULL, reason);
    return VERDICT_FAIL;
  }
  // The refusal may concern another entry point, or defaults that a script replaces.
  struct entry_point second;
  if (subject->script || program_entry_point(subject->checker->reference, 1, &second))
    return VERDICT_PASS;
  *reason = variant->refusal;
  return VERDICT_SKIP;
}

uint32_t machine_subgroup_size(const struct subject *subject, enum stage stage, const char *entry) {
  return subject->checker->emulator->subgroup_size(subject->output.data, subject->output.size,
                                                   stage, entry);
}

void machine_fit(struct subject *subject, struct workload *workload) {
  struct variant wanted = variant_for(&subject->checker->reference->module, workload);
  if (serves(&subject->variant, &wanted)) {
    variant_free(&wanted);
  } else {
    variant_free(&subject->variant);
    subject->variant = wanted;
    compile_variant(subject);
  }
  uint32_t size = machine_subgroup_size(subject, workload->stage, workload->entry);
  if (size && !workload->requires_subgroup_size)
    workload->subgroup_size = size;
}

void machine_run_reference(const struct subject *subject, const struct workload *workload,
                           struct outcome *outcome) {
  interpret_for_emulator(&subject->checker->reference->module, workload, outcome);
  float least = subject->checker->emulator->least_point_size;
  if (least == 0 || workload->stage != STAGE_VERTEX || outcome->status != RUN_FINISHED)
    return;
  for (size_t i = 0; i < workload->num_vertices; i++) {
    uint32_t *size = &outcome_record(outcome, i)->point_size;
    if (float_of(*size) < least)
      *size = bits_of(least);
  }
}

void machine_run(const struct subject *subject, const struct workload *workload,
                 struct outcome *outcome) {
  const struct variant *variant = &subject->variant;
  *outcome = (struct outcome){0};
  if (variant->status == SINTER_OK)
    subject->checker->emulator->run(subject->output.data, subject->output.size, workload, outcome);
  else if (is_refusal(variant->status))
    (void)OUTCOME_STOP(outcome, RUN_UNSUPPORTED, "%s", variant->refusal.text);
  else
    (void)OUTCOME_STOP(outcome, RUN_FAILED, "it does not compile: %s", variant->refusal.text);
}
