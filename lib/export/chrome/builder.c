/* Builds a trace in memory, finds chains in it, and writes it as Trace Event JSON. */
#include "base/output_file.h"
#include "base/units.h"
#include "formats/chrome/pattern.h"
#include "model/record.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct event {
	int64_t time_ns;
	struct sv_thread thread;
	char phase;
};

struct sv_builder {
	SV_ARRAY(struct event) events;
	SV_ARRAY(uint32_t) symbols; /* of each event */
	struct sv_names names;
	struct sv_text json; /* each object, with a comma and a newline before it */
};

struct sv_chains {
	SV_ARRAY(struct sv_chain) list;
};

/* How much a builder held before a call. */
struct extent {
	size_t events, bytes;
};

struct sv_builder *sv_builder_new(struct sv_error *error)
{
	return sv_allocate(sizeof(struct sv_builder), error);
}

void sv_builder_free(struct sv_builder *builder)
{
	if (!builder)
		return;
	free(builder->events.items);
	free(builder->symbols.items);
	sv_names_free(&builder->names);
	sv_text_free(&builder->json);
	free(builder);
}

static bool check_subject(struct sv_thread thread, const char *name, struct sv_error *error)
{
	if (!name || !*name)
		return sv_fail(error, SV_ERROR_ARGUMENT, "a name may not be empty");
	return (thread.pid >= 0 && thread.tid >= 0) ||
	       sv_fail(error, SV_ERROR_ARGUMENT, "the pid and tid of '%s' may not be negative",
		       name);
}

static bool is_time(int64_t time_ns)
{
	return time_ns > -SV_TIME_LIMIT_NS && time_ns < SV_TIME_LIMIT_NS;
}

static bool check_event(struct sv_thread thread, int64_t time_ns, const char *name,
			struct sv_error *error)
{
	return check_subject(thread, name, error) &&
	       (is_time(time_ns) ||
		sv_fail(error, SV_ERROR_ARGUMENT,
			"the time of '%s' is unknown, or beyond 146 years", name));
}

static struct extent extent_of(const struct sv_builder *builder)
{
	return (struct extent){ builder->events.count, builder->json.bytes.count };
}

/* Takes back all since `before` if memory ran out. */
static bool commit(struct sv_builder *builder, struct extent before, struct sv_error *error)
{
	if (!builder->json.failed)
		return true;
	builder->events.count = builder->symbols.count = before.events;
	builder->json.bytes.count = before.bytes;
	builder->json.failed = false;
	return sv_fail_memory(error);
}

static void open_object(struct sv_text *json, char phase, struct sv_thread thread, const char *name)
{
	sv_text_format(json,
		       ",\n{\"ph\":\"%c\",\"pid\":%" PRId32 ",\"tid\":%" PRId32 ",\"name\":", phase,
		       thread.pid, thread.tid);
	sv_text_add_json(json, name);
}

/* `members` is more of its JSON, with a comma first. */
static void add_event(struct sv_builder *builder, struct event event, const char *name,
		      const char *members, const struct sv_record *args)
{
	const uint32_t index = sv_names_add(&builder->names, name, strlen(name));
	const enum sv_event_mark mark = event.phase == 'B'   ? SV_EVENT_BEGIN
					: event.phase == 'E' ? SV_EVENT_END
							     : SV_EVENT_OTHER;
	struct sv_text *json = &builder->json;

	json->failed |= index == SV_NONE || (args && args->text.failed) ||
			!SV_APPEND(builder->events, event) ||
			!SV_APPEND(builder->symbols, sv_symbol(index, mark));
	open_object(json, event.phase, event.thread, name);
	sv_text_format(json, ",\"ts\":%s%s", sv_exactly_in_unit(event.time_ns, SV_UNIT_US).text,
		       members);
	if (args && !json->failed && sv_record_field_count(args)) {
		sv_text_add(json, ",\"args\":");
		sv_record_add_json(json, args, ",");
	}
	sv_text_add(json, "}");
}

static bool add_checked(struct sv_builder *builder, struct event event, const char *name,
			const char *members, const struct sv_record *args, struct sv_error *error)
{
	const struct extent before = extent_of(builder);

	if (!check_event(event.thread, event.time_ns, name, error))
		return false;
	add_event(builder, event, name, members, args);
	return commit(builder, before, error);
}

bool sv_builder_begin(struct sv_builder *builder, struct sv_thread thread, int64_t time_ns,
		      const char *name, const struct sv_record *args, struct sv_error *error)
{
	return add_checked(builder, (struct event){ time_ns, thread, 'B' }, name, "", args, error);
}

bool sv_builder_end(struct sv_builder *builder, struct sv_thread thread, int64_t time_ns,
		    const char *name, const struct sv_record *args, struct sv_error *error)
{
	return add_checked(builder, (struct event){ time_ns, thread, 'E' }, name, "", args, error);
}

bool sv_builder_instant(struct sv_builder *builder, struct sv_thread thread, int64_t time_ns,
			const char *name, enum sv_instant_scope scope, const struct sv_record *args,
			struct sv_error *error)
{
	static const char *const scopes[] = { ",\"s\":\"t\"", ",\"s\":\"p\"", ",\"s\":\"g\"" };

	if ((size_t)scope >= SV_COUNT(scopes))
		return sv_fail(error, SV_ERROR_ARGUMENT, "there is no scope %d", (int)scope);
	return add_checked(builder, (struct event){ time_ns, thread, 'i' }, name, scopes[scope],
			   args, error);
}

bool sv_builder_counter(struct sv_builder *builder, struct sv_thread thread, int64_t time_ns,
			const char *name, double value, struct sv_error *error)
{
	char members[80];

	if (!isfinite(value))
		return sv_fail(error, SV_ERROR_ARGUMENT, "a counter's value must be finite");
	snprintf(members, sizeof(members), ",\"args\":{\"value\":%s}",
		 sv_shortest_real(value).text);
	return add_checked(builder, (struct event){ time_ns, thread, 'C' }, name, members, NULL,
			   error);
}

static bool check_begin(const struct sv_builder *builder, size_t number, struct sv_error *error)
{
	return (number < builder->events.count && builder->events.items[number].phase == 'B') ||
	       sv_fail(error, SV_ERROR_ARGUMENT, "event %zu is not the begin of a span", number);
}

bool sv_builder_flow(struct sv_builder *builder, const char *name, size_t from, size_t to,
		     struct sv_error *error)
{
	const struct extent before = extent_of(builder);
	char members[80];

	if (!check_begin(builder, from, error) || !check_begin(builder, to, error))
		return false;

	struct event start = builder->events.items[from], finish = builder->events.items[to];

	if (!check_subject(start.thread, name, error))
		return false;
	if (finish.time_ns < start.time_ns)
		return sv_fail(error, SV_ERROR_ARGUMENT, "the flow '%s' would go back in time",
			       name);
	start.phase = 's';
	finish.phase = 'f';
	snprintf(members, sizeof(members), ",\"cat\":\"flow\",\"id\":%zu,\"bp\":\"e\"",
		 before.events);
	add_event(builder, start, name, members, NULL);
	add_event(builder, finish, name, members, NULL);
	return commit(builder, before, error);
}

static bool add_name(struct sv_builder *builder, const char *what, struct sv_thread thread,
		     const char *name, struct sv_error *error)
{
	const struct extent before = extent_of(builder);

	if (!check_subject(thread, name, error))
		return false;
	open_object(&builder->json, 'M', thread, what);
	sv_text_add(&builder->json, ",\"args\":{\"name\":");
	sv_text_add_json(&builder->json, name);
	sv_text_add(&builder->json, "}}");
	return commit(builder, before, error);
}

bool sv_builder_name_process(struct sv_builder *builder, int32_t pid, const char *name,
			     struct sv_error *error)
{
	return add_name(builder, "process_name", (struct sv_thread){ pid, pid }, name, error);
}

bool sv_builder_name_thread(struct sv_builder *builder, struct sv_thread thread, const char *name,
			    struct sv_error *error)
{
	return add_name(builder, "thread_name", thread, name, error);
}

size_t sv_builder_count(const struct sv_builder *builder)
{
	return builder->events.count;
}

bool sv_builder_event(const struct sv_builder *builder, size_t number, struct sv_built_event *event)
{
	if (number >= builder->events.count)
		return false;

	const struct event *own = &builder->events.items[number];

	*event = (struct sv_built_event){
		sv_names_text(&builder->names, builder->symbols.items[number] / SV_EVENT_MARKS),
		own->phase, own->thread, own->time_ns
	};
	return true;
}

bool sv_builder_write(const struct sv_builder *builder, const char *path, struct sv_error *error)
{
	const size_t length = builder->json.bytes.count;
	struct sv_output_file file;

	if (!sv_output_open(&file, path, error))
		return false;
	fputs("{\"traceEvents\":[", file.stream);
	if (length)
		fwrite(builder->json.bytes.items + 1, length - 1, 1, file.stream);
	fputs("\n]}\n", file.stream);
	return sv_output_close(&file, true, error);
}

static struct sv_chains *chains_from(const struct sv_builder *builder,
				     const struct sv_matches *matches, struct sv_error *error)
{
	struct sv_chains *chains = calloc(1, sizeof(*chains));

	if (!chains || !SV_EXTEND(chains->list, matches->list.count)) {
		free(chains);
		sv_fail_memory(error);
		return NULL;
	}
	for (size_t i = 0; i < matches->list.count; i++) {
		const struct sv_match_range match = matches->list.items[i];
		const int64_t first_ns = builder->events.items[match.first].time_ns,
			      last_ns = builder->events.items[match.last].time_ns;

		chains->list.items[i] =
			(struct sv_chain){ match.first, match.last, sv_min(first_ns, last_ns),
					   llabs(last_ns - first_ns) };
	}
	return chains;
}

struct sv_chains *sv_chains_of_builder(const struct sv_builder *builder, const char *pattern,
				       bool skip_any, struct sv_error *error)
{
	struct sv_pattern parsed = { 0 };
	struct sv_matches matches = { 0 };
	const bool found =
		sv_pattern_parse(&parsed, pattern ? pattern : "", error) &&
		(sv_pattern_match(&parsed, skip_any, &builder->names, builder->symbols.items,
				  builder->symbols.count, &matches) ||
		 sv_fail_memory(error));
	struct sv_chains *chains = found ? chains_from(builder, &matches, error) : NULL;

	sv_pattern_free(&parsed);
	free(matches.list.items);
	return chains;
}

const struct sv_chain *sv_chains_at(const struct sv_chains *chains, size_t index)
{
	return index < chains->list.count ? &chains->list.items[index] : NULL;
}

void sv_chains_free(struct sv_chains *chains)
{
	if (chains)
		free(chains->list.items);
	free(chains);
}

bool sv_builder_add_chain(struct sv_builder *builder, struct sv_thread thread,
			  const struct sv_chain *chain, const char *name, struct sv_error *error)
{
	const struct extent before = extent_of(builder);
	int64_t stop_ns;

	if (chain->duration_ns < 0 ||
	    __builtin_add_overflow(chain->start_ns, chain->duration_ns, &stop_ns))
		stop_ns = SV_UNKNOWN;
	if (!check_event(thread, chain->start_ns, name, error) ||
	    !check_event(thread, stop_ns, name, error))
		return false;
	add_event(builder, (struct event){ chain->start_ns, thread, 'B' }, name, "", NULL);
	add_event(builder, (struct event){ stop_ns, thread, 'E' }, name, "", NULL);
	return commit(builder, before, error);
}
