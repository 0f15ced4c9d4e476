/* One row for each trace of a batch. */
#include "output/summary.h"

#include "output/prose.h"
#include "output/rows.h"
#include "tables/metrics.h"

static bool write_json(const struct sv_batch_row *rows, size_t count, FILE *out,
		       struct sv_error *error)
{
	struct sv_text text = { 0 };
	bool ok = true;

	sv_text_add(&text, "[");
	for (size_t i = 0; i < count && ok; i++) {
		sv_text_add(&text, i ? ",\n  {\"filename\": " : "\n  {\"filename\": ");
		sv_text_add_json(&text, rows[i].filename);
		sv_text_format(&text, ", \"metrics\": %s}", rows[i].json);
		ok = sv_flush_text(&text, out, error);
	}
	sv_text_add(&text, count ? "\n]\n" : "]\n");
	ok = ok && sv_flush_text(&text, out, error);
	sv_text_free(&text);
	return ok;
}

static void write_closing_line(const struct sv_batch_row *rows, size_t count, FILE *out)
{
	int64_t with_misses = 0, unknown = 0;

	for (size_t i = 0; i < count; i++) {
		with_misses += rows[i].totals.deadline_misses > 0;
		unknown += rows[i].totals.deadline_misses == SV_UNKNOWN;
	}
	fprintf(out, "\n%s of %s %s had deadline misses", sv_count(with_misses).text,
		sv_count((int64_t)count).text, sv_plural((int64_t)count, "trace", "traces"));
	if (unknown)
		fprintf(out, ", and %s had no deadlines to judge by", sv_count(unknown).text);
	fputs(".\n", out);
}

bool sv_write_batch(const struct sv_batch_row *rows, size_t count, struct sv_sections sections,
		    enum sv_form form, FILE *out, struct sv_error *error)
{
	static const char *const headline[][2] = {
		{ "total_jobs", "jobs" },          { "deadline_misses", "missed" },
		{ "miss_rate", "rate" },           { "effective_preemptions", "preempted" },
		{ "average_utilization", "busy" }, { "duration", "duration" },
		{ "complete", "complete" },        { "total_energy_mj", "energy" },
	};
	const struct sv_column *totals[SV_MOST_COLUMNS];
	const char *names[SV_MOST_COLUMNS] = { "filename" };
	struct sv_row_writer writer = { names, form, .out = out };
	size_t total_count = SV_COUNT(headline) - !sections.energy;

	if (form == SV_FORM_JSON)
		return write_json(rows, count, out, error);
	if (form == SV_FORM_CSV)
		total_count = sv_csv_totals(totals, sections);
	for (size_t i = 0; i < total_count; i++) {
		if (form != SV_FORM_CSV)
			totals[i] = sv_column_named(sv_total_columns, headline[i][0]);
		names[1 + i] = form == SV_FORM_CSV ? totals[i]->name : headline[i][1];
	}
	while (sv_next_pass(&writer)) {
		for (size_t row = 0; row < count; row++) {
			struct sv_value values[SV_MOST_COLUMNS] = { SV_STRING(rows[row].filename) };

			for (size_t i = 0; i < total_count; i++)
				values[1 + i] = sv_column_value(totals[i], &rows[row].totals);
			if (!sv_put_row(&writer, values))
				break;
		}
	}
	if (!sv_end_rows(&writer, true, error))
		return false;
	if (form == SV_FORM_TEXT)
		write_closing_line(rows, count, out);
	return true;
}
