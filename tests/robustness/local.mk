tests_test_robustness_SOURCES += \
	tests/robustness/allocations.c \
	tests/robustness/cuts.c \
	tests/robustness/edges.c \
	tests/robustness/refusals.c \
	tests/robustness/saved_files.c
