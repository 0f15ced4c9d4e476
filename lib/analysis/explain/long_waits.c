#include "analysis/explain/long_waits.h"

#include "analysis/metrics/stats.h"
#include "base/time_sort.h"

#include <math.h>
#include <stdlib.h>

enum {
	FEW_MISSES = 16, /* whose waits can all be walked, however long */
	SLICES_A_SAMPLE = 16,
	/* A short wait has fewer samples than this, and one for each processor. */
	SHORT_WAIT_SAMPLES = 8,
};

/* Mo's order for range queries: by the bucket that the start is in, and then by the end. With n
 * slices and m waits, the ends move over about n * sqrt(m) slices at worst, and over n where jobs
 * are served in turn. */
struct query {
	int64_t affinity, bucket, end_ns;
	uint32_t miss;
};

struct queries {
	SV_ARRAY(struct query) list;
};

/* The starts of a sample of every processor's slices, which tell about how many a range has. */
static bool sample_slices(const struct sv_run *run, struct sv_times *starts)
{
	for (uint32_t cpu = 0; cpu < run->registry.processors.count; cpu++) {
		const struct sv_lane *lane = &sv_run_cpu(run, cpu)->lane;

		for (size_t i = 0; i < lane->slices.count; i += SLICES_A_SAMPLE)
			if (!SV_APPEND(starts->list, sv_lane_slice(lane, i).start_ns))
				return false;
	}
	SV_TIME_SORT(starts->list, NULL);
	return true;
}

static bool add_query(const struct sv_run *run, const struct sv_miss *miss, uint32_t index,
		      const struct sv_times *starts, struct queries *queries)
{
	const struct sv_job *job = sv_job_of_miss(run, miss, SV_LOCAL(sv_job));

	if (!job || sv_run_hides_running(run, job->task) || sv_job_waiting_ns(job) <= 0)
		return true;

	const int64_t eligible_ns = job->release_ns + job->backlog_ns;
	const size_t first = sv_times_before(starts, eligible_ns),
		     far = first + SHORT_WAIT_SAMPLES + run->registry.processors.count;

	return far >= starts->list.count || starts->list.items[far] >= job->end_ns ||
	       SV_APPEND(queries->list,
			 (struct query){ sv_run_affinity(run, job->task, eligible_ns),
					 (int64_t)first, job->end_ns, index });
}

static int compare_queries(const void *left, const void *right)
{
	const struct query *a = left, *b = right;

	if (a->affinity != b->affinity)
		return sv_compare(a->affinity, b->affinity);
	return a->bucket != b->bucket ? sv_compare(a->bucket, b->bucket)
				      : sv_compare(a->end_ns, b->end_ns);
}

static bool find_queries(const struct sv_run *run, const struct sv_miss *misses, size_t count,
			 struct queries *queries)
{
	struct sv_times starts = { 0 };
	bool ok = sample_slices(run, &starts);

	for (uint32_t i = 0; ok && i < count; i++)
		ok = add_query(run, &misses[i], i, &starts, queries);

	const int64_t bucket_samples =
		1 + (int64_t)((double)starts.list.count / sqrt((double)queries->list.count + 1));

	for (size_t i = 0; i < queries->list.count; i++)
		queries->list.items[i].bucket /= bucket_samples;
	SV_SORT(queries->list, compare_queries);
	sv_times_free(&starts);
	return ok;
}

bool sv_find_long_waits(const struct sv_run *run, const struct sv_miss *misses, size_t count,
			struct sv_long_waits *waits)
{
	struct queries queries = { 0 };
	struct sv_wait_pieces pieces = { 0 };
	struct sv_held_times times = { 0 };
	bool ok = count <= FEW_MISSES ||
		  (find_queries(run, misses, count, &queries) &&
		   SV_RESERVE(waits->list, queries.list.count) &&
		   SV_EXTEND(waits->place_of_miss, queries.list.count ? count : 0));

	for (size_t i = 0; ok && i < queries.list.count; i++) {
		const uint32_t miss = queries.list.items[i].miss;

		ok = sv_find_wait_pieces(run, sv_job_of_miss(run, &misses[miss], SV_LOCAL(sv_job)),
					 &pieces) &&
		     sv_count_held_times(run, &pieces, &times) &&
		     SV_APPEND(waits->list, sv_longest_holders(&times));
		waits->place_of_miss.items[miss] = (uint32_t)waits->list.count;
	}
	free(queries.list.items);
	free(pieces.list.items);
	sv_held_times_free(&times);
	return ok;
}

const struct sv_longest_holders *sv_long_wait_of(const struct sv_long_waits *waits, size_t miss)
{
	const uint32_t place =
		miss < waits->place_of_miss.count ? waits->place_of_miss.items[miss] : 0;

	return place ? &waits->list.items[place - 1] : NULL;
}

void sv_long_waits_free(struct sv_long_waits *waits)
{
	free(waits->list.items);
	free(waits->place_of_miss.items);
	*waits = (struct sv_long_waits){ 0 };
}
