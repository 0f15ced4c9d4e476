/* The timeline's pane for a span or an instant. */
#include "ui/timeline/panes.h"

#include "ui/timeline/paint.h"

#include <inttypes.h>

/* Draws the fields of the record at that position of the input, if it can be read again. */
static void draw_fields(const struct sv_document *doc, struct sv_pane pane, int64_t position)
{
	const struct sv_record_log *log = &doc->run->store->log;
	struct sv_record record = { 0 };
	SV_LOCAL_TEXT(fields);
	struct sv_error unread;

	if (doc->trace->keep == SV_KEEP_RECORDS && position >= 0 &&
	    sv_may_fail(log->read_back(log->source, position, &record, &unread), &unread))
		sv_record_describe(&fields, &record, "   ");
	sv_pane_write(&pane, SV_ROLE_QUIET, sv_string(&fields));
	sv_record_release(&record);
}

static void add_flows(struct sv_text *text, const struct sv_view *view, struct sv_span_ref ref)
{
	const struct sv_track_store *track_store = &view->doc->run->track_store;

	for (int out = 0; out <= 1; out++) {
		const uint32_t key =
			sv_keymap_key_of(&view->display->keymap, out ? "follow" : "follow-back");
		int64_t count = 0;

		for (size_t i = 0; i < track_store->flows.count; i++) {
			const struct sv_span_ref end = out ? track_store->flows.items[i].from
							   : track_store->flows.items[i].to;

			count += end.track == ref.track && end.span == ref.span;
		}
		if (count)
			sv_text_format(text, "   %s %s %s", sv_count(count).text,
				       sv_plural(count, "flow", "flows"), out ? "out" : "in");
		if (count && key && !view->display->printing)
			sv_text_format(text, " (%s)", sv_key_name(key).text);
	}
}

static void draw_span(const struct sv_view *view, struct sv_pane pane, struct sv_span_ref ref)
{
	const struct sv_run *run = view->doc->run;
	const struct sv_track *track = &run->track_store.tracks.items[ref.track];
	const struct sv_span span = sv_track_store_span(&run->track_store, ref);
	const int64_t length_ns = sv_span_end(&span, run->registry.info.end_ns) - span.start_ns;
	const struct sv_clock clock = sv_run_clock(run, length_ns);
	SV_LOCAL_TEXT(words);

	sv_pen_right(&pane.title, SV_ROLE_STRONG, 1, " %s%s ", sv_exact_duration(length_ns).text,
		     span.stop_ns == SV_UNKNOWN ? ", never closed" : "");
	if (track->kind == SV_TRACK_INVERSIONS)
		sv_pen_format(&pane.title, SV_ROLE_STRONG,
			      " G-EDF inversion of %s job %" PRIu32 " ",
			      sv_run_label(run, track->owner), span.number);
	else
		sv_pen_format(&pane.title, SV_ROLE_STRONG, " %s ",
			      sv_names_text(&run->track_store.names, span.name));
	sv_text_format(&words, "from %s to %s", sv_instant(span.start_ns, clock).text,
		       sv_instant(span.start_ns + length_ns, clock).text);
	if (track->kind == SV_TRACK_THREAD)
		sv_text_format(&words, "   self %s   depth %" PRIu32,
			       sv_duration(span.self_ns).text, span.depth);
	if (track->kind == SV_TRACK_CHAINS)
		sv_text_format(&words, "   %s %s", sv_count(span.events).text,
			       sv_plural(span.events, "event", "events"));
	add_flows(&words, view, ref);

	sv_pane_write(&pane, SV_ROLE_TEXT, sv_string(&words));

	if (track->kind == SV_TRACK_INVERSIONS)
		sv_pane_write(
			&pane, SV_ROLE_QUIET,
			"Its deadline was among the earliest, so global EDF would have run it, but it waited. Ordinary dispatch latency counts too.");
	else
		draw_fields(view->doc, pane, span.position);
}

static bool draw_instant(const struct sv_document *doc, struct sv_pane pane,
			 const struct sv_track *track)
{
	const struct sv_range cell = sv_cursor_cell(doc);
	const size_t next = sv_instant_seek(track, doc->at.cursor_ns);
	const size_t count = sv_instants_in(track, cell);

	if (next == track->instants.count || sv_track_instant(track, next).time_ns >= cell.to_ns)
		return false;

	const struct sv_instant instant = sv_track_instant(track, next);
	struct sv_pen pen = sv_pane_line(&pane);

	sv_pen_format(&pane.title, SV_ROLE_STRONG, " %s ",
		      sv_names_text(&doc->run->track_store.names, instant.name));
	sv_pen_format(&pen, SV_ROLE_TEXT, "at %s",
		      sv_instant(instant.time_ns, sv_run_clock(doc->run, 1)).text);
	if (count > 1)
		sv_pen_format(&pen, SV_ROLE_TEXT, "   one of %s in this column of %s",
			      sv_count((int64_t)count).text,
			      sv_duration(sv_range_length(cell)).text);
	draw_fields(doc, pane, instant.position);
	return true;
}

bool sv_draw_track_pane(const struct sv_view *view, struct sv_pane pane)
{
	const struct sv_document *doc = view->doc;
	const struct sv_lane_row row = sv_lane_of_key(doc, doc->at.lane);
	struct sv_span_ref ref;

	if (sv_selected_span(doc, &ref)) {
		draw_span(view, pane, ref);
		return true;
	}
	return row.kind == SV_LANE_INSTANTS && row.index != SV_NONE &&
	       draw_instant(doc, pane, &doc->run->track_store.tracks.items[row.index]);
}
