/* Runs the commands of the README and of docs/, and holds what they show to what the program
 * prints and draws. UPDATE_SCREENS=1 writes that anew. */
#include "tests/support/saved.h"
#include "tests/support/screen.h"
#include "tests/support/shell.h"

#include <stdlib.h>

#define FENCE "```"
#define TOUR_COMMAND "schedview --scenario traces/biglittle.scenario.json traces/biglittle.json"

/* For the files that a page makes up. */
static const char stand_ins[] =
	"for name in trace old new run a; do cp traces/biglittle.json $name.json; done; "
	"gzip <a.json >b.json.gz; mkdir runs; cp a.json b.json.gz runs; "
	"mkdir -p sweep/ffa/1 sweep/edf/1; cp a.json sweep/ffa/1/trace.json; "
	"cp traces/biglittle.scenario.json sweep/ffa/1/scenario.json; "
	"cp traces/backlog.json sweep/edf/1/trace.json; "
	"cp traces/backlog.scenario.json sweep/edf/1/scenario.json; "
	"for i in 0 1; do cp traces/litmus/pfp/st-pfp-$i.bin st-run-$i.bin; done; "
	"mkdir run experiments; cp st-run-* run; cp -R run experiments; "
	"zcat traces/linux/inversion.txt.gz | sed 's/\\<hi\\>/ctl/g' >trace.txt; "
	"sed s/cycle/Frame/ traces/chrome/control-loop.json >frames.json";

struct page {
	const char *name, *at;
	struct sv_text expected;
	struct screen *screen;
};

static size_t commands_run, outputs_compared;

static bool starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

/* With its newline, and with the next line if it ends in a backslash. */
static size_t line_length(const char *line)
{
	const char *end = strchrnul(line, '\n');

	while (end > line && end[-1] == '\\' && *end)
		end = strchrnul(end + 1, '\n');
	return (size_t)(end - line) + (*end != '\0');
}

static void keep_line(struct page *page)
{
	sv_text_add_bytes(&page->expected, page->at, line_length(page->at));
	page->at += line_length(page->at);
}

static void skip_output(struct page *page)
{
	while (*page->at && !starts_with(page->at, FENCE) && !starts_with(page->at, "$ "))
		page->at += line_length(page->at);
}

static const char *folder_of(const struct page *page)
{
	return strstr(sv_text_string(&page->expected), "run in `traces/`") ? "traces" : ".";
}

static void compare_output(struct page *page)
{
	const char *command = page->at + strlen("$ ");
	const struct result result =
		shell("cd %s; %.*s", folder_of(page), (int)line_length(command), command);

	keep_line(page);
	skip_output(page);
	sv_text_add(&page->expected, result.err);
	sv_text_add(&page->expected, result.out);
	outputs_compared++;
}

/* The report of a miss, or of a partial answer, is no failure. A followed file may never end. */
static void run_command(const struct page *page, const char *line)
{
	const int length = (int)line_length(line);
	const bool follows = memmem(line, (size_t)length, " -f ", 4) != NULL;

	/* Only a guest is ever recorded. */
	if (memmem(line, (size_t)length, "[OPTION]", 8) ||
	    memmem(line, (size_t)length, "--record", 8))
		return;

	const struct result result =
		shell("cp -f %s trace.json; cd %s; %s%.*s",
		      strstr(page->name, "chrome") ? "frames.json" : "a.json", folder_of(page),
		      follows ? "timeout 0.5 " : "", length, line);

	if (result.status != 0 && result.status != 2 && result.status != 3 &&
	    !(follows && result.status == 124))
		FAIL("%s: %.*s ended with %d: %s", page->name, length, line, result.status,
		     result.err);
	commands_run++;
}

/* The viewer of the tour's first command, on a terminal without colours. */
static struct screen *open_tour(void)
{
	struct screen *screen =
		screen_open(sample_path("biglittle.json").text,
			    OPTIONS("scenario", sample_path("biglittle.scenario.json").text));

	sv_viewer_set_capabilities(&screen->viewer,
				   (struct sv_capabilities){ 0, 0, &sv_unicode_glyphs });
	return screen;
}

/* "```screen FIRST-LAST KEY...". The keys go on from those of the block before. */
static void compare_screen(struct page *page)
{
	char *rest, keys[80];
	const long first = strtol(page->at + strlen(FENCE "screen"), &rest, 10);
	const long last = strtol(rest + 1, &rest, 10);

	assert_contains(sv_text_string(&page->expected), TOUR_COMMAND "\n");
	if (!page->screen)
		page->screen = open_tour();
	rest += strspn(rest, " ");
	snprintf(keys, sizeof(keys), "%.*s", (int)strcspn(rest, "\n"), rest);
	screen_press(page->screen, keys);
	keep_line(page);
	skip_output(page);
	for (long row = first; row <= last; row++)
		sv_text_add(&page->expected, screen_row(page->screen, (int)row - 1));
}

static bool check_page(const char *name)
{
	struct sv_text text = read_file(source_path(name).text);
	struct page page = { .name = name, .at = sv_text_string(&text) };

	for (bool fenced = false; *page.at;) {
		const size_t indent = strspn(page.at, " ");

		fenced ^= starts_with(page.at, FENCE);
		if ((fenced || indent >= 4) && starts_with(page.at + indent, "schedview "))
			run_command(&page, page.at + indent);
		if (starts_with(page.at, FENCE "screen"))
			compare_screen(&page);
		else if (fenced && starts_with(page.at, "$ "))
			compare_output(&page);
		else
			keep_line(&page);
	}

	const bool same = is_saved(name, sv_text_string(&page.expected));

	if (page.screen)
		screen_close(page.screen);
	sv_text_free(&page.expected);
	sv_text_free(&text);
	return same;
}

TEST(every_command_runs_and_prints_what_its_page_shows)
{
	const char *names = output_of("cd '%s'; ls README.md docs/*/*.md", source_path("").text);
	bool same = true;

	output_of("set -e; cp -R '%s' traces; chmod -R u+w traces; %s", sample_path("").text,
		  stand_ins);
	for (; *names; names += line_length(names)) {
		char name[64];

		snprintf(name, sizeof(name), "%.*s", (int)line_length(names) - 1, names);
		if (!strstr(name, "ctf") || has_program("schedview-ctf"))
			same &= check_page(name);
	}
	assert_true(same && commands_run >= 30 && outputs_compared >= 10);
}

/* An anchor is its heading in lower case, with hyphens for spaces and no other punctuation. */
TEST(every_link_leads_to_a_page_and_a_heading)
{
	assert_string_equal(
		output_of(
			"top='%s'; for page in \"$top\"/README.md \"$top\"/docs/*/*.md; do cd \"${page%%/*}\"; page=${page##*/}; grep -o ']([^):]*)' $page | tr -d '])(' | tr '#' ' ' | sed \"s/^ /$page /\" | while read -r file anchor; do "
			"[ -e $file ] && { [ -z \"$anchor\" ] || sed -n 's/^#\\+ //p' $file | tr 'A-Z ' a-z- | tr -cd 'a-z0-9_\\n-' | grep -qx -- $anchor; } || echo $page: $file $anchor; done; done",
			source_path("").text),
		"");
}

TEST(the_readme_lists_every_page)
{
	assert_string_equal(output_of("cd '%s'; grep -o 'docs/[a-z/-]*\\.md' README.md | sort -u",
				      source_path("").text),
			    output_of("cd '%s'; ls docs/*/*.md | sort", source_path("").text));
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_command_runs_and_prints_what_its_page_shows),
		cmocka_unit_test(every_link_leads_to_a_page_and_a_heading),
		cmocka_unit_test(the_readme_lists_every_page),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
