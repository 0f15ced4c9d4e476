/* The kernel decoder of a trace with LTTng's scheduler events.
 *
 * It may run on a second thread, where nothing may touch the track store. So it keeps copies of the
 * events that spans are made of, to be taken between steps. */
#ifndef SV_CTF_KERNEL_H
#define SV_CTF_KERNEL_H

#include "formats/ctf/events.h"
#include "formats/ctf/lttng.h"
#include "formats/kernel/reader.h"

/* Zero it, and set the first two members. The decoder is opened on its `input`. */
struct sv_ctf_kernel {
	struct sv_ctf_events *events;
	const bool *keeps; /* by type */

	struct sv_input input; /* empty, but for the trace's name */
	struct sv_lttng lttng;
	struct sv_idmap sleep_functions; /* it outlasts a restart */
	SV_ARRAY(char) kept;             /* each event, and then its body */
	size_t taken;                    /* of those bytes */
};

extern const struct sv_kernel_decoder sv_ctf_kernel_decoder;

/* Takes the next kept event, if it is not after that recorded time. Its body lasts until the
 * decoder next runs. */
bool sv_ctf_kernel_take(struct sv_ctf_kernel *kernel, int64_t until_ns, struct sv_ctf_event *event);
/* Forgets the events so far. */
void sv_ctf_kernel_clear(struct sv_ctf_kernel *kernel);

#endif
