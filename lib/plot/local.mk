lib_libcore_la_SOURCES += \
	lib/plot/draw.c lib/plot/draw.h \
	lib/plot/frame.c lib/plot/frame.h \
	lib/plot/plot.c lib/plot/plot.h \
	lib/plot/result.c lib/plot/result.h \
	lib/plot/scale.c lib/plot/scale.h \
	lib/plot/surface.h \
	lib/plot/svg.c lib/plot/svg.h
