#include "export/compare.h"

#include "analysis/compare/span_divergence.h"
#include "analysis/metrics/misses.h"
#include "export/kinds.h"

#include <stdlib.h>

static const struct sv_export_kind *kind_that_wrote(const struct sv_run *run)
{
	const struct sv_export_kind *kind;

	for (size_t i = 0; (kind = sv_export_kind_at(i)); i++)
		if (kind->holds_schedule && kind->holds_schedule(run))
			break;
	return kind;
}

/* Whatever the selection: that is applied to both exports as they are read. */
static bool export_all(const struct sv_trace *trace, const struct sv_export_kind *kind, char **text,
		       size_t *length, struct sv_error *error)
{
	struct sv_trace all = *trace;
	FILE *out = open_memstream(text, length);

	if (!out)
		return sv_fail_memory(error);
	all.run.scope = (struct sv_scope){ .window = SV_ALL_TIME };
	all.run.misses = NULL;

	const bool written = kind->write(&(struct sv_export_request){ .trace = &all }, out, error),
		   lost = ferror(out);

	sv_misses_free(all.run.misses);
	return (fclose(out) == 0 && !lost && *text) || !written ? written : sv_fail_memory(error);
}

static bool find_export_divergence(struct sv_comparison *comparison,
				   const struct sv_export_kind *kind,
				   const struct sv_trace *schedule, const struct sv_trace *other,
				   struct sv_error *error)
{
	const enum sv_side side = comparison->runs[SV_A] == &schedule->run ? SV_A : SV_B;
	const struct sv_options *options = other->options;
	const struct sv_run *runs[SV_SIDES] = { comparison->runs[SV_A], comparison->runs[SV_B] };
	char *text = NULL;
	size_t length;
	struct sv_reader *reader =
		export_all(schedule, kind, &text, &length, error)
			? sv_reader_new_memory(runs[side]->name, text, length, options, error)
			: NULL;

	if (reader)
		reader->excused = other->reader->excused;

	struct sv_trace *copy = sv_trace_read(reader, options, SV_KEEP_SCHEDULE, error);

	if (copy)
		runs[side] = &copy->run;

	const bool ok = copy && (sv_find_span_divergence(runs, &comparison->divergence) ||
				 sv_fail_memory(error));

	comparison->divergence.spans[side] = (struct sv_span_ref){ SV_NONE, SV_NONE };
	sv_trace_free(copy);
	free(text);
	return ok;
}

bool sv_compare_traces(struct sv_comparison *comparison, const struct sv_trace *a,
		       const struct sv_trace *b, struct sv_error *error)
{
	const struct sv_trace *schedule = sv_run_schedules(&a->run) ? a : b,
			      *other = schedule == a ? b : a;
	const struct sv_export_kind *kind =
		sv_run_schedules(&schedule->run) && !sv_run_schedules(&other->run)
			? kind_that_wrote(&other->run)
			: NULL;

	comparison->with_export = kind;
	return (sv_compare_runs(comparison, &a->run, &b->run) || sv_fail_memory(error)) &&
	       (!kind || find_export_divergence(comparison, kind, schedule, other, error));
}
