#include "output/events.h"

#include <stdlib.h>

/* Where time order is not file order, these turn a position in one into the other. */
struct orders {
	size_t *in_time, *in_file;
};

struct listing {
	struct sv_table *table;
	const struct sv_run *run;
	struct sv_record record;
	struct sv_text fields;
	bool going;
};

static int compare_places(const void *a, const void *b, void *log)
{
	return sv_compare(sv_log_cell(log, *(const size_t *)a, SV_LOG_POSITION),
			  sv_log_cell(log, *(const size_t *)b, SV_LOG_POSITION));
}

static bool find_orders(struct sv_record_log *log, struct orders *orders)
{
	const size_t count = sv_log_count(log);

	orders->in_time = calloc(count, sizeof(size_t));
	orders->in_file = calloc(count, sizeof(size_t));
	if (!orders->in_time || !orders->in_file)
		return false;
	for (size_t i = 0; i < count; i++)
		orders->in_time[i] = i;
	qsort_r(orders->in_time, count, sizeof(size_t), compare_places, log);
	for (size_t i = 0; i < count; i++)
		orders->in_file[orders->in_time[i]] = i;
	return true;
}

static bool put_record(struct listing *listing, size_t in_time, size_t in_file,
		       struct sv_error *error)
{
	const struct sv_run *run = listing->run;
	const struct sv_record_note note = sv_log_note(&run->store->log, in_time);
	struct sv_field field;

	if (!sv_scope_has_record(&run->scope, &run->registry, &note))
		return true;
	if (!sv_log_read(&run->store->log, in_time, &listing->record, error))
		return false;
	sv_text_clear(&listing->fields);
	sv_text_add(&listing->fields, "{");
	for (size_t i = 0; sv_record_field_at(&listing->record, i, &field); i++) {
		sv_text_add(&listing->fields, i ? ", " : "");
		sv_field_add_json(&listing->fields, &field);
	}
	sv_text_add(&listing->fields, "}");
	if (listing->fields.failed)
		return sv_fail_memory(error);

	const struct sv_value values[] = {
		SV_INTEGER(ID, (int64_t)in_file),
		SV_INTEGER(INSTANT, listing->record.time_ns),
		SV_STRING(sv_record_type(&listing->record)),
		note.cpu == SV_NONE ? SV_NOTHING
				    : SV_INTEGER(ID, run->registry.processors.items[note.cpu].id),
		note.task == SV_NONE ? SV_NOTHING
				     : SV_INTEGER(ID, run->registry.tasks.items[note.task].id),
		{ SV_VALUE_JSON, .text = sv_text_string(&listing->fields) },
	};

	listing->going = sv_table_row(listing->table, values);
	return true;
}

bool sv_check_event_selection(const struct sv_run *run, struct sv_error *error)
{
	return !run->selection->tasks.list.count || sv_run_schedules(run) ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "%s: its records name no tasks, so --task cannot choose among them; give --event, or --table spans",
		       run->name);
}

bool sv_event_rows(struct sv_table *table, const struct sv_run *run, bool file_order,
		   struct sv_error *error)
{
	struct sv_record_log *log = &run->store->log;
	struct listing listing = { .table = table, .run = run, .going = true };
	struct orders orders = { 0 };
	size_t first = 0, last = 0;
	bool ok = sv_log_seek(log, run->scope.window.from_ns, &first, error) &&
		  sv_log_seek(log, run->scope.window.to_ns, &last, error) &&
		  (!log->reordered || find_orders(log, &orders) || sv_fail_memory(error));

	for (size_t i = 0; ok && listing.going && i < sv_log_count(log); i++) {
		const size_t in_time = orders.in_time && file_order ? orders.in_time[i] : i;

		if (in_time >= first && in_time < last)
			ok = put_record(&listing, in_time,
					orders.in_file ? orders.in_file[in_time] : in_time, error);
	}
	free(orders.in_time);
	free(orders.in_file);
	sv_record_release(&listing.record);
	sv_text_free(&listing.fields);
	return ok;
}
