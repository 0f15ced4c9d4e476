/* Writes a trace.dat as trace-cmd would on any machine. Each processor's events are added in time
 * order, and times are in the clock's ticks. */
#ifndef TESTS_TRACE_DAT_H
#define TESTS_TRACE_DAT_H

#include "tests/support/support.h"

enum {
	DAT_BUFFERS = 2, /* the main one, and one named "rt" */
	DAT_CPUS = 3,
	DAT_FIRST_ID = 300, /* of the tracepoints */
	DAT_HARDIRQ = 0x08,
	DAT_SOFTIRQ = 0x10,
};

/* The members that are 0 or NULL stand for those in the comments. */
struct dat_layout {
	int version;                     /* 6 */
	bool big_endian;                 /* false */
	size_t long_size;                /* 8 */
	size_t page_size;                /* 4096 */
	const char *compression;         /* "none" */
	const char *clocks[DAT_BUFFERS]; /* "mono" */
	const char *states; /* the letters in sched_switch's print format, of Linux 6 */
	bool latency;       /* a tracer's text takes the place of the events */
};

struct dat_stream {
	struct sv_text pages, page; /* those that are full, and the records of the next */
	uint64_t page_time, time;
	int64_t lost;
};

/* Zero it, and set the layout. */
struct dat {
	struct dat_layout layout;
	struct dat_stream streams[DAT_BUFFERS][DAT_CPUS];
	struct sv_text options;
	unsigned formats_used; /* only these are written, which keeps a file small */
	/* For a writer of another file: takes each record in place of the pages. */
	void (*add_record)(struct dat *dat, size_t type, uint64_t time,
			   const struct sv_text *record);

	/* Where the next event goes, and who logs it. */
	int buffer, cpu, pid, flags;

	/* Once it is finished. */
	struct sv_text file;
	size_t offsets[DAT_BUFFERS][DAT_CPUS]; /* of each stream */
};

/* An event and its fields' values, such as "sched_waking|ctl|7|19|0". The writer's table has the
 * events. Thread 7 is named "ctl", and the address 0x1000 "hrtimer_wakeup". */
void dat_event(struct dat *dat, uint64_t time, const char *event);
/* An entry of the ring buffer with that type_len and time_delta, and then a second word. */
void dat_entry(struct dat *dat, uint32_t type_len, uint32_t delta, uint32_t second);
/* Starts a new page, which says that events were lost: 0, a count, or SV_UNKNOWN. */
void dat_new_page(struct dat *dat, int64_t lost);
void dat_option(struct dat *dat, int id, const void *bytes, size_t size);
/* Adds an integer in the file's byte order. */
void dat_add_number(const struct dat *dat, struct sv_text *text, uint64_t value, size_t size);
/* Adds the start of a file: unless the version is 7, up to the names of the threads. */
void dat_add_tracing_data(const struct dat *dat, struct sv_text *text, const char *version);
/* NULL past the last. */
const char *dat_format_name(size_t type);
/* These add the text of tracefs's files. */
void dat_add_header_page(const struct dat *dat, struct sv_text *text);
void dat_add_format(const struct dat *dat, struct sv_text *format, size_t type);

/* Sets `file`, which the caller may then damage. */
void dat_finish(struct dat *dat);
/* Leaves it zeroed. */
void dat_free(struct dat *dat);

/* Adds some thirty events of every kind, in which ctl has a period of 1 ms and one long job. */
void dat_add_every_kind(struct dat *dat);

#endif
