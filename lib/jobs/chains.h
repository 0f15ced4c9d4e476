/* Follows a chain of threads, given as NAME=A>B>C, through their wake-ups. It starts at a release
 * of A, and ends when the job of C that it led to ends. Each becomes a span on a track of chains,
 * and its stages become spans on a second track, with the same position and their thread's id for a
 * number. Running out of memory shows in the tracker. */
#ifndef SV_JOBS_CHAINS_H
#define SV_JOBS_CHAINS_H

#include "base/string_list.h"
#include "model/tracker.h"

enum {
	SV_MOST_STAGES = 32
};

/* One thread passes work to another. */
struct sv_handover {
	int64_t sent_ns, received_ns;
	int64_t position; /* of a record that shows it */
	uint32_t to;      /* a task */
};

struct sv_chain_job {
	int64_t release_ns, end_ns, running_ns;
	bool pending, estimated;
};

/* The way that one release took through the stages. */
struct sv_chain_path {
	size_t length;
	struct {
		uint32_t task;
		int64_t from_ns;
	} stages[SV_MOST_STAGES];
	struct sv_chain_job last_job; /* of the last stage; zeroed if the trace ended before that */
	int64_t stop_ns;              /* SV_UNKNOWN if the trace ended first */
	int64_t position;
	bool estimated;
};

struct sv_chain_member {
	uint32_t task;
	uint32_t stages; /* a bit for each that it may serve as */
	SV_ARRAY(struct sv_chain_job) jobs;
	SV_ARRAY(struct sv_handover) handovers;
	int64_t unused_from_ns; /* earlier handovers have been part of a chain */
	size_t followed;        /* the jobs whose chains are known, if it is a first stage */
	/* Its latest chains, which end in one job, while another may yet end in that job too. */
	SV_ARRAY(struct sv_chain_path) held;
};

struct sv_thread_chain {
	struct sv_tracker *tracker;
	char *name;
	struct sv_strings stages; /* selectors */
	uint32_t matched;         /* a bit for each stage that has had a thread */
	SV_ARRAY(struct sv_chain_member) members;
	struct sv_idmap member_of_task;
	uint32_t track, stage_track;
	bool has_spans;
	int64_t deadline_ns;  /* its user sets it; or SV_UNKNOWN */
	int64_t ambiguous_ns; /* the start of the first that may have missed it unseen; or
				 SV_UNKNOWN */
};

/* Into a zeroed chain, which is to be freed even on failure. */
bool sv_chain_begin(struct sv_thread_chain *chain, const char *text, struct sv_tracker *tracker,
		    struct sv_error *error);
void sv_chain_free(struct sv_thread_chain *chain);

/* The task may serve as those stages, and as no others, from now on. */
void sv_chain_set_stages(struct sv_thread_chain *chain, uint32_t task, uint32_t stages);
/* These ignore tasks that are no stages. A task's handovers and jobs each come in order. */
void sv_chain_add_handover(struct sv_thread_chain *chain, uint32_t from,
			   const struct sv_handover *handover);
void sv_chain_add_job(struct sv_thread_chain *chain, const struct sv_job *job);
/* The task that it last passed work to, if it has passed none since that time; or SV_NONE. */
uint32_t sv_chain_unserved(const struct sv_thread_chain *chain, uint32_t task, int64_t since_ns);
/* After the last jobs. Fails if a stage matched no thread, or if the chain never started. */
bool sv_chain_end(struct sv_thread_chain *chain, struct sv_error *error);

#endif
