/* How a program starts and ends: its signals, arguments and environment. */
#include "internal.h"

#include <fcntl.h>
#include <signal.h>

static int argument_count;
static char **argument_values;
static int32_t (*program_entry)(void);

static void on_fault(int signal, siginfo_t *info, void *context) {
    (void)context;
    if (mew_mend_stack(info->si_addr)) return;
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    mew_flush_and_raise(signal);
}

static void handle_signals(void) {
    struct sigaction fault = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &fault, NULL);
    sigaction(SIGBUS, &fault, NULL);

    /* The handler runs once, so a second Ctrl-C ends the program at once. */
    struct sigaction ending = {.sa_handler = mew_flush_and_raise, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGABRT, SIGPIPE};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction inherited;
        sigaction(endings[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) sigaction(endings[i], &ending, NULL);
    }
}

void mew_hold_back_in_handlers(int signal) {
    for (int number = 1; number < SIGRTMIN; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) != 0) continue;
        if (action.sa_sigaction != on_fault && action.sa_handler != mew_flush_and_raise) continue;
        sigaddset(&action.sa_mask, signal);
        sigaction(number, &action, NULL);
    }
}

static void run(void *unused) {
    (void)unused;
    mew_terminate(program_entry());
}

/* Else the first file that is opened would take its place. Reading the stand-in gives nothing, and writing fails. */
static void replace_missing_streams(void) {
    for (int number = 0; number <= STDERR_FILENO; number++)
        if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

/* The program gets a stack of its own but stays on the main thread, which some C libraries insist on. */
void mew_start(int count, char **arguments, int32_t (*entry)(void)) {
    argument_count = count;
    argument_values = arguments;
    program_entry = entry;
    replace_missing_streams();
    mew_open_output();
    handle_signals();
    mew_run_on_own_stack(run);
    mew_fail_out_of_memory();
}

void mew_terminate(int32_t code) {
    mew_stop_other_output();
    if (!mew_save_files()) mew_fail_with(MEW_TEXT("A file that was left open could not be written"), NULL);
    mew_flush();
    mew_obey_signal();
    exit(code);
}

mew_strings mew_program_arguments(void) {
    int32_t count = argument_count > 0 ? argument_count - 1 : 0;
    mew_strings arguments = MEW_NEW_ARRAY(mew_strings, count, MEW_POINTERS);
    for (int32_t i = 0; i < count; i++) arguments.items[i] = mew_decode_c_string(argument_values[i + 1]);
    return arguments;
}

mew_string mew_environment_variable(mew_string name) {
    const char *value = getenv(mew_c_string(name));
    return value ? mew_decode_c_string(value) : (mew_string){0};
}

MEW_PER_THREAD mew_any mew_own_value;
