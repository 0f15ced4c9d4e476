#include "base/string_list.h"

#include <stdlib.h>
#include <string.h>

bool sv_strings_add(struct sv_strings *strings, const char *string, struct sv_error *error)
{
	char *copy = strdup(string);

	if (copy && SV_APPEND(strings->list, copy))
		return true;
	free(copy);
	return sv_fail_memory(error);
}

bool sv_replace_string(char **string, const char *with, struct sv_error *error)
{
	char *copy = strdup(with);

	if (!copy)
		return sv_fail_memory(error);
	free(*string);
	*string = copy;
	return true;
}

void sv_strings_free(struct sv_strings *strings)
{
	for (size_t i = 0; i < strings->list.count; i++)
		free(strings->list.items[i]);
	free(strings->list.items);
	*strings = (struct sv_strings){ 0 };
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void sv_strings_sort_from(struct sv_strings *strings, size_t first)
{
	if (first < strings->list.count)
		sv_sort(strings->list.items + first, strings->list.count - first, sizeof(char *),
			compare_strings);
}
