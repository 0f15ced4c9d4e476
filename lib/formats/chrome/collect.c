#include "formats/chrome/collect.h"

#include <stdlib.h>
#include <string.h>

/* An event, with its name and thread looked up. */
struct subject {
	const struct sv_chrome_event *event;
	int64_t time_ns; /* in the track store */
	uint32_t name, thread;
};

bool sv_chrome_collector_start(struct sv_chrome_collector *collector,
			       struct sv_chrome_decoder *decoder,
			       struct sv_track_store *track_store,
			       const struct sv_read_settings *settings, struct sv_error *error)
{
	collector->track_store = collector->threads.track_store = track_store;
	collector->threads.decoder = decoder;
	collector->edges = (struct sv_chrome_edges){ track_store,
						     &collector->origin_ns,
						     &collector->chains,
						     .keeps_ends = settings->keeps_records,
						     .of_threads.dropped_ns = INT64_MIN,
						     .of_async.dropped_ns = INT64_MIN };
	collector->flows.final_ns = INT64_MIN;
	collector->first_point_ns = INT64_MAX;
	return sv_chain_search_prepare(&collector->chains, settings, track_store, error);
}

static uint32_t process_of(const struct sv_chrome_collector *collector,
			   const struct subject *subject)
{
	return collector->threads.list.items[subject->thread].process;
}

static bool add_flow_point(struct sv_chrome_collector *collector, const struct subject *subject,
			   uint32_t key, enum sv_flow_role role)
{
	collector->first_point_ns = sv_min(collector->first_point_ns, subject->event->time_ns);
	return key != SV_NONE &&
	       SV_APPEND(collector->flows.points,
			 (struct sv_flow_point){ subject->event->time_ns, subject->event->position,
						 key, subject->name, subject->thread, role });
}

static bool take_flow(struct sv_chrome_collector *collector, const struct subject *subject)
{
	const struct sv_chrome_event *event = subject->event;

	return add_flow_point(collector, subject,
			      sv_chrome_key_of(&collector->flows.keys, event,
					       process_of(collector, subject), 's', SV_CHROME_NAME),
			      event->phase == 's'                        ? SV_FLOW_START
			      : event->phase == 't'                      ? SV_FLOW_STEP
			      : sv_chrome_says(event, SV_CHROME_BP, "e") ? SV_FLOW_FINISH_WITHIN
									 : SV_FLOW_FINISH_BEFORE);
}

static bool is_set(const struct sv_chrome_event *event, enum sv_chrome_field flag)
{
	return sv_chrome_says(event, flag, "true") || sv_chrome_says(event, flag, "1");
}

static bool take_binding(struct sv_chrome_collector *collector, const struct subject *subject)
{
	const struct sv_chrome_event *event = subject->event;
	const uint32_t key = sv_chrome_binding_key(&collector->flows.keys, event);

	return (!is_set(event, SV_CHROME_FLOW_IN) ||
		add_flow_point(collector, subject, key, SV_FLOW_IN)) &&
	       (!is_set(event, SV_CHROME_FLOW_OUT) ||
		add_flow_point(collector, subject, key, SV_FLOW_OUT));
}

/* It is an end if it has no track. */
static bool add_edge(struct sv_chrome_collector *collector, const struct subject *subject,
		     bool async, uint32_t key, uint32_t track)
{
	const struct sv_json_token *args = sv_chrome_field(subject->event, SV_CHROME_ARGS);

	return sv_chrome_add_edge(
		&collector->edges,
		&(struct sv_chrome_edge){ subject->event->time_ns, subject->event->position, key,
					  subject->name, track, async,
					  track == SV_NONE && args &&
						  args->kind == SV_JSON_OBJECT &&
						  *sv_json_skip_space(args->text + 1) != '}' });
}

static bool take_span(struct sv_chrome_collector *collector, const struct subject *subject,
		      struct sv_error *error)
{
	const struct sv_chrome_event *event = subject->event;
	const uint32_t track = sv_chrome_thread_track(&collector->threads, subject->thread, error);
	const struct sv_span span = {
		.start_ns = subject->time_ns,
		.stop_ns = event->stop_ns == SV_UNKNOWN ? SV_UNKNOWN
							: event->stop_ns - collector->origin_ns,
		.position = event->position,
		.name = subject->name,
	};

	if (track == SV_NONE)
		return false;
	return ((event->phase == 'X'
			 ? sv_track_add_span(&collector->track_store->tracks.items[track], span)
			 : add_edge(collector, subject, false, subject->thread, track)) &&
		(!sv_chrome_scalar(event, SV_CHROME_BIND_ID) ||
		 take_binding(collector, subject))) ||
	       sv_fail_memory(error);
}

static bool add_instant(struct sv_chrome_collector *collector, const struct subject *subject,
			uint32_t track, struct sv_error *error)
{
	return track != SV_NONE &&
	       (sv_track_add_instant(&collector->track_store->tracks.items[track],
				     (struct sv_instant){ subject->time_ns,
							  subject->event->position,
							  subject->name }) ||
		sv_fail_memory(error));
}

static bool take_instant(struct sv_chrome_collector *collector, const struct subject *subject,
			 struct sv_error *error)
{
	struct sv_chrome_threads *threads = &collector->threads;
	uint32_t track;

	if (sv_chrome_says(subject->event, SV_CHROME_S, "g"))
		track = sv_chrome_shared_track(threads, SV_NONE, SV_TRACK_ASYNC, "global instants",
					       "", error);
	else if (sv_chrome_says(subject->event, SV_CHROME_S, "p"))
		track = sv_chrome_shared_track(threads, process_of(collector, subject),
					       SV_TRACK_ASYNC, "process instants", "", error);
	else
		track = sv_chrome_thread_track(threads, subject->thread, error);
	return add_instant(collector, subject, track, error);
}

/* One for each category of a process, and another for its steps, which no figure counts. */
static uint32_t async_track(struct sv_chrome_collector *collector, const struct subject *subject,
			    bool of_steps, struct sv_error *error)
{
	struct sv_text *label = &collector->label;

	sv_text_clear(label);
	sv_chrome_add_text(label, sv_chrome_scalar(subject->event, SV_CHROME_CAT));
	sv_text_add(label, label->bytes.count ? "" : "async");
	sv_text_add(label, of_steps ? " steps" : "");
	if (label->failed) {
		sv_fail_memory(error);
		return SV_NONE;
	}

	const uint32_t track = sv_chrome_shared_track(
		&collector->threads, process_of(collector, subject), SV_TRACK_ASYNC,
		sv_text_string(label), of_steps ? "steps" : "", error);

	if (track != SV_NONE)
		collector->track_store->tracks.items[track].uncounted = of_steps;
	return track;
}

static bool take_async_edge(struct sv_chrome_collector *collector, const struct subject *subject,
			    struct sv_error *error)
{
	const struct sv_chrome_event *event = subject->event;
	const bool older = event->phase == 'S' || event->phase == 'F';
	const bool begins = event->phase == 'b' || event->phase == 'S';
	const uint32_t track = begins ? async_track(collector, subject, false, error) : SV_NONE;
	const struct sv_json_token *self = sv_chrome_scalar(event, SV_CHROME_OWN_SELF);
	int64_t self_ns;

	if (begins && track == SV_NONE)
		return false;
	if (self &&
	    sv_decimal_ticks_to_ns(self->text, self->length, collector->threads.decoder->tick,
				   &self_ns) &&
	    !sv_chrome_state_self_time(&collector->edges, event->position, self_ns))
		return sv_fail_memory(error);

	const uint32_t key = sv_chrome_key_of(&collector->edges.async_keys, event,
					      process_of(collector, subject), older ? 'S' : 'b',
					      SV_CHROME_SCOPE);

	return (key != SV_NONE && add_edge(collector, subject, true, key, track)) ||
	       sv_fail_memory(error);
}

/* "name[id] member", without a member that says nothing more. */
static uint32_t counter_track(struct sv_chrome_collector *collector, const struct subject *subject,
			      const struct sv_json_token *member, struct sv_error *error)
{
	const char *name = sv_names_text(&collector->track_store->names, subject->name);
	struct sv_text *label = &collector->label, *key = &collector->key;

	sv_text_clear(label);
	sv_text_clear(key);
	sv_chrome_add_text(key, member);
	sv_text_add(label, name);
	if (sv_chrome_field(subject->event, SV_CHROME_ID)) {
		sv_text_add(label, "[");
		sv_chrome_add_id(label, &subject->event->fields[SV_CHROME_ID]);
		sv_text_add(label, "]");
	}
	if (strcmp(sv_text_string(key), name) != 0 &&
	    (!*name || strcmp(sv_text_string(key), "value") != 0)) {
		sv_text_add(label, label->bytes.count ? " " : "");
		sv_text_add(label, sv_text_string(key));
	}
	if (label->failed || key->failed) {
		sv_fail_memory(error);
		return SV_NONE;
	}
	return sv_chrome_shared_track(&collector->threads, process_of(collector, subject),
				      SV_TRACK_COUNTER, sv_text_string(label), sv_text_string(key),
				      error);
}

static bool take_counter(struct sv_chrome_collector *collector, const struct subject *subject,
			 struct sv_error *error)
{
	struct sv_chrome_decoder *decoder = collector->threads.decoder;

	sv_chrome_open(decoder, sv_chrome_field(subject->event, SV_CHROME_ARGS));
	for (size_t i = 0; i < decoder->inner.members.count; i++) {
		const struct sv_json_member *member = &decoder->inner.members.items[i];
		struct sv_counter_sample sample = { subject->time_ns, subject->event->position, 0 };

		if (!sv_decimal_to_real(member->value.text, member->value.length, &sample.value))
			continue;

		const uint32_t track = counter_track(collector, subject, &member->key, error);

		if (track == SV_NONE)
			return false;
		if (!sv_track_add_sample(&collector->track_store->tracks.items[track], sample))
			return sv_fail_memory(error);
	}
	return true;
}

static bool take(struct sv_chrome_collector *collector, const struct subject *subject,
		 struct sv_error *error)
{
	const char phase = subject->event->phase;

	switch (phase) {
	case 'X':
	case 'B':
		return take_span(collector, subject, error);
	case 'E':
		return add_edge(collector, subject, false, subject->thread, SV_NONE) ||
		       sv_fail_memory(error);
	case 'i':
	case 'I':
	case 'R':
		return take_instant(collector, subject, error);
	case 'b':
	case 'e':
	case 'S':
	case 'F':
		return take_async_edge(collector, subject, error);
	case 'n':
	case 'T':
	case 'p':
		return add_instant(collector, subject, async_track(collector, subject, true, error),
				   error);
	case 's':
	case 't':
	case 'f':
		return take_flow(collector, subject) || sv_fail_memory(error);
	case 'C':
		return take_counter(collector, subject, error);
	default:
		return true;
	}
}

static enum sv_event_mark mark_of(char phase)
{
	if (phase == 'B' || phase == 'b' || phase == 'S')
		return SV_EVENT_BEGIN;
	return phase == 'E' || phase == 'e' || phase == 'F' ? SV_EVENT_END : SV_EVENT_OTHER;
}

bool sv_chrome_collect(struct sv_chrome_collector *collector, const struct sv_chrome_event *event,
		       struct sv_error *error)
{
	if (event->phase == 'M')
		return sv_chrome_take_metadata(&collector->threads, event, error);

	const struct subject subject = {
		event,
		event->time_ns - collector->origin_ns,
		sv_chrome_intern(collector->threads.decoder, &collector->track_store->names,
				 sv_chrome_scalar(event, SV_CHROME_NAME)),
		sv_chrome_thread_of(&collector->threads, event, error),
	};

	if (subject.thread == SV_NONE)
		return false;
	if (subject.name == SV_NONE ||
	    (collector->chains.rules.count &&
	     !sv_chain_search_add(&collector->chains,
				  (struct sv_chain_link){ event->time_ns, event->position },
				  sv_symbol(subject.name, mark_of(event->phase)))))
		return sv_fail_memory(error);
	return take(collector, &subject, error);
}

void sv_chrome_move_origin(struct sv_chrome_collector *collector, int64_t origin_ns)
{
	sv_track_store_shift(collector->track_store, collector->origin_ns - origin_ns);
	collector->origin_ns = origin_ns;
}

void sv_chrome_collector_trim(struct sv_chrome_collector *collector)
{
	sv_chrome_threads_free(&collector->threads);
	sv_chrome_edges_trim(&collector->edges);
	sv_chrome_flows_free(&collector->flows);
	sv_chain_search_free(&collector->chains);
}

void sv_chrome_collector_free(struct sv_chrome_collector *collector)
{
	sv_chrome_collector_trim(collector);
	sv_chrome_edges_free(&collector->edges);
	sv_text_free(&collector->key);
	sv_text_free(&collector->label);
	*collector = (struct sv_chrome_collector){ 0 };
}
