lib_libcore_la_SOURCES += \
	lib/formats/ctf/child.c lib/formats/ctf/child.h \
	lib/formats/ctf/events.c lib/formats/ctf/events.h \
	lib/formats/ctf/folder.c lib/formats/ctf/folder.h \
	lib/formats/ctf/kernel.c lib/formats/ctf/kernel.h \
	lib/formats/ctf/lttng.c lib/formats/ctf/lttng.h \
	lib/formats/ctf/paired_spans.c lib/formats/ctf/paired_spans.h \
	lib/formats/ctf/reader.c lib/formats/ctf/reader.h \
	lib/formats/ctf/ros2.c lib/formats/ctf/ros2.h \
	lib/formats/ctf/ros2_names.c lib/formats/ctf/ros2_names.h \
	lib/formats/ctf/ros2_timer.c lib/formats/ctf/ros2_timer.h \
	lib/formats/ctf/signatures.c lib/formats/ctf/signatures.h \
	lib/formats/ctf/types.c lib/formats/ctf/types.h \
	lib/formats/ctf/wire.h \
	lib/formats/ctf/zephyr.c lib/formats/ctf/zephyr.h

# Only this program links libbabeltrace2. It is built beside schedview, which looks there first.
if HAVE_BABELTRACE
pkglibexec_PROGRAMS = schedview/schedview-ctf
endif
schedview_schedview_ctf_LDADD = lib/libcore.la $(BABELTRACE_LIBS)
schedview_schedview_ctf_CPPFLAGS = $(AM_CPPFLAGS) $(BABELTRACE_CFLAGS)
schedview_schedview_ctf_SOURCES = \
	lib/formats/ctf/decoder/fields.c lib/formats/ctf/decoder/fields.h \
	lib/formats/ctf/decoder/guard.c lib/formats/ctf/decoder/guard.h \
	lib/formats/ctf/decoder/main.c \
	lib/formats/ctf/decoder/merge.c lib/formats/ctf/decoder/merge.h \
	lib/formats/ctf/decoder/output.c lib/formats/ctf/decoder/output.h \
	lib/formats/ctf/decoder/scratch.c lib/formats/ctf/decoder/scratch.h \
	lib/formats/ctf/decoder/sources.c lib/formats/ctf/decoder/sources.h \
	lib/formats/ctf/decoder/staging.c lib/formats/ctf/decoder/staging.h \
	lib/formats/ctf/decoder/stream.c lib/formats/ctf/decoder/stream.h \
	lib/formats/ctf/decoder/zephyr.c lib/formats/ctf/decoder/zephyr.h

nobase_dist_pkgdata_DATA = traces/ctf/README traces/ctf/robot/kernel/metadata \
	traces/ctf/robot/kernel/kernel_0 traces/ctf/robot/kernel/kernel_1 \
	traces/ctf/robot/ust/uid/0/64-bit/metadata traces/ctf/robot/ust/uid/0/64-bit/channel0_0 \
	traces/ctf/robot/ust/uid/0/64-bit/channel0_1
