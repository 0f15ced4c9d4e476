#include "ui/control/key_list.h"

#include "output/prose.h"
#include "tables/value.h"
#include "ui/control/actions.h"

static void add_code_words(struct sv_text *text, const char *words, bool each)
{
	sv_text_add(text, *words ? "`" : "");
	for (const char *at = words; *at; at++) {
		if (*at == ' ' && each)
			sv_text_add(text, "` `");
		else
			sv_text_format(text, "%s%c", *at == '|' ? "\\" : "", *at);
	}
	sv_text_add(text, *words ? "`" : "");
}

bool sv_list_keys(FILE *out, struct sv_error *error)
{
	SV_LOCAL_TEXT(text);
	const struct sv_action *action;

	for (size_t i = 0; (action = sv_action_at(i)); i++) {
		char command[64];

		if (action->group)
			sv_text_format(&text,
				       "%s### %s\n\n| Keys | Command | Action |\n|---|---|---|\n",
				       i ? "\n" : "", action->group);
		snprintf(command, sizeof(command), "%s%s%s", action->name,
			 action->argument ? " " : "", action->argument ? action->argument : "");
		sv_text_add(&text, "| ");
		add_code_words(&text, action->keys, true);
		sv_text_add(&text, " | ");
		add_code_words(&text, command, false);
		sv_text_format(&text, " | %s |\n", action->help);
	}
	return sv_flush_text(&text, out, error);
}
