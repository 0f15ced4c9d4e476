/* Which part of a trace to report: as the user put it, and as it applies to one trace. */
#ifndef SV_ANALYSIS_SELECTION_H
#define SV_ANALYSIS_SELECTION_H

#include "base/string_list.h"
#include "model/registry.h"
#include "model/selector.h"
#include "model/sink.h"
#include "model/track_store.h"

struct sv_id_span {
	int64_t first, last;
};

/* An empty list selects everything. */
struct sv_selection {
	struct sv_range window;
	bool absolute; /* the window, and times that are printed, are on the recorded clock */
	int64_t min_duration_ns; /* of spans, chains and inversions */
	struct sv_strings tasks, events;
	SV_ARRAY(struct sv_id_span) cpus;
};

#define SV_SELECT_ALL ((struct sv_selection){ .window = { INT64_MIN, INT64_MAX } })

struct sv_choice {
	bool narrowed;
	SV_ARRAY(bool) chosen; /* by registry index */
};

struct sv_scope {
	struct sv_range window; /* from the origin; it may reach beyond the trace */
	struct sv_choice tasks, cpus, clusters, types;
	/* A task selector takes these too. A span is selected by its track or by its name. */
	struct sv_choice tracks, span_names;
};

/* A list such as 0,2-3. */
bool sv_selection_add_cpus(struct sv_selection *selection, const char *list,
			   struct sv_error *error);
bool sv_selection_has_cpu(const struct sv_selection *selection, int64_t id);
struct sv_range sv_selection_window(const struct sv_selection *selection,
				    const struct sv_trace_info *info);
void sv_selection_free(struct sv_selection *selection);

/* A selector selects only what it fits best. */
enum sv_fit sv_best_fit(const struct sv_registry *registry, const char *selector);
/* Sets `chosen` for the tasks that the selector fits best. Fails, with what there is to choose
 * from, if it fits none. */
bool sv_choose_tasks(const struct sv_registry *registry, const char *selector, bool *chosen,
		     struct sv_error *error);

/* The same among names, which have no ids. Returns whether there was any. */
bool sv_choose_names(const struct sv_names *names, const char *selector, bool *chosen);

/* With `whole`, the registry is complete, so a selector that matches nothing is an error. */
bool sv_scope_resolve(struct sv_scope *scope, const struct sv_selection *selection,
		      const struct sv_registry *registry, const struct sv_track_store *track_store,
		      bool whole, struct sv_error *error);
void sv_scope_free(struct sv_scope *scope);

/* SV_NONE is chosen only where everything is. */
static inline bool sv_chosen(const struct sv_choice *choice, uint32_t index)
{
	return !choice->narrowed || (index < choice->chosen.count && choice->chosen.items[index]);
}

static inline bool sv_is_windowed(struct sv_range window)
{
	return window.from_ns != INT64_MIN || window.to_ns != INT64_MAX;
}

/* The part of a window that lies between the origin and the end. */
static inline struct sv_range sv_clip_to_trace(struct sv_range window,
					       const struct sv_trace_info *info)
{
	const int64_t end_ns = sv_max(info->end_ns, 0),
		      from_ns = sv_clamp(window.from_ns, 0, end_ns);

	return (struct sv_range){ from_ns, sv_clamp(window.to_ns, from_ns, end_ns) };
}

#endif
