tests_test_follow_SOURCES += \
	tests/follow/follower.c \
	tests/follow/miss_gate.c \
	tests/follow/reports.c \
	tests/follow/retention.c \
	tests/follow/viewer.c \
	tests/follow/walk.c
