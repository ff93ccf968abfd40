// Gives both builds the same configuration and a fixed seed.
#include "bench/clocks/pair.h"

void pair_init(struct pair *pair, const struct clock_side sides[2],
               const struct clock_settings *settings) {
  *pair = (struct pair){
      .lineup = {pair->sides, 2, settings->timeout_seconds, settings->budget_seconds, .seed = 1},
      .argv = {{sides[0].worker}, {sides[1].worker}},
      .configuration = must(json_pack("{s:b}", "optimise", settings->optimise)),
  };
  set_text(pair->configuration, "target", settings->target);
  if (settings->passes)
    set_text(pair->configuration, "passes", settings->passes);
  for (size_t i = 0; i < 2; i++)
    pair->sides[i] = (struct side){.argv = pair->argv[i], .configuration = pair->configuration};
}

void pair_free(struct pair *pair) {
  json_decref(pair->configuration);
}
