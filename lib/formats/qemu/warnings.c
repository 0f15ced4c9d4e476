#include "formats/qemu/warnings.h"

#include "formats/span_deadlines.h"

#define ADVICE "give --trace-events with the trace-events-all of the QEMU that wrote the log"

static void warn_of_bytes(struct sv_warning_list *warnings, const struct sv_qemu_log *log)
{
	const struct sv_qemu_pass *pass = &log->pass;

	if (pass->cut_at != SV_UNKNOWN)
		sv_warn_of_cut(warnings, "in the middle of a record", pass->events)->offset =
			pass->cut_at;
	else if (log->input->cut_short)
		sv_warn_of_cut(warnings, "in its compressed data", pass->events);
	if (pass->damaged)
		sv_warn_of_damage(warnings, pass->damaged, pass->first_damage)->offset =
			pass->first_damage_at;
}

static void warn_of_undecoded(struct sv_warning_list *warnings, const struct sv_qemu_log *log)
{
	const struct sv_qemu_pass *pass = &log->pass;
	const struct sv_qemu_type *type = &log->types.items[pass->first_undecoded_type];

	sv_warn(warnings, SV_WARN_INCONCLUSIVE,
		"%s %s %s, so it may be from another QEMU version: %s %s shown raw, and other %s may be wrong; " ADVICE,
		log->declarations->path,
		type->declaration ? "does not fit this" : "does not declare", type->name,
		sv_count(pass->undecoded).text,
		sv_plural(pass->undecoded, "record is", "records are"),
		log->headerless ? "names and arguments" : "arguments")
		->offset = pass->first_undecoded_at;
}

/* A log names every event of its program, traced or not, and versions differ in those. */
static void warn_of_undeclared(struct sv_warning_list *warnings, const struct sv_qemu_log *log)
{
	const char *first = NULL;
	int64_t count = 0;

	for (size_t i = 0; i < log->types.count; i++)
		if (!log->types.items[i].declaration && count++ == 0)
			first = log->types.items[i].name;
	if (!first)
		return;
	sv_warn(warnings, SV_WARN_NOTE,
		"%s lacks %s of the events that the log names, such as %s, so it may be from another QEMU version and arguments may be wrong; " ADVICE,
		log->declarations->path, sv_count(count).text, first);
}

void sv_qemu_warn_of_log(struct sv_warning_list *warnings, const struct sv_qemu_log *log,
			 const struct sv_error *unread)
{
	warn_of_bytes(warnings, log);
	if (!log->pass.events)
		return;
	if (!log->declarations->path) {
		sv_warn(warnings, SV_WARN_NOTE,
			"%s, so %sarguments are shown raw and most spans are not made; " ADVICE,
			unread->code == SV_OK ? "no trace-events-all was found" : unread->text,
			log->headerless ? "events have only numbers, " : "");
	} else if (log->pass.undecoded) {
		warn_of_undecoded(warnings, log);
	} else {
		warn_of_undeclared(warnings, log);
	}
}

static bool warn_of_repeats(const struct sv_qemu_pairs *pairs,
			    const struct sv_read_settings *settings, struct sv_error *error)
{
	struct sv_text counts = { 0 };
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
	if (ok && counts.bytes.count)
		sv_warn(settings->warnings, judged ? SV_WARN_INCONCLUSIVE : SV_WARN_NOTE,
			"left out spans that began again before they ended: %s%s",
			sv_text_string(&counts),
			given ? "; if they overlap, give --pair a key that tells them apart" : "");
	sv_text_free(&counts);
	return ok;
}

bool sv_qemu_warn_of_spans(const struct sv_qemu_spans *spans,
			   const struct sv_read_settings *settings, struct sv_error *error)
{
	int64_t near_losses = spans->open_near_losses;

	for (size_t i = 0; i < spans->pairs.list.count; i++)
		if (spans->pairs.list.items[i].traced)
			near_losses += spans->pairs.list.items[i].near_losses;
	if (near_losses)
		sv_warn(settings->warnings, SV_WARN_NOTE,
			"left out %s %s open where events were lost; span figures are likely to be too low",
			sv_count(near_losses).text,
			sv_plural(near_losses, "span that was", "spans that were"));
	if (spans->kept_affected)
		sv_warn(settings->warnings, SV_WARN_NOTE,
			"some spans that were open at the first loss had been counted already, and may join two requests; follow a file, or raise --keep");
	return warn_of_repeats(&spans->pairs, settings, error);
}
