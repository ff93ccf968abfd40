// Appends to a page. Only `markup_raw` can start an element.
#ifndef BENCH_REPORT_HTML_MARKUP_H
#define BENCH_REPORT_HTML_MARKUP_H

#include "bench/support/json.h"
#include "bench/support/memory.h"

void markup_raw(struct bytes *page, const char *markup);

// <tag>text</tag>, whatever the text holds.
void markup_element(struct bytes *page, const char *tag, const char *text);

// JSON that is safe as the content of a script element.
void markup_json(struct bytes *page, const json_t *value);

// The source expression with which a Content-Security-Policy admits this inline script or style.
void markup_digest(struct bytes *page, const char *content);

#endif
