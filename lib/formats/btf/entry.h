/* A record of a BTF file, with all that the tracker is to be told of it. */
#ifndef SV_BTF_ENTRY_H
#define SV_BTF_ENTRY_H

#include <stdint.h>

enum sv_btf_kind {
	SV_BTF_OTHER,
	/* Of a task or an interrupt, which is the target: */
	SV_BTF_ACTIVATE,
	SV_BTF_REJECT,
	SV_BTF_START,
	SV_BTF_RESUME,
	SV_BTF_PREEMPT,
	SV_BTF_WAIT,
	SV_BTF_RELEASE,
	SV_BTF_POLL,
	SV_BTF_RUN,
	SV_BTF_POLL_PARKING,
	SV_BTF_RELEASE_PARKING,
	SV_BTF_TERMINATE,
	SV_BTF_TASK_OTHER,
	/* Of the task that is the source: */
	SV_BTF_RUNNABLE_START,
	SV_BTF_RUNNABLE_END,
	SV_BTF_AWAIT, /* a semaphore or an event */
	SV_BTF_TAKE,
	SV_BTF_GIVE,
	SV_BTF_SET_EVENT,

	SV_BTF_TRIGGER,
	SV_BTF_FREQUENCY,
	SV_BTF_CORE_OTHER,
	/* What the FreeRTOS dialect makes of some of those. `instance` is a task's id. */
	SV_BTF_SWITCH_IN,
	SV_BTF_SWITCH_OUT,
	SV_BTF_CREATE,
	SV_BTF_PRIORITY,
	SV_BTF_INHERIT,
	SV_BTF_INTERVAL_START,
	SV_BTF_INTERVAL_STOP,
	SV_BTF_TAG,
};

/* A record of the sorter. */
struct sv_btf_entry {
	int64_t time_ns, position; /* on the recorded clock; its line's offset */
	int64_t instance;          /* the target's */
	int64_t value;             /* from the note, or SV_UNKNOWN */
	uint32_t type;             /* in the decoder's `types` */
	uint32_t source, target;   /* in its `names` */
	enum sv_btf_kind kind;
};

#endif
