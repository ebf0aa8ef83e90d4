/* A thread that looks after something while the thread that owns it is busy elsewhere. */
#ifndef PENDULA_TERM_SENTRY_H
#define PENDULA_TERM_SENTRY_H

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t dismissal;
    pthread_t thread;
    bool is_on_duty;
    void (*look)(void *context);
    void *context;
} Sentry;

/* Calls `look` some thirty times a second, but never between sentry_pause and sentry_resume. So an
 * owner that sleeps between those two costs no wake-ups. If no thread can be had, nobody looks. */
void sentry_start(Sentry *sentry, void (*look)(void *context), void *context);
void sentry_stop(Sentry *sentry);

void sentry_pause(Sentry *sentry);
void sentry_resume(Sentry *sentry);

#endif
