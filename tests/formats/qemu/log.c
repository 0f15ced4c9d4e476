/* The bytes of QEMU logs, their declarations, and the records and lines that come of them. */
#include "formats/qemu/reader.h"
#include "tests/support/qemu_load.h"

/* The records in time order, a line each. */
static void expect_records(struct loading *loading, const char *expected)
{
	const struct sv_record_log *log = &loading->trace->store.log;
	struct sv_record record = { 0 };
	struct sv_text text = { 0 };
	struct sv_field field;

	for (size_t i = 0; i < sv_log_count(log); i++) {
		assert_true(sv_log_read(log, i, &record, &loading->error));
		sv_text_format(&text, "%" PRId64 " %s", record.time_ns, sv_record_type(&record));
		for (size_t j = 0; sv_record_field_at(&record, j, &field); j++)
			sv_text_format(&text, field.kind == SV_FIELD_STRING ? " %s='%s'" : " %s=%s",
				       field.name, field.text);
		sv_text_add(&text, "\n");
	}
	assert_string_equal(sv_text_string(&text), expected);
	sv_record_release(&record);
	sv_text_free(&text);
}

/* Free the result. */
static char *listing_of(struct loading *loading)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	assert_true(sv_trace_write_listing(loading->trace, &sv_qemu_format, out, &loading->error));
	REQUIRE(fclose(out) == 0);
	return text;
}

static void expect_listing(struct loading *loading, const char *expected)
{
	char *text = listing_of(loading);

	assert_string_equal(text, expected);
	free(text);
}

/* A log that names only the event `e`, with id 7. */
static struct loading with_event(const char *declarations)
{
	struct loading loading = { 0 };

	qemu_header(&loading.log, 4);
	qemu_mapping(&loading.log, 7, "e");
	declare(&loading, declarations);
	return loading;
}

static void overwrite(struct loading *loading, size_t at, uint32_t value)
{
	memcpy(loading->log.text.bytes.items + at, &value, sizeof(value));
}

TEST(both_byte_orders_are_read_with_or_without_a_header)
{
	for (int variant = 0; variant < 4; variant++) {
		struct loading loading = { .log = { .swapped = variant & 1, .pid = 9 } };

		declare(&loading, qemu_declarations);
		if (variant & 2)
			set_option(&loading, SV_OPTION_NO_HEADER, "");
		else
			qemu_start(&loading.log);
		qemu_event(&loading.log, Q_LOCK, 1000, "isi", 0xab, "a.c", -28);
		qemu_dropped(&loading.log, 1500, 3);
		assert_equal(load(&loading)->totals.lost_events, 3);
		assert_equal(load(&loading)->totals.origin_ns, 1000);
		expect_records(&loading,
			       "0 qemu_mutex_lock pid=9 mutex='0xab' file='a.c' line=-28\n"
			       "500 Dropped_Event pid=9 num_events_dropped=3\n");
		unload(&loading);
	}
}

TEST(arguments_take_their_declared_type_and_sign)
{
	static const struct {
		const char *declared;
		int64_t stored;
		const char *shown;
	} cases[] = {
		{ "int a", -28, "a=-28" },
		{ "const int a", INT32_MIN, "a=-2147483648" },
		{ "int8_t a", -128, "a=-128" },
		{ "int64_t a", INT64_MIN, "a=-9223372036854775808" },
		{ "uint64_t a", -1, "a=18446744073709551615" },
		{ "unsigned a", UINT32_MAX, "a=4294967295" },
		{ "unsigned  char a", 255, "a=255" },
		{ "unsigned short a", 65535, "a=65535" },
		{ "long unsigned int a", -1, "a=18446744073709551615" },
		{ "unsigned long long a", -1, "a=18446744073709551615" },
		{ "long a", -1, "a=-1" },
		{ "ssize_t a", -1, "a=-1" },
		{ "size_t a", -1, "a=18446744073709551615" },
		{ "char a", -3, "a=-3" },
		{ "char a", 253, "a=253" },
		{ "bool a", 1, "a=true" },
		{ "bool *a", 16, "a='0x10'" },
		{ "char **a", 16, "a='0x10'" },
		{ "unsigned char *a", 16, "a='0x10'" },
		{ "void*a", 0, "a='0x0'" },
		{ "hwaddr a", -1, "a='0xffffffffffffffff'" },
		{ "int pid", 5, "arg_pid=5" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		char text[128];

		snprintf(text, sizeof(text), "e(%s)", cases[i].declared);

		struct loading loading = with_event(text);

		qemu_event(&loading.log, 7, 0, "q", (uint64_t)cases[i].stored);
		assert_equal(load(&loading)->warnings.count, 0);
		snprintf(text, sizeof(text), "0 e pid=0 %s\n", cases[i].shown);
		expect_records(&loading, text);
		unload(&loading);
	}
}

TEST(the_whole_grammar_is_read_and_positions_count_every_declaration)
{
	struct loading loading = { 0 };

	declare(&loading,
		"# comment(int a)\n\n  # another\n"
		"disable gone(int a) \"#%d\"\r\n"
		"Upper_Case(const char* s,char *t , const char * u)\"%s (%s), \\\"%s\\\"\\n\"\n"
		"nothing(void) \"\"\n"
		"vcpu reset(uint8_t  n) \"%0*\" PRIx8\n"
		"disable vcpu tcg mem(TCGv vaddr, uint8_t info) \"a\", \"b\"\n"
		"last()");
	set_option(&loading, SV_OPTION_NO_HEADER, "");
	qemu_event(&loading.log, 1, 0, "sss", "x", "", "z");
	qemu_event(&loading.log, 2, 1, "");
	qemu_event(&loading.log, 3, 2, "ii", 32, 1);
	qemu_event(&loading.log, 4, 3, "ii", 32, 2);
	qemu_event(&loading.log, 5, 4, "iii", 32, 64, 2);
	qemu_event(&loading.log, 6, 5, "");
	assert_equal(load(&loading)->warnings.count, 0);
	expect_records(&loading, "0 Upper_Case pid=0 s='x' t='' u='z'\n"
				 "1 nothing pid=0\n"
				 "2 reset pid=0 __cpu='0x20' n=1\n"
				 "3 mem_trans pid=0 __cpu='0x20' info=2\n"
				 "4 mem_exec pid=0 __cpu='0x20' vaddr='0x40' info=2\n"
				 "5 last pid=0\n");
	unload(&loading);
}

TEST(broken_declarations_are_refused_by_line)
{
	static const char *const cases[][2] = {
		{ "e(void)\ne(int a", "line 2: not a QEMU trace-events file: expected NAME(" },
		{ "(int a)", "line 1: not a QEMU trace-events file: expected NAME(" },
		{ "static e(int a)", "only disable, vcpu and tcg" },
		{ "-(int a)", "an event's name is" },
		{ "e(int)", "needs a type and a name" },
		{ "e(int a[2])", "needs a type and a name" },
		{ "vcpu e(t a,t a,t a,t a,t a,t a,t a,t a,t a,t a,t a,t a,t a,t a,t a,t a)",
		  "limit of 16" },
		{ "# nothing\n", "declares no event" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		struct loading loading = with_event(cases[i][0]);

		expect_refusal(&loading, SV_ERROR_INPUT, cases[i][1]);
		unload(&loading);
	}
}

TEST(a_record_that_contradicts_its_declaration_is_shown_raw)
{
	static const char *const wrong[] = {
		"e(void)",
		"e(long a)",
		"e(long a, int b, int c)",
		"e(int a, int b)",
		"e(bool a, int b)",
		"e(long a, uint32_t b)",
		"e(const char *s, int b)",
		"other(long a, int b)",
	};

	for (size_t i = 0; i < SV_COUNT(wrong); i++) {
		struct loading loading = with_event(wrong[i]);

		/* Read as a string, the first of these has 4 bytes, and so fills its place. */
		qemu_event(&loading.log, 7, 0, "qi", UINT64_C(0x400000004), -1);
		load(&loading);
		expect_records(&loading, "0 e pid=0 payload='0400000004000000ffffffffffffffff'\n");
		expect_warning(&loading, SV_ERROR_DOUBT,
			       "another QEMU version: 1 record is shown raw");
		expect_listing(&loading,
			       "e 0.000 pid=0 payload=0400000004000000ffffffffffffffff\n");
		unload(&loading);
	}
}

TEST(declarations_that_lack_an_untraced_event_are_suspect)
{
	struct loading loading = with_event("e(int a)");

	qemu_mapping(&loading.log, 8, "newer");
	qemu_event(&loading.log, 7, 0, "i", 1);
	load(&loading);
	expect_warning(&loading, SV_ERROR_NOTE,
		       "lacks 1 of the events that the log names, such as newer");
	unload(&loading);
}

TEST(without_declarations_there_are_names_or_numbers_and_payloads)
{
	struct loading loading = { 0 };

	qemu_start(&loading.log);
	qemu_event(&loading.log, Q_PART, 5, "i", -1);
	qemu_event(&loading.log, Q_TICK, 6, "");
	qemu_dropped(&loading.log, 7, 2);
	assert_true(load(&loading)->totals.complete);
	expect_records(&loading, "0 qcow2_writev_start_part pid=0 payload='ffffffffffffffff'\n"
				 "1 tick pid=0\n2 Dropped_Event pid=0 num_events_dropped=2\n");
	expect_warning(&loading, SV_ERROR_NOTE, "give --trace-events");
	unload(&loading);

	qemu_event(&loading.log, 12, 5, "");
	expect_refusal(&loading, SV_ERROR_FOREIGN, "not a trace in a known format");
	set_option(&loading, SV_OPTION_INPUT_FORMAT, "qemu");
	expect_refusal(&loading, SV_ERROR_FOREIGN, "give --no-header");
	set_option(&loading, SV_OPTION_NO_HEADER, "");
	load(&loading);
	expect_records(&loading, "0 event_12 pid=0\n");
	expect_warning(&loading, SV_ERROR_NOTE, "events have only numbers");
	overwrite(&loading, 0, 77);
	expect_refusal(&loading, SV_ERROR_FOREIGN, "neither a header nor a record");
	unload(&loading);
}

TEST(the_listing_is_the_scripts)
{
	struct loading loading = usual_start();

	qemu_event(&loading.log, Q_TICK, 5000, "");
	loading.log.pid = UINT32_MAX;
	qemu_event(&loading.log, Q_WRITE_DONE, 1239567, "ii", 0, -28);
	loading.log.pid = 7;
	qemu_dropped(&loading.log, 1239568, 992);
	qemu_event(&loading.log, Q_OPEN, 1239068, "s", "");
	qemu_event(&loading.log, Q_OPEN, 1239068, "s", "it's");
	qemu_event(&loading.log, Q_OPEN, 1239068, "s", "\"a\"");
	qemu_event(&loading.log, Q_OPEN, 1229068, "s", "'\"\\ \t\n\r\x1b\x7f\xc3\xa9\xff");
	load(&loading);
	expect_listing(
		&loading,
		"tick 0.000 pid=0 \n"
		"qcow2_writev_done_req 1234.567 pid=4294967295 co=0x0 ret=0xffffffffffffffe4\n"
		"Dropped_Event 0.001 pid=7 num_events_dropped=0x3e0\n"
		"file_open -0.500 pid=7 path=b''\n"
		"file_open 0.000 pid=7 path=b\"it's\"\n"
		"file_open 0.000 pid=7 path=b'\"a\"'\n"
		"file_open -10.000 pid=7 path=b'\\'\"\\\\ \\t\\n\\r\\x1b\\x7f\\xc3\\xa9\\xff'\n");
	set_option(&loading, SV_OPTION_EVENT, "[Dtq]*");
	set_option(&loading, SV_OPTION_FROM, "1ns");
	load(&loading);
	expect_listing(&loading,
		       "qcow2_writev_done_req 0.000 pid=4294967295 co=0x0 ret=0xffffffffffffffe4\n"
		       "Dropped_Event 0.001 pid=7 num_events_dropped=0x3e0\n");
	unload(&loading);
}

TEST(the_longest_record_is_listed_and_read_back)
{
	enum {
		LENGTH = (64 << 10) - 4
	};
	static char string[LENGTH + 1];
	struct loading loading = usual_start();
	struct sv_record record = { 0 };
	struct sv_field field;

	memset(string, 1, LENGTH);
	for (uint64_t i = 0; i < 5; i++)
		qemu_event(&loading.log, Q_OPEN, 0, "s", string);
	assert_true(load(&loading)->totals.complete);
	assert_true(sv_log_read(&loading.trace->store.log, 4, &record, &loading.error));
	assert_true(sv_record_field(&record, "path", &field));
	assert_string_equal(field.text, string);

	char *text = listing_of(&loading);

	assert_equal(strlen(text),
		     5 * (strlen("file_open 0.000 pid=0 path=b''\n") + 4 * (size_t)LENGTH));
	free(text);
	sv_record_release(&record);
	unload(&loading);
}

TEST(mappings_are_no_records_and_may_follow_events)
{
	struct loading loading = with_event("module(void)\ne(void)");

	assert_equal(load(&loading)->totals.records, 0);
	assert_true(load(&loading)->totals.complete);
	qemu_event(&loading.log, 7, 1, "");
	qemu_mapping(&loading.log, UINT64_C(1) << 63, "module");
	qemu_mapping(&loading.log, 7, "e");
	qemu_event(&loading.log, UINT64_C(1) << 63, 2, "");
	assert_equal(load(&loading)->totals.records, 2);
	expect_records(&loading, "0 e pid=0\n1 module pid=0\n");
	qemu_mapping(&loading.log, 7, "module");
	expect_refusal(&loading, SV_ERROR_INPUT, "event 7 is named both e and module");
	unload(&loading);
}

TEST(too_many_mappings_are_refused)
{
	struct loading loading = { 0 };

	qemu_header(&loading.log, 4);
	for (uint64_t id = 0; id <= SV_TYPE_LIMIT; id++)
		qemu_mapping(&loading.log, id, "e");
	expect_refusal(&loading, SV_ERROR_INPUT, "limit of 65000");
	unload(&loading);
}

TEST(another_version_is_refused_by_number)
{
	for (uint64_t version = 0; version < 6; version += version == 3 ? 2 : 1) {
		struct loading loading = { .log.swapped = version % 2 };
		char text[64];

		qemu_header(&loading.log, version);
		snprintf(text, sizeof(text), "byte 16: a QEMU log of format version %" PRIu64 ";",
			 version);
		expect_refusal(&loading, SV_ERROR_INPUT, text);
		unload(&loading);
	}
}

TEST(counts_and_times_at_their_edges_overflow_nothing)
{
	struct loading loading = usual_start();

	qemu_dropped(&loading.log, SV_TIME_LIMIT_NS - 1, UINT64_MAX);
	qemu_dropped(&loading.log, 0, INT64_MAX);
	qemu_event(&loading.log, Q_TICK, SV_TIME_LIMIT_NS, "");

	const struct sv_totals *totals = &load(&loading)->totals;

	assert_equal(totals->lost_events, INT64_MAX);
	assert_equal(totals->duration_ns, SV_TIME_LIMIT_NS - 1);
	expect_warning(&loading, SV_ERROR_PARTIAL, "has a time beyond 146 years");
	unload(&loading);
}

enum {
	MIXED = 12
};

/* Adds events of several shapes, and gives where each starts and the last ends. */
static void add_mixed(struct qemu_log *log, size_t edges[MIXED + 1])
{
	for (size_t i = 0; i < MIXED; i++) {
		edges[i] = log->text.bytes.count;
		if (i == 7)
			qemu_dropped(log, 100 * i, 5);
		else if (i % 3 == 0)
			qemu_event(log, i % 2 ? Q_CLOSE : Q_OPEN, 100 * i, "s", "disk.qcow2");
		else
			qemu_event(log, i % 3 == 1 ? Q_LOCKED : Q_UNLOCK, 100 * i, "isi", 64, "a.c",
				   3);
	}
	edges[MIXED] = log->text.bytes.count;
}

TEST(a_cut_anywhere_gives_the_whole_records)
{
	struct loading loading = usual_start();
	size_t edges[MIXED + 1], whole = MIXED;

	add_mixed(&loading.log, edges);
	for (size_t length = edges[MIXED]; length > 0; length--) {
		loading.log.text.bytes.count = length;
		whole -= whole && length < edges[whole];
		if (length < 24) {
			expect_refusal(&loading, length > 8 ? SV_ERROR_INPUT : SV_ERROR_FOREIGN,
				       length > 8 ? "cut short in its header" : "not a trace");
			continue;
		}

		const struct sv_totals *totals = &load(&loading)->totals;

		assert_equal(totals->records, whole);
		assert_equal(totals->skipped_records, 0);
		if (length >= edges[0])
			assert_equal(totals->complete, length == edges[whole]);
		if (length > edges[whole])
			expect_warning(&loading, SV_ERROR_PARTIAL,
				       "cut short in the middle of a record");
	}
	unload(&loading);
}

TEST(a_wrong_length_kind_or_id_costs_only_its_record)
{
	static const struct {
		size_t at;
		uint32_t value;
		const char *why;
	} cases[] = {
		{ 24, 0, "has an impossible length" },
		{ 24, 23, "has an impossible length" },
		{ 24, UINT32_MAX, "has an impossible length" },
		{ 24, 60000, "has a length that reaches past the end" },
		{ 24, 30, "has a length that leads nowhere" },
		{ 24, 100, "has a length that leads nowhere" },
		{ 0, 2, "is neither an event nor a mapping" },
		{ 8, 999, "is of an event that the log has not named" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		struct loading loading = usual_start();
		size_t edges[MIXED + 1];

		add_mixed(&loading.log, edges);
		overwrite(&loading, edges[4] + cases[i].at, cases[i].value);
		assert_equal(load(&loading)->totals.skipped_records, 1);
		assert_equal(sv_log_count(&loading.trace->store.log), MIXED - 1);
		expect_warning(&loading, SV_ERROR_PARTIAL, cases[i].why);
		assert_equal(sv_metrics_warning(loading.trace->run.metrics, 0)->offset, edges[4]);
		unload(&loading);
	}
}

TEST(the_lengths_of_names_and_strings_are_not_trusted)
{
	struct loading loading = usual_start();
	size_t edges[MIXED + 1];

	add_mixed(&loading.log, edges);
	overwrite(&loading, 24 + 16, UINT32_MAX);
	overwrite(&loading, edges[0] + 32, UINT32_MAX);
	assert_equal(load(&loading)->totals.skipped_records, 1);
	assert_equal(sv_log_count(&loading.trace->store.log), MIXED);
	expect_warning(
		&loading, SV_ERROR_PARTIAL,
		"byte 24: skipped 1 damaged record, which gives an event an impossible name");
	expect_warning(&loading, SV_ERROR_DOUBT, "does not fit this file_open");
	unload(&loading);
}

TEST(every_way_of_reading_a_mutated_log_agrees)
{
	struct random random = { 7 };
	struct sv_record record = { 0 };
	int loaded = 0;

	for (int round = 0; round < 1500; round++) {
		struct loading loading = usual_start();
		const struct sv_text *text = &loading.log.text;
		size_t edges[MIXED + 1], lines = 0;

		set_option(&loading, SV_OPTION_PAIR, "f=file_open,file_close,path");
		add_mixed(&loading.log, edges);
		for (uint32_t i = random_below(&random, 8) + 1; i > 0; i--)
			text->bytes.items[random_below(&random, text->bytes.count)] =
				(char)(random_next(&random) >> random_between(&random, 55, 63));
		if (try_load(&loading)) {
			const struct sv_totals *totals = &loading.trace->run.metrics->totals;
			const struct sv_record_log *log = &loading.trace->store.log;
			int64_t previous_ns = 0;

			for (size_t i = 0; i < sv_log_count(log); i++) {
				assert_true(sv_log_read(log, i, &record, &loading.error));
				assert_true(record.time_ns >= previous_ns);
				previous_ns = record.time_ns;
			}

			char *listing = listing_of(&loading);

			for (const char *at = listing; *at; at++)
				lines += *at == '\n';
			free(listing);
			assert_equal(lines, sv_log_count(log));
			assert_equal(lines, totals->records - totals->skipped_records);
			loaded++;
		}
		unload(&loading);
	}
	sv_record_release(&record);
	assert_true(loaded > 1000);
}

static bool note_call(const struct sv_record *record, void *calls, const char *handler)
{
	struct sv_field field;

	sv_text_format(calls, "%s(%s, %" PRId64, handler, sv_record_type(record),
		       sv_record_time(record));
	for (size_t i = 0; sv_record_field_at(record, i, &field); i++)
		sv_text_format(calls, ", %s=%s", field.name, field.text);
	sv_text_add(calls, ") ");
	return true;
}

static bool on_own(const struct sv_record *record, void *calls)
{
	return note_call(record, calls, "own");
}

static bool on_other(const struct sv_record *record, void *calls)
{
	return note_call(record, calls, "catchall");
}

static void on_edge(void *calls)
{
	sv_text_add(calls, "| ");
}

TEST(an_analyser_gets_the_calls_that_the_scripts_does)
{
	const struct sv_type_handler handlers[] = { { "qemu_mutex_lock", on_own },
						    { "Dropped_Event", on_own },
						    { NULL, NULL } };
	const struct sv_analyser analyser = { on_edge, handlers, on_other, on_edge };
	struct loading loading = usual_start();
	struct sv_text calls = { 0 };

	loading.log.pid = 3;
	qemu_dropped(&loading.log, 900, 4);
	qemu_event(&loading.log, Q_LOCK, 100, "isi", 16, "a.c", -1);
	qemu_event(&loading.log, Q_QUERY_DONE, 200, "si", "{}", 0);

	struct sv_reader *reader = sv_reader_open(qemu_save(&loading.log, "log").text,
						  loading.options, &loading.error);

	REQUIRE(reader);
	assert_true(sv_analyse(reader, &analyser, &calls, &loading.error));
	assert_null(sv_reader_next(reader, &loading.error));
	assert_true(sv_reader_complete(reader, &loading.error));
	assert_string_equal(sv_text_string(&calls),
			    "| own(Dropped_Event, 800, pid=3, num_events_dropped=4) "
			    "own(qemu_mutex_lock, 0, pid=3, mutex=0x10, file=a.c, line=-1) "
			    "catchall(qmp_exit_query, 100, pid=3, result={}, succeeded=false) | ");
	sv_reader_free(reader);
	sv_text_free(&calls);
	unload(&loading);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(both_byte_orders_are_read_with_or_without_a_header),
		cmocka_unit_test(arguments_take_their_declared_type_and_sign),
		cmocka_unit_test(the_whole_grammar_is_read_and_positions_count_every_declaration),
		cmocka_unit_test(broken_declarations_are_refused_by_line),
		cmocka_unit_test(a_record_that_contradicts_its_declaration_is_shown_raw),
		cmocka_unit_test(declarations_that_lack_an_untraced_event_are_suspect),
		cmocka_unit_test(without_declarations_there_are_names_or_numbers_and_payloads),
		cmocka_unit_test(the_listing_is_the_scripts),
		cmocka_unit_test(the_longest_record_is_listed_and_read_back),
		cmocka_unit_test(mappings_are_no_records_and_may_follow_events),
		cmocka_unit_test(too_many_mappings_are_refused),
		cmocka_unit_test(another_version_is_refused_by_number),
		cmocka_unit_test(counts_and_times_at_their_edges_overflow_nothing),
		cmocka_unit_test(a_cut_anywhere_gives_the_whole_records),
		cmocka_unit_test(a_wrong_length_kind_or_id_costs_only_its_record),
		cmocka_unit_test(the_lengths_of_names_and_strings_are_not_trusted),
		cmocka_unit_test(every_way_of_reading_a_mutated_log_agrees),
		cmocka_unit_test(an_analyser_gets_the_calls_that_the_scripts_does),
	};

	return cmocka_run_group_tests(tests, hide_installed_qemu, NULL);
}
