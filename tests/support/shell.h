/* Runs commands as a user would type them, in the scratch folder. That holds copies of the sample
 * traces, and the program and the examples that were just built are first on the PATH. */
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include "tests/support/unit.h"

#include <jansson.h>

/* Its texts last until the process exits. */
struct result {
	int status;
	const char *out, *err;
};

extern const char build_folder[];

struct result shell(const char *format, ...) SV_PRINTF(1, 2);
/* These fail the test unless the command ends with 0 and prints nothing on standard error. */
const char *output_of(const char *format, ...) SV_PRINTF(1, 2);
const json_t *json_of(const char *format, ...) SV_PRINTF(1, 2);
/* Fails the test unless the command ends with that status and says that on standard error. */
struct result expect_failure(int status, const char *message, const char *format, ...)
	SV_PRINTF(3, 4);
bool has_program(const char *name);

/* A member by a path such as "tasks/task_1/jobs" or "0/filename"; it must be there. */
const json_t *member_at(const json_t *json, const char *path);
int64_t integer_at(const json_t *json, const char *path);
/* Of a time in seconds. */
int64_t ns_at(const json_t *json, const char *path);
const char *string_at(const json_t *json, const char *path);

size_t count_of(const char *text, const char *part);

#endif
