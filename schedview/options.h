/* The command line. */
#ifndef SCHEDVIEW_OPTIONS_H
#define SCHEDVIEW_OPTIONS_H

#include "export/kinds.h"
#include "load/options.h"
#include "output/summary.h"
#include "plot/plot.h"
#include "schedview/companions.h"
#include "schedview/option_table.h"
#include "tables/tables.h"
#include "ui/settings.h"

enum action {
	ACTION_UNSAID, /* the viewer, or the summary if there is no terminal to show it on */
	ACTION_SUMMARY,
	ACTION_TABLE,
	ACTION_EXPLAIN,
	ACTION_QUERY,
	ACTION_PRINT,
	ACTION_EXPORT,
	ACTION_HELP,
	ACTION_VERSION,
	ACTION_LIST_KEYS,
};

struct recording_options {
	char *const *arguments;            /* of the command to run, or NULL */
	int64_t duration_ns, buffer_bytes; /* or 0 */
	struct sv_strings events;
	struct sv_selection avoided; /* processors */
	bool to_stdout;
};

/* Its strings are the arguments'. */
struct command {
	enum action action;
	const char *action_option; /* the option that chose it */
	SV_ARRAY(const char *) files, folders;
	struct sv_options *options;
	struct companions companions;
	bool given[MOST_OPTIONS]; /* by row of the option table */

	enum sv_form form;
	bool form_given;
	const struct sv_format *layout_format; /* whose older tool's layout is asked for, or NULL */
	struct sv_sections sections;
	const char *output;
	bool force, fail_on_miss, diff, record;
	struct recording_options recording;

	bool batch, recursive;
	int threads; /* 0 for one a core */
	const struct sv_table *table;
	bool file_order;
	const char *job; /* TASK:JOB, or NULL */
	const char *query;
	bool plots, svg;
	enum sv_plot_kind plot_kind;
	const struct sv_export_kind *export;
	struct sv_length width; /* 0 for the terminal's, or a figure's usual one */
	struct sv_ui_settings ui;
};

/* Fills a zeroed command, which is to be freed even on failure. */
bool command_parse(struct command *command, int argc, char **argv, struct sv_error *error);
void command_free(struct command *command);

#endif
