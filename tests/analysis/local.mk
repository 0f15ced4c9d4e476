tests_test_lib_SOURCES += \
	tests/analysis/blame.c \
	tests/analysis/causes.c \
	tests/analysis/comparison.c \
	tests/analysis/explanations.c \
	tests/analysis/findings.c \
	tests/analysis/interferers.c \
	tests/analysis/root_causes.c \
	tests/analysis/selection.c \
	tests/analysis/spans.c \
	tests/analysis/stats.c \
	tests/analysis/task_params.c
