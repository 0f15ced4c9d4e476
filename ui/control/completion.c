#include "ui/control/completion.h"

#include "export/kinds.h"
#include "plot/plot.h"
#include "sql/schema.h"
#include "ui/control/actions.h"

#include <string.h>

enum {
	MOST_LISTED = 60
};

struct completion {
	const char *word;
	size_t length;
	size_t count;
	struct sv_text common, *listed;
};

static void offer(struct completion *completion, const char *candidate)
{
	const char *common = sv_string(&completion->common);
	size_t agreed = 0;

	if (strncmp(candidate, completion->word, completion->length) != 0)
		return;
	if (completion->count++ == 0)
		sv_text_add(&completion->common, candidate);
	if (completion->count <= MOST_LISTED)
		sv_text_format(completion->listed, "%s  ", candidate);
	if (completion->count == 1)
		return;
	while (agreed < completion->common.bytes.count && common[agreed] == candidate[agreed])
		agreed++;
	while (agreed > 0 && (common[agreed] & 0xc0) == 0x80)
		agreed--;
	completion->common.bytes.count = agreed;
}

static void offer_tasks(struct completion *completion, const struct sv_metrics *metrics)
{
	for (size_t i = 0; metrics->schedules && i < metrics->tasks.count; i++)
		offer(completion, metrics->tasks.items[i].figures.name);
	for (size_t i = 0; !metrics->schedules && i < metrics->spans.rows.count; i++)
		offer(completion, metrics->spans.rows.items[i].name);
}

/* Narrows the word to what follows the last of those characters. */
static void keep_last_word(struct completion *completion, const char *separators)
{
	for (size_t at = completion->length; at-- > 0;) {
		if (strchr(separators, completion->word[at])) {
			completion->word += at + 1;
			completion->length -= at + 1;
			return;
		}
	}
}

static void offer_sql(struct completion *completion)
{
	struct sv_names words = { 0 };

	keep_last_word(completion, " ,.()=<>+-*/|%");
	sv_must(sv_add_sql_words(&words));
	for (uint32_t i = 0; i < words.list.count; i++)
		offer(completion, sv_names_text(&words, i));
	sv_names_free(&words);
}

static void offer_argument(struct completion *completion, const struct sv_view *view,
			   enum sv_argument_kind kind)
{
	const struct sv_view_type *type = view->type;
	struct sv_strings themes = { 0 };

	if (kind == SV_ARGUMENT_PLOT && memchr(completion->word, ' ', completion->length))
		kind = SV_ARGUMENT_SQL;
	if (kind == SV_ARGUMENT_SQL)
		offer_sql(completion);
	for (enum sv_plot_kind each = 0; kind == SV_ARGUMENT_PLOT && each < SV_PLOT_KINDS; each++)
		offer(completion, sv_plot_kind_name(each));
	if (kind == SV_ARGUMENT_TASK)
		offer_tasks(completion, view->doc->run->metrics);
	if (kind == SV_ARGUMENT_THEME)
		sv_theme_names(&themes);
	for (size_t i = 0; i < themes.list.count; i++)
		offer(completion, themes.list.items[i]);
	for (size_t i = 0;
	     kind == SV_ARGUMENT_COLUMN && type->sort_name && type->sort_name(view, i); i++)
		offer(completion, type->sort_name(view, i));
	for (size_t i = 0; kind == SV_ARGUMENT_EXPORT && sv_export_kind_at(i); i++)
		offer(completion, sv_export_kind_at(i)->name);
	sv_strings_free(&themes);
}

static void complete_command(struct completion *completion, const struct sv_view *view,
			     const char *line)
{
	const size_t name_length = strcspn(line, " ");
	const struct sv_action *action;

	if (completion->length <= name_length) {
		for (size_t i = 0; (action = sv_action_at(i)); i++)
			offer(completion, action->name);
		return;
	}
	action = sv_action_named(line, name_length);
	completion->word += name_length + 1;
	completion->length -= name_length + 1;
	if (action)
		offer_argument(completion, view, action->completes);
}

static void complete_term(struct completion *completion, const struct sv_view *view)
{
	const struct sv_names *types = &view->doc->run->registry.types;

	keep_last_word(completion, " :");
	for (uint32_t i = 0; view->type->filter == SV_FILTER_RECORDS && i < types->list.count; i++)
		offer(completion, sv_names_text(types, i));
	offer_tasks(completion, view->doc->run->metrics);
}

void sv_complete(struct sv_viewer *viewer)
{
	struct sv_prompt *prompt = &viewer->status.prompt;
	const char *line = sv_string(&prompt->line);
	struct completion completion = { .word = line,
					 .length = prompt->cursor,
					 .listed = &prompt->candidates };

	if (prompt->kind == SV_PROMPT_COMMAND)
		complete_command(&completion, viewer->view, line);
	else
		complete_term(&completion, viewer->view);

	const struct sv_action *action =
		completion.word == line && prompt->kind == SV_PROMPT_COMMAND
			? sv_action_named(sv_string(&completion.common),
					  completion.common.bytes.count)
			: NULL;

	if (completion.count > MOST_LISTED)
		sv_text_format(completion.listed, "and %zu more", completion.count - MOST_LISTED);
	if (completion.count == 1)
		sv_text_clear(completion.listed);
	if (completion.count == 1 && action) {
		sv_text_format(completion.listed, "%s%s%s: %s", action->name,
			       action->argument ? " " : "",
			       action->argument ? action->argument : "", action->help);
		sv_text_add(&completion.common, action->argument ? " " : "");
	}
	if (completion.count)
		sv_prompt_replace(prompt, (size_t)(completion.word - line),
				  sv_string(&completion.common), completion.common.bytes.count);
	sv_end_text(&completion.common);
}
