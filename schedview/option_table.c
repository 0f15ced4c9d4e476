#include "schedview/option_table.h"

#include "export/kinds.h"
#include "output/prose.h"
#include "tables/tables.h"

enum {
	HELP_COLUMN = 26
};

enum {
	SUMMARIES = USE_SUMMARY | USE_BATCH | USE_COMPARISON,
	SCREENS = USE_VIEWER | USE_PRINT,
	TIMELINES = SCREENS | USE_SVG,
	FOLLOWERS = USE_VIEWER | USE_SUMMARY | USE_TABLE,
	SELECTIONS = SUMMARIES | SCREENS | USE_EXPLAIN,
};

/* An option that describes the trace is used by every report, since each reads the trace by it. */
const struct option_entry option_table[] = {
	{ OPTION_HEADING, 0, NULL, NULL, "Reports", NULL, 0, NULL },
	{ OPTION_SUMMARY, 's', "summary", NULL, "the verdict, the worst tasks and the totals", NULL,
	  SUMMARIES, NULL },
	{ OPTION_ENERGY, 0, "energy", NULL,
	  "the summary, with each processor's utilization and energy", NULL,
	  USE_SUMMARY | USE_BATCH | USE_JSON_SUMMARY, NULL },
	{ OPTION_RESPONSE_TIMES, 0, "response-times", NULL,
	  "the summary, with each task's response and waiting times", NULL,
	  USE_SUMMARY | USE_COMPARISON | USE_JSON_SUMMARY, NULL },
	{ OPTION_DEADLINE_MISSES, 0, "deadline-misses", NULL,
	  "the summary, with every task that missed a deadline", NULL, SUMMARIES, NULL },
	{ OPTION_EXPLAIN, 0, "explain", "[=TASK:JOB]",
	  "why each missed job, or that job, took so long", NULL, USE_EXPLAIN, NULL },
	{ OPTION_TABLE, 0, "table", "NAME", "", "", USE_TABLE, NULL },
	{ OPTION_ORDER, 0, "order", "time|file", "the order of --table events", "time file",
	  USE_RECORD_ORDER, NULL },
	{ OPTION_QUERY, 0, "query", "SQL",
	  "one SELECT over those tables, explanations and runs; times are columns such as response_ns",
	  NULL, USE_QUERY, NULL },
	{ OPTION_PLOT, 0, "plot", "KIND",
	  "draw the query's columns, x, y and a series: line, points, bars, histogram or cdf",
	  "line points bars histogram cdf", USE_QUERY, NULL },
	{ OPTION_PRINT, 'p', "print", NULL, "the timeline, once, as text", NULL, USE_PRINT, NULL },
	{ OPTION_WIDTH, 0, "width", "WIDTH",
	  "of --print or --plot, in columns; of an svg, in pixels, or as 89mm or 3.5in", NULL,
	  USE_PRINT | USE_SVG | USE_PLOT, NULL },
	{ OPTION_EXPORT, 0, "export", "KIND", "", "", USE_EXPORT, NULL },
	{ OPTION_FORMAT, 0, "format", "FORM",
	  "text (the default), csv or json; svg for --plot; st-job-stats for --table jobs; simpletrace for --table events",
	  "text csv json svg st-job-stats simpletrace",
	  SUMMARIES | USE_TABLE | USE_EXPLAIN | USE_QUERY | USE_PRINT, NULL },
	{ OPTION_OUTPUT, 'o', "output", "FILE",
	  "write there, whole or not at all; a report never replaces a trace", NULL, USE_ANY_REPORT,
	  NULL },
	{ OPTION_FORCE, 0, "force", NULL,
	  "let an export or a recording replace a trace that schedview did not write", NULL,
	  USE_EXPORT | USE_RECORDING, "output" },
	{ OPTION_FAIL_ON_MISS, 0, "fail-on-miss", NULL, "exit with 3 if a deadline was missed",
	  NULL, USE_GATE, NULL },
	{ OPTION_DIFF, 0, "diff", NULL,
	  "compare two traces, A and B: in the viewer, or with -s, -p or --export svg; --fail-on-miss then fails if a task misses more in B",
	  NULL, TIMELINES | USE_COMPARISON, NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "Recording (as root)", NULL, 0, NULL },
	{ OPTION_RECORD, 0, "record", NULL,
	  "record this machine until COMMAND ends or Ctrl-C: live in the viewer, or to -o FILE and then the report; --fail-on-miss keeps the last --keep, and ends at the first miss",
	  NULL, USE_ANY_REPORT, NULL },
	{ OPTION_DURATION, 0, "duration", "TIME", "record for at most this long", NULL,
	  USE_ANY_REPORT, "record" },
	{ OPTION_RECORD_EVENT, 0, "record-event", "GLOB",
	  "record these kernel events too, as NAME or SYSTEM:NAME (repeatable)", NULL,
	  USE_ANY_REPORT, "record" },
	{ OPTION_BUFFER, 0, "buffer", "SIZE",
	  "the kernel's buffer for each processor (default up to 16M)", NULL, USE_ANY_REPORT,
	  "record" },
	{ OPTION_AVOID_CPU, 0, "avoid-cpu", "LIST", "keep the recorder off these processors", NULL,
	  USE_ANY_REPORT, "record" },
	{ OPTION_HEADING, 0, NULL, NULL, "Following", NULL, 0, NULL },
	{ OPTION_FOLLOW, 'f', "follow", NULL,
	  "keep reading as the trace grows: in the viewer, or with -s or --table misses; --fail-on-miss then ends at the first miss",
	  NULL, FOLLOWERS, NULL },
	{ OPTION_KEEP, 0, "keep", "SIZE",
	  "while following or recording, the most memory for detail, and disk for a copy, as 64M or 2G (default 256M)",
	  NULL, FOLLOWERS | USE_RECORDING, "follow" },
	{ OPTION_HEADING, 0, NULL, NULL,
	  "Batches, for -s, --table, --explain and --query (several FILEs are one too)", NULL, 0,
	  NULL },
	{ OPTION_DIRECTORY, 'd', "directory", "DIR",
	  "the traces in DIR, in name order; alone, a row for each", NULL, USE_MANY_TRACES, NULL },
	{ OPTION_RECURSIVE, 'r', "recursive", NULL, "take the traces in subfolders too", NULL,
	  USE_MANY_TRACES, NULL },
	{ OPTION_BATCH, 0, "batch", NULL, "print rows even for a single FILE", NULL,
	  USE_MANY_TRACES, NULL },
	{ OPTION_JOBS, 'j', "jobs", "N", "read N traces at a time (default: one a core)", NULL,
	  USE_MANY_TRACES, NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "Selecting", NULL, 0, NULL },
	{ SV_OPTION_FROM, 0, "from", "TIME",
	  "start of the window; a job belongs to it by its release", NULL, SELECTIONS | USE_WINDOW,
	  NULL },
	{ SV_OPTION_TO, 0, "to", "TIME", "end of the window", NULL, SELECTIONS | USE_WINDOW, NULL },
	{ SV_OPTION_TASK, 0, "task", "SEL", "only these tasks (repeatable)", NULL,
	  SELECTIONS | USE_TASKS | USE_GATE, NULL },
	{ SV_OPTION_CPU, 0, "cpu", "LIST", "only these processors, as 0,2-3", NULL,
	  SUMMARIES | SCREENS | USE_CPUS, NULL },
	{ SV_OPTION_EVENT, 0, "event", "GLOB", "only these record types", NULL,
	  (SELECTIONS & ~USE_BATCH) | USE_TYPES | USE_JSON_SUMMARY, NULL },
	{ SV_OPTION_MIN_DURATION, 0, "min-duration", "TIME",
	  "only spans, chains and inversions this long", NULL, SELECTIONS | USE_DURATIONS, NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "Describing the trace", NULL, 0, NULL },
	{ SV_OPTION_DEADLINE, 0, "deadline", "SEL=TIME",
	  "a relative deadline, where the trace has none", NULL, USE_ANY_REPORT, NULL },
	{ SV_OPTION_PERIOD, 0, "period", "SEL=TIME", "a period; alone, it is also the deadline",
	  NULL, USE_ANY_REPORT, NULL },
	{ SV_OPTION_IMPLICIT_DEADLINES, 0, "implicit-deadlines", NULL,
	  "each task's deadline is its period", NULL, USE_ANY_REPORT, NULL },
	{ SV_OPTION_SCENARIO, 0, "scenario", "FILE",
	  "deadlines and periods from a schedsim scenario; {dir} and {stem} stand for each trace's folder and name",
	  NULL, USE_ANY_REPORT, NULL },
	{ SV_OPTION_PLATFORM, 0, "platform", "FILE",
	  "processors, frequencies and power from a schedsim platform; it takes {dir} and {stem} too",
	  NULL, USE_ANY_REPORT, NULL },
	{ SV_OPTION_CHAIN, 0, "chain", "NAME=PATTERN",
	  "find chains of threads (a>b>c) or events (a+*b-)", NULL, USE_ANY_REPORT, NULL },
	{ SV_OPTION_CHAIN_SKIP_ANY, 0, "chain-skip-any", NULL, "let * in a chain skip any event",
	  NULL, USE_ANY_REPORT, "chain" },
	{ SV_OPTION_PAIR, 0, "pair", "NAME=BEGIN,END[,KEY]",
	  "make spans of two QEMU or CTF events with the same KEY", NULL, USE_ANY_REPORT, NULL },
	{ SV_OPTION_TRACE_EVENTS, 0, "trace-events", "FILE", "QEMU's event declarations", NULL,
	  USE_ANY_REPORT, NULL },
	{ SV_OPTION_NO_HEADER, 0, "no-header", NULL, "a QEMU log that has no header", NULL,
	  USE_ANY_REPORT, NULL },
	{ SV_OPTION_INPUT_FORMAT, 0, "input-format", "NAME",
	  "schedsim, litmus, chrome, qemu, linux, perfetto, ctf or btf, where the content does not tell",
	  "schedsim litmus chrome qemu linux perfetto ctf btf", USE_ANY_REPORT, NULL },
	{ SV_OPTION_TIME_UNIT, 0, "time-unit", "UNIT",
	  "s, ms, us, ns or a tick such as 10ms, for the trace's times", "s ms us ns",
	  USE_ANY_REPORT, NULL },
	{ SV_OPTION_ABSOLUTE, 0, "absolute", NULL,
	  "times on the recorded clock, not from the origin", NULL, SELECTIONS | USE_WINDOW, NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "Viewer", NULL, 0, NULL },
	{ OPTION_COMMAND, 'c', "command", "TEXT", "run a ':' command once loaded (repeatable)",
	  NULL, SCREENS, NULL },
	{ OPTION_THEME, 0, "theme", "NAME|FILE",
	  "default, dark, light, colour-blind, monochrome, or yours; also for -p, --plot and svg",
	  "default dark light colour-blind monochrome", TIMELINES | USE_PLOT, NULL },
	{ OPTION_ASCII, 0, "ascii", NULL, "draw with ASCII only", NULL, SCREENS | USE_PLOT, NULL },
	{ OPTION_COLOR, 0, "color", "WHEN", "auto, always or never", "auto always never",
	  TIMELINES | USE_PLOT | USE_NO_COLOUR, NULL },
	{ OPTION_NO_MOUSE, 0, "no-mouse", NULL, "leave the mouse to the terminal", NULL, USE_VIEWER,
	  NULL },
	{ OPTION_LIST_KEYS, 0, "list-keys", NULL, "print the keys and commands", NULL,
	  USE_ANY_REPORT, NULL },
	{ OPTION_HEADING, 0, NULL, NULL, "About", NULL, 0, NULL },
	{ OPTION_HELP, 'h', "help", NULL, "print the options", NULL, USE_ANY_REPORT, NULL },
	{ OPTION_VERSION, 0, "version", NULL, "print the version", NULL, USE_ANY_REPORT, NULL },
	{ 0 },
};

_Static_assert(SV_COUNT(option_table) <= MOST_OPTIONS, "raise MOST_OPTIONS");

void add_option_help(struct sv_text *text, const struct option_entry *entry)
{
	sv_text_add(text, entry->help);
	if (entry->id == OPTION_TABLE)
		sv_add_table_names(text, ", ", " or ");
	for (size_t i = 0; entry->id == OPTION_EXPORT && sv_export_kind_at(i); i++)
		sv_text_format(text, "%s%s (%s)",
			       sv_list_gap(i, !sv_export_kind_at(i + 1), ", ", " or "),
			       sv_export_kind_at(i)->name, sv_export_kind_at(i)->about);
}

void add_option_words(struct sv_text *text, const struct option_entry *entry)
{
	sv_text_add(text, entry->words ? entry->words : "");
	if (entry->id == OPTION_TABLE)
		sv_add_table_names(text, " ", " ");
	if (entry->id == OPTION_EXPORT)
		sv_add_export_names(text, " ", " ");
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
		    "       schedview --record [OPTION]... [-- COMMAND [ARG]...]\n"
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
