bin_PROGRAMS = schedview/schedview
schedview_schedview_LDADD = ui/libui.la lib/librecord.la lib/libcore.la
# musl takes a thread's stack size from here; its default is 128 KiB, where glibc's is 8 MiB.
schedview_schedview_LDFLAGS = $(AM_LDFLAGS) -Wl,-z,stack-size=8388608
schedview_schedview_SOURCES = \
	schedview/batch.c \
	schedview/companions.c schedview/companions.h \
	schedview/comparing.c schedview/comparing.h \
	schedview/destination.c schedview/destination.h \
	schedview/follow.c schedview/follow.h \
	schedview/listing.c schedview/listing.h \
	schedview/main.c \
	schedview/option_table.c schedview/option_table.h \
	schedview/options.c schedview/options.h \
	schedview/outcome.c schedview/outcome.h \
	schedview/plot.c schedview/plot.h \
	schedview/pool.c schedview/pool.h \
	schedview/record.c schedview/record.h \
	schedview/record_children.c schedview/record_children.h \
	schedview/record_file.c schedview/record_file.h \
	schedview/report.c schedview/report.h \
	schedview/status.c schedview/status.h \
	schedview/unused.c schedview/unused.h
