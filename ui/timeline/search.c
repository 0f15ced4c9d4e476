/* Searches the timeline: the names of its lanes, and then its spans, interrupts and markers by
 * name, in order of time. */
#include "ui/views/search.h"

#include "ui/timeline/timeline.h"

#include <stdlib.h>

struct search {
	const bool *matches; /* by name */
	int direction;
	struct sv_track_place from, best; /* the best has no track until there is one */
};

static int compare_places(struct sv_track_place a, struct sv_track_place b)
{
	return a.time_ns != b.time_ns   ? sv_compare(a.time_ns, b.time_ns)
	       : a.track != b.track     ? sv_compare(a.track, b.track)
	       : a.instant != b.instant ? a.instant - b.instant
					: sv_compare(a.index, b.index);
}

static void search_track(struct search *search, const struct sv_track *track,
			 struct sv_track_place at)
{
	const int64_t count = (int64_t)(at.instant ? track->instants.count : track->spans.count),
		      key_ns = search->from.time_ns + (search->direction < 0);
	const size_t before =
		at.instant ? sv_instant_seek(track, key_ns) : sv_span_seek(track, key_ns);

	for (int64_t i = (int64_t)before - (search->direction < 0); i >= 0 && i < count;
	     i += search->direction) {
		at.index = (uint32_t)i;
		at.time_ns = at.instant ? sv_track_instant(track, (size_t)i).time_ns
					: sv_track_span(track, (size_t)i).start_ns;
		if (search->best.track != SV_NONE &&
		    compare_places(at, search->best) * search->direction > 0)
			return;
		if (search->matches[at.instant ? sv_track_instant(track, (size_t)i).name
					       : sv_track_span(track, (size_t)i).name] &&
		    compare_places(at, search->from) * search->direction > 0)
			search->best = at;
	}
}

static bool search_all(struct search *search, const struct sv_document *doc)
{
	for (uint32_t index = 0; index < doc->tracks.list.count; index++) {
		if (sv_drawn_at(doc, index)->rows.count)
			search_track(search, sv_track_at(doc, index),
				     (struct sv_track_place){ .track = index });
		if (sv_chosen(&doc->run->scope.tracks, index))
			search_track(search, sv_track_at(doc, index),
				     (struct sv_track_place){ .track = index, .instant = true });
	}
	return search->best.track != SV_NONE;
}

/* The last match, if the cursor is still on it; or else just before the cursor's time. */
static struct sv_track_place starting_place(const struct sv_document *doc,
					    const struct sv_search *search)
{
	if (search->phase == SV_SEARCH_IN_TIME && search->last.time_ns == doc->at.cursor_ns)
		return search->last;
	return (struct sv_track_place){ doc->at.cursor_ns - 1, SV_NONE, false, 0 };
}

static void go_to(struct sv_view *view, struct sv_track_place place)
{
	if (place.instant) {
		sv_select_lane(view->doc, SV_LANE_INSTANTS, place.track);
		sv_set_cursor(view->doc, place.time_ns);
	} else {
		sv_select_span(view->doc, (struct sv_span_ref){ place.track, place.index },
			       place.time_ns);
	}
	sv_view_reveal_lane(view);
}

static enum sv_search_outcome search_tracks(struct sv_view *view, struct sv_search *asked)
{
	const struct sv_document *doc = view->doc;
	const struct sv_names *names = &doc->run->track_store.names;
	bool *matches = calloc(names->list.count + 1, sizeof(*matches)), any = false;
	struct search search = {
		matches, asked->direction, starting_place(doc, asked), { .track = SV_NONE }
	};

	sv_must(matches);
	for (uint32_t name = 0; name < names->list.count; name++)
		any |= matches[name] =
			sv_search_matches(sv_names_text(names, name), sv_string(&asked->pattern));

	enum sv_search_outcome outcome = any && search_all(&search, doc) ? SV_FOUND : SV_NOT_FOUND;

	search.from.time_ns = search.direction > 0 ? -SV_TIME_LIMIT_NS : SV_TIME_LIMIT_NS;
	if (any && outcome == SV_NOT_FOUND && search_all(&search, doc))
		outcome = SV_FOUND_BY_WRAPPING;
	free(matches);
	if (outcome != SV_NOT_FOUND) {
		go_to(view, search.best);
		asked->phase = SV_SEARCH_IN_TIME;
		asked->last = search.best;
	}
	return outcome;
}

/* A lane whose whole name is the pattern comes before those that only hold it. */
static enum sv_search_outcome search_whole_names(struct sv_view *view, struct sv_search *search)
{
	SV_LOCAL_TEXT(text);

	for (size_t row = 0; row < view->count && view->count <= SV_FEW_ROWS; row++) {
		sv_text_clear(&text);
		view->type->add_row_text(view, row, &text);
		if (text.bytes.count == search->pattern.bytes.count &&
		    sv_search_matches(sv_string(&text), sv_string(&search->pattern))) {
			search->row = row;
			return sv_select_found_row(view, search, SV_FOUND);
		}
	}
	return SV_NOT_FOUND;
}

enum sv_search_outcome sv_search_timeline(struct sv_view *view, struct sv_search *search)
{
	enum sv_search_outcome outcome = SV_NOT_FOUND;

	if (search->rows_left == view->count && search->phase != SV_SEARCH_IN_ROWS)
		outcome = (search->phase == SV_SEARCH_NEW ? search_whole_names
							  : search_tracks)(view, search);
	if (outcome != SV_NOT_FOUND)
		return outcome;

	const enum sv_search_outcome in_rows = sv_find_row(view, search);

	/* The tracks have their turn before the rows come round again. */
	if (in_rows == SV_NOT_FOUND || (in_rows > SV_FOUND && search->phase != SV_SEARCH_NEW))
		outcome = search_tracks(view, search);
	return outcome != SV_NOT_FOUND ? outcome : sv_select_found_row(view, search, in_rows);
}
