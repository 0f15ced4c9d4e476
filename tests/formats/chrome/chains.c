/* trazer's event chains, held to its own answers and to a backtracking matcher. */
#include "formats/chrome/pattern.h"
#include "tests/support/shell.h"
#include "tests/support/trace_events.h"

#include <stdlib.h>

/* Events and patterns are pairs of a letter and a mark. The n-th event has the time n. */
static struct sv_builder *build(const char *events)
{
	const struct sv_thread thread = { 1, 1 };
	struct sv_error error;
	struct sv_builder *builder = sv_builder_new(&error);

	for (int64_t i = 0; events[2 * i]; i++) {
		const char name[] = { events[2 * i], '\0' }, mark = events[2 * i + 1];

		REQUIRE(mark == '!' ? sv_builder_counter(builder, thread, i + 1, name, 0, &error)
				    : (mark == '+' ? sv_builder_begin : sv_builder_end)(
					      builder, thread, i + 1, name, NULL, &error));
	}
	return builder;
}

static void check_chains(const char *events, const char *pattern, bool skip_any,
			 const char *expected)
{
	struct sv_builder *builder = build(events);
	struct sv_error error;
	struct sv_chains *chains = sv_chains_of_builder(builder, pattern, skip_any, &error);
	struct sv_text found = { 0 };
	const struct sv_chain *chain;

	assert_non_null(chains);
	for (size_t i = 0; (chain = sv_chains_at(chains, i)); i++)
		sv_text_format(&found, "%" PRId64 "-%" PRId64 " ", chain->start_ns,
			       chain->start_ns + chain->duration_ns);
	if (strcmp(sv_text_string(&found), expected) != 0)
		FAIL("%.80s in %.80s gives '%s', not '%s'", pattern, events, sv_text_string(&found),
		     expected);
	sv_text_free(&found);
	sv_chains_free(chains);
	sv_builder_free(builder);
}

TEST(the_chains_are_those_that_trazer_finds)
{
	check_chains("a+b+b-a-", "a+b+b-a-", false, "1-4 ");
	check_chains("a+b+b-a-", "a+a-", false, "");
	check_chains("a+a-a+b+b-a-", "a+*a-", false, "1-2 3-6 ");
	check_chains("a+a-a+a-b+b-", "a+*b-", false, "3-6 ");
	check_chains("a+a-a+a-b+b-", "a+*b-", true, "1-6 ");
	check_chains("a+a+a-a-", "a+*a-", false, "2-3 ");
	check_chains("a+a+a-a-", "a+*a-", true, "1-3 ");
	check_chains("a+a-a+a-a+a-", "a+a-a+", false, "1-3 ");
	check_chains("a+b+b-b+b-c+", "a+*b-c+", false, "");
	check_chains("a+b+b-b+b-c+", "a+*b+b-c+", false, "1-6 ");
	check_chains("a+b+b-b+c+", "a+*b+c+", false, "");
	check_chains("a+a-a+a-b+", "a+a-*b+", false, "1-5 ");
	check_chains("a+b-", " a+*-b-", false, "1-2 ");
	check_chains("a+b-", "a+*absent-", false, "");
}

static bool leaves_open(const char *group, char name, bool after)
{
	int open = 0;

	for (; *group && *group != '*'; group += 2)
		if (group[0] == name && group[1] != '!')
			open = group[1] == '+' ? open + 1 : open ? open - 1 : after;
	return open > 0;
}

/* Just past the match of the pattern from a group on, or NULL. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static const char *backtrack(const char *events, const char *group, bool skip_any)
{
	const size_t length = strcspn(group, "*");
	const char *const next = group + length + 1;

	if (strncmp(events, group, length) != 0)
		return NULL;
	if (!group[length])
		return events + length;
	for (events += length; *events; events += 2) {
		const char *end = backtrack(events, next, skip_any);

		if (end ||
		    (!skip_any && events[1] != '!' &&
		     leaves_open(events[1] == '+' ? group : next, events[0], events[1] == '-')))
			return end;
	}
	return NULL;
}

static void add_terms(struct sv_text *text, struct random *random, int64_t count, size_t names)
{
	while (count--)
		sv_text_format(text, "%c%c", "abc"[random_below(random, names)],
			       "++--!"[random_below(random, 5)]);
}

TEST(the_matcher_agrees_with_backtracking)
{
	struct random random = { 1 };
	size_t matches = 0;

	for (int round = 0; round < 6000; round++) {
		struct sv_text events = { 0 }, pattern = { 0 }, expected = { 0 };
		const size_t names = 1 + random_below(&random, 3);

		add_terms(&events, &random, random_between(&random, 0, 40), names);
		for (int64_t groups = random_between(&random, 1, 4); groups--;) {
			add_terms(&pattern, &random, random_between(&random, 1, round % 3 + 2),
				  names);
			sv_text_add(&pattern, groups ? "*" : "");
		}
		for (const char *const all = sv_text_string(&events), *at = all, *end; *at;
		     at = end ? end : at + 2) {
			end = backtrack(at, sv_text_string(&pattern), round % 2);
			matches += end != NULL;
			if (end)
				sv_text_format(&expected, "%td-%td ", (at - all) / 2 + 1,
					       (end - all) / 2);
		}
		check_chains(sv_text_string(&events), sv_text_string(&pattern), round % 2,
			     sv_text_string(&expected));
		sv_text_free(&events);
		sv_text_free(&pattern);
		sv_text_free(&expected);
	}
	assert_true(matches > 3000);
}

TEST(patterns_that_nearly_match_everywhere_end)
{
	struct sv_text events = { 0 }, pattern = { 0 };

	sv_text_add(&events, "b!");
	for (int i = 0; i < 200000; i++)
		sv_text_add(&events, "a!");
	check_chains(sv_text_string(&events), "a!*a!*a!*a!*a!*a!*b!", true, "");
	for (int i = 0; i < 100000; i++)
		sv_text_add(&pattern, "a!");
	sv_text_add(&pattern, "b!");
	check_chains(sv_text_string(&events), sv_text_string(&pattern), false, "");
	sv_text_free(&events);
	sv_text_free(&pattern);
}

static void check_bad(const char *text, const char *message)
{
	struct sv_pattern pattern = { 0 };
	struct sv_error error;

	assert_false(sv_pattern_parse(&pattern, text, &error));
	assert_equal(error.code, SV_ERROR_ARGUMENT);
	assert_contains(error.text, message);
	sv_pattern_free(&pattern);
}

TEST(a_bad_pattern_is_pointed_at)
{
	struct sv_text many = { 0 };

	check_bad("", "at character 1 (its end): expected a term");
	check_bad("*a+", "'*a+' at character 1 ('*'): expected a term");
	check_bad("a+**b-", "at character 4 ('*')");
	check_bad("a+*", "at character 4 (its end)");
	check_bad("a+*b", "at character 5 (its end): expected +, - or !");
	check_bad("a*b-", "at character 2 ('*'): expected +, - or !");
	check_bad("\xc3\xa9t\xc3\xa9 +", "at character 4 (' ')");
	check_bad("a\xe2\x86\x92", "at character 2 ('\xe2\x86\x92')");
	check_bad("a+b--", "at character 5 ('-'): expected nothing after");
	check_bad("a\x1b", "('\\x1b')");
	for (int i = 0; i < SV_PATTERN_GROUP_LIMIT; i++)
		sv_text_add(&many, "a+*");
	sv_text_add(&many, "a+");
	check_bad(sv_text_string(&many), "limit of 255 wildcards");
	sv_text_free(&many);
	scratch_file("one.json", quoted("[{'ph':'i','ts':0}]"));
	expect_failure(64, "bad pattern 'a+*b?' at character 5",
		       "schedview -s --chain 'c=a+*b?' one.json");
	expect_failure(64, "not NAME=PATTERN", "schedview -s --chain 'a+' one.json");
}

static void check_in_file(const char *text, struct sv_options *options, const char *expected)
{
	struct sv_trace *trace = load_events(text, options);

	assert_string_equal(spans_of(trace, SV_TRACK_CHAINS), expected);
	sv_trace_free(trace);
	sv_options_free(options);
}

TEST(a_file_is_searched_in_its_own_order_across_threads)
{
	static const char text[] =
		"[{'ph':'B','name':'a','ts':5,'tid':1},{'ph':'M','name':'thread_name'},{},"
		"{'ph':'C','name':'n','ts':9},{'ph':'b','name':'b','ts':2,'id':1,'tid':2},{'ph':'E','ts':7,'tid':1}]";

	check_in_file(text, with_chain(NULL, "c=a+n!b+"), "c 2-5");
	check_in_file(text, with_chain(NULL, "c=a+*a-"), "c 5-7");
	check_in_file(text, with_chain(with_chain(NULL, "c=a+n!"), "c=n!b+"), "c 2-9 c 5-9");
	check_in_file(text, with_chain(with_chain(NULL, "old=a+*a-"), "new=a+*b+a-"), "new 5-7");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_chains_are_those_that_trazer_finds),
		cmocka_unit_test(the_matcher_agrees_with_backtracking),
		cmocka_unit_test(patterns_that_nearly_match_everywhere_end),
		cmocka_unit_test(a_bad_pattern_is_pointed_at),
		cmocka_unit_test(a_file_is_searched_in_its_own_order_across_threads),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
