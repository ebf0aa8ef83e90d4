#include "native/library.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "native/process.h"

enum { MAX_FLAGS = 32, LONGEST_FILE_NAME = 16 };

typedef struct {
    char path[PATH_MAX - LONGEST_FILE_NAME];
    char source[PATH_MAX], library[PATH_MAX];
} Folder;

static bool folder_create(Folder *folder, Error *error)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    const int length = snprintf(folder->path, sizeof folder->path, "%s%s/pendula-XXXXXX",
                                parent[0] == '/' ? "" : "./", parent);
    errno = ENAMETOOLONG;
    if (length < 0 || (size_t)length >= sizeof folder->path || !mkdtemp(folder->path))
        return error_set(error, ERROR_FAILED, "cannot make a folder in %s: %s", parent,
                         strerror(errno));
    (void)snprintf(folder->source, sizeof folder->source, "%s/code.c", folder->path);
    (void)snprintf(folder->library, sizeof folder->library, "%s/code.so", folder->path);
    return true;
}

/* A compiler that was stopped may have left files of its own. */
static void folder_remove(const Folder *folder)
{
    DIR *directory = opendir(folder->path);
    if (directory) {
        const int descriptor = dirfd(directory);
        for (const struct dirent *entry; descriptor >= 0 && (entry = readdir(directory));)
            unlinkat(descriptor, entry->d_name, 0);
        closedir(directory);
    }
    rmdir(folder->path);
}

static bool write_source(const Folder *folder, const char *source, Error *error)
{
    FILE *file = fopen(folder->source, "w");
    const bool written = file && fputs(source, file) >= 0;
    if (file && fclose(file) == 0 && written)
        return true;
    return error_set(error, ERROR_FAILED, "cannot write %s: %s", folder->source, strerror(errno));
}

/* Splits a command such as "gcc -m64" in place, unless all of it is the path of a program. */
static size_t split_command(char *command, const char **words)
{
    const char *blanks = strchr(command, '/') && access(command, X_OK) == 0 ? "" : " \t";
    size_t count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(command, blanks, &rest); word; word = strtok_r(NULL, blanks, &rest))
        words[count++] = word;
    return count;
}

static ProcessOutcome run_compiler(const char *compiler, const Folder *folder,
                                   const char *const *flags, const ProcessGuard *guard)
{
    char command[PATH_MAX];
    const char *words[sizeof command / 2 + MAX_FLAGS] = {NULL};
    if ((size_t)snprintf(command, sizeof command, "%s", compiler) >= sizeof command)
        return PROCESS_NOT_FOUND;
    size_t count = split_command(command, words);
    if (count == 0)
        return PROCESS_NOT_FOUND;
    const char *const usual[] = {"-shared", "-fPIC",         "-pipe",
                                 "-o",      folder->library, folder->source};
    for (size_t i = 0; i < ARRAY_LENGTH(usual); i++)
        words[count++] = usual[i];
    while (*flags && count < ARRAY_LENGTH(words) - 1)
        words[count++] = *flags++;
    return process_run(words, folder->path, guard);
}

static bool compile(const Folder *folder, const char *const *flags, const ProcessGuard *guard,
                    Error *error)
{
    static const char *const usual[] = {"cc", "gcc", "clang"};
    const char *chosen = getenv("PENDULA_CC");
    const bool is_chosen = chosen && *chosen;
    for (size_t i = 0; i < (is_chosen ? 1 : ARRAY_LENGTH(usual)); i++) {
        const char *compiler = is_chosen ? chosen : usual[i];
        const ProcessOutcome outcome = run_compiler(compiler, folder, flags, guard);
        if (outcome == PROCESS_SUCCEEDED)
            return true;
        if (outcome == PROCESS_FAILED)
            return error_set(error, ERROR_FAILED, "the C compiler '%s' failed", compiler);
    }
    if (is_chosen)
        return error_set(error, ERROR_FAILED, "found no C compiler '%s'", chosen);
    return error_set(error, ERROR_FAILED, "found no C compiler");
}

static NativeLibrary *load(const Folder *folder, Error *error)
{
    NativeLibrary *library = dlopen(folder->library, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        error_format(error, ERROR_FAILED,
                     "cannot load compiled code (is TMPDIR mounted noexec?): %s", dlerror());
    return library;
}

NativeLibrary *native_library_build(const char *source, const char *const *flags, Error *error)
{
    ProcessGuard guard;
    process_guard_begin(&guard);
    NativeLibrary *library = NULL;
    Folder folder;
    if (folder_create(&folder, error)) {
        process_guard_folder(&guard, folder.path);
        if (write_source(&folder, source, error) && compile(&folder, flags, &guard, error))
            library = load(&folder, error);
        folder_remove(&folder);
    }
    process_guard_end(&guard);
    return library;
}

NativeFunction native_library_function(const NativeLibrary *library, const char *name)
{
    /* POSIX promises this conversion, which ISO C has no cast for. */
    const union {
        void *object;
        NativeFunction function;
    } symbol = {dlsym((void *)library, name)};
    return symbol.function;
}

void native_library_close(NativeLibrary *library)
{
    if (library)
        dlclose(library);
}
