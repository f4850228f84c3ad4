/* Threads and monitors. A thread lasts until the program ends. */
#include "internal.h"

#include <sched.h>
#include <semaphore.h>

/* A thread leaves the stack that it was given at once, but its own variables stay there. */
enum { FIRST_STACK_SIZE = 2 << 20 };

bool mew_has_threads;

void mew_init_lock(pthread_mutex_t *lock) {
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(lock, &kind);
}

int32_t mew_core_count(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int32_t)count : 1;
}

/* It lies on the launcher's stack, which keeps the action alive until the collector knows the new thread. */
typedef struct {
    mew_function action;
    sem_t has_answered;
    bool is_running;
} launch;

static MEW_PER_THREAD launch *own_launch;

static void call(mew_function action) { ((void (*)(void *))action.code)(action.captures); }

static void run_launched(void *unused) {
    (void)unused;
    mew_join_collector();
    mew_function action = own_launch->action;
    own_launch->is_running = true;
    sem_post(&own_launch->has_answered);
    call(action);
    abort();
}

static void *begin_thread(void *given) {
    own_launch = given;
    mew_run_on_own_stack(run_launched);
    sem_post(&own_launch->has_answered);
    return NULL;
}

void mew_expect_threads(void) {
    if (mew_has_threads) return;
    mew_share_collector();
    mew_hold_back_in_handlers(mew_stopping_signal);
    mew_share_output();
    mew_has_threads = true;
}

bool mew_thread_launch(mew_function action) {
    mew_expect_threads();
    launch self = {.action = action};
    sem_init(&self.has_answered, 0, 0);
    pthread_attr_t settings;
    pthread_attr_init(&settings);
    pthread_attr_setstacksize(&settings, FIRST_STACK_SIZE);
    pthread_attr_setdetachstate(&settings, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    if (pthread_create(&thread, &settings, begin_thread, &self) == 0)
        while (sem_wait(&self.has_answered) != 0) continue;
    pthread_attr_destroy(&settings);
    return self.is_running;
}

/* Here nothing can catch a failure. */
mew_any mew_contain(mew_function action) {
    call(action);
    return (mew_any){0};
}

mew_any mew_catch_failure(mew_function action) { return mew_contain(action); }

void mew_fail_again(mew_any failure) {
    (void)failure;
    abort();
}

mew_any mew_process_value(mew_any offered) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!mew_roots.process_value.object) mew_roots.process_value = offered;
    mew_any kept = mew_roots.process_value;
    pthread_mutex_unlock(&lock);
    return kept;
}

MEW_PER_THREAD mew_any mew_own_queue;

void mew_set_thread_queue(mew_any queue) { mew_own_roots.queue = mew_own_queue = queue; }

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t woken;
} mew_monitor;

mew_any mew_monitor_new(void) {
    mew_monitor *self = mew_allocate(sizeof *self, MEW_PLAIN);
    mew_init_lock(&self->lock);
    pthread_cond_init(&self->woken, NULL);
    return (mew_any){.object = self};
}

void mew_monitor_enter(mew_any monitor) { pthread_mutex_lock(&((mew_monitor *)monitor.object)->lock); }

void mew_monitor_leave(mew_any monitor) { pthread_mutex_unlock(&((mew_monitor *)monitor.object)->lock); }

static void *await_waking(void *monitor) {
    mew_monitor *self = monitor;
    pthread_cond_wait(&self->woken, &self->lock);
    return NULL;
}

void mew_monitor_wait(mew_any monitor) { mew_rest(await_waking, monitor.object); }

void mew_monitor_wake(mew_any monitor) { pthread_cond_signal(&((mew_monitor *)monitor.object)->woken); }
