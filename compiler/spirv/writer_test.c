// What the written words must hold, beyond being valid.
#include "compiler/spirv/writer.h"

#include "compiler/spirv/opcodes.h"
#include "compiler/testing/fixture.h"

static struct sn_spirv_binary binary;

static void write_module(struct sn_module *m) {
  binary = sn_write_spirv(m);
}

// The first instruction with the opcode, or null.
static const uint32_t *find(uint32_t opcode) {
  for (size_t i = SN_SPIRV_HEADER_WORDS; i < binary.num_words; i += binary.words[i] >> 16) {
    if ((binary.words[i] & 0xffff) == opcode)
      return binary.words + i;
  }
  return NULL;
}

TEST(a_non_uniform_step_is_not_merged_into_a_plain_chain) {
  sn_test_run(sn_test_parse("type %Block = struct<f32>\n"
                            "type %Blocks = array<%Block, 4u>\n"
                            "%blocks: ptr<Uniform, %Blocks> = variable\n"
                            "function %f(%i: u32) {\n"
                            "  %block = deref_array %blocks, %i [non_uniform]\n"
                            "  %member = deref_struct %block, 0\n"
                            "  %x = load %member\n"
                            "}\n"),
              write_module);
  const uint32_t *decoration = find(SN_SPV_DECORATE);
  const uint32_t *chain = find(SN_SPV_ACCESS_CHAIN);
  CHECK(decoration && chain && decoration[1] == chain[2] &&
        decoration[2] == SN_DecorationNonUniform);
}

TEST(shared_memory_is_zeroed_by_a_null_constant) {
  static const char *const types[] = {"u32", "bool", "f32x2"};
  static const char *const zeros[] = {"0u", "false", "f32x2(0.0)"};
  for (size_t i = 0; i < SN_COUNT(types); i++) {
    const char *text =
        test_format("%%shared: ptr<Workgroup, %s> = variable Workgroup, %s\n", types[i], zeros[i]);
    sn_test_run(sn_test_parse(text), write_module);
    const uint32_t *null = find(SN_SPV_CONSTANT_NULL);
    CHECK(null && null[1] == find(SN_SPV_TYPE_POINTER)[3]);
    CHECK_EQ(find(SN_SPV_VARIABLE)[4], null[2]);
  }
}

#define NAMES_A_FUNCTION                                                                           \
  "%set = ext_inst_import \"NonSemantic.Reflection\"\n"                                            \
  "%kernel: void = ext_inst %set, 1, %f\n"

TEST(what_names_a_function_follows_the_functions) {
  sn_test_run(sn_test_parse(NAMES_A_FUNCTION "%argument: void = ext_inst %set, 2, %kernel\n"
                                             "function %f() { return }\n"),
              write_module);
  CHECK(find(SN_SPV_EXT_INST) == find(SN_SPV_FUNCTION_END) + 1);
}

TEST(a_function_cannot_use_what_follows_it) {
  struct sn_module *m =
      sn_test_parse(NAMES_A_FUNCTION "function %f() { %use: void = ext_inst %set, 2, %kernel }\n");
  CHECK_CONTAINS(sn_test_failure(m, write_module, SINTER_ERROR_UNSUPPORTED), "names a function");
}

TEST(a_swizzle_of_another_functions_value_is_refused) {
  struct sn_module *m = sn_test_parse("function %f(%a: f32x2) {\n"
                                      "  $sum = fadd %a, %a\n"
                                      "  %x = fnegate $sum.x\n"
                                      "}\n"
                                      "function %g(%b: f32x2) { $user = fnegate %b.y }\n");
  sn_set_src(m, sn_test_named(m, "user"), 0, sn_component(m, sn_whole(sn_test_named(m, "sum")), 1));
  CHECK_CONTAINS(sn_test_failure(m, write_module, SINTER_ERROR_INPUT), "does not reach");
}
