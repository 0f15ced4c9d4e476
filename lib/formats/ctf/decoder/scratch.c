#include "formats/ctf/decoder/scratch.h"

#include "input/spool.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The folder comes first. The array never moves, so that a signal handler can read it. */
static char **paths;
static volatile sig_atomic_t count;

bool open_scratch(size_t most_names)
{
	sigset_t all, before;

	paths = calloc(most_names + 1, sizeof(*paths));
	if (!paths || asprintf(paths, "%s/schedview-XXXXXX", sv_temporary_folder()) < 0)
		return false;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	count = mkdtemp(*paths) != NULL;
	sigprocmask(SIG_SETMASK, &before, NULL);
	return count;
}

const char *scratch_path(const char *name)
{
	return asprintf(&paths[count], "%s/%s", *paths, name) < 0 ? NULL : paths[count++];
}

void leave(int status)
{
	for (int i = count; i-- > 0;)
		if (unlink(paths[i]) != 0)
			rmdir(paths[i]);
	_exit(status);
}
