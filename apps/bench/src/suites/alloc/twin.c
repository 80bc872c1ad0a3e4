// The workloads of workloads.ts, on the system's malloc or, with -DMIMALLOC, on mimalloc.
// Usage: twin KIND SLOTS MIN_BYTES MAX_BYTES STEPS ROUNDS THREADS SPINS REPEATS
// Prints the seconds and the checksum of each repeat.
#define _GNU_SOURCE
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifdef MIMALLOC
#include <mimalloc.h>
#define ALLOC mi_malloc
#define FREE mi_free
#else
#define ALLOC malloc
#define FREE free
#endif

enum { MAX_THREADS = 64, PAGE_BYTES = 4096, SCATTER = 7919 };

typedef struct {
  const char* kind;
  int slots, min_bytes, max_bytes, steps, rounds, threads, spins, repeats;
} Workload;

static Workload load;
static uint32_t** slots;
static _Alignas(64) atomic_int arrived;
static _Alignas(64) atomic_int generation;
static _Alignas(64) atomic_int sleepers;
static _Alignas(64) atomic_uint checksum;

static void barrier(void) {
  int seen = generation;
  if (arrived++ == load.threads - 1) {
    arrived = 0;
    generation++;
    if (sleepers > 0) syscall(SYS_futex, &generation, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
    return;
  }
  for (int spin = 0; generation == seen; spin++) {
    if (spin < load.spins) continue;
    sleepers++;
    syscall(SYS_futex, &generation, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
    sleepers--;
  }
}

static uint32_t xorshift(uint32_t state) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^ (state << 5);
}

static int below(uint32_t bits, int count) { return (int)(bits & 0x7fff) * count >> 15; }

static int uniform_size(uint32_t random, int min_bytes, int max_bytes) {
  return min_bytes + below(random >> 16, max_bytes - min_bytes + 1);
}

static int mixed_size(uint32_t random) {
  int low = 8 << below(random >> 16, 17);
  return low + (int)((random >> 3) & (low - 1));
}

static uint32_t seed(int thread, int round) { return (uint32_t)(thread * 65536 + round + 2) * 0x9e3779b1U; }

static uint32_t** slot_set(int index) { return slots + (size_t)index * load.slots; }

static void fill(uint32_t** set, uint32_t random) {
  const Workload local = load;
  for (int slot = 0; slot < local.slots; slot++) {
    random = xorshift(random);
    uint32_t* block = ALLOC(uniform_size(random, local.min_bytes, local.max_bytes));
    *block = random;
    set[slot] = block;
  }
}

static uint32_t empty(uint32_t** set, int stride) {
  const int count = load.slots;
  uint32_t sum = 0;
  for (int left = count, slot = 0; left > 0; left--) {
    sum += *set[slot];
    FREE(set[slot]);
    slot += stride;
    if (slot >= count) slot -= count;
  }
  return sum;
}

static void replace(uint32_t** set, uint32_t random) {
  const Workload local = load;
  const int mixed = strcmp(local.kind, "mixed") == 0;
  for (int left = local.steps; left > 0; left--) {
    random = xorshift(random);
    int slot = below(random, local.slots);
    FREE(set[slot]);
    uint32_t* block =
        ALLOC(mixed ? mixed_size(random) : uniform_size(random, local.min_bytes, local.max_bytes));
    *block = random;
    set[slot] = block;
  }
}

static uint32_t churn(int thread) {
  fill(slot_set(thread), seed(thread, -1));
  for (int round = 0; round < load.rounds; round++) {
    replace(slot_set((thread + round) % load.threads), seed(thread, round));
    barrier();
  }
  return empty(slot_set(thread), 1);
}

static uint32_t handoff(int thread) {
  uint32_t sum = 0;
  for (int round = 0; round <= load.rounds; round++) {
    int filling = (thread & ~1) + (round & 1);
    if (thread % 2 == 0 && round < load.rounds) fill(slot_set(filling), seed(thread, round));
    if ((thread % 2 == 1 || load.threads == 1) && round > 0) sum += empty(slot_set(filling ^ 1), 1);
    barrier();
  }
  return sum;
}

static uint32_t grow(int thread) {
  uint32_t sum = 0;
  for (int round = 0; round < load.rounds; round++) {
    fill(slot_set(thread), seed(thread, round));
    sum += empty(slot_set(thread), SCATTER % load.slots);
  }
  return sum;
}

static uint32_t run_workload(int thread) {
  if (strcmp(load.kind, "handoff") == 0) return handoff(thread);
  return strcmp(load.kind, "grow") == 0 ? grow(thread) : churn(thread);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void* run_thread(void* number) {
  int thread = *(int*)number;
  for (int repeat = 0; repeat < load.repeats; repeat++) {
    barrier();
    double start = now();
    checksum += run_workload(thread);
    barrier();
    if (thread == 0) printf("%.9f %d\n", now() - start, (int32_t)atomic_exchange(&checksum, 0));
  }
  return NULL;
}

int main(int argc, char** argv) {
  int* fields[] = {&load.slots,  &load.min_bytes, &load.max_bytes, &load.steps,
                   &load.rounds, &load.threads,   &load.spins,     &load.repeats};
  if (argc != 10) return 2;
  load.kind = argv[1];
  for (int field = 0; field < 8; field++) *fields[field] = (int)strtol(argv[field + 2], NULL, 10);
  if (load.threads > MAX_THREADS) return 2;
  if (posix_memalign((void**)&slots, PAGE_BYTES, sizeof *slots * (load.threads + 1) * load.slots) != 0)
    return 1;

  pthread_t threads[MAX_THREADS];
  int numbers[MAX_THREADS];
  const int count = load.threads;
  for (int thread = 0; thread < count; thread++) {
    numbers[thread] = thread;
    if (pthread_create(&threads[thread], NULL, run_thread, &numbers[thread]) != 0) return 1;
  }
  for (int thread = 0; thread < count; thread++) pthread_join(threads[thread], NULL);
  return 0;
}
