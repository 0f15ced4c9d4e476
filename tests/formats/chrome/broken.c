/* A broken trace event loses only itself, and text around the events loses nothing. */
#include "formats/chrome/document.h"
#include "tests/support/shell.h"
#include "tests/support/trace_events.h"

#include <stdlib.h>
#include <unistd.h>

enum {
	EVENTS = 5
};

static const struct layout {
	const char *opening, *separator, *closing;
	bool indented;
} layouts[] = {
	{ "[", ",", "]", false },
	{ "[\n", ",\n", ",\n", false },
	{ "[\n  ", ",\n  ", "\n]\n", true },
	{ "{'traceEvents':[", ",", "],'displayTimeUnit':'ns'}", false },
	{ "{'traceEvents': [\r\n", ",\r\n", "\r\n]}\r\n", false },
	{ "{\n  'traceEvents': [\n  ", ",\n  ", "\n  ]\n}\n", true },
	{ "", "\n", "\n", false },
	{ "", "\n", "\n", true },
};

static const char *const breakages[] = {
	"{'ph':'X','name':'say 'hi' twice','ts':9,'dur':1}",
	"{'ph':'X','name':'5' disk','ts':9,'dur':1}",
	"{'name':'{'mode': 'fast'}(3): go','ph':'X','ts':9,'dur':1}",
	"{'ph':'X','name':'log {'ph':'X','ts':9,'dur':1}','ts':9,'dur':1}",
	"{'ph':'X','name':'line 'one\nand two'','ts':9,'dur':1}",
	"{'ph':'X','ts':9,'dur':1,'name':'C:\\'}",
	"{'ph':'X','name':'in '[0, 5)','ts':9,'dur':1}",
	"{'ph':'X','ts':9,5,'dur':1}",
	"{'ph':'X','ts':9,'dur':,'args':{'a':[{'b':1}],'c':{'ph':'X','ts':9,'dur':1}}}",
	"{'args':{'a':None,'b':[{'c':1}]},'ph':'X','ts':9,'dur':1}",
	"{'ph':'X','ts':9,'dur':1,'args':{'a':1}",
	"{'ph':'X','ts':9,'dur':1]",
	"{'ph':'X','na",
};

static void add_event(struct sv_text *text, const struct layout *layout, const char *event)
{
	for (; *event; event++) {
		sv_text_add_bytes(text, event, 1);
		if (layout->indented && strchr("{,", *event) && event[1] == '\'')
			sv_text_add(text, "\n    ");
	}
}

/* Events named after their index, with `broken` in place of those whose bit is set. */
static const char *write_events(const struct layout *layout, const char *broken, unsigned which)
{
	struct sv_text text = { 0 };

	sv_text_add(&text, layout->opening);
	for (unsigned i = 0; i < EVENTS; i++) {
		char event[80];

		snprintf(event, sizeof(event),
			 "{'ph':'X','name':'e%u','ts':%u,'dur':1,'args':{'n':[1]}}", i, i);
		sv_text_add(&text, i ? layout->separator : "");
		add_event(&text, layout, which >> i & 1 ? broken : event);
	}
	sv_text_add(&text, layout->closing);

	const char *const result = quoted(sv_text_string(&text));

	sv_text_free(&text);
	return result;
}

/* Checks that just the events outside `which` are read, and returns how many were skipped. */
static int64_t check_the_rest(const char *text, unsigned which)
{
	struct sv_trace *trace = load_text(text, NULL);
	const struct sv_totals totals = trace->run.metrics->totals;
	struct sv_text expected = { 0 };

	for (unsigned i = 0; i < EVENTS; i++)
		if (!(which >> i & 1))
			sv_text_format(&expected, "%se%u %u-%u/1@0",
				       expected.bytes.count ? " " : "", i, i, i + 1);
	if (strcmp(spans_of(trace, SV_TRACK_THREAD), sv_text_string(&expected)) != 0)
		FAIL("%s was read from %s", spans_of(trace, SV_TRACK_THREAD), text);
	assert_equal(totals.complete, !which);
	sv_text_free(&expected);
	sv_trace_free(trace);
	return totals.skipped_records;
}

TEST(one_broken_event_loses_only_itself)
{
	for (size_t layout = 0; layout < SV_COUNT(layouts); layout++) {
		for (size_t kind = 0; kind < SV_COUNT(breakages); kind++) {
			for (unsigned i = 0; i < EVENTS; i++) {
				const char *text =
					write_events(&layouts[layout], breakages[kind], 1U << i);

				/* A last event that is left open passes for a cut. */
				assert_in_range(check_the_rest(text, 1U << i), i < EVENTS - 1, 1);
			}
		}
	}
}

TEST(broken_neighbours_are_each_counted)
{
	for (size_t layout = 0; layout < SV_COUNT(layouts); layout++)
		assert_equal(check_the_rest(write_events(&layouts[layout], breakages[2], 0xe), 0xe),
			     3);
}

TEST(an_open_bracket_does_not_swallow_the_later_events)
{
	for (size_t layout = 0; layout < SV_COUNT(layouts); layout++)
		assert_equal(check_the_rest(write_events(&layouts[layout],
							 "{'ph':'X','ts':9,'args':{'a':[1", 2),
					    2),
			     1);
}

TEST(an_open_bracket_is_found_beyond_the_limit_of_a_record)
{
	const struct result result = shell(
		"{ echo '%s'; head -c %d /dev/zero | tr '\\0' ' '; echo '%s'; } | schedview --format csv -",
		quoted("[{'ph':'i','ts':0},{'ph':'i','a':[1,{'ph':'i','ts':1},{'ph':'i','ts':2},"),
		SV_RECORD_LIMIT, quoted("{'ph':'i','ts':3}]"));

	assert_equal(result.status, 2);
	assert_contains(result.out, "\nrecords,5\n");
	assert_contains(result.out, "\nskipped_records,1\n");
}

TEST(a_lost_opening_brace_or_a_line_of_text_is_one_skipped_record)
{
	static const char *const intruders[] = { "'ph':'X','ts':9,'dur':1}", "warning: slow disk" };

	for (size_t layout = 0; layout < SV_COUNT(layouts); layout++)
		for (size_t i = 0; i < SV_COUNT(intruders); i++)
			assert_equal(
				check_the_rest(write_events(&layouts[layout], intruders[i], 4), 4),
				1);
}

TEST(the_warning_names_the_line_and_the_status_is_2)
{
	scratch_file("quote.json", write_events(&layouts[1], breakages[0], 4));
	expect_failure(2, "quote.json: line 4: ", "schedview -s quote.json");
	expect_failure(2, "quote.json: line 4: ", "schedview --table events quote.json");
}

TEST(the_kernels_text_is_found_after_a_broken_last_event)
{
	struct sv_trace *trace = load_events(
		"{'traceEvents':[{'ph':'X','name':'a'b'}],'systemTraceEvents':'# tracer: nop\\n"
		" t-7 [000] 2.000010: tracing_mark_write: B|7|marked\\n"
		" t-7 [000] 2.000020: tracing_mark_write: E|7\\n'}",
		NULL);

	assert_equal(trace->run.metrics->spans.count, 1);
	assert_equal(trace->run.metrics->totals.skipped_records, 1);
	sv_trace_free(trace);
}

TEST(text_around_the_events_is_no_damage)
{
	for (size_t layout = 0; layout < SV_COUNT(layouts); layout++) {
		struct sv_text text = { 0 };

		sv_text_format(&text, "[root@board ~]# cat trace.json\r\n%s%s",
			       write_events(&layouts[layout], "", 0),
			       "[root@board ~]# exit\r\nConnection to board closed.\r\n");
		assert_equal(check_the_rest(sv_text_string(&text), 0), 0);
		sv_text_free(&text);
	}
}

static enum sv_step add_offsets(struct sv_chrome_document *document, struct sv_text *offsets)
{
	struct sv_error error;
	enum sv_step step;
	bool found;

	while ((step = sv_chrome_document_next(document, &found, &error)) == SV_STEP_MORE)
		if (found)
			sv_text_format(offsets, "%" PRId64 " ", document->list.offset);
	return step;
}

/* The offsets of the events, from a pipe that falls silent after `edge` bytes. */
static struct sv_text read_in_two_parts(const char *text, size_t edge)
{
	struct sv_chrome_document document = { 0 };
	struct sv_text offsets = { 0 };
	struct sv_input input;
	struct sv_error error;
	int ends[2];

	REQUIRE(pipe(ends) == 0 && sv_input_open_pipe(&input, "pipe", ends[0], &error));
	input.source.never_block = true;
	sv_chrome_document_start(&document, &input, NULL);
	assert_equal(write(ends[1], text, edge), edge);
	assert_equal(add_offsets(&document, &offsets), SV_STEP_WAIT);
	assert_equal(write(ends[1], text + edge, strlen(text + edge)), strlen(text + edge));
	close(ends[1]);
	assert_equal(add_offsets(&document, &offsets), SV_STEP_END);
	sv_text_format(&offsets, "and %" PRId64 " broken", document.resync.broken);
	sv_chrome_document_free(&document);
	sv_input_close(&input);
	return offsets;
}

TEST(a_pause_at_any_byte_finds_the_same_events)
{
	for (size_t kind = 0; kind < SV_COUNT(breakages); kind++) {
		const char *text =
			write_events(&layouts[kind % SV_COUNT(layouts)], breakages[kind], 2);
		struct sv_text expected = read_in_two_parts(text, 0);

		for (size_t edge = 1; text[edge]; edge++) {
			struct sv_text found = read_in_two_parts(text, edge);

			assert_string_equal(sv_text_string(&found), sv_text_string(&expected));
			sv_text_free(&found);
		}
		sv_text_free(&expected);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_broken_event_loses_only_itself),
		cmocka_unit_test(broken_neighbours_are_each_counted),
		cmocka_unit_test(an_open_bracket_does_not_swallow_the_later_events),
		cmocka_unit_test(an_open_bracket_is_found_beyond_the_limit_of_a_record),
		cmocka_unit_test(a_lost_opening_brace_or_a_line_of_text_is_one_skipped_record),
		cmocka_unit_test(the_warning_names_the_line_and_the_status_is_2),
		cmocka_unit_test(the_kernels_text_is_found_after_a_broken_last_event),
		cmocka_unit_test(text_around_the_events_is_no_damage),
		cmocka_unit_test(a_pause_at_any_byte_finds_the_same_events),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
