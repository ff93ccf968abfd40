// Which modules the cold figure takes.
#include "bench/peers/cold.h"

#include "tools/testing/test.h"

TEST(leaves_out_small_modules_and_the_peers_outliers) {
  // Body instructions and the peer's time for a byte. The median of the latter is 10.
  static const int modules[][2] = {{199, 10}, {200, 10}, {500, 30}, {500, 31}, {500, 1}};
  json_t *records = json_array();
  for (size_t i = 0; i < COUNT_OF(modules); i++)
    json_array_append_new(records, json_pack("{s:s, s:i, s:i, s:i}", "status", "ok",
                                             "body_instructions", modules[i][0], "input_bytes", 100,
                                             "peer_ns", 100 * modules[i][1]));
  json_array_append_new(records,
                        json_pack("{s:s, s:i}", "status", "refused", "body_instructions", 500));
  cold_choose(records);
  char chosen[COUNT_OF(modules) + 2] = "";
  FOR_EACH (record, records)
    chosen[record_index] = get_flag(record, "cold") ? 'y' : '-';
  json_decref(records);
  CHECK_STR(chosen, "-yy-y-");
}
