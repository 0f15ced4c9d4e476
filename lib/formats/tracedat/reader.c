#include "formats/tracedat/reader.h"

#include "formats/ftrace/reader.h"
#include "formats/kernel/reader.h"
#include "formats/tracedat/dat.h"

#include <stdlib.h>
#include <string.h>

struct decoder {
	struct sv_linux_dat dat;
	void *text;
	bool started;
};

static void close_decoder(void *self)
{
	struct decoder *decoder = self;

	sv_ftrace_decoder.close(decoder->text);
	sv_linux_dat_close(&decoder->dat);
	free(decoder);
}

static void *open_decoder(struct sv_input *input, const struct sv_read_settings *settings,
			  struct sv_error *error)
{
	struct decoder *decoder = sv_allocate(sizeof(*decoder), error);

	if (decoder &&
	    (decoder->text = sv_ftrace_decoder.open(&decoder->dat.text, settings, error))) {
		decoder->dat.file = input;
		return decoder;
	}
	free(decoder);
	return NULL;
}

static bool is_perf_data(const struct sv_window *head)
{
	return !memcmp(head->at, "PERFILE2", 8) || !memcmp(head->at, "2ELIFREP", 8);
}

static enum sv_step next(void *self, struct sv_linux_event *event, struct sv_error *error)
{
	struct decoder *decoder = self;
	const struct sv_input *file = decoder->dat.file;
	enum sv_step step = SV_STEP_MORE;

	if (!decoder->started && is_perf_data(&file->window)) {
		sv_error_set(error, SV_ERROR_INPUT,
			     "this is a raw perf.data; convert it with: perf script --ns "
			     "--show-lost-events -i %s > perf.txt",
			     file->source.kind == SV_SOURCE_FILE ? file->name : "FILE");
		step = SV_STEP_FAILED;
	}
	while (!decoder->started && step == SV_STEP_MORE) {
		step = sv_linux_dat_start(&decoder->dat, error);
		decoder->started = step == SV_STEP_END;
	}
	if (decoder->started) {
		step = sv_ftrace_decoder.next(decoder->text, event, error);
		if (step != SV_STEP_FAILED || error->code == SV_ERROR_MEMORY)
			return step;
		if (sv_linux_dat_warning(&decoder->dat))
			sv_error_set(error, SV_ERROR_INPUT,
				     "the trace.dat is damaged or cut short: %s",
				     sv_linux_dat_warning(&decoder->dat));
		else if (decoder->dat.outcome->instances > 0)
			sv_error_set(
				error, SV_ERROR_INPUT,
				"its events are in a named buffer; convert it with: trace-cmd report -t -l");
		else
			return step;
	}
	if (step == SV_STEP_FAILED)
		sv_error_locate(error, file->name);
	return step;
}

static bool describe(void *self, struct sv_record *record, struct sv_error *error)
{
	return sv_ftrace_decoder.describe(((struct decoder *)self)->text, record, error);
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	return sv_ftrace_decoder.read_back(((struct decoder *)self)->text, position, record, error);
}

static struct sv_kernel_stats stats(const void *self)
{
	return sv_ftrace_decoder.stats(((const struct decoder *)self)->text);
}

static void add_warnings(const void *self, struct sv_warnings *warnings)
{
	const struct sv_linux_dat *dat = &((const struct decoder *)self)->dat;
	const int64_t events = stats(self).events;
	struct sv_error warning;

	if (sv_linux_dat_warning(dat))
		sv_error_set(&warning, SV_ERROR_PARTIAL,
			     "the trace.dat is damaged or cut short: %s; %s %s read",
			     sv_linux_dat_warning(dat), sv_count(events).text,
			     sv_plural(events, "record was", "records were"));
	else if (stats(self).damaged)
		sv_error_set(&warning, SV_ERROR_PARTIAL, "skipped %s damaged records",
			     sv_count(stats(self).damaged).text);
	else if (dat->outcome->instances > 0)
		sv_error_set(&warning, SV_ERROR_NOTE,
			     "only its main buffer is read; for the named ones, convert it with: "
			     "trace-cmd report -t -l");
	else
		return;
	sv_error_locate(&warning, dat->file->name);
	sv_warnings_add(warnings, &warning);
}

static enum sv_match probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	const size_t left = sv_window_left(head), length = strlen(SV_LINUX_DAT_MAGIC);

	(void)error;
	if (!memcmp(head->at, SV_LINUX_DAT_MAGIC, length) || is_perf_data(head))
		return SV_MATCH_YES;
	return !enough && left < length && !memcmp(head->at, SV_LINUX_DAT_MAGIC, left)
		       ? SV_MATCH_UNDECIDED
		       : SV_MATCH_NO;
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	static const struct sv_kernel_decoder decoder = {
		.open = open_decoder,
		.close = close_decoder,
		.next = next,
		.describe = describe,
		.read_back = read_back,
		.stats = stats,
		.add_warnings = add_warnings,
	};

	return sv_kernel_open(&decoder, input, settings, error);
}

const struct sv_format sv_tracedat_format = {
	.name = "linux",
	.probe = probe,
	.open = open_reader,
	SV_KERNEL_READER,
};
