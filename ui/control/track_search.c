/* Searches the timeline's spans, interrupts and markers by name, in order of time. */
#include "ui/control/search.h"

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
	const size_t before = at.instant ? SV_COUNT_BELOW(track->instants, time_ns, key_ns)
					 : SV_COUNT_BELOW(track->spans, start_ns, key_ns);

	for (int64_t i = (int64_t)before - (search->direction < 0); i >= 0 && i < count;
	     i += search->direction) {
		at.index = (uint32_t)i;
		at.time_ns = at.instant ? track->instants.items[i].time_ns
					: track->spans.items[i].start_ns;
		if (search->best.track != SV_NONE &&
		    compare_places(at, search->best) * search->direction > 0)
			return;
		if (search->matches[at.instant ? track->instants.items[i].name
					       : track->spans.items[i].name] &&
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
static struct sv_track_place starting_place(const struct sv_viewer *viewer)
{
	if (viewer->search.phase == SV_SEARCH_IN_TIME &&
	    viewer->search.last.time_ns == viewer->doc->at.cursor_ns)
		return viewer->search.last;
	return (struct sv_track_place){ viewer->doc->at.cursor_ns - 1, SV_NONE, false, 0 };
}

static void go_to(struct sv_viewer *viewer, struct sv_track_place place)
{
	struct sv_document *doc = viewer->doc;
	const struct sv_span_ref span = { place.track, place.index };

	sv_push_history(viewer);
	if (place.instant) {
		sv_select_lane(doc, SV_LANE_INSTANTS, place.track);
		sv_set_cursor(doc, place.time_ns);
	} else {
		sv_select_span(doc, span, place.time_ns);
	}
	sv_show_selection(viewer);
	viewer->search.phase = SV_SEARCH_IN_TIME;
	viewer->search.last = place;
}

bool sv_search_tracks(struct sv_viewer *viewer)
{
	const struct sv_document *doc = viewer->doc;
	const struct sv_names *names = &doc->run->track_store.names;
	bool *matches = calloc(names->list.count + 1, sizeof(*matches)), any = false;
	struct search search = {
		matches, viewer->search.direction, starting_place(viewer), { .track = SV_NONE }
	};

	sv_must(matches);
	for (uint32_t name = 0; name < names->list.count; name++)
		any |= matches[name] = sv_search_matches(sv_names_text(names, name),
							 sv_string(&viewer->search.pattern));

	bool found = any && search_all(&search, doc);

	if (any && !found) {
		search.from.time_ns = search.direction > 0 ? -SV_TIME_LIMIT_NS : SV_TIME_LIMIT_NS;
		found = search_all(&search, doc);
		if (found)
			sv_viewer_say(viewer, SV_MESSAGE_NOTE,
				      "The search went round to the other end.");
	}
	free(matches);
	if (found)
		go_to(viewer, search.best);
	return found;
}
