// The guard on the IR's size: the shipped worker's structs against reports/budgets.json.
#include "bench/layout/budgets.h"

#include "bench/layout/layout.h"
#include "bench/layout/verdict.h"
#include "tools/testing/test.h"

TEST(the_shipped_structs_are_within_their_budgets) {
  struct error error;
  json_t *budgets = budgets_choose(BUDGETS_PATH, NULL, NULL, &error);
  json_t *layouts = budgets ? layouts_read("bench/worker/sinter-worker", NULL, &error) : NULL;
  if (!layouts)
    FAIL("%s", error.text);
  for (size_t i = 0; layout_own_names[i]; i++)
    if (!json_object_get(budgets, layout_own_names[i]))
      FAIL("%s has no budget in " BUDGETS_PATH, layout_own_names[i]);
  const char *name = NULL;
  json_t *budget = NULL;
  json_object_foreach (budgets, name, budget)
    if (!find_row(layouts, name))
      FAIL(BUDGETS_PATH " names %s, which the worker lacks", name);
  json_t *document = json_pack("{s:o}", "structs", layouts);
  if (!structs_judge(document, budgets))
    FAIL("%s. `tools/bench structs --base main` shows the cost; if it is worth it, run "
         "`tools/bench structs --write-budgets " BUDGETS_PATH "`",
         get_text(document, "summary"));
  json_decref(document);
  json_decref(budgets);
}
