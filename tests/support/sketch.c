#include "tests/support/sketch.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SECONDS(time_ns) sv_exactly_in_unit(time_ns, SV_UNIT_S).text

static struct sv_text json, listing;

static void add_record(char *words)
{
	const char *time = strtok_r(words, " ", &words);
	const char *type = strtok_r(NULL, " ", &words);

	REQUIRE(time && type);
	sv_text_format(&json, "{\"time\": %s, \"type\": \"%s\"", time, type);
	for (char *value; (value = strtok_r(NULL, " ", &words));) {
		const char *key = strsep(&value, "=");

		REQUIRE(value);
		sv_text_format(&json, ", \"%s\": %s", key, value);
	}
	sv_text_add(&json, "}");
}

const char *sketch(const char *records)
{
	char *const copy = strdup(records);
	char *rest = copy;

	REQUIRE(copy);
	sv_text_clear(&json);
	sv_text_add(&json, "[");
	for (char *record; (record = strtok_r(rest, ";", &rest));) {
		sv_text_add(&json, record == copy ? "\n" : ",\n");
		add_record(record);
	}
	sv_text_add(&json, "\n]\n");
	free(copy);
	return sv_text_string(&json);
}

static bool list_job(const struct sv_job_info *job, void *context)
{
	static const char *const statuses[] = { "finished", "aborted", "pending" };
	struct sv_text *text = context;

	sv_text_format(text, "%s%s#%" PRId64 " %s..%s %s", text->bytes.count ? "; " : "", job->name,
		       job->job, SECONDS(job->release_ns), SECONDS(job->end_ns),
		       statuses[job->status]);
	if (job->running_ns > 0)
		sv_text_format(text, " ran %s", SECONDS(job->running_ns));
	sv_text_add(text, job->missed ? " missed" : "");
	return true;
}

const char *sketch_jobs(const struct sv_trace *trace)
{
	sv_text_clear(&listing);
	sv_trace_walk_jobs(trace, list_job, &listing);
	return sv_text_string(&listing);
}

static bool list_interval(const struct sv_interval *interval, void *context)
{
	struct sv_text *text = context;

	sv_text_format(text, "%sc%" PRId64 " %s..%s", text->bytes.count ? "; " : "",
		       interval->cluster, SECONDS(interval->start_ns), SECONDS(interval->stop_ns));
	if (!isnan(interval->frequency_mhz))
		sv_text_format(text, " %gMHz", interval->frequency_mhz);
	if (interval->active_cores != SV_UNKNOWN)
		sv_text_format(text, " %" PRId64 "cores", interval->active_cores);
	return true;
}

const char *sketch_intervals(const struct sv_trace *trace, enum sv_interval_kind kind)
{
	sv_text_clear(&listing);
	sv_trace_walk_intervals(trace, kind, list_interval, &listing);
	return sv_text_string(&listing);
}
