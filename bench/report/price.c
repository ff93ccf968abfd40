// Prints each struct's price, then the prediction for all of them beside what was measured.
#include "bench/report/price.h"

#include <stdlib.h>

#include "bench/compare/change.h"

static void add_rise(struct table *table, const json_t *forecast, const char *key) {
  json_t *change = change_create("", get_integer(forecast, "base"), get_integer(forecast, key));
  table_cell(table, bytes_label(get_number(forecast, key)).text);
  table_cell(table, change_bytes_label(change).text);
  json_decref(change);
}

static void add_forecast(struct table *table, const char *name, const json_t *forecast) {
  table_cell(table, name);
  table_cell(table, bytes_label(get_number(forecast, "base")).text);
  add_rise(table, forecast, "predicted");
  if (!json_object_get(forecast, "measured"))
    return;
  add_rise(table, forecast, "measured");
  double rise = get_number(forecast, "measured") - get_number(forecast, "base");
  double miss = get_number(forecast, "predicted") - get_number(forecast, "measured");
  char *text = format_string("%+.1f%%", rise != 0 ? 100 * miss / rise : 0);
  table_cell(table, miss == 0 ? "exact" : rise != 0 ? text : "-");
  free(text);
}

void report_prices(const struct page *page, const json_t *document) {
  const json_t *prediction = json_object_get(document, "peak_prediction");
  if (*get_text(document, "price_error"))
    page_heading(page, "No price: %s", get_text(document, "price_error"));
  if (!prediction)
    return;
  page_heading(page, "Price on %s",
               plural_label((size_t)get_integer(prediction, "shaders"), "shader").text);
  FOR_EACH (price, json_object_get(document, "prices"))
    page_line(page, "%s (%s nodes)", get_text(price, "text"),
              count_label(get_integer(price, "nodes")).text);
  if (page->markdown)
    fputc('\n', page->out); // or the list would swallow the table
  const json_t *sum = json_object_get(prediction, "sum");
  const json_t *largest = json_object_get(prediction, "largest");
  struct table table = table_create(json_object_get(sum, "measured")
                                        ? "<peak|BASE|predicted|rise|measured|rise|error in rise"
                                        : "<peak|BASE|predicted|rise");
  add_forecast(&table, "all shaders, summed", sum);
  char *name = format_string("largest: %s", get_text(largest, "name"));
  add_forecast(&table, name, largest);
  free(name);
  page_table(page, &table);
  if (has_text(prediction, "nodes", "live"))
    page_line(page, "Neither side counts the dead nodes that its arena holds, so this prices live "
                    "nodes only, and falls short.");
  if (has_text(prediction, "counted_by", "installed"))
    page_line(page, "Neither side was run: the nodes were counted by the installed compiler.");
}
