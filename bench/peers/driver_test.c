// The table of a driver's figures, as people save it.
#include "bench/peers/driver.h"

#include <stdlib.h>
#include <string.h>

#include "tools/testing/test.h"

// The figures as JSON, or the error.
static const char *read_table_for(const char *target, const char *text) {
  const char *path = test_format("%s/peers.csv", test_temp_dir());
  test_write_file(path, text, strlen(text));
  struct driver driver = {0};
  struct error error;
  bool opened = driver_open(&driver, target, path, &error);
  char *json = json_dumps(driver.figures, JSON_COMPACT);
  const char *result = test_format("%s", opened ? json : error.text);
  free(json);
  driver_close(&driver);
  return result;
}

static const char *read_table(const char *text) {
  return read_table_for("a6xx", text);
}

TEST(each_target_has_its_own_columns) {
  const char *table =
      "module,turnip_inst,turnip_time,v3dv_inst,v3dv_time\na,19,0.5,44,2\nb,7,1,,\n";
  CHECK_STR(read_table_for("v3d", table), "{\"a\":{\"instructions\":44.0,\"time\":2.0}}");
  CHECK_CONTAINS(read_table_for("vc5", table), "choose spirv, a6xx or v3d");
}

TEST(columns_are_found_by_name_and_blank_figures_are_left_out) {
  CHECK_STR(read_table("\xef\xbb\xbfTurnip_Time,x,Module,turnip_inst\r\n\r\n"
                       "0.5,,\"a, b.spv\",19\r\n,7,refused.spv,"),
            "{\"a, b.spv\":{\"instructions\":19.0,\"time\":0.5}}");
}

TEST(a_wrong_table_is_refused_with_its_cause) {
  CHECK_CONTAINS(read_table("module;turnip_inst;turnip_time\n"),
                 "peers.csv: the first row has no column module");
  CHECK_CONTAINS(read_table("module,turnip_inst,turnip_time\na,19,fast\n"),
                 "row 2: turnip_time is not a positive number");
  CHECK_CONTAINS(read_table("module,turnip_inst,turnip_time\n,19,1\n"),
                 "row 2: it names no module");
  CHECK_CONTAINS(read_table(""), "no figures of Turnip");
}
