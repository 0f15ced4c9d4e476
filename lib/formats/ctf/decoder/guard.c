#include "formats/ctf/decoder/guard.h"

#include "formats/ctf/decoder/output.h"
#include "formats/ctf/decoder/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>

enum {
	/* Of processor time, so that neither a slow disk nor a busy machine counts. */
	PATIENCE_S = 5,
	BYTES_A_SECOND = 100 << 20,
	HANDLER_STACK_SIZE = 256 << 10,
};

/* A damaged length can make the library ask for any amount. */
#define MOST_MEMORY ((rlim_t)2 << 30)

static volatile sig_atomic_t idle_s, patience_s;

void note_progress(void)
{
	idle_s = 0;
}

static void give_up(int signal_number)
{
	if (signal_number == SIGPROF && ++idle_s < patience_s)
		return;
	send_final_message(SV_CTF_FAILURE, SV_ERROR_INPUT,
			   signal_number == SIGPROF ? "damaged: libbabeltrace2 got stuck on it"
						    : "damaged: libbabeltrace2 crashed on it");
	leave(EXIT_FAILURE);
}

static void stop(int signal_number)
{
	(void)signal_number;
	leave(EXIT_FAILURE);
}

static void set_limit(unsigned resource, rlim_t wanted)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit) != 0)
		return;
	limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
	setrlimit(resource, &limit);
}

void start_guard(int64_t trace_bytes)
{
	static const int faults[] = { SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGPROF };
	static const int ends[] = { SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM };
	static char stack[HANDLER_STACK_SIZE];
	struct sigaction action = { .sa_handler = give_up, .sa_flags = SA_ONSTACK | SA_RESTART };

	/* One handler must not interrupt another, which may be ending the process. */
	sigfillset(&action.sa_mask);
	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	for (size_t i = 0; i < SV_COUNT(faults); i++)
		sigaction(faults[i], &action, NULL);
	action.sa_handler = stop;
	for (size_t i = 0; i < SV_COUNT(ends); i++)
		sigaction(ends[i], &action, NULL);
	signal(SIGXFSZ, SIG_IGN);
	patience_s = PATIENCE_S + (int)(trace_bytes / BYTES_A_SECOND);
	setitimer(ITIMER_PROF, &(struct itimerval){ { 1, 0 }, { 1, 0 } }, NULL);
	/* The library keeps each stream open. */
	set_limit(RLIMIT_NOFILE, RLIM_INFINITY);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
	set_limit(RLIMIT_DATA, MOST_MEMORY);
#endif
}
