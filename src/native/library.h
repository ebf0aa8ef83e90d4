/* C text compiled in a private temporary folder and loaded. No file outlasts the call. */
#ifndef PENDULA_NATIVE_LIBRARY_H
#define PENDULA_NATIVE_LIBRARY_H

#include "base/error.h"

typedef struct NativeLibrary NativeLibrary;
typedef void (*NativeFunction)(void); /* to be cast to its true type */

/* `flags` ends with NULL, and follows the source on the command line: "-O2", "-lm" and the like.
 * Fails if there is no compiler, it refuses, or the folder does not allow loading. */
NativeLibrary *native_library_build(const char *source, const char *const *flags, Error *error);
/* NULL if there is none of that name. */
NativeFunction native_library_function(const NativeLibrary *library, const char *name);
void native_library_close(NativeLibrary *library);

#endif
