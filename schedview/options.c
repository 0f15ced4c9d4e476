#include "schedview/options.h"

#include "load/follow.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum id {
	/* Ids below this are enum sv_option, and go to the library. */
	SUMMARY = 100,
	ENERGY,
	RESPONSE_TIMES,
	DEADLINE_MISSES,
	TABLE,
	EXPLAIN,
	PRINT,
	WIDTH,
	EXPORT,
	FORMAT,
	ORDER,
	OUTPUT,
	FAIL_ON_MISS,
	DIFF,
	FOLLOW,
	KEEP,
	DIRECTORY,
	RECURSIVE,
	BATCH,
	JOBS,
	THEME,
	ASCII,
	COLOR,
	NO_MOUSE,
	COMMAND,
	LIST_KEYS,
	HELP,
	VERSION_ID,
	HEADING,
};

struct entry {
	int id;
	char letter;
	const char *name;
	const char *argument; /* NULL for none; optional if it starts with '[' */
	const char *help;
};

/* Parsing and --help both read this table. */
static const struct entry entries[] = {
	{ HEADING, 0, NULL, NULL, "Reports" },
	{ SUMMARY, 's', "summary", NULL, "the verdict, the worst tasks and the totals" },
	{ ENERGY, 0, "energy", NULL, "... with each processor's utilization and energy" },
	{ RESPONSE_TIMES, 0, "response-times", NULL,
	  "... with each task's response and waiting times" },
	{ DEADLINE_MISSES, 0, "deadline-misses", NULL,
	  "... with every task that missed a deadline" },
	{ EXPLAIN, 0, "explain", "[=TASK:JOB]", "why each missed job, or that job, took so long" },
	{ TABLE, 0, "table", "NAME",
	  "jobs, misses, tasks, slices, frequency, cores, config, events, spans, counters, flows, chains or inversions" },
	{ ORDER, 0, "order", "time|file", "the order of --table events" },
	{ PRINT, 'p', "print", NULL, "the timeline, once, as text" },
	{ WIDTH, 0, "width", "N", "its width in columns" },
	{ EXPORT, 0, "export", "KIND",
	  "the trace as chrome or schedsim JSON, or its timeline as svg" },
	{ FORMAT, 0, "format", "FORM",
	  "text (the default), csv or json; st-job-stats for --table jobs; simpletrace for --table events" },
	{ OUTPUT, 'o', "output", "FILE", "write there, whole or not at all" },
	{ FAIL_ON_MISS, 0, "fail-on-miss", NULL, "exit with 3 if a deadline was missed" },
	{ DIFF, 0, "diff", NULL,
	  "compare two traces, A and B: in the viewer, or with -s or -p; --fail-on-miss then fails if a task misses more in B" },
	{ HEADING, 0, NULL, NULL, "Following" },
	{ FOLLOW, 'f', "follow", NULL,
	  "keep reading as the trace grows: in the viewer, or with -s or --table misses; --fail-on-miss then ends at the first miss" },
	{ KEEP, 0, "keep", "SIZE",
	  "keep the detail of this much input, as 64M or 2G (default 256M)" },
	{ HEADING, 0, NULL, NULL, "Batches (-s on several files is one too)" },
	{ DIRECTORY, 'd', "directory", "DIR", "one row for each trace in DIR, in name order" },
	{ RECURSIVE, 'r', "recursive", NULL, "take its subfolders too" },
	{ BATCH, 0, "batch", NULL, "print rows even for a single FILE" },
	{ JOBS, 'j', "jobs", "N", "read N traces at a time (default: one a core)" },
	{ HEADING, 0, NULL, NULL, "Selecting" },
	{ SV_OPTION_FROM, 0, "from", "TIME",
	  "start of the window; a job belongs to it by its release" },
	{ SV_OPTION_TO, 0, "to", "TIME", "end of the window" },
	{ SV_OPTION_TASK, 0, "task", "SEL", "only these tasks (repeatable)" },
	{ SV_OPTION_CPU, 0, "cpu", "LIST", "only these processors, as 0,2-3" },
	{ SV_OPTION_EVENT, 0, "event", "GLOB", "only these record types" },
	{ SV_OPTION_MIN_DURATION, 0, "min-duration", "TIME",
	  "only spans, chains and inversions this long" },
	{ HEADING, 0, NULL, NULL, "Describing the trace" },
	{ SV_OPTION_DEADLINE, 0, "deadline", "SEL=TIME",
	  "a relative deadline, where the trace has none" },
	{ SV_OPTION_PERIOD, 0, "period", "SEL=TIME", "a period; alone, it is also the deadline" },
	{ SV_OPTION_IMPLICIT_DEADLINES, 0, "implicit-deadlines", NULL,
	  "each task's deadline is its period" },
	{ SV_OPTION_SCENARIO, 0, "scenario", "FILE",
	  "deadlines and periods from a schedsim scenario" },
	{ SV_OPTION_PLATFORM, 0, "platform", "FILE",
	  "processors and frequencies from a schedsim platform" },
	{ SV_OPTION_CHAIN, 0, "chain", "NAME=PATTERN",
	  "find chains of Chrome events, such as a+*b-" },
	{ SV_OPTION_CHAIN_SKIP_ANY, 0, "chain-skip-any", NULL, "let * in a chain skip any event" },
	{ SV_OPTION_PAIR, 0, "pair", "NAME=BEGIN,END[,KEY]",
	  "make spans of two QEMU events with the same KEY" },
	{ SV_OPTION_TRACE_EVENTS, 0, "trace-events", "FILE", "QEMU's event declarations" },
	{ SV_OPTION_NO_HEADER, 0, "no-header", NULL, "a QEMU log that has no header" },
	{ SV_OPTION_INPUT_FORMAT, 0, "input-format", "NAME",
	  "schedsim, litmus, chrome, qemu or linux, where the content does not tell" },
	{ SV_OPTION_TIME_UNIT, 0, "time-unit", "UNIT",
	  "s, ms, us or ns, if the writer broke the convention" },
	{ SV_OPTION_ABSOLUTE, 0, "absolute", NULL,
	  "times on the recorded clock, not from the origin" },
	{ HEADING, 0, NULL, NULL, "Viewer" },
	{ COMMAND, 'c', "command", "TEXT", "run a ':' command once loaded (repeatable)" },
	{ THEME, 0, "theme", "NAME|FILE",
	  "default, dark, light, colour-blind, monochrome, or yours" },
	{ ASCII, 0, "ascii", NULL, "draw with ASCII only" },
	{ COLOR, 0, "color", "WHEN", "auto, always or never" },
	{ NO_MOUSE, 0, "no-mouse", NULL, "leave the mouse to the terminal" },
	{ LIST_KEYS, 0, "list-keys", NULL, "print the keys and commands" },
	{ HEADING, 0, NULL, NULL, "About" },
	{ HELP, 'h', "help", NULL, "print this" },
	{ VERSION_ID, 0, "version", NULL, "print the version" },
};

enum {
	FIRST_LONG_CODE = 256,
	HELP_COLUMN = 26
};

void command_print_help(FILE *out)
{
	struct sv_text text = { 0 };

	sv_text_add(&text,
		    "Usage: schedview [OPTION]... FILE...\n"
		    "See what a scheduler did, where it missed a deadline, and why.\n"
		    "With no report option, FILE opens in the viewer; press ? there for the keys.\n"
		    "FILE may be '-', a pipe, or compressed with gzip, zstd or xz.\n");
	for (const struct entry *entry = entries; entry < entries + SV_COUNT(entries); entry++) {
		const char *argument = entry->argument ? entry->argument : "";
		const size_t start = text.bytes.count;

		if (entry->id == HEADING) {
			sv_text_format(&text, "\n%s:\n", entry->help);
			continue;
		}
		sv_text_format(&text, entry->letter ? "  -%c, " : "  %.0d", entry->letter);
		sv_text_format(&text, "--%s%s%s", entry->name,
			       *argument && *argument != '[' ? " " : "", argument);
		if (text.bytes.count - start >= HELP_COLUMN)
			sv_text_format(&text, "\n%*s", HELP_COLUMN, "");
		else
			sv_text_add_padded(&text, "",
					   HELP_COLUMN - (int)(text.bytes.count - start));
		sv_text_add_wrapped(&text, entry->help, HELP_COLUMN);
	}
	sv_text_add(&text, "\nTIME is a number with ns, us, ms or s (the default).\n"
			   "SEL is a task's id, its name, or a glob on names.\n"
			   "Exit status: 0 done, 1 could not read or write, 2 partial answer,\n"
			   "3 a miss with --fail-on-miss, 64 bad usage.\n");
	fputs(sv_text_string(&text), out);
	sv_text_free(&text);
}

/* `words` is a list such as "text, csv or json"; the result is the word's place in it. */
static bool choose(const char *words, const char *given, int *index, struct sv_error *error)
{
	const char *word = words;

	for (*index = 0; *word; ++*index) {
		const size_t length = strcspn(word, ", ");

		if (strlen(given) == length && strncmp(word, given, length) == 0)
			return true;
		word += length;
		word += strncmp(word, " or ", 4) == 0 ? 4 : strspn(word, ", ");
	}
	return sv_fail(error, SV_ERROR_ARGUMENT, "'%s' is not accepted: give %s", given, words);
}

static bool take_number(const char *text, int least, int most, int *number, struct sv_error *error)
{
	int64_t value;

	if (!sv_decimal_to_integer(text, strlen(text), &value) || value < least || value > most)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "'%s' is not accepted: give a number from %d to %d", text, least,
			       most);
	*number = (int)value;
	return true;
}

static bool take_size(const char *text, int64_t *bytes, struct sv_error *error)
{
	const size_t digits = strspn(text, "0123456789");
	const int64_t unit = strcmp(text + digits, "M") == 0   ? INT64_C(1) << 20
			     : strcmp(text + digits, "G") == 0 ? INT64_C(1) << 30
							       : 0;

	return (sv_decimal_to_integer(text, digits, bytes) &&
		!__builtin_mul_overflow(*bytes, unit, bytes) && *bytes > 0) ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "'%s' is not accepted: give a whole number and M or G, such as 64M", text);
}

static bool set_action(struct command *command, enum action action, const struct entry *entry,
		       struct sv_error *error)
{
	/* The summary's options add up. A second of any other would silently replace the first. */
	if (command->action != ACTION_UNSAID &&
	    (command->action != action || (action != ACTION_SUMMARY && entry->argument)))
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "does not go with the --%s before it: give one report at a time",
			       command->action_option);
	command->action = action;
	command->action_option = entry->name;
	return true;
}

static bool take_summary_option(struct command *command, const struct entry *entry,
				const char *argument, struct sv_error *error)
{
	command->sections.energy |= entry->id == ENERGY;
	command->sections.response_times |= entry->id == RESPONSE_TIMES;
	command->sections.deadline_misses |= entry->id == DEADLINE_MISSES;
	command->batch |= entry->id == BATCH || entry->id == DIRECTORY;
	if (entry->id == DIRECTORY && !SV_APPEND(command->folders, argument))
		return sv_fail_memory(error);
	return set_action(command, ACTION_SUMMARY, entry, error);
}

static bool take_choice(struct command *command, const struct entry *entry, const char *argument,
			struct sv_error *error)
{
	const char *words = entry->id == FORMAT   ? "text, csv or json"
			    : entry->id == EXPORT ? "chrome, schedsim or svg"
			    : entry->id == ORDER  ? "time or file"
						  : "auto, always or never";
	int index;

	if (entry->id == FORMAT)
		command->listing = sv_format_with_listing(argument);
	if (entry->id == FORMAT && command->listing)
		return command->form_given = true;
	if (!choose(words, argument, &index, error))
		return false;
	switch (entry->id) {
	case FORMAT:
		command->form = (enum sv_form)index;
		command->form_given = true;
		return true;
	case EXPORT:
		command->export = (enum export_kind)index;
		return set_action(command, ACTION_EXPORT, entry, error);
	case ORDER:
		command->file_order = index == 1;
		return true;
	default:
		command->ui.colour = (enum sv_colour_choice)index;
		return true;
	}
}

/* The viewer repeats these in the command line that reopens a view. */
static bool take_library_option(struct command *command, const struct entry *entry,
				const char *argument, struct sv_error *error)
{
	const struct sv_given_option given = { (enum sv_option)entry->id, entry->name,
					       entry->argument ? argument : NULL };

	return sv_options_set(command->options, given.option, argument, error) &&
	       (SV_APPEND(command->ui.given, given) || sv_fail_memory(error));
}

static bool take(struct command *command, const struct entry *entry, const char *argument,
		 struct sv_error *error)
{
	switch (entry->id) {
	case SUMMARY:
	case ENERGY:
	case RESPONSE_TIMES:
	case DEADLINE_MISSES:
	case DIRECTORY:
	case BATCH:
		return take_summary_option(command, entry, argument, error);
	case FORMAT:
	case EXPORT:
	case ORDER:
	case COLOR:
		return take_choice(command, entry, argument, error);
	case TABLE:
		command->table = sv_table_named(argument, error);
		return command->table && set_action(command, ACTION_TABLE, entry, error);
	case EXPLAIN:
		command->job = *argument ? argument : NULL;
		return set_action(command, ACTION_EXPLAIN, entry, error);
	case PRINT:
		return set_action(command, ACTION_PRINT, entry, error);
	case WIDTH:
		return take_number(argument, 20, 10000, &command->width, error);
	case JOBS:
		return take_number(argument, 1, 4096, &command->threads, error);
	case OUTPUT:
		command->output = strcmp(argument, "-") == 0 ? NULL : argument;
		return *argument || sv_fail(error, SV_ERROR_ARGUMENT,
					    "give a file's name, or '-' for standard output");
	case FAIL_ON_MISS:
		return command->fail_on_miss = true;
	case DIFF:
		return command->diff = true;
	case FOLLOW:
		return command->ui.follow = true;
	case KEEP:
		return take_size(argument, &command->ui.keep_bytes, error);
	case RECURSIVE:
		return command->recursive = true;
	case THEME:
		command->ui.theme = argument;
		return true;
	case ASCII:
		return command->ui.ascii = true;
	case NO_MOUSE:
		return command->ui.no_mouse = true;
	case COMMAND:
		return SV_APPEND(command->ui.commands, argument) || sv_fail_memory(error);
	case LIST_KEYS:
	case HELP:
	case VERSION_ID:
		command->action = entry->id == HELP         ? ACTION_HELP
				  : entry->id == VERSION_ID ? ACTION_VERSION
							    : ACTION_LIST_KEYS;
		return true;
	default:
		return take_library_option(command, entry, argument, error);
	}
}

static void describe_options(struct option *longs, char *letters)
{
	*letters++ = ':';
	for (size_t i = 0; i < SV_COUNT(entries); i++) {
		const struct entry *entry = &entries[i];
		const int takes = !entry->argument          ? no_argument
				  : *entry->argument == '[' ? optional_argument
							    : required_argument;

		if (entry->id != HEADING)
			*longs++ = (struct option){ entry->name, takes, NULL,
						    FIRST_LONG_CODE + (int)i };
		if (entry->letter)
			*letters++ = entry->letter;
		if (entry->letter && entry->argument)
			*letters++ = ':';
	}
}

static const struct entry *entry_for(int code)
{
	for (size_t i = 0; i < SV_COUNT(entries); i++)
		if (code && (code == entries[i].letter || code == FIRST_LONG_CODE + (int)i))
			return &entries[i];
	return NULL;
}

static bool refuse_option(int code, const char *word, struct sv_error *error)
{
	const struct entry *entry = entry_for(optopt);

	if (entry && code == ':')
		return sv_fail(error, SV_ERROR_ARGUMENT, "--%s needs %s: %s", entry->name,
			       entry->argument, entry->help);
	if (entry)
		return sv_fail(error, SV_ERROR_ARGUMENT, "--%s takes no value", entry->name);
	if (optopt)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "there is no option -%c; --help lists them", optopt);
	return sv_fail(error, SV_ERROR_ARGUMENT, "there is no option %s; --help lists them", word);
}

static bool selects(const struct sv_selection *selection)
{
	return sv_is_windowed(selection->window) || selection->tasks.list.count ||
	       selection->cpus.count || selection->events.list.count || selection->min_duration_ns;
}

static bool check_following(const struct command *command, struct sv_error *error)
{
	const bool lists_misses = command->table && strcmp(command->table->name, "misses") == 0;

	if (!command->ui.follow)
		return !command->ui.keep_bytes || command->action == ACTION_UNSAID ||
		       sv_fail(error, SV_ERROR_ARGUMENT, "--keep goes with --follow");
	if (command->diff || command->batch || command->recursive)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "--follow takes one trace, and does not go with %s",
			       command->diff ? "--diff" : "a batch");
	if (command->output)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--follow does not go with --output, which writes a whole report or none: redirect standard output");
	return command->action == ACTION_UNSAID || command->action == ACTION_SUMMARY ||
	       lists_misses ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "--follow does not go with --%s%s%s: give -s, --table misses, or neither for the viewer",
		       command->action_option, command->table ? " " : "",
		       command->table ? command->table->name : "");
}

static bool check(struct command *command, struct sv_error *error)
{
	if (command->action == ACTION_UNSAID &&
	    (command->form_given || command->fail_on_miss || command->output))
		command->action = ACTION_SUMMARY;
	if (!command->files.count && !command->folders.count)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "give a trace to read, or '-' for standard input; --help says more");
	if (!check_following(command, error))
		return false;
	if (command->diff &&
	    (command->batch || command->recursive ||
	     (command->action != ACTION_UNSAID && command->action != ACTION_SUMMARY &&
	      command->action != ACTION_PRINT)))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--diff does not go with --%s: give -s, -p, or neither for the viewer",
			command->recursive ? "recursive"
			: command->batch   ? "batch or --directory"
					   : command->action_option);
	if (command->listing &&
	    (!command->table || strcmp(command->table->name, command->listing->listing.table) != 0))
		return sv_fail(error, SV_ERROR_ARGUMENT, "--format %s goes with --table %s",
			       command->listing->listing.name, command->listing->listing.table);
	if (command->form != SV_FORM_TEXT &&
	    (command->action == ACTION_PRINT || command->action == ACTION_EXPORT))
		return sv_fail(error, SV_ERROR_ARGUMENT, "--format does not go with --%s",
			       command->action_option);
	if (command->action == ACTION_EXPORT && command->export == EXPORT_SCHEDSIM &&
	    selects(&command->options->selection))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--export schedsim writes a whole trace, since a part would read back with other figures; --table events lists a selection");
	if (command->action == ACTION_EXPLAIN && !command->job && command->files.count == 2 &&
	    strchr(command->files.items[0], ':'))
		return sv_fail(error, SV_ERROR_ARGUMENT, "to explain one job, write --explain=%s",
			       command->files.items[0]);
	return true;
}

bool command_parse(struct command *command, int argc, char **argv, struct sv_error *error)
{
	struct option longs[SV_COUNT(entries) + 1] = { 0 };
	char letters[2 * SV_COUNT(entries) + 2] = "";
	int code;

	command->options = sv_options_new(error);
	if (!command->options)
		return false;
	describe_options(longs, letters);
	while ((code = getopt_long(argc, argv, letters, longs, NULL)) != -1) {
		const struct entry *entry = entry_for(code);

		if (!entry)
			return refuse_option(code, argv[optind - 1], error);
		if (!take(command, entry, entry->argument && optarg ? optarg : "", error)) {
			if (error->code == SV_ERROR_ARGUMENT)
				sv_error_set(error, error->code, "--%s: %s", entry->name,
					     error->text);
			return false;
		}
		if (command->action >= ACTION_HELP)
			return true;
	}
	for (; optind < argc; optind++)
		if (!SV_APPEND(command->files, argv[optind]))
			return sv_fail_memory(error);
	return check(command, error);
}

void command_free(struct command *command)
{
	sv_options_free(command->options);
	free(command->files.items);
	free(command->folders.items);
	free(command->ui.commands.items);
	free(command->ui.given.items);
}
