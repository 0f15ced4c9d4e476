#include "formats/chrome/strays.h"

#include "base/text.h"
#include "base/units.h"

enum {
	FEW = 10,  /* at most one event in this many is a stray, on each side */
	FAR = 100, /* it lies this many times further from the rest than they extend, */
};

#define LEAST_GAP_NS INT64_C(60000000000) /* and at least a minute */

/* From the first bucket to the last that hold more than the few earliest and latest events. */
static struct sv_time_bucket find_bulk(const struct sv_chrome_strays *strays)
{
	struct sv_time_bucket bulk = { 0, INT64_MAX, INT64_MIN, 0 };
	int64_t total = 0, before = 0;

	for (size_t i = 0; i < SV_COUNT(strays->buckets); i++)
		total += strays->buckets[i].count;
	for (size_t i = 0; i < SV_COUNT(strays->buckets); before += strays->buckets[i++].count) {
		const struct sv_time_bucket *bucket = &strays->buckets[i];

		if (bucket->count && before + bucket->count > total / FEW &&
		    total - before > total / FEW) {
			bulk.earliest_ns = sv_min(bulk.earliest_ns, bucket->earliest_ns);
			bulk.latest_ns = sv_max(bulk.latest_ns, bucket->latest_ns);
		}
	}
	return bulk;
}

struct sv_stray_summary sv_chrome_find_strays(const struct sv_chrome_strays *strays)
{
	const struct sv_time_bucket bulk = find_bulk(strays);
	struct sv_stray_summary found = { .first_offset = INT64_MAX, .bulk = bulk };

	for (size_t i = 0; i < SV_COUNT(strays->buckets); i++) {
		const struct sv_time_bucket *bucket = &strays->buckets[i];

		if (!bucket->count)
			continue;

		const int64_t gap_ns = sv_max(bulk.earliest_ns - bucket->latest_ns,
					      bucket->earliest_ns - bulk.latest_ns);

		if (gap_ns < LEAST_GAP_NS || gap_ns / FAR <= bulk.latest_ns - bulk.earliest_ns) {
			found.bulk.earliest_ns =
				sv_min(found.bulk.earliest_ns, bucket->earliest_ns);
			found.bulk.latest_ns = sv_max(found.bulk.latest_ns, bucket->latest_ns);
			continue;
		}
		found.count += bucket->count;
		if (bucket->first_offset < found.first_offset) {
			found.first_offset = bucket->first_offset;
			found.first_gap_ns = gap_ns;
		}
	}
	return found;
}

void sv_chrome_warn_of_strays(const struct sv_chrome_strays *strays, struct sv_input *input,
			      struct sv_warning_list *warnings)
{
	const struct sv_stray_summary found = sv_chrome_find_strays(strays);

	if (!found.count)
		return;

	struct sv_warning *warning = sv_warn(
		warnings, SV_WARN_NOTE,
		"%s %s from all the others, so the trace's duration may be wrong; --from and --to can leave %s out",
		sv_plural(found.count, "this event lies", "a few events, such as this one, lie"),
		sv_duration(found.first_gap_ns).text, sv_plural(found.count, "it", "them"));

	sv_warning_set_offset(warning, input, found.first_offset);
}
