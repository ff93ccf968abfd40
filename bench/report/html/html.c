// Assembles the page: a summary in plain markup, the documents as data, and the script that
// replaces the one with views of the other. Views are drawn on demand, so a page opens as quickly
// with thousands of shaders as with ten.
#include "bench/report/html/html.h"

#include "bench/compare/code.h"
#include "bench/report/html/assets.h"
#include "bench/report/html/kinds.h"
#include "bench/report/html/markup.h"
#include "bench/support/files.h"

// The policy admits this script and this style and nothing else, and Trusted Types make any attempt
// to parse a string as markup an error.
static void append_head(struct bytes *page) {
  markup_raw(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                   "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; "
                   "script-src ");
  markup_digest(page, (const char *)html_script);
  markup_raw(page, "; style-src ");
  markup_digest(page, (const char *)html_style);
  markup_raw(page, "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<title>Sinter report</title>\n<style>");
  markup_raw(page, (const char *)html_style);
  markup_raw(page, "</style>\n</head>\n");
}

static void append_body(struct bytes *page, const json_t *documents) {
  json_t *data = must(json_array());
  markup_raw(page, "<body>\n<main>\n<h1>Sinter report</h1>\n");
  for (const struct html_kind *kind = html_kinds; kind->format; kind++) {
    FOR_EACH (document, documents) {
      if (html_kind_of(document) != kind)
        continue;
      kind->summarise(page, document);
      json_array_append_new(data,
                            kind->condense ? kind->condense(document) : json_incref(document));
    }
  }
  markup_raw(page, "<p>The charts and tables need JavaScript.</p>\n</main>\n"
                   "<script type=\"application/json\" id=\"documents\" data-wanted=\"");
  for (const char *const *figure = code_wanted_figures; *figure; figure++) {
    markup_raw(page, figure == code_wanted_figures ? "" : " ");
    markup_raw(page, *figure);
  }
  markup_raw(page, "\">");
  markup_json(page, data);
  markup_raw(page, "</script>\n<script type=\"module\">");
  markup_raw(page, (const char *)html_script);
  markup_raw(page, "</script>\n</body>\n</html>\n");
  json_decref(data);
}

bool html_save(const json_t *documents, const char *path, struct error *error) {
  if (!path)
    return true;
  FOR_EACH (document, documents)
    if (!html_kind_of(document))
      return FAIL_WITH(error, "cannot write %s: a report cannot show the format \"%s\"", path,
                       get_text(document, "format"));
  struct bytes page = {0};
  append_head(&page);
  append_body(&page, documents);
  bool saved = file_write(path, page.data, page.size, error);
  bytes_free(&page);
  return saved;
}
