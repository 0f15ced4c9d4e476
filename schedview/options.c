#include "schedview/options.h"

#include <fnmatch.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
	FIRST_LONG_CODE = 256
};

/* Finds the index of what was given among the option's words. */
static bool choose(const struct option_entry *entry, const char *given, int *index,
		   struct sv_error *error)
{
	struct sv_text list = { 0 };
	const char *word = entry->words;

	for (*index = 0; *word; ++*index) {
		const size_t length = strcspn(word, " ");

		if (strlen(given) == length && strncmp(word, given, length) == 0)
			break;
		sv_text_format(&list, "%s%.*s",
			       sv_list_gap((size_t)*index, !word[length], ", ", " or "),
			       (int)length, word);
		word += length + strspn(word + length, " ");
	}
	if (!*word)
		sv_error_set(error, SV_ERROR_ARGUMENT, "'%s' is not accepted: give %s", given,
			     sv_text_string(&list));
	sv_text_free(&list);
	return *word != '\0';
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

static bool set_action(struct command *command, enum action action,
		       const struct option_entry *entry, struct sv_error *error)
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

static bool take_summary_option(struct command *command, const struct option_entry *entry,
				struct sv_error *error)
{
	command->sections.energy |= entry->id == OPTION_ENERGY;
	command->sections.response_times |= entry->id == OPTION_RESPONSE_TIMES;
	command->sections.deadline_misses |= entry->id == OPTION_DEADLINE_MISSES;
	return set_action(command, ACTION_SUMMARY, entry, error);
}

static bool take_choice(struct command *command, const struct option_entry *entry,
			const char *argument, struct sv_error *error)
{
	int index;

	if (entry->id == OPTION_FORMAT)
		command->layout_format = sv_format_with_listing(argument);
	if (entry->id == OPTION_FORMAT && command->layout_format)
		return command->form_given = true;
	if (!choose(entry, argument, &index, error))
		return false;
	switch (entry->id) {
	case OPTION_FORMAT:
		command->svg = strcmp(argument, "svg") == 0;
		command->form = command->svg ? SV_FORM_TEXT : (enum sv_form)index;
		command->form_given = true;
		return true;
	case OPTION_PLOT:
		command->plots = true;
		return sv_plot_kind_named(argument, strlen(argument), &command->plot_kind, error);
	case OPTION_ORDER:
		command->file_order = index == 1;
		return true;
	default:
		command->ui.colour = (enum sv_colour_choice)index;
		return true;
	}
}

/* The viewer repeats these in the command line that reopens a view. */
static bool take_library_option(struct command *command, const struct option_entry *entry,
				const char *argument, struct sv_error *error)
{
	const struct sv_given_option given = { (enum sv_option)entry->id, entry->name,
					       entry->argument ? argument : NULL };

	if (companions_take(&command->companions, given.option, argument))
		companions_unload(&command->companions, command->options);
	else if (!sv_options_set(command->options, given.option, argument, error))
		return false;
	return SV_APPEND(command->ui.given, given) || sv_fail_memory(error);
}

static bool take(struct command *command, const struct option_entry *entry, const char *argument,
		 struct sv_error *error)
{
	switch (entry->id) {
	case OPTION_SUMMARY:
	case OPTION_ENERGY:
	case OPTION_RESPONSE_TIMES:
	case OPTION_DEADLINE_MISSES:
		return take_summary_option(command, entry, error);
	case OPTION_DIRECTORY:
		command->batch = true;
		return SV_APPEND(command->folders, argument) || sv_fail_memory(error);
	case OPTION_BATCH:
		return command->batch = true;
	case OPTION_FORMAT:
	case OPTION_PLOT:
	case OPTION_ORDER:
	case OPTION_COLOR:
		return take_choice(command, entry, argument, error);
	case OPTION_TABLE:
		command->table = sv_table_named(argument, error);
		return command->table && set_action(command, ACTION_TABLE, entry, error);
	case OPTION_EXPORT:
		command->export = sv_export_kind_asked(argument, strlen(argument), error);
		return command->export && set_action(command, ACTION_EXPORT, entry, error);
	case OPTION_EXPLAIN:
		command->job = *argument ? argument : NULL;
		return set_action(command, ACTION_EXPLAIN, entry, error);
	case OPTION_QUERY:
		command->query = argument;
		return set_action(command, ACTION_QUERY, entry, error);
	case OPTION_PRINT:
		return set_action(command, ACTION_PRINT, entry, error);
	case OPTION_WIDTH:
		return sv_parse_length(argument, &command->width, error);
	case OPTION_JOBS:
		return take_number(argument, 1, 4096, &command->threads, error);
	case OPTION_OUTPUT:
		command->output = strcmp(argument, "-") == 0 ? NULL : argument;
		command->recording.to_stdout = !command->output;
		return *argument || sv_fail(error, SV_ERROR_ARGUMENT,
					    "give a file's name, or '-' for standard output");
	case OPTION_FORCE:
		return command->force = true;
	case OPTION_FAIL_ON_MISS:
		return command->fail_on_miss = true;
	case OPTION_DIFF:
		return command->diff = true;
	case OPTION_FOLLOW:
		return command->ui.follow = true;
	case OPTION_KEEP:
		return take_size(argument, &command->ui.keep_bytes, error);
	case OPTION_RECORD:
		return command->record = true;
	case OPTION_DURATION:
		return sv_parse_time(argument, SV_UNIT_S, &command->recording.duration_ns, error) &&
		       (command->recording.duration_ns > 0 ||
			sv_fail(error, SV_ERROR_ARGUMENT, "give a time above 0"));
	case OPTION_RECORD_EVENT:
		return sv_strings_add(&command->recording.events, argument, error);
	case OPTION_BUFFER:
		return take_size(argument, &command->recording.buffer_bytes, error);
	case OPTION_AVOID_CPU:
		return sv_selection_add_cpus(&command->recording.avoided, argument, error);
	case OPTION_RECURSIVE:
		return command->recursive = true;
	case OPTION_THEME:
		command->ui.theme = argument;
		return true;
	case OPTION_ASCII:
		return command->ui.ascii = true;
	case OPTION_NO_MOUSE:
		return command->ui.no_mouse = true;
	case OPTION_COMMAND:
		return SV_APPEND(command->ui.commands, argument) || sv_fail_memory(error);
	case OPTION_LIST_KEYS:
	case OPTION_HELP:
	case OPTION_VERSION:
		command->action = entry->id == OPTION_HELP      ? ACTION_HELP
				  : entry->id == OPTION_VERSION ? ACTION_VERSION
								: ACTION_LIST_KEYS;
		return true;
	default:
		return take_library_option(command, entry, argument, error);
	}
}

static int long_code(const struct option_entry *entry)
{
	return FIRST_LONG_CODE + (int)(entry - option_table);
}

static void describe_options(struct option *longs, char *letters)
{
	*letters++ = ':';
	for (const struct option_entry *entry = option_table; entry->help; entry++) {
		const int takes = !entry->argument          ? no_argument
				  : *entry->argument == '[' ? optional_argument
							    : required_argument;

		if (entry->name)
			*longs++ = (struct option){ entry->name, takes, NULL, long_code(entry) };
		if (entry->letter)
			*letters++ = entry->letter;
		if (entry->letter && entry->argument)
			*letters++ = ':';
	}
}

static const struct option_entry *entry_for(int code)
{
	for (const struct option_entry *entry = option_table; entry->help; entry++)
		if (code && (code == entry->letter || code == long_code(entry)))
			return entry;
	return NULL;
}

static bool refuse_option(int code, const char *word, struct sv_error *error)
{
	const struct option_entry *entry = entry_for(optopt);

	if (entry && code == ':') {
		struct sv_text help = { 0 };

		add_option_help(&help, entry);
		sv_error_set(error, SV_ERROR_ARGUMENT, "--%s needs %s: %s", entry->name,
			     entry->argument, sv_text_string(&help));
		sv_text_free(&help);
		return false;
	}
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
	const bool lists_misses = command->table == &sv_misses_table;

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

static bool check_plot(const struct command *command, struct sv_error *error)
{
	if (!command->plots)
		return !command->svg ||
		       sv_fail(error, SV_ERROR_ARGUMENT,
			       "--format svg goes with --plot; --export svg draws the timeline");
	if (!command->query)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--plot draws the result of a --query: give one, such as 'select release_ns, response_ns from jobs'");
	if (command->form != SV_FORM_TEXT)
		return sv_fail(error, SV_ERROR_ARGUMENT, "--plot takes --format text or svg");
	return command->svg || command->width.unit == SV_LENGTH_BARE ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "a plot in text takes a --width in columns: give a number with no unit, or --format svg");
}

static bool check_recording(const struct command *command, struct sv_error *error)
{
	const char *const other = command->ui.follow                     ? "--follow"
				  : command->diff                        ? "--diff"
				  : command->batch || command->recursive ? "a batch"
				  : command->options->format             ? "--input-format"
				  : command->options->reading.given & ~(unsigned)SV_TAKES_CHAINS
					  ? "options that describe another format's file"
					  : NULL;

	if (command->files.count)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--record reads no trace: write -o %s to save one, or -- %s to run it",
			*command->files.items, *command->files.items);
	return !other || sv_fail(error, SV_ERROR_ARGUMENT, "--record does not go with %s", other);
}

static bool check(struct command *command, struct sv_error *error)
{
	if (command->action == ACTION_UNSAID &&
	    (command->form_given || command->fail_on_miss || command->output || command->batch ||
	     (command->record && command->recording.to_stdout)))
		command->action = ACTION_SUMMARY;
	command->svg |= command->plots && !command->form_given && command->output &&
			fnmatch("*.svg", command->output, 0) == 0;
	if (!command->files.count && !command->folders.count && !command->record)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "give a trace to read, or '-' for standard input; --help says more");
	if (!(command->record ? check_recording : check_following)(command, error) ||
	    !check_plot(command, error))
		return false;
	if (command->diff &&
	    (command->batch || command->recursive ||
	     (command->action != ACTION_UNSAID && command->action != ACTION_SUMMARY &&
	      command->action != ACTION_PRINT && !(command->export && command->export->draws))))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--diff does not go with --%s: give -s, -p, --export svg, or none of them for the viewer",
			command->recursive ? "recursive"
			: command->batch   ? "batch or --directory"
					   : command->action_option);
	if (command->diff && (command->companions.scenario || command->companions.platform))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--diff takes one scenario and one platform for both runs, so not {dir} or {stem}");
	if (command->action == ACTION_PRINT && command->width.unit != SV_LENGTH_BARE)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "--print takes a --width in columns: give a number with no unit");
	if (command->layout_format &&
	    (!command->table ||
	     strcmp(command->table->name, command->layout_format->listing.table) != 0))
		return sv_fail(error, SV_ERROR_ARGUMENT, "--format %s goes with --table %s",
			       command->layout_format->listing.name,
			       command->layout_format->listing.table);
	if (command->form != SV_FORM_TEXT &&
	    (command->action == ACTION_PRINT || command->action == ACTION_EXPORT))
		return sv_fail(error, SV_ERROR_ARGUMENT, "--format does not go with --%s",
			       command->action_option);
	if (command->action == ACTION_EXPORT && !command->export->selects &&
	    selects(&command->options->selection))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--export %s writes a whole trace, since a part would read back with other figures; --table events lists a selection",
			command->export->name);
	if (command->action == ACTION_EXPLAIN && !command->job && command->files.count == 2 &&
	    strchr(command->files.items[0], ':'))
		return sv_fail(error, SV_ERROR_ARGUMENT, "to explain one job, write --explain=%s",
			       command->files.items[0]);
	return true;
}

bool command_parse(struct command *command, int argc, char **argv, struct sv_error *error)
{
	struct option longs[MOST_OPTIONS] = { 0 };
	char letters[2 * MOST_OPTIONS] = "";
	int code, after_dashes = 0;

	/* They are counted before getopt moves the operands among them. */
	for (int i = argc - 1; i > 0; i--)
		if (strcmp(argv[i], "--") == 0)
			after_dashes = argc - 1 - i;
	command->options = sv_options_new(error);
	if (!command->options)
		return false;
	describe_options(longs, letters);
	while ((code = getopt_long(argc, argv, letters, longs, NULL)) != -1) {
		const struct option_entry *entry = entry_for(code);

		if (!entry)
			return refuse_option(code, argv[optind - 1], error);
		if (!take(command, entry, entry->argument && optarg ? optarg : "", error)) {
			if (error->code == SV_ERROR_ARGUMENT)
				sv_error_set(error, error->code, "--%s: %s", entry->name,
					     error->text);
			return false;
		}
		command->given[entry - option_table] = true;
		if (command->action >= ACTION_HELP)
			return true;
	}
	if (command->record && after_dashes && after_dashes <= argc - optind) {
		argc -= after_dashes;
		command->recording.arguments = argv + argc;
	}
	for (; optind < argc; optind++)
		if (!SV_APPEND(command->files, argv[optind]))
			return sv_fail_memory(error);
	return check(command, error);
}

void command_free(struct command *command)
{
	sv_options_free(command->options);
	sv_strings_free(&command->recording.events);
	sv_selection_free(&command->recording.avoided);
	free(command->files.items);
	free(command->folders.items);
	free(command->ui.commands.items);
	free(command->ui.given.items);
}
