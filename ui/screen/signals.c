#include "ui/screen/signals.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

static const int deferred[] = { SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGTERM, SIGHUP };
static const int fatal[] = { SIGQUIT, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,
			     SIGILL,  SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2 };

static int ends[2] = { -1, -1 };
static void (*restore_terminal)(void);

static void defer(int number)
{
	const int saved = errno;
	const unsigned char byte = (unsigned char)number;

	/* A full pipe will wake the loop anyway. */
	errno = write(ends[1], &byte, 1) < 0 ? saved : errno;
}

static void restore_and_die(int number)
{
	restore_terminal();
	signal(number, SIG_DFL);
	raise(number);
}

static void replace(int number, void (*from)(int), void (*to)(int))
{
	struct sigaction action;

	if (sigaction(number, NULL, &action) == 0 && action.sa_handler == from)
		sigaction(number, &(struct sigaction){ .sa_handler = to, .sa_flags = SA_RESTART },
			  NULL);
}

bool sv_signals_catch(void (*restore)(void))
{
	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
		return false;
	restore_terminal = restore;
	for (size_t i = 0; i < SV_COUNT(deferred); i++)
		replace(deferred[i], SIG_DFL, defer);
	for (size_t i = 0; i < SV_COUNT(fatal); i++)
		replace(fatal[i], SIG_DFL, restore_and_die);
	return true;
}

void sv_signals_release(void)
{
	for (size_t i = 0; i < SV_COUNT(deferred); i++)
		replace(deferred[i], defer, SIG_DFL);
	for (size_t i = 0; i < SV_COUNT(fatal); i++)
		replace(fatal[i], restore_and_die, SIG_DFL);
	close(ends[0]);
	close(ends[1]);
	ends[0] = ends[1] = -1;
}

int sv_signals_fd(void)
{
	return ends[0];
}

int sv_signals_next(void)
{
	unsigned char byte;

	return read(ends[0], &byte, 1) == 1 ? byte : 0;
}

void sv_signals_suspend(int terminal_fd)
{
	for (size_t i = 0; i < SV_COUNT(deferred); i++)
		replace(deferred[i], defer, SIG_DFL);
	raise(SIGTSTP);
	/* In the background, this stops the process again. */
	tcdrain(terminal_fd);
	for (size_t i = 0; i < SV_COUNT(deferred); i++)
		replace(deferred[i], SIG_DFL, defer);
}
