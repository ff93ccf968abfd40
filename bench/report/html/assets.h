// The style sheet and the script in page/, which embed.sh turns into strings at build time.
#ifndef BENCH_REPORT_HTML_ASSETS_H
#define BENCH_REPORT_HTML_ASSETS_H

extern const unsigned char html_style[];
extern const unsigned char html_script[];

#endif
