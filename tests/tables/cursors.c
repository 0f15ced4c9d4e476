/* What every table must do, so that code which knows no table can read them all. */
#include "tables/events.h"
#include "tables/tables.h"
#include "tests/support/recording.h"
#include "tests/support/script.h"
#include "tests/support/unit.h"

#include <stdlib.h>

#define EVENT(phase, us, name, more)                                                               \
	"{\"ph\": \"" #phase "\", \"pid\": 1, \"tid\": 1, \"ts\": " #us ", \"name\": \"" #name     \
	"\"" more "},\n"
#define FRAME(start, middle, stop)                                                                 \
	EVENT(B, start, a, "")                                                                     \
	EVENT(s, start, hop, FIELD(id, start))                                                     \
	EVENT(E, middle, a, "")                                                                    \
	EVENT(B, middle, b, "")                                                                    \
	EVENT(f, middle, hop, FIELD(id, start) FIELD(bp, "e"))                                     \
	EVENT(E, stop, b, "")                                                                      \
	EVENT(C, stop, load, ", \"args\": {\"value\": " #start "}")

static struct sv_trace *traces[4];
static struct sv_options *options[2];
static struct sv_error error;

/* Between them, the traces have rows for every table. */
static int load_traces(void **state)
{
	const struct gedf_plan plan = { 1, 2, 5, .load = 0.9, .oversights = 0.2, .records = 600 };
	struct recording recording = { 0 };

	(void)state;
	options[0] = OPTIONS("deadline", "*=8ms");
	REQUIRE(sv_options_set(options[0], SV_OPTION_PLATFORM,
			       sample_path("biglittle.platform.json").text, &error));
	options[1] = sv_options_new(&error);
	REQUIRE(options[1] && sv_options_set(options[1], SV_OPTION_CHAIN, "ab=a+*b-", &error));
	recording_simulate(&recording, &plan, NULL);
	traces[0] = load_file(sample_path("biglittle.json").text, options[0]);
	traces[1] = load_text("[" FRAME(0, 5, 8) FRAME(10, 15, 18) FRAME(20, 25, 28), options[1]);
	traces[2] = load_file(recording_save(&recording, "gedf", "a").text, NULL);
	traces[3] = load_file(sample_path("linux/pipeline.txt.gz").text, NULL);
	recording_free(&recording);
	return 0;
}

static int free_traces(void **state)
{
	(void)state;
	for (size_t i = 0; i < SV_COUNT(traces); i++)
		sv_trace_free(traces[i]);
	for (size_t i = 0; i < SV_COUNT(options); i++)
		sv_options_free(options[i]);
	return 0;
}

static void open_cursor(struct sv_cursor *cursor)
{
	if (!sv_cursor_open(cursor, &error))
		FAIL("%s", error.text);
}

static struct sv_value value_at(struct sv_cursor *cursor, size_t number, const char *column)
{
	assert_true(sv_cursor_read(cursor, number, &error));
	return sv_column_value(sv_column_named(cursor->table->columns, column), cursor->row);
}

static void add_row(struct sv_text *text, struct sv_cursor *cursor, size_t number)
{
	assert_true(sv_cursor_read(cursor, number, &error));
	for (const struct sv_column *column = cursor->table->columns; column->name; column++) {
		sv_value_add(text, sv_column_value(column, cursor->row), SV_FORM_CSV);
		sv_text_add(text, column[1].name ? "," : "\n");
	}
}

/* Gives `check` an open cursor on the table, for each trace in which that has several rows. */
static void check_table(const struct sv_table *table, void (*check)(struct sv_cursor *cursor))
{
	size_t checked = 0;

	for (size_t i = 0; i < SV_COUNT(traces); i++) {
		struct sv_cursor cursor = sv_cursor_on(table, &traces[i]->run);

		open_cursor(&cursor);
		if (cursor.count > 1) {
			check(&cursor);
			checked++;
		}
		sv_cursor_close(&cursor);
	}
	if (!checked)
		FAIL("no trace has rows for %s", table->name);
}

static void check_every_table(void (*check)(struct sv_cursor *cursor))
{
	for (size_t i = 0; sv_table_at(i); i++)
		check_table(sv_table_at(i), check);
	check_table(&sv_explanations_table, check);
	check_table(&sv_span_names_table, check);
}

static void check_columns(struct sv_cursor *cursor)
{
	const struct sv_column *columns = cursor->table->columns;

	for (size_t i = 0; columns[i].name; i++) {
		assert_in_range(i, 0, SV_MOST_COLUMNS - 2);
		assert_ptr_equal(sv_column_named(columns, columns[i].name), &columns[i]);
		if (i && columns[i - 1].hidden)
			assert_true(columns[i].hidden);
	}
}

TEST(columns_are_few_enough_and_named_apart_with_the_hidden_last)
{
	check_every_table(check_columns);
}

static void check_backwards(struct sv_cursor *cursor)
{
	struct sv_text *rows = calloc(cursor->count, sizeof(*rows)), again = { 0 };

	REQUIRE(rows);
	for (size_t i = 0; i < cursor->count; i++)
		add_row(&rows[i], cursor, i);
	for (size_t i = cursor->count; i-- > 0;) {
		sv_text_clear(&again);
		add_row(&again, cursor, i);
		assert_string_equal(sv_text_string(&again), sv_text_string(&rows[i]));
		sv_text_free(&rows[i]);
	}
	sv_text_free(&again);
	free(rows);
}

TEST(rows_are_the_same_in_whatever_order_they_are_read)
{
	check_every_table(check_backwards);
}

static struct sv_text rows_with(struct sv_cursor *cursor, const char *column, int64_t wanted)
{
	struct sv_text text = { 0 };

	for (size_t i = 0; i < cursor->count; i++)
		if (value_at(cursor, i, column).integer == wanted)
			add_row(&text, cursor, i);
	return text;
}

/* As a query would look up `column = wanted`. */
static void check_index(struct sv_cursor *whole, const struct sv_column *column, int64_t wanted)
{
	const struct sv_registry *registry = &whole->run->registry;
	struct sv_cursor narrowed = sv_cursor_on(whole->table, whole->run);
	struct sv_scope filter = { 0 };

	narrowed.filter = &filter;
	if (column->index == SV_BY_TIME) {
		narrowed.window = (struct sv_range){ wanted, wanted + 1 };
	} else {
		const bool by_task = column->index == SV_BY_TASK;
		struct sv_choice *choice = by_task ? &filter.tasks : &filter.cpus;
		const size_t index = sv_idmap_find(
			by_task ? &registry->task_ids : &registry->processor_ids, wanted);

		choice->narrowed = true;
		REQUIRE(SV_EXTEND(choice->chosen, index + 1));
		choice->chosen.items[index] = true;
	}
	open_cursor(&narrowed);

	struct sv_text expected = rows_with(whole, column->name, wanted),
		       found = rows_with(&narrowed, column->name, wanted);

	assert_string_equal(sv_text_string(&found), sv_text_string(&expected));
	if (narrowed.count >= whole->count)
		FAIL("%s.%s narrows nothing", whole->table->name, column->name);
	sv_text_free(&expected);
	sv_text_free(&found);
	sv_cursor_close(&narrowed);
	sv_scope_free(&filter);
}

static void check_indexes(struct sv_cursor *cursor)
{
	for (const struct sv_column *column = cursor->table->columns; column->name; column++) {
		for (size_t i = 0; column->index && i < cursor->count; i += 1 + cursor->count / 5) {
			const struct sv_value value = value_at(cursor, i, column->name);

			if (sv_value_is_known(value) && column->index != SV_BY_TYPE)
				check_index(cursor, column, value.integer);
		}
	}
}

TEST(an_index_leaves_out_rows_but_none_that_match)
{
	check_every_table(check_indexes);
}

static void check_seeks(struct sv_cursor *whole)
{
	struct sv_cursor cursor = sv_cursor_on(&sv_events_table, whole->run);

	cursor.window.from_ns = value_at(whole, whole->count / 3, "time").integer;
	cursor.window.to_ns = value_at(whole, whole->count * 2 / 3, "time").integer;
	open_cursor(&cursor);
	for (size_t i = 0, expected = 0; i < whole->count; i++) {
		const int64_t time_ns = value_at(whole, i, "time").integer;
		size_t found;

		while (expected < cursor.count &&
		       value_at(&cursor, expected, "time").integer < time_ns)
			expected++;
		assert_true(sv_seek_event(&cursor, time_ns, &found, &error));
		assert_equal(found, expected);
	}
	sv_cursor_close(&cursor);
}

TEST(seeking_an_event_finds_the_first_row_at_or_after_the_time)
{
	check_table(&sv_events_table, check_seeks);
}

TEST(a_miss_without_a_job_has_only_its_task)
{
	struct sv_trace *trace = load_text(SCRIPT(LATE(1, 7), END(2)), NULL);
	struct sv_cursor cursor = sv_cursor_on(&sv_misses_table, &trace->run);
	struct sv_text row = { 0 };

	open_cursor(&cursor);
	assert_equal(cursor.count, 1);
	add_row(&row, &cursor, 0);
	assert_string_equal(sv_text_string(&row), "7,T7,,,,,,,,,1,,,,,,,,,\n");
	sv_text_free(&row);
	sv_cursor_close(&cursor);
	sv_trace_free(trace);
}

TEST(the_guide_lists_every_table)
{
	struct sv_text guide = read_file(source_path("docs/guide/tables.md").text), row = { 0 };

	for (size_t i = 0; sv_table_at(i); i++) {
		sv_text_clear(&row);
		sv_text_format(&row, "\n| `%s` | ", sv_table_at(i)->name);
		assert_contains(sv_text_string(&guide), sv_text_string(&row));
	}
	sv_text_free(&row);
	sv_text_free(&guide);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(columns_are_few_enough_and_named_apart_with_the_hidden_last),
		cmocka_unit_test(rows_are_the_same_in_whatever_order_they_are_read),
		cmocka_unit_test(an_index_leaves_out_rows_but_none_that_match),
		cmocka_unit_test(seeking_an_event_finds_the_first_row_at_or_after_the_time),
		cmocka_unit_test(a_miss_without_a_job_has_only_its_task),
		cmocka_unit_test(the_guide_lists_every_table),
	};

	return cmocka_run_group_tests(tests, load_traces, free_traces);
}
