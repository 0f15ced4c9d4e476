lib_libcore_la_SOURCES += \
	lib/output/batch.c \
	lib/output/changes.c \
	lib/output/comparison.h \
	lib/output/comparison_data.c \
	lib/output/comparison_text.c \
	lib/output/explanations.c lib/output/explanations.h \
	lib/output/findings.c lib/output/findings.h \
	lib/output/verdict.c lib/output/verdict.h \
	lib/output/page.h \
	lib/output/page_tables.c \
	lib/output/page_totals.c \
	lib/output/prose.c lib/output/prose.h \
	lib/output/query.c lib/output/query.h \
	lib/output/rows.c lib/output/rows.h \
	lib/output/summary.h \
	lib/output/summary_data.c \
	lib/output/summary_text.c \
	lib/output/tables.c lib/output/tables.h
