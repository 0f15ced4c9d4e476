#include "schedview/follow.h"

#include "base/clock.h"
#include "follow/miss_gate.h"
#include "output/rows.h"
#include "schedview/destination.h"
#include "schedview/report.h"
#include "tables/jobs.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
	/* A look at files may take milliseconds, and their writer does not wait for it. */
	REST_NS = 50000000,
	/* From the first record, for the tasks that options name to turn up. */
	GRACE_MS = 1000,
};

struct following {
	const struct command *command;
	struct sv_follower *follower;
	struct sv_trace *trace;
	struct sv_miss_gate miss_gate;
	unsigned reruns_told;
	const char *hold_told;
	bool outdated_told;
	int64_t vet_at_ms; /* when to tell of options under which nothing can miss, or 0 */
	bool vetted;

	struct sv_row_writer writer;
};

static const int stopping_signals[] = { SIGINT, SIGTERM };
static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
	(void)number;
	interrupted = 1;
}

/* The first ends the input where it is, and a second the program. */
static void catch_interrupts(void)
{
	const struct sigaction once = { .sa_handler = note_interrupt,
					.sa_flags = (int)(SA_RESETHAND | SA_RESTART) };

	for (size_t i = 0; i < SV_COUNT(stopping_signals); i++)
		if (signal(stopping_signals[i], SIG_IGN) != SIG_IGN)
			sigaction(stopping_signals[i], &once, NULL);
}

static int patience_of(const struct following *self)
{
	const int patience_ms = sv_follow_patience_ms(self->follower);
	const int64_t left_ms = self->vet_at_ms - sv_now_ms();

	if (self->vetted || !self->vet_at_ms || !self->follower->caught_up)
		return patience_ms;
	return (int)sv_max(0, patience_ms < 0 ? left_ms : sv_min(left_ms, patience_ms));
}

static void sleep_until_news(struct following *self)
{
	const int patience_ms = patience_of(self);
	const struct timespec patience = { patience_ms / 1000, patience_ms % 1000 * 1000000L };
	/* A gate's status is wanted even if its output is not. */
	struct pollfd fds[] = { { self->follower->watch.fd, POLLIN, 0 },
				{ self->command->fail_on_miss ? -1 : STDOUT_FILENO, 0, 0 } };
	sigset_t stopping, before;

	if (!self->follower->tails.items[0].is_pipe)
		nanosleep(&(struct timespec){ 0, REST_NS }, NULL);
	sigemptyset(&stopping);
	for (size_t i = 0; i < SV_COUNT(stopping_signals); i++)
		sigaddset(&stopping, stopping_signals[i]);
	sigprocmask(SIG_BLOCK, &stopping, &before);
	if (!interrupted)
		ppoll(fds, SV_COUNT(fds), patience_ms < 0 ? NULL : &patience, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
	self->miss_gate.refused |= fds[1].revents != 0;
}

static void tell(const struct following *self, const char *format, ...) SV_PRINTF(2, 3);

static void tell(const struct following *self, const char *format, ...)
{
	struct sv_text words = { 0 }, line = { 0 };
	va_list arguments;

	sv_text_format(&words, "schedview: %s: ", self->trace->run.name);
	va_start(arguments, format);
	sv_text_vformat(&words, format, arguments);
	va_end(arguments);
	sv_text_add_printable(&line, sv_text_string(&words));
	fprintf(stderr, "%s\n", sv_text_string(&line));
	sv_text_free(&words);
	sv_text_free(&line);
}

static bool has_tripped(const struct following *self)
{
	return self->command->fail_on_miss && self->miss_gate.rung;
}

static void tell_news(struct following *self)
{
	if (self->reruns_told != self->follower->reruns)
		tell(self, "it was overwritten or replaced, and is read again from its start");
	self->reruns_told = self->follower->reruns;
	if (self->miss_gate.holds && self->miss_gate.holds != self->hold_told &&
	    !has_tripped(self)) {
		tell(self, "a miss is held back for now, since %s", self->miss_gate.holds);
		self->hold_told = self->miss_gate.holds;
	}
	if (self->miss_gate.outdated && !self->outdated_told)
		tell(self,
		     "a span that began earlier has come late, so the job numbers or times of rows above are not final; their durations are");
	self->outdated_told = self->miss_gate.outdated;
}

/* The end of the input would tell of deadlines that are missing or match nothing, but it may never
 * come. */
static bool vet_options(struct following *self, struct sv_error *error)
{
	const struct sv_follower *follower = self->follower;
	const struct sv_timing *timing = &self->command->options->timing;
	struct sv_run *run = &self->trace->run;
	struct sv_error unmatched;

	if (self->vetted || !(follower->caught_up || follower->retention.cuts) ||
	    !(run->registry.tasks.count || run->track_store.tracks.count ||
	      run->registry.types.list.count))
		return true;
	if (!timing->rules.count && !timing->scenario.path && !timing->implicit &&
	    (run->registry.info.scheduler.lacks_job_deadlines || !sv_run_schedules(run))) {
		tell(self, "nothing can miss: " NO_DEADLINE_ADVICE);
		return self->vetted = true;
	}
	if (!self->vet_at_ms)
		self->vet_at_ms = sv_now_ms() + GRACE_MS;
	self->vetted = sv_now_ms() >= self->vet_at_ms;
	if (self->vetted && !sv_run_resolve(run, timing, true, &unmatched))
		tell(self, "so far, %s", unmatched.text);
	return !self->vetted || sv_run_resolve(run, timing, false, error);
}

/* Whether all that will be read has been: the input has ended, or was cut by Ctrl-C or the limit.
 */
static bool is_over(const struct following *self)
{
	const struct sv_follower *follower = self->follower;

	return sv_trace_is_final(self->trace) ||
	       (self->trace->ended && follower->input_over && !follower->reading &&
		!follower->owes_pass && !follower->failed);
}

/* Until the input ends, the gate trips, or nobody reads the output. */
static bool follow(struct following *self, struct sv_error *error)
{
	struct sv_follower *follower = self->follower;
	struct sv_error ignored;

	for (;;) {
		if (interrupted && !follower->input_over)
			sv_follow_stop(follower, self->trace);

		const enum sv_step step = sv_follow_advance(follower, &self->trace, error);
		const bool failed = step == SV_STEP_FAILED, over = is_over(self);

		if (follower->plan.notes_endings && follower->changed &&
		    !sv_miss_gate_check(&self->miss_gate, follower, self->trace, over,
					failed ? &ignored : error))
			return false;
		follower->changed = false;
		fflush(stdout);
		tell_news(self);
		if (has_tripped(self) || over || step == SV_STEP_END)
			return true;
		if (failed || (follower->plan.notes_endings && !vet_options(self, error)))
			return false;
		if (step == SV_STEP_WAIT)
			sleep_until_news(self);
		if (self->miss_gate.refused && !self->command->fail_on_miss)
			return true;
	}
}

static bool put_miss(const struct sv_run *run, const struct sv_miss *miss, void *context)
{
	struct following *self = context;
	const struct sv_job_row row = sv_miss_row(run, miss);
	struct sv_value values[SV_MOST_COLUMNS];

	self->writer.origin_ns = sv_run_origin(run);
	sv_column_values(sv_misses_table.columns, &row, values);
	return sv_put_row(&self->writer, values);
}

/* The rows to come cannot be measured, so the columns of text are made to fit this one. */
static void put_roomy_row(struct sv_row_writer *writer)
{
	static const int64_t widest[] = { [SV_VALUE_ID] = 999999,
					  [SV_VALUE_DURATION] = INT64_C(999999999),
					  [SV_VALUE_INSTANT] = INT64_C(999999999999) };
	struct sv_value values[SV_MOST_COLUMNS];

	for (size_t i = 0; writer->names[i]; i++) {
		const enum sv_value_kind kind = sv_misses_table.columns[i].kind;

		values[i] =
			kind != SV_VALUE_STRING
				? (struct sv_value){ kind, .integer = widest[kind] }
				: SV_STRING(strcmp(writer->names[i], "name") == 0 ? "a task's name"
										  : "finished");
	}
	sv_put_row(writer, values);
}

static bool write_misses(struct following *self, struct sv_error *error)
{
	const char *names[SV_MOST_COLUMNS];
	bool ok = true;

	sv_column_names(sv_misses_table.columns, names);
	self->writer = (struct sv_row_writer){ names, self->command->form, stdout, .exact = true,
					       .unit = SV_UNIT_MS };
	self->miss_gate.take = put_miss;
	self->miss_gate.context = self;
	while (sv_next_pass(&self->writer)) {
		if (self->writer.pass == SV_ROWS_MEASURING)
			put_roomy_row(&self->writer);
		else
			ok = follow(self, error);
	}
	ok = sv_end_rows(&self->writer, ok, error);
	if (ok && self->writer.form == SV_FORM_JSON)
		putchar('\n');
	return ok;
}

static bool write_report(struct following *self, struct sv_error *error)
{
	const struct command *command = self->command;

	if (!(command->action == ACTION_TABLE ? write_misses : follow)(self, error))
		return false;
	return (self->trace->ended || sv_trace_stop(self->trace, error)) &&
	       sv_trace_refresh(self->trace, error) &&
	       (command->action == ACTION_TABLE ||
		write_summary(command, self->trace, stdout, error));
}

static void tell_first_miss(const struct following *self)
{
	const char *label = sv_run_label(&self->trace->run, self->miss_gate.task);

	if (self->miss_gate.job == SV_NO_JOB)
		tell(self, "stopped following: %s missed a deadline", label);
	else
		tell(self, "stopped following: job %" PRIu32 " of %s missed its deadline",
		     self->miss_gate.job, label);
}

static enum status conclude(const struct following *self)
{
	const struct sv_metrics *metrics = self->trace->run.metrics;
	const bool gate = self->command->fail_on_miss;

	if (self->trace->accumulator.folded && self->command->action == ACTION_SUMMARY)
		tell(self, "its detail has passed --keep, so medians and percentiles are unknown");
	if (sv_trace_is_final(self->trace)) {
		print_warnings(metrics);
		if (gate)
			print_why_inconclusive(metrics, self->trace->run.name);
		return status_of_metrics(metrics, gate);
	}
	if (has_tripped(self)) {
		tell_first_miss(self);
		return STATUS_MISSED;
	}
	if (self->miss_gate.refused && !gate)
		return STATUS_DONE;
	print_warnings(metrics);
	tell(self, "stopped following before its end%s",
	     self->follower->at_limit ? ": " SV_FOLLOW_AT_LIMIT : "");
	if (self->miss_gate.provisional)
		tell(self, "the last misses were not settled: later records could change them");
	return STATUS_PARTIAL;
}

enum status run_following(struct command *command, struct sv_reader *reader)
{
	const struct sv_follow_plan plan = { command->options, SV_KEEP_METRICS,
					     command->ui.keep_bytes,
					     command->fail_on_miss ||
						     command->action == ACTION_TABLE };
	struct following self = { .command = command };
	struct sv_error error;

	catch_interrupts();
	self.follower = sv_follow_begin(reader, &plan, &self.trace, &error);

	const enum status status =
		self.follower && destination_close(stdout, write_report(&self, &error), &error)
			? conclude(&self)
			: status_of_error(&error);

	sv_miss_gate_free(&self.miss_gate);
	sv_follower_free(self.follower, self.trace);
	sv_trace_free(self.trace);
	return status;
}
