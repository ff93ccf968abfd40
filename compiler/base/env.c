#include "compiler/base/env.h"

#include <stdarg.h>
#include <stdio.h>

bool sn_env_init(struct sn_env *env) {
  *env = (struct sn_env){0};
  if (sn_arena_init(&env->scratch, env) && sn_arena_init(&env->output, env))
    return true;
  sn_env_finish(env);
  return false;
}

void sn_env_finish(struct sn_env *env) {
  sn_arena_finish(&env->scratch);
  sn_arena_finish(&env->output);
}

sinter_status sn_try(struct sn_env *env, void (*body)(void *), void *argument) {
  jmp_buf handler;
  jmp_buf *outer = env->handler;
  env->handler = &handler;
  if (setjmp(handler) == 0) {
    body(argument);
    env->status = SINTER_OK;
    env->message[0] = '\0';
  }
  env->handler = outer;
  return env->status;
}

void sn_fail(struct sn_env *env, sinter_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(env->message, sizeof env->message, format, arguments);
  va_end(arguments);
  // Messages quote names from the input, and must stay one harmless line.
  for (char *c = env->message; *c; c++) {
    if ((unsigned char)*c < ' ' || *c == 0x7f)
      *c = '?';
  }
  env->status = status;
  longjmp(*env->handler, 1);
}

void sn_fail_within(struct sn_env *env, const char *where) {
  char cause[sizeof env->message];
  memcpy(cause, env->message, sizeof cause);
  sn_fail(env, env->status, "%s: %s", where, cause);
}
