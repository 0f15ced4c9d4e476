lib_libcore_la_SOURCES += \
	lib/analysis/deadlines.c lib/analysis/deadlines.h \
	lib/analysis/refresh.c lib/analysis/refresh.h \
	lib/analysis/run.c lib/analysis/run.h \
	lib/analysis/sampling.h \
	lib/analysis/selection.c lib/analysis/selection.h \
	lib/analysis/servers.c lib/analysis/servers.h \
	lib/analysis/causes/handlers.c lib/analysis/causes/handlers.h \
	lib/analysis/causes/history.c lib/analysis/causes/history.h \
	lib/analysis/causes/processor.c lib/analysis/causes/processor.h \
	lib/analysis/causes/root.c lib/analysis/causes/root.h \
	lib/analysis/causes/shares.c lib/analysis/causes/shares.h \
	lib/analysis/causes/attribution.h \
	lib/analysis/causes/throttling.c lib/analysis/causes/throttling.h \
	lib/analysis/causes/job_walk.c lib/analysis/causes/job_walk.h \
	lib/analysis/causes/timer_wait.c lib/analysis/causes/timer_wait.h \
	lib/analysis/causes/words.c lib/analysis/causes/words.h \
	lib/analysis/causes/work.c lib/analysis/causes/work.h \
	lib/analysis/compare/comparison.c lib/analysis/compare/comparison.h \
	lib/analysis/compare/divergence.c lib/analysis/compare/divergence.h \
	lib/analysis/compare/matching.c lib/analysis/compare/matching.h \
	lib/analysis/compare/span_divergence.c lib/analysis/compare/span_divergence.h \
	lib/analysis/explain/backlog.c \
	lib/analysis/explain/blame.c lib/analysis/explain/blame.h \
	lib/analysis/explain/breakdown.c lib/analysis/explain/breakdown.h \
	lib/analysis/explain/blocked.c \
	lib/analysis/explain/causes.c lib/analysis/explain/causes.h \
	lib/analysis/explain/evidence.c lib/analysis/explain/evidence.h \
	lib/analysis/explain/explain.c lib/analysis/explain/explain.h \
	lib/analysis/explain/held_times.c lib/analysis/explain/held_times.h \
	lib/analysis/explain/interferers.c lib/analysis/explain/interferers.h \
	lib/analysis/explain/long_waits.c lib/analysis/explain/long_waits.h \
	lib/analysis/explain/running.c \
	lib/analysis/explain/span_growth.c lib/analysis/explain/span_growth.h \
	lib/analysis/explain/summary.c \
	lib/analysis/explain/wait_pieces.c lib/analysis/explain/wait_pieces.h \
	lib/analysis/explain/waiting.c \
	lib/analysis/explain/waits.c lib/analysis/explain/waits.h \
	lib/analysis/explain/words.c lib/analysis/explain/words.h \
	lib/analysis/findings/findings.c lib/analysis/findings/findings.h \
	lib/analysis/findings/list.c lib/analysis/findings/list.h \
	lib/analysis/findings/occurrences.c lib/analysis/findings/occurrences.h \
	lib/analysis/findings/outliers.c lib/analysis/findings/outliers.h \
	lib/analysis/findings/sentence.c lib/analysis/findings/sentence.h \
	lib/analysis/findings/symptoms.c lib/analysis/findings/symptoms.h \
	lib/analysis/metrics/accumulator.c lib/analysis/metrics/accumulator.h \
	lib/analysis/metrics/inconclusive.c lib/analysis/metrics/inconclusive.h \
	lib/analysis/metrics/intervals.c lib/analysis/metrics/intervals.h \
	lib/analysis/metrics/metrics.c lib/analysis/metrics/metrics.h \
	lib/analysis/metrics/misses.c lib/analysis/metrics/misses.h \
	lib/analysis/metrics/power.c lib/analysis/metrics/power.h \
	lib/analysis/metrics/range.c lib/analysis/metrics/range.h \
	lib/analysis/metrics/stats.c lib/analysis/metrics/stats.h \
	lib/analysis/metrics/threads.c lib/analysis/metrics/threads.h \
	lib/analysis/spans/children.c lib/analysis/spans/children.h \
	lib/analysis/spans/drawn_tracks.c lib/analysis/spans/drawn_tracks.h \
	lib/analysis/spans/fold.c lib/analysis/spans/fold.h \
	lib/analysis/spans/jobs.c lib/analysis/spans/jobs.h \
	lib/analysis/spans/metrics.c lib/analysis/spans/metrics.h \
	lib/analysis/spans/stages.c lib/analysis/spans/stages.h
