/* --help, the manual page and the completions are held to the tables of options and actions.
 * UPDATE_SCREENS=1 writes their parts anew. */
#include "export/kinds.h"
#include "schedview/option_table.h"
#include "tests/support/saved.h"
#include "tests/support/shell.h"
#include "tests/support/tmux.h"
#include "ui/control/actions.h"

#define MANUAL_PAGE "packaging/schedview.1.in"

static struct sv_text text;

static int end(void **state)
{
	(void)state;
	sv_text_free(&text);
	return 0;
}

static int end_in_tmux(void **state)
{
	tmux_stop();
	return end(state);
}

static void expect_part(const char *file, const char *part)
{
	char after[32], before[32];

	snprintf(after, sizeof(after), "BEGIN %s", part);
	snprintf(before, sizeof(before), "END %s", part);
	assert_true(is_saved_between(file, after, before, sv_text_string(&text)));
}

static bool needs_argument(const struct option_entry *entry)
{
	return entry->argument && *entry->argument != '[';
}

static bool takes(const struct option_entry *entry, const char *kind)
{
	return strstr(entry->argument, kind) != NULL;
}

static bool has_words(const struct option_entry *entry)
{
	return entry->words || entry->id == OPTION_COMMAND;
}

static void add_words(const struct option_entry *entry)
{
	for (size_t i = 0; !entry->words && sv_action_at(i); i++)
		sv_text_format(&text, "%s%s", i ? " " : "", sv_action_at(i)->name);
	add_option_words(&text, entry);
}

/* Valid until the next call. */
static const char *part_of(const struct option_entry *entry, typeof(add_option_help) *add)
{
	static struct sv_text part;

	sv_text_clear(&part);
	add(&part, entry);
	return sv_text_string(&part);
}

static void add_roff(const char *words)
{
	for (; *words; words++) {
		if (*words == '-' || *words == '\'')
			sv_text_add(&text, *words == '-' ? "\\-" : "\\(aq");
		else
			sv_text_add_bytes(&text, words, 1);
	}
}

static void add_in_font(const char *before, char font, const char *words)
{
	sv_text_format(&text, "%s\\f%c", before, font);
	add_roff(words);
	sv_text_add(&text, "\\fR");
}

static void add_paragraph(const char *help)
{
	sv_text_add(&text, "\n");
	add_roff(help);
	sv_text_add(&text, "\n");
}

TEST(the_manual_page_has_every_option)
{
	for (const struct option_entry *entry = option_table; entry->help; entry++) {
		if (!entry->name) {
			sv_text_add(&text, ".SS");
			add_paragraph(entry->help);
			continue;
		}
		sv_text_add(&text, ".TP\n");
		if (entry->letter)
			sv_text_format(&text, "\\fB\\-%c\\fR, ", entry->letter);
		sv_text_add(&text, "\\fB\\-\\-");
		add_roff(entry->name);
		sv_text_add(&text, "\\fR");
		if (entry->argument)
			add_in_font(needs_argument(entry) ? " " : "", 'I', entry->argument);
		add_paragraph(part_of(entry, add_option_help));
	}
	expect_part(MANUAL_PAGE, "options");
}

TEST(the_manual_page_has_every_key)
{
	const struct sv_action *action;

	for (size_t i = 0; (action = sv_action_at(i)); i++) {
		const bool has_keys = action->keys && *action->keys;

		if (action->group)
			sv_text_format(&text, ".SS %s\n", action->group);
		sv_text_add(&text, ".TP\n");
		if (has_keys)
			add_in_font("", 'B', action->keys);
		add_in_font(has_keys ? ", :" : ":", 'R', action->name);
		if (action->argument)
			add_in_font(" ", 'I', action->argument);
		add_paragraph(action->help);
	}
	expect_part(MANUAL_PAGE, "keys");
}

/* Only a guest is ever recorded. */
TEST(the_manual_pages_examples_run)
{
	const char *statuses = output_of(
		"ln -s '%s' traces; sed -n '/^\\.EX/,/^\\.EE/{/^\\./d; s/\\\\-/-/g; /--record/d; s/\\\\e$/\\\\/; s/[^\\\\]$/& >out 2>\\&1; echo $?/; p}' '%s' | sh",
		sample_path("").text, source_path(MANUAL_PAGE).text);

	assert_string_equal(statuses, "0\n0\n0\n3\n");
}

TEST(the_bash_completion_has_every_option)
{
	sv_text_add(&text, "\toptions='");
	for (const struct option_entry *entry = option_table; entry->help; entry++)
		if (entry->name)
			sv_text_format(&text, "\n\t\t--%s", entry->name);
	sv_text_add(&text, "'\n\tcase $prev in\n");
	for (const struct option_entry *entry = option_table; entry->help; entry++) {
		if (!needs_argument(entry))
			continue;
		sv_text_format(&text, "\t--%s", entry->name);
		if (entry->letter)
			sv_text_format(&text, " | -%c", entry->letter);
		sv_text_format(&text, ") files=%s",
			       takes(entry, "FILE")  ? "files"
			       : takes(entry, "DIR") ? "folders"
						     : "none");
		if (has_words(entry)) {
			sv_text_add(&text, " values='");
			add_words(entry);
			sv_text_add(&text, "'");
		}
		sv_text_add(&text, " ;;\n");
	}
	sv_text_add(&text, "\tesac\n");
	expect_part("packaging/schedview.bash", "options");
}

/* For a spec of _arguments, in single quotes. */
static void add_zsh(const char *words)
{
	for (; *words; words++)
		sv_text_format(&text,
			       *words == '\''          ? "'\\%c'"
			       : strchr("[]:", *words) ? "\\%c"
						       : "%c",
			       *words);
}

static void add_zsh_argument(const struct option_entry *entry)
{
	sv_text_add(&text, ":");
	add_zsh(entry->argument);
	sv_text_add(&text, ":");
	if (has_words(entry)) {
		sv_text_add(&text, takes(entry, "FILE") ? "{compadd " : "(");
		add_words(entry);
		sv_text_add(&text, takes(entry, "FILE") ? " || _files}" : ")");
	} else {
		sv_text_add(&text, takes(entry, "FILE")  ? "_files"
				   : takes(entry, "DIR") ? "_files -/"
							 : " ");
	}
}

TEST(the_zsh_completion_has_every_option)
{
	for (const struct option_entry *entry = option_table; entry->help; entry++) {
		const bool needs = needs_argument(entry);

		if (!entry->name)
			continue;
		sv_text_add(&text, needs ? "\t'*'" : "\t");
		if (entry->letter)
			sv_text_format(&text, "{-%c%s,", entry->letter, needs ? "+" : "");
		sv_text_format(&text, "--%s%s%s'[", entry->name,
			       needs             ? "="
			       : entry->argument ? "=-"
						 : "",
			       entry->letter ? "}" : "");
		add_zsh(part_of(entry, add_option_help));
		sv_text_add(&text, needs || !entry->argument ? "]" : "]:");
		if (entry->argument)
			add_zsh_argument(entry);
		sv_text_add(&text, "'\n");
	}
	expect_part("packaging/_schedview", "options");
}

/* The shell's `schedview` shows its arguments, so a line is judged by what it came to. */
static void try_completing(void)
{
	static const char *const cases[][2] = {
		{ "--fail\t", "--fail-on-miss" },
		{ "--table inv\t", "--table inversions" },
		{ "--format=st\t", "--format=st-job-stats" },
		{ "--theme mono\t", "--theme monochrome" },
		{ "--theme stop\t", "--theme stopped.json" },
		{ "--scenario backlog.s\t", "--scenario backlog.scenario.json" },
		{ "-c next-m\t", "-c next-miss" },
		{ "-d lit\tp\t", "-d litmus/pfp" },
		{ "--explain stop\t", "--explain stopped.json" },
		{ "--width stop\t", "--width stop>" },
	};

	tmux_enter("cd \"$TRACES\"; schedview() { clear; echo \"<$*>\"; }; schedview ready");
	tmux_wait_for("<ready>");
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_text_clear(&text);
		sv_text_format(&text, "<%s", cases[i][1]);
		tmux_enter("schedview %s", cases[i][0]);
		tmux_wait_for(sv_text_string(&text));
	}
}

TEST(bash_completes)
{
	static const char library[] = "/usr/share/bash-completion/bash_completion";

	tmux_start(200, 24);
	if (shell("test -r %s", library).status != 0)
		skip();
	tmux_enter(". %s; . '%s'", library, source_path("packaging/schedview.bash").text);
	try_completing();
}

TEST(zsh_completes)
{
	tmux_start(200, 24);
	if (!has_program("zsh"))
		skip();
	tmux_enter("PS1=zsh: exec zsh -f");
	tmux_wait_for("\nzsh:");
	tmux_enter("fpath=('%s' $fpath); autoload compinit; compinit -uD",
		   source_path("packaging").text);
	try_completing();
}

TEST(help_has_every_option_within_80_columns)
{
	const char *help = output_of("schedview --help");

	for (const struct option_entry *entry = option_table; entry->help; entry++) {
		const char *argument = entry->argument ? entry->argument : "";

		sv_text_clear(&text);
		if (entry->name)
			sv_text_format(&text, " --%s%s%s", entry->name,
				       needs_argument(entry) ? " " : "", argument);
		assert_contains(help, entry->name ? sv_text_string(&text) : entry->help);
	}
	assert_string_equal(output_of("schedview --help | awk 'length > 80'"), "");
}

/* The library has lists of its own, and gives them when it refuses a word. */
TEST(an_options_words_are_those_that_the_program_accepts)
{
	for (const struct option_entry *entry = option_table; entry->help; entry++) {
		if (!entry->words)
			continue;
		assert_string_equal(
			output_of(
				"XDG_CONFIG_HOME=$PWD schedview -p --%s nonsense stopped.json 2>&1 | sed 's/.*give //; s/or a file//; s/ or / /; s/,//g' | xargs -n 1 | sort",
				entry->name),
			output_of("printf '%%s\\n' %s | sort", part_of(entry, add_option_words)));
	}
	for (size_t i = 0; sv_export_kind_at(i); i++)
		output_of("schedview --export %s stopped.json", sv_export_kind_at(i)->name);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(the_manual_page_has_every_option, end),
		cmocka_unit_test_teardown(the_manual_page_has_every_key, end),
		cmocka_unit_test(the_manual_pages_examples_run),
		cmocka_unit_test_teardown(the_bash_completion_has_every_option, end),
		cmocka_unit_test_teardown(the_zsh_completion_has_every_option, end),
		cmocka_unit_test_teardown(bash_completes, end_in_tmux),
		cmocka_unit_test_teardown(zsh_completes, end_in_tmux),
		cmocka_unit_test_teardown(help_has_every_option_within_80_columns, end),
		cmocka_unit_test(an_options_words_are_those_that_the_program_accepts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
