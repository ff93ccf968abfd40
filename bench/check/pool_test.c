#include "bench/check/pool.h"

#include <signal.h>
#include <unistd.h>

#include "tools/testing/test.h"

enum { INPUTS = 6, CRASHES = 1, HANGS = 3 };

struct inbox {
  struct check_report reports[INPUTS];
  size_t count;
};

static void misbehave(void *user, struct checker *checker, size_t index,
                      struct check_report *report) {
  (void)user;
  *checker->activity = (struct activity){"in the pass unroll"};
  if (index == CRASHES)
    (void)raise(SIGKILL);
  if (index == HANGS)
    pause();
  *report = (struct check_report){.verdict = VERDICT_PASS, .compared = {(uint32_t)index}};
}

static void receive(void *user, size_t index, const struct check_report *report) {
  struct inbox *inbox = user;
  CHECK_EQ(index, inbox->count);
  inbox->reports[inbox->count++] = *report;
}

TEST(a_crash_or_a_hang_costs_one_input_and_reports_come_in_order) {
  struct inbox inbox = {0};
  struct check_settings settings = {.target = "spirv"};
  struct pool_job job = {&settings, INPUTS, 2, 2, &inbox, misbehave, receive};
  struct error error;
  CHECK(pool_run(&job, &error));
  CHECK_EQ(inbox.count, INPUTS);
  CHECK_STR(inbox.reports[CRASHES].text.text, "the check crashed (Killed), in the pass unroll");
  CHECK_STR(inbox.reports[HANGS].text.text,
            "the check took more than 2 seconds, in the pass unroll");
  for (size_t i = 0; i < INPUTS; i++) {
    bool lost = i == CRASHES || i == HANGS;
    CHECK_EQ(inbox.reports[i].verdict, lost ? VERDICT_FAIL : VERDICT_PASS);
    CHECK_EQ(inbox.reports[i].compared[0], lost ? 0 : i);
  }
}
