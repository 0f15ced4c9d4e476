#include "formats/tracedat/dat.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef HAVE_LIBTRACECMD

static enum sv_step copy_some(struct sv_linux_dat *dat, struct sv_error *error)
{
	struct sv_window *window = &dat->file->window;

	sv_spool_append(&dat->copy, window->at, sv_window_left(window));
	window->at = window->end;
	if (!dat->copy.failure)
		return sv_input_fill(dat->file, error);
	sv_error_set_system(error, "cannot make the temporary copy that libtracecmd needs",
			    dat->copy.failure);
	return SV_STEP_FAILED;
}

static bool start_child(struct sv_linux_dat *dat, int file, struct sv_error *error)
{
	void *shared = mmap(NULL, sizeof(*dat->outcome), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	sigset_t all, before;
	int ends[2];

	if (shared == MAP_FAILED)
		return sv_fail_memory(error);
	dat->outcome = shared;
	if (pipe2(ends, O_CLOEXEC) != 0)
		return sv_fail_system(error, "cannot start libtracecmd", errno);

	/* None of the program's handlers may run in the child. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	dat->child = fork();
	if (dat->child == 0)
		sv_linux_dat_print(file, ends[1], dat->outcome);

	const int failure = errno;

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	close(ends[1]);
	if (!sv_input_open_pipe(&dat->text, dat->file->name, ends[0], error))
		return false;
	dat->text.source.never_block = dat->file->source.never_block;
	return dat->child > 0 || sv_fail_system(error, "cannot start libtracecmd", failure);
}

enum sv_step sv_linux_dat_start(struct sv_linux_dat *dat, struct sv_error *error)
{
	const struct sv_source *source = &dat->file->source;
	const bool plain = source->kind == SV_SOURCE_FILE && !source->lent && !dat->file->codec &&
			   !source->file_start;
	const enum sv_step step = plain ? SV_STEP_END : copy_some(dat, error);

	if (step != SV_STEP_END)
		return step;
	return start_child(dat, plain ? source->fd : dat->copy.fd, error) ? SV_STEP_END
									  : SV_STEP_FAILED;
}

#else

enum sv_step sv_linux_dat_start(struct sv_linux_dat *dat, struct sv_error *error)
{
	sv_error_set(error, SV_ERROR_INPUT,
		     "this is a trace.dat, and schedview was built without libtracecmd; convert it "
		     "with: trace-cmd report -t -l -i %s > trace.txt",
		     dat->file->source.kind == SV_SOURCE_FILE ? dat->file->name : "FILE");
	return SV_STEP_FAILED;
}

#endif

const char *sv_linux_dat_warning(const struct sv_linux_dat *dat)
{
	switch (dat->outcome->end) {
	case SV_LINUX_DAT_WHOLE:
		return dat->file->cut_short ? "its compressed data stops midway" : NULL;
	case SV_LINUX_DAT_BAD_HEADERS:
		return "libtracecmd cannot read its headers";
	case SV_LINUX_DAT_BAD_DATA:
		return "libtracecmd cannot read all of its data";
	case SV_LINUX_DAT_SILENT:
		return "libtracecmd got stuck in it";
	default:
		return "libtracecmd crashed on it";
	}
}

void sv_linux_dat_close(struct sv_linux_dat *dat)
{
	/* If the program has reaped it already, its id may be another process's by now. */
	if (dat->child > 0 && waitpid(dat->child, NULL, WNOHANG) == 0) {
		kill(dat->child, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(dat->child, NULL, 0));
	}
	if (dat->outcome)
		munmap(dat->outcome, sizeof(*dat->outcome));
	sv_input_close(&dat->text);
	sv_spool_close(&dat->copy);
}
