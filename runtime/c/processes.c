/* Child processes. */
#include "internal.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

/* Starts a child whose standard output is `output`. */
static bool spawn(pid_t *child, mew_string program, mew_strings arguments, int output) {
    char **words = mew_new_items(arguments.count + 2, sizeof *words, MEW_POINTERS);
    words[0] = mew_c_string(program);
    for (int32_t i = 0; i < arguments.count; i++) words[i + 1] = mew_c_string(mew_text_or_empty(arguments.items[i]));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output != STDOUT_FILENO) posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    int error = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return mew_record(error == 0);
}

int64_t mew_process_run(mew_string program, mew_strings arguments, mew_strings captured) {
    mew_flush();
    /* While this signal is ignored, the system throws a child's exit code away. */
    struct sigaction on_child;
    if (sigaction(SIGCHLD, NULL, &on_child) == 0 && on_child.sa_handler == SIG_IGN) signal(SIGCHLD, SIG_DFL);
    int ends[2] = {-1, STDOUT_FILENO};
    if (captured.items && !mew_record(pipe2(ends, O_CLOEXEC) == 0)) return -1;
    pid_t child;
    bool is_started = spawn(&child, program, arguments, ends[1]);
    if (captured.items) {
        close(ends[1]);
        mew_bytes output = is_started ? mew_reader_rest(mew_new_reader(ends[0])) : (mew_bytes){0};
        close(ends[0]);
        if (is_started && !output.items) mew_fail_out_of_memory();
        if (is_started) captured.items[0] = mew_text_decode(output, 0, output.count);
    }
    if (!is_started) return -1;
    int status;
    while (!mew_record(waitpid(child, &status, 0) == child))
        if (errno != EINTR) return -1;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
