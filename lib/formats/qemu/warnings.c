#include "formats/qemu/warnings.h"

#include "formats/span_deadlines.h"

#define ADVICE "give --trace-events with the trace-events-all of the QEMU that wrote the log"

static void add(struct sv_warnings *warnings, const struct sv_qemu_log *log,
		struct sv_error *warning, int64_t offset)
{
	warning->offset = offset;
	sv_error_locate(warning, log->input->name);
	sv_warnings_add(warnings, warning);
}

static void warn_of_bytes(struct sv_warnings *warnings, const struct sv_qemu_log *log)
{
	const struct sv_qemu_pass *pass = &log->pass;
	struct sv_error warning;

	if (pass->cut_at != SV_UNKNOWN || log->input->cut_short) {
		sv_warning_set_cut(&warning,
				   pass->cut_at != SV_UNKNOWN ? "in the middle of a record"
							      : "in its compressed data",
				   pass->events);
		add(warnings, log, &warning, pass->cut_at);
	}
	if (pass->damaged) {
		sv_warning_set_damage(&warning, pass->damaged, pass->first_damage);
		add(warnings, log, &warning, pass->first_damage_at);
	}
}

static void warn_of_undecoded(struct sv_warnings *warnings, const struct sv_qemu_log *log)
{
	const struct sv_qemu_pass *pass = &log->pass;
	const struct sv_qemu_type *type = &log->types.items[pass->first_undecoded_type];
	struct sv_error warning;

	sv_error_set(
		&warning, SV_ERROR_DOUBT,
		"%s %s %s, so it may be from another QEMU version: %s %s shown raw, and other %s may be wrong; " ADVICE,
		log->declarations->path,
		type->declaration ? "does not fit this" : "does not declare", type->name,
		sv_count(pass->undecoded).text,
		sv_plural(pass->undecoded, "record is", "records are"),
		log->headerless ? "names and arguments" : "arguments");
	add(warnings, log, &warning, pass->first_undecoded_at);
}

/* A log names every event of its program, traced or not, and versions differ in those. */
static void warn_of_undeclared(struct sv_warnings *warnings, const struct sv_qemu_log *log)
{
	const char *first = NULL;
	int64_t count = 0;
	struct sv_error warning;

	for (size_t i = 0; i < log->types.count; i++)
		if (!log->types.items[i].declaration && count++ == 0)
			first = log->types.items[i].name;
	if (!first)
		return;
	sv_error_set(
		&warning, SV_ERROR_NOTE,
		"%s lacks %s of the events that the log names, such as %s, so it may be from another QEMU version and arguments may be wrong; " ADVICE,
		log->declarations->path, sv_count(count).text, first);
	add(warnings, log, &warning, SV_UNKNOWN);
}

void sv_qemu_warn_of_log(struct sv_warnings *warnings, const struct sv_qemu_log *log,
			 const struct sv_error *unread)
{
	struct sv_error warning;

	warn_of_bytes(warnings, log);
	if (!log->pass.events)
		return;
	if (!log->declarations->path) {
		sv_error_set(
			&warning, SV_ERROR_NOTE,
			"%s, so %sarguments are shown raw and most spans are not made; " ADVICE,
			unread->code == SV_OK ? "no trace-events-all was found" : unread->text,
			log->headerless ? "events have only numbers, " : "");
		add(warnings, log, &warning, SV_UNKNOWN);
	} else if (log->pass.undecoded) {
		warn_of_undecoded(warnings, log);
	} else {
		warn_of_undeclared(warnings, log);
	}
}

static bool warn_of_repeats(struct sv_warnings *warnings, const struct sv_qemu_log *log,
			    const struct sv_qemu_pairs *pairs,
			    const struct sv_read_settings *settings, struct sv_error *error)
{
	struct sv_text counts = { 0 };
	struct sv_error warning;
	bool ok = true, judged = false, given = false;

	for (size_t i = 0; ok && i < pairs->list.count; i++) {
		const struct sv_qemu_pair *pair = &pairs->list.items[i];

		if (!pair->repeated || !pair->traced)
			continue;
		sv_text_format(&counts, "%s%s of %s", counts.bytes.count ? ", " : "",
			       sv_count(pair->repeated).text, pair->name);
		given |= pair->given;
		ok = sv_find_span_deadline(settings, pair->name, &judged, error);
	}
	ok = ok && (!counts.failed || sv_fail_memory(error));
	if (ok && counts.bytes.count) {
		sv_error_set(&warning, judged ? SV_ERROR_DOUBT : SV_ERROR_NOTE,
			     "left out spans that began again before they ended: %s%s",
			     sv_text_string(&counts),
			     given ? "; if they overlap, give --pair a key that tells them apart"
				   : "");
		add(warnings, log, &warning, SV_UNKNOWN);
	}
	sv_text_free(&counts);
	return ok;
}

bool sv_qemu_warn_of_spans(struct sv_warnings *warnings, const struct sv_qemu_log *log,
			   const struct sv_qemu_spans *spans,
			   const struct sv_read_settings *settings, struct sv_error *error)
{
	int64_t near_losses = spans->open_near_losses;
	struct sv_error warning;

	for (size_t i = 0; i < spans->pairs.list.count; i++)
		if (spans->pairs.list.items[i].traced)
			near_losses += spans->pairs.list.items[i].near_losses;
	if (near_losses) {
		sv_error_set(
			&warning, SV_ERROR_NOTE,
			"left out %s %s open where events were lost; span figures are likely to be too low",
			sv_count(near_losses).text,
			sv_plural(near_losses, "span that was", "spans that were"));
		add(warnings, log, &warning, SV_UNKNOWN);
	}
	if (spans->kept_doubtful) {
		sv_error_set(
			&warning, SV_ERROR_NOTE,
			"some spans that were open at the first loss had been counted already, and may join two requests; follow a file, or raise --keep");
		add(warnings, log, &warning, SV_UNKNOWN);
	}
	return warn_of_repeats(warnings, log, &spans->pairs, settings, error);
}
