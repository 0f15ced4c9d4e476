/* Runs schedview-ctf, the program that links libbabeltrace2, and reads its output.
 *
 * It is $SCHEDVIEW_CTF if that is set. Otherwise it is the one beside the running program, or else
 * the installed one. It is spawned and not forked, since the caller may have other threads. */
#ifndef SV_CTF_CHILD_H
#define SV_CTF_CHILD_H

#include "input/input.h"

#include <sys/types.h>

/* A zeroed one has not been started. */
struct sv_ctf_child {
	struct sv_input output; /* a pipe, which keeps a copy to be read again */
	pid_t pid;              /* 0 once it has been waited for */
};

/* Stop it even if this fails. */
bool sv_ctf_child_start(struct sv_ctf_child *child, const char *trace, bool all_fields,
			struct sv_error *error);
/* Like sv_input_fill(), but it returns SV_STEP_WAIT after a moment's silence. The output must not
 * end before its last message, so the end is a failure. */
enum sv_step sv_ctf_child_fill(struct sv_ctf_child *child, struct sv_error *error);
/* Leaves it zeroed. */
void sv_ctf_child_stop(struct sv_ctf_child *child);

#endif
