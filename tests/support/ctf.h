/* Writes a folder of CTF as LTTng or Zephyr would. An event is declared by its first use. */
#ifndef TESTS_CTF_H
#define TESTS_CTF_H

#include "tests/support/support.h"

#include <stdio.h>

enum ctf_tracer {
	CTF_KERNEL,
	CTF_PROGRAMS, /* each event has the contexts vpid, vtid and procname */
	CTF_ZEPHYR,   /* one stream with no packets: 32-bit stamps, and ids of a byte */
	CTF_ZEPHYR_4, /* likewise, with ids of two bytes */
};

enum {
	CTF_MOST_CPUS = 4
};

#define CTF_EPOCH_NS INT64_C(1700000000000000000)

struct ctf_stream {
	FILE *file;
	struct sv_text packet;
	int64_t begin_ns, last_ns, number, discarded;
};

/* Zero it, and set the first two members and any of the next five. */
struct ctf {
	struct path folder;
	enum ctf_tracer tracer;
	size_t packet_size;     /* 0 for 4096 */
	int64_t clock_error_ns; /* added to CTF_EPOCH_NS, as its clock's offset */
	int pid, tid;           /* of the events that follow */
	bool starts_late; /* a stream's first packet begins at its first event, and not at 0 */

	SV_ARRAY(const char *) types;
	struct ctf_stream streams[CTF_MOST_CPUS];
	int64_t bytes;
};

/* The type is a name and fields, as in "sched_wakeup comm:c tid:i". The arguments follow from the
 * letters: i and u for an int, l and x for an int64_t, and s, c (16 bytes) and z (20) for a string.
 * The letter d is a double, and a an array of three bytes, from an int. */
void ctf_event(struct ctf *ctf, int cpu, int64_t time_ns, const char *type, ...);
void ctf_declare(struct ctf *ctf, const char *type);
/* Ends the processor's packet, after which that many events were dropped. */
void ctf_end_packet(struct ctf *ctf, int cpu, int64_t discarded);
/* Writes the metadata. Returns the folder. */
struct path ctf_finish(struct ctf *ctf);

/* A thread of 0 is idle, and priorities are the kernel's. */
struct ctf_thread {
	const char *name;
	int id, priority;
};

void ctf_switch(struct ctf *ctf, int cpu, int64_t time_ns, struct ctf_thread from, int64_t state,
		struct ctf_thread to);
/* Both sched_waking and sched_wakeup. */
void ctf_wake(struct ctf *ctf, int cpu, int64_t time_ns, struct ctf_thread thread);

/* The timer and its callback have addresses that follow from the number. */
void ros2_make_timer(struct ctf *ctf, int64_t time_ns, const char *node, int64_t number,
		     int64_t period_ns);
/* Either time may be SV_UNKNOWN, to leave its event out. */
void ros2_call(struct ctf *ctf, int cpu, int64_t number, int64_t start_ns, int64_t stop_ns);

/* An event of Zephyr's about a thread, such as "thread_ready". */
void zephyr_event(struct ctf *ctf, int64_t time_ns, const char *name, struct ctf_thread thread);

#endif
