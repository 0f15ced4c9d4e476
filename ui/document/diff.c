#include "ui/document/diff.h"

#include "export/compare.h"
#include "ui/document/position.h"

/* Ids change from run to run, so a track is known by its kind and its labels, and by its rank
 * among the tracks that share those. `uses` counts them. Returns an index into `keys`. */
static uint32_t key_of_track(struct sv_names *keys, const struct sv_run *run, uint32_t index,
			     struct sv_idmap *uses)
{
	const struct sv_track *track = &run->track_store.tracks.items[index];
	const char *group =
		track->group == SV_NONE ? NULL : run->track_store.groups.items[track->group].name;
	const bool of_task = track->owner != SV_NONE && track->kind != SV_TRACK_INTERRUPTS;
	SV_LOCAL_TEXT(key);

	sv_text_format(&key, "%d\n%s\n%s\n%s", (int)track->kind, group ? group : "",
		       of_task ? run->registry.tasks.items[track->owner].name : "",
		       track->heading.name                         ? track->heading.name
		       : track->kind == SV_TRACK_THREAD || of_task ? ""
								   : track->heading.id);

	const uint32_t shared = sv_names_add(keys, sv_string(&key), key.bytes.count),
		       rank = sv_idmap_find(uses, shared) + 1;

	sv_must(shared != SV_NONE && sv_idmap_put(uses, shared, rank));
	sv_text_format(&key, "\n%u", (unsigned)rank);
	return sv_names_add(keys, sv_string(&key), key.bytes.count);
}

static void match_tracks(struct sv_document *const docs[SV_SIDES])
{
	struct sv_idmap in_a = { 0 }; /* from a key to A's track */
	struct sv_names keys = { 0 };

	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		struct sv_document *doc = docs[side];
		struct sv_idmap uses = { 0 };

		sv_must(SV_EXTEND(doc->partner_tracks, doc->tracks.order.count));
		for (size_t i = 0; i < doc->tracks.order.count; i++) {
			const uint32_t track = doc->tracks.order.items[i],
				       key = key_of_track(&keys, doc->run, track, &uses),
				       partner = side == SV_B ? sv_idmap_find(&in_a, key) : SV_NONE;

			sv_must(key != SV_NONE &&
				(side == SV_B || sv_idmap_put(&in_a, key, track)));
			doc->partner_tracks.items[track] = partner;
			if (partner != SV_NONE)
				docs[SV_A]->partner_tracks.items[partner] = track;
		}
		sv_idmap_free(&uses);
	}
	sv_idmap_free(&in_a);
	sv_names_free(&keys);
}

static void compare(void *self)
{
	struct sv_diff *diff = self;

	diff->compared = sv_compare_traces(&diff->comparison, diff->docs[SV_A]->trace,
					   diff->docs[SV_B]->trace, &diff->error);
}

void sv_diff_begin(struct sv_diff *diff, struct sv_document *a, struct sv_document *b)
{
	diff->docs[SV_A] = a;
	diff->docs[SV_B] = b;
	if (sv_is_large(a->run) || sv_is_large(b->run))
		sv_runner_start_in_background(&diff->runner);
	sv_runner_begin(&diff->runner, compare, diff);
}

enum sv_step sv_diff_try_join(struct sv_diff *diff, struct sv_error *error)
{
	if (!sv_runner_try_join(&diff->runner))
		return SV_STEP_MORE;
	sv_runner_stop(&diff->runner);
	if (!diff->compared) {
		*error = diff->error;
		return SV_STEP_FAILED;
	}
	match_tracks(diff->docs);
	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		diff->docs[side]->comparison = &diff->comparison;
		diff->docs[side]->lanes.stale = true;
	}
	return SV_STEP_END;
}

void sv_diff_drop(struct sv_diff *diff)
{
	sv_runner_stop(&diff->runner);
	sv_comparison_free(&diff->comparison);
	for (enum sv_side side = SV_A; side < SV_SIDES && diff->docs[side]; side++) {
		diff->docs[side]->comparison = NULL;
		diff->docs[side]->lanes.stale = true;
	}
}

void sv_share_colours(const struct sv_document *doc)
{
	const typeof(doc->comparison->partners[0]) *partners =
		&doc->comparison->partners[doc->side];

	for (size_t task = 0; task < partners->count; task++)
		if (partners->items[task] != SV_NONE)
			doc->other->lanes.tasks.items[partners->items[task]].colour =
				doc->lanes.tasks.items[task].colour;
}

size_t sv_changed_job_index(const struct sv_document *doc, const struct sv_job *job)
{
	const struct sv_comparison *comparison = doc->comparison;
	const struct sv_job *other = sv_partner_job(comparison, doc->side, job, SV_LOCAL(sv_job));
	const struct sv_verdict own = sv_run_judge(doc->run, job);
	const int64_t miss_ns =
		own.missed || !other ? own.miss_ns : sv_run_judge(doc->other->run, other).miss_ns;

	if (miss_ns == SV_UNKNOWN)
		return SIZE_MAX;
	for (size_t i = SV_COUNT_BELOW(comparison->changed, miss_ns, miss_ns);
	     i < comparison->changed.count && comparison->changed.items[i].miss_ns == miss_ns; i++)
		if (sv_same_job(sv_changed_job_in(comparison, &comparison->changed.items[i],
						  doc->side, SV_LOCAL(sv_job)),
				job))
			return i;
	return SIZE_MAX;
}

static bool find_partner_members(const struct sv_document *doc, const struct sv_lane_row *row,
				 struct sv_lane_row *partner)
{
	struct sv_lanes *lanes = &doc->other->lanes;

	lanes->members.count = partner->first_member = 0;
	for (uint32_t i = 0; i < row->members; i++) {
		const uint32_t own = doc->lanes.members.items[row->first_member + i];
		const uint32_t other =
			row->kind == SV_LANE_GROUP
				? doc->partner_tracks.items[own]
				: sv_idmap_find(&doc->other->run->registry.processor_ids,
						doc->run->registry.processors.items[own].id);

		if (other != SV_NONE)
			SV_PUSH(lanes->members, other);
	}
	partner->members = (uint32_t)lanes->members.count;
	return partner->members;
}

bool sv_partner_lane(const struct sv_document *doc, const struct sv_lane_row *row,
		     struct sv_lane_row *partner)
{
	const struct sv_document *other = doc->other;

	*partner = *row;
	if (row->kind == SV_LANE_CPU_GROUP || sv_is_heading(row->kind))
		return find_partner_members(doc, row, partner);
	if (row->index == SV_NONE)
		return false;
	if (sv_is_task_lane(row->kind))
		partner->index = doc->comparison->partners[doc->side].items[row->index];
	else if (sv_is_track_lane(row->kind))
		partner->index = doc->partner_tracks.items[row->index];
	else
		partner->index = sv_lane_of_key(other, sv_lane_key_of(doc, row)).index;
	if (partner->index == SV_NONE)
		return false;
	if (row->kind == SV_LANE_CPU)
		return !other->run->registry.info.hides_running;
	return row->kind != SV_LANE_SPANS ||
	       row->depth < other->tracks.list.items[partner->index].rows.count;
}

static struct sv_job_key partner_key(const struct sv_document *doc, struct sv_job_key key)
{
	const struct sv_job *job = key.kind != SV_KEY_OF_JOB
					   ? NULL
					   : sv_job_of_key(doc, key, SV_LOCAL(sv_job)),
			    *partner = job ? sv_partner_job(doc->comparison, doc->side, job,
							    SV_LOCAL(sv_job))
					   : NULL;

	return partner ? sv_key_of_job(doc->other, partner) : (struct sv_job_key){ 0 };
}

void sv_hand_over_position(struct sv_document *doc)
{
	struct sv_document *other = doc->other;
	const struct sv_lane_row row = sv_lane_of_key(doc, doc->at.lane);
	struct sv_lane_row partner;

	other->range = doc->range;
	other->at = doc->at;
	if (!sv_is_heading(row.kind) && sv_partner_lane(doc, &row, &partner))
		other->at.lane = sv_lane_key_of(other, &partner);
	other->at.job = partner_key(doc, doc->at.job);
	other->at.focus = partner_key(doc, doc->at.focus);
	doc->at.focus.number = SV_NO_JOB;
}
