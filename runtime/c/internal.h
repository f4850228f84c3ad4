/* What the runtime's files share. Each includes this first. */
#ifndef MEW_INTERNAL_H
#define MEW_INTERNAL_H

#define _GNU_SOURCE
#include "mew.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* threads.c. Locks are taken only once there is a second thread. */
extern bool mew_has_threads;
/* Called before any other thread can run Mew. */
void mew_expect_threads(void);
/* Its holder may take it again. */
void mew_init_lock(pthread_mutex_t *lock);

/* guests.c */
extern MEW_PER_THREAD bool mew_is_guest_away;
/* On a thread that C has started, and that is not running Mew already. */
void mew_run_as_guest(void (*run)(void *), void *argument);

/* callbacks.c */
/* Leaves those of a thread that ends to others. */
void mew_spare_callbacks(void);

/* start.c */
/* Keeps `signal` from interrupting our handlers. */
void mew_hold_back_in_handlers(int signal);

/* stack.c */
extern MEW_PER_THREAD char *mew_stack_top;
/* False if there is no memory for one. */
bool mew_make_stack(void);
void mew_release_stack(void);
__attribute__((visibility("hidden"))) void mew_call_on_stack(void *argument, void (*run)(void *), char *top);
/* `run` never returns, so this does only if there is no memory for a stack. */
void mew_run_on_own_stack(void (*run)(void *));
/* For a fault at `address`: false if it is not the stack's end. If it is, this makes room or reports an overflow. */
bool mew_mend_stack(const void *address);
/* Called at each collection, with the bytes allocated since the last. */
void mew_check_descent(size_t allocated);

/* failure.c */
MEW_FAILURE void mew_fail_out_of_memory(void);
MEW_FAILURE void mew_fail_stack_overflow(void);

/* input.c */
typedef struct {
    int descriptor;
    bool has_met_feed;
    mew_buffer read;
    size_t taken; /* How much of `read` has been given out. */
} mew_reader;
mew_any mew_new_reader(int descriptor);

/* memory.c. The collector reads no static data but these roots. */
enum { MEW_GROWING_TEXTS = 4 };
extern struct mew_roots {
    mew_reader input;
    mew_any process_value;
} mew_roots;
extern MEW_PER_THREAD struct mew_own_roots {
    mew_buffer growing[MEW_GROWING_TEXTS];
    mew_any queue;
} mew_own_roots;
/* Called before the first thread starts. */
void mew_share_collector(void);
extern int mew_stopping_signal; /* With which a collection stops the other threads. */
/* Called by a new thread, on its own stack. */
void mew_join_collector(void);
/* Until the thread joins again, it is not stopped and its stack is not read. Its own roots still count. */
void mew_leave_collector(void);
/* Called by a thread that has left, before it ends. */
void mew_forget_thread(void);
/* Runs a wait that touches no pointer. Collections need not disturb the thread meanwhile. */
void mew_rest(void *(*wait)(void *), void *argument);
extern _Atomic bool mew_is_stopping_threads;
/* Makes room for `more` bytes, at least doubling. Strings that view the old bytes stay valid. */
void mew_buffer_grow(mew_buffer *buffer, size_t more);

/* numbers.c. Each writes at most MEW_NUMBER_SIZE bytes and gives their end. */
enum { MEW_NUMBER_SIZE = 32 };
char *mew_put_u64(char *to, uint64_t number);
char *mew_put_i64(char *to, int64_t number);
char *mew_put_f32(char *to, float number);
char *mew_put_f64(char *to, double number);

/* utf8.c */
enum { MEW_REPLACEMENT = 0xFFFD };
char *mew_put_char(char *to, mew_char c);
/* A string of its own with each invalid part replaced. */
mew_string mew_decode(const char *bytes, size_t size);
mew_string mew_decode_c_string(const char *text);

/* output.c */
void mew_open_output(void);
/* Called before the first thread starts. */
void mew_share_output(void);
/* Called at an ending. Any other thread that then prints, saves or ends waits for ever. */
void mew_stop_other_output(void);
void mew_write_pieces(const mew_string *pieces, size_t count);
void mew_flush(void);
void mew_flush_before_c(void);
mew_any mew_new_writer(int descriptor);
/* At an ending, writes what the open files have buffered, and says whether all is well with them. */
bool mew_save_files(void);
/* Ends the process by `signal`, once all output is written or a second has passed. Safe in a signal handler. */
void mew_flush_and_raise(int signal);
/* Ends the process by a signal that came while an ending was writing, if any. */
void mew_obey_signal(void);
/* These two carry on after interruptions and wait on descriptors that do not block. */
bool mew_write_all(int descriptor, const char *bytes, size_t size);
ssize_t mew_read_some(int descriptor, char *bytes, size_t size);

/* files.c */
enum { MEW_UNKNOWN_HOST = -1 }; /* As an `errno`. */
/* Keeps `errno` for mew_last_error unless `succeeded`, which it gives back. */
bool mew_record(bool succeeded);

/* Most strings are short, and for them a call to memcpy costs more than the copy. Gives the end of the copy. */
MEW_INLINE char *mew_put_text(char *to, mew_string text) {
    const char *from = text.bytes;
    size_t size = text.size;
    if (size > 16) {
        memcpy(to, from, size);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size > 0) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
    return to + size;
}

MEW_INLINE mew_string mew_text_or_empty(mew_string text) { return text.bytes ? text : MEW_TEXT(""); }

MEW_INLINE int32_t mew_hash_bits(uint64_t bits) { return (int32_t)((bits * 0x9E3779B97F4A7C15u) >> 32); }

MEW_INLINE char *mew_allocate_text(size_t size) {
    if (size > INT32_MAX) mew_fail_out_of_memory();
    return mew_allocate(size ? size : 1, MEW_PLAIN);
}

#endif
