#include "export/chrome/events.h"

#include <inttypes.h>
#include <math.h>

int32_t sv_chrome_fresh_id(struct sv_chrome_writer *writer)
{
	do
		writer->last_fresh_id++;
	while (sv_idmap_find(&writer->taken_ids, writer->last_fresh_id) != SV_NONE);
	return writer->last_fresh_id;
}

static void add_member(struct sv_chrome_writer *writer, const char *key, const char *json)
{
	sv_text_add(&writer->text, ",\"");
	sv_text_add(&writer->text, key);
	sv_text_add(&writer->text, "\":");
	sv_text_add(&writer->text, json);
}

void sv_chrome_add_string(struct sv_chrome_writer *writer, const char *key, const char *value)
{
	add_member(writer, key, "");
	sv_text_add_json(&writer->text, value);
}

void sv_chrome_begin(struct sv_chrome_writer *writer, char phase, const char *name,
		     struct sv_exported_thread thread, int64_t time_ns)
{
	sv_text_add(&writer->text, writer->events++ ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
	sv_text_add(&writer->text, (const char[]){ phase, '"', '\0' });
	sv_chrome_add_string(writer, "name", name);
	add_member(writer, "pid", sv_plain_integer(thread.pid).text);
	add_member(writer, "tid", sv_plain_integer(thread.tid).text);
	if (thread.own_pid)
		sv_chrome_add_string(writer, "sv_pid", thread.own_pid);
	if (thread.own_tid)
		sv_chrome_add_string(writer, "sv_tid", thread.own_tid);
	if (time_ns == SV_UNKNOWN)
		return;
	writer->earliest_ns = sv_min(writer->earliest_ns, time_ns);
	writer->latest_ns = sv_max(writer->latest_ns, time_ns);
	writer->begun_ns = time_ns;
	add_member(writer, "ts", sv_exactly_in_unit(time_ns + writer->origin_ns, SV_UNIT_US).text);
}

void sv_chrome_add_length(struct sv_chrome_writer *writer, int64_t length_ns)
{
	writer->latest_ns = sv_max(writer->latest_ns, writer->begun_ns + length_ns);
	add_member(writer, "dur", sv_exactly_in_unit(length_ns, SV_UNIT_US).text);
}

void sv_chrome_add_link(struct sv_chrome_writer *writer, uint64_t link)
{
	add_member(writer, "id", sv_plain_integer((int64_t)link).text);
}

void sv_chrome_end(struct sv_chrome_writer *writer)
{
	sv_text_add(&writer->text, "}");
	if (writer->text.failed)
		return;
	fwrite(writer->text.bytes.items, 1, writer->text.bytes.count, writer->out);
	sv_text_clear(&writer->text);
}

void sv_chrome_put_counter(struct sv_chrome_writer *writer, const char *name,
			   struct sv_exported_thread thread, int64_t time_ns, double value)
{
	if (!isfinite(value))
		return;
	sv_chrome_begin(writer, 'C', name, thread, time_ns);
	sv_text_format(&writer->text, ",\"args\":{\"value\":%s}", sv_shortest_real(value).text);
	sv_chrome_end(writer);
}

void sv_chrome_put_heading(struct sv_chrome_writer *writer, const char *what,
			   struct sv_exported_thread thread, const char *name, int64_t order)
{
	char key[32];

	if (name) {
		snprintf(key, sizeof(key), "%s_name", what);
		sv_chrome_begin(writer, 'M', key, thread, SV_UNKNOWN);
		sv_text_add(&writer->text, ",\"args\":{\"name\":");
		sv_text_add_json(&writer->text, name);
		sv_text_add(&writer->text, "}");
		sv_chrome_end(writer);
	}
	if (order) {
		snprintf(key, sizeof(key), "%s_sort_index", what);
		sv_chrome_begin(writer, 'M', key, thread, SV_UNKNOWN);
		sv_text_format(&writer->text, ",\"args\":{\"sort_index\":%" PRId64 "}", order);
		sv_chrome_end(writer);
	}
}

struct sv_exported_thread sv_chrome_put_process(struct sv_chrome_writer *writer, const char *name)
{
	const int32_t id = sv_chrome_fresh_id(writer);
	const struct sv_exported_thread thread = { .pid = id, .tid = id };

	sv_chrome_put_heading(writer, "process", thread, name, 0);
	return thread;
}

struct sv_exported_thread sv_chrome_put_thread(struct sv_chrome_writer *writer,
					       struct sv_exported_thread process, const char *name)
{
	const struct sv_exported_thread thread = { process.pid, sv_chrome_fresh_id(writer),
						   process.own_pid, NULL };

	sv_chrome_put_heading(writer, "thread", thread, name, 0);
	return thread;
}
