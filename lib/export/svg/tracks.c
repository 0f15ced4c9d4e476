#include "analysis/spans/drawn_tracks.h"
#include "export/svg/figure.h"

enum {
	ROW_HEIGHT = 15,
	TRACK_GAP = 4,
};

static bool shows_anything(const struct sv_svg *figure, const struct sv_lane *lane)
{
	return sv_lane_busy_ns(lane, figure->range) > 0;
}

static size_t first_instant(const struct sv_track *track, int64_t time_ns)
{
	return SV_COUNT_BELOW(track->instants, time_ns, time_ns);
}

static void add_instants(struct sv_svg *figure, const struct sv_track *track)
{
	const bool lost = track->kind == SV_TRACK_LOSSES;

	for (size_t i = first_instant(track, figure->range.from_ns);
	     i < first_instant(track, figure->range.to_ns + 1);
	     i = first_instant(track, track->instants.items[i].time_ns + 8 * sv_svg_dot_ns(figure)))
		sv_svg_symbol(figure, lost ? "lost" : "instant",
			      sv_svg_x(figure, track->instants.items[i].time_ns),
			      figure->y + ROW_HEIGHT / 2);
	*(lost ? &figure->shows_loss : &figure->shows_instant) = true;
	figure->y += ROW_HEIGHT;
}

static void add_track(struct sv_svg *figure, const struct sv_track *track,
		      const struct sv_drawn_track *drawn, size_t rows, bool instants)
{
	const char *label = sv_heading_label(&track->heading);

	if (drawn->counter.series.points.count) {
		sv_svg_strip(figure, (struct sv_svg_strip){ label, &drawn->counter, drawn->lowest,
							    drawn->counter.highest, false });
		return;
	}
	sv_svg_label(figure, figure->y + ROW_HEIGHT - 4,
		     track->kind == SV_TRACK_THREAD && track->owner != SV_NONE
			     ? sv_run_label(figure->run, track->owner)
			     : label);
	for (size_t row = 0; row < rows; row++) {
		const struct sv_span_lane *spans = &drawn->rows.items[row];

		figure->y += ROW_HEIGHT;
		sv_svg_slices(figure,
			      (struct sv_svg_bars){ &spans->lane, SV_NONE,
						    &figure->run->track_store.names, &spans->misses,
						    figure->y, ROW_HEIGHT });
		sv_svg_misses(figure, &spans->misses, figure->y - ROW_HEIGHT / 2);
	}
	if (instants)
		add_instants(figure, track);
	figure->y += TRACK_GAP;
}

/* Only the tracks and rows that have something in the window. */
bool sv_svg_tracks(struct sv_svg *figure)
{
	const struct sv_run *run = figure->run;
	struct sv_drawn_tracks tracks = { 0 };
	const bool ok = sv_update_tracks(&tracks, run, figure->misses);
	uint32_t group = SV_NONE;

	for (size_t i = 0; ok && i < tracks.order.count; i++) {
		const uint32_t index = tracks.order.items[i];
		const struct sv_track *track = &run->track_store.tracks.items[index];
		const struct sv_drawn_track *drawn = &tracks.list.items[index];
		const bool chosen = sv_chosen(&run->scope.tracks, index);
		const bool instants =
			chosen && first_instant(track, figure->range.from_ns) <
					  first_instant(track, figure->range.to_ns + 1);
		const bool counts = chosen && track->samples.count &&
				    track->samples.items[0].time_ns < figure->range.to_ns;
		size_t rows = drawn->rows.count;

		while (rows && !shows_anything(figure, &drawn->rows.items[rows - 1].lane))
			rows--;
		if (track->kind == SV_TRACK_INTERRUPTS || track->kind == SV_TRACK_INVERSIONS ||
		    !(rows || instants || counts))
			continue;
		if (track->group != group)
			sv_svg_heading(
				figure,
				sv_heading_label(&run->track_store.groups.items[track->group]));
		group = track->group;
		add_track(figure, track, drawn, rows, instants);
	}
	sv_tracks_free(&tracks);
	return ok;
}
