/* The timeline's lanes: their kinds, keys, names and flags, and the data that each shows. */
#ifndef SV_UI_LANES_H
#define SV_UI_LANES_H

#include "analysis/causes/shares.h"
#include "analysis/spans/drawn_tracks.h"
#include "base/idmap.h"
#include "base/text.h"

struct sv_document;

/* The order matters: the tests at the end of this file are of ranges. */
enum sv_lane_kind {
	/* Of a task: */
	SV_LANE_TASK,
	SV_LANE_PRIORITY,
	SV_LANE_SERVER,
	SV_LANE_BUDGET,
	/* Of a processor: */
	SV_LANE_CPU,
	SV_LANE_CPU_GROUP, /* several in one row; its index is the first's */
	/* Of a cluster, or of SV_NONE for the processors that have none: */
	SV_LANE_FREQUENCY,
	SV_LANE_CORES,
	/* Of a track: */
	SV_LANE_SPANS,
	SV_LANE_INSTANTS,
	SV_LANE_COUNTER,
	/* Headings that fold: */
	SV_LANE_CLUSTER,
	SV_LANE_UNUSED, /* processors that never ran anything */
	SV_LANE_TASKS,
	SV_LANE_PROCESS, /* its index is that of its thread of lowest id */
	SV_LANE_BACKGROUND,
	SV_LANE_GROUP, /* of the track store */
	/* Other headings: */
	SV_LANE_TROUBLE, /* the tasks that findings are about */
	SV_LANE_PINNED,
	SV_LANE_CAUSE,   /* whatever delayed the job in focus, */
	SV_LANE_USABLE,  /* the processors that it could use */
	SV_LANE_HOLDERS, /* and the tasks that held them */
	SV_LANE_NONE,
};

/* Names a lane by its owner's id, which stays valid across a reload. */
struct sv_lane_key {
	enum sv_lane_kind kind;
	int64_t id;
};

struct sv_lane_row {
	enum sv_lane_kind kind;
	uint32_t index;
	uint32_t first_member,
		members; /* in the lanes' `members`: processors or tracks that it sums up */
	uint32_t depth;  /* which of a track's rows of spans */
};

/* A pointer to a temporary row: the first lane of that kind that the owner with that index has. */
#define SV_ROW(of_kind, of_index) (&(struct sv_lane_row){ .kind = (of_kind), .index = (of_index) })

enum sv_lane_flag {
	SV_LANE_IS_PINNED = 1,
	SV_LANE_IS_TOGGLED = 2, /* folded if it starts unfolded, and the other way round */
	SV_LANE_IS_HIDDEN = 4,
};

/* The user has put a lane, with those under it, next to another row. */
struct sv_lane_move {
	struct sv_lane_key lane, anchor;
	bool below;
};

struct sv_task_lane {
	uint8_t colour;
	bool stands_out; /* it is the task in focus, or had a part in that one's delay */
	bool in_trouble;
	uint32_t process; /* its heading's index, or SV_NONE if it has none */
};

struct sv_lanes {
	struct sv_idmap flags[SV_LANE_NONE]; /* by kind, from an id to its enum sv_lane_flag bits */
	SV_ARRAY(struct sv_lane_move) moves; /* oldest first */
	bool stale;                          /* the lanes must be arranged again */
	bool refocused;                      /* a job has got the focus since they last were */

	/* sv_arrange_lanes() makes these. */
	SV_ARRAY(struct sv_lane_row) rows;
	size_t pinned_rows; /* they come first, and do not scroll */
	SV_ARRAY(uint32_t) members;
	SV_ARRAY(struct sv_task_lane) tasks;
	bool focused; /* the lanes are arranged around a job */
	struct sv_range
		focus_extent;       /* while that is in sight, lanes that do not stand out recede */
	struct sv_share cause;      /* of its delay, */
	uint32_t victim;            /* and the task that that held up: its own, or a waker */
	size_t holders, background; /* the lanes under those headings */
	size_t hidden;
	int label_width, plot_x, plot_columns;

	/* These last until the run changes, when the width becomes 0 and the overview empty. */
	SV_ARRAY(uint32_t) ranked_tasks;
	int64_t widest_label;
	SV_ARRAY(double) overview; /* the load in each column, from 0 to 1 */
	struct sv_range overview_range;
};

void sv_lanes_free(struct sv_lanes *lanes);

/* A track as the run stores it, and as its spans are dealt into rows. */
const struct sv_track *sv_track_at(const struct sv_document *doc, uint32_t track);
const struct sv_drawn_track *sv_drawn_at(const struct sv_document *doc, uint32_t track);

struct sv_lane_key sv_lane_key_of(const struct sv_document *doc, const struct sv_lane_row *row);
/* The row has no members, and its index is SV_NONE if the lane's owner is gone. */
struct sv_lane_row sv_lane_of_key(const struct sv_document *doc, struct sv_lane_key key);
/* The heading or lane that this one is listed under, or a row of kind SV_LANE_NONE. */
struct sv_lane_row sv_lane_above(const struct sv_document *doc, const struct sv_lane_row *row);
enum sv_lane_kind sv_first_lane_kind(const struct sv_document *doc, uint32_t track);
/* Whether the task is listed apart, under a heading that starts folded. */
bool sv_is_background(const struct sv_document *doc, uint32_t task);
/* Whether the processor is listed apart, under a heading that starts folded. */
bool sv_is_unused(const struct sv_document *doc, uint32_t cpu);
/* The cluster that a processor is listed under. It is SV_NONE where each has its own. */
uint32_t sv_listed_cluster(const struct sv_document *doc, uint32_t cpu);
bool sv_lane_is_folded(const struct sv_document *doc, const struct sv_lane_row *row);
bool sv_lane_has_flag(const struct sv_document *doc, const struct sv_lane_row *row,
		      enum sv_lane_flag flag);
/* Whether the lane is a folded track of overlapping spans, which shows how many are open. */
bool sv_lane_is_queue(const struct sv_document *doc, const struct sv_lane_row *row);
void sv_toggle_lane_flag(struct sv_document *doc, struct sv_lane_key key, enum sv_lane_flag flag);
/* Unfolds or shows whatever hides the lane. */
void sv_unfold_above(struct sv_document *doc, struct sv_lane_row row);
/* Whether a filter lets a lane through. The lane must be no heading. */
bool sv_scope_has_lane(const struct sv_scope *scope, const struct sv_lane_row *row);

/* The slices of a processor, a task or a row of spans; NULL for any other lane, and for NULL. */
const struct sv_lane *sv_slices_of_lane(const struct sv_document *doc,
					const struct sv_lane_row *row);
/* The times of the misses on a lane that has slices. */
const struct sv_times *sv_misses_of_lane(const struct sv_document *doc,
					 const struct sv_lane_row *row);
/* The series of a lane that shows a value over time; NULL for any other lane. */
const struct sv_series *sv_series_of_lane(const struct sv_document *doc,
					  const struct sv_lane_row *row);
void sv_add_lane_label(struct sv_text *text, const struct sv_document *doc,
		       const struct sv_lane_row *row);

/* These write and parse a lane's name in a command: a kind and an id, such as "cpu 3", or a task's
 * selector. */
void sv_add_lane_name(struct sv_text *text, struct sv_lane_key key);
bool sv_lane_named(const struct sv_document *doc, const char *name, struct sv_lane_key *key,
		   struct sv_error *error);

static inline bool sv_same_lane(struct sv_lane_key a, struct sv_lane_key b)
{
	return a.kind == b.kind && a.id == b.id;
}

static inline bool sv_is_task_lane(enum sv_lane_kind kind)
{
	return kind <= SV_LANE_BUDGET;
}

static inline bool sv_is_track_lane(enum sv_lane_kind kind)
{
	return kind >= SV_LANE_SPANS && kind <= SV_LANE_COUNTER;
}

static inline bool sv_heading_folds(enum sv_lane_kind kind)
{
	return kind >= SV_LANE_CLUSTER && kind <= SV_LANE_GROUP;
}

static inline bool sv_is_heading(enum sv_lane_kind kind)
{
	return kind >= SV_LANE_CLUSTER;
}

#endif
