#include "formats/ftrace/reader.h"

#include "formats/ftrace/text.h"
#include "formats/kernel/reader.h"

#include <stdlib.h>

struct decoder {
	struct sv_ftrace_text text;
	struct sv_ftrace_entry entry;
};

static void *open_decoder(struct sv_input *input, const struct sv_read_settings *settings,
			  struct sv_error *error)
{
	struct decoder *decoder = sv_allocate(sizeof(*decoder), error);

	(void)settings;
	if (decoder)
		decoder->text.input = input;
	return decoder;
}

static void close_decoder(void *self)
{
	sv_ftrace_text_free(&((struct decoder *)self)->text);
	free(self);
}

static enum sv_step fail(const struct sv_ftrace_text *text, struct sv_error *error, int64_t line)
{
	error->line = error->code == SV_ERROR_MEMORY ? SV_UNKNOWN : line;
	sv_error_locate(error, text->input->name);
	return SV_STEP_FAILED;
}

static enum sv_step fail_as_empty(const struct sv_ftrace_text *text, struct sv_error *error)
{
	const struct sv_ftrace_progress *read = &text->read;

	if (read->damaged)
		sv_error_set(
			error, SV_ERROR_FOREIGN,
			"no line is an event of ftrace, trace-cmd or perf, with a processor and a "
			"time in seconds");
	else if (read->section == SV_FTRACE_IN_PAGE)
		sv_error_set(error, SV_ERROR_FOREIGN, "HTML, but with no kernel trace in it");
	else if (read->cut_in_line || text->input->cut_short)
		sv_error_set(error, SV_ERROR_INPUT, "cut short before the end of its first event");
	else
		sv_error_set(error, SV_ERROR_INPUT,
			     "the trace has no events: were any enabled, and was tracing on?");
	return fail(text, error, read->damaged ? read->first_damaged_line : SV_UNKNOWN);
}

static void make_event(const struct decoder *decoder, struct sv_linux_event *event)
{
	const struct sv_ftrace_entry *entry = &decoder->entry;
	const struct sv_ftrace_line *line = &entry->line;
	const char *const comm = sv_ftrace_take_spaces(line->comm.at);

	*event = (struct sv_linux_event){
		line->stamp_ns,
		entry->position,
		line->cpu,
		line->tid,
		line->tgid,
		sv_ftrace_between(comm, *comm == '<' ? comm : sv_ftrace_end_of(line->comm)),
		decoder->text.types.items[entry->type].name,
		entry->type,
		sv_ftrace_context(line->flags),
		entry->after_loss,
		line->kind,
		.other_tid = -1
	};
	switch (line->kind) {
	case SV_LINUX_SWITCH:
		event->sched_switch =
			(struct sv_linux_switch){ line->subject, line->next, line->state };
		break;
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		event->wakeup = (struct sv_linux_wakeup){ line->subject, line->target_cpu };
		break;
	case SV_LINUX_RENAME:
		event->rename = line->subject;
		break;
	case SV_LINUX_PI_SETPRIO:
		event->pi_setprio = (struct sv_linux_pi_setprio){ line->subject, line->value };
		break;
	case SV_LINUX_CPU_IDLE:
	case SV_LINUX_CPU_FREQUENCY:
		event->power = (struct sv_linux_power){ line->target_cpu, line->value };
		break;
	case SV_LINUX_IRQ_ENTRY:
	case SV_LINUX_SOFTIRQ_ENTRY:
		event->irq = (struct sv_linux_irq){ line->value, line->text };
		break;
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
	case SV_LINUX_HRTIMER_START:
		event->hrtimer = line->hrtimer;
		break;
	case SV_LINUX_TIMERLAT:
		event->timerlat = line->timerlat;
		break;
	case SV_LINUX_MARKER:
		event->marker = line->text;
		break;
	case SV_LINUX_OTHER:
		event->other_tid = sv_ftrace_thread_concerned(line);
		break;
	default:
		break;
	}
}

static enum sv_step next(void *self, struct sv_linux_event *event, struct sv_error *error)
{
	struct decoder *decoder = self;
	const enum sv_step step = sv_ftrace_text_next(&decoder->text, &decoder->entry, error);

	if (step == SV_STEP_MORE)
		make_event(decoder, event);
	if (step == SV_STEP_FAILED)
		return fail(&decoder->text, error, SV_UNKNOWN);
	return step == SV_STEP_END && !decoder->text.read.usable
		       ? fail_as_empty(&decoder->text, error)
		       : step;
}

static bool fill_record(const struct sv_ftrace_text *text, const struct sv_ftrace_entry *entry,
			struct sv_record *record, struct sv_error *error)
{
	sv_record_start(record, entry->line.stamp_ns, text->types.items[entry->type].name);
	sv_ftrace_add_fields(record, &entry->line);
	return !record->text.failed || sv_fail_memory(error);
}

static bool describe(void *self, struct sv_record *record, struct sv_error *error)
{
	const struct decoder *decoder = self;

	if (fill_record(&decoder->text, &decoder->entry, record, error))
		return true;
	fail(&decoder->text, error, SV_UNKNOWN);
	return false;
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct decoder *decoder = self;
	struct sv_ftrace_entry entry;

	if (sv_ftrace_text_reread(&decoder->text, position, &entry, error) &&
	    fill_record(&decoder->text, &entry, record, error))
		return true;
	fail(&decoder->text, error, SV_UNKNOWN);
	return false;
}

static struct sv_kernel_stats stats(const void *self)
{
	const struct sv_ftrace_progress *read = &((const struct decoder *)self)->text.read;

	return (struct sv_kernel_stats){ read->usable,
					 read->damaged,
					 read->lost_uncounted && !read->lost_events
						 ? SV_UNKNOWN
						 : read->lost_events,
					 read->processors,
					 read->may_start_late,
					 read->counts_offline };
}

static void add_warnings(const void *self, struct sv_warnings *warnings)
{
	const struct sv_ftrace_text *text = &((const struct decoder *)self)->text;
	const struct sv_ftrace_progress *read = &text->read;
	struct sv_error warning;

	if (read->cut_in_line || text->input->cut_short || read->section == SV_FTRACE_IN_BLOCK) {
		sv_warning_set_cut(&warning,
				   read->cut_in_line        ? "in the middle of a line"
				   : text->input->cut_short ? "in its compressed data"
							    : "before the closing </script>",
				   read->usable);
		fail(text, &warning, read->lines + 1);
		sv_warnings_add(warnings, &warning);
	}
	if (read->damaged) {
		sv_error_set(&warning, SV_ERROR_PARTIAL, "skipped %s %s",
			     sv_count(read->damaged).text,
			     sv_plural(read->damaged, "line that does not parse",
				       "lines that do not parse; this is the first"));
		fail(text, &warning, read->first_damaged_line);
		sv_warnings_add(warnings, &warning);
	}
}

const struct sv_kernel_decoder sv_ftrace_decoder = {
	.streams = true,
	.open = open_decoder,
	.close = close_decoder,
	.next = next,
	.describe = describe,
	.read_back = read_back,
	.stats = stats,
	.add_warnings = add_warnings,
};

static enum sv_match probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	(void)error;
	return sv_ftrace_text_probe(head, enough);
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	return sv_kernel_open(&sv_ftrace_decoder, input, settings, error);
}

const struct sv_format sv_ftrace_format = {
	.name = "linux",
	.probe = probe,
	.open = open_reader,
	SV_KERNEL_READER,
};
