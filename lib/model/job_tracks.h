/* Jobs that a trace records itself, but which are no one thread's: a frame, or a timer's callback.
 * Each is a span from its release to its finish, made of stages that say whose time it was. They
 * become the jobs of a task with their track's name, whatever options are given. */
#ifndef SV_MODEL_JOB_TRACKS_H
#define SV_MODEL_JOB_TRACKS_H

#include "model/track_store.h"

struct sv_stage {
	const char *name;
	uint32_t thread; /* its id, or SV_NONE if the stage is no thread's */
	int64_t start_ns;
};

struct sv_recorded_job {
	int64_t release_ns;
	int64_t start_ns, finish_ns, deadline_ns; /* each may be SV_UNKNOWN */
	int64_t position;                         /* of a record that is this job's alone */
	bool reported_late, estimated;
	const char *remark; /* a sentence on what else the trace says of it, or NULL */
	/* In order, from the release on. Each lasts until the next, and empty ones are left out. */
	const struct sv_stage *stages;
	size_t stage_count;
};

/* Finds or adds a track of jobs, and after it that of their stages. Tracks of one name make one
 * task. A period, which may be SV_UNKNOWN, says that a timer releases them. SV_NONE on failure. */
uint32_t sv_add_job_track(struct sv_track_store *track_store, uint32_t group, const char *name,
			  int64_t period_ns, struct sv_error *error);
/* Jobs may come in any order. False when memory runs out. */
bool sv_add_recorded_job(struct sv_track_store *track_store, uint32_t track,
			 const struct sv_recorded_job *job);

/* Finds or adds the track that follows a new one of chains or jobs. SV_NONE on failure. */
uint32_t sv_add_stage_track(struct sv_track_store *track_store, uint32_t whole,
			    struct sv_error *error);

/* Whether the track holds the stages of the one before it. */
static inline bool sv_holds_stages(const struct sv_track_store *track_store, uint32_t track)
{
	const struct sv_track *tracks = track_store->tracks.items;

	return track > 0 && track < track_store->tracks.count &&
	       tracks[track].kind == SV_TRACK_REQUESTS && tracks[track].uncounted &&
	       (tracks[track - 1].kind == SV_TRACK_CHAINS ||
		tracks[track - 1].kind == SV_TRACK_JOBS);
}

#endif
