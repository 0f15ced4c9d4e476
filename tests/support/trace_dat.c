#include "tests/support/trace_dat.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum {
	MOST_FIELDS = 8,
	COMMON_SIZE = 8,
	DELTA_BITS = 27,
	PAGES_A_CHUNK = 2,
};

static const struct format {
	const char *name;
	const char *fields[MOST_FIELDS]; /* their declarations */
} formats[] = {
	{ "sched_switch",
	  { "char prev_comm[16]", "int prev_pid", "int prev_prio", "long prev_state",
	    "char next_comm[16]", "int next_pid", "int next_prio" } },
	{ "sched_waking", { "char comm[16]", "int pid", "int prio", "int target_cpu" } },
	{ "sched_wakeup",
	  { "__data_loc char[] comm", "int pid", "int prio", "int success", "int target_cpu" } },
	{ "sched_wakeup_new",
	  { "__rel_loc char[] comm", "int pid", "int prio", "int target_cpu" } },
	{ "sched_process_exit", { "char comm[16]", "int pid", "int prio" } },
	{ "sched_migrate_task", { "char comm[16]", "int pid", "int dest_cpu" } },
	{ "sched_pi_setprio", { "char comm[16]", "int pid", "int oldprio", "int newprio" } },
	{ "task_rename", { "int pid", "char oldcomm[16]", "char newcomm[16]" } },
	{ "cpu_idle", { "u32 state", "u32 cpu_id" } },
	{ "cpu_frequency", { "u32 state", "u32 cpu_id" } },
	{ "irq_handler_entry", { "int irq", "__data_loc char[] name" } },
	{ "irq_handler_exit", { "int irq", "int ret" } },
	{ "softirq_entry", { "u32 vec" } },
	{ "hrtimer_start", { "void * function", "s64 expires", "s64 softexpires" } },
	{ "hrtimer_expire_entry", { "s64 now", "void * function" } },
	{ "timerlat", { "int context", "u64 timer_latency" } },
	{ "sys_enter_sched_yield", { "int __syscall_nr" } },
	{ "sys_enter_clock_nanosleep", { "int __syscall_nr" } },
	{ "print", { "unsigned long ip", "char buf[]" } },
	{ "other", { "u64 mask", "u32 address[1]", "s64 change", "void * object" } },
	{ "kernel_stack", { "int size", "u64 caller", "u64 second", "u64 third", "u64 unused" } },
};

const char *dat_format_name(size_t type)
{
	return type < SV_COUNT(formats) ? formats[type].name : NULL;
}

static size_t long_size(const struct dat *dat)
{
	return dat->layout.long_size ? dat->layout.long_size : 8;
}

static size_t page_size(const struct dat *dat)
{
	return dat->layout.page_size ? dat->layout.page_size : 4096;
}

static size_t size_of(const struct dat *dat, const char *field)
{
	if (strstr(field, "_loc"))
		return 4;
	if (strstr(field, "char"))
		return strstr(field, "[16]") ? 16 : 0;
	if (strstr(field, "long") || strchr(field, '*'))
		return long_size(dat);
	return strstr(field, "64") ? 8 : 4;
}

void dat_add_number(const struct dat *dat, struct sv_text *text, uint64_t value, size_t size)
{
	for (size_t i = 0; i < size; i++)
		sv_text_add_bytes(
			text,
			&(char){ (char)(value >> 8 * (dat->layout.big_endian ? size - 1 - i : i)) },
			1);
}

static void add_text(struct sv_text *text, const struct sv_text *more)
{
	sv_text_add_bytes(text, sv_text_string(more), more->bytes.count);
}

static void add_string(struct sv_text *text, const char *string)
{
	sv_text_add_bytes(text, string, strlen(string) + 1);
}

static void add_sized(const struct dat *dat, struct sv_text *text, const char *string, size_t size)
{
	dat_add_number(dat, text, strlen(string), size);
	sv_text_add(text, string);
}

static void pad(struct sv_text *text, size_t multiple)
{
	while (text->bytes.count % multiple)
		sv_text_add_bytes(text, "", 1);
}

static void patch(const struct dat *dat, struct sv_text *text, size_t at, uint64_t value)
{
	struct sv_text number = { 0 };

	dat_add_number(dat, &number, value, 8);
	memcpy(text->bytes.items + at, number.bytes.items, 8);
	sv_text_free(&number);
}

/* ---- Pages ---- */

static void end_page(const struct dat *dat, struct dat_stream *stream)
{
	const uint64_t flags = !stream->lost ? 0 : stream->lost == SV_UNKNOWN ? 2 : 3;

	if (!stream->page.bytes.count)
		return;
	dat_add_number(dat, &stream->pages, stream->page_time, 8);
	dat_add_number(dat, &stream->pages, stream->page.bytes.count | flags << 30, long_size(dat));
	add_text(&stream->pages, &stream->page);
	if (stream->lost > 0)
		dat_add_number(dat, &stream->pages, (uint64_t)stream->lost, long_size(dat));
	pad(&stream->pages, page_size(dat));
	sv_text_clear(&stream->page);
	stream->lost = 0;
}

void dat_new_page(struct dat *dat, int64_t lost)
{
	end_page(dat, &dat->streams[dat->buffer][dat->cpu]);
	dat->streams[dat->buffer][dat->cpu].lost = lost;
}

static void add_head(struct dat *dat, uint32_t type_len, uint32_t delta)
{
	dat_add_number(
		dat, &dat->streams[dat->buffer][dat->cpu].page,
		dat->layout.big_endian ? type_len << DELTA_BITS | delta : delta << 5 | type_len, 4);
}

void dat_entry(struct dat *dat, uint32_t type_len, uint32_t delta, uint32_t second)
{
	add_head(dat, type_len, delta);
	dat_add_number(dat, &dat->streams[dat->buffer][dat->cpu].page, second, 4);
}

static void add_record(struct dat *dat, uint64_t time, const struct sv_text *record)
{
	struct dat_stream *stream = &dat->streams[dat->buffer][dat->cpu];
	const uint32_t size = (uint32_t)record->bytes.count, most_overhead = 40;

	if (stream->page.bytes.count + size + most_overhead > page_size(dat))
		end_page(dat, stream);
	if (!stream->page.bytes.count)
		stream->page_time = stream->time = time;

	uint32_t delta = (time - stream->time) & ((1 << DELTA_BITS) - 1);

	if (delta != time - stream->time) {
		dat_entry(dat, 30, delta, (uint32_t)((time - stream->time) >> DELTA_BITS));
		delta = 0;
	}
	if (size > 28 * 4)
		dat_entry(dat, 0, delta, size + 4);
	else
		add_head(dat, size / 4, delta);
	add_text(&stream->page, record);
	stream->time = time;
}

/* A string that a field points to goes in `tail`, which starts at that offset in the record. */
static void add_value(const struct dat *dat, struct sv_text *record, struct sv_text *tail,
		      size_t tail_offset, const char *field, const char *value)
{
	const size_t size = size_of(dat, field), end = record->bytes.count + size;

	if (strstr(field, "_loc")) {
		const size_t offset =
			tail_offset + tail->bytes.count - (strstr(field, "__rel_loc") ? end : 0);

		dat_add_number(dat, record, (strlen(value) + 1) << 16 | offset, size);
		add_string(tail, value);
	} else if (strstr(field, "char")) {
		add_string(record, value);
		while (record->bytes.count < end)
			sv_text_add_bytes(record, dat->buffer ? "?" : "", 1);
	} else {
		dat_add_number(dat, record, strtoull(value, NULL, 0), size);
	}
}

void dat_event(struct dat *dat, uint64_t time, const char *event)
{
	char *copy = strdup(event), *rest = copy;
	const char *const name = strsep(&rest, "|");
	struct sv_text record = { 0 }, tail = { 0 };
	size_t type = 0, fixed_size = COMMON_SIZE;

	while (strcmp(formats[type].name, name) != 0)
		REQUIRE(++type < SV_COUNT(formats));
	dat->formats_used |= 1U << type;
	dat_add_number(dat, &record, DAT_FIRST_ID + type, 2);
	dat_add_number(dat, &record, (uint64_t)dat->flags, 1);
	dat_add_number(dat, &record, 0, 1);
	dat_add_number(dat, &record, (uint64_t)dat->pid, 4);
	for (const char *const *field = formats[type].fields; *field; field++)
		fixed_size += size_of(dat, *field);
	for (const char *const *field = formats[type].fields; *field; field++) {
		REQUIRE(rest);
		add_value(dat, &record, &tail, fixed_size, *field,
			  strsep(&rest, field[1] ? "|" : ""));
	}
	add_text(&record, &tail);
	pad(&record, 4);
	if (dat->add_record)
		dat->add_record(dat, type, time, &record);
	else
		add_record(dat, time, &record);
	sv_text_free(&record);
	sv_text_free(&tail);
	free(copy);
}

/* ---- What both versions hold ---- */

void dat_add_header_page(const struct dat *dat, struct sv_text *text)
{
	sv_text_format(text,
		       "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
		       "\tfield: local_t commit;\toffset:8;\tsize:%zu;\tsigned:1;\n"
		       "\tfield: char data;\toffset:%zu;\tsize:%zu;\tsigned:0;\n",
		       long_size(dat), 8 + long_size(dat), page_size(dat) - 8 - long_size(dat));
}

static void add_header_info(const struct dat *dat, struct sv_text *text)
{
	struct sv_text page = { 0 };

	dat_add_header_page(dat, &page);
	add_string(text, "header_page");
	add_sized(dat, text, sv_text_string(&page), 8);
	add_string(text, "header_event");
	add_sized(dat, text, "#\n", 8);
	sv_text_free(&page);
}

void dat_add_format(const struct dat *dat, struct sv_text *format, size_t type)
{
	size_t offset = COMMON_SIZE;

	sv_text_format(format,
		       "name: %s\nID: %zu\nformat:\n"
		       "\tfield:u16 common_type;\toffset:0;\tsize:2;\n"
		       "\tfield:u8 common_flags;\toffset:2;\tsize:1;\n"
		       "\tfield:int common_pid;\toffset:4;\tsize:4;\n\n",
		       formats[type].name, DAT_FIRST_ID + type);
	for (const char *const *field = formats[type].fields; *field; field++) {
		sv_text_format(format, "\tfield:%s;\toffset:%zu;\tsize:%zu;\tsigned:%d;\n", *field,
			       offset, size_of(dat, *field), strchr("ils", **field) != NULL);
		offset += size_of(dat, *field);
	}
	if (type == 0)
		sv_text_format(
			format, "\nprint fmt: \"%%s\", __print_flags(REC->prev_state, \"|\", %s)\n",
			dat->layout.states ? dat->layout.states
					   : "{ 0x01, \"S\" }, { 0x02, \"D\" }, { 0x04, \"T\" }, "
					     "{ 0x10, \"X\" }, { 0x20, \"Z\" }, { 0x40, \"P\" }, "
					     "{ 0x80, \"I\" }");
	else
		sv_text_add(format, "\nprint fmt: \"\"\n");
}

static void add_format(const struct dat *dat, struct sv_text *text, size_t type)
{
	struct sv_text format = { 0 };

	dat_add_format(dat, &format, type);
	add_sized(dat, text, sv_text_string(&format), 8);
	sv_text_free(&format);
}

static void add_ftrace_formats(const struct dat *dat, struct sv_text *text)
{
	dat_add_number(dat, text, 0, 4);
}

static void add_systems(const struct dat *dat, struct sv_text *text)
{
	dat_add_number(dat, text, 1, 4);
	add_string(text, "sched");
	dat_add_number(dat, text, (uint64_t)__builtin_popcount(dat->formats_used), 4);
	for (size_t type = 0; type < SV_COUNT(formats); type++)
		if (dat->formats_used >> type & 1)
			add_format(dat, text, type);
}

static void add_kallsyms(const struct dat *dat, struct sv_text *text)
{
	add_sized(dat, text, "1000 t hrtimer_wakeup\n2000 d jiffies\n3000 T poll\t[driver]\n", 4);
}

static void add_printk_formats(const struct dat *dat, struct sv_text *text)
{
	add_sized(dat, text, "", 4);
}

static void add_cmdlines(const struct dat *dat, struct sv_text *text)
{
	add_sized(dat, text, "7 ctl\n8 lo w\n", 8);
}

/* Version 7 gives them the ids from 16 on. */
static typeof(add_cmdlines) *const sections[] = {
	add_header_info, add_ftrace_formats, add_systems,
	add_kallsyms,    add_printk_formats, add_cmdlines
};

void dat_add_tracing_data(const struct dat *dat, struct sv_text *text, const char *version)
{
	sv_text_add(text, "\x17\x08\x44tracing");
	add_string(text, version);
	dat_add_number(dat, text, dat->layout.big_endian, 1);
	dat_add_number(dat, text, long_size(dat), 1);
	dat_add_number(dat, text, page_size(dat), 4);
	for (size_t i = 0; i < SV_COUNT(sections) && *version != '7'; i++)
		sections[i](dat, text);
}

static const char *clock_of(const struct dat *dat, int buffer)
{
	return dat->layout.clocks[buffer] ? dat->layout.clocks[buffer] : "mono";
}

static bool is_used(const struct dat *dat, int buffer)
{
	bool used = !buffer;

	for (int cpu = 0; cpu < DAT_CPUS; cpu++)
		used |= dat->streams[buffer][cpu].pages.bytes.count > 0;
	return used;
}

static void add_option(const struct dat *dat, struct sv_text *text, int id, const void *bytes,
		       size_t size)
{
	dat_add_number(dat, text, (uint64_t)id, 2);
	dat_add_number(dat, text, size, 4);
	sv_text_add_bytes(text, bytes, size);
}

static void add_number_option(const struct dat *dat, struct sv_text *text, int id, uint64_t value,
			      size_t size)
{
	dat_add_number(dat, text, (uint64_t)id, 2);
	dat_add_number(dat, text, size, 4);
	dat_add_number(dat, text, value, size);
}

void dat_option(struct dat *dat, int id, const void *bytes, size_t size)
{
	add_option(dat, &dat->options, id, bytes, size);
}

/* ---- Version 6 ---- */

static void add_buffer_6(struct dat *dat, int buffer)
{
	struct sv_text *file = &dat->file;

	add_string(file, "flyrecord");

	const size_t table = file->bytes.count;

	for (int i = 0; i < 2 * DAT_CPUS; i++)
		dat_add_number(dat, file, 0, 8);
	dat_add_number(dat, file, strlen(clock_of(dat, buffer)) + 2, 8);
	sv_text_format(file, "[%s]", clock_of(dat, buffer));
	pad(file, page_size(dat));
	for (size_t cpu = 0; cpu < DAT_CPUS; cpu++) {
		dat->offsets[buffer][cpu] = file->bytes.count;
		patch(dat, file, table + 16 * cpu, file->bytes.count);
		patch(dat, file, table + 16 * cpu + 8, dat->streams[buffer][cpu].pages.bytes.count);
		add_text(file, &dat->streams[buffer][cpu].pages);
	}
}

static void finish_6(struct dat *dat)
{
	struct sv_text *file = &dat->file;

	dat_add_number(dat, file, DAT_CPUS, 4);
	add_string(file, "options  ");
	add_text(file, &dat->options);
	add_option(dat, file, 4, "", 0);

	const size_t named_offset = file->bytes.count + 6;

	if (is_used(dat, 1))
		add_option(dat, file, 3, "\0\0\0\0\0\0\0\0rt", 11);
	dat_add_number(dat, file, 0, 2);
	if (dat->layout.latency) {
		add_string(file, "latency  ");
		sv_text_add(file, "# tracer: wakeup\n");
		return;
	}
	add_buffer_6(dat, 0);
	if (is_used(dat, 1)) {
		patch(dat, file, named_offset, file->bytes.count);
		add_buffer_6(dat, 1);
	}
}

/* ---- Version 7 ---- */

static bool is_compressed(const struct dat *dat)
{
	return dat->layout.compression && strcmp(dat->layout.compression, "none") != 0;
}

static void add_compressed(struct dat *dat, const char *bytes, size_t size)
{
	uLongf length = 2 * size + 100;
	char *packed = malloc(length);

	REQUIRE(packed);
	if (strcmp(dat->layout.compression, "zlib") == 0)
		REQUIRE(compress((Bytef *)packed, &length, (const Bytef *)bytes, size) == Z_OK);
	else
		REQUIRE(!ZSTD_isError(length = ZSTD_compress(packed, length, bytes, size, 1)));
	dat_add_number(dat, &dat->file, length, 4);
	dat_add_number(dat, &dat->file, size, 4);
	sv_text_add_bytes(&dat->file, packed, length);
	free(packed);
}

/* Returns the section's offset, for end_section(). */
static size_t begin_section(struct dat *dat, int id, bool compressed)
{
	const size_t offset = dat->file.bytes.count;

	dat_add_number(dat, &dat->file, (uint64_t)id, 2);
	dat_add_number(dat, &dat->file, compressed, 2);
	dat_add_number(dat, &dat->file, 0, 4);
	dat_add_number(dat, &dat->file, 0, 8);
	return offset;
}

static void end_section(struct dat *dat, size_t offset)
{
	patch(dat, &dat->file, offset + 8, dat->file.bytes.count - offset - 16);
}

/* *link is where the offset of these options belongs, and becomes where the next one's does. */
static void add_options(struct dat *dat, struct sv_text *options, size_t *link)
{
	const size_t offset = begin_section(dat, 0, false);

	patch(dat, &dat->file, *link, offset);
	add_text(&dat->file, options);
	add_number_option(dat, &dat->file, 0, 0, 8);
	end_section(dat, offset);
	*link = dat->file.bytes.count - 8;
	sv_text_clear(options);
}

static void add_stream_7(struct dat *dat, const struct sv_text *pages)
{
	const size_t size = pages->bytes.count, chunk = PAGES_A_CHUNK * page_size(dat);

	if (!is_compressed(dat)) {
		add_text(&dat->file, pages);
		return;
	}
	dat_add_number(dat, &dat->file, (size + chunk - 1) / chunk, 4);
	for (size_t at = 0; at < size; at += chunk)
		add_compressed(dat, pages->bytes.items + at, size - at < chunk ? size - at : chunk);
}

static void add_buffer_7(struct dat *dat, int buffer)
{
	const int id = dat->layout.latency ? 22 : 3;
	const size_t offset = begin_section(dat, id, is_compressed(dat));
	struct sv_text option = { 0 }, cpus = { 0 };

	for (int cpu = 0; cpu < DAT_CPUS; cpu++) {
		if (!dat->streams[buffer][cpu].pages.bytes.count)
			continue;
		pad(&dat->file, page_size(dat));
		dat->offsets[buffer][cpu] = dat->file.bytes.count;
		add_stream_7(dat, &dat->streams[buffer][cpu].pages);
		dat_add_number(dat, &cpus, (uint64_t)cpu, 4);
		dat_add_number(dat, &cpus, dat->offsets[buffer][cpu], 8);
		dat_add_number(dat, &cpus, dat->file.bytes.count - dat->offsets[buffer][cpu], 8);
	}
	end_section(dat, offset);
	dat_add_number(dat, &option, offset, 8);
	add_string(&option, buffer ? "rt" : "");
	add_string(&option, clock_of(dat, buffer));
	dat_add_number(dat, &option, page_size(dat), 4);
	dat_add_number(dat, &option, cpus.bytes.count / 20, 4);
	add_text(&option, &cpus);
	dat_option(dat, id, option.bytes.items, option.bytes.count);
	sv_text_free(&option);
	sv_text_free(&cpus);
}

static void finish_7(struct dat *dat)
{
	add_string(&dat->file, is_compressed(dat) ? dat->layout.compression : "none");
	add_string(&dat->file, "");

	size_t link = dat->file.bytes.count;

	dat_add_number(dat, &dat->file, 0, 8);
	for (int i = 0; i < (int)SV_COUNT(sections); i++) {
		const size_t offset = begin_section(dat, 16 + i, is_compressed(dat));
		struct sv_text content = { 0 };

		sections[i](dat, &content);
		if (is_compressed(dat))
			add_compressed(dat, content.bytes.items, content.bytes.count);
		else
			add_text(&dat->file, &content);
		end_section(dat, offset);
		add_number_option(dat, &dat->options, 16 + i, offset, 8);
		sv_text_free(&content);
	}
	add_number_option(dat, &dat->options, 8, DAT_CPUS, 4);
	add_options(dat, &dat->options, &link);
	for (int buffer = 0; buffer < DAT_BUFFERS && is_used(dat, buffer); buffer++) {
		add_buffer_7(dat, buffer);
		add_options(dat, &dat->options, &link);
	}
}

void dat_finish(struct dat *dat)
{
	for (int i = 0; i < DAT_BUFFERS * DAT_CPUS; i++)
		end_page(dat, &dat->streams[i / DAT_CPUS][i % DAT_CPUS]);
	dat_add_tracing_data(dat, &dat->file, dat->layout.version == 7 ? "7" : "6");
	(dat->layout.version == 7 ? finish_7 : finish_6)(dat);
	REQUIRE(!dat->file.failed);
}

void dat_free(struct dat *dat)
{
	for (int i = 0; i < DAT_BUFFERS * DAT_CPUS; i++) {
		sv_text_free(&dat->streams[i / DAT_CPUS][i % DAT_CPUS].pages);
		sv_text_free(&dat->streams[i / DAT_CPUS][i % DAT_CPUS].page);
	}
	sv_text_free(&dat->options);
	sv_text_free(&dat->file);
	*dat = (struct dat){ 0 };
}

void dat_add_every_kind(struct dat *dat)
{
	static const struct {
		uint64_t us;
		int cpu, pid, flags;
		const char *event;
	} script[] = {
		{ 0, 0, 0, 0, "cpu_frequency|800000|1" },
		{ 1, 0, 0, 0, "sched_switch|idle|0|120|0|ctl|7|-1" },
		{ 90, 0, 7, 0, "sys_enter_clock_nanosleep|230" },
		{ 95, 0, 7, 0, "hrtimer_start|0x1000|5001000050|5001000000" },
		{ 100, 0, 7, 0, "sched_switch|ctl|7|-1|1|idle|0|120" },
		{ 100, 1, 0, 0, "cpu_idle|4294967295|1" },
		{ 500, 1, 0, DAT_SOFTIRQ, "softirq_entry|9" },
		{ 501, 1, 0, DAT_SOFTIRQ, "sched_wakeup_new|lo w|8|120|1" },
		{ 502, 1, 0, 0, "sched_switch|idle|0|120|0|lo w|8|120" },
		{ 510, 1, 8, 0, "print|0|B|8|work\n" },
		{ 999, 0, 0, DAT_HARDIRQ, "hrtimer_expire_entry|5000999000|0x3000" },
		{ 1000, 0, 0, DAT_HARDIRQ | DAT_SOFTIRQ, "sched_waking|ctl|7|-1|0" },
		{ 1001, 0, 0, DAT_HARDIRQ, "sched_wakeup|ctl|7|-1|1|0" },
		{ 1002, 0, 0, 0, "sched_switch|idle|0|120|0|ctl|7|-1" },
		{ 1010, 0, 7, 0, "timerlat|1|10000" },
		{ 1040, 0, 7, 0, "sched_pi_setprio|lo w|8|120|-1" },
		{ 1300, 1, 8, DAT_HARDIRQ, "irq_handler_entry|4|uart 0" },
		{ 1301, 1, 8, DAT_HARDIRQ, "irq_handler_exit|4|1" },
		{ 1700, 0, 7, 0, "sys_enter_sched_yield|24" },
		{ 1800, 0, 7, 0, "sched_switch|ctl|7|-1|1|idle|0|120" },
		{ 1810, 1, 8, 0, "print|0|E|8\n" },
		{ 1815, 1, 9, 0, "other|0xffffffffffffffff|0x7f7f7f7f|-3|0xc0de" },
		{ 1820, 1, 8, 0, "task_rename|8|lo w|low" },
		{ 1825, 1, 8, 0, "sched_migrate_task|ctl|7|1" },
		{ 1830, 1, 8, 0, "sched_process_exit|low|8|120" },
		{ 1840, 1, 8, 0, "sched_switch|low|8|120|16|idle|0|120" },
		{ 2000, 0, 0, DAT_HARDIRQ, "sched_wakeup|ctl|7|-1|1|0" },
		{ 2002, 0, 0, 0, "sched_switch|idle|0|120|0|ctl|7|-1" },
		{ 2100, 0, 7, 0, "sched_switch|ctl|7|-1|1|idle|0|120" },
	};

	for (size_t i = 0; i < SV_COUNT(script); i++) {
		dat->cpu = script[i].cpu;
		dat->pid = script[i].pid;
		dat->flags = script[i].flags;
		dat_event(dat, 5000000000 + script[i].us * 1000, script[i].event);
	}
}
