#include "trace/fingerprint.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/array.h"
#include "config.h"

enum { PROBES = 256 };

/* FNV-1a. */
#define HASH_START UINT64_C(0xCBF29CE484222325)
#define HASH_PRIME UINT64_C(0x100000001B3)

static uint64_t hash_word(uint64_t hash, uint64_t word)
{
    for (int shift = 0; shift < 64; shift += 8)
        hash = (hash ^ ((word >> shift) & 0xFF)) * HASH_PRIME;
    return hash;
}

static uint64_t hash_string(uint64_t hash, const char *string)
{
    for (; *string; string++)
        hash = hash_word(hash, (unsigned char)*string);
    return hash;
}

static uint64_t hash_number(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return hash_word(hash, bits);
}

static uint64_t hash_build(uint64_t hash)
{
    hash = hash_string(hash, PACKAGE_VERSION " " __VERSION__);
    return hash_word(hash, (uint64_t)FLT_EVAL_METHOD);
}

/* Its name where it has one, and in any case how it rounds. */
static uint64_t hash_libm(uint64_t hash)
{
#ifdef _CS_GNU_LIBC_VERSION
    char version[64] = "";
    confstr(_CS_GNU_LIBC_VERSION, version, sizeof version);
    hash = hash_string(hash, version);
#endif
    for (int i = 1; i <= PROBES; i++) {
        /* Volatile, or the compiler might answer in libm's place. */
        const volatile double fraction = i / (PROBES + 1.0);
        const double x = fraction, wide = 40 * x - 20;
        const double results[] = {sin(wide),  cos(wide),      tan(wide),   asin(x),    acos(x),
                                  atan(wide), atan2(x, wide), sinh(wide),  cosh(wide), tanh(x),
                                  exp(wide),  log(x),         pow(x, wide)};
        for (size_t k = 0; k < ARRAY_LENGTH(results); k++)
            hash = hash_number(hash, results[k]);
    }
    return hash;
}

/* The features by which libm picks among its routines. */
static uint64_t hash_processor(uint64_t hash)
{
    struct utsname system;
    if (uname(&system) == 0)
        hash = hash_string(hash, system.machine);
#if defined(__x86_64__) || defined(__i386__)
    hash = hash_word(hash, __builtin_cpu_supports("avx") != 0);
    hash = hash_word(hash, __builtin_cpu_supports("avx2") != 0);
    hash = hash_word(hash, __builtin_cpu_supports("fma") != 0);
    hash = hash_word(hash, __builtin_cpu_supports("fma4") != 0);
#endif
    return hash;
}

Fingerprint fingerprint_here(void)
{
    Fingerprint fingerprint;
    snprintf(fingerprint.text, sizeof fingerprint.text, "%016" PRIx64,
             hash_processor(hash_libm(hash_build(HASH_START))));
    return fingerprint;
}
