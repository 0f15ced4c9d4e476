#include "schedview/unused.h"

#include <string.h>

struct report {
	unsigned use;             /* of enum use */
	const char *words, *name; /* together, what the warning calls it */
};

static struct report report_of(const struct command *command, bool is_batch)
{
	switch (command->action) {
	case ACTION_UNSAID:
		return (struct report){ USE_VIEWER, "the viewer", "" };
	case ACTION_PRINT:
		return (struct report){ USE_PRINT, "--print", "" };
	case ACTION_EXPLAIN:
		return (struct report){ USE_EXPLAIN, "--explain", "" };
	case ACTION_QUERY:
		return (struct report){ USE_QUERY | SV_SELECTS_ALL, "--query", "" };
	case ACTION_TABLE:
		return (struct report){
			USE_TABLE | USE_WINDOW | command->table->selects |
				(command->table == &sv_events_table ? USE_RECORD_ORDER : 0),
			"--table ", command->table->name
		};
	case ACTION_EXPORT:
		return (struct report){ USE_EXPORT | command->export->selects |
						(command->export->draws ? USE_SVG : 0),
					"--export ", command->export->name };
	default:
		return is_batch ? (struct report){ USE_BATCH, "a batch", "" }
		       : command->diff
			       ? (struct report){ USE_COMPARISON, "the summary of --diff", "" }
			       : (struct report){ USE_SUMMARY, "the summary", "" };
	}
}

static bool is_given(const struct command *command, const char *name)
{
	for (size_t i = 0; option_table[i].help; i++)
		if (command->given[i] && strcmp(option_table[i].name, name) == 0)
			return true;
	return false;
}

void warn_of_unused_options(const struct command *command, bool is_batch)
{
	const struct report report = report_of(command, is_batch);
	const bool is_json_summary =
		command->action == ACTION_SUMMARY && command->form == SV_FORM_JSON;
	const unsigned uses =
		report.use | (command->plots ? USE_PLOT : 0) |
		(command->fail_on_miss ? USE_GATE : 0) | (command->record ? USE_RECORDING : 0) |
		(is_batch ? USE_MANY_TRACES : 0) | (is_json_summary ? USE_JSON_SUMMARY : 0) |
		(command->ui.colour != SV_COLOUR_ALWAYS ? USE_NO_COLOUR : 0);
	const char *before = "schedview: warning: ";
	const char *unused[MOST_OPTIONS];
	struct sv_text line = { 0 };
	size_t count = 0;

	for (size_t i = 0; option_table[i].help; i++)
		if (command->given[i] && !(option_table[i].uses & uses))
			unused[count++] = option_table[i].name;
	for (size_t i = 0; i < count; i++)
		sv_text_format(&line, "%s--%s",
			       i == 0 ? before : sv_list_gap(i, i + 1 == count, ", ", " and "),
			       unused[i]);
	if (count)
		sv_text_format(&line, " %s not apply to %s%s", count == 1 ? "does" : "do",
			       report.words, report.name);
	for (size_t i = 0; option_table[i].help; i++) {
		const struct option_entry *entry = &option_table[i];

		if (command->given[i] && entry->uses & uses && entry->with &&
		    !(entry->id == OPTION_KEEP && command->record) &&
		    !is_given(command, entry->with))
			sv_text_format(&line, "%s--%s does not apply without --%s",
				       line.bytes.count ? "; " : before, entry->name, entry->with);
	}
	if (line.bytes.count)
		fprintf(stderr, "%s\n", sv_text_string(&line));
	sv_text_free(&line);
}
