/* Preloaded, it steps every process's wall clock by STEP_S once the steady clock passes AT_S.
   Deadlines are turned back into true time, as the kernel's own clock has not moved. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <time.h>

#define REAL(name) ({ static void *found; \
  (__typeof__(&name))(found ? found : (found = dlsym(RTLD_NEXT, #name))); })
#define TRUE_TIME(at) (&(struct timespec){(at)->tv_sec - step(), (at)->tv_nsec})

static long step(void) {
  struct timespec steady;
  REAL(clock_gettime)(CLOCK_MONOTONIC, &steady);
  return steady.tv_sec >= AT_S ? STEP_S : 0;
}

int clock_gettime(clockid_t clock, struct timespec *now) {
  int status = REAL(clock_gettime)(clock, now);
  if (clock == CLOCK_REALTIME) now->tv_sec += step();
  return status;
}

int gettimeofday(struct timeval *now, void *zone) {
  struct timespec exact;
  clock_gettime(CLOCK_REALTIME, &exact);
  *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
  return 0;
}

int sem_timedwait(sem_t *semaphore, const struct timespec *at) {
  return REAL(sem_timedwait)(semaphore, TRUE_TIME(at));
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *at) {
  return REAL(pthread_mutex_timedlock)(mutex, TRUE_TIME(at));
}

int pthread_cond_timedwait(pthread_cond_t *event, pthread_mutex_t *mutex, const struct timespec *at) {
  int steady = at->tv_sec < 1000000000;
  return REAL(pthread_cond_timedwait)(event, mutex, steady ? at : TRUE_TIME(at));
}
