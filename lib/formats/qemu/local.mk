lib_libcore_la_SOURCES += \
	lib/formats/qemu/arguments.c lib/formats/qemu/arguments.h \
	lib/formats/qemu/declarations.c lib/formats/qemu/declarations.h \
	lib/formats/qemu/tracks.c lib/formats/qemu/tracks.h \
	lib/formats/qemu/listing.c lib/formats/qemu/listing.h \
	lib/formats/qemu/log.c lib/formats/qemu/log.h \
	lib/formats/qemu/losses.c lib/formats/qemu/losses.h \
	lib/formats/qemu/pairs.c lib/formats/qemu/pairs.h \
	lib/formats/qemu/reader.c lib/formats/qemu/reader.h \
	lib/formats/qemu/spans.c lib/formats/qemu/spans.h \
	lib/formats/qemu/warnings.c lib/formats/qemu/warnings.h

qemusampledir = $(sampledir)/qemu
dist_qemusample_DATA = traces/qemu/README traces/qemu/trace-events-all traces/qemu/trace-writes.gz
