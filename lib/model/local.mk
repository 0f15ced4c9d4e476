lib_libcore_la_SOURCES += \
	lib/model/job_tracks.c lib/model/job_tracks.h \
	lib/model/lane.c lib/model/lane.h \
	lib/model/levels.c lib/model/levels.h \
	lib/model/nesting.c \
	lib/model/plan.c lib/model/plan.h \
	lib/model/record.c lib/model/record.h \
	lib/model/record_log.c lib/model/record_log.h \
	lib/model/registry.c lib/model/registry.h \
	lib/model/selector.c lib/model/selector.h \
	lib/model/series.c lib/model/series.h \
	lib/model/sink.h \
	lib/model/sink_queue.c lib/model/sink_queue.h \
	lib/model/store.c lib/model/store.h \
	lib/model/store_forget.c \
	lib/model/stream_status.h \
	lib/model/track_store.c lib/model/track_store.h \
	lib/model/tracker.c lib/model/tracker.h \
	lib/model/tracker_interrupts.c
