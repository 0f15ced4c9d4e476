lib_libcore_la_SOURCES += \
	lib/output/batch.c \
	lib/output/changes.c \
	lib/output/comparison.h \
	lib/output/comparison_data.c \
	lib/output/comparison_text.c \
	lib/output/events.c lib/output/events.h \
	lib/output/explanations.c lib/output/explanations.h \
	lib/output/page.h \
	lib/output/page_tables.c \
	lib/output/page_totals.c \
	lib/output/prose.c lib/output/prose.h \
	lib/output/span_tables.c lib/output/span_tables.h \
	lib/output/summary.h \
	lib/output/summary_data.c \
	lib/output/summary_text.c \
	lib/output/table.c lib/output/table.h \
	lib/output/tables.c lib/output/tables.h \
	lib/output/totals.c lib/output/totals.h \
	lib/output/value.c lib/output/value.h
