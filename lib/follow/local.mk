lib_libcore_la_SOURCES += \
	lib/follow/follower.c lib/follow/follower.h \
	lib/follow/miss_gate.c lib/follow/miss_gate.h \
	lib/follow/retention.c lib/follow/retention.h
