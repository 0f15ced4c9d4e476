#include "ui/timeline/span_pane.h"

#include "ui/position.h"

#include <inttypes.h>

/* The fields of the record that it came from, if that can be read again. */
static void draw_fields(const struct sv_viewer *viewer, struct sv_grid *grid, struct sv_area body,
			int row, int64_t place)
{
	const struct sv_record_log *log = &viewer->run->store->log;
	struct sv_record record = { 0 };
	struct sv_text fields = { 0 };
	struct sv_error unread;

	if (viewer->trace->keep == SV_KEEP_RECORDS && place >= 0 &&
	    log->read_back(log->source, place, &record, &unread))
		sv_record_describe(&fields, &record, "   ");
	sv_grid_paragraph(grid, body, row, sv_role(viewer, SV_ROLE_QUIET), sv_text_string(&fields));
	sv_record_release(&record);
	sv_text_free(&fields);
}

static void add_flows(struct sv_text *text, const struct sv_viewer *viewer, struct sv_span_ref ref)
{
	const struct sv_track_store *track_store = &viewer->run->track_store;

	for (int out = 0; out <= 1; out++) {
		const uint32_t key =
			sv_keymap_key_of(&viewer->keymap, out ? "follow" : "follow-back");
		int64_t count = 0;

		for (size_t i = 0; i < track_store->flows.count; i++) {
			const struct sv_span_ref end = out ? track_store->flows.items[i].from
							   : track_store->flows.items[i].to;

			count += end.track == ref.track && end.span == ref.span;
		}
		if (count)
			sv_text_format(text, "   %s %s %s", sv_count(count).text,
				       sv_plural(count, "flow", "flows"), out ? "out" : "in");
		if (count && key && !viewer->printing)
			sv_text_format(text, " (%s)", sv_key_name(key).text);
	}
}

static void draw_span(struct sv_viewer *viewer, struct sv_pen title, struct sv_area body,
		      struct sv_span_ref ref)
{
	const struct sv_run *run = viewer->run;
	const struct sv_track *track = &run->track_store.tracks.items[ref.track];
	const struct sv_span *span = sv_track_store_span(&run->track_store, ref);
	const int64_t length_ns = sv_span_end(span, run->registry.info.end_ns) - span->start_ns;
	const struct sv_clock clock = sv_run_clock(run, length_ns);
	struct sv_text words = { 0 };

	sv_text_format(&words, " %s%s ", sv_exact_duration(length_ns).text,
		       span->stop_ns == SV_UNKNOWN ? ", never closed" : "");
	sv_pen_right(&title, sv_role(viewer, SV_ROLE_STRONG), sv_text_string(&words), 1);
	if (track->kind == SV_TRACK_INVERSIONS)
		sv_pen_format(&title, sv_role(viewer, SV_ROLE_STRONG),
			      " G-EDF inversion of %s job %" PRIu32 " ",
			      sv_run_label(run, track->owner), span->number);
	else
		sv_pen_format(&title, sv_role(viewer, SV_ROLE_STRONG), " %s ",
			      sv_names_text(&run->track_store.names, span->name));
	sv_text_clear(&words);
	sv_text_format(&words, "from %s to %s", sv_instant(span->start_ns, clock).text,
		       sv_instant(span->start_ns + length_ns, clock).text);
	if (track->kind == SV_TRACK_THREAD)
		sv_text_format(&words, "   self %s   depth %" PRIu32,
			       sv_duration(span->self_ns).text, span->depth);
	if (track->kind == SV_TRACK_CHAINS)
		sv_text_format(&words, "   %s %s", sv_count(span->number).text,
			       sv_plural(span->number, "event", "events"));
	add_flows(&words, viewer, ref);

	const int row = sv_grid_paragraph(title.grid, body, 0, sv_role(viewer, SV_ROLE_TEXT),
					  sv_text_string(&words));

	if (track->kind == SV_TRACK_INVERSIONS)
		sv_grid_paragraph(
			title.grid, body, row, sv_role(viewer, SV_ROLE_QUIET),
			"Its deadline was among the earliest, so global EDF would have run it, but it waited. Ordinary dispatch latency counts too.");
	else
		draw_fields(viewer, title.grid, body, row, span->position);
	sv_text_free(&words);
}

static bool draw_instant(struct sv_viewer *viewer, struct sv_pen title, struct sv_area body,
			 const struct sv_track *track)
{
	const struct sv_scale scale = sv_window_scale(viewer);
	const struct sv_range cell =
		sv_scale_cell(scale, sv_scale_column(scale, viewer->at.cursor_ns));
	const size_t next = SV_COUNT_UP_TO(track->instants, time_ns, viewer->at.cursor_ns - 1);
	const size_t count = SV_COUNT_UP_TO(track->instants, time_ns, cell.to_ns - 1) -
			     SV_COUNT_UP_TO(track->instants, time_ns, cell.from_ns - 1);

	if (next == track->instants.count || track->instants.items[next].time_ns >= cell.to_ns)
		return false;

	const struct sv_instant *instant = &track->instants.items[next];
	struct sv_pen pen = sv_pen_in(title.grid, body, 0);

	sv_pen_format(&title, sv_role(viewer, SV_ROLE_STRONG), " %s ",
		      sv_names_text(&viewer->run->track_store.names, instant->name));
	sv_pen_format(&pen, sv_role(viewer, SV_ROLE_TEXT), "at %s",
		      sv_instant(instant->time_ns, sv_run_clock(viewer->run, 1)).text);
	if (count > 1)
		sv_pen_format(&pen, sv_role(viewer, SV_ROLE_TEXT),
			      "   one of %s in this column of %s", sv_count((int64_t)count).text,
			      sv_duration(sv_range_length(cell)).text);
	draw_fields(viewer, title.grid, body, 1, instant->position);
	return true;
}

bool sv_draw_track_pane(struct sv_viewer *viewer, struct sv_pen title, struct sv_area body)
{
	const struct sv_lane_row row = sv_lane_of_key(viewer, viewer->at.lane);
	struct sv_span_ref ref;

	if (sv_selected_span(viewer, &ref)) {
		draw_span(viewer, title, body, ref);
		return true;
	}
	return row.kind == SV_LANE_INSTANTS && row.index != SV_NONE &&
	       draw_instant(viewer, title, body, &viewer->run->track_store.tracks.items[row.index]);
}
