lib_libcore_la_SOURCES += \
	lib/formats/litmus/decode.c lib/formats/litmus/decode.h \
	lib/formats/litmus/detect.c lib/formats/litmus/detect.h \
	lib/formats/litmus/file.c lib/formats/litmus/file.h \
	lib/formats/litmus/grouping.c lib/formats/litmus/grouping.h \
	lib/formats/litmus/inversions.c lib/formats/litmus/inversions.h \
	lib/formats/litmus/job_stats.c lib/formats/litmus/job_stats.h \
	lib/formats/litmus/ledger.c lib/formats/litmus/ledger.h \
	lib/formats/litmus/merge.c lib/formats/litmus/merge.h \
	lib/formats/litmus/reader.c lib/formats/litmus/reader.h \
	lib/formats/litmus/survey.c lib/formats/litmus/survey.h \
	lib/formats/litmus/translate.c lib/formats/litmus/translate.h \
	lib/load/file_sets.c lib/load/file_sets.h
