/* What goes into the track store: the markers that threads write, and interrupts. */
#ifndef SV_LINUX_MARKERS_H
#define SV_LINUX_MARKERS_H

#include "formats/linux/machine.h"

struct sv_linux_writer {
	bool has_track;
	int64_t pid;
	uint32_t track;
	SV_ARRAY(uint32_t) open; /* the track store's handles */
};

/* A counter, or one async span. Each is SV_NONE if there is none yet, or none open. */
struct sv_linux_keyed {
	uint32_t track, handle;
};

/* A zeroed one has seen no markers. */
struct sv_linux_markers {
	SV_ARRAY(struct sv_linux_writer) writers; /* by thread */
	/* Counters and async spans, by the marker's own words. */
	struct sv_names keys;
	SV_ARRAY(struct sv_linux_keyed) keyed;
	size_t keys_kept; /* when they were last weeded */
	struct sv_text scratch;
};

/* These take a line at the tracker's time. */
bool sv_linux_take_marker(struct sv_linux_markers *markers, struct sv_linux_machine *machine,
			  uint32_t thread, const struct sv_linux_line *line, int64_t position,
			  struct sv_error *error);
bool sv_linux_enter_interrupt(struct sv_linux_markers *markers, struct sv_linux_machine *machine,
			      struct sv_linux_cpu *cpu, const struct sv_linux_line *line,
			      int64_t position, struct sv_error *error);
/* Ends the processor's open interrupts until that many are left. */
void sv_linux_leave_interrupts(const struct sv_linux_machine *machine, struct sv_linux_cpu *cpu,
			       size_t depth, int64_t time_ns);

/* Names tracks and processes after their threads. False when memory runs out. */
bool sv_linux_name_tracks(const struct sv_linux_markers *markers,
			  const struct sv_linux_machine *machine);
void sv_linux_markers_free(struct sv_linux_markers *markers);

#endif
