#include "ui/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void (*exit_hook)(void);

void sv_set_exit_hook(void (*restore)(void))
{
	exit_hook = restore;
}

void sv_exit_out_of_memory(void)
{
	if (exit_hook)
		exit_hook();
	fputs("schedview: out of memory\n", stderr);
	exit(EXIT_FAILURE);
}

const char *sv_string(const struct sv_text *text)
{
	sv_must(!text->failed);
	return sv_text_string(text);
}

void sv_set_text(struct sv_text *text, const char *string)
{
	sv_text_clear(text);
	sv_text_add(text, string);
	sv_must(!text->failed);
}

void sv_end_text(struct sv_text *text)
{
	sv_must(!text->failed);
	sv_text_free(text);
}
