// The kinds of document that a report can show. To add one, give it a row in kinds.c and a script
// in page/ that calls defineView with its format.
#ifndef BENCH_REPORT_HTML_KINDS_H
#define BENCH_REPORT_HTML_KINDS_H

#include "bench/support/json.h"
#include "bench/support/memory.h"

struct html_kind {
  const char *format;
  int version; // the newest that the view understands
  // Whether a document from a file has the shape that the view relies on.
  bool (*check)(const json_t *document, struct error *error);
  // A new document with what the view needs, if that is much less than the whole; may be null.
  json_t *(*condense)(const json_t *document);
  // Appends the gist as markup, for viewers that run no script.
  void (*summarise)(struct bytes *page, const json_t *document);
};

// In the order of the page's tabs. The last row has no format.
extern const struct html_kind html_kinds[];

// Null for a document that no report shows.
const struct html_kind *html_kind_of(const json_t *document);

#endif
