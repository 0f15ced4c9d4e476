/* A periodic thread for the guest's checks: load NAME [KEY=NUMBER]... It prints how many of its
 * jobs missed their deadline. Times are in microseconds.
 *
 *   period, work, deadline, jobs, offset   of the loop; the first release is on a tenth of a second
 *   fifo, rr, budget                       a real-time priority, or SCHED_DEADLINE's runtime
 *   every                                  so many jobs apart, one does what these say:
 *   overrun, faults                        more work, or so many page faults
 *   timerfd                                it waits by reading one, which may take several expiries
 *   threads                                each job starts so many, which end at once */
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

enum {
	TENTH_US = 100000,
	POLICY_DEADLINE = 6,
};

static char **arguments;

static int64_t given(const char *key, int64_t otherwise)
{
	for (char **at = arguments; *at; at++)
		if (strncmp(*at, key, strlen(key)) == 0 && (*at)[strlen(key)] == '=')
			return strtoll(*at + strlen(key) + 1, NULL, 10);
	return otherwise;
}

static void require(bool ok, const char *what)
{
	if (!ok) {
		perror(what);
		exit(EXIT_FAILURE);
	}
}

static int64_t now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static struct timespec timespec_of(int64_t time_us)
{
	return (struct timespec){ time_us / 1000000, time_us % 1000000 * 1000 };
}

static void sleep_until(int64_t time_us)
{
	const struct timespec until = timespec_of(time_us);

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static int start_timerfd(int64_t first_us, int64_t period_us)
{
	const struct itimerspec times = { timespec_of(period_us), timespec_of(first_us) };
	const int fd = timerfd_create(CLOCK_MONOTONIC, 0);

	require(fd >= 0 && timerfd_settime(fd, TFD_TIMER_ABSTIME, &times, NULL) == 0, "timerfd");
	return fd;
}

/* The guest's clock counts 4 ns an instruction, and a pause lets its other processor run. */
static void work(int64_t time_us)
{
	for (; time_us > 0; time_us -= 10) {
#ifdef __x86_64__
		long turns = 1247;

		__asm__ volatile("1: dec %0; jnz 1b; pause" : "+r"(turns));
#endif
	}
}

static void take_faults(size_t count)
{
	const size_t page = (size_t)sysconf(_SC_PAGESIZE);
	char *const memory = mmap(NULL, count * page, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	require(memory != MAP_FAILED, "mmap");
	madvise(memory, count * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < count; i++)
		memory[i * page] = 1;
	munmap(memory, count * page);
}

static void *end_at_once(void *unused)
{
	return unused;
}

static void set_policy(int64_t period_us, int64_t deadline_us)
{
	const struct {
		uint32_t size, policy;
		uint64_t flags;
		int32_t nice;
		uint32_t priority;
		int64_t runtime_ns, deadline_ns, period_ns;
	} policy = { sizeof(policy),
		     given("budget", 0) ? POLICY_DEADLINE
		     : given("fifo", 0) ? SCHED_FIFO
		     : given("rr", 0)   ? SCHED_RR
					: SCHED_OTHER,
		     .priority = (uint32_t)given("fifo", given("rr", 0)),
		     given("budget", 0) * 1000,
		     deadline_us * 1000,
		     period_us * 1000 };

	require(syscall(SYS_sched_setattr, 0, &policy, 0) == 0, "sched_setattr");
}

int main(int argc, char **argv)
{
	arguments = argv;
	require(argc > 1 && prctl(PR_SET_NAME, argv[1]) == 0, "load NAME");

	const int64_t period_us = given("period", 20000),
		      deadline_us = given("deadline", period_us), every = given("every", INT64_MAX),
		      jobs = given("jobs", 50);
	int64_t release_us = (now_us() / TENTH_US + 2) * TENTH_US + given("offset", 0), misses = 0;

	/* A reservation's periods count from when it is made. */
	if (given("budget", 0))
		sleep_until(release_us - period_us);
	set_policy(period_us, deadline_us);

	const int timer = given("timerfd", 0) ? start_timerfd(release_us, period_us) : -1;

	for (int64_t job = 1, expiries = 1; job <= jobs;
	     job++, release_us += expiries * period_us) {
		if (timer < 0)
			sleep_until(release_us);
		else
			require(read(timer, &expiries, sizeof(expiries)) > 0, "read");
		work(given("work", 3000) + (job % every ? 0 : given("overrun", 0)));
		if (job % every == 0 && given("faults", 0))
			take_faults((size_t)given("faults", 0));
		for (int64_t i = given("threads", 0); i > 0; i--) {
			pthread_t thread;

			require(pthread_create(&thread, NULL, end_at_once, NULL) == 0 &&
					pthread_join(thread, NULL) == 0,
				"pthread_create");
		}
		misses += now_us() - release_us > deadline_us;
	}
	/* What follows is no job, since it is off the rhythm. */
	usleep((useconds_t)(period_us * 3 / 4));
	printf("%s missed %lld\n", argv[1], (long long)misses);
	return 0;
}
