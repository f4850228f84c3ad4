/* Standard output and files that are being written, buffered so that no ending loses or repeats a byte. */
#include "internal.h"

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { GRACE_SECONDS = 1 };

typedef struct sink {
    struct sink *next;
    int descriptor;
    int error; /* Nothing is written after one. */
    pthread_mutex_t lock; /* For sending. That of standard output is also for adding, and for the list of files. */
    atomic_size_t filled;
    char bytes[64 << 10];
} sink;

static sink output;
static sink *open_files;
static MEW_PER_THREAD volatile sig_atomic_t holds; /* How many sinks this thread has taken. */
static atomic_int postponed_signal;
static bool is_terminal;
static bool needs_care; /* It is a terminal, or there are threads. */
static atomic_bool c_has_run;

#define FILLED(sink) atomic_load_explicit(&(sink)->filled, memory_order_acquire)
#define SET_FILLED(sink, size) atomic_store_explicit(&(sink)->filled, size, memory_order_release)

void mew_open_output(void) {
    output.descriptor = STDOUT_FILENO;
    needs_care = is_terminal = isatty(STDOUT_FILENO);
}

void mew_share_output(void) {
    mew_init_lock(&output.lock);
    needs_care = true;
}

/* A thread that ends the program from a signal handler holds up a collection, which may have stopped the holder. */
static void take_for_good(sink *self) {
    holds++;
    while (mew_has_threads) {
        struct timespec until = {.tv_sec = time(NULL) + 1 + GRACE_SECONDS};
        if (pthread_mutex_timedlock(&self->lock, &until) == 0 || mew_is_stopping_threads) return;
    }
}

void mew_stop_other_output(void) {
    take_for_good(&output);
    for (sink *file = open_files; file; file = file->next) take_for_good(file);
}

static bool should_retry(int descriptor, short event) {
    if (errno != EAGAIN) return errno == EINTR;
    poll(&(struct pollfd){.fd = descriptor, .events = event}, 1, -1);
    return true;
}

bool mew_write_all(int descriptor, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, bytes + done, size - done);
        if (written >= 0) done += (size_t)written;
        else if (!should_retry(descriptor, POLLOUT)) return false;
    }
    return true;
}

ssize_t mew_read_some(int descriptor, char *bytes, size_t size) {
    ssize_t count;
    do count = read(descriptor, bytes, size);
    while (count < 0 && should_retry(descriptor, POLLIN));
    return count;
}

/* Writes the buffer and then `more`. */
static void send_on(sink *self, mew_string more) {
    /* We flush before each call to C, so what C has buffered is older than what we have. */
    if (self == &output && c_has_run) fflush(stdout);
    size_t size = FILLED(self);
    SET_FILLED(self, 0);
    if (self->error) return;
    if (!mew_write_all(self->descriptor, self->bytes, size) || !mew_write_all(self->descriptor, more.bytes, more.size))
        self->error = errno;
}

bool mew_save_files(void) {
    bool is_saved = true;
    for (sink *file = open_files; file; file = file->next) {
        send_on(file, MEW_TEXT(""));
        if (file->error) is_saved = false;
    }
    return is_saved;
}

static _Noreturn void die_by(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number);
}

static _Noreturn void save_and_die_by(int number) {
    mew_stop_other_output();
    signal(SIGPIPE, SIG_IGN);
    mew_save_files();
    send_on(&output, MEW_TEXT(""));
    die_by(number);
}

static void take_sink(sink *self) {
    holds++;
    if (mew_has_threads) pthread_mutex_lock(&self->lock);
}

/* A signal cannot tell how far a write has got, so it waits for this. */
static void release_sink(sink *self) {
    if (mew_has_threads) pthread_mutex_unlock(&self->lock);
    if (!--holds && postponed_signal) save_and_die_by(postponed_signal);
}

void mew_obey_signal(void) {
    if (postponed_signal) die_by(postponed_signal);
}

/* A reader has stalled. The files get one more chance, as one of them may be what stalls. */
static void give_up(int alarm_signal) {
    (void)alarm_signal;
    static volatile sig_atomic_t tries;
    if (!tries++) {
        alarm(GRACE_SECONDS);
        mew_save_files();
    }
    die_by(postponed_signal);
}

void mew_flush_and_raise(int signal) {
    if (!atomic_compare_exchange_strong(&postponed_signal, &(int){0}, signal)) return;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up, .sa_flags = SA_ONSTACK | SA_NODEFER}, NULL);
    alarm(GRACE_SECONDS);
    if (!holds) save_and_die_by(signal);
}

static _Noreturn void fail_to_write(int error) {
    if (error == EPIPE) save_and_die_by(postponed_signal ? postponed_signal : SIGPIPE);
    static char reason[200];
    snprintf(reason, sizeof reason, "Standard output could not be written: %s", strerror(error));
    MEW_AT(NULL);
    mew_fail((mew_string){reason, strlen(reason)});
}

static void write_out(sink *self, mew_string more) {
    take_sink(self);
    bool had_failed = self->error;
    send_on(self, more);
    if (self == &output && self->error && !had_failed) fail_to_write(self->error);
    release_sink(self);
}

void mew_flush(void) { write_out(&output, MEW_TEXT("")); }

void mew_flush_before_c(void) {
    if (FILLED(&output)) mew_flush();
    if (!c_has_run) c_has_run = true;
}

MEW_INLINE void add_pieces(sink *self, const mew_string *pieces, size_t count) {
    size_t size = FILLED(self);
    for (size_t i = 0; i < count; i++) {
        if (MEW_RARELY(pieces[i].size > sizeof self->bytes - size)) {
            SET_FILLED(self, size);
            write_out(self, pieces[i]);
            size = 0;
        } else {
            mew_put_text(self->bytes + size, pieces[i]);
            size += pieces[i].size;
        }
    }
    SET_FILLED(self, size);
}

static MEW_APART void write_with_care(const mew_string *pieces, size_t count) {
    take_sink(&output);
    add_pieces(&output, pieces, count);
    if (is_terminal) mew_flush();
    release_sink(&output);
}

void mew_write_pieces(const mew_string *pieces, size_t count) {
    if (MEW_RARELY(needs_care)) write_with_care(pieces, count);
    else add_pieces(&output, pieces, count);
}

void mew_write(mew_string text) { mew_write_pieces(&text, 1); }

void mew_write_error(mew_string text) {
    take_sink(&output);
    mew_flush();
    mew_write_all(STDERR_FILENO, text.bytes, text.size);
    release_sink(&output);
}

mew_any mew_new_writer(int descriptor) {
    sink *self = malloc(sizeof *self);
    if (!self) mew_fail_out_of_memory();
    self->descriptor = descriptor;
    self->error = 0;
    mew_init_lock(&self->lock);
    SET_FILLED(self, 0);
    take_sink(&output);
    self->next = open_files;
    open_files = self;
    release_sink(&output);
    return (mew_any){.object = self};
}

void mew_writer_text(mew_any writer, mew_string text) { add_pieces(writer.object, &text, 1); }

void mew_writer_bytes(mew_any writer, mew_bytes bytes) {
    mew_writer_text(writer, (mew_string){(const char *)bytes.items, (size_t)bytes.count});
}

bool mew_writer_close(mew_any writer) {
    sink *self = writer.object, **link = &open_files;
    write_out(self, MEW_TEXT(""));
    take_sink(&output);
    while (*link != self) link = &(*link)->next;
    *link = self->next;
    release_sink(&output);
    bool is_closed = close(self->descriptor) == 0;
    int error = self->error ? self->error : is_closed ? 0 : errno;
    free(self);
    errno = error;
    return mew_record(!error);
}
