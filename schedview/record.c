#include "schedview/record.h"

#include "base/clock.h"
#include "record/instance.h"
#include "record/recorder.h"
#include "schedview/record_children.h"
#include "schedview/record_file.h"
#include "schedview/report.h"
#include "schedview/unused.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	POLL_MS = 50,
	/* A gate trips while the late job may still be at work, and its end explains it. */
	AFTER_MISS_NS = 250000000,
	COMMAND_GRACE_MS = 5000,
	/* A gate remembers every thread, so after this many a fresh one takes over. The two
	 * overlap, so that no job lies between them. */
	THREADS_A_GATE = 2000,
	OVERLAP_MS = 10000,
};

struct session {
	struct command *command;
	cpu_set_t given_cpus; /* those that the program was started on */
	struct sv_description description;
	struct sv_instance instance;
	struct record_file file;
	struct sv_stream stream;
	struct sv_recorder recorder;

	struct child program;
	struct child follower, former; /* the second is a gate that is being replaced */
	int64_t replaced_ms;
	bool streams;
	bool is_over, was_interrupted, program_failed;
	int64_t end_ns;
	enum status verdict; /* of the followers that have ended */
};

static bool has_viewer(const struct session *self)
{
	return self->command->action == ACTION_UNSAID;
}

/* What is started from here on inherits this, but for the command's processors. */
static bool keep_out_of_the_way(struct session *self, struct sv_error *error)
{
	const struct sv_selection *avoided = &self->command->recording.avoided;
	cpu_set_t cpus = { 0 };

	if (sched_getscheduler(0) != SCHED_BATCH && sched_getscheduler(0) != SCHED_IDLE)
		pthread_setschedparam(pthread_self(), SCHED_OTHER, &(struct sched_param){ 0 });
	if (!avoided->cpus.count)
		return true;
	if (sched_getaffinity(0, sizeof(self->given_cpus), &self->given_cpus) != 0)
		return sv_fail_system(error, "--avoid-cpu", errno);
	for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &self->given_cpus) &&
		    !sv_selection_has_cpu(avoided, (int64_t)cpu))
			CPU_SET(cpu, &cpus);
	return (CPU_COUNT(&cpus) && sched_setaffinity(0, sizeof(cpus), &cpus) == 0) ||
	       sv_fail(error, SV_ERROR_ARGUMENT, "--avoid-cpu leaves the recorder no processor");
}

/* Takes the status of a follower that has ended. Returns whether it had. */
static bool take_verdict(struct session *self, struct child *follower)
{
	if (!follower->pid || child_look(follower))
		return false;
	self->verdict =
		worse_status(self->verdict, WIFEXITED(follower->status)
						    ? (enum status)WEXITSTATUS(follower->status)
						    : STATUS_FAILED);
	if (WIFSIGNALED(follower->status) && !stopping_signal)
		fprintf(stderr, "schedview: the %s was ended by a signal: %s\n",
			has_viewer(self) ? "viewer" : "watch for misses",
			strsignal(WTERMSIG(follower->status)));
	follower->pid = 0;
	return true;
}

/* With no terminal, a dropped connection sends no SIGHUP, but closes both outputs. */
static bool has_hung_up(void)
{
	struct pollfd outputs[] = { { .fd = STDOUT_FILENO }, { .fd = STDERR_FILENO } };
	struct sigaction on_hangup;

	return poll(outputs, SV_COUNT(outputs), 0) == SV_COUNT(outputs) &&
	       outputs[0].revents & outputs[1].revents & (POLLERR | POLLHUP) &&
	       sigaction(SIGHUP, NULL, &on_hangup) == 0 && on_hangup.sa_handler != SIG_IGN;
}

/* It turns tracing off as soon as the answer is yes, even while a slow reader holds the rest up. */
static bool is_over(void *context)
{
	struct session *self = context;
	const bool program_ended = self->program.pid && !child_look(&self->program);
	struct sv_error ignored;

	if (self->is_over)
		return true;
	take_verdict(self, &self->former);
	take_verdict(self, &self->follower);
	if (self->verdict == STATUS_MISSED)
		self->end_ns = sv_min(self->end_ns, sv_now_ns() + AFTER_MISS_NS);
	self->was_interrupted = stopping_signal || has_hung_up();
	self->program_failed = program_ended && self->program.status && !self->was_interrupted;
	self->is_over = self->was_interrupted || program_ended || sv_now_ns() >= self->end_ns ||
			self->file.pages.failure || self->stream.failure ||
			(self->streams && self->verdict != STATUS_MISSED &&
			 !self->stream.fds.count && !self->follower.pid);
	if (self->is_over)
		sv_instance_set_tracing(&self->instance, false, &ignored);
	return self->is_over;
}

static void attach(struct session *self, int fd)
{
	self->streams = true;
	sv_stream_attach(&self->stream, fd, &self->description, self->instance.buffers.count);
}

static bool start_follower(struct session *self, struct sv_error *error)
{
	struct sv_fact_finder *finder = &self->recorder.finder;

	self->former = self->follower;

	const int fd = child_follow(&self->follower, self->command, error);

	finder->own_processes[1] = self->former.pid;
	finder->own_processes[2] = self->follower.pid;
	if (fd >= 0)
		attach(self, fd);
	return fd >= 0;
}

static bool renew_gate(struct session *self, struct sv_error *error)
{
	struct sv_fact_finder *finder = &self->recorder.finder;

	if (self->stream.fds.count > 1 && sv_now_ms() - self->replaced_ms > OVERLAP_MS)
		sv_stream_end_oldest(&self->stream);
	if (finder->threads_born < THREADS_A_GATE || self->former.pid || !self->follower.pid ||
	    self->verdict == STATUS_MISSED)
		return true;
	finder->threads_born = 0;
	self->replaced_ms = sv_now_ms();
	if (!start_follower(self, error))
		return false;
	sv_fact_finder_restate(finder);
	return true;
}

static bool prepare(struct session *self, struct sv_error *error)
{
	struct command *command = self->command;
	const struct recording_options *options = &command->recording;
	struct sv_instance *instance = &self->instance;
	const char *const tracefs =
		record_file_check(command, error) && keep_out_of_the_way(self, error)
			? sv_find_tracefs(error)
			: NULL;

	if (!tracefs ||
	    !sv_describe_kernel(&self->description, "", tracefs, &options->events, error))
		return false;
	if (!self->description.has_symbols)
		fputs("schedview: warning: /proc/kallsyms gives no addresses, so releases will be estimates; record as root, with kernel.kptr_restrict below 2\n",
		      stderr);
	catch_stopping_signals(true);
	self->stream = (struct sv_stream){ is_over, self, .failure = 0 };
	self->recorder = (struct sv_recorder){ &self->description,
					       has_viewer(self) ? NULL : &self->file.pages,
					       .stream = &self->stream };
	if (!sv_instance_open(instance, &self->description.events, options->buffer_bytes, error) ||
	    (!has_viewer(self) && !record_file_open(&self->file, command, &self->description,
						    instance->buffers.count, error)) ||
	    !sv_recorder_start(&self->recorder, "", instance->buffers.items,
			       instance->buffers.count, error))
		return false;
	if (has_viewer(self))
		signal(SIGTSTP, SIG_IGN);
	if (has_viewer(self) || command->fail_on_miss)
		return start_follower(self, error);
	if (self->file.has_pipe)
		attach(self, self->file.pipe);
	self->file.has_pipe = false;
	return true;
}

static bool start(struct session *self, struct sv_error *error)
{
	const struct recording_options *options = &self->command->recording;

	if (!sv_instance_set_tracing(&self->instance, true, error))
		return false;
	if (options->duration_ns)
		self->end_ns = sv_now_ns() + options->duration_ns;
	/* A stream may go to a viewer on the same terminal. */
	if (!options->arguments && (!self->streams || self->command->fail_on_miss) &&
	    isatty(STDERR_FILENO))
		fprintf(stderr, "schedview: recording%s; Ctrl-C stops\n",
			self->command->fail_on_miss ? " until a miss" : "");
	return !options->arguments || child_run_command(&self->program, options->arguments,
							&self->given_cpus, has_viewer(self), error);
}

static bool record(struct session *self, struct sv_error *error)
{
	while (!is_over(self)) {
		const int64_t now_ns = sv_now_ns();

		if (!sv_recorder_poll(&self->recorder, now_ns, error) ||
		    (self->command->fail_on_miss && !renew_gate(self, error)))
			return false;

		const int64_t next_ns = sv_min(self->end_ns, now_ns + POLL_MS * INT64_C(1000000));

		poll(NULL, 0, (int)sv_max(0, (next_ns - sv_now_ns()) / 1000000 + 1));
	}
	return sv_recorder_drain(&self->recorder, error);
}

/* The viewer has the terminal until the user quits it, so errors wait. */
static void wait_for_followers(struct session *self)
{
	for (bool told = false; !child_wait(&self->follower, POLL_MS);)
		if (has_viewer(self) && stopping_signal && stopping_signal != SIGINT && !told)
			told = kill(self->follower.pid, SIGTERM) == 0;
	child_wait(&self->former, -1);
	take_verdict(self, &self->former);
	take_verdict(self, &self->follower);
}

static void end_program(struct session *self)
{
	const char *const name = self->program.pid ? *self->command->recording.arguments : NULL;
	const int status = self->program.status;

	if (self->program_failed && WIFEXITED(status))
		fprintf(stderr, "schedview: %s ended with status %d\n", name, WEXITSTATUS(status));
	else if (self->program_failed)
		fprintf(stderr, "schedview: %s was ended by a signal: %s\n", name,
			strsignal(WTERMSIG(status)));
	else if (!child_wait(&self->program, COMMAND_GRACE_MS))
		fprintf(stderr,
			"schedview: %s (process %ld) has not ended at SIGTERM, and is left running\n",
			name, (long)self->program.pid);
}

/* Records, and leaves nothing behind but the file. Whatever fails, the rest is still done. */
static enum status run_session(struct session *self)
{
	struct sv_error errors[4] = { 0 };
	const bool started = prepare(self, &errors[0]) && start(self, &errors[0]);
	bool ok[SV_COUNT(errors)] = { started && record(self, &errors[0]) };
	enum status status = STATUS_DONE;

	self->is_over = true;
	ok[1] = sv_instance_close(&self->instance, &errors[1]);
	if (child_look(&self->program))
		kill(self->program.pid, SIGTERM);
	if (!started && self->follower.pid)
		kill(self->follower.pid, has_viewer(self) ? SIGTERM : SIGKILL);
	while (self->stream.fds.count)
		sv_stream_end_oldest(&self->stream);
	ok[2] = !self->stream.failure || self->follower.pid ||
		sv_fail_system(&errors[2], "cannot write the stream", self->stream.failure);
	ok[3] = !started || has_viewer(self) ||
		record_file_finish(&self->file, self->command, &errors[3]);
	if (started)
		wait_for_followers(self);
	else
		child_wait(&self->follower, -1);
	for (size_t i = 0; i < SV_COUNT(errors); i++)
		if (!ok[i])
			status = worse_status(status, status_of_error(&errors[i]));
	end_program(self);
	return self->program_failed ? worse_status(status, STATUS_FAILED) : status;
}

static enum status report(struct session *self)
{
	struct command *command = self->command;
	const bool has_dropped = sv_page_file_has_dropped(&self->file.pages);
	struct sv_error error;
	struct sv_reader *reader =
		open_recording(record_file_path(&self->file, command), command, &error);

	if (has_dropped && self->verdict != STATUS_MISSED)
		fputs("schedview: the recording passed --keep, so the report is of its last part\n",
		      stderr);
	command->output = NULL;

	const enum status status = reader ? run_report(command, reader) : status_of_error(&error);

	if (!command->fail_on_miss || status == STATUS_MISSED)
		return status;
	if (self->verdict == STATUS_MISSED)
		fprintf(stderr,
			"schedview: a deadline was missed, but the recording does not show it%s\n",
			has_dropped ? "; raise --keep" : "");
	else if (status == STATUS_DONE && (self->verdict != STATUS_DONE || self->was_interrupted))
		fprintf(stderr, "schedview: --fail-on-miss cannot pass: %s\n",
			self->verdict == STATUS_DONE
				? "the recording was interrupted"
				: "in a part that is no longer kept, a miss may have gone unseen");
	return self->was_interrupted ? worse_status(status, STATUS_PARTIAL) : status;
}

enum status run_recording(struct command *command)
{
	struct session self = { .command = command, .end_ns = INT64_MAX };

	warn_of_unused_options(command, false);

	enum status status = run_session(&self);

	catch_stopping_signals(false);
	sv_stream_free(&self.stream);
	sv_recorder_free(&self.recorder);
	if (self.file.is_readable)
		status = worse_status(status, report(&self));
	record_file_close(&self.file);
	sv_description_free(&self.description);
	return worse_status(status, self.verdict);
}
