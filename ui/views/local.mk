ui_libui_la_SOURCES += \
	ui/views/chart.c ui/views/chart.h \
	ui/views/columns.c ui/views/columns.h \
	ui/views/events.c \
	ui/views/breakdown_bars.c ui/views/breakdown_bars.h \
	ui/views/filter.c ui/views/filter.h \
	ui/views/job_pane.c ui/views/job_pane.h \
	ui/views/list.h \
	ui/views/metric_diff.c ui/views/metric_diff.h \
	ui/views/metric_links.c ui/views/metric_links.h \
	ui/views/metric_list.c ui/views/metric_list.h \
	ui/views/metrics.c \
	ui/views/miss_filter.c ui/views/miss_filter.h \
	ui/views/miss_rows.c ui/views/miss_rows.h \
	ui/views/misses.c \
	ui/views/query.c ui/views/query.h \
	ui/views/ranks.c ui/views/ranks.h \
	ui/views/search.c ui/views/search.h \
	ui/views/task_list.c ui/views/task_list.h \
	ui/views/task_pane.c ui/views/task_pane.h \
	ui/views/tasks.c \
	ui/views/view.c ui/views/view.h
