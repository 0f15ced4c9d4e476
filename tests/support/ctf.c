#include "tests/support/ctf.h"

#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
	PACKET_HEAD_SIZE = 84,
	LONGEST_EVENT = 256,
	FIRST_ID = 0x10, /* Zephyr's thread_switched_out, which thread_switched_in follows */
};

static const char *const zephyr_types[] = {
	"thread_switched_out thread_id:u name:z", "thread_switched_in thread_id:u name:z",
	"thread_ready thread_id:u name:z",        "thread_pending thread_id:u name:z",
	"thread_abort thread_id:u name:z",        "thread_sched_ready thread_id:u name:z",
	"thread_sched_pend thread_id:u name:z",
};

static bool has_packets(const struct ctf *ctf)
{
	return ctf->tracer < CTF_ZEPHYR;
}

static void put(struct sv_text *text, int64_t number, size_t size)
{
	const uint64_t bytes = htole64((uint64_t)number);

	sv_text_add_bytes(text, (const char *)&bytes, size);
}

static void put_padded(struct sv_text *text, const char *string, size_t size)
{
	char padded[32] = "";

	snprintf(padded, size, "%s", string);
	sv_text_add_bytes(text, padded, size);
}

static FILE *create(const struct ctf *ctf, const char *name)
{
	char path[2 * sizeof(ctf->folder.text)];

	snprintf(path, sizeof(path), "%s/%s", ctf->folder.text, name);
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0700);
	}

	FILE *file = fopen(path, "w");

	REQUIRE(file);
	return file;
}

static void write_out(struct ctf *ctf, int cpu, struct sv_text *text)
{
	struct ctf_stream *stream = &ctf->streams[cpu];
	char name[32];

	snprintf(name, sizeof(name), "channel0_%d", cpu);
	if (!stream->file)
		stream->file = create(ctf, name);
	REQUIRE(!text->failed && fwrite(sv_text_string(text), 1, text->bytes.count, stream->file) ==
					 text->bytes.count);
	ctf->bytes += (int64_t)text->bytes.count;
	sv_text_clear(text);
}

void ctf_end_packet(struct ctf *ctf, int cpu, int64_t discarded)
{
	struct ctf_stream *stream = &ctf->streams[cpu];
	const int64_t bits = 8 * (PACKET_HEAD_SIZE + (int64_t)stream->packet.bytes.count);
	const int64_t context[] = { cpu,
				    stream->begin_ns,
				    stream->last_ns,
				    bits,
				    bits,
				    stream->number++,
				    stream->discarded += discarded };
	struct sv_text head = { 0 };

	if (has_packets(ctf)) {
		put(&head, 0xc1fc1fc1, 4);
		sv_text_add(&head,
			    "\x11\x11\x11\x11\x11\x11\x11\x11\x11\x11\x11\x11\x11\x11\x11\x11");
		put(&head, 0, 4);
		for (size_t i = 0; i < SV_COUNT(context); i++)
			put(&head, context[i], 8);
		put(&head, cpu, 4);
		write_out(ctf, cpu, &head);
	}
	write_out(ctf, cpu, &stream->packet);
	stream->begin_ns = stream->last_ns;
	sv_text_free(&head);
}

static int64_t id_of(struct ctf *ctf, const char *type)
{
	for (size_t i = 0; !has_packets(ctf) && ctf->types.count < 2; i++)
		REQUIRE(SV_APPEND(ctf->types, zephyr_types[i]));
	for (size_t i = 0; i < ctf->types.count; i++)
		if (strcmp(ctf->types.items[i], type) == 0)
			return FIRST_ID + (int64_t)i;
	REQUIRE(SV_APPEND(ctf->types, type));
	return FIRST_ID + (int64_t)ctf->types.count - 1;
}

void ctf_declare(struct ctf *ctf, const char *type)
{
	id_of(ctf, type);
}

/* LTTng's large header has the stamp's low bits, unless those have wrapped unseen. */
static void put_header(const struct ctf *ctf, struct ctf_stream *stream, int64_t id,
		       int64_t time_ns)
{
	const bool is_long = time_ns < stream->last_ns || time_ns - stream->last_ns > UINT32_MAX;

	if (!has_packets(ctf)) {
		put(&stream->packet, time_ns, 4);
		put(&stream->packet, id, ctf->tracer == CTF_ZEPHYR ? 1 : 2);
		return;
	}
	if (is_long)
		put(&stream->packet, UINT16_MAX, 2);
	put(&stream->packet, id, is_long ? 4 : 2);
	put(&stream->packet, time_ns, is_long ? 8 : 4);
	if (ctf->tracer == CTF_PROGRAMS) {
		put(&stream->packet, ctf->pid, 4);
		put(&stream->packet, ctf->tid, 4);
		put_padded(&stream->packet, "node", 16);
	}
}

static void put_field(struct sv_text *packet, char letter, va_list *arguments)
{
	if (strchr("iua", letter)) {
		put(packet, va_arg(*arguments, int), letter == 'a' ? 3 : 4);
	} else if (strchr("lx", letter)) {
		put(packet, va_arg(*arguments, int64_t), 8);
	} else if (letter == 'd') {
		const union {
			double real;
			int64_t bits;
		} value = { va_arg(*arguments, double) };

		put(packet, value.bits, 8);
	} else {
		const char *string = va_arg(*arguments, const char *);

		if (letter == 's')
			sv_text_add_bytes(packet, string, strlen(string) + 1);
		else
			put_padded(packet, string, letter == 'c' ? 16 : 20);
	}
}

void ctf_event(struct ctf *ctf, int cpu, int64_t time_ns, const char *type, ...)
{
	struct ctf_stream *stream = &ctf->streams[cpu];
	va_list arguments;

	if (stream->packet.bytes.count + LONGEST_EVENT >
	    (ctf->packet_size ? ctf->packet_size : 4096))
		ctf_end_packet(ctf, cpu, 0);
	if (ctf->starts_late && !stream->last_ns)
		stream->begin_ns = stream->last_ns = time_ns;
	put_header(ctf, stream, id_of(ctf, type), time_ns);
	stream->last_ns = time_ns;
	va_start(arguments, type);
	for (const char *at = type; (at = strchr(at, ' ')); at++)
		put_field(&stream->packet, strchr(at, ':')[1], &arguments);
	va_end(arguments);
}

static void write_type(FILE *file, const char *type, size_t id)
{
	static const char letters[] = "iulxsczda";
	static const char *const declarations[][2] = {
		{ "int32_t", "" },    { "uint32_t", "" }, { "int64_t", "" },
		{ "hex_t", "" },      { "string", "" },   { "char_t", "[16]" },
		{ "char_t", "[20]" }, { "real_t", "" },   { "uint8_t", "[3]" },
	};

	fprintf(file, "event { name = \"%.*s\"; id = %zu; fields := struct {",
		(int)strcspn(type, " "), type, id);
	for (const char *at = type; (at = strchr(at, ' ')); at++) {
		const int length = (int)strcspn(at + 1, ":");
		const char *const *words = declarations[strchr(letters, at[length + 2]) - letters];

		fprintf(file, " %s _%.*s%s;", words[0], length, at + 1, words[1]);
	}
	fputs(" }; };\n", file);
}

static void write_lttng_blocks(const struct ctf *ctf, FILE *file)
{
	fprintf(file,
		"trace { major = 1; minor = 8; byte_order = le; uuid = \"11111111-1111-1111-1111-111111111111\";\n"
		"  packet.header := struct { uint32_t magic; uint8_t uuid[16]; uint32_t stream_id; uint64_t stream_instance_id; }; };\n"
		"env { tracer_name = \"%s\"; tracer_major = 2; tracer_minor = 13; tracer_patchlevel = 9; };\n"
		"clock { name = \"monotonic\"; freq = 1000000000; offset = %" PRId64 "; };\n"
		"typealias integer { size = 32; align = 8; map = clock.monotonic.value; } := short_t;\n"
		"typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := stamp_t;\n"
		"stream { id = 0;\n"
		"  packet.context := struct { stamp_t timestamp_begin; stamp_t timestamp_end; uint64_t content_size;\n"
		"    uint64_t packet_size; uint64_t packet_seq_num; uint64_t events_discarded; uint32_t cpu_id; };\n"
		"  event.header := struct { enum : uint16_t { compact = 0 ... 65534, extended = 65535 } id;\n"
		"    variant <id> { struct { short_t timestamp; } compact; struct { uint32_t id; stamp_t timestamp; } extended; } v; };\n"
		"  %s };\n",
		ctf->tracer == CTF_KERNEL ? "lttng-modules" : "lttng-ust",
		CTF_EPOCH_NS + ctf->clock_error_ns,
		ctf->tracer == CTF_KERNEL
			? ""
			: "event.context := struct { int32_t _vpid; int32_t _vtid; char_t _procname[16]; };");
}

struct path ctf_finish(struct ctf *ctf)
{
	FILE *file = create(ctf, "metadata");

	fputs("/* CTF 1.8 */\n"
	      "typealias integer { size = 8; align = 8; encoding = UTF8; } := char_t;\n"
	      "typealias integer { size = 64; align = 8; base = 16; } := hex_t;\n"
	      "typealias floating_point { exp_dig = 11; mant_dig = 53; align = 8; } := real_t;\n",
	      file);
	for (int bits = 8; bits <= 64; bits *= 2)
		fprintf(file,
			"typealias integer { size = %d; align = 8; signed = true; } := int%d_t;\n"
			"typealias integer { size = %d; align = 8; } := uint%d_t;\n",
			bits, bits, bits, bits);
	if (has_packets(ctf))
		write_lttng_blocks(ctf, file);
	else
		fprintf(file,
			"trace { major = 1; minor = 8; byte_order = le; };\n"
			"stream { event.header := struct { uint32_t timestamp; uint%d_t id; }; };\n",
			ctf->tracer == CTF_ZEPHYR ? 8 : 16);
	for (size_t i = 0; i < ctf->types.count; i++)
		write_type(file, ctf->types.items[i], FIRST_ID + i);
	REQUIRE(fclose(file) == 0);
	for (int cpu = 0; cpu < CTF_MOST_CPUS; cpu++) {
		if (ctf->streams[cpu].packet.bytes.count)
			ctf_end_packet(ctf, cpu, 0);
		REQUIRE(!ctf->streams[cpu].file || fclose(ctf->streams[cpu].file) == 0);
		sv_text_free(&ctf->streams[cpu].packet);
	}
	free(ctf->types.items);
	return ctf->folder;
}

void ctf_switch(struct ctf *ctf, int cpu, int64_t time_ns, struct ctf_thread from, int64_t state,
		struct ctf_thread to)
{
	ctf_event(
		ctf, cpu, time_ns,
		"sched_switch prev_comm:c prev_tid:i prev_prio:i prev_state:l next_comm:c next_tid:i next_prio:i",
		from.name, from.id, from.priority - 100, state, to.name, to.id, to.priority - 100);
}

void ctf_wake(struct ctf *ctf, int cpu, int64_t time_ns, struct ctf_thread thread)
{
	ctf_event(ctf, cpu, time_ns, "sched_waking comm:c tid:i prio:i target_cpu:i", thread.name,
		  thread.id, thread.priority - 100, cpu);
	ctf_event(ctf, cpu, time_ns, "sched_wakeup comm:c tid:i prio:i target_cpu:i", thread.name,
		  thread.id, thread.priority - 100, cpu);
}

void ros2_make_timer(struct ctf *ctf, int64_t time_ns, const char *node, int64_t number,
		     int64_t period_ns)
{
	const int64_t timer = 0x2000 + number, handle = 0x1000 + *node;

	ctf_event(ctf, 0, time_ns, "ros2:rcl_node_init node_handle:x node_name:s namespace:s",
		  handle, node, "/");
	ctf_event(ctf, 0, time_ns, "ros2:rcl_timer_init timer_handle:x period:l", timer, period_ns);
	ctf_event(ctf, 0, time_ns, "ros2:rclcpp_timer_callback_added timer_handle:x callback:x",
		  timer, number);
	ctf_event(ctf, 0, time_ns, "ros2:rclcpp_timer_link_node timer_handle:x node_handle:x",
		  timer, handle);
}

void ros2_call(struct ctf *ctf, int cpu, int64_t number, int64_t start_ns, int64_t stop_ns)
{
	if (start_ns != SV_UNKNOWN)
		ctf_event(ctf, cpu, start_ns, "ros2:callback_start callback:x", number);
	if (stop_ns != SV_UNKNOWN)
		ctf_event(ctf, cpu, stop_ns, "ros2:callback_end callback:x", number);
}

void zephyr_event(struct ctf *ctf, int64_t time_ns, const char *name, struct ctf_thread thread)
{
	size_t type = 0;

	while (strncmp(zephyr_types[type], name, strlen(name)) != 0)
		REQUIRE(++type < SV_COUNT(zephyr_types));
	ctf_event(ctf, 0, time_ns, zephyr_types[type], thread.id, thread.name);
}
