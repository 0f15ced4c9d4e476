lib_libcore_la_SOURCES += \
	lib/formats/litmus/completeness.c lib/formats/litmus/completeness.h \
	lib/formats/litmus/decode.c lib/formats/litmus/decode.h \
	lib/formats/litmus/detect.c lib/formats/litmus/detect.h \
	lib/formats/litmus/file.c lib/formats/litmus/file.h \
	lib/formats/litmus/grouping.c lib/formats/litmus/grouping.h \
	lib/formats/litmus/inversions.c lib/formats/litmus/inversions.h \
	lib/formats/litmus/job_flags.c lib/formats/litmus/job_flags.h \
	lib/formats/litmus/job_stats.c lib/formats/litmus/job_stats.h \
	lib/formats/litmus/merge.c lib/formats/litmus/merge.h \
	lib/formats/litmus/prescan_records.c lib/formats/litmus/prescan_records.h \
	lib/formats/litmus/prescan.c lib/formats/litmus/prescan.h \
	lib/formats/litmus/reader.c lib/formats/litmus/reader.h \
	lib/formats/litmus/register.c lib/formats/litmus/register.h \
	lib/formats/litmus/stream.c lib/formats/litmus/stream.h \
	lib/formats/litmus/translate.c lib/formats/litmus/translate.h \
	lib/formats/litmus/warnings.c lib/formats/litmus/warnings.h

litmus_sampledir = $(sampledir)/litmus
dist_litmus_sample_DATA = traces/litmus/README
litmus_pfpdir = $(litmus_sampledir)/pfp
dist_litmus_pfp_DATA = traces/litmus/pfp/st-pfp-0.bin traces/litmus/pfp/st-pfp-1.bin
litmus_gedfdir = $(litmus_sampledir)/gedf
dist_litmus_gedf_DATA = traces/litmus/gedf/st-gedf-0.bin traces/litmus/gedf/st-gedf-1.bin \
	traces/litmus/gedf/st-gedf-2.bin traces/litmus/gedf/st-gedf-3.bin
