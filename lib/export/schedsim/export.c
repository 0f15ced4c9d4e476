#include "export/schedsim/export.h"

#include "export/schedsim/retell.h"
#include "formats/schedsim/encode.h"
#include "formats/schedsim/reader.h"

#include <string.h>

/* The copy of a simulator's trace may have the very bytes of the original, and any record or field
 * that told them apart would change a report. So white space does. */
#define OPENING SV_SCHEDSIM_OPENING "   "

struct export
{
	FILE *out;
	size_t written;
	struct sv_record record;
	struct sv_text line;
};

/* The opening waits for the first record, so that a refusal leaves no output. */
static bool put_record(struct export *export, const struct sv_record *record, struct sv_tick tick,
		       int64_t relative_deadline_ns, struct sv_error *error)
{
	sv_text_clear(&export->line);
	sv_text_add(&export->line, export->written ? "" : OPENING);
	sv_text_add(&export->line, sv_schedsim_separator(export->written++));
	sv_schedsim_reencode(&export->line, record, tick, relative_deadline_ns);
	if (export->line.failed || record->text.failed)
		return sv_fail_memory(error);
	fputs(sv_text_string(&export->line), export->out);
	return true;
}

static bool put_as_it_is(void *export, const struct sv_record *record, struct sv_error *error)
{
	return put_record(export, record, sv_tick_of(SV_UNIT_S), SV_UNKNOWN, error);
}

static bool put_platform(struct export *export, const struct sv_trace *trace,
			 struct sv_error *error)
{
	const struct sv_record_log *log = &trace->store.log;
	const struct sv_registry *registry = &trace->run.registry;
	const int64_t first_ns = sv_log_count(log) ? sv_min(0, log->sampled_times.items[0]) : 0;

	for (size_t i = 0; trace->options->platform.path && i < registry->processors.count; i++) {
		const struct sv_processor *cpu =
			&registry->processors.items[trace->run.order.processors.items[i]];

		sv_schedsim_name_processor(&export->record, first_ns, cpu->id,
					   cpu->cluster == SV_NONE
						   ? SV_UNKNOWN
						   : registry->clusters.items[cpu->cluster].id);
		if (!put_as_it_is(export, &export->record, error))
			return false;
	}
	return true;
}

static bool copy_records(struct export *export, const struct sv_trace *trace,
			 struct sv_error *error)
{
	const struct sv_record_log *log = &trace->store.log;
	const struct sv_tick tick = sv_schedsim_tick(&trace->options->reading);
	bool ok = put_platform(export, trace, error);

	for (size_t i = 0; ok && i < sv_log_count(log) && !ferror(export->out); i++) {
		const uint32_t task = sv_log_note(log, i).task;

		ok = sv_log_read(log, i, &export->record, error) &&
		     put_record(export, &export->record, tick,
				task == SV_NONE ? SV_UNKNOWN
						: trace->run.params.items[task].deadline_ns,
				error);
	}
	return ok;
}

bool sv_export_schedsim(const struct sv_trace *trace, FILE *out, struct sv_error *error)
{
	struct export export = { .out = out };
	const bool ok = trace->reader->format == &sv_schedsim_format
				? copy_records(&export, trace, error)
				: sv_retell_as_schedsim(&trace->run, put_as_it_is, &export, error);

	if (ok)
		fputs(export.written ? SV_SCHEDSIM_CLOSING : OPENING SV_SCHEDSIM_CLOSING, out);
	sv_record_release(&export.record);
	sv_text_free(&export.line);
	return ok;
}

/* Version 0.1.0 had the simulator's opening. Its exports of other formats have "task_info". */
bool sv_is_schedsim_export(const char *head, const char *tail)
{
	static const char marked[] = OPENING "\n  {\"time\": ",
			  plain[] = SV_SCHEDSIM_OPENING "\n  {\"time\": ";

	(void)tail;
	return strncmp(head, marked, strlen(marked)) == 0 ||
	       (strncmp(head, plain, strlen(plain)) == 0 &&
		strstr(head, ", \"type\": \"task_info\", \"tid\": "));
}
