// The price of struct changes, as a section of a report.
#ifndef BENCH_REPORT_PRICE_H
#define BENCH_REPORT_PRICE_H

#include "bench/support/json.h"
#include "bench/support/page.h"

// Prints what price_add gave `document`, or its "price_error", or nothing.
void report_prices(const struct page *page, const json_t *document);

#endif
