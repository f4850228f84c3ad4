/* A thread's stack: room for deep recursion, and an orderly end for endless recursion. */
#include "internal.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

#if __has_include(<execinfo.h>)
#include <execinfo.h>
#define CAN_COUNT_FRAMES 1
#endif

enum { ALLOWANCE = 512 << 20, GUARD_SIZE = 4 << 20, PROMISED_FRAMES = 110000, SMALLEST_FRAME = 16 };
enum { SIGNAL_STACK_SIZE = 256 << 10 };
static const size_t RESERVED_SIZE = (size_t)4 << 30;

MEW_PER_THREAD char *mew_stack_top;
static MEW_PER_THREAD size_t reserved; /* Below the top. Only the allowance can be used at first. */
static MEW_PER_THREAD size_t usable;

/* Where the C library cannot count them, the answer is `otherwise`. */
static bool has_promised_frames(bool otherwise) {
#ifdef CAN_COUNT_FRAMES
    static void *frames[PROMISED_FRAMES]; /* Never read, so all threads can share it. */
    int count = backtrace(frames, PROMISED_FRAMES);
    if (count > 0) return count == PROMISED_FRAMES;
#endif
    return otherwise;
}

static bool extend_stack(void) {
    size_t more = reserved - GUARD_SIZE - usable;
    if (more > ALLOWANCE) more = ALLOWANCE;
    if (!more || mprotect(mew_stack_top - usable - more, more, PROT_READ | PROT_WRITE) != 0) return false;
    usable += more;
    return true;
}

bool mew_mend_stack(const void *address) {
    if ((uintptr_t)(mew_stack_top - usable - 1) - (uintptr_t)address >= GUARD_SIZE) return false;
    if (has_promised_frames(true) || !extend_stack()) mew_fail_stack_overflow();
    return true;
}

/* A recursion that allocates would fill the memory long before the stack. */
void mew_check_descent(size_t allocated) {
    static MEW_PER_THREAD size_t last_depth, spent;
    size_t depth = (uintptr_t)mew_stack_top - (uintptr_t)__builtin_frame_address(0);
    bool is_descending = depth > last_depth && last_depth > PROMISED_FRAMES * SMALLEST_FRAME && depth < reserved;
    spent = is_descending ? spent + allocated : 0;
    last_depth = depth;
    if (spent > ALLOWANCE && has_promised_frames(false)) mew_fail_stack_overflow();
}

bool mew_make_stack(void) {
    struct rlimit space;
    getrlimit(RLIMIT_AS, &space);
    for (reserved = RESERVED_SIZE; reserved > space.rlim_cur / 4 && reserved > 2 * GUARD_SIZE;) reserved /= 2;
    size_t size = reserved + SIGNAL_STACK_SIZE;
    char *bottom = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (bottom == MAP_FAILED) return false;
    mew_stack_top = bottom + reserved;
    if (!extend_stack() || mprotect(mew_stack_top, SIGNAL_STACK_SIZE, PROT_READ | PROT_WRITE) != 0) {
        mew_release_stack();
        return false;
    }
    stack_t present; /* A thread of C's may have one. */
    if (sigaltstack(NULL, &present) != 0 || present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = mew_stack_top, .ss_size = SIGNAL_STACK_SIZE}, NULL);
    return true;
}

void mew_release_stack(void) {
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_sp == mew_stack_top)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(mew_stack_top - reserved, reserved + SIGNAL_STACK_SIZE);
    mew_stack_top = NULL;
    usable = 0;
}

/* Only glibc has a function to switch stacks. A backtrace ends here. */
#if defined __x86_64__
#define SWITCH_STACKS                                                                \
    ".cfi_undefined rip; push %rbp; mov %rsp, %rbp; mov %rdx, %rsp; call *%rsi\n" \
    "leave; ret\n"
#elif defined __aarch64__
#define SWITCH_STACKS                                                                         \
    ".cfi_undefined x30; stp x29, x30, [sp, -16]!; mov x29, sp; mov sp, x2; blr x1\n" \
    "mov sp, x29; ldp x29, x30, [sp], 16; ret\n"
#else
#error "The native target knows how to switch stacks only on x86-64 and AArch64."
#endif
__asm__(".pushsection .text; .p2align 2; .type mew_call_on_stack, %function\n"
        "mew_call_on_stack: .cfi_startproc\n" SWITCH_STACKS ".cfi_endproc; .popsection");

void mew_run_on_own_stack(void (*run)(void *)) {
    if (mew_make_stack()) mew_call_on_stack(NULL, run, mew_stack_top);
}
