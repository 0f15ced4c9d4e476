/* A trace of any other program: its events, and the spans of --pair. */
#include "tests/support/ctf.h"
#include "tests/support/shell.h"

#define BEGIN "app:begin id:x what:s"
#define END "app:end id:x"

TEST(every_kind_of_field_is_listed)
{
	struct ctf ctf = { scratch_path("fields"), CTF_PROGRAMS, .pid = 3, .tid = 4 };

	ctf_event(&ctf, 2, 1000, "app:all small:i large:l address:x text:s name:c real:d bytes:a",
		  -5, INT64_MIN, INT64_C(-16), "a \"b\"\n", "short", 0.25, 0x030201);
	ctf_finish(&ctf);

	const json_t *fields =
		member_at(json_of("schedview --table events --format json fields"), "0/fields");

	assert_equal(integer_at(fields, "small"), -5);
	assert_string_equal(string_at(fields, "large"), "-9223372036854775808");
	assert_string_equal(string_at(fields, "address"), "0xfffffffffffffff0");
	assert_string_equal(string_at(fields, "text"), "a \"b\"\n");
	assert_string_equal(string_at(fields, "name"), "short");
	assert_equal(ns_at(fields, "real"), 250000000);
	assert_equal(integer_at(fields, "bytes/2"), 3);
	assert_equal(integer_at(fields, "common_vtid"), 4);
	assert_equal(integer_at(fields, "common_cpu"), 2);
	assert_true(json_is_null(
		member_at(json_of("schedview --format json fields"), "context_switches")));
}

/* Two processes use the same ids, and the first has two requests open at once. */
static void write_requests(const char *name)
{
	struct ctf ctf = { scratch_path(name), CTF_PROGRAMS, .pid = 1, .tid = 1 };

	ctf_event(&ctf, 0, 1000, BEGIN, INT64_C(1), "read");
	ctf_event(&ctf, 0, 2000, BEGIN, INT64_C(2), "read");
	ctf_event(&ctf, 0, 4000, END, INT64_C(2));
	ctf_event(&ctf, 0, 9000, END, INT64_C(1));
	ctf.pid = ctf.tid = 2;
	ctf_event(&ctf, 1, 3000, BEGIN, INT64_C(1), "write");
	ctf_event(&ctf, 1, 6000, END, INT64_C(1));
	ctf_finish(&ctf);
}

TEST(a_pair_is_matched_on_its_key_within_a_process)
{
	write_requests("keyed");
	assert_string_equal(
		output_of(
			"schedview --pair io=app:begin,app:end,id --table spans --format csv keyed | cut -d, -f4-6"),
		"name,start,stop\nio,0.000000000,0.000008000\nio,0.000001000,0.000003000\nio,0.000002000,0.000005000\n");
	assert_equal(
		shell("schedview -s --pair io=app:begin,app:end,id --deadline io=5us --fail-on-miss keyed")
			.status,
		3);
}

TEST(a_pair_that_begins_twice_cannot_pass_a_gate)
{
	write_requests("keyless");
	expect_failure(
		2, "give the pair a key",
		"schedview -s --pair io=app:begin,app:end --deadline io=5us --fail-on-miss keyless");
}

TEST(a_pair_that_the_trace_lacks_is_refused_with_what_it_has)
{
	write_requests("wrong");
	expect_failure(64, "app:begin", "schedview -s --pair io=app:begun,app:end wrong");
	expect_failure(64, "give id, ", "schedview -s --pair io=app:begin,app:end,what wrong");
	expect_failure(64, "not a pair", "schedview -s --pair io wrong");
	expect_failure(64, "sched_switch", "schedview -s --chain 'c=a>b' wrong");
}

TEST(many_keys_are_matched_in_time_order_across_streams)
{
	struct ctf ctf = { scratch_path("many"), CTF_PROGRAMS, .pid = 1, .tid = 1 };

	ctf_event(&ctf, 0, 0, BEGIN, INT64_C(-1), "");
	for (int64_t id = 0; id < 10000; id++) {
		ctf_event(&ctf, (int)(id % 3), 100 * id + 1, BEGIN, id, "");
		ctf_event(&ctf, 3, 100 * id + 251, END, id);
	}
	ctf_event(&ctf, 0, 2000000, END, INT64_C(-1));
	ctf_finish(&ctf);

	const json_t *spans =
		member_at(json_of("schedview --format json --pair p=app:begin,app:end,id many"),
			  "spans/by_name/p");

	assert_equal(integer_at(spans, "count"), 10001);
	assert_equal(ns_at(spans, "total"), 10000 * 250 + 2000000);
}

TEST(the_library_reads_its_records)
{
	struct sv_error error;
	int64_t count = 0, last_ns = 0;

	write_requests("library");

	struct sv_reader *reader = sv_reader_open(scratch_path("library").text, NULL, &error);

	assert_non_null(reader);
	for (const struct sv_record *record; (record = sv_reader_next(reader, &error)); count++)
		last_ns = sv_record_time(record);
	assert_true(sv_reader_complete(reader, &error));
	assert_equal(count, 6);
	assert_equal(last_ns, 8000);
	sv_reader_free(reader);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_kind_of_field_is_listed),
		cmocka_unit_test(a_pair_is_matched_on_its_key_within_a_process),
		cmocka_unit_test(a_pair_that_begins_twice_cannot_pass_a_gate),
		cmocka_unit_test(a_pair_that_the_trace_lacks_is_refused_with_what_it_has),
		cmocka_unit_test(many_keys_are_matched_in_time_order_across_streams),
		cmocka_unit_test(the_library_reads_its_records),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
