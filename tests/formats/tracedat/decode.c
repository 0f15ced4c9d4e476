#include "tests/formats/tracedat/decode.h"

#include "analysis/metrics/metrics.h"
#include "formats/perf/reader.h"
#include "formats/tracedat/reader.h"
#include "tests/support/shell.h"

#include <stdlib.h>

#define TEXT(text) (int)(text).length, (text).at

static void finish(struct dat *dat)
{
	if (!dat->file.bytes.items)
		dat_finish(dat);
}

static void add_number(struct sv_text *text, int64_t number)
{
	sv_text_format(text, number == SV_UNKNOWN ? " ?" : " %" PRId64, number);
}

static void add_task(struct sv_text *text, const struct sv_linux_task *task)
{
	sv_text_format(text, " '%.*s'", TEXT(task->comm));
	add_number(text, task->tid);
	add_number(text, task->prio);
}

static void add_members(struct sv_text *text, const struct sv_linux_event *event)
{
	static const char *const states[] = { "runnable", "interruptible", "uninterruptible",
					      "inactive", "dead" };

	switch (event->kind) {
	case SV_LINUX_SWITCH:
		add_task(text, &event->sched_switch.prev);
		sv_text_format(text, " %s", states[event->sched_switch.prev_state]);
		add_task(text, &event->sched_switch.next);
		break;
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		add_task(text, &event->wakeup.task);
		add_number(text, event->wakeup.target_cpu);
		break;
	case SV_LINUX_MIGRATION:
		add_number(text, event->migration.tid);
		add_number(text, event->migration.dest_cpu);
		break;
	case SV_LINUX_RENAME:
		add_task(text, &event->rename);
		break;
	case SV_LINUX_PI_SETPRIO:
		add_task(text, &event->pi_setprio.task);
		add_number(text, event->pi_setprio.old_prio);
		break;
	case SV_LINUX_CPU_IDLE:
	case SV_LINUX_CPU_FREQUENCY:
		add_number(text, event->power.cpu);
		add_number(text, event->power.state);
		break;
	case SV_LINUX_IRQ_ENTRY:
	case SV_LINUX_SOFTIRQ_ENTRY:
		sv_text_format(text, " %" PRId64 " '%.*s'", event->irq.number,
			       TEXT(event->irq.name));
		break;
	case SV_LINUX_HRTIMER_START:
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
		sv_text_format(text, " '%.*s'", TEXT(event->hrtimer.function));
		add_number(text, event->hrtimer.soft_expires_ns);
		add_number(text, event->hrtimer.now_ns);
		break;
	case SV_LINUX_TIMERLAT:
		add_number(text, event->timerlat.latency_ns);
		add_number(text, event->timerlat.in_thread);
		break;
	case SV_LINUX_MARKER:
		sv_text_format(text, " '%.*s'", TEXT(event->marker));
		break;
	case SV_LINUX_OTHER:
		add_number(text, event->other_tid);
		break;
	default:
		break;
	}
}

static const char *decode(struct dat *dat, bool only_times)
{
	static const char *const contexts[] = { "unknown", "thread", "softirq", "hardirq" };
	static struct sv_text text;
	const struct sv_read_settings settings = { 0 };
	struct sv_linux_event event;
	struct sv_input input;
	struct sv_error error;
	enum sv_step step;

	finish(dat);
	REQUIRE(sv_input_open_memory(&input, "trace", dat->file.bytes.items, dat->file.bytes.count,
				     &error));

	const struct sv_kernel_decoder *format =
		dat->add_record ? &sv_perf_decoder : &sv_tracedat_decoder;
	void *decoder = format->open(&input, &settings, &error);

	REQUIRE(decoder);
	sv_text_clear(&text);
	while ((step = format->next(decoder, &event, &error)) == SV_STEP_MORE) {
		sv_text_format(&text, "%" PRId64 "%s ", event.time_ns, event.after_loss ? "!" : "");
		if (only_times)
			continue;
		sv_text_format(&text, "%" PRId64 " %" PRId64 " '%.*s' %s %s", event.cpu, event.tid,
			       TEXT(event.comm), contexts[event.context], event.type_name);
		add_members(&text, &event);
		sv_text_add(&text, "\n");
	}
	format->close(decoder);
	sv_input_close(&input);
	if (step != SV_STEP_END)
		FAIL("%s", error.text);
	return sv_text_string(&text);
}

const char *events_of(struct dat *dat)
{
	return decode(dat, false);
}

const char *times_of(struct dat *dat)
{
	return decode(dat, true);
}

static struct path save(struct dat *dat)
{
	finish(dat);
	remove(scratch_path("written.dat").text);
	return scratch_bytes("written.dat", dat->file.bytes.items, dat->file.bytes.count);
}

const struct sv_totals *totals_of(struct dat *dat, struct sv_options *options)
{
	static struct sv_totals totals;
	struct sv_error error;
	struct sv_metrics *metrics = sv_metrics_of_file(save(dat).text, options, &error);

	sv_options_free(options);
	if (!metrics)
		FAIL("%s", error.text);
	totals = metrics->totals;
	sv_metrics_free(metrics);
	return &totals;
}

struct sv_error refusal_of(struct dat *dat)
{
	struct sv_error error;

	assert_null(sv_metrics_of_file(save(dat).text, NULL, &error));
	assert_equal(error.code, SV_ERROR_INPUT);
	return error;
}

struct sv_error warning_about(struct dat *dat)
{
	struct sv_error error;
	struct sv_reader *reader = sv_reader_open(save(dat).text, NULL, &error);

	assert_non_null(reader);
	while (sv_reader_next(reader, &error))
		;
	assert_non_null(sv_reader_warning(reader, 0));
	error = *sv_reader_warning(reader, 0);
	sv_reader_free(reader);
	return error;
}

void tick(struct dat *dat, int cpu, uint64_t time)
{
	dat->cpu = cpu;
	dat_event(dat, time, "irq_handler_exit|1|1");
}

/* ---- Against trace-cmd ---- */

/* trace-cmd prints a number as the event's print format does: with zeros before it, in hex, or as
 * the name of the function at that address. Its sign may be lost. */
static bool is_same_value(const struct sv_field *field, const char *theirs)
{
	const size_t length = strlen(field->text);
	const uint64_t ours = strtoull(field->text, NULL, 0);
	const uint64_t number = strtoull(theirs, NULL, theirs[1] == 'x' ? 16 : 10);

	if (strncmp(theirs, field->text, length) == 0 && strchr(" ", theirs[length]))
		return true;
	/* The rest of a text with a newline is on the report's next line. */
	if (*theirs && strncmp(theirs, field->text, strlen(theirs)) == 0 &&
	    field->text[strlen(theirs)] == ' ')
		return true;
	if (!sv_is_digit(field->text[*field->text == '-']))
		return false;
	if (strcmp(field->name, "function") == 0 && !sv_is_digit(*theirs))
		return true;
	return sv_is_digit(*theirs) && (number == ours || number == (uint32_t)ours);
}

static void compare_fields(const struct sv_record *record, const char *line)
{
	const char *at = line;
	struct sv_field field;

	for (size_t i = 0; sv_record_field_at(record, i, &field); i++) {
		char key[80];

		if (strncmp(field.name, "common_", strlen("common_")) == 0)
			break;
		snprintf(key, sizeof(key),
			 " %s=", strcmp(sv_record_type(record), "print") ? field.name : "buf");
		at = strstr(at, key);
		if (!at)
			FAIL("%s is not in '%s'", key, line);
		at += strlen(key);
		/* An array is shown as ARRAY[7f, 00]. */
		if (strncmp(at, "ARRAY[", strlen("ARRAY[")) != 0 && !is_same_value(&field, at))
			FAIL("%s is '%s', but trace-cmd gives '%s'", field.name, field.text, line);
	}
}

static void compare_head(const struct sv_record *record, int64_t origin_ns, const char *line)
{
	const int64_t time_ns = origin_ns + sv_record_time(record);
	int64_t pid, cpu;
	char part[120];

	assert_true(sv_record_integer(record, "common_pid", &pid));
	assert_true(sv_record_integer(record, "common_cpu", &cpu));
	snprintf(part, sizeof(part), "-%-5" PRId64 " [%03" PRId64 "]", pid, cpu);
	assert_contains(line, part);
	snprintf(part, sizeof(part), "%" PRId64 ".%09" PRId64 ": %s: ", time_ns / 1000000000,
		 time_ns % 1000000000, sv_record_type(record));
	assert_contains(line, part);
}

int64_t compare_with_trace_cmd(const char *path)
{
	if (!has_program("trace-cmd"))
		skip();

	struct sv_error error;
	struct sv_metrics *metrics = sv_metrics_of_file(path, NULL, &error);
	struct sv_reader *reader = sv_reader_open(path, NULL, &error);
	const struct result report = shell("trace-cmd report -t -R -N -i '%s'", path);
	char *lines = strdup(report.out), *rest = lines;
	int64_t count = 0;

	if (!metrics || !reader || report.status)
		FAIL("%s", report.status ? report.err : error.text);
	for (const char *line; (line = strsep(&rest, "\n"));) {
		/* The others count processors or lost events, or go on with a marker's text. */
		if (!strstr(line, " [0"))
			continue;

		const struct sv_record *record = sv_reader_next(reader, &error);

		if (!record)
			FAIL("there is no record for '%s'", line);
		compare_head(record, metrics->totals.origin_ns, line);
		compare_fields(record, line);
		count++;
	}
	assert_null(sv_reader_next(reader, &error));
	assert_true(metrics->totals.complete);
	free(lines);
	sv_reader_free(reader);
	sv_metrics_free(metrics);
	return count;
}

int64_t compare_dat_with_trace_cmd(struct dat *dat)
{
	return compare_with_trace_cmd(save(dat).text);
}
