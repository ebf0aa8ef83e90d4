#include "term/sentry.h"

#include "base/threads.h"
#include "term/ending.h"

static const double INTERVAL = 1.0 / 30;

static void *keep_watch(void *context)
{
    Sentry *sentry = context;
    pthread_mutex_lock(&sentry->lock);
    while (sentry->is_on_duty) {
        sentry->look(sentry->context);
        thread_await(&sentry->dismissal, &sentry->lock, INTERVAL);
    }
    pthread_mutex_unlock(&sentry->lock);
    return NULL;
}

void sentry_start(Sentry *sentry, void (*look)(void *context), void *context)
{
    *sentry = (Sentry){.look = look, .context = context};
    pthread_mutex_init(&sentry->lock, NULL);
    pthread_cond_init(&sentry->dismissal, NULL);
    sentry_pause(sentry);
    sentry->is_on_duty = ending_start_watcher(&sentry->thread, keep_watch, sentry);
    sentry_resume(sentry);
}

void sentry_stop(Sentry *sentry)
{
    sentry_pause(sentry);
    const bool has_thread = sentry->is_on_duty;
    sentry->is_on_duty = false;
    pthread_cond_signal(&sentry->dismissal);
    sentry_resume(sentry);
    if (has_thread)
        pthread_join(sentry->thread, NULL);
    pthread_cond_destroy(&sentry->dismissal);
    pthread_mutex_destroy(&sentry->lock);
}

void sentry_pause(Sentry *sentry)
{
    pthread_mutex_lock(&sentry->lock);
}

void sentry_resume(Sentry *sentry)
{
    pthread_mutex_unlock(&sentry->lock);
}
