/* Threads that C has started, while they call back.
 *
 * Such a guest gets a stack like any other thread's, and keeps it until it ends. The collector stops it only during a
 * visit, since its own code may block signals, or may not expect them. */
#include "internal.h"

#include <signal.h>

MEW_PER_THREAD bool mew_is_guest_away;

typedef struct {
    void (*run)(void *);
    void *argument;
} guest_visit;

static pthread_key_t guest_key;

static void part_with_guest(void *unused) {
    (void)unused;
    mew_spare_callbacks();
    mew_forget_thread();
    mew_release_stack();
    mew_is_guest_away = false;
}

static void make_guest_key(void) { pthread_key_create(&guest_key, part_with_guest); }

static void visit(void *given) {
    guest_visit *self = given;
    mew_join_collector();
    mew_is_guest_away = false;
    self->run(self->argument);
    mew_is_guest_away = true;
    mew_leave_collector();
}

void mew_run_as_guest(void (*run)(void *), void *argument) {
    if (!mew_stack_top) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, make_guest_key);
        if (!mew_make_stack()) mew_fail_out_of_memory();
        pthread_setspecific(guest_key, mew_stack_top);
    }
    sigset_t needed, blocked;
    sigemptyset(&needed);
    sigaddset(&needed, mew_stopping_signal);
    sigaddset(&needed, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &needed, &blocked);
    mew_call_on_stack(&(guest_visit){run, argument}, visit, mew_stack_top);
    if (sigismember(&blocked, mew_stopping_signal) || sigismember(&blocked, SIGSEGV))
        pthread_sigmask(SIG_SETMASK, &blocked, NULL);
}
