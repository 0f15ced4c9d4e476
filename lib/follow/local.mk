lib_libcore_la_SOURCES += \
	lib/follow/follower.c lib/follow/follower.h \
	lib/follow/inputs.c lib/follow/inputs.h \
	lib/follow/miss_gate.c lib/follow/miss_gate.h \
	lib/follow/miss_list.c lib/follow/miss_list.h \
	lib/follow/retention.c lib/follow/retention.h \
	lib/follow/tail.c lib/follow/tail.h \
	lib/follow/trial_flush.c lib/follow/trial_flush.h \
	lib/follow/watch.c lib/follow/watch.h
