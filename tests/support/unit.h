/* cmocka, with the headers that it needs first, and assertions that it lacks. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include "tests/support/support.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

struct test_group {
	const char *file;
	int (*run)(void);
	struct test_group *next;
};

void register_group(struct test_group *group);

/* Heads the function that runs a file's tests, and returns how many failed. */
#define TEST_GROUP()                                                                               \
	static int run_group(void);                                                                \
	__attribute__((constructor)) static void register_this_group(void)                         \
	{                                                                                          \
		static struct test_group group = { __FILE__, run_group, NULL };                    \
                                                                                                   \
		register_group(&group);                                                            \
	}                                                                                          \
	static int run_group(void)

#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka's own failures do not return either, but do not tell the compiler so. */
#define FAIL(...)                                                                                  \
	do {                                                                                       \
		fail_msg(__VA_ARGS__);                                                             \
		give_up("a test failed");                                                          \
	} while (0)

static inline void check_equal(int64_t found, int64_t expected, const char *what, const char *file,
			       int line)
{
	if (found != expected)
		FAIL("%s:%d: %s is %" PRId64 ", not %" PRId64, file, line, what, found, expected);
}

static inline void check_contains(const char *text, const char *part, const char *file, int line)
{
	if (!strstr(text, part))
		FAIL("%s:%d: '%s' is not in '%s'", file, line, part, text);
}

/* Signed, and reported in decimal. */
#define assert_equal(found, expected)                                                              \
	check_equal((int64_t)(found), (int64_t)(expected), #found, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

#endif
