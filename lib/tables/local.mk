lib_libcore_la_SOURCES += \
	lib/tables/column.c lib/tables/column.h \
	lib/tables/cursor.c lib/tables/cursor.h \
	lib/tables/energy.c \
	lib/tables/events.c lib/tables/events.h \
	lib/tables/explanations.c lib/tables/explanations.h \
	lib/tables/findings.c lib/tables/findings.h \
	lib/tables/interrupts.c \
	lib/tables/jobs.c lib/tables/jobs.h \
	lib/tables/metrics.c lib/tables/metrics.h \
	lib/tables/processors.c \
	lib/tables/runs.c lib/tables/runs.h \
	lib/tables/tables.c lib/tables/tables.h \
	lib/tables/tracks.c \
	lib/tables/value.c lib/tables/value.h
