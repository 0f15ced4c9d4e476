#include "output/span_tables.h"

#include "analysis/spans/metrics.h"

#include <stdlib.h>
#include <string.h>

/* An item of a track, or a flow, with the keys that it is listed by. */
struct entry {
	int64_t first_key, second_key, position;
	struct sv_span_ref ref;
};

struct entries {
	SV_ARRAY(struct entry) list;
};

typedef bool put_entry(struct sv_table *table, const struct sv_run *run, struct sv_span_ref ref);

static const struct sv_run *run_of(void *context)
{
	return ((struct sv_table_request *)context)->run;
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	if (a->first_key != b->first_key)
		return sv_compare(a->first_key, b->first_key);
	if (a->second_key != b->second_key)
		return sv_compare(a->second_key, b->second_key);
	return a->position != b->position ? sv_compare(a->position, b->position)
					  : sv_compare(a->ref.track, b->ref.track);
}

static bool put_all(struct sv_table *table, const struct sv_run *run, struct entries *entries,
		    bool ok, put_entry *put, struct sv_error *error)
{
	SV_SORT(entries->list, compare_entries);
	for (size_t i = 0; ok && i < entries->list.count; i++)
		if (!put(table, run, entries->list.items[i].ref))
			break;
	free(entries->list.items);
	return ok || sv_fail_memory(error);
}

static bool gather_spans(const struct sv_run *run, enum sv_track_kind first_kind,
			 enum sv_track_kind last_kind, struct entries *entries)
{
	for (uint32_t index = 0; index < run->track_store.tracks.count; index++) {
		const struct sv_track *track = &run->track_store.tracks.items[index];
		const size_t last = track->kind >= first_kind && track->kind <= last_kind
					    ? sv_span_seek(track, run->scope.window.to_ns)
					    : 0;

		for (size_t i = sv_span_seek(track, run->scope.window.from_ns); i < last; i++) {
			const struct sv_span *span = &track->spans.items[i];
			const int64_t length_ns =
				sv_span_end(span, run->registry.info.end_ns) - span->start_ns;
			const bool by_length = track->kind == SV_TRACK_INVERSIONS;
			const struct entry entry = { by_length ? -length_ns : span->start_ns,
						     by_length ? span->start_ns : -length_ns,
						     span->position,
						     { index, (uint32_t)i } };

			if (sv_run_selects_span(run, index, span) &&
			    !SV_APPEND(entries->list, entry))
				return false;
		}
	}
	return true;
}

/* Ids are text, but most are numbers and should be written as such. */
static struct sv_value id_value(const char *id)
{
	int64_t number;

	if (sv_decimal_to_integer(id, strlen(id), &number) &&
	    strcmp(sv_plain_integer(number).text, id) == 0)
		return SV_INTEGER(ID, number);
	return SV_STRING(id);
}

static struct sv_value group_value(const struct sv_track_store *track_store,
				   const struct sv_track *track)
{
	return track->group == SV_NONE ? SV_NOTHING
				       : id_value(track_store->groups.items[track->group].id);
}

static struct sv_value name_value(const struct sv_track_store *track_store, uint32_t name)
{
	return SV_STRING(sv_names_text(&track_store->names, name));
}

static bool put_span(struct sv_table *table, const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_track *track = &run->track_store.tracks.items[ref.track];
	const struct sv_span *span = sv_track_store_span(&run->track_store, ref);
	const bool on_thread = track->kind == SV_TRACK_THREAD;

	return sv_table_row(table, (struct sv_value[]){
					   group_value(&run->track_store, track),
					   on_thread ? id_value(track->heading.id) : SV_NOTHING,
					   on_thread && !track->heading.name
						   ? SV_NOTHING
						   : SV_STRING(sv_heading_label(&track->heading)),
					   name_value(&run->track_store, span->name),
					   SV_INTEGER(INSTANT, span->start_ns),
					   SV_INTEGER(INSTANT, span->stop_ns),
					   on_thread ? SV_INTEGER(COUNT, span->depth) : SV_NOTHING,
					   SV_INTEGER(DURATION, span->self_ns),
				   });
}

bool sv_span_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	struct entries entries = { 0 };

	return put_all(table, run_of(context), &entries,
		       gather_spans(run_of(context), SV_TRACK_THREAD, SV_TRACK_REQUESTS, &entries),
		       put_span, error);
}

static bool put_chain(struct sv_table *table, const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_span *span = sv_track_store_span(&run->track_store, ref);

	return sv_table_row(table, (struct sv_value[]){ name_value(&run->track_store, span->name),
							SV_INTEGER(INSTANT, span->start_ns),
							SV_INTEGER(INSTANT, span->stop_ns),
							SV_INTEGER(COUNT, span->number) });
}

bool sv_chain_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	struct entries entries = { 0 };

	return put_all(table, run_of(context), &entries,
		       gather_spans(run_of(context), SV_TRACK_CHAINS, SV_TRACK_CHAINS, &entries),
		       put_chain, error);
}

static bool put_inversion(struct sv_table *table, const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_span *span = sv_track_store_span(&run->track_store, ref);

	return sv_table_row(
		table,
		(struct sv_value[]){
			SV_INTEGER(ID,
				   run->registry.tasks
					   .items[run->track_store.tracks.items[ref.track].owner]
					   .id),
			SV_INTEGER(ID, span->number),
			SV_INTEGER(INSTANT, span->start_ns),
			SV_INTEGER(INSTANT, span->stop_ns),
			SV_INTEGER(DURATION, span->self_ns),
		});
}

bool sv_inversion_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	struct entries entries = { 0 };

	return put_all(
		table, run_of(context), &entries,
		gather_spans(run_of(context), SV_TRACK_INVERSIONS, SV_TRACK_INVERSIONS, &entries),
		put_inversion, error);
}

bool sv_write_inversion_preface(const struct sv_run *run, FILE *out, struct sv_error *error)
{
	struct entries entries = { 0 };
	struct sv_times lengths = { 0 };
	struct sv_stats stats;
	bool ok = gather_spans(run, SV_TRACK_INVERSIONS, SV_TRACK_INVERSIONS, &entries);

	for (size_t i = 0; ok && i < entries.list.count; i++)
		ok = SV_APPEND(lengths.list, -entries.list.items[i].first_key);
	ok = ok && sv_times_stats(&lengths, &stats);
	free(entries.list.items);
	sv_times_free(&lengths);
	if (!ok)
		return sv_fail_memory(error);
	fputs("This is a check against global EDF; it means nothing under another scheduler.\n"
	      "Ordinary dispatch latency counts too, so --min-duration is useful.\n",
	      out);
	fprintf(out, "%s %s", sv_count(stats.count).text,
		sv_plural(stats.count, "inversion", "inversions"));
	if (stats.count)
		fprintf(out, ": min %s, mean %s, max %s", sv_exact_duration(stats.min_ns).text,
			sv_exact_duration(stats.mean_ns).text,
			sv_exact_duration(stats.max_ns).text);
	fputs("\n\n", out);
	return true;
}

static bool put_sample(struct sv_table *table, const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_track *track = &run->track_store.tracks.items[ref.track];
	const struct sv_counter_sample *sample = &track->samples.items[ref.span];

	return sv_table_row(table,
			    (struct sv_value[]){ group_value(&run->track_store, track),
						 SV_STRING(sv_heading_label(&track->heading)),
						 SV_INTEGER(INSTANT, sample->time_ns),
						 SV_REAL(EXACT_REAL, sample->value) });
}

bool sv_counter_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct sv_run *run = run_of(context);
	struct entries entries = { 0 };
	bool ok = true;

	for (uint32_t index = 0; index < run->track_store.tracks.count; index++) {
		const struct sv_track *track = &run->track_store.tracks.items[index];

		for (uint32_t i = 0;
		     ok && sv_chosen(&run->scope.tracks, index) && i < track->samples.count; i++) {
			const struct sv_counter_sample *sample = &track->samples.items[i];

			ok = !sv_range_holds(run->scope.window, sample->time_ns) ||
			     SV_APPEND(entries.list, (struct entry){ sample->time_ns,
								     0,
								     sample->position,
								     { index, i } });
		}
	}
	return put_all(table, run, &entries, ok, put_sample, error);
}

static bool put_flow(struct sv_table *table, const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_track_store *track_store = &run->track_store;
	const struct sv_flow *flow = &track_store->flows.items[ref.span];

	return sv_table_row(
		table,
		(struct sv_value[]){
			name_value(track_store, flow->name),
			name_value(track_store, sv_track_store_span(track_store, flow->from)->name),
			SV_INTEGER(INSTANT, flow->from_ns),
			name_value(track_store, sv_track_store_span(track_store, flow->to)->name),
			SV_INTEGER(INSTANT, flow->to_ns),
		});
}

bool sv_flow_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct sv_run *run = run_of(context);
	struct entries entries = { 0 };
	bool ok = true;

	for (uint32_t i = 0; ok && i < run->track_store.flows.count; i++) {
		const struct sv_flow *flow = &run->track_store.flows.items[i];

		if (sv_range_holds(run->scope.window, flow->from_ns) &&
		    sv_run_selects_flow(run, flow))
			ok = SV_APPEND(entries.list,
				       (struct entry){ flow->from_ns, flow->to_ns, i, { 0, i } });
	}
	return put_all(table, run, &entries, ok, put_flow, error);
}
