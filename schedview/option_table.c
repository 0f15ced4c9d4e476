#include "schedview/option_table.h"

#include "output/prose.h"
#include "tables/tables.h"

enum {
	HELP_COLUMN = 26
};

const struct option_entry option_table[] = {
	{ OPTION_HEADING, 0, NULL, NULL, "Reports", NULL },
	{ OPTION_SUMMARY, 's', "summary", NULL, "the verdict, the worst tasks and the totals",
	  NULL },
	{ OPTION_ENERGY, 0, "energy", NULL,
	  "the summary, with each processor's utilization and energy", NULL },
	{ OPTION_RESPONSE_TIMES, 0, "response-times", NULL,
	  "the summary, with each task's response and waiting times", NULL },
	{ OPTION_DEADLINE_MISSES, 0, "deadline-misses", NULL,
	  "the summary, with every task that missed a deadline", NULL },
	{ OPTION_EXPLAIN, 0, "explain", "[=TASK:JOB]",
	  "why each missed job, or that job, took so long", NULL },
	{ OPTION_TABLE, 0, "table", "NAME", "", "" },
	{ OPTION_ORDER, 0, "order", "time|file", "the order of --table events", "time file" },
	{ OPTION_PRINT, 'p', "print", NULL, "the timeline, once, as text", NULL },
	{ OPTION_WIDTH, 0, "width", "N", "the width of --print, in columns", NULL },
	{ OPTION_EXPORT, 0, "export", "KIND",
	  "the trace as chrome or schedsim JSON, or its timeline as svg", "chrome schedsim svg" },
	{ OPTION_FORMAT, 0, "format", "FORM",
	  "text (the default), csv or json; st-job-stats for --table jobs; simpletrace for --table events",
	  "text csv json st-job-stats simpletrace" },
	{ OPTION_OUTPUT, 'o', "output", "FILE",
	  "write there, whole or not at all; a report never replaces a trace", NULL },
	{ OPTION_FORCE, 0, "force", NULL, "let an export replace a trace that is no earlier export",
	  NULL },
	{ OPTION_FAIL_ON_MISS, 0, "fail-on-miss", NULL, "exit with 3 if a deadline was missed",
	  NULL },
	{ OPTION_DIFF, 0, "diff", NULL,
	  "compare two traces, A and B: in the viewer, or with -s or -p; --fail-on-miss then fails if a task misses more in B",
	  NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "Following", NULL },
	{ OPTION_FOLLOW, 'f', "follow", NULL,
	  "keep reading as the trace grows: in the viewer, or with -s or --table misses; --fail-on-miss then ends at the first miss",
	  NULL },
	{ OPTION_KEEP, 0, "keep", "SIZE",
	  "while following, the most memory for detail, and disk for a pipe, as 64M or 2G (default 256M)",
	  NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "Batches (-s on several files is one too)", NULL },
	{ OPTION_DIRECTORY, 'd', "directory", "DIR", "one row for each trace in DIR, in name order",
	  NULL },
	{ OPTION_RECURSIVE, 'r', "recursive", NULL, "take the traces in subfolders too", NULL },
	{ OPTION_BATCH, 0, "batch", NULL, "print rows even for a single FILE", NULL },
	{ OPTION_JOBS, 'j', "jobs", "N", "read N traces at a time (default: one a core)", NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "Selecting", NULL },
	{ SV_OPTION_FROM, 0, "from", "TIME",
	  "start of the window; a job belongs to it by its release", NULL },
	{ SV_OPTION_TO, 0, "to", "TIME", "end of the window", NULL },
	{ SV_OPTION_TASK, 0, "task", "SEL", "only these tasks (repeatable)", NULL },
	{ SV_OPTION_CPU, 0, "cpu", "LIST", "only these processors, as 0,2-3", NULL },
	{ SV_OPTION_EVENT, 0, "event", "GLOB", "only these record types", NULL },
	{ SV_OPTION_MIN_DURATION, 0, "min-duration", "TIME",
	  "only spans, chains and inversions this long", NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "Describing the trace", NULL },
	{ SV_OPTION_DEADLINE, 0, "deadline", "SEL=TIME",
	  "a relative deadline, where the trace has none", NULL },
	{ SV_OPTION_PERIOD, 0, "period", "SEL=TIME", "a period; alone, it is also the deadline",
	  NULL },
	{ SV_OPTION_IMPLICIT_DEADLINES, 0, "implicit-deadlines", NULL,
	  "each task's deadline is its period", NULL },
	{ SV_OPTION_SCENARIO, 0, "scenario", "FILE",
	  "deadlines and periods from a schedsim scenario", NULL },
	{ SV_OPTION_PLATFORM, 0, "platform", "FILE",
	  "processors and frequencies from a schedsim platform", NULL },
	{ SV_OPTION_CHAIN, 0, "chain", "NAME=PATTERN",
	  "find chains of threads (a>b>c) or events (a+*b-)", NULL },
	{ SV_OPTION_CHAIN_SKIP_ANY, 0, "chain-skip-any", NULL, "let * in a chain skip any event",
	  NULL },
	{ SV_OPTION_PAIR, 0, "pair", "NAME=BEGIN,END[,KEY]",
	  "make spans of two QEMU events with the same KEY", NULL },
	{ SV_OPTION_TRACE_EVENTS, 0, "trace-events", "FILE", "QEMU's event declarations", NULL },
	{ SV_OPTION_NO_HEADER, 0, "no-header", NULL, "a QEMU log that has no header", NULL },
	{ SV_OPTION_INPUT_FORMAT, 0, "input-format", "NAME",
	  "schedsim, litmus, chrome, qemu or linux, where the content does not tell",
	  "schedsim litmus chrome qemu linux" },
	{ SV_OPTION_TIME_UNIT, 0, "time-unit", "UNIT",
	  "s, ms, us, ns or a tick such as 10ms, for the trace's times", "s ms us ns" },
	{ SV_OPTION_ABSOLUTE, 0, "absolute", NULL,
	  "times on the recorded clock, not from the origin", NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "Viewer", NULL },
	{ OPTION_COMMAND, 'c', "command", "TEXT", "run a ':' command once loaded (repeatable)",
	  NULL },
	{ OPTION_THEME, 0, "theme", "NAME|FILE",
	  "default, dark, light, colour-blind, monochrome, or yours",
	  "default dark light colour-blind monochrome" },
	{ OPTION_ASCII, 0, "ascii", NULL, "draw with ASCII only", NULL },
	{ OPTION_COLOR, 0, "color", "WHEN", "auto, always or never", "auto always never" },
	{ OPTION_NO_MOUSE, 0, "no-mouse", NULL, "leave the mouse to the terminal", NULL },
	{ OPTION_LIST_KEYS, 0, "list-keys", NULL, "print the keys and commands", NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "About", NULL },
	{ OPTION_HELP, 'h', "help", NULL, "print the options", NULL },
	{ OPTION_VERSION, 0, "version", NULL, "print the version", NULL },
	{ 0 },
};

_Static_assert(SV_COUNT(option_table) <= MOST_OPTIONS, "raise MOST_OPTIONS");

void add_option_help(struct sv_text *text, const struct option_entry *entry)
{
	sv_text_add(text, entry->help);
	if (entry->id == OPTION_TABLE)
		sv_add_table_names(text, ", ", " or ");
}

void add_option_words(struct sv_text *text, const struct option_entry *entry)
{
	sv_text_add(text, entry->words ? entry->words : "");
	if (entry->id == OPTION_TABLE)
		sv_add_table_names(text, " ", " ");
}

static void add_option(struct sv_text *text, const struct option_entry *entry)
{
	const char *argument = entry->argument ? entry->argument : "";
	const size_t start = text->bytes.count;
	struct sv_text help = { 0 };

	sv_text_add(text, "  ");
	if (entry->letter)
		sv_text_format(text, "-%c, ", entry->letter);
	sv_text_format(text, "--%s%s%s", entry->name, *argument && *argument != '[' ? " " : "",
		       argument);

	const int used = (int)(text->bytes.count - start);

	if (used >= HELP_COLUMN)
		sv_text_format(text, "\n%*s", HELP_COLUMN, "");
	else
		sv_text_format(text, "%*s", HELP_COLUMN - used, "");
	add_option_help(&help, entry);
	sv_text_add_wrapped(text, sv_text_string(&help), HELP_COLUMN);
	sv_text_free(&help);
}

void print_help(FILE *out)
{
	struct sv_text text = { 0 };

	sv_text_add(&text,
		    "Usage: schedview [OPTION]... FILE...\n"
		    "See what a scheduler did, where it missed a deadline, and why.\n"
		    "With no report option, FILE opens in the viewer; press ? there for the keys.\n"
		    "FILE may be '-', a pipe, or compressed with gzip, zstd or xz.\n");
	for (const struct option_entry *entry = option_table; entry->help; entry++) {
		if (entry->name)
			add_option(&text, entry);
		else
			sv_text_format(&text, "\n%s:\n", entry->help);
	}
	sv_text_add(&text, "\nTIME is a number with ns, us, ms or s (the default).\n"
			   "SEL is a task's id, its name, or a glob on names.\n"
			   "Exit status: 0 done, 1 could not read or write, 2 partial answer,\n"
			   "3 a miss with --fail-on-miss, 64 bad usage.\n"
			   "'man schedview' has examples, and says where the sample traces are.\n");
	fputs(sv_text_string(&text), out);
	sv_text_free(&text);
}
