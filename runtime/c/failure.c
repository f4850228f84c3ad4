/* Reports a failure and ends the program. Nothing here allocates, as memory or the stack may have run out. */
#include "internal.h"

MEW_PER_THREAD const char *mew_place;
MEW_PER_THREAD const mew_frame *mew_frames;

static void say(const char *text) { mew_write_all(STDERR_FILENO, text, strlen(text)); }

static void begin_report(void) {
    mew_stop_other_output();
    static bool is_reporting; /* The flush may fail in its turn. */
    if (!is_reporting) {
        is_reporting = true;
        mew_save_files();
        mew_flush();
    }
    say("Unhandled error: ");
}

static void say_place(const char *place, const char *function) {
    say("  at ");
    say(place);
    if (function) {
        say(" in ");
        say(function);
    }
    say("\n");
}

static _Noreturn void end_report(const char *place) {
    say("\n");
    if (!place) place = mew_place;
    const char *backtrace = getenv("MEW_BACKTRACE");
    bool wants_frames = backtrace && *backtrace && strcmp(backtrace, "0") != 0;
    if (wants_frames && mew_frames) {
        for (const mew_frame *frame = mew_frames; frame && place; frame = frame->caller) {
            say_place(place, frame->function);
            place = frame->called_at;
        }
    } else {
        if (place) say_place(place, NULL);
        if (wants_frames) say("  (an optimised program keeps no list of frames: compile it with --debug)\n");
    }
    _exit(1);
}

void mew_fail_because(const char *reason, const char *place) {
    mew_fail_with((mew_string){reason, strlen(reason)}, place);
}

void mew_fail_with(mew_string reason, const char *place) {
    begin_report();
    mew_write_all(STDERR_FILENO, reason.bytes, reason.size);
    end_report(place);
}

void mew_fail(mew_string reason) { mew_fail_with(reason, MEW_CALLER); }
void mew_fail_null(const char *place) { mew_fail_because("A value was null", place); }

/* Only a debug build records the place of every call, so only there is the last one the right one. */
static _Noreturn void fail_anywhere(const char *reason) {
    if (!mew_frames) mew_place = NULL;
    mew_fail_because(reason, MEW_CALLER);
}

void mew_fail_out_of_memory(void) { fail_anywhere("Out of memory"); }
void mew_fail_stack_overflow(void) { fail_anywhere("Stack overflow"); }

void mew_fail_index(const void *items, const char *place) {
    if (!items) mew_fail_null(place);
    mew_fail_because("An index was out of range", place);
}
