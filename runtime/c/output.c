/* Standard output and files that are being written, buffered so that no ending loses or repeats a byte. */
#include "internal.h"

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

enum { GRACE_SECONDS = 1 };

typedef struct sink {
    struct sink *next;
    int descriptor;
    int error; /* Nothing is written after one. */
    volatile sig_atomic_t filled;
    char bytes[64 << 10];
} sink;

static sink output;
static sink *open_files;
static volatile sig_atomic_t is_writing;
static volatile sig_atomic_t postponed_signal;
static bool is_terminal;
static bool c_has_run;

void mew_open_output(void) {
    output.descriptor = STDOUT_FILENO;
    is_terminal = isatty(STDOUT_FILENO);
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
    size_t size = (size_t)self->filled;
    self->filled = 0;
    if (self->error) return;
    if (!mew_write_all(self->descriptor, self->bytes, size) || !mew_write_all(self->descriptor, more.bytes, more.size))
        self->error = errno;
}

static bool send_files(void) {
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
    is_writing = true;
    signal(SIGPIPE, SIG_IGN);
    send_files();
    send_on(&output, MEW_TEXT(""));
    die_by(number);
}

/* A signal cannot tell how far a write has got, so it waits for this. */
static void end_writing(void) {
    is_writing = false;
    if (postponed_signal) save_and_die_by(postponed_signal);
}

/* A reader has stalled. The files get one more chance, as one of them may be what stalls. */
static void give_up(int alarm_signal) {
    (void)alarm_signal;
    static volatile sig_atomic_t tries;
    if (!tries++) {
        alarm(GRACE_SECONDS);
        send_files();
    }
    die_by(postponed_signal);
}

void mew_flush_and_raise(int signal) {
    if (postponed_signal) return;
    postponed_signal = signal;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up, .sa_flags = SA_ONSTACK | SA_NODEFER}, NULL);
    alarm(GRACE_SECONDS);
    if (!is_writing) save_and_die_by(signal);
}

static _Noreturn void fail_to_write(int error) {
    if (error == EPIPE) save_and_die_by(SIGPIPE);
    static char reason[200];
    snprintf(reason, sizeof reason, "Standard output could not be written: %s", strerror(error));
    MEW_AT(NULL);
    mew_fail((mew_string){reason, strlen(reason)});
}

static void write_out(sink *self, mew_string more) {
    bool had_failed = self->error;
    is_writing = true;
    send_on(self, more);
    end_writing();
    if (self == &output && self->error && !had_failed) fail_to_write(self->error);
}

void mew_flush(void) { write_out(&output, MEW_TEXT("")); }

bool mew_save_files(void) {
    is_writing = true;
    bool is_saved = send_files();
    end_writing();
    return is_saved;
}

void mew_flush_before_c(void) {
    if (output.filled) mew_flush();
    c_has_run = true;
}

MEW_INLINE void add_pieces(sink *self, const mew_string *pieces, size_t count) {
    size_t size = (size_t)self->filled;
    for (size_t i = 0; i < count; i++) {
        if (MEW_RARELY(pieces[i].size > sizeof self->bytes - size)) {
            self->filled = (sig_atomic_t)size;
            write_out(self, pieces[i]);
            size = 0;
        } else {
            mew_put_text(self->bytes + size, pieces[i]);
            size += pieces[i].size;
        }
    }
    atomic_signal_fence(memory_order_release);
    self->filled = (sig_atomic_t)size;
}

void mew_write_pieces(const mew_string *pieces, size_t count) {
    add_pieces(&output, pieces, count);
    if (is_terminal) mew_flush();
}

void mew_write(mew_string text) { mew_write_pieces(&text, 1); }

void mew_write_error(mew_string text) {
    mew_flush();
    mew_write_all(STDERR_FILENO, text.bytes, text.size);
}

mew_any mew_new_writer(int descriptor) {
    sink *self = malloc(sizeof *self);
    if (!self) mew_fail_out_of_memory();
    self->next = open_files;
    self->descriptor = descriptor;
    self->error = self->filled = 0;
    atomic_signal_fence(memory_order_release);
    open_files = self;
    return (mew_any){.object = self};
}

void mew_writer_text(mew_any writer, mew_string text) { add_pieces(writer.object, &text, 1); }

void mew_writer_bytes(mew_any writer, mew_bytes bytes) {
    mew_writer_text(writer, (mew_string){(const char *)bytes.items, (size_t)bytes.count});
}

bool mew_writer_close(mew_any writer) {
    sink *self = writer.object, **link = &open_files;
    write_out(self, MEW_TEXT(""));
    while (*link != self) link = &(*link)->next;
    *link = self->next;
    atomic_signal_fence(memory_order_release);
    bool is_closed = close(self->descriptor) == 0;
    int error = self->error ? self->error : is_closed ? 0 : errno;
    free(self);
    errno = error;
    return mew_record(!error);
}
