#include "analysis/compare/span_divergence.h"

#include <stdlib.h>
#include <string.h>

enum kind {
	SPAN,
	INSTANT,
	READING,
};

struct item {
	int64_t start_ns;
	enum kind kind;
	const char *name, *thread; /* the thread's name, or "" */
	int64_t stop_ns;
	double value;
	struct sv_span_ref ref; /* of a span */
};

struct items {
	const struct sv_run *run;
	SV_ARRAY(struct item) list;
};

/* 0 if they are the same thing, though it may end otherwise or have another value. */
static int compare_identities(const struct item *a, const struct item *b)
{
	if (a->start_ns != b->start_ns)
		return sv_compare(a->start_ns, b->start_ns);
	if (a->kind != b->kind)
		return sv_compare(a->kind, b->kind);

	const int by_name = strcmp(a->name, b->name);

	return by_name ? by_name : strcmp(a->thread, b->thread);
}

static int compare_items(const void *left, const void *right)
{
	const struct item *a = left, *b = right;
	const int order = compare_identities(a, b);

	return order                      ? order
	       : a->stop_ns != b->stop_ns ? sv_compare(a->stop_ns, b->stop_ns)
					  : (a->value > b->value) - (a->value < b->value);
}

static bool add(struct items *items, bool selected, struct item item)
{
	return !selected || !sv_range_holds(items->run->scope.window, item.start_ns) ||
	       SV_APPEND(items->list, item);
}

static bool list_track(struct items *items, uint32_t index, const char *thread)
{
	const struct sv_run *run = items->run;
	const struct sv_track *track = &run->track_store.tracks.items[index];
	const struct sv_span_ref none = { SV_NONE, SV_NONE };
	bool ok = true;

	for (uint32_t i = 0; ok && i < track->spans.count; i++) {
		const struct sv_span span = sv_track_span(track, i);

		ok = add(items,
			 sv_family_of(track) < SV_FAMILY_CHAINS &&
				 sv_run_selects_span(run, index, &span),
			 (struct item){ span.start_ns, SPAN,
					sv_names_text(&run->track_store.names, span.name), thread,
					span.stop_ns == SV_UNKNOWN ? INT64_MAX : span.stop_ns,
					.ref = { index, i } });
	}
	for (size_t i = 0; ok && i < track->instants.count; i++) {
		const struct sv_instant instant = sv_track_instant(track, i);

		ok = add(items, sv_run_selects_instant(run, index, &instant),
			 (struct item){ instant.time_ns, INSTANT,
					sv_names_text(&run->track_store.names, instant.name),
					thread, .ref = none });
	}
	for (size_t i = 0; ok && i < track->samples.count; i++)
		ok = add(items, sv_chosen(&run->scope.tracks, index),
			 (struct item){ sv_track_sample(track, i).time_ns, READING,
					sv_heading_label(&track->heading), "",
					.value = sv_track_sample(track, i).value, .ref = none });
	return ok;
}

/* The ids of threads change from run to run, and formats name them differently. */
static bool list_items(struct items *items, bool by_thread)
{
	const struct sv_track_store *track_store = &items->run->track_store;

	for (uint32_t i = 0; i < track_store->tracks.count; i++) {
		const struct sv_track *track = &track_store->tracks.items[i];

		if (!list_track(items, i,
				by_thread && track->kind == SV_TRACK_THREAD && track->heading.name
					? track->heading.name
					: ""))
			return false;
	}
	SV_SORT(items->list, compare_items);
	return true;
}

struct difference {
	int64_t time_ns;
	const struct item *items[SV_SIDES]; /* one may be NULL */
};

static struct difference first_difference(const struct items *items)
{
	struct difference first = { .time_ns = INT64_MAX };

	for (size_t i = 0; i < items[SV_A].list.count || i < items[SV_B].list.count; i++) {
		const struct item *a = i < items[SV_A].list.count ? &items[SV_A].list.items[i]
								  : NULL,
				  *b = i < items[SV_B].list.count ? &items[SV_B].list.items[i]
								  : NULL;
		const int order = a && b ? compare_identities(a, b) : a ? -1 : 1;
		const struct item *earlier = order <= 0 ? a : b;

		if (!earlier || earlier->start_ns >= first.time_ns)
			break;
		if (order)
			return (struct difference){
				earlier->start_ns, { order < 0 ? a : NULL, order > 0 ? b : NULL }
			};
		if (a->value != b->value)
			return (struct difference){ a->start_ns, { a, b } };
		if (a->stop_ns != b->stop_ns && sv_min(a->stop_ns, b->stop_ns) < first.time_ns)
			first = (struct difference){ sv_min(a->stop_ns, b->stop_ns), { a, b } };
	}
	return first;
}

static void add_activity(struct sv_text *words, const struct difference *difference, enum kind kind,
			 enum sv_side side)
{
	static const char *const absent[] = { "does not start", "does not occur", "has no sample" };
	const struct item *item = difference->items[side];

	if (!item)
		sv_text_add(words, absent[kind]);
	else if (kind == READING)
		sv_text_format(words, "is %s", sv_shortest_real(item->value).text);
	else if (kind == INSTANT)
		sv_text_add(words, "occurs");
	else
		sv_text_add(words, !difference->items[sv_other_side(side)] ? "starts"
				   : item->stop_ns == difference->time_ns  ? "ends"
									   : "goes on");
	sv_text_format(words, " in %c", sv_side_letter(side));
}

static void set_divergence(struct sv_divergence *divergence, const struct difference *difference)
{
	const struct item *either = difference->items[difference->items[SV_A] ? SV_A : SV_B];

	divergence->kind = either ? SV_DIVERGENCE_SPAN : SV_DIVERGENCE_NEVER;
	if (!either)
		return;
	divergence->time_ns = difference->time_ns;
	sv_text_format(&divergence->words, "%s%s%s", either->name, *either->thread ? " on " : "",
		       either->thread);
	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		if (difference->items[side])
			divergence->spans[side] = difference->items[side]->ref;
		sv_text_add(&divergence->words, side == SV_A ? " " : ", and ");
		add_activity(&divergence->words, difference, either->kind, side);
	}
}

bool sv_find_span_divergence(const struct sv_run *const runs[SV_SIDES],
			     struct sv_divergence *divergence)
{
	const bool by_thread =
		strcmp(runs[SV_A]->registry.info.format, runs[SV_B]->registry.info.format) == 0;
	struct items items[SV_SIDES] = { { .run = runs[SV_A] }, { .run = runs[SV_B] } };
	const bool ok = list_items(&items[SV_A], by_thread) && list_items(&items[SV_B], by_thread);

	if (ok && (items[SV_A].list.count || items[SV_B].list.count)) {
		const struct difference difference = first_difference(items);

		set_divergence(divergence, &difference);
	}
	free(items[SV_A].list.items);
	free(items[SV_B].list.items);
	return ok && !divergence->words.failed;
}
