/* Runs a test program's groups, each in a process of its own, so that none sees another's state.
 * TEST_GROUPS, if it is set, lists the files or folders of tests/ whose groups are to run. */
#include "tests/support/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	/* Automake's status for a program that had nothing to test. */
	SKIPPED = 77
};

static struct test_group *groups;

void register_group(struct test_group *group)
{
	struct test_group **link = &groups;

	while (*link && strcmp((*link)->file, group->file) < 0)
		link = &(*link)->next;
	group->next = *link;
	*link = group;
}

static const char *name_of(const struct test_group *group)
{
	const char *name = group->file;

	for (const char *found; (found = strstr(name, "tests/"));)
		name = found + strlen("tests/");
	return name;
}

static bool is_wanted(const struct test_group *group)
{
	const char *wanted = getenv("TEST_GROUPS");

	if (!wanted || !*wanted)
		return true;
	for (wanted += strspn(wanted, " "); *wanted; wanted += strspn(wanted, " ")) {
		const size_t length = strcspn(wanted, " ");

		if (strncmp(name_of(group), wanted, length) == 0)
			return true;
		wanted += length;
	}
	return false;
}

static bool passes(const struct test_group *group)
{
	int status;

	printf("== %s\n", name_of(group));
	fflush(NULL);

	const pid_t child = fork();

	REQUIRE(child >= 0);
	if (child == 0)
		exit(group->run() ? EXIT_FAILURE : EXIT_SUCCESS);
	REQUIRE(waitpid(child, &status, 0) == child);
	return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS;
}

int main(void)
{
	char decoder[sizeof(struct path)];
	int ran = 0, failed = 0;

	/* A test program is not beside the decoder, and must not run an installed one. */
	snprintf(decoder, sizeof(decoder), "%s/schedview/schedview-ctf", build_folder);
	setenv("SCHEDVIEW_CTF", decoder, true);
	for (const struct test_group *group = groups; group; group = group->next) {
		if (!is_wanted(group))
			continue;
		ran++;
		if (!passes(group)) {
			printf("FAILED: %s\n", name_of(group));
			failed++;
		}
	}
	return failed ? EXIT_FAILURE : ran ? EXIT_SUCCESS : SKIPPED;
}
