// Redraws one terminal line in place.
#include "bench/support/progress.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "bench/support/text.h"

enum { BAR_WIDTH = 24 };

static bool can_redraw(FILE *terminal) {
  const char *kind = getenv("TERM");
  return isatty(fileno(terminal)) && !(kind && strcmp(kind, "dumb") == 0);
}

void progress_show(FILE *terminal, size_t done, size_t total, const char *step) {
  if (!can_redraw(terminal))
    return;
  char bar[BAR_WIDTH + 1] = "";
  for (size_t i = 0; i < BAR_WIDTH; i++)
    bar[i] = i * total < done * BAR_WIDTH ? '#' : '.';
  char head[80];
  size_t used = (size_t)snprintf(head, sizeof head, "[%s] %zu/%zu ", bar, done, total);

  // A line that wraps cannot be redrawn, so the step's name loses its start.
  struct winsize window = {0};
  ioctl(fileno(terminal), TIOCGWINSZ, &window);
  size_t columns = window.ws_col ? window.ws_col : 80;
  while (*step && (used + text_width(step) >= columns || (*step & 0xc0) == 0x80))
    step++;
  fprintf(terminal, "\r%.*s%s\033[K", (int)columns - 1, head, step);
  fflush(terminal);
}

void progress_clear(FILE *terminal) {
  if (can_redraw(terminal)) {
    fputs("\r\033[K", terminal);
    fflush(terminal);
  }
}
