/* Finds the C functions that `[ffi]` names. A missing one fails when it is called, as it does on .NET. */
#include "internal.h"

#include <dlfcn.h>
#include <limits.h>

#ifdef __GLIBC__
#include <gnu/lib-names.h>
#else
#define LIBM_SO NULL
#endif

enum { NEWEST_VERSION = 20 };

static mew_string own_folder(void) {
    char *path = mew_allocate_text(PATH_MAX);
    ssize_t size = readlink("/proc/self/exe", path, PATH_MAX);
    while (size > 0 && path[size - 1] != '/') size--;
    return size > 0 ? (mew_string){path, (size_t)size} : MEW_TEXT("");
}

static void *open_in(mew_string folder, mew_string name) {
    static const char *const spellings[] = {"%slib%s.so", "%s%s.so", "%s%s"};
    for (size_t i = 0; i < 3; i++) {
        const char *path = mew_c_string(mew_format(spellings[i], folder, name));
        void *library = dlopen(path, RTLD_LAZY);
        if (library) return library;
        if (folder.size && i < 2 && access(path, F_OK) == 0)
            mew_fail(mew_format("The C library '%s' could not be loaded: %s", name, mew_decode_c_string(dlerror())));
    }
    return NULL;
}

static void *open_library(mew_string name) {
    /* libc.so and libm.so are scripts for the linker. Through the real libm, both are reached. */
    if (mew_text_equal(name, MEW_TEXT("c")) || mew_text_equal(name, MEW_TEXT("m"))) return dlopen(LIBM_SO, RTLD_LAZY);
    void *library = open_in(own_folder(), name);
    if (!library) library = open_in(MEW_TEXT(""), name);
    /* Without its development files, a library is installed only under a name with a version. */
    for (int32_t version = NEWEST_VERSION; !library && version >= 0; version--)
        library = dlopen(mew_c_string(mew_format("lib%s.so.%i", name, version)), RTLD_LAZY);
    return library;
}

static mew_code find(mew_foreign *function) {
    mew_string name = mew_decode_c_string(function->library);
    void *library = open_library(name);
    if (!library) mew_fail(mew_format("The C library '%s' was not found", name));
    void *code = dlsym(library, function->symbol);
    mew_string symbol = mew_decode_c_string(function->symbol);
    if (!code) mew_fail(mew_format("The C library '%s' has no function '%s'", name, symbol));
    mew_code found;
    memcpy(&found, &code, sizeof code);
    __atomic_store_n(&function->code, found, __ATOMIC_RELEASE);
    return found;
}

mew_code mew_enter_foreign(mew_foreign *function) {
    mew_flush_before_c();
    mew_code known = __atomic_load_n(&function->code, __ATOMIC_ACQUIRE);
    return known ? known : find(function);
}

void *mew_c_strings(mew_strings texts) {
    if (!texts.items) return NULL;
    char **copies = mew_allocate(((size_t)texts.count + 1) * sizeof *copies, MEW_POINTERS);
    for (int32_t i = 0; i < texts.count; i++) copies[i] = mew_c_string(texts.items[i]);
    copies[texts.count] = NULL;
    return copies;
}

mew_string mew_c_text(const void *text) { return text ? mew_decode_c_string(text) : (mew_string){0}; }
