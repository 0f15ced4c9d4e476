#include "tests/support/perfetto.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

static void add_varint(struct sv_text *file, uint64_t value)
{
	char bytes[10];
	size_t count = 0;

	do
		bytes[count++] = (char)((value & 0x7f) | (value > 0x7f ? 0x80 : 0));
	while (value >>= 7);
	sv_text_add_bytes(file, bytes, count);
}

static void compress_from(struct sv_text *file, size_t start, bool with_zstd)
{
	const size_t length = file->bytes.count - start;
	uLongf size = length + length / 8 + 1024;
	char *packed = malloc(size);

	REQUIRE(packed);
	if (with_zstd)
		size = ZSTD_compress(packed, size, file->bytes.items + start, length, 1);
	else
		REQUIRE(compress((Bytef *)packed, &size, (Bytef *)file->bytes.items + start,
				 length) == Z_OK);
	file->bytes.count = start;
	sv_text_add_bytes(file, packed, size);
	free(packed);
}

/* Lengths are padded to four bytes, as the recorder's are. Returns where the bytes start. */
static size_t begin_bytes(struct sv_text *file, uint64_t field)
{
	add_varint(file, field << 3 | 2);
	sv_text_add(file, "....");
	return file->bytes.count;
}

static void end_bytes(struct sv_text *file, uint64_t field, size_t start)
{
	if (field == 50 || field == 133)
		compress_from(file, start, field == 133);
	REQUIRE(!file->failed);
	for (size_t i = 0; i < 4; i++)
		file->bytes.items[start - 4 + i] =
			(char)(((file->bytes.count - start) >> 7 * i & 0x7f) | (i < 3 ? 0x80 : 0));
}

static uint64_t take_number(char **at)
{
	char *end;
	const uint64_t number = strtoull(*at, &end, 0);

	*at = end;
	return number;
}

/* Of a field that is no message. */
static char *add_value(struct sv_text *file, uint64_t field, char kind, char *at)
{
	if (kind == '=') {
		add_varint(file, field << 3);
		add_varint(file, take_number(&at));
		return at;
	}
	if (kind == '~') {
		const double value = strtod(at, &at);
		uint64_t bits;

		memcpy(&bits, &value, sizeof(bits));
		add_varint(file, field << 3 | 1);
		for (int i = 0; i < 8; i++)
			sv_text_add_bytes(file, (const char[]){ (char)(bits >> 8 * i) }, 1);
		return at;
	}

	char *const end = strchr(at, kind == '[' ? ']' : '\'');

	REQUIRE(end && (kind == '[' || kind == '\''));
	if (kind == '\'') {
		add_varint(file, field << 3 | 2);
		add_varint(file, (uint64_t)(end - at));
		sv_text_add_bytes(file, at, (size_t)(end - at));
		return end + 1;
	}

	const size_t start = begin_bytes(file, field);

	while ((at += strspn(at, " ")) < end)
		add_varint(file, take_number(&at));
	end_bytes(file, field, start);
	return end + 1;
}

void protobuf(struct sv_text *file, const char *format, ...)
{
	struct sv_text source = { 0 };
	struct {
		uint64_t field;
		size_t start;
	} open[16];
	size_t depth = 0;
	va_list arguments;

	va_start(arguments, format);
	sv_text_vformat(&source, format, arguments);
	va_end(arguments);

	char *at = (char *)sv_text_string(&source);

	while (*(at += strspn(at, " "))) {
		if (*at == '}') {
			REQUIRE(depth--);
			end_bytes(file, open[depth].field, open[depth].start);
			at++;
			continue;
		}

		const uint64_t field = take_number(&at);
		const char kind = *at++;

		if (kind != '{') {
			at = add_value(file, field, kind, at);
			continue;
		}
		REQUIRE(depth < SV_COUNT(open));
		open[depth].field = field;
		open[depth++].start = begin_bytes(file, field);
	}
	REQUIRE(!depth && !source.failed && !file->failed);
	sv_text_free(&source);
}

static struct sv_figure comm_of(int tid)
{
	static const char *const names[] = { "demo.app", "RenderThread", "hog" };
	struct sv_figure name = { "swapper" };

	if (tid >= THREAD_APP && tid <= THREAD_HOG)
		snprintf(name.text, sizeof(name.text), "%s", names[tid - THREAD_APP]);
	else if (tid)
		snprintf(name.text, sizeof(name.text), "worker-%d", tid);
	return name;
}

static int prio_of(int tid)
{
	return tid == THREAD_HOG ? 49 : 120;
}

/* The fields are those of the time, the name, the thread, its priority, and the last value. */
static void add_compact(struct bundle *bundle, const int *fields, int64_t time_ns, int tid,
			int last)
{
	int64_t *last_ns = &bundle->last_ns[fields[0] != 1];
	char comm[64];
	int64_t index = 0;

	snprintf(comm, sizeof(comm), "5'%s'", comm_of(tid).text);
	if (!strstr(sv_text_string(&bundle->comms), comm))
		sv_text_format(&bundle->comms, "%s ", comm);
	for (const char *at = sv_text_string(&bundle->comms), *end = strstr(at, comm); at < end;
	     at++)
		index += *at == ' ';

	const int64_t values[] = { time_ns - *last_ns, index, tid, prio_of(tid), last };

	for (size_t i = 0; i < SV_COUNT(values); i++)
		sv_text_format(&bundle->columns[fields[i]], "%" PRId64 " ", values[i]);
	*last_ns = time_ns;
}

void bundle_event(struct bundle *bundle, int64_t time_ns, const char *format, ...)
{
	va_list arguments;

	sv_text_format(&bundle->events, "2{1=%" PRId64 " 2=%d ", time_ns, bundle->tid);
	va_start(arguments, format);
	sv_text_vformat(&bundle->events, format, arguments);
	va_end(arguments);
	sv_text_add(&bundle->events, "} ");
}

void bundle_switch(struct bundle *bundle, int64_t time_ns, int prev_state, int next_tid)
{
	if (bundle->compact)
		add_compact(bundle, (const int[]){ 1, 6, 3, 4, 2 }, time_ns, next_tid, prev_state);
	else
		bundle_event(bundle, time_ns, "4{1'%s' 2=%d 3=%d 4=%d 5'%s' 6=%d 7=%d}",
			     comm_of(bundle->tid).text, bundle->tid, prio_of(bundle->tid),
			     prev_state, comm_of(next_tid).text, next_tid, prio_of(next_tid));
	bundle->tid = next_tid;
}

void bundle_waking(struct bundle *bundle, int64_t time_ns, int tid, int target_cpu)
{
	const int flags = bundle->tid ? 0 : 8;

	if (!bundle->compact) {
		bundle_event(bundle, time_ns, "5=%d 20{1'%s' 2=%d 3=%d 5=%d}", flags,
			     comm_of(tid).text, tid, prio_of(tid), target_cpu);
		return;
	}
	add_compact(bundle, (const int[]){ 7, 11, 8, 10, 9 }, time_ns, tid, target_cpu);
	sv_text_format(&bundle->columns[12], "%d ", flags);
}

void bundle_flush(struct bundle *bundle, struct sv_text *file, const char *more)
{
	struct sv_text *events = &bundle->events;

	sv_text_format(events, bundle->compact ? "4{%s" : "%s", sv_text_string(&bundle->comms));
	for (size_t i = 0; i < SV_COUNT(bundle->columns); i++) {
		if (bundle->columns[i].bytes.count)
			sv_text_format(events, "%zu[%s] ", i, sv_text_string(&bundle->columns[i]));
		sv_text_free(&bundle->columns[i]);
	}
	protobuf(file, "1{1{1=%d %s%s %s} 10=2}", bundle->cpu, sv_text_string(events),
		 bundle->compact ? "}" : "", more);
	sv_text_free(events);
	sv_text_free(&bundle->comms);
	*bundle = (struct bundle){ bundle->cpu, bundle->compact, .tid = bundle->tid };
}

void add_every_packet(struct sv_text *file)
{
	protobuf(file,
		 "1{10=7 13=1 59{58=64 11{11=5}} 6{1{1=6 2=1000000000} 1{1=64 2=0 3=1 4=1000}}"
		 "  12{1{1=1 2'ui'} 2{1=1 2'step'}}}"
		 "1{60{1=5 5=4 4{1=100 2=100 5'main'}}} 1{60{1=4 3{1=100 6'demo'}}}"
		 "1{60{1=6 5=4 2'heap' 8{4=2 5=1}}}"
		 "1{10=7 8=1 11{9=1 10=1 3[1]}} 1{10=7 8=2 11{9=3 23'tap'}} 1{10=7 8=3 11{9=2}}"
		 "1{10=7 8=1 11{9=1 11=4 22'net' 23'get'}} 1{10=7 8=1 11{9=2 11=4}}"
		 "1{133{1{10=7 8=1 11{9=4 11=6 44~1.5}} 1{10=7 8=1 11{10=1 6{2=88 3=4}}}}}"
		 "1{10=7 8=1 11{10=1 6{2=98 10=3 7's'}}} 1{10=7 8=1 11{6{2=110 10=3}}}"
		 "1{10=7 8=1 11{6{2=101 10=3 7's'}}} 1{10=7 42=1 13=2 8=1 11{9=2}}"
		 "1{10=8 12{26{1=1 2'io_schedule'}} 1{1=2 3=1 2{1=1000000100 2=9 18{1=100 2=1 3=1}}"
		 "  2{1=1000000200 2=9 327{1'page_fault_user' 2{1'address' 5=4096}}}"
		 "  2{1=1000000300 36{1=3 2'eth0'}} 2{1=1000000400 37{1=3}}"
		 "  2{1=1000000500 2=9 353{1'a' 2=9 3=120 4=9}} 2{1=1000000600 2=9 45{1=8388608}}}}"
		 "1{34{1=1 2{3=1}}} 1{34{1=2 2{3=4}}} 1{35{1{3=0}}}");
}

struct app {
	struct app_plan plan;
	struct bundle cpus[2];
	int64_t now_ns;
};

static void pass_us(struct app *app, int64_t us)
{
	app->now_ns += 1000 * us;
}

static void mark(struct app *app, int cpu, const char *name, int token)
{
	if (!app->plan.markers)
		return;
	if (!name)
		bundle_event(&app->cpus[cpu], app->now_ns, "3{2'E|100\n'}");
	else if (token)
		bundle_event(&app->cpus[cpu], app->now_ns, "3{2'B|100|%s %d\n'}", name, token);
	else
		bundle_event(&app->cpus[cpu], app->now_ns, "3{2'B|100|%s\n'}", name);
}

static void wake(struct app *app, int cpu, int tid)
{
	if (!app->plan.no_schedule)
		bundle_waking(&app->cpus[cpu], app->now_ns, tid, tid != THREAD_APP);
}

static void run(struct app *app, int cpu, int prev_state, int tid)
{
	if (app->plan.no_schedule)
		app->cpus[cpu].tid = tid;
	else
		bundle_switch(&app->cpus[cpu], app->now_ns, prev_state, tid);
}

static void lay_out(struct app *app, int number)
{
	wake(app, 0, THREAD_APP);
	pass_us(app, 50);
	run(app, 0, 0, THREAD_APP);
	pass_us(app, 50);
	mark(app, 0, "Choreographer#doFrame", 500 + number);
	mark(app, 0, "layout", 0);
	pass_us(app, number == 3 ? 17000 : 2000);
	mark(app, 0, NULL, 0);
	pass_us(app, 900);
	wake(app, 0, THREAD_RENDER);
	pass_us(app, 50);
	run(app, 0, 1, 0);
	run(app, 1, 0, THREAD_RENDER);
	pass_us(app, 50);
}

static void render(struct app *app, int number)
{
	mark(app, 1, "DrawFrames", 500 + number);
	wake(app, 1, THREAD_APP);
	pass_us(app, 50);
	run(app, 0, 0, THREAD_APP);
	pass_us(app, 25);
	mark(app, 0, NULL, 0);
	pass_us(app, 25);
	run(app, 0, 1, 0);
	if (number == 5) {
		pass_us(app, 500);
		wake(app, 0, THREAD_HOG);
		pass_us(app, 10);
		run(app, 1, 256, THREAD_HOG);
		pass_us(app, 12000);
		run(app, 1, 1, THREAD_RENDER);
	}
	pass_us(app, number == 5 ? 2490 : 3000);
	mark(app, 1, NULL, 0);
	run(app, 1, 1, 0);
	pass_us(app, number == 7 ? 12000 : 1000);
}

static void add_frame(struct app *app, int number, struct sv_text *frames)
{
	static const char layer[] = "4=100 5'TX - com.demo.app/com.demo.app.Feed#7'";
	const int64_t vsync_ns = 1000000000 + (number - 1) * INT64_C(33200000),
		      due_ns = vsync_ns + 16600000;

	app->now_ns = vsync_ns;
	lay_out(app, number);
	render(app, number);

	const bool late = app->now_ns > due_ns;

	sv_text_format(frames,
		       "1{8=%" PRId64 " 10=3 76{3{1=%d 2=%d %s}}} 1{8=%" PRId64 " 10=3 76{5{1=%d}}}"
		       "1{8=%" PRId64 " 10=3 76{4{1=%d 2=%d %s 6=%d 7=%d 9=%d}}}"
		       "1{8=%" PRId64 " 10=3 76{5{1=%d}}}",
		       vsync_ns, 2 * number, 500 + number, layer, due_ns, 2 * number,
		       vsync_ns + 100000, 2 * number + 1, 500 + number, layer, 1 + late, !late,
		       late ? 64 : 1, app->now_ns, 2 * number + 1);
}

struct sv_text app_trace(struct app_plan plan)
{
	struct app app = { plan, .cpus = { { 0, .compact = plan.compact },
					   { 1, .compact = plan.compact } } };
	struct sv_text file = { 0 }, frames = { 0 };

	protobuf(&file, "1{6{1{1=6 2=900000000} 1{1=3 2=400000000} 2=6} 10=1}");
	for (int cpu = 0; cpu < 2 && !plan.no_schedule; cpu++) {
		bundle_event(&app.cpus[cpu], 990000000, "11{1=1800000 2=%d}", cpu);
		bundle_switch(&app.cpus[cpu], 990000000, 0, 0);
	}
	for (int number = 1; number <= APP_FRAMES; number++) {
		add_frame(&app, number, &frames);
		for (int cpu = 0; number % 4 == 0 && cpu < 2; cpu++) {
			if (number == APP_FRAMES && !plan.no_schedule)
				bundle_switch(&app.cpus[cpu], 1260000000, 0, 0);
			bundle_flush(&app.cpus[cpu], &file, "");
		}
	}
	protobuf(&file, plan.compressed ? "1{50{%s}}" : "%s", sv_text_string(&frames));
	protobuf(&file,
		 "1{2{1{1=100 3'com.demo.app' 3'--flag'} 2{1=101 2'RenderThread' 3=100}} 10=4}");
	sv_text_free(&frames);
	return file;
}
