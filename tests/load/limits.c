/* Past each limit of docs/guide/limits.md, the program refuses within 2 GB and 10 s of processor
 * time. */
#include "tests/support/qemu_log.h"
#include "tests/support/sanitizer.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <zstd.h>

/* A sanitizer reserves terabytes. */
#define CAPS (SANITIZED ? "" : "ulimit -t 10; ulimit -v 2000000;")

static void refuses(int status, const char *message, const char *command)
{
	expect_failure(status, message, "%s %s", CAPS, command);
}

/* Writes the file `many`: the start, and then the item with each number from 1 in its place. */
static void write_many(const char *start, const char *item, int count, const char *end)
{
	FILE *file = fopen(scratch_path("many").text, "w");

	REQUIRE(file);
	fputs(start, file);
	for (int i = 1; i <= count; i++)
		fprintf(file, item, i);
	fputs(end, file);
	REQUIRE(fclose(file) == 0);
}

static void check_count(int limit, const char *message, const char *start, const char *item)
{
	write_many(start, item, limit + 1, "");
	refuses(1, message, "schedview -s many");
}

/* Writes the file `bomb`: the start, and 16 GiB of one byte, in about 600 KiB. */
static void write_bomb(const char *start, char byte)
{
	static char plain[1 << 20];
	char packed[4096];
	struct sv_text bomb = { 0 };
	size_t size = ZSTD_compress(packed, sizeof(packed), start, strlen(start), 1);

	REQUIRE(!ZSTD_isError(size));
	sv_text_add_bytes(&bomb, packed, size);
	memset(plain, byte, sizeof(plain));
	size = ZSTD_compress(packed, sizeof(packed), plain, sizeof(plain), 1);
	for (int i = 0; i < 16 << 10; i++)
		sv_text_add_bytes(&bomb, packed, size);
	scratch_bytes("bomb", bomb.bytes.items, bomb.bytes.count);
	sv_text_free(&bomb);
}

static void check_bomb(const char *message, const char *start, char byte)
{
	write_bomb(start, byte);
	refuses(1, message, "schedview -s bomb");
}

static void skip_if_sanitized(void)
{
	if (SANITIZED)
		skip();
}

TEST(a_record_has_a_size)
{
	check_bomb("limit of 64 MiB", "[{\"time\": 0, \"type\": \"", 'a');
	skip_if_sanitized();
	check_bomb("limit of 64 MiB", "[{\"ph\": \"X\", \"ts\": 0, \"name\": \"", 'a');
	check_bomb("limit of 64 MiB", "# tracer: nop\n", 'a');
	write_bomb("", 'a');
	refuses(1, "limit of 64 MiB", "schedview -s --no-header --trace-events bomb stopped.json");
}

TEST(a_record_has_a_depth_and_a_number_of_fields)
{
	check_count(1024, "at most 1024 levels", "[{\"time\": 0, \"type\": \"a\", \"x\": ", "[%d,");
	check_count(1024, "at most 1024 levels", "[{\"ph\": \"X\", \"ts\": 0, \"args\": ", "[%d,");
	check_count(65536, "at most 65536 fields", "[{\"time\": 0, \"type\": \"a\"", ",\"%d\":0");
	write_many("[{\"ph\": \"C\", \"ts\": 0, \"name\": \"a\", \"args\": {\"0\": 0", ",\"%d\":0",
		   65536, "}}]");
	refuses(1, "more args than the limit of 65536", "schedview -s many");
}

TEST(compressed_input_has_a_ratio)
{
	skip_if_sanitized();
	check_bomb("1,000 times", "[{\"time\": 0, \"type\": \"a\"},", ' ');
	check_bomb("1,000 times", "{\"traceEvents\": [], \"systemTraceEvents\": \"", 'a');
}

TEST(compressed_input_has_a_window)
{
	/* The header of a frame that asks for 2 GiB. */
	scratch_bytes("wide", "\x28\xb5\x2f\xfd\x00\xa8\x01\x00\x00", 9);
	refuses(1, "over 1 GiB of memory", "schedview -s wide");
}

TEST(a_scenario_platform_or_theme_has_a_size_and_a_depth)
{
	write_many("{\"tasks\": ", "[", 2049, "");
	refuses(1, "depth", "schedview -s --scenario many stopped.json");
	skip_if_sanitized();
	refuses(1, "limit of 256 MiB", "schedview -s --scenario /dev/zero stopped.json");
}

#define LINUX_HEAD "a-1 [000] .... 1.000000: "

TEST(processors_clusters_and_types_have_a_number)
{
	check_count(65000, "more processors than the limit of 65000", "",
		    "{\"time\":0,\"type\":\"proc_idled\",\"cpu\":%d}\n");
	check_count(
		65000, "more clusters than the limit of 65000", "",
		"{\"time\":0,\"type\":\"frequency_update\",\"frequency\":1,\"cluster_id\":%d}\n");
	check_count(65000, "more record types than the limit of 65000", "",
		    "{\"time\":0,\"type\":\"t%d\"}\n");
	scratch_file("platform", "{\"clusters\": [{\"procs\": 9223372036854775807}]}");
	refuses(1, "more processors than the limit of 65000",
		"schedview -s --platform platform stopped.json");
	skip_if_sanitized();
	check_count(65000, "more processors than the limit of 65000", "# tracer: nop\n",
		    LINUX_HEAD "cpu_idle: state=1 cpu_id=%d\n");
	check_count(65000, "more record types than the limit of 65000", "# tracer: nop\n",
		    LINUX_HEAD "t%d: a=1\n");
	check_count(65000, "more record types than the limit of 65000", "[",
		    "{\"ph\":\"p%d\",\"ts\":0},");
}

TEST(tasks_threads_and_tracks_have_a_number)
{
	skip_if_sanitized();
	check_count(1000000, "more tasks than the limit of 1000000", "",
		    "{\"time\":0,\"type\":\"job_arrival\",\"tid\":%d}\n");
	check_count(1000000, "than the limit of 1000000", "[",
		    "{\"ph\":\"X\",\"ts\":0,\"dur\":1,\"tid\":%d},");
	check_count(1000000, "than the limit of 1000000", "[",
		    "{\"ph\":\"C\",\"ts\":0,\"name\":\"c\",\"args\":{\"%d\":1}},");
}

TEST(times_have_a_range)
{
	scratch_file("late",
		     "[{\"time\": 0, \"type\": \"a\"}, {\"time\": 4611686019, \"type\": \"a\"}]");
	refuses(2, "no usable \"time\"", "schedview -s late");
	scratch_file("long", "[{\"ph\": \"i\", \"ts\": -3e15}, {\"ph\": \"i\", \"ts\": 3e15}]");
	refuses(1, "146 years", "schedview -s long");
	refuses(64, "146 years", "schedview -s --from 4611686019 stopped.json");
}

TEST(qemu_declarations_have_their_limits)
{
	struct qemu_log log = { 0 };

	qemu_start(&log);
	qemu_save(&log, "log");
	write_many("e(int a", ", int a%d", 16, ")\n");
	refuses(1, "limit of 16", "schedview -s --trace-events many log");
	write_many("", "e%d(void)\n", 65001, "");
	refuses(1, "limit of 65,000", "schedview -s --trace-events many log");
	write_many("", "e", 256, "(void)\n");
	refuses(1, "many: line 1", "schedview -s --trace-events many log");
	scratch_file("events", qemu_declarations);
	write_many("", "--pair p%d=file_open,file_close ", 1001, "");
	refuses(64, "limit of 1000", "schedview -s --trace-events events $(cat many) log");
	qemu_header(&log, 4);
	for (uint64_t id = 0; id <= 65000; id++) {
		char name[16];

		snprintf(name, sizeof(name), "e%" PRIu64, id);
		qemu_mapping(&log, id, name);
	}
	qemu_save(&log, "log");
	refuses(1, "limit of 65000", "schedview -s --trace-events events log");
}

TEST(a_pattern_has_a_number_of_wildcards)
{
	scratch_file("events.json", "[{\"ph\": \"i\", \"ts\": 0}]");
	write_many("c=a+", "*a%d-", 256, "");
	refuses(64, "limit of 255 wildcards", "schedview -s --chain \"$(cat many)\" events.json");
}

TEST(a_recording_has_a_number_of_files)
{
	const struct path path = sample_path("litmus/pfp/st-pfp-0.bin");
	const char *paths[257];
	struct sv_error error;

	for (size_t i = 0; i < SV_COUNT(paths); i++)
		paths[i] = path.text;
	assert_null(sv_metrics_of_reader(sv_reader_new_files(paths, SV_COUNT(paths), NULL, &error),
					 NULL, &error));
	assert_contains(error.text, "more files than the limit of 256");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_record_has_a_size),
		cmocka_unit_test(a_record_has_a_depth_and_a_number_of_fields),
		cmocka_unit_test(compressed_input_has_a_ratio),
		cmocka_unit_test(compressed_input_has_a_window),
		cmocka_unit_test(a_scenario_platform_or_theme_has_a_size_and_a_depth),
		cmocka_unit_test(processors_clusters_and_types_have_a_number),
		cmocka_unit_test(tasks_threads_and_tracks_have_a_number),
		cmocka_unit_test(times_have_a_range),
		cmocka_unit_test(qemu_declarations_have_their_limits),
		cmocka_unit_test(a_pattern_has_a_number_of_wildcards),
		cmocka_unit_test(a_recording_has_a_number_of_files),
	};

	REQUIRE(setenv("XDG_DATA_DIRS", scratch_path("share").text, 1) == 0);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
