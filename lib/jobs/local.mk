lib_libcore_la_SOURCES += \
	lib/jobs/chains.c lib/jobs/chains.h \
	lib/jobs/event.h \
	lib/jobs/grid.c lib/jobs/grid.h \
	lib/jobs/inference.c lib/jobs/inference.h \
	lib/jobs/job_tracker.c lib/jobs/job_tracker.h \
	lib/jobs/lookahead.c lib/jobs/lookahead.h \
	lib/jobs/percentile.c lib/jobs/percentile.h \
	lib/jobs/rhythm.c lib/jobs/rhythm.h \
	lib/jobs/splitter.c lib/jobs/splitter.h \
	lib/jobs/waits.c lib/jobs/waits.h
