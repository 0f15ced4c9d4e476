#include "formats/chrome/edges.h"

#include "base/time_sort.h"
#include "formats/span_deadlines.h"

#include <stdlib.h>

enum {
	EDGES_A_STEP = 16384,
	/* The latest async keys are kept though nothing is open, since threads lag behind. */
	RECENT_KEYS = 4096,
};

static bool count_lone_end(struct sv_chrome_edges *edges, const struct sv_chrome_edge *end)
{
	if (!SV_EXTEND(edges->lone, (size_t)end->name + 1))
		return false;
	if (edges->lone.items[end->name].count++ == 0)
		edges->lone.items[end->name].first_position = end->position;
	return true;
}

static bool add_merged(struct sv_chrome_edges *edges, struct sv_merged_end end)
{
	return SV_APPEND(edges->merged, end) &&
	       sv_idmap_put(&edges->merged_by_begin, end.begin_position,
			    (uint32_t)edges->merged.count - 1);
}

bool sv_chrome_state_self_time(struct sv_chrome_edges *edges, int64_t position, int64_t self_ns)
{
	return SV_APPEND(edges->stated_self_ns, self_ns) &&
	       sv_idmap_put(&edges->stated_by_end, position,
			    (uint32_t)edges->stated_self_ns.count - 1);
}

static int64_t async_self_time(struct sv_chrome_edges *edges, uint32_t handle,
			       const struct sv_chrome_edge *end)
{
	const uint32_t stated = sv_idmap_find(&edges->stated_by_end, end->position);
	const int64_t self_ns = sv_self_times_end(&edges->self_times, edges->track_store,
						  *edges->origin_ns, handle, end->time_ns);

	return stated == SV_NONE ? self_ns
				 : sv_clamp(edges->stated_self_ns.items[stated], 0, self_ns);
}

static bool close_span(struct sv_chrome_edges *edges, struct sv_pairing *pairing,
		       const struct sv_chrome_edge *end)
{
	const bool nameless = !*sv_names_text(&edges->track_store->names, end->name);
	uint32_t handle;

	if (!sv_pairing_end(pairing, end->key, nameless ? SV_NONE : end->name, &handle))
		return false;
	if (handle == SV_NONE)
		return count_lone_end(edges, end);

	struct sv_span *span = sv_track_store_begun(edges->track_store, handle);

	if (nameless)
		sv_chain_search_amend(edges->chains, end->position,
				      sv_symbol(span->name, SV_EVENT_END));
	if (end->has_args && edges->keeps_ends) {
		span->position += SV_CHROME_WITH_END;
		if (!add_merged(edges, (struct sv_merged_end){ end->time_ns, end->position,
							       span->position }))
			return false;
	}

	const int64_t self_ns = end->async ? async_self_time(edges, handle, end) : SV_UNKNOWN;

	sv_track_store_end(edges->track_store, handle, end->time_ns - *edges->origin_ns);
	span->self_ns = self_ns;
	return true;
}

static bool pair(struct sv_chrome_edges *edges, const struct sv_chrome_edge *edge)
{
	struct sv_pairing *pairing =
		&(edge->async ? &edges->of_async : &edges->of_threads)->pairing;

	if (edge->track == SV_NONE)
		return close_span(edges, pairing, edge);

	const uint32_t handle = sv_track_store_begin(
		edges->track_store, edge->track,
		(struct sv_span){ .start_ns = edge->time_ns - *edges->origin_ns,
				  .position = edge->position,
				  .name = edge->name });

	return handle != SV_NONE &&
	       (!edge->async ||
		sv_self_times_begin(&edges->self_times, handle,
				    sv_pairing_latest(pairing, edge->key), edge->time_ns)) &&
	       sv_pairing_begin(pairing, edge->key, edge->name, handle);
}

static bool prune_async_keys(struct sv_chrome_edges *edges)
{
	struct sv_edge_keys *keys = &edges->of_async;
	const size_t count = keys->latest_ns.count;
	uint32_t *renumbered = calloc(count + 1, sizeof(*renumbered));

	keys->latest_ns.count = 0;
	for (uint32_t key = 0; renumbered && key < count; key++) {
		const int64_t latest_ns = keys->latest_ns.items[key];

		if (key + RECENT_KEYS >= count || sv_pairing_is_open(&keys->pairing, key)) {
			keys->latest_ns.items[keys->latest_ns.count++] = latest_ns;
		} else {
			keys->dropped_ns = sv_max(keys->dropped_ns, latest_ns);
			renumbered[key] = SV_NONE;
		}
	}
	edges->keys_kept = keys->latest_ns.count;

	const bool ok = renumbered &&
			sv_pairing_prune(&keys->pairing, &edges->async_keys.names, renumbered);

	free(renumbered);
	return ok;
}

bool sv_chrome_add_edge(struct sv_chrome_edges *edges, const struct sv_chrome_edge *edge)
{
	struct sv_edge_keys *keys = edge->async ? &edges->of_async : &edges->of_threads;

	if (edges->sorts)
		return SV_APPEND(edges->gathered, *edge);
	while (keys->latest_ns.count <= edge->key)
		if (!SV_APPEND(keys->latest_ns, keys->dropped_ns))
			return false;
	edges->out_of_order |= edge->time_ns < keys->latest_ns.items[edge->key];
	if (edges->out_of_order)
		return true;
	keys->latest_ns.items[edge->key] = edge->time_ns;
	return pair(edges, edge) &&
	       (edges->of_async.latest_ns.count < 4 * (edges->keys_kept + RECENT_KEYS) ||
		prune_async_keys(edges));
}

bool sv_chrome_pair_gathered(struct sv_chrome_edges *edges)
{
	if (!edges->paired)
		SV_TIME_SORT(edges->gathered, sv_compare_positions);
	for (int i = 0; i < EDGES_A_STEP && edges->paired < edges->gathered.count; i++)
		if (!pair(edges, &edges->gathered.items[edges->paired++]))
			return false;
	return true;
}

bool sv_chrome_forget_ends(struct sv_chrome_edges *edges, int64_t before_ns)
{
	const size_t count = edges->merged.count;

	edges->merged.count = 0;
	sv_idmap_free(&edges->merged_by_begin);
	for (size_t i = 0; i < count; i++)
		if (edges->merged.items[i].time_ns >= before_ns &&
		    !add_merged(edges, edges->merged.items[i]))
			return false;
	return true;
}

int64_t sv_chrome_merged_end(const struct sv_chrome_edges *edges, int64_t position)
{
	const uint32_t index = sv_idmap_find(&edges->merged_by_begin, position);

	return index == SV_NONE ? SV_UNKNOWN : edges->merged.items[index].position;
}

bool sv_chrome_warn_of_lone_ends(const struct sv_chrome_edges *edges,
				 const struct sv_read_settings *settings, struct sv_input *input,
				 struct sv_error *error)
{
	int64_t count = 0, first_position = INT64_MAX;

	for (uint32_t i = 0; settings->find_params && i < edges->lone.count; i++) {
		const struct sv_lone_ends *lone = &edges->lone.items[i];
		const char *name = sv_names_text(&edges->track_store->names, i);
		bool judged = !*name; /* a nameless end may be any span's */

		if (lone->count && !sv_find_span_deadline(settings, name, &judged, error))
			return false;
		if (lone->count && judged) {
			count += lone->count;
			first_position = sv_min(first_position, lone->first_position);
		}
	}
	if (count) {
		struct sv_warning *warning = sv_warn(
			settings->warnings, SV_WARN_INCONCLUSIVE,
			"misses may go unseen: %s no begin, so the length of a span that may have a deadline is unknown",
			count == 1 ? "this end has" : "this end and later ones have");

		sv_warning_set_offset(warning, input, sv_chrome_offset(first_position));
	}
	return true;
}

static void free_keys(struct sv_edge_keys *keys)
{
	sv_pairing_free(&keys->pairing);
	free(keys->latest_ns.items);
}

void sv_chrome_edges_trim(struct sv_chrome_edges *edges)
{
	free_keys(&edges->of_threads);
	free_keys(&edges->of_async);
	sv_chrome_keys_free(&edges->async_keys);
	sv_self_times_free(&edges->self_times);
	free(edges->stated_self_ns.items);
	sv_idmap_free(&edges->stated_by_end);
	free(edges->gathered.items);
	free(edges->lone.items);
	*edges = (struct sv_chrome_edges){ .merged = edges->merged,
					   .merged_by_begin = edges->merged_by_begin };
}

void sv_chrome_edges_free(struct sv_chrome_edges *edges)
{
	sv_chrome_edges_trim(edges);
	free(edges->merged.items);
	sv_idmap_free(&edges->merged_by_begin);
}
