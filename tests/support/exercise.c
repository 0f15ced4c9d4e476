#include "tests/support/exercise.h"

#include "base/clock.h"
#include "base/unicode.h"
#include "export/kinds.h"
#include "output/comparison.h"
#include "output/explanations.h"
#include "output/prose.h"
#include "output/query.h"
#include "output/tables.h"
#include "tables/tables.h"
#include "ui/control/input.h"
#include "ui/frame.h"
#include "ui/print.h"
#include "ui/startup.h"
#include "ui/work.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define IN_EACH_FORM(kind_name)                                                                    \
	{ .kind = kind_name, .form = SV_FORM_TEXT }, { .kind = kind_name, .form = SV_FORM_CSV },   \
	{                                                                                          \
		.kind = kind_name, .form = SV_FORM_JSON                                            \
	}

static const struct use uses[] = {
	IN_EACH_FORM(USE_SUMMARY),
	IN_EACH_FORM(USE_EXPLAIN),
	IN_EACH_FORM(USE_DIFF),
	{ USE_TABLE, SV_FORM_TEXT, .detail = "jobs" },
	{ USE_TABLE, SV_FORM_JSON, .detail = "misses" },
	{ USE_TABLE, SV_FORM_CSV, .detail = "tasks" },
	{ USE_TABLE, SV_FORM_TEXT, .detail = "slices" },
	{ USE_TABLE, SV_FORM_JSON, .detail = "frequency" },
	{ USE_TABLE, SV_FORM_CSV, .detail = "cores" },
	{ USE_TABLE, SV_FORM_TEXT, .detail = "config" },
	{ USE_TABLE, SV_FORM_TEXT, .detail = "events" },
	{ USE_TABLE, SV_FORM_JSON, .detail = "events" },
	{ USE_TABLE, SV_FORM_TEXT, .detail = "spans" },
	{ USE_TABLE, SV_FORM_JSON, .detail = "counters" },
	{ USE_TABLE, SV_FORM_CSV, .detail = "flows" },
	{ USE_TABLE, SV_FORM_JSON, .detail = "chains" },
	{ USE_TABLE, SV_FORM_TEXT, .detail = "inversions" },
	{ USE_QUERY, SV_FORM_TEXT,
	  .detail =
		  "select type, dir1, median(e.time_ns) from events e join runs using (run) left join jobs using (task) group by 1" },
	{ .kind = USE_LISTING },
	{ .kind = USE_PRINT },
	{ USE_EXPORT, .detail = "svg" },
	{ USE_EXPORT, SV_FORM_JSON, .detail = "chrome" },
	{ USE_EXPORT, SV_FORM_JSON, .detail = "schedsim" },
	{ .kind = USE_RECORDS },
	{ USE_VIEWER, .detail = "e O + y" },
	{ USE_VIEWER, .detail = "j w f o i" },
	{ USE_VIEWER, .detail = "2 s Enter" },
	{ USE_VIEWER, .detail = "3 G Enter" },
	{ USE_VIEWER, .detail = "v L v 4" },
	{ USE_VIEWER, .detail = "5 G\n:search 1\n:filter a" },
	{ USE_VIEWER, .detail = ":deadline *=1us\nE Space r ?" },
	{ USE_DIFF_VIEWER, .detail = "d e x 2 3 4" },
};

const struct use *use_at(size_t index)
{
	return index < SV_COUNT(uses) ? &uses[index] : NULL;
}

size_t use_count(void)
{
	return SV_COUNT(uses);
}

struct work {
	const struct subject *subject;
	const struct use *use;
	struct sv_options *options;
	struct sv_ui_settings settings;
	FILE *out;
	struct outcome *outcome;
	struct sv_error *error;
};

static void reach(const struct work *work, enum stage stage)
{
	if (work->subject->watch)
		work->subject->watch(stage);
}

static struct sv_reader *open_reader(const struct work *work)
{
	return sv_reader_new(work->subject->path.text, work->options, work->error);
}

/* ---- Reports ---- */

static bool check_job(const struct sv_job_info *job, void *context)
{
	const int64_t parts_ns[] = { job->running_ns, job->backlog_ns, job->waiting_ns,
				     job->blocked_ns };
	int64_t sum_ns = 0;

	(void)context;
	REQUIRE(job->response_ns == SV_UNKNOWN || job->response_ns >= 0);
	for (size_t i = 0; i < SV_COUNT(parts_ns); i++) {
		if (parts_ns[i] == SV_UNKNOWN)
			return true;
		REQUIRE(parts_ns[i] >= 0);
		sum_ns += parts_ns[i];
	}
	REQUIRE(sum_ns == job->end_ns - job->release_ns);
	return true;
}

static bool write_summary(const struct work *work, const struct sv_trace *trace)
{
	const struct sv_sections all = { true, true, true };
	const struct sv_metrics *metrics = sv_trace_metrics(trace);
	const struct sv_error *warning;
	struct sv_text text = { 0 };

	REQUIRE(metrics->totals.duration_ns >= 0);
	for (size_t i = 0;
	     work->use->form == SV_FORM_TEXT && (warning = sv_metrics_warning(metrics, i)); i++)
		fprintf(work->out, "%s\n", warning->text);
	if (work->use->form == SV_FORM_TEXT)
		return sv_write_summary_text(metrics, &(struct sv_findings){ 0 }, trace->run.name,
					     all, work->out, work->error);
	if (work->use->form == SV_FORM_CSV)
		sv_add_summary_csv(&text, metrics, all);
	else
		sv_add_summary_json(&text, metrics, 0);

	const bool ok = sv_flush_text(&text, work->out, work->error);

	sv_text_free(&text);
	return ok;
}

static bool write_table(const struct work *work, struct sv_trace *trace)
{
	return sv_write_table(
		sv_cursor_on(sv_table_named(work->use->detail, work->error), &trace->run),
		work->use->form, work->out, work->error);
}

static bool write_explanations(const struct work *work, struct sv_run *run)
{
	const char *name = work->use->detail;
	const struct sv_job *job =
		name ? sv_run_job_named(run, name, work->error, SV_LOCAL(sv_job)) : NULL;

	return (job || !name) &&
	       sv_write_explanations(run, job, work->use->form, work->out, work->error);
}

static bool write_comparison(const struct work *work, const struct sv_trace *trace)
{
	struct sv_trace *again =
		sv_trace_read(open_reader(work), work->options, SV_KEEP_SCHEDULE, work->error);
	struct sv_comparison comparison = { 0 };
	bool ok = again && (sv_compare_runs(&comparison, &trace->run, &again->run) ||
			    sv_fail_memory(work->error));

	if (ok) {
		REQUIRE(comparison.divergence.kind <= SV_DIVERGENCE_NEVER &&
			!comparison.changed.count);
		ok = work->use->form == SV_FORM_TEXT
			     ? sv_write_comparison_text(&comparison, true, work->out, work->error)
			     : sv_write_comparison_data(&comparison, work->use->form, work->out,
							work->error);
	}
	sv_comparison_free(&comparison);
	sv_trace_free(again);
	return ok;
}

/* A fuzzer's statement may never end. */
static bool has_gone_on_too_long(void *checks)
{
	return ++*(int *)checks > 20000;
}

static bool write_query(const struct work *work, struct sv_run *run)
{
	const struct sv_runs runs = sv_one_run(run);
	int checks = 0;
	const struct sv_question question = { work->use->detail, &runs, has_gone_on_too_long,
					      &checks };

	if (sv_write_query(&question, work->use->form, work->out, work->error))
		return true;
	if (work->error->code == SV_ERROR_NOTE)
		work->error->code = SV_ERROR_ARGUMENT;
	return false;
}

static const struct sv_export_kind *export_of(const struct use *use)
{
	return sv_export_kind_named(use->detail, strlen(use->detail));
}

static bool write_report(struct work *work, struct sv_trace *trace)
{
	const struct sv_format *format = trace->reader->format;

	switch (work->use->kind) {
	case USE_TABLE:
		return write_table(work, trace);
	case USE_LISTING:
		return !format->listing.name ||
		       sv_trace_write_listing(trace, format, work->out, work->error);
	case USE_EXPLAIN:
		return write_explanations(work, &trace->run);
	case USE_QUERY:
		return write_query(work, &trace->run);
	case USE_PRINT:
		return sv_print_timeline(trace, NULL, work->options, &work->settings, 60, work->out,
					 work->error);
	case USE_EXPORT:
		return export_of(work->use)->write(
			&(struct sv_export_request){ .trace = trace,
						     .window = trace->run.scope.window },
			work->out, work->error);
	case USE_DIFF:
		return write_comparison(work, trace);
	default:
		return write_summary(work, trace);
	}
}

/* No more than the program keeps. */
static enum sv_keep needs_of(const struct use *use)
{
	struct sv_error error;

	switch (use->kind) {
	case USE_SUMMARY:
	case USE_LISTING:
		return SV_KEEP_METRICS;
	case USE_TABLE:
		return sv_table_named(use->detail, &error)->needs;
	case USE_EXPORT:
		return export_of(use)->needs;
	case USE_QUERY:
	case USE_STORED_SUMMARY:
		return SV_KEEP_RECORDS;
	default:
		return SV_KEEP_SCHEDULE;
	}
}

static bool report(struct work *work)
{
	struct sv_trace *trace =
		sv_trace_read(open_reader(work), work->options, needs_of(work->use), work->error);

	if (!trace)
		return false;
	work->outcome->totals = sv_trace_metrics(trace)->totals;
	if (trace->run.store)
		sv_trace_walk_jobs(trace, check_job, NULL);
	reach(work, STAGE_LOADED);

	const bool ok = write_report(work, trace);

	sv_trace_free(trace);
	return ok;
}

static bool list_records(const struct work *work)
{
	struct sv_reader *reader =
		sv_reader_open(work->subject->path.text, work->options, work->error);
	const struct sv_record *record;
	struct sv_field field;

	reach(work, STAGE_LOADED);
	while (reader && (record = sv_reader_next(reader, work->error)))
		for (size_t i = 0; sv_record_field_at(record, i, &field); i++)
			fprintf(work->out, "%s %zu %zu\n",
				sv_exact_duration(sv_record_time(record)).text, strlen(field.name),
				strlen(field.text));
	sv_reader_free(reader);
	return work->error->code == SV_OK;
}

/* ---- The viewer ---- */

static bool add_frame(const struct work *work, struct sv_viewer *viewer)
{
	struct sv_grid grid = { 0 };
	struct sv_text text = { 0 };

	while (sv_viewer_work(viewer) == SV_STEP_MORE)
		;

	bool ok = sv_draw_frame(viewer, &grid);

	for (int y = 0; ok && y < grid.rows; y++)
		sv_grid_add_row(&grid, y, false, &text);
	ok = ok && sv_flush_text(&text, work->out, work->error);
	sv_text_free(&text);
	sv_grid_free(&grid);
	return ok;
}

static void press(struct sv_viewer *viewer, uint32_t key)
{
	if (!viewer->done)
		sv_take_input(viewer, (struct sv_input_event){ .key = key });
}

static bool play(const struct work *work, struct sv_viewer *viewer, const char *script)
{
	bool ok = true;

	for (; ok && *script; script += strspn(script, " \n")) {
		char name[16];

		if (*script == ':') {
			/* A question left open by the command before would take the ':'. */
			while (!viewer->done && (viewer->status.awaits_letter ||
						 viewer->status.prompt.kind != SV_PROMPT_NONE))
				press(viewer, SV_KEY_ESCAPE);
			while (*script && *script != '\n')
				press(viewer, sv_utf8_next(&script));
			press(viewer, SV_KEY_ENTER);
		} else {
			script += snprintf(name, sizeof(name), "%.*s", (int)strcspn(script, " \n"),
					   script);
			REQUIRE(sv_key_named(name) != SV_KEY_NONE);
			press(viewer, sv_key_named(name));
		}
		ok = add_frame(work, viewer);
	}
	return ok;
}

static struct sv_trace *begin(const struct work *work)
{
	return sv_trace_begin(open_reader(work), work->options, SV_KEEP_RECORDS, work->error);
}

static bool view(const struct work *work)
{
	const struct sv_range window = work->options->selection.window;
	struct sv_viewer viewer;

	work->options->selection.window = SV_ALL_TIME;

	const bool diff = work->use->kind == USE_DIFF_VIEWER;
	struct sv_trace *trace = begin(work), *before = trace && diff ? begin(work) : NULL;

	if (!trace || (diff && !before)) {
		sv_trace_free(trace);
		return false;
	}

	struct sv_host host = { sv_now_ms, NULL };
	bool ok = sv_viewer_start(&viewer, trace, before, work->options, &work->settings, &host,
				  work->error);

	viewer.startup.window = window;
	if (work->use->columns)
		sv_viewer_resize(&viewer, work->use->columns, work->use->rows);
	ok = ok && add_frame(work, &viewer);
	reach(work, STAGE_LOADED);
	ok = ok && play(work, &viewer, work->use->detail);
	if (viewer.failure.code != SV_OK)
		*work->error = viewer.failure;
	sv_viewer_free(&viewer);
	return ok;
}

/* ---- The rules ---- */

static void check_printable(const char *text)
{
	for (const char *at = text; *at;) {
		const char *start = at;
		const uint32_t code = sv_utf8_next(&at);

		if ((sv_is_control(code) && code != '\n') ||
		    (code == SV_REPLACEMENT && at == start + 1)) {
			fprintf(stderr, "%.*s\n", (int)(start - text), text);
			give_up("what follows that text is not printable");
		}
	}
}

static void check_json(const char *text)
{
	json_error_t error;
	json_t *json = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);

	/* jansson is stricter than JSON in these, which a record's fields can bring about. */
	if (!json && json_error_code(&error) != json_error_numeric_overflow &&
	    json_error_code(&error) != json_error_null_byte_in_key) {
		fprintf(stderr, "%.*s\n", error.position, text);
		give_up(error.text);
	}
	json_decref(json);
}

static void check(const struct use *use, const struct outcome *outcome)
{
	if (!outcome->ok) {
		REQUIRE(outcome->error.code > SV_OK && outcome->error.code < SV_ERROR_PARTIAL);
		REQUIRE(*outcome->error.text && !strchr(outcome->error.text, '\n'));
		check_printable(outcome->error.text);
		return;
	}
	check_printable(outcome->text);
	if (use->form == SV_FORM_JSON)
		check_json(outcome->text);
}

/* Writing to it allocates nothing, so that a test can fail any allocation. */
static FILE *open_output(const char **text)
{
	static char bytes[16 << 20], buffer[BUFSIZ];
	FILE *out = fmemopen(bytes, sizeof(bytes), "w");

	REQUIRE(out && setvbuf(out, buffer, _IOFBF, sizeof(buffer)) == 0);
	*bytes = '\0';
	*text = bytes;
	return out;
}

struct sv_options *options_for(const struct subject *subject, struct sv_error *error)
{
	struct sv_options *options = sv_options_new(error);

	for (const struct setting *setting = subject->settings; options && setting->text;
	     setting++) {
		if (!sv_options_set(options, setting->option, setting->text, error)) {
			sv_options_free(options);
			return NULL;
		}
	}
	return options;
}

struct outcome exercise(const struct subject *subject, const struct use *use)
{
	struct outcome outcome = { 0 };
	struct work work = { subject,
			     use,
			     .settings.theme = subject->theme,
			     .out = open_output(&outcome.text),
			     .outcome = &outcome,
			     .error = &outcome.error };

	reach(&work, STAGE_BEGUN);
	work.options = options_for(subject, work.error);
	outcome.ok = work.options;
	if (outcome.ok)
		outcome.ok = use->kind >= USE_VIEWER    ? view(&work)
			     : use->kind == USE_RECORDS ? list_records(&work)
							: report(&work);
	sv_options_free(work.options);
	reach(&work, STAGE_OVER);
	REQUIRE(!ferror(work.out) && fclose(work.out) == 0);
	check(use, &outcome);
	return outcome;
}

struct outcome summarise_both_ways(const struct subject *subject)
{
	const struct outcome streamed =
		exercise(subject, &(struct use){ USE_SUMMARY, .form = SV_FORM_JSON });
	char *expected = strdup(streamed.ok ? streamed.text : "a failure");
	const struct outcome stored =
		exercise(subject, &(struct use){ USE_STORED_SUMMARY, .form = SV_FORM_JSON });
	const char *found = stored.ok ? stored.text : "a failure";

	REQUIRE(expected);
	if (strcmp(expected, found) != 0) {
		fprintf(stderr, "Streamed: %s\nStored: %s\n", expected, found);
		give_up("the figures depend on what is kept");
	}
	free(expected);
	return stored;
}
