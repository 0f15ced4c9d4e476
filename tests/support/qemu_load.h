/* Loading the logs of qemu_log.h in a test. */
#ifndef TESTS_QEMU_LOAD_H
#define TESTS_QEMU_LOAD_H

#include "analysis/metrics/metrics.h"
#include "tests/support/qemu_log.h"
#include "tests/support/unit.h"

#include <stdlib.h>

/* A cmocka group set-up, after which no installed QEMU's declarations are found. */
static inline int hide_installed_qemu(void **state __attribute__((unused)))
{
	return setenv("XDG_DATA_DIRS", scratch_path("share").text, 1);
}

/* A log, the options to read it with, and what came of that. Free it with unload(). */
struct loading {
	struct qemu_log log;
	struct sv_options *options;
	struct sv_trace *trace; /* NULL on failure */
	struct sv_error error;
};

static inline void set_option(struct loading *loading, enum sv_option option, const char *text)
{
	if (!loading->options)
		loading->options = sv_options_new(&loading->error);
	REQUIRE(loading->options &&
		sv_options_set(loading->options, option, text, &loading->error));
}

static inline void declare(struct loading *loading, const char *declarations)
{
	set_option(loading, SV_OPTION_TRACE_EVENTS, scratch_file("events", declarations).text);
}

/* With the header, the mappings and the declarations of qemu_log.h. */
static inline struct loading usual_start(void)
{
	struct loading loading = { 0 };

	qemu_start(&loading.log);
	declare(&loading, qemu_declarations);
	return loading;
}

static inline struct sv_trace *try_load(struct loading *loading)
{
	sv_trace_free(loading->trace);
	loading->trace =
		try_load_bytes(sv_text_string(&loading->log.text), loading->log.text.bytes.count,
			       loading->options, &loading->error);
	return loading->trace;
}

static inline const struct sv_metrics *load(struct loading *loading)
{
	if (!try_load(loading))
		FAIL("%s", loading->error.text);
	return loading->trace->run.metrics;
}

static inline void expect_refusal(struct loading *loading, enum sv_error_code code,
				  const char *text)
{
	assert_null(try_load(loading));
	assert_contains(loading->error.text, text);
	assert_equal(loading->error.code, code);
}

static inline void expect_warning(const struct loading *loading, enum sv_error_code code,
				  const char *text)
{
	const struct sv_error *warning;

	for (size_t i = 0; (warning = sv_metrics_warning(loading->trace->run.metrics, i)); i++)
		if (warning->code == code && strstr(warning->text, text))
			return;
	warning = sv_metrics_warning(loading->trace->run.metrics, 0);
	FAIL("no warning says '%s'; the first is '%s'", text, warning ? warning->text : "");
}

static inline void unload(struct loading *loading)
{
	sv_trace_free(loading->trace);
	sv_options_free(loading->options);
	sv_text_free(&loading->log.text);
	*loading = (struct loading){ 0 };
}

#endif
