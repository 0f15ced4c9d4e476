lib_libcore_la_SOURCES += \
	lib/linux/cpufreq.c lib/linux/cpufreq.h \
	lib/linux/event.c lib/linux/event.h \
	lib/linux/history.c lib/linux/history.h \
	lib/linux/inconclusive.c lib/linux/inconclusive.h \
	lib/linux/irq.c lib/linux/irq.h \
	lib/linux/kernel.c lib/linux/kernel.h \
	lib/linux/losses.c lib/linux/losses.h \
	lib/linux/markers.c lib/linux/markers.h \
	lib/linux/push.c lib/linux/push.h \
	lib/linux/sched.c lib/linux/sched.h

linuxsampledir = $(sampledir)/linux
dist_linuxsample_DATA = traces/linux/README traces/linux/inversion.txt.gz \
	traces/linux/inversion.dat traces/linux/inversion.scenario.json traces/linux/lost.dat.gz \
	traces/linux/counter.dat traces/linux/timers.dat traces/linux/two-buffers.dat.gz
