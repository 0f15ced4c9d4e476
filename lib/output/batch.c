/* One row for each trace of a batch. */
#include "output/summary.h"

#include "output/prose.h"
#include "output/totals.h"

struct batch {
	const struct sv_batch_row *rows;
	size_t count;
	const struct sv_total *totals[SV_MOST_COLUMNS];
	size_t total_count;
};

static bool batch_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct batch *batch = context;

	(void)error;
	for (size_t row = 0; row < batch->count; row++) {
		struct sv_value values[SV_MOST_COLUMNS] = { SV_STRING(batch->rows[row].filename) };

		for (size_t i = 0; i < batch->total_count; i++)
			values[1 + i] = sv_total_value(batch->totals[i], &batch->rows[row].totals);
		if (!sv_table_row(table, values))
			break;
	}
	return true;
}

static bool write_json(const struct batch *batch, FILE *out, struct sv_error *error)
{
	struct sv_text text = { 0 };
	bool ok = true;

	sv_text_add(&text, "[");
	for (size_t i = 0; i < batch->count && ok; i++) {
		sv_text_add(&text, i ? ",\n  {\"filename\": " : "\n  {\"filename\": ");
		sv_text_add_json(&text, batch->rows[i].filename);
		sv_text_format(&text, ", \"metrics\": %s}", batch->rows[i].json);
		ok = sv_flush_text(&text, out, error);
	}
	sv_text_add(&text, batch->count ? "\n]\n" : "]\n");
	ok = ok && sv_flush_text(&text, out, error);
	sv_text_free(&text);
	return ok;
}

static void write_closing_line(const struct batch *batch, FILE *out)
{
	int64_t with_misses = 0, unknown = 0;

	for (size_t i = 0; i < batch->count; i++) {
		with_misses += batch->rows[i].totals.deadline_misses > 0;
		unknown += batch->rows[i].totals.deadline_misses == SV_UNKNOWN;
	}
	fprintf(out, "\n%s of %s %s had deadline misses", sv_count(with_misses).text,
		sv_count((int64_t)batch->count).text,
		sv_plural((int64_t)batch->count, "trace", "traces"));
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
	struct batch batch = { .rows = rows, .count = count };
	const char *columns[SV_MOST_COLUMNS] = { "filename" };
	const struct sv_table_spec spec = { columns, batch_rows, &batch, .rounded = true };

	if (form == SV_FORM_JSON)
		return write_json(&batch, out, error);
	batch.total_count = form == SV_FORM_CSV ? sv_csv_totals(batch.totals, sections)
						: SV_COUNT(headline) - !sections.energy;
	for (size_t i = 0; i < batch.total_count; i++) {
		if (form == SV_FORM_CSV) {
			columns[1 + i] = batch.totals[i]->key;
		} else {
			batch.totals[i] = sv_total_named(headline[i][0]);
			columns[1 + i] = headline[i][1];
		}
	}
	if (!sv_table_write(&spec, form, out, error))
		return false;
	if (form == SV_FORM_TEXT)
		write_closing_line(&batch, out);
	return true;
}
