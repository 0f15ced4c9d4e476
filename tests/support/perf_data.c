#include "tests/support/perf_data.h"

#include <string.h>
#include <zstd.h>

enum {
	ATTR_SIZE = 96,
	COUNTER = 32, /* the index of cpu-clock, after those of the tracepoints */
	COPY = 64,    /* is added to the index of a tracepoint's second attribute */
	/* Of compressed data in one record. perf refuses one that completes none of zstd's blocks.
	 */
	SMALL_PIECE = 1000,
	LARGE_PIECE = 60000,
	TRACING_DATA = 1,
	COMPRESSED = 27,
};

static const int features[] = { TRACING_DATA, 3, 7, 12, COMPRESSED };

static void add(const struct perf_data *perf, struct sv_text *text, uint64_t value, size_t size)
{
	dat_add_number(&perf->dat, text, value, size);
}

#define ADD_WORDS(perf, text, ...)                                                                 \
	for (size_t word = 0; word < SV_COUNT(((uint64_t[]){ __VA_ARGS__ })); word++)              \
	add(perf, text, (uint64_t[]){ __VA_ARGS__ }[word], 8)

static void add_pair(const struct perf_data *perf, struct sv_text *text, int first, int second)
{
	add(perf, text, (uint64_t)first, 4);
	add(perf, text, (uint64_t)second, 4);
}

static void add_padded(struct sv_text *text, const char *string, size_t size)
{
	sv_text_add(text, string);
	for (size_t i = strlen(string); i < size; i++)
		sv_text_add_bytes(text, "", 1);
}

static void move_text(struct sv_text *to, struct sv_text *from)
{
	sv_text_add_bytes(to, sv_text_string(from), from->bytes.count);
	sv_text_free(from);
	*from = (struct sv_text){ 0 };
}

static void pad(struct sv_text *text)
{
	add_padded(text, "", -text->bytes.count % 8);
}

static void add_record(const struct perf_data *perf, struct sv_text *to, uint32_t type,
		       struct sv_text *body)
{
	add(perf, to, type, 4);
	add(perf, to, 0, 2);
	add(perf, to, 8 + body->bytes.count, 2);
	move_text(to, body);
}

/* ---- The kernel's records ---- */

static uint64_t id_of(size_t attr, int cpu)
{
	return 100 + attr * DAT_CPUS + (size_t)cpu;
}

/* A thread's process has the id of its tens. */
static void add_thread_and_time(const struct perf_data *perf, struct sv_text *body, uint64_t time)
{
	add_pair(perf, body, perf->dat.pid / 10 * 10, perf->dat.pid);
	add(perf, body, time, 8);
	add_pair(perf, body, perf->dat.cpu, 0);
}

static void add_sample(struct perf_data *perf, size_t attr, uint64_t time,
		       const struct sv_text *raw)
{
	struct sv_text body = { 0 };

	ADD_WORDS(perf, &body, id_of(attr, perf->dat.cpu), 0xffff1000);
	add_thread_and_time(perf, &body, time);
	add(perf, &body, raw ? 1 : 4000, 8);
	if (perf->layout.chains) {
		ADD_WORDS(perf, &body, 1, time, time, id_of(attr, perf->dat.cpu));
		ADD_WORDS(perf, &body, 4, (uint64_t)-128, 0xffff1000, (uint64_t)-512, 0x4000);
	}
	if (raw) {
		add(perf, &body, raw->bytes.count / 8 * 8 + 4, 4);
		sv_text_add_bytes(&body, raw->bytes.items, raw->bytes.count);
		pad(&body);
	}
	add_record(perf, &perf->round, 9, &body);
}

static void add_tracepoint(struct dat *dat, size_t type, uint64_t time, const struct sv_text *raw)
{
	struct perf_data *perf = (struct perf_data *)dat;

	add_sample(perf, type, time, raw);
	if (perf->layout.twice)
		add_sample(perf, type + COPY, time + 1, raw);
}

struct perf_data perf_begin(struct perf_layout layout)
{
	return (struct perf_data){ { .layout = { .big_endian = layout.big_endian,
						 .long_size = layout.narrow ? 4 : 8 },
				     .add_record = add_tracepoint },
				   .layout = layout };
}

void perf_sample(struct perf_data *perf, uint64_t time)
{
	add_sample(perf, COUNTER, time, NULL);
}

static void add_other(struct perf_data *perf, uint32_t type, uint64_t time, struct sv_text *body)
{
	add_thread_and_time(perf, body, time);
	add(perf, body, time ? id_of(COUNTER, perf->dat.cpu) : 0, 8);
	add_record(perf, &perf->round, type, body);
}

void perf_lost(struct perf_data *perf, uint64_t time, uint64_t count)
{
	struct sv_text body = { 0 };

	ADD_WORDS(perf, &body, id_of(COUNTER, perf->dat.cpu), count);
	add_other(perf, 2, time, &body);
}

void perf_comm(struct perf_data *perf, uint64_t time, const char *name)
{
	struct sv_text body = { 0 };

	add_pair(perf, &body, perf->dat.pid / 10 * 10, perf->dat.pid);
	add_padded(&body, name, 16);
	add_other(perf, 3, time, &body);
}

void perf_fork(struct perf_data *perf, uint64_t time, uint32_t child)
{
	struct sv_text body = { 0 };

	add_pair(perf, &body, (int)child / 10 * 10, perf->dat.pid / 10 * 10);
	add_pair(perf, &body, (int)child, perf->dat.pid);
	add(perf, &body, time, 8);
	add_other(perf, 7, time, &body);
}

void perf_exit(struct perf_data *perf, uint64_t time)
{
	struct sv_text body = { 0 };

	add_pair(perf, &body, perf->dat.pid / 10 * 10, 1);
	add_pair(perf, &body, perf->dat.pid, 1);
	add(perf, &body, time, 8);
	add_other(perf, 4, time, &body);
}

void perf_record(struct perf_data *perf, uint32_t type, uint64_t word)
{
	struct sv_text body = { 0 };

	add(perf, &body, word, 8);
	add_other(perf, type, 0, &body);
}

static void compress_round(struct perf_data *perf)
{
	ZSTD_inBuffer in = { perf->round.bytes.items, perf->round.bytes.count, 0 };
	size_t left = 1;

	REQUIRE(perf->zstd || (perf->zstd = ZSTD_createCCtx()));
	while (left) {
		char piece[LARGE_PIECE];
		ZSTD_outBuffer out = { piece, in.size >> 20 ? LARGE_PIECE : SMALL_PIECE, 0 };
		struct sv_text body = { 0 };

		REQUIRE(!ZSTD_isError(
			left = ZSTD_compressStream2(perf->zstd, &out, &in, ZSTD_e_flush)));
		if (perf->layout.compressed == 83)
			add(perf, &body, out.pos, 8);
		sv_text_add_bytes(&body, piece, out.pos);
		if (perf->layout.compressed == 83)
			pad(&body);
		add_record(perf, &perf->records, (uint32_t)perf->layout.compressed, &body);
	}
	sv_text_clear(&perf->round);
}

void perf_end_round(struct perf_data *perf)
{
	if (!perf->round.bytes.count)
		return;
	if (perf->layout.compressed)
		compress_round(perf);
	move_text(&perf->records, &perf->round);
	add_record(perf, &perf->records, 68, &(struct sv_text){ 0 });
}

/* ---- Headers ---- */

struct attrs {
	size_t count, indices[COUNTER + COPY];
};

static struct attrs attrs_of(const struct perf_data *perf)
{
	struct attrs attrs = { 0 };

	for (size_t i = 0; i < COUNTER + (perf->layout.twice ? COPY : 1); i++)
		if (i == COUNTER || (i % COPY < COUNTER && perf->dat.formats_used >> i % COPY & 1))
			attrs.indices[attrs.count++] = i;
	return attrs;
}

static uint64_t flag(const struct perf_data *perf, int bit)
{
	return UINT64_C(1) << (perf->layout.big_endian ? 63 - bit : bit);
}

/* Its samples have an identifier, an address, a thread, a time, a processor and a period. */
static void add_attr(const struct perf_data *perf, struct sv_text *text, size_t attr)
{
	const bool counts = attr == COUNTER, chains = perf->layout.chains;

	add_pair(perf, text, counts ? 1 : 2, ATTR_SIZE);
	ADD_WORDS(perf, text, counts ? 0 : DAT_FIRST_ID + attr % COPY, 1,
		  0x10187U | (counts ? 0 : 0x400) | (chains ? 0x30 : 0), chains ? 0xd : 0,
		  flag(perf, 18) | (perf->layout.overwritten ? flag(perf, 27) : 0));
	add_padded(text, "", ATTR_SIZE - 48);
}

static void add_ids(const struct perf_data *perf, struct sv_text *text, size_t attr)
{
	for (int cpu = 0; cpu < DAT_CPUS; cpu++)
		add(perf, text, id_of(attr, cpu), 8);
}

static void add_id_index(const struct perf_data *perf, struct sv_text *text)
{
	struct sv_text body = { 0 };

	add(perf, &body, DAT_CPUS, 8);
	for (int cpu = 0; cpu < DAT_CPUS; cpu++)
		ADD_WORDS(perf, &body, id_of(attrs_of(perf).indices[0], cpu), (uint64_t)cpu,
			  (uint64_t)cpu, perf->layout.per_thread ? 7 : UINT64_MAX);
	add_record(perf, text, 69, &body);
}

static struct sv_text feature_of(const struct perf_data *perf, int feature)
{
	const struct attrs attrs = attrs_of(perf);
	struct sv_text text = { 0 };
	char name[64];

	if (feature == TRACING_DATA) {
		dat_add_tracing_data(&perf->dat, &text, "0.6");
	} else if (feature == 3) {
		add(perf, &text, 4, 4);
		add_padded(&text, "rig", 4);
	} else if (feature == 7) {
		add_pair(perf, &text, DAT_CPUS + 1, DAT_CPUS);
	} else if (feature == COMPRESSED) {
		add_pair(perf, &text, 0, 1);
		add_pair(perf, &text, 1, 1);
		add(perf, &text, 1 << 24, 4);
	} else {
		add_pair(perf, &text, (int)attrs.count, ATTR_SIZE);
		for (size_t i = 0; i < attrs.count; i++) {
			const size_t attr = attrs.indices[i];

			snprintf(name, sizeof(name), "sched:%s", dat_format_name(attr % COUNTER));
			add_attr(perf, &text, attr);
			add_pair(perf, &text, DAT_CPUS, 40);
			add_padded(&text, attr == COUNTER ? "cpu-clock:pk" : name, 40);
			add_ids(perf, &text, attr);
		}
	}
	pad(&text);
	return text;
}

static size_t feature_count(const struct perf_data *perf)
{
	return SV_COUNT(features) - !perf->layout.compressed;
}

static void finish_pipe(struct perf_data *perf, struct sv_text *file, struct sv_text *data)
{
	const struct attrs attrs = attrs_of(perf);
	struct sv_text body = { 0 };

	add(perf, file, 16, 8);
	for (size_t i = 0; i < attrs.count; i++) {
		add_attr(perf, &body, attrs.indices[i]);
		add_ids(perf, &body, attrs.indices[i]);
		add_record(perf, file, 64, &body);
	}
	for (size_t i = feature_count(perf); i-- > 0;) {
		struct sv_text content = feature_of(perf, features[i]);

		if (features[i] == TRACING_DATA) {
			add_pair(perf, &body, (int)content.bytes.count, 0);
			add_record(perf, file, 66, &body);
			move_text(file, &content);
		} else {
			add(perf, &body, (uint64_t)features[i], 8);
			move_text(&body, &content);
			add_record(perf, file, 80, &body);
		}
	}
	perf->data_start = file->bytes.count;
	move_text(file, data);
	perf->data_end = file->bytes.count;
}

static void finish_file(struct perf_data *perf, struct sv_text *file, struct sv_text *data)
{
	const struct attrs attrs = attrs_of(perf);
	const size_t header_size = 104, ids_size = DAT_CPUS * sizeof(uint64_t),
		     entry_size = ATTR_SIZE + 16,
		     attrs_start = header_size + attrs.count * ids_size;
	struct sv_text sections = { 0 };
	uint64_t bits = 0;

	perf->data_start = attrs_start + attrs.count * entry_size;
	perf->data_end = perf->data_start + data->bytes.count;
	ADD_WORDS(perf, file, header_size, entry_size, attrs_start, attrs.count * entry_size,
		  perf->data_start, perf->layout.killed ? 0 : data->bytes.count, 0, 0);
	for (size_t i = 0; i < feature_count(perf); i++)
		bits |= 1U << features[i];
	add(perf, file, bits, perf->dat.layout.long_size);
	add_padded(file, "", header_size - file->bytes.count);
	for (size_t i = 0; i < attrs.count; i++)
		add_ids(perf, file, attrs.indices[i]);
	for (size_t i = 0; i < attrs.count; i++) {
		add_attr(perf, file, attrs.indices[i]);
		ADD_WORDS(perf, file, header_size + i * ids_size, ids_size);
	}
	move_text(file, data);
	for (size_t i = 0; i < feature_count(perf) && !perf->layout.killed; i++) {
		struct sv_text content = feature_of(perf, features[i]);

		ADD_WORDS(perf, file,
			  perf->data_end + 16 * feature_count(perf) + sections.bytes.count,
			  content.bytes.count);
		move_text(&sections, &content);
	}
	move_text(file, &sections);
}

void perf_finish(struct perf_data *perf)
{
	struct sv_text *file = &perf->dat.file, data = { 0 };

	perf_end_round(perf);
	add_id_index(perf, &data);
	move_text(&data, &perf->records);
	sv_text_add(file, perf->layout.big_endian ? "2ELIFREP" : "PERFILE2");
	(perf->layout.pipe ? finish_pipe : finish_file)(perf, file, &data);
	REQUIRE(!file->failed);
	sv_text_free(&perf->round);
	ZSTD_freeCCtx(perf->zstd);
}
