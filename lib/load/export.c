#include "load/export.h"

#include "formats/schedsim/encode.h"

struct export
{
	FILE *out;
	size_t written;
	struct sv_record record;
	struct sv_text line;
};

static bool put_record(struct export *export, enum sv_unit unit, int64_t relative_deadline_ns,
		       struct sv_error *error)
{
	sv_text_clear(&export->line);
	sv_text_add(&export->line, sv_schedsim_separator(export->written++));
	sv_schedsim_reencode(&export->line, &export->record, unit, relative_deadline_ns);
	if (export->line.failed || export->record.text.failed)
		return sv_fail_memory(error);
	fputs(sv_text_string(&export->line), export->out);
	return true;
}

static bool put_platform(struct export *export, const struct sv_trace *trace,
			 struct sv_error *error)
{
	const struct sv_record_log *log = &trace->store.log;
	const struct sv_platform *platform = &trace->options->platform;
	const int64_t first_ns = sv_log_count(log) ? sv_min(0, log->sampled_times.items[0]) : 0;

	for (size_t i = 0; i < platform->processors.count; i++) {
		sv_schedsim_name_processor(&export->record, first_ns,
					   platform->processors.items[i].id,
					   platform->processors.items[i].cluster_id);
		if (!put_record(export, SV_UNIT_S, SV_UNKNOWN, error))
			return false;
	}
	return true;
}

bool sv_export_schedsim(const struct sv_trace *trace, FILE *out, struct sv_error *error)
{
	const struct sv_record_log *log = &trace->store.log;
	const struct sv_read_settings *reading = &trace->options->reading;
	struct export export = { .out = out };

	fputs(SV_SCHEDSIM_OPENING, out);

	bool sound = put_platform(&export, trace, error);

	for (size_t i = 0; sound && i < sv_log_count(log) && !ferror(out); i++) {
		const uint32_t task = sv_log_note(log, i).task;

		sound = sv_log_read(log, i, &export.record, error) &&
			put_record(&export,
				   reading->given & SV_TAKES_TIME_UNIT ? reading->time_unit
								       : SV_UNIT_S,
				   task == SV_NONE ? SV_UNKNOWN
						   : trace->run.terms.items[task].deadline_ns,
				   error);
	}
	if (sound)
		fputs(SV_SCHEDSIM_CLOSING, out);
	sv_record_release(&export.record);
	sv_text_free(&export.line);
	return sound;
}
