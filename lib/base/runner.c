#include "base/runner.h"

#include "base/clock.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
	/* A thread spins this long before it sleeps: waking an idle core costs about as much as the
	 * usual wait. */
	SPIN_NS = 500000
};

enum state {
	IDLE,
	QUEUED,
	WORKING,
	STOPPING,
};

struct sv_runner {
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	_Atomic(enum state) state;
	void (*work)(void *);
	void *context;
};

unsigned sv_core_count(void)
{
	cpu_set_t allowed;

	return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed)
								    : 1;
}

/* A new thread starts on its maker's core, and two that yield to each other may stay there for tens
 * of milliseconds. So it is moved off that core once, and is then free again. */
static void move_away(pthread_t thread)
{
	const int here = sched_getcpu();
	cpu_set_t allowed, others;

	if (here < 0 || sched_getaffinity(0, sizeof(allowed), &allowed) != 0)
		return;
	others = allowed;
	CPU_CLR((size_t)here, &others);
	if (pthread_setaffinity_np(thread, sizeof(others), &others) == 0)
		pthread_setaffinity_np(thread, sizeof(allowed), &allowed);
}

bool sv_start_thread(pthread_t *thread, void *(*work)(void *), void *context)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);

	const bool started = pthread_create(thread, NULL, work, context) == 0;

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (started)
		move_away(*thread);
	return started;
}

static void wait_while(struct sv_runner *runner, enum state state)
{
	for (const int64_t until_ns = sv_now_ns() + SPIN_NS; sv_now_ns() < until_ns; sched_yield())
		if (runner->state != state)
			return;
	pthread_mutex_lock(&runner->lock);
	while (runner->state == state)
		pthread_cond_wait(&runner->changed, &runner->lock);
	pthread_mutex_unlock(&runner->lock);
}

static void set_state(struct sv_runner *runner, enum state state)
{
	pthread_mutex_lock(&runner->lock);
	runner->state = state;
	pthread_mutex_unlock(&runner->lock);
	pthread_cond_signal(&runner->changed);
}

static bool dequeue(struct sv_runner *runner, enum state then)
{
	enum state queued = QUEUED;

	return atomic_compare_exchange_strong(&runner->state, &queued, then);
}

static void *run(void *self)
{
	struct sv_runner *runner = self;

	while (runner->state != STOPPING) {
		wait_while(runner, IDLE);
		if (dequeue(runner, WORKING)) {
			runner->work(runner->context);
			set_state(runner, IDLE);
		}
	}
	return NULL;
}

struct sv_runner *sv_runner_new(void)
{
	struct sv_runner *runner = sv_core_count() > 1 ? malloc(sizeof(*runner)) : NULL;

	if (!runner)
		return NULL;
	*runner = (struct sv_runner){ .lock = PTHREAD_MUTEX_INITIALIZER,
				      .changed = PTHREAD_COND_INITIALIZER };
	if (sv_start_thread(&runner->thread, run, runner))
		return runner;
	free(runner);
	return NULL;
}

void sv_runner_begin(struct sv_runner *runner, void (*work)(void *), void *context)
{
	if (!runner)
		return;
	runner->work = work;
	runner->context = context;
	set_state(runner, QUEUED);
}

bool sv_runner_join(struct sv_runner *runner)
{
	if (!runner || dequeue(runner, IDLE))
		return false;
	wait_while(runner, WORKING);
	return true;
}

void sv_runner_free(struct sv_runner *runner)
{
	if (!runner)
		return;
	set_state(runner, STOPPING);
	pthread_join(runner->thread, NULL);
	pthread_mutex_destroy(&runner->lock);
	pthread_cond_destroy(&runner->changed);
	free(runner);
}
