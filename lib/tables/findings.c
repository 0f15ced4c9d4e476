#include "tables/findings.h"

#include "analysis/findings/findings.h"
#include "tables/tables.h"

struct finding_row {
	int64_t rank;
	const char *kind;
	struct sv_finding_info info;
	struct sv_diagnosis_row why;
};

struct sv_diagnosis_row sv_diagnosis_row(const struct sv_diagnosis *diagnosis)
{
	if (!diagnosis)
		return (struct sv_diagnosis_row){ .culprit_job = SV_UNKNOWN,
						  .certain = SV_UNKNOWN };
	return (struct sv_diagnosis_row){ sv_root_cause_name(diagnosis->root_cause),
					  diagnosis->culprit, diagnosis->remedy,
					  diagnosis->culprit_job, diagnosis->certain };
}

static bool open_findings(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_findings *findings = sv_run_findings(cursor->run, SV_ALL_FINDINGS);

	cursor->count = findings ? findings->list.count : 0;
	return findings || sv_fail_memory(error);
}

static const void *read_finding(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	const struct sv_finding_info *info =
		&sv_run_findings(cursor->run, SV_ALL_FINDINGS)->list.items[number].info;
	struct finding_row *row = cursor->state;

	(void)error;
	*row = (struct finding_row){ (int64_t)number + 1, sv_finding_kind_name(info->kind), *info,
				     sv_diagnosis_row(info->diagnosis) };
	return row;
}

#define COLUMN(...) SV_COLUMN(struct finding_row, __VA_ARGS__)

static const struct sv_column columns[] = {
	{ COLUMN("rank", ID, rank) },
	{ COLUMN("kind", STRING, kind) },
	{ COLUMN("task", ID, info.task), .amend = sv_optional },
	{ COLUMN("name", STRING, info.name), .amend = sv_optional },
	{ COLUMN("count", COUNT, info.count) },
	{ COLUMN("time", INSTANT, info.time_ns), .amend = sv_optional },
	{ COLUMN("cost", DURATION, info.cost_ns), .amend = sv_optional },
	{ COLUMN("root_cause", STRING, why.root_cause), .amend = sv_optional },
	{ COLUMN("culprit", STRING, why.culprit), .amend = sv_optional },
	{ COLUMN("certain", FLAG, why.certain), .amend = sv_optional },
	{ COLUMN("summary", STRING, info.summary) },
	{ 0 },
};

const struct sv_table sv_findings_table = {
	.name = "findings",
	.columns = columns,
	.needs = SV_KEEP_SCHEDULE,
	.selects = SV_SELECTS_TASKS | SV_SELECTS_DURATIONS,
	.state_size = sizeof(struct finding_row),
	.open = open_findings,
	.read = read_finding,
};
