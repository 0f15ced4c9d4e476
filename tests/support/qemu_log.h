/* Writes QEMU simpletrace logs. */
#ifndef TESTS_QEMU_LOG_H
#define TESTS_QEMU_LOG_H

#include "tests/support/support.h"

/* The events that qemu_declarations declares, in its order, and with these ids in a log. */
enum qemu_event {
	Q_WRITE,      /* co, offset, bytes */
	Q_WRITE_DONE, /* co, ret */
	Q_PART,       /* co */
	Q_PART_DONE,  /* co, cur_bytes */
	Q_SUBMIT,     /* pool, req, opaque */
	Q_COMPLETE,   /* pool, req, opaque, ret */
	Q_LOCK,       /* mutex, file, line */
	Q_LOCKED,     /* likewise */
	Q_UNLOCK,     /* likewise */
	Q_IOCTL,      /* cpu_index, type, arg */
	Q_EXIT,       /* cpu_index, reason */
	Q_QUERY,      /* json */
	Q_QUERY_DONE, /* result, succeeded */
	Q_OPEN,       /* path */
	Q_CLOSE,      /* path */
	Q_TICK,
	Q_EVENTS
};

extern const char qemu_declarations[];

/* Zeroed, it is empty, in this host's byte order, and its events have pid 0. */
struct qemu_log {
	struct sv_text text;
	bool swapped;
	uint32_t pid;
};

void qemu_u64(struct qemu_log *log, uint64_t value);
void qemu_header(struct qemu_log *log, uint64_t version);
void qemu_mapping(struct qemu_log *log, uint64_t id, const char *name);
/* A header, and the mapping of each qemu_event. */
void qemu_start(struct qemu_log *log);
/* Each letter of `kinds` takes an argument: i an int, q a uint64_t, s a string. */
void qemu_event(struct qemu_log *log, uint64_t id, uint64_t time_ns, const char *kinds, ...);
void qemu_dropped(struct qemu_log *log, uint64_t time_ns, uint64_t count);

/* Writes the log to a scratch file, and leaves it zeroed. */
struct path qemu_save(struct qemu_log *log, const char *name);

#endif
