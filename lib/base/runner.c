#include "base/runner.h"

#include "base/clock.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
	/* A thread spins this long before it sleeps: waking an idle core costs about as much as the
	 * usual wait. */
	SPIN_NS = 500000,
	JOIN_TIMEOUT_NS = 4000000,
	SECOND_NS = 1000000000,
	BACKGROUND_NICENESS = 10,
	STACK_BYTES = 1 << 20, /* musl would give an eighth of this */
};

enum state {
	IDLE,
	QUEUED,
	WORKING,
	STOPPING,
};

struct sv_runner_thread {
	pthread_t id;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	_Atomic(enum state) state;
	int added_niceness;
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
	pthread_attr_t attributes;

	if (pthread_attr_init(&attributes) != 0)
		return false;
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);

	const bool started = pthread_create(thread, &attributes, work, context) == 0;

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
	if (started)
		move_away(*thread);
	return started;
}

static void wait_while(struct sv_runner_thread *thread, enum state state)
{
	for (const int64_t until_ns = sv_now_ns() + SPIN_NS; sv_now_ns() < until_ns; sched_yield())
		if (thread->state != state)
			return;
	pthread_mutex_lock(&thread->lock);
	while (thread->state == state)
		pthread_cond_wait(&thread->changed, &thread->lock);
	pthread_mutex_unlock(&thread->lock);
}

static void set_state(struct sv_runner_thread *thread, enum state state)
{
	pthread_mutex_lock(&thread->lock);
	thread->state = state;
	pthread_mutex_unlock(&thread->lock);
	pthread_cond_broadcast(&thread->changed);
}

static bool dequeue(struct sv_runner_thread *thread, enum state then)
{
	enum state queued = QUEUED;

	return atomic_compare_exchange_strong(&thread->state, &queued, then);
}

static void *run(void *self)
{
	struct sv_runner_thread *thread = self;

	/* On Linux, niceness is a thread's own, and the threads that it starts inherit it. */
	if (thread->added_niceness)
		setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + thread->added_niceness);
	while (thread->state != STOPPING) {
		wait_while(thread, IDLE);
		if (dequeue(thread, WORKING)) {
			thread->work(thread->context);
			set_state(thread, IDLE);
		}
	}
	return NULL;
}

static void start(struct sv_runner *runner, int added_niceness)
{
	struct sv_runner_thread *thread = malloc(sizeof(*thread));

	if (!thread)
		return;
	*thread = (struct sv_runner_thread){ .lock = PTHREAD_MUTEX_INITIALIZER,
					     .changed = PTHREAD_COND_INITIALIZER,
					     .added_niceness = added_niceness };
	if (sv_start_thread(&thread->id, run, thread))
		runner->thread = thread;
	else
		free(thread);
}

void sv_runner_start(struct sv_runner *runner)
{
	start(runner, 0);
}

void sv_runner_start_in_background(struct sv_runner *runner)
{
	start(runner, BACKGROUND_NICENESS);
}

void sv_runner_begin(struct sv_runner *runner, void (*work)(void *), void *context)
{
	runner->work = work;
	runner->context = context;
	if (!runner->thread)
		return;
	runner->thread->work = work;
	runner->thread->context = context;
	set_state(runner->thread, QUEUED);
}

void sv_runner_join(struct sv_runner *runner)
{
	if (!runner->work)
		return;
	if (!runner->thread || dequeue(runner->thread, IDLE))
		runner->work(runner->context);
	else
		wait_while(runner->thread, WORKING);
	runner->work = NULL;
}

static bool becomes_idle(struct sv_runner_thread *thread)
{
	struct timespec until;

	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_sec += (until.tv_nsec + JOIN_TIMEOUT_NS) / SECOND_NS;
	until.tv_nsec = (until.tv_nsec + JOIN_TIMEOUT_NS) % SECOND_NS;
	pthread_mutex_lock(&thread->lock);
	while (thread->state != IDLE &&
	       pthread_cond_timedwait(&thread->changed, &thread->lock, &until) == 0)
		;
	pthread_mutex_unlock(&thread->lock);
	return thread->state == IDLE;
}

bool sv_runner_try_join(struct sv_runner *runner)
{
	if (!runner->thread || becomes_idle(runner->thread))
		sv_runner_join(runner);
	return !runner->work;
}

void sv_runner_stop(struct sv_runner *runner)
{
	struct sv_runner_thread *thread = runner->thread;

	sv_runner_join(runner);
	*runner = (struct sv_runner){ 0 };
	if (!thread)
		return;
	set_state(thread, STOPPING);
	pthread_join(thread->id, NULL);
	pthread_mutex_destroy(&thread->lock);
	pthread_cond_destroy(&thread->changed);
	free(thread);
}
