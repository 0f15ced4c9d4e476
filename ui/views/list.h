/* The views, in the order of their tabs: VIEW(ID, name, key, help). A row declares the view's
 * `struct sv_view_type sv_name_view`, and gives it its id, its tab and its command. */
#ifndef SV_UI_LIST_H
#define SV_UI_LIST_H

#define SV_VIEW_LIST(VIEW)                                                                         \
	VIEW(TIMELINE, timeline, "1", "Processors and tasks over time")                            \
	VIEW(TASKS, tasks, "2", "Each task's figures and response times")                          \
	VIEW(MISSES, misses, "3", "Missed jobs, then the nearest misses")                          \
	VIEW(METRICS, metrics, "4", "Totals, utilization, energy and frequencies")                 \
	VIEW(EVENTS, events, "5", "Every record, with all its fields")

#define SV_VIEW_ID(id, name, key, help) SV_VIEW_##id,
#define SV_DECLARE_VIEW(id, name, key, help) extern const struct sv_view_type sv_##name##_view;

/* The Query view has a tab once it has an answer. The help is a view too, but never has one. */
enum sv_view_id {
	SV_VIEW_LIST(SV_VIEW_ID) SV_VIEW_QUERY,
	SV_VIEW_HELP,
	SV_VIEW_COUNT,
};

extern const struct sv_view_type sv_query_view, sv_help_view;
SV_VIEW_LIST(SV_DECLARE_VIEW)

#endif
