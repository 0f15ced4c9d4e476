/* What tests and the benchmark share. It needs no cmocka: a step that fails aborts, saying why. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "base/text.h"
#include "load/trace.h"
#include "tests/support/random.h"

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(__FILE__ ": " #condition))

_Noreturn void give_up(const char *why);

/* Returned by value, so `sample_path("x").text` can stand in an argument list. */
struct path {
	char text[1024];
};

/* A file of the source tree, and one of its traces/ folder. */
struct path source_path(const char *name);
struct path sample_path(const char *name);

/* A name in a private folder, which is removed with all it holds when the process exits. */
struct path scratch_path(const char *name);
struct path scratch_bytes(const char *name, const void *bytes, size_t length);
struct path scratch_file(const char *name, const char *text);
void remove_tree(const char *path);

/* Free the result with sv_text_free(). */
struct sv_text read_file(const char *path);

/* Options from a list such as "deadline", "*=8ms", "implicit-deadlines", "". */
#define OPTIONS(...) options_from((const char *const[]){ __VA_ARGS__, NULL })

struct sv_options *options_from(const char *const *names_and_values);

/* These keep the records, and so borrow the text for as long as the trace lives.
 * In messages it is called "trace". Options may be NULL. */
struct sv_trace *try_load_bytes(const char *bytes, size_t length, const struct sv_options *options,
				struct sv_error *error);
struct sv_trace *load_text(const char *text, const struct sv_options *options);
struct sv_trace *load_file(const char *path, const struct sv_options *options);

#endif
