#include "formats/ctf/decoder/sources.h"

#include "base/portable.h"
#include "formats/ctf/decoder/guard.h"
#include "formats/ctf/decoder/output.h"

#include <stdio.h>
#include <stdlib.h>

enum {
	PACKET_START_SIZE = 20 /* its magic number and its trace's UUID */
};

static const bt_component_class_source *find_file_source(void)
{
	static const bt_plugin *plugin;

	if (!plugin && bt_plugin_find("ctf", BT_FALSE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE,
				      &plugin) != BT_PLUGIN_FIND_STATUS_OK)
		fail(SV_ERROR_SYSTEM, "libbabeltrace2 lacks its plugin 'ctf'; install that");
	return bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs");
}

/* CTF 2 needs version 1 of the library's message protocol, which came with library 2.1. */
static uint64_t choose_protocol(const struct staging *staging)
{
	for (size_t i = 0; i < staging->parts.list.count; i++) {
		if (staging->parts.list.items[i].metadata != SV_CTF_METADATA_2)
			continue;
		if (bt_get_maximal_mip_version() < 1)
			fail(SV_ERROR_INPUT,
			     "this trace is CTF 2, which needs libbabeltrace2 2.1 or later, and %u.%u.%u is installed; upgrade that, or record with: lttng create --trace-format=ctf-1.8",
			     bt_version_get_major(), bt_version_get_minor(),
			     bt_version_get_patch());
		return 1;
	}
	return 0;
}

struct staged_file *find_named_file(const struct staging *staging, const char *text)
{
	const char *end = text ? strstr(text, ".stream") : NULL;

	if (!end)
		return NULL;
	while (end > text && end[-1] != '/')
		end--;

	const unsigned long index = strtoul(end, NULL, 10);

	return index < staging->streams.count ? &staging->streams.items[index] : NULL;
}

/* The stream that made the library refuse a part. If it was none, the metadata is at fault. */
static struct staged_file *take_refused_file(const struct staging *staging, size_t part)
{
	const bt_error *error = bt_current_thread_take_error();
	struct staged_file *file = NULL;

	for (uint64_t i = 0; error && !file && i < bt_error_get_cause_count(error); i++)
		file = find_named_file(staging, bt_error_cause_get_message(
							bt_error_borrow_cause_by_index(error, i)));
	if (!file)
		fail(SV_ERROR_INPUT,
		     "its metadata is damaged, or is not that of its streams; for details, run: babeltrace2 %s",
		     staging->parts.list.items[part].folder);
	bt_error_release(error);
	return file;
}

static bool has_streams(const struct staging *staging, size_t part)
{
	for (size_t i = 0; i < staging->streams.count; i++)
		if (staging->streams.items[i].part == part && staging->streams.items[i].whole_size)
			return true;
	return false;
}

/* Returns the stream that the library refuses, or NULL. */
static struct staged_file *try_part(struct sources *sources, const struct staging *staging,
				    size_t part)
{
	bt_value *parameters = bt_value_map_create(), *inputs;
	const bt_component_source *source;
	char name[32];

	if (!has_streams(staging, part))
		return NULL;
	need_memory(parameters &&
		    !bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs) &&
		    !bt_value_array_append_string_element(inputs, staging->folders.items[part]));
	snprintf(name, sizeof(name), "%zu", part);
	note_progress();
	if (bt_graph_add_source_component(sources->graph, find_file_source(), name, parameters,
					  BT_LOGGING_LEVEL_NONE, &source))
		return take_refused_file(staging, part);
	for (uint64_t i = 0; i < bt_component_source_get_output_port_count(source); i++)
		need_memory(SV_APPEND(
			sources->ports,
			bt_component_source_borrow_output_port_by_index_const(source, i)));
	bt_value_put_ref(parameters);
	return NULL;
}

/* A graph that has refused something cannot be used again. */
static void renew_graph(struct sources *sources, const struct staging *staging)
{
	bt_graph_put_ref(sources->graph);
	sources->graph = bt_graph_create(choose_protocol(staging));
	sources->ports.count = 0;
	need_memory(sources->graph != NULL);
}

/* Packets are found by their first bytes, which are the same in all, and the library is asked
 * about each candidate. */
static void cut_back(struct sources *sources, const struct staging *staging,
		     struct staged_file *file)
{
	const char *const bytes = map_file(file), *const end = bytes + file->whole_size;
	SV_ARRAY(int64_t) starts = { 0 };

	for (const char *at = bytes; at && end - at >= PACKET_START_SIZE;
	     at = memmem(at + 1, (size_t)(end - at - 1), bytes, PACKET_START_SIZE))
		need_memory(SV_APPEND(starts, at - bytes));
	/* The cut may be within those first bytes. */
	for (const char *at = end - sv_min(file->whole_size, PACKET_START_SIZE - 1); at < end; at++)
		if (at == bytes || memcmp(at, bytes, (size_t)(end - at)) == 0)
			need_memory(SV_APPEND(starts, at - bytes));

	size_t taken = 0, refused = starts.count;

	/* Mostly it is the last packet that is not whole. */
	for (size_t tried = refused - 1; refused - taken > 1; tried = (taken + refused) / 2) {
		stage_range(file, 0, starts.items[tried]);
		renew_graph(sources, staging);
		*(try_part(sources, staging, file->part) == file ? &refused : &taken) = tried;
	}
	file->problem = taken + 1 == starts.count ? "cut short" : "damaged";
	file->whole_size = taken < starts.count ? starts.items[taken] : 0;
	stage_range(file, 0, file->whole_size);
	free(starts.items);
}

struct sources open_sources(struct staging *staging)
{
	struct sources sources = { 0 };

	renew_graph(&sources, staging);
	for (size_t part = 0; part < staging->parts.list.count;) {
		struct staged_file *refused = try_part(&sources, staging, part++);

		if (!refused)
			continue;
		if (!refused->whole_size)
			fail(SV_ERROR_INPUT, "libbabeltrace2 refuses %s", refused->name);
		cut_back(&sources, staging, refused);
		renew_graph(&sources, staging);
		part = 0;
	}
	return sources;
}
