// With one thread, each input prints as it goes. With more, threads take inputs in order and keep
// what each prints in memory; whoever finishes the oldest unprinted input prints all that is ready.
// No thread runs more than WINDOW inputs past that one, so one slow module cannot fill the memory.
#include "compiler/cli/batch.h"

#include <pthread.h>
#include <stdlib.h>

#include "compiler/cli/address_space.h"

enum { WINDOW = 1024 };

// What one input printed.
struct transcript {
  bool is_ready;
  char *results;
  char *messages;
  size_t results_size;
  size_t messages_size;
};

struct queue {
  pthread_mutex_t lock; // guards every other field, and the standard streams
  pthread_cond_t window_moved;
  size_t taken;   // inputs handed out
  size_t printed; // inputs printed
  enum exit_status status;
  struct transcript window[WINDOW]; // input i is at i % WINDOW
};

struct thread {
  pthread_t id;
  struct queue *queue;
  struct worker worker;
};

// A stream in memory fails only when memory runs out.
static void close_memory_stream(FILE *stream) {
  bool failed = ferror(stream);
  if (fclose(stream) != 0 || failed)
    or_exit(NULL);
}

static enum exit_status transcribe(struct worker *worker, size_t input, struct transcript *into) {
  FILE *results = or_exit(open_memstream(&into->results, &into->results_size));
  FILE *messages = or_exit(open_memstream(&into->messages, &into->messages_size));
  enum exit_status status = worker_compile(worker, input, results, messages);
  close_memory_stream(results);
  close_memory_stream(messages);
  into->is_ready = true;
  return status;
}

static void print_ready(struct queue *queue) {
  for (; queue->window[queue->printed % WINDOW].is_ready; queue->printed++) {
    struct transcript *next = &queue->window[queue->printed % WINDOW];
    if (next->messages_size) {
      fflush(stdout);
      fwrite(next->messages, 1, next->messages_size, stderr);
    }
    fwrite(next->results, 1, next->results_size, stdout);
    free(next->results);
    free(next->messages);
    next->is_ready = false;
  }
  pthread_cond_broadcast(&queue->window_moved);
}

static void drain(struct queue *queue, struct worker *worker) {
  pthread_mutex_lock(&queue->lock);
  while (queue->taken < worker->command->input_count) {
    if (queue->taken - queue->printed == WINDOW) {
      pthread_cond_wait(&queue->window_moved, &queue->lock);
      continue;
    }
    size_t input = queue->taken++;
    pthread_mutex_unlock(&queue->lock);
    struct transcript transcript;
    enum exit_status status = transcribe(worker, input, &transcript);
    pthread_mutex_lock(&queue->lock);
    queue->status = worse_status(queue->status, status);
    queue->window[input % WINDOW] = transcript;
    print_ready(queue);
  }
  pthread_mutex_unlock(&queue->lock);
}

static void *run_thread(void *argument) {
  struct thread *thread = argument;
  drain(thread->queue, &thread->worker);
  return NULL;
}

static bool start_thread(struct thread *thread, struct queue *queue, const struct worker *model) {
  thread->queue = queue;
  if (!worker_init(&thread->worker, model->command, model->destination))
    return false;
  if (pthread_create(&thread->id, NULL, run_thread, thread) == 0)
    return true;
  worker_free(&thread->worker);
  return false;
}

static enum exit_status compile_in_parallel(struct worker *first, size_t extra_threads) {
  struct queue queue = {.lock = PTHREAD_MUTEX_INITIALIZER,
                        .window_moved = PTHREAD_COND_INITIALIZER};
  struct thread *threads = or_exit(calloc(extra_threads, sizeof *threads));
  // If the system grants fewer threads than were asked for, those do all the work.
  size_t started = 0;
  while (started < extra_threads && start_thread(&threads[started], &queue, first))
    started++;
  drain(&queue, first);
  for (size_t i = 0; i < started; i++) {
    pthread_join(threads[i].id, NULL);
    pass_table_merge(&first->passes, &threads[i].worker.passes);
    worker_free(&threads[i].worker);
  }
  free(threads);
  return queue.status;
}

enum exit_status batch_compile(struct worker *first) {
  size_t inputs = first->command->input_count;
  size_t threads = first->command->threads < inputs ? first->command->threads : inputs;
  if (threads > 1)
    threads = address_space_share(threads);
  if (threads > 1)
    return compile_in_parallel(first, threads - 1);
  enum exit_status status = STATUS_FINE;
  for (size_t i = 0; i < inputs; i++)
    status = worse_status(status, worker_compile(first, i, stdout, stderr));
  return status;
}
