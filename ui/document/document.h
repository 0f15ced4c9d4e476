/* One open trace: its load state, what is derived from it for drawing, and the view position.
 * The viewer holds one document, or two for --diff. */
#ifndef SV_UI_DOCUMENT_H
#define SV_UI_DOCUMENT_H

#include "analysis/compare/comparison.h"
#include "analysis/findings/findings.h"
#include "base/runner.h"
#include "follow/follower.h"
#include "ui/document/explained.h"
#include "ui/document/finishing.h"
#include "ui/document/lanes.h"
#include "ui/document/wakeups.h"
#include "ui/memory.h"

/* Names a job by its task's id, which stays valid across a reload. */
struct sv_job_key {
	int64_t task;
	uint32_t number; /* SV_NO_JOB for none */
	/* For the last two, `number` is a rank: among the worst wake-ups, or the findings. */
	enum {
		SV_KEY_OF_JOB,
		SV_KEY_OF_WAKEUP,
		SV_KEY_OF_FINDING
	} kind;
};

/* What is shown and selected. All views share it. */
struct sv_view_position {
	struct sv_range window;
	bool whole; /* the window is all of the trace, however long that grows */
	int64_t cursor_ns;
	struct sv_lane_key lane;
	struct sv_job_key job;   /* if none, the job under the cursor is the selected one */
	struct sv_job_key focus; /* the job that the lanes are arranged around */
	bool on_focus;           /* no other job has been selected since that one got the focus */
};

/* The range that the user has marked, to see its metrics. */
struct sv_range_choice {
	bool active, follows_cursor;
	int64_t anchor_ns, other_ns;
	bool awaits_metrics; /* from a worker thread, which starts after any load */
};

/* The state of following a trace that is still being written. */
struct sv_live {
	struct sv_follower *follower; /* NULL if the trace is not followed */
	bool auto_scroll;             /* the cursor stays on the newest data */
	bool was_shown;               /* a trace has been on screen, so a failure is not fatal */
	int64_t seen_misses; /* at the last key; SV_UNKNOWN until the follower catches up */
	unsigned traces, reruns, cuts; /* the follower's counts, as last seen */
};

struct sv_document {
	struct sv_trace *trace;
	struct sv_run *run; /* the trace's */
	/* The trace is being read, judged or finished; see load.h. */
	bool growing;
	struct sv_finishing *finishing;  /* the last part of a large trace's load, or NULL */
	bool deadlines_changed;          /* since that began */
	struct sv_document *replacement; /* what a reload is reading, or NULL */
	struct sv_runner discarding;     /* frees what is no longer shown */
	struct sv_live live;

	bool stale;               /* the run and the next six members need a refresh */
	bool causes_prepared;     /* sv_prepare_causes() has finished */
	struct sv_misses *misses; /* of the whole trace, even if the metrics are of a window */
	const struct sv_findings *findings; /* the leading ones; NULL while the trace may grow */
	struct sv_wakeups wakeups;
	struct sv_drawn_tracks tracks;
	struct sv_explained explained;

	struct sv_lanes lanes;
	struct sv_view_position at;
	struct sv_range_choice range;

	/* For --diff; see diff.h. */
	struct sv_document *other; /* NULL if there is only one */
	enum sv_side side;
	const struct sv_comparison *comparison; /* NULL until both traces are read */
	SV_ARRAY(uint32_t) partner_tracks;      /* by track: the other document's, or SV_NONE */
};

/* Takes over a trace that is begun or finished. */
void sv_document_open(struct sv_document *doc, struct sv_trace *trace, enum sv_side side);
void sv_document_close(struct sv_document *doc);
/* Closes and frees one that was allocated, and that has no replacement. */
void sv_document_free(struct sv_document *doc);
/* Waits for the finishing, if there is any, and throws its results away. */
void sv_document_drop_finishing(struct sv_document *doc);
/* Frees the trace, and the follower or the reload if there is one. Set another trace next. */
void sv_document_free_traces(struct sv_document *doc);
/* Shows another trace at the same position. The caller frees the old one. */
void sv_document_set_trace(struct sv_document *doc, struct sv_trace *trace);

/* Brings the run, and all that is derived from it, up to date with what has been read. */
bool sv_document_refresh(struct sv_document *doc, struct sv_error *error);

/* From the origin, an earlier first record or the oldest that is kept, to just past the last
 * record of either document. */
struct sv_range sv_trace_extent(const struct sv_document *doc);
/* The same, without stray records, or a long stretch before the origin in which tasks were only
 * being set up. */
struct sv_range sv_main_extent(const struct sv_document *doc);

static inline struct sv_range sv_chosen_range(const struct sv_document *doc)
{
	return (struct sv_range){ sv_min(doc->range.anchor_ns, doc->range.other_ns),
				  sv_max(doc->range.anchor_ns, doc->range.other_ns) };
}

/* Of the chosen range, in the document's run and in the one that it is compared with. Each is NULL
 * if there is none, or while it is awaited. */
struct sv_range_metrics {
	const struct sv_metrics *own, *other;
};

struct sv_range_metrics sv_range_metrics(struct sv_document *doc, bool wait);

/* The document whose trace is being loaded for this one: itself, its replacement, or NULL. */
#define SV_BEING_LOADED(doc) ((doc)->growing ? (doc) : (doc)->replacement)

enum {
	SV_FEW_RECORDS = 100000
};

/* Whether work that is proportional to the run would keep a key waiting. */
static inline bool sv_is_large(const struct sv_run *run)
{
	return run->registry.info.records > SV_FEW_RECORDS;
}

#endif
