lib_libcore_la_SOURCES += \
	lib/formats/chrome/reader.c lib/formats/chrome/reader.h \
	lib/output/chrome.c lib/output/chrome.h
