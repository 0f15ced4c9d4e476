#include "tests/support/trace_events.h"

#include <stdlib.h>

static SV_ARRAY(struct sv_text) texts;

static void free_texts(void)
{
	while (texts.count)
		sv_text_free(&texts.items[--texts.count]);
	free(texts.items);
}

static const char *keep(struct sv_text text)
{
	if (!texts.count)
		atexit(free_texts);
	REQUIRE(!text.failed && SV_APPEND(texts, text));
	return sv_text_string(&text);
}

const char *quoted(const char *text)
{
	struct sv_text copy = { 0 };

	sv_text_add(&copy, text);
	for (size_t i = 0; i < copy.bytes.count; i++)
		if (copy.bytes.items[i] == '\'')
			copy.bytes.items[i] = '"';
	return keep(copy);
}

struct sv_trace *load_events(const char *text, const struct sv_options *options)
{
	return load_text(quoted(text), options);
}

struct sv_options *with_chain(struct sv_options *options, const char *text)
{
	struct sv_error error;

	options = options ? options : sv_options_new(&error);
	REQUIRE(options && sv_options_set(options, SV_OPTION_CHAIN, text, &error));
	return options;
}

static struct sv_figure in_us(int64_t time_ns, int64_t origin_ns)
{
	return time_ns == SV_UNKNOWN ? (struct sv_figure){ "?" }
				     : sv_exactly_in_unit(origin_ns + time_ns, SV_UNIT_US);
}

const char *spans_of(const struct sv_trace *trace, enum sv_track_kind kind)
{
	const struct sv_track_store *track_store = &trace->run.track_store;
	const int64_t origin_ns = trace->run.registry.info.origin_ns;
	struct sv_text text = { 0 };

	for (size_t index = 0; index < track_store->tracks.count; index++) {
		const struct sv_track *track = &track_store->tracks.items[index];

		for (size_t i = 0; track->kind == kind && i < track->spans.count; i++) {
			const struct sv_span span = sv_track_span(track, i);

			sv_text_format(&text, "%s%s %s-%s",
				       i                  ? " "
				       : text.bytes.count ? " | "
							  : "",
				       sv_names_text(&track_store->names, span.name),
				       in_us(span.start_ns, origin_ns).text,
				       in_us(span.stop_ns, origin_ns).text);
			if (kind == SV_TRACK_THREAD)
				sv_text_format(&text, "/%s@%" PRIu32, in_us(span.self_ns, 0).text,
					       span.depth);
		}
	}
	return keep(text);
}

const char *flows_of(const struct sv_trace *trace)
{
	const struct sv_track_store *track_store = &trace->run.track_store;
	struct sv_text text = { 0 };

	for (size_t i = 0; i < track_store->flows.count; i++)
		sv_text_format(&text, "%s%s>%s", i ? " " : "",
			       sv_names_text(&track_store->names,
					     sv_track_store_span(track_store,
								 track_store->flows.items[i].from)
						     .name),
			       sv_names_text(&track_store->names,
					     sv_track_store_span(track_store,
								 track_store->flows.items[i].to)
						     .name));
	return keep(text);
}

const char *tracks_of(const struct sv_trace *trace)
{
	const struct sv_track_store *track_store = &trace->run.track_store;
	struct sv_text text = { 0 };

	for (size_t i = 0; i < track_store->tracks.count; i++) {
		const struct sv_track *track = &track_store->tracks.items[i];

		sv_text_format(&text, "%s%s/%s", i ? ", " : "",
			       track->group == SV_NONE
				       ? ""
				       : sv_heading_label(&track_store->groups.items[track->group]),
			       sv_heading_label(&track->heading));
	}
	return keep(text);
}

const char *random_events(struct random *random, size_t count)
{
	static const char *const threads[] = {
		"'pid':1,'tid':1",   "'pid':1,'tid':0",          "'pid':'GPU','tid':'stream 7'",
		"'pid':-1,'tid':-1", "'pid':2,'tid':4294967297", "'pid':2,'tid':1",
	};
	static const char *const names[] = { "a", "b", "c", "=\\u001b[2J\\\"<\xff" };
	static const char *const args[] = { "{'n':1,'m':NaN}", "{}", "[1]", "{'m':'\\q'}" };
	struct sv_text text = { 0 };

	sv_text_add(&text, "{'other':{'x':'}]'},'traceEvents':[");
	for (size_t i = 0; i < count; i++)
		sv_text_format(&text,
			       "%s{'ph':'%c','name':'%s',%s,'ts':%" PRIu32
			       ".5,'dur':%d,'id':%" PRIu32 ",'s':'%c','bp':'%c','args':%s}",
			       i ? ",\n" : "", "XXXXXBBEEbenSFTiCsstfM"[random_below(random, 22)],
			       RANDOM_PICK(random, names), RANDOM_PICK(random, threads),
			       random_below(random, 60), (int)random_between(random, -1, 30),
			       random_below(random, 2), "tpg"[random_below(random, 3)],
			       "ex"[random_below(random, 2)], RANDOM_PICK(random, args));
	sv_text_add(&text, "],'last':[1]}");
	return quoted(keep(text));
}
