#include "formats/qemu/warnings.h"

#define ADVICE "give --trace-events with the trace-events-all of the QEMU that wrote the log"

static void add(struct sv_faults *faults, const struct sv_qemu_log *log, struct sv_error *warning,
		int64_t offset)
{
	warning->offset = offset;
	sv_error_locate(warning, log->input->name);
	if (faults->count < SV_MOST_FAULTS)
		faults->list[faults->count++] = *warning;
}

static void warn_of_bytes(struct sv_faults *faults, const struct sv_qemu_log *log)
{
	const struct sv_qemu_pass *pass = &log->pass;
	struct sv_error warning;

	if (pass->cut_at != SV_UNKNOWN || log->input->cut_short) {
		sv_error_set(
			&warning, SV_ERROR_PARTIAL, "cut short in %s; the %s whole %s used",
			pass->cut_at != SV_UNKNOWN ? "the middle of a record"
						   : "its compressed data",
			sv_count(pass->events).text,
			sv_plural(pass->events, "record before it is", "records before it are"));
		add(faults, log, &warning, pass->cut_at);
	}
	if (pass->damaged) {
		sv_error_set(&warning, SV_ERROR_PARTIAL, "skipped %s damaged %s %s",
			     sv_count(pass->damaged).text,
			     sv_plural(pass->damaged, "record, which", "records; the first"),
			     pass->first_damage);
		add(faults, log, &warning, pass->first_damage_at);
	}
}

static void warn_of_undecoded(struct sv_faults *faults, const struct sv_qemu_log *log)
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
	add(faults, log, &warning, pass->first_undecoded_at);
}

/* A log names every event of its program, traced or not, and versions differ in those. */
static void warn_of_undeclared(struct sv_faults *faults, const struct sv_qemu_log *log)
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
	add(faults, log, &warning, SV_UNKNOWN);
}

void sv_qemu_warn_of_log(struct sv_faults *faults, const struct sv_qemu_log *log,
			 const struct sv_error *unread)
{
	struct sv_error warning;

	warn_of_bytes(faults, log);
	if (!log->pass.events)
		return;
	if (!log->declarations->path) {
		sv_error_set(
			&warning, SV_ERROR_NOTE,
			"%s, so %sarguments are shown raw and most spans are not made; " ADVICE,
			unread->code == SV_OK ? "no trace-events-all was found" : unread->text,
			log->headerless ? "events have only numbers, " : "");
		add(faults, log, &warning, SV_UNKNOWN);
	} else if (log->pass.undecoded) {
		warn_of_undecoded(faults, log);
	} else {
		warn_of_undeclared(faults, log);
	}
}

void sv_qemu_warn_of_spans(struct sv_faults *faults, const struct sv_qemu_log *log,
			   const struct sv_qemu_spans *spans)
{
	const struct sv_qemu_pair *pair = spans->first_repeated;
	struct sv_error warning;

	if (spans->near_losses) {
		sv_error_set(&warning, SV_ERROR_NOTE, "left out %s %s open where events were lost",
			     sv_count(spans->near_losses).text,
			     sv_plural(spans->near_losses, "span that was", "spans that were"));
		add(faults, log, &warning, SV_UNKNOWN);
	}
	if (pair) {
		sv_error_set(
			&warning, pair->given ? SV_ERROR_DOUBT : SV_ERROR_NOTE,
			"left out %s %s begun again before ending, as in %s%s",
			sv_count(spans->repeated).text,
			sv_plural(spans->repeated, "span that was", "spans that were"), pair->name,
			pair->given ? "; if they overlap, give --pair a key that tells them apart"
				    : "");
		add(faults, log, &warning, SV_UNKNOWN);
	}
}
