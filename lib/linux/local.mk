lib_libcore_la_SOURCES += \
	lib/linux/brief.c lib/linux/brief.h \
	lib/linux/cpufreq.c lib/linux/cpufreq.h \
	lib/linux/event.c lib/linux/event.h \
	lib/linux/facts.c lib/linux/facts.h \
	lib/linux/inconclusive.c lib/linux/inconclusive.h \
	lib/linux/io.c lib/linux/io.h \
	lib/linux/irq.c lib/linux/irq.h \
	lib/linux/jobs.c lib/linux/jobs.h \
	lib/linux/kernel.c lib/linux/kernel.h \
	lib/linux/losses.c lib/linux/losses.h \
	lib/linux/markers.c lib/linux/markers.h \
	lib/linux/push.c lib/linux/push.h \
	lib/linux/sched.c lib/linux/sched.h \
	lib/linux/wakers.c lib/linux/wakers.h

linuxsampledir = $(sampledir)/linux
dist_linuxsample_DATA = traces/linux/README traces/linux/inversion.txt.gz \
	traces/linux/irqoff.txt.gz traces/linux/pipeline.txt.gz \
	traces/linux/inversion.dat traces/linux/inversion.scenario.json traces/linux/lost.dat.gz \
	traces/linux/counter.dat traces/linux/timers.dat traces/linux/two-buffers.dat.gz \
	traces/linux/recorded.dat.gz traces/linux/quota.live.gz
