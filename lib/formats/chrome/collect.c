#include "formats/chrome/collect.h"

#include <stdlib.h>
#include <string.h>

/* An event, with its name and thread looked up. */
struct subject {
	const struct sv_chrome_event *event;
	uint32_t name, thread;
};

bool sv_chrome_collector_start(struct sv_chrome_collector *collector,
			       struct sv_chrome_decoder *decoder,
			       const struct sv_read_settings *settings, struct sv_error *error)
{
	collector->threads.decoder = decoder;
	collector->threads.book = &collector->book;
	collector->last_stop_ns = INT64_MIN;
	collector->keeps_end_places = settings->keeps_records;
	return sv_chain_search_prepare(&collector->chains, settings, error);
}

static uint32_t process_of(const struct sv_chrome_collector *collector,
			   const struct subject *subject)
{
	return collector->threads.list.items[subject->thread].process;
}

static void add_key_part(struct sv_text *key, const struct sv_json_token *token)
{
	sv_chrome_add_text(key, token);
	sv_text_add_bytes(key, "", 1);
}

/* Of the event's category and id, and of one more field. `family` keeps kinds of key apart. */
static uint32_t key_of(struct sv_chrome_collector *collector, const struct subject *subject,
		       char family, enum sv_chrome_field field, struct sv_names *keys)
{
	const struct sv_chrome_event *event = subject->event;
	const uint32_t process = event->id_is_local ? process_of(collector, subject) : SV_NONE;
	struct sv_text *key = &collector->key;

	sv_text_clear(key);
	sv_text_add_bytes(key, &family, 1);
	sv_text_add_bytes(key, (const char *)&process, sizeof(process));
	add_key_part(key, sv_chrome_scalar(event, SV_CHROME_CAT));
	add_key_part(key, sv_chrome_scalar(event, field));
	sv_chrome_add_id(key, &event->id);
	return key->failed ? SV_NONE : sv_names_add(keys, key->bytes.items, key->bytes.count);
}

static bool add_flow_point(struct sv_chrome_collector *collector, const struct subject *subject,
			   uint32_t key, enum sv_flow_role role)
{
	return key != SV_NONE &&
	       SV_APPEND(collector->flow_points.list,
			 (struct sv_flow_point){ subject->event->time_ns, subject->event->place,
						 key, subject->name, subject->thread, role });
}

static bool take_flow(struct sv_chrome_collector *collector, const struct subject *subject)
{
	const struct sv_chrome_event *event = subject->event;

	return add_flow_point(
		collector, subject,
		key_of(collector, subject, 's', SV_CHROME_NAME, &collector->flow_points.keys),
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
	struct sv_text *text = &collector->key;

	sv_text_clear(text);
	sv_text_add(text, "b");
	sv_chrome_add_id(text, event->fields[SV_CHROME_BIND_ID]);

	const uint32_t key = text->failed ? SV_NONE
					  : sv_names_add(&collector->flow_points.keys,
							 text->bytes.items, text->bytes.count);

	return (!is_set(event, SV_CHROME_FLOW_IN) ||
		add_flow_point(collector, subject, key, SV_FLOW_IN)) &&
	       (!is_set(event, SV_CHROME_FLOW_OUT) ||
		add_flow_point(collector, subject, key, SV_FLOW_OUT));
}

static bool take_span(struct sv_chrome_collector *collector, const struct subject *subject,
		      struct sv_error *error)
{
	const struct sv_chrome_event *event = subject->event;
	const uint32_t track = sv_chrome_thread_track(&collector->threads, subject->thread, error);
	const bool whole = event->phase == 'X';
	const struct sv_span span = {
		.start_ns = event->time_ns,
		.stop_ns = whole ? sv_chrome_stop(collector->threads.decoder, event) : SV_UNKNOWN,
		.self_ns = whole ? 0 : SV_CHROME_AWAITS_END,
		.place = event->place,
		.name = subject->name,
	};

	if (track == SV_NONE)
		return false;
	collector->last_stop_ns = sv_max(collector->last_stop_ns, span.stop_ns);
	return (SV_APPEND(collector->book.tracks.items[track].spans, span) &&
		(!sv_chrome_scalar(event, SV_CHROME_BIND_ID) ||
		 take_binding(collector, subject))) ||
	       sv_fail_memory(error);
}

static struct sv_chrome_end end_of(const struct sv_chrome_collector *collector,
				   const struct subject *subject)
{
	const struct sv_json_token *args = sv_chrome_field(subject->event, SV_CHROME_ARGS);

	return (struct sv_chrome_end){
		subject->event->time_ns, subject->event->place,
		*sv_names_text(&collector->book.names, subject->name) ? subject->name : SV_NONE,
		args && args->kind == SV_JSON_OBJECT && *sv_json_skip_space(args->text + 1) != '}'
	};
}

static bool add_moment(struct sv_chrome_collector *collector, const struct subject *subject,
		       uint32_t track, struct sv_error *error)
{
	return track != SV_NONE &&
	       (SV_APPEND(collector->book.tracks.items[track].moments,
			  (struct sv_moment){ subject->event->time_ns, subject->event->place,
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
	return add_moment(collector, subject, track, error);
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
		collector->book.tracks.items[track].uncounted = of_steps;
	return track;
}

static bool take_async_edge(struct sv_chrome_collector *collector, const struct subject *subject,
			    struct sv_error *error)
{
	const struct sv_chrome_event *event = subject->event;
	const bool older = event->phase == 'S' || event->phase == 'F';
	struct sv_async_edge edge = {
		end_of(collector, subject),
		key_of(collector, subject, older ? 'S' : 'b', SV_CHROME_SCOPE,
		       &collector->async_keys),
		{ SV_NONE, SV_NONE },
	};

	if (event->phase == 'b' || event->phase == 'S') {
		edge.begun.track = async_track(collector, subject, false, error);
		if (edge.begun.track == SV_NONE)
			return false;

		struct sv_track *track = &collector->book.tracks.items[edge.begun.track];

		edge.begun.span = (uint32_t)track->spans.count;
		if (!SV_APPEND(track->spans, (struct sv_span){ .start_ns = event->time_ns,
							       .stop_ns = SV_UNKNOWN,
							       .place = event->place,
							       .name = subject->name }))
			return sv_fail_memory(error);
	}
	return (edge.key != SV_NONE && SV_APPEND(collector->async_edges, edge)) ||
	       sv_fail_memory(error);
}

/* "name[id] member", without a member that says nothing more. */
static uint32_t counter_track(struct sv_chrome_collector *collector, const struct subject *subject,
			      const struct sv_json_token *member, struct sv_error *error)
{
	const char *name = sv_names_text(&collector->book.names, subject->name);
	struct sv_text *label = &collector->label, *key = &collector->key;

	sv_text_clear(label);
	sv_text_clear(key);
	sv_chrome_add_text(key, member);
	sv_text_add(label, name);
	if (subject->event->id.text) {
		sv_text_add(label, "[");
		sv_chrome_add_id(label, &subject->event->id);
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
		struct sv_reading reading = { subject->event->time_ns, subject->event->place, 0 };

		if (!sv_decimal_to_real(member->value.text, member->value.length, &reading.value))
			continue;

		const uint32_t track = counter_track(collector, subject, &member->key, error);

		if (track == SV_NONE)
			return false;
		if (!SV_APPEND(collector->book.tracks.items[track].readings, reading))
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
		return SV_APPEND(collector->threads.list.items[subject->thread].ends,
				 end_of(collector, subject)) ||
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
		return add_moment(collector, subject, async_track(collector, subject, true, error),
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
		sv_chrome_intern(collector->threads.decoder, &collector->book.names,
				 sv_chrome_scalar(event, SV_CHROME_NAME)),
		sv_chrome_thread_of(&collector->threads, event, error),
	};

	if (subject.thread == SV_NONE)
		return false;
	if (subject.name == SV_NONE ||
	    (collector->chains.rules.count &&
	     !sv_chain_search_add(&collector->chains,
				  (struct sv_chain_link){ event->time_ns, event->place },
				  sv_symbol(subject.name, mark_of(event->phase)))))
		return sv_fail_memory(error);
	return take(collector, &subject, error);
}

void sv_chrome_collector_trim(struct sv_chrome_collector *collector)
{
	sv_chrome_threads_free(&collector->threads);
	free(collector->async_edges.items);
	collector->async_edges = (typeof(collector->async_edges)){ 0 };
	sv_names_free(&collector->async_keys);
	free(collector->flow_points.list.items);
	sv_names_free(&collector->flow_points.keys);
	collector->flow_points = (struct sv_flow_points){ 0 };
	sv_chain_search_free(&collector->chains);
}

void sv_chrome_collector_free(struct sv_chrome_collector *collector)
{
	sv_chrome_collector_trim(collector);
	sv_book_free(&collector->book);
	sv_text_free(&collector->key);
	sv_text_free(&collector->label);
	sv_idmap_free(&collector->end_of_begin);
	free(collector->end_places.items);
}
