/* What decides the last bits of a result: this build, its libm and the processor. */
#ifndef PENDULA_TRACE_FINGERPRINT_H
#define PENDULA_TRACE_FINGERPRINT_H

typedef struct {
    char text[17];
} Fingerprint;

/* Equal wherever the same run can be expected to give the same bits. */
Fingerprint fingerprint_here(void);

#endif
