lib_libcore_la_SOURCES += \
	lib/jobs/event.h \
	lib/jobs/inference.c lib/jobs/inference.h \
	lib/jobs/job_tracker.c lib/jobs/job_tracker.h \
	lib/jobs/period.c lib/jobs/period.h \
	lib/jobs/splitter.c lib/jobs/splitter.h
