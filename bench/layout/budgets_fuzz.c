// Fuzzes the budgets file: it is refused with a message, or each budget is a whole number of bytes.
#include "bench/layout/budgets.h"
#include "tools/fuzzing/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct error error = {0};
  json_t *budgets = budgets_choose(fuzz_file(data, size), NULL, NULL, &error);
  if (!budgets && !error.text[0])
    fuzz_fail("a refusal has no message");
  const char *name = NULL;
  json_t *bytes = NULL;
  json_object_foreach (budgets, name, bytes)
    if (!json_is_integer(bytes) || !budgets_allow(budgets, name, 0) ||
        budgets_allow(budgets, name, json_integer_value(bytes) + 1))
      fuzz_fail("a budget does not hold as it reads");
  json_decref(budgets);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return fuzz_mutate_json(data, size, max_size, seed);
}
