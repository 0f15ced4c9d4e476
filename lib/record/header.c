#include "record/header.h"

#include "formats/tracedat/headers.h"

#include <inttypes.h>

/* Readers differ in which of a thread's names they take, so only its last is given. */
static void add_names(struct sv_text *lines, const struct sv_page_file *file)
{
	struct sv_idmap named = { 0 };

	for (size_t epoch = file->epochs.count; epoch-- > 0;) {
		for (size_t i = file->epochs.items[epoch].names.count; i-- > 0;) {
			const struct sv_thread_name *name =
				&file->epochs.items[epoch].names.items[i];
			const int length = (int)strcspn(name->text, "\n");

			if (!length || sv_idmap_find(&named, name->tid) != SV_NONE)
				continue;
			lines->failed |= !sv_idmap_put(&named, name->tid, 0);
			sv_text_format(lines, "%" PRId32 " %.*s\n", name->tid, length, name->text);
		}
	}
	sv_idmap_free(&named);
}

/* Empties the text. */
static void put_option(struct sv_text *header, enum sv_tracedat_id id, struct sv_text *text)
{
	sv_put_string(text, "");
	sv_put_number(header, id, sizeof(uint16_t));
	sv_put_sized(header, text, sizeof(uint32_t));
	sv_text_clear(text);
}

/* trace-cmd warns of an option that it does not know, but a processor's statistics are any text. */
static void put_options(struct sv_text *header, const struct sv_page_file *file,
			struct sv_text *text)
{
	sv_put_string(header, "options  ");
	sv_text_add(text, SV_TRACEDAT_FACTS);
	for (size_t i = 0; i < file->epochs.count; i++)
		sv_text_add(text, sv_text_string(&file->epochs.items[i].facts));
	put_option(header, SV_TRACEDAT_CPUSTAT, text);
	sv_text_add(text, "[mono]\n");
	put_option(header, SV_TRACEDAT_TRACECLOCK, text);
	sv_put_number(header, SV_TRACEDAT_OPTIONS, sizeof(uint16_t));
}

bool sv_put_header(struct sv_text *header, const struct sv_page_file *file, const size_t *starts)
{
	const struct sv_text *description = &file->description->bytes;
	const char sizes[] = { SV_IS_BIG_ENDIAN, sizeof(long) };
	struct sv_text text = { 0 };

	sv_text_clear(header);
	sv_put_string(header, SV_TRACING_MAGIC "6");
	sv_text_add_bytes(header, sizes, sizeof(sizes));
	sv_put_number(header, file->page_size, sizeof(uint32_t));
	sv_text_add_bytes(header, description->bytes.items, description->bytes.count);
	sv_put_sized(header, &text, sizeof(uint32_t)); /* printk's formats */
	add_names(&text, file);
	sv_put_sized(header, &text, sizeof(uint64_t));
	sv_text_clear(&text);
	sv_put_number(header, file->cpus, sizeof(uint32_t));
	put_options(header, file, &text);
	sv_put_string(header, "flyrecord");
	sv_text_add(&text, "[mono]\n");

	const size_t length =
		header->bytes.count + (2 * file->cpus + 1) * sizeof(uint64_t) + text.bytes.count;
	const size_t first = (length + file->page_size - 1) / file->page_size;

	for (size_t cpu = 0; cpu < file->cpus; cpu++) {
		sv_put_number(header, (uint64_t)(first + starts[cpu]) * file->page_size,
			      sizeof(uint64_t));
		sv_put_number(header, (uint64_t)(starts[cpu + 1] - starts[cpu]) * file->page_size,
			      sizeof(uint64_t));
	}
	sv_put_sized(header, &text, sizeof(uint64_t));
	sv_text_free(&text);
	return !header->failed && SV_EXTEND(header->bytes, first * file->page_size);
}

bool sv_is_recording(const char *path)
{
	struct sv_tracedat_headers headers = { 0 };
	struct sv_input input;
	struct sv_tracedat_file file = { .raw = { .input = &input, .kind = "trace.dat" } };
	struct sv_error ignored;
	/* We compress nothing, so a compressed one is a file that somebody chose to keep. */
	const bool found =
		sv_input_open(&input, path, &ignored) && input.source.kind == SV_SOURCE_FILE &&
		sv_input_fill(&input, &ignored) == SV_STEP_MORE && !input.codec &&
		sv_input_make_seekable(&input, &file.raw.size, &ignored) == SV_STEP_END &&
		sv_tracedat_read_headers(&headers, &file, &ignored) && headers.facts.bytes.count;

	sv_tracedat_headers_free(&headers);
	sv_tracedat_file_close(&file);
	sv_input_close(&input);
	return found;
}
