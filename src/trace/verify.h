/* Simulating a trace's commands again, and comparing the outcome with its rows and events. */
#ifndef PENDULA_TRACE_VERIFY_H
#define PENDULA_TRACE_VERIFY_H

#include "trace/reader.h"

/* Two values agree while they differ by at most this, times the larger of 1 and their size. */
#define VERIFY_AGREEMENT 1e-6

typedef struct {
    size_t segment;
    double time;
} TraceInstant;

typedef struct {
    uint64_t rows, commands, notices;
    bool is_foreign;  /* made under another fingerprint */
    Error difference; /* the first; its kind is ERROR_NONE if every bit matches */

    /* Only a foreign trace is followed past its first difference, to find these. */
    double largest_difference;
    char largest_column[64];
    TraceInstant largest_at;
    bool has_parted;
    TraceInstant agreed_until;
} Verification;

/* Reads a freshly opened trace. It fails only if the trace cannot be read or set going; a mismatch
 * is a result. `compiler` may be NULL. */
bool trace_verify(TraceReader *reader, const KernelCompiler *compiler, Verification *verification,
                  Error *error);

#endif
