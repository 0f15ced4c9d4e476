/* Writes Perfetto traces. Free a file with sv_text_free(). */
#ifndef TESTS_PERFETTO_H
#define TESTS_PERFETTO_H

#include "tests/support/support.h"

/* Adds protobuf fields, written as 1=-5 (a varint), 2'text', 3{...} (a message), 4[1 2 3] (packed)
 * or 5~0.5 (a double). What 50{...} and 133{...} hold is compressed, with zlib and zstd. */
void protobuf(struct sv_text *file, const char *format, ...) SV_PRINTF(2, 3);

/* One processor's kernel events. Zero it and set the first two. */
struct bundle {
	int cpu;
	bool compact;
	int tid;                                   /* that is running */
	struct sv_text events, comms, columns[13]; /* in the notation above */
	int64_t last_ns[2];
};

/* A thread's name and priority go by its id: see THREAD_APP. */
void bundle_switch(struct bundle *bundle, int64_t time_ns, int prev_state, int next_tid);
/* The idle task's wakings have a hard interrupt's flag. */
void bundle_waking(struct bundle *bundle, int64_t time_ns, int tid, int target_cpu);
void bundle_event(struct bundle *bundle, int64_t time_ns, const char *format, ...) SV_PRINTF(3, 4);
/* Adds a packet, with any more fields of the bundle, and empties the bundle. */
void bundle_flush(struct bundle *bundle, struct sv_text *file, const char *more);
/* Adds, at about 1 s, each kind of packet and event that an app's trace lacks. */
void add_every_packet(struct sv_text *file);

enum {
	THREAD_APP = 100, /* "demo.app" */
	THREAD_RENDER,    /* "RenderThread" */
	THREAD_HOG,       /* "hog", at FIFO 50; any other is "worker-ID" */
	APP_FRAMES = 8,
};

struct app_plan {
	bool compact, markers, compressed, no_schedule;
};

/* An app's frames, 33.2 ms apart from 1 s on, each due in 16.6 ms. A usual one takes 7.2 ms: 0.1 to
 * start, 3 on the main thread, 3.1 on RenderThread and 1 on the GPU. Frame 3 has 15 ms more of
 * layout, in frame 5 the hog preempts RenderThread for 12 ms, and frame 7 has 11 ms more of GPU. */
struct sv_text app_trace(struct app_plan plan);

#endif
