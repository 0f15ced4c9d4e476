#include "output/span_tables.h"

#include "analysis/span_metrics.h"

#include <stdlib.h>
#include <string.h>

/* An item of a track, or a flow, with the keys that it is listed by. */
struct entry {
	int64_t first_key, second_key, place;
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
	return a->place != b->place ? sv_compare(a->place, b->place)
				    : sv_compare(a->ref.track, b->ref.track);
}

static bool put_all(struct sv_table *table, const struct sv_run *run, struct entries *entries,
		    bool sound, put_entry *put, struct sv_error *error)
{
	SV_SORT(entries->list, compare_entries);
	for (size_t i = 0; sound && i < entries->list.count; i++)
		if (!put(table, run, entries->list.items[i].ref))
			break;
	free(entries->list.items);
	return sound || sv_fail_memory(error);
}

static bool gather_spans(const struct sv_run *run, enum sv_track_kind first_kind,
			 enum sv_track_kind last_kind, struct entries *entries)
{
	for (uint32_t index = 0; index < run->book.tracks.count; index++) {
		const struct sv_track *track = &run->book.tracks.items[index];
		const size_t last = track->kind >= first_kind && track->kind <= last_kind
					    ? sv_span_seek(track, run->scope.window.to_ns)
					    : 0;

		for (size_t i = sv_span_seek(track, run->scope.window.from_ns); i < last; i++) {
			const struct sv_span *span = &track->spans.items[i];
			const int64_t length_ns =
				sv_span_end(span, run->roster.facts.end_ns) - span->start_ns;
			const bool by_length = track->kind == SV_TRACK_INVERSIONS;
			const struct entry entry = { by_length ? -length_ns : span->start_ns,
						     by_length ? span->start_ns : -length_ns,
						     span->place,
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

static struct sv_value group_value(const struct sv_book *book, const struct sv_track *track)
{
	return track->group == SV_NONE ? SV_NOTHING : id_value(book->groups.items[track->group].id);
}

static struct sv_value name_value(const struct sv_book *book, uint32_t name)
{
	return SV_STRING(sv_names_text(&book->names, name));
}

static bool put_span(struct sv_table *table, const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_track *track = &run->book.tracks.items[ref.track];
	const struct sv_span *span = sv_book_span(&run->book, ref);
	const bool on_thread = track->kind == SV_TRACK_THREAD;

	return sv_table_row(table, (struct sv_value[]){
					   group_value(&run->book, track),
					   on_thread ? id_value(track->heading.id) : SV_NOTHING,
					   on_thread && !track->heading.name
						   ? SV_NOTHING
						   : SV_STRING(sv_heading_label(&track->heading)),
					   name_value(&run->book, span->name),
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
	const struct sv_span *span = sv_book_span(&run->book, ref);

	return sv_table_row(table, (struct sv_value[]){ name_value(&run->book, span->name),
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
	const struct sv_span *span = sv_book_span(&run->book, ref);

	return sv_table_row(
		table,
		(struct sv_value[]){
			SV_INTEGER(ID,
				   run->roster.tasks.items[run->book.tracks.items[ref.track].owner]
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
	bool sound = gather_spans(run, SV_TRACK_INVERSIONS, SV_TRACK_INVERSIONS, &entries);

	for (size_t i = 0; sound && i < entries.list.count; i++)
		sound = SV_APPEND(lengths.list, -entries.list.items[i].first_key);
	sound = sound && sv_times_stats(&lengths, &stats);
	free(entries.list.items);
	sv_times_free(&lengths);
	if (!sound)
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

static bool put_reading(struct sv_table *table, const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_track *track = &run->book.tracks.items[ref.track];
	const struct sv_reading *reading = &track->readings.items[ref.span];

	return sv_table_row(table,
			    (struct sv_value[]){ group_value(&run->book, track),
						 SV_STRING(sv_heading_label(&track->heading)),
						 SV_INTEGER(INSTANT, reading->time_ns),
						 SV_REAL(EXACT_REAL, reading->value) });
}

bool sv_counter_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct sv_run *run = run_of(context);
	struct entries entries = { 0 };
	bool sound = true;

	for (uint32_t index = 0; index < run->book.tracks.count; index++) {
		const struct sv_track *track = &run->book.tracks.items[index];

		for (uint32_t i = 0;
		     sound && sv_chosen(&run->scope.tracks, index) && i < track->readings.count;
		     i++) {
			const struct sv_reading *reading = &track->readings.items[i];

			sound = !sv_range_holds(run->scope.window, reading->time_ns) ||
				SV_APPEND(entries.list, (struct entry){ reading->time_ns,
									0,
									reading->place,
									{ index, i } });
		}
	}
	return put_all(table, run, &entries, sound, put_reading, error);
}

static bool put_flow(struct sv_table *table, const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_book *book = &run->book;
	const struct sv_flow *flow = &book->flows.items[ref.span];

	return sv_table_row(table, (struct sv_value[]){
					   name_value(book, flow->name),
					   name_value(book, sv_book_span(book, flow->from)->name),
					   SV_INTEGER(INSTANT, flow->from_ns),
					   name_value(book, sv_book_span(book, flow->to)->name),
					   SV_INTEGER(INSTANT, flow->to_ns),
				   });
}

bool sv_flow_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct sv_run *run = run_of(context);
	struct entries entries = { 0 };
	bool sound = true;

	for (uint32_t i = 0; sound && i < run->book.flows.count; i++) {
		const struct sv_flow *flow = &run->book.flows.items[i];

		if (sv_range_holds(run->scope.window, flow->from_ns) &&
		    sv_run_selects_flow(run, flow))
			sound = SV_APPEND(
				entries.list,
				(struct entry){ flow->from_ns, flow->to_ns, i, { 0, i } });
	}
	return put_all(table, run, &entries, sound, put_flow, error);
}
