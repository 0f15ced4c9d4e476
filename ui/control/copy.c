/* The action that copies a command line which reopens the view as it is now. */
#include "base/unicode.h"
#include "ui/control/handlers.h"
#include "ui/views/query.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct line {
	const struct sv_viewer *viewer;
	struct sv_text *text, word;
};

static bool has_unprintable(const char *word, bool ascii)
{
	while (*word) {
		const uint32_t code = sv_utf8_next(&word);

		if (sv_is_control(code) || code == SV_REPLACEMENT || (ascii && code >= 0x80))
			return true;
	}
	return false;
}

/* Adds a word, quoted so that a shell reads it back unchanged and a terminal can show it. */
static void add_word(struct line *line, const char *word)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@=";
	const bool escaped =
		has_unprintable(word, line->viewer->display.palette.glyphs == &sv_ascii_glyphs);

	if (*word && *word != '=' && !word[strspn(word, plain)]) {
		sv_text_format(line->text, " %s", word);
		return;
	}
	sv_text_add(line->text, escaped ? " $'" : " '");
	for (; *word; word++) {
		if (escaped && (*word < ' ' || *word > '~' || *word == '\'' || *word == '\\'))
			sv_text_format(line->text, "\\%03o", (unsigned char)*word);
		else if (*word == '\'')
			sv_text_add(line->text, "'\\''");
		else
			sv_text_add_bytes(line->text, word, 1);
	}
	sv_text_add(line->text, "'");
}

/* Adds an absolute path, so that the command works from any folder. */
static void add_path(struct line *line, const char *path)
{
	char *whole = strcmp(path, "-") == 0 ? NULL : realpath(path, NULL);

	add_word(line, whole ? whole : path);
	free(whole);
}

static void end_word(struct line *line, const char *option)
{
	sv_text_format(line->text, " %s", option);
	add_word(line, sv_string(&line->word));
	sv_text_clear(&line->word);
}

static struct sv_figure instant(const struct line *line, int64_t time_ns)
{
	return sv_time_argument(sv_run_origin(line->viewer->doc->run) + time_ns);
}

static void add_options(struct line *line)
{
	const struct sv_viewer *viewer = line->viewer;
	const struct sv_timing *timing = &viewer->options->timing;

	for (size_t i = 0; i < viewer->settings->given.count; i++) {
		const struct sv_given_option *given = &viewer->settings->given.items[i];

		if (given->option == SV_OPTION_FROM || given->option == SV_OPTION_TO ||
		    given->option == SV_OPTION_IMPLICIT_DEADLINES)
			continue;
		sv_text_format(line->text, " --%s", given->name);
		if (given->argument)
			(given->option == SV_OPTION_SCENARIO ||
					 given->option == SV_OPTION_PLATFORM ||
					 given->option == SV_OPTION_TRACE_EVENTS
				 ? add_path
				 : add_word)(line, given->argument);
	}
	sv_text_add(line->text, timing->implicit ? " --implicit-deadlines" : "");
	for (size_t i = viewer->deadlines.given_rules; i < timing->rules.count; i++) {
		sv_text_format(&line->word, "%s=%s", timing->rules.items[i].selector,
			       sv_time_argument(timing->rules.items[i].time_ns).text);
		end_word(line, timing->rules.items[i].is_period ? "--period" : "--deadline");
	}
}

static void add_lane_command(struct line *line, const char *command, struct sv_lane_key key)
{
	sv_text_format(&line->word, "%s ", command);
	sv_add_lane_name(&line->word, key);
	end_word(line, "-c");
}

static void add_lane_flags(struct line *line)
{
	for (enum sv_lane_kind kind = 0; kind < SV_LANE_NONE; kind++) {
		const struct sv_idmap *flags = &line->viewer->doc->lanes.flags[kind];

		for (size_t i = 0; flags->slots && i <= flags->mask; i++) {
			const struct sv_idmap_slot slot = flags->slots[i];

			if (slot.index != SV_NONE && slot.index & SV_LANE_IS_PINNED)
				add_lane_command(line, "pin",
						 (struct sv_lane_key){ kind, slot.id });
			if (slot.index != SV_NONE && slot.index & SV_LANE_IS_HIDDEN)
				add_lane_command(line, "hide",
						 (struct sv_lane_key){ kind, slot.id });
			if (slot.index != SV_NONE && slot.index & SV_LANE_IS_TOGGLED)
				add_lane_command(line, "fold",
						 (struct sv_lane_key){ kind, slot.id });
		}
	}
}

static void add_lane_moves(struct line *line)
{
	const struct sv_lanes *lanes = &line->viewer->doc->lanes;

	for (size_t i = 0; i < lanes->moves.count; i++) {
		sv_text_add(&line->word, "move ");
		sv_add_lane_name(&line->word, lanes->moves.items[i].lane);
		add_lane_command(line, lanes->moves.items[i].below ? " below" : " above",
				 lanes->moves.items[i].anchor);
	}
}

static void add_range(struct line *line, const char *command, struct sv_range range)
{
	sv_text_format(&line->word, "%s %s %s", command, instant(line, range.from_ns).text,
		       instant(line, range.to_ns).text);
	end_word(line, "-c");
}

static void add_position(struct line *line)
{
	const struct sv_document *doc = line->viewer->doc;
	const struct sv_view_position *at = &doc->at;
	const struct sv_job *focus = sv_job_of_key(doc, at->focus, SV_LOCAL(sv_job)),
			    *chosen = sv_job_of_key(doc, at->job, SV_LOCAL(sv_job));
	const struct sv_job *job = focus ? focus : chosen;
	const bool on_job = job && sv_same_job(job, chosen) && at->lane.kind != SV_LANE_CPU &&
			    sv_miss_of_job(doc, job).time_ns == at->cursor_ns;

	if (sv_slow_span_in_focus(doc)) {
		sv_text_format(&line->word, "finding %" PRIu32, at->focus.number);
		end_word(line, "-c");
	} else if (sv_is_stretch(job)) {
		const struct sv_job_key key = sv_key_of_job(doc, job);

		sv_text_format(&line->word, "%s %" PRIu32,
			       key.kind == SV_KEY_OF_FINDING ? "finding" : "wakeup", key.number);
		end_word(line, "-c");
	} else if (job) {
		sv_text_format(&line->word, "%" PRId64 ":%" PRIu32,
			       doc->run->registry.tasks.items[job->task].id, job->number);
		end_word(line, "-c");
	}
	if (job && !focus)
		sv_text_add(line->text, " -c whole");
	if (focus || !at->whole)
		add_range(line, "window", at->window);
	if (!on_job && at->lane.kind != SV_LANE_NONE)
		add_lane_command(line, "lane", at->lane);
	if (!on_job && (job || at->cursor_ns != at->window.from_ns)) {
		sv_text_add(&line->word, instant(line, at->cursor_ns).text);
		end_word(line, "-c");
	}
	if (doc->range.active && doc->range.anchor_ns != doc->range.other_ns)
		add_range(line, "range", sv_chosen_range(doc));
}

static void add_view(struct line *line, const struct sv_view *view)
{
	if (view->id != SV_VIEW_TIMELINE)
		sv_text_format(line->text, " -c %s", view->name);
	if (view->filter.bytes.count) {
		sv_text_format(&line->word, "filter %s", sv_string(&view->filter));
		end_word(line, "-c");
	}
	if (view->sort_column != view->type->first_sort_column) {
		sv_text_format(&line->word, "sort %s",
			       view->type->sort_name(view, view->sort_column));
		end_word(line, "-c");
	}
	sv_text_add(line->text, view->reversed ? " -c reverse" : "");
}

static bool is_sorted_or_filtered(const struct sv_view *view)
{
	return view->filter.bytes.count || view->reversed ||
	       view->sort_column != view->type->first_sort_column;
}

static void add_paths(struct line *line, const struct sv_reader *reader)
{
	if (reader->folder)
		add_path(line, reader->folder);
	for (size_t i = 0; !reader->folder && i < reader->paths.list.count; i++)
		add_path(line, reader->paths.list.items[i]);
}

static void add_query(struct line *line, const struct sv_answer *answer)
{
	sv_text_format(&line->word, "%s%s %s", answer->plotted ? "plot " : "query",
		       answer->plotted ? sv_plot_kind_name(answer->kind) : "",
		       sv_string(&answer->sql));
	end_word(line, "-c");
}

bool sv_do_copy(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	const struct sv_view *view = viewer->tab;
	struct line line = { .viewer = viewer, .text = &viewer->clipboard };

	sv_set_text(line.text, "schedview");
	add_options(&line);
	if (call->doc->other)
		sv_text_add(line.text,
			    call->doc->side == SV_A ? " --diff -c other-run" : " --diff");
	if (view->id == SV_VIEW_QUERY)
		add_query(&line, sv_answer_in(viewer->tab));
	/* Sorting moves the selection, so it comes before the position. */
	if (view->id == SV_VIEW_QUERY ||
	    (view->id != SV_VIEW_TIMELINE && is_sorted_or_filtered(view))) {
		add_view(&line, view);
		sv_text_add(line.text, " -c timeline");
	}
	add_view(&line, &viewer->views[SV_VIEW_TIMELINE]);
	add_position(&line);
	add_lane_flags(&line);
	add_lane_moves(&line);
	if (view->id != SV_VIEW_TIMELINE)
		sv_text_format(line.text, " -c %s", view->name);
	for (enum sv_side side = call->doc->other ? SV_A : SV_B; side < SV_SIDES; side++)
		add_paths(&line, viewer->documents[side].trace->reader);
	sv_end_text(&line.word);
	sv_viewer_say(viewer, SV_MESSAGE_COMMAND, "%s", sv_string(line.text));
	return true;
}
