#include "sql/scan.h"

#include <stdlib.h>
#include <string.h>

enum {
	SEARCHES_BEFORE_SORTING = 8
};

bool sv_question_goes_on(const struct sv_question *question, struct sv_error *error)
{
	return !question->stops || !question->stops(question->context) ||
	       sv_fail(error, SV_ERROR_NOTE, "the query was stopped");
}

/* SV_NONE chooses nothing. */
static bool choose_only(struct sv_choice *choice, uint32_t index)
{
	choice->narrowed = true;
	choice->chosen.count = 0;
	if (index == SV_NONE)
		return true;
	if (!SV_EXTEND(choice->chosen, (size_t)index + 1))
		return false;
	choice->chosen.items[index] = true;
	return true;
}

static bool narrow(struct sv_scan *scan, const struct sv_condition *condition)
{
	const struct sv_registry *registry = &scan->cursor.run->registry;
	const struct sv_value value = condition->value;
	const bool equals = condition->relation == SV_EQUALS;
	struct sv_range *window = &scan->cursor.window;

	switch (condition->column->index) {
	case SV_BY_TIME:
		if (condition->relation != SV_AT_MOST)
			window->from_ns = sv_max(window->from_ns, value.integer);
		if (condition->relation != SV_AT_LEAST && value.integer < window->to_ns)
			window->to_ns = value.integer + 1;
		return true;
	case SV_BY_TASK:
		return !equals || choose_only(&scan->filter.tasks,
					      sv_idmap_find(&registry->task_ids, value.integer));
	case SV_BY_CPU:
		return !equals ||
		       choose_only(&scan->filter.cpus,
				   sv_idmap_find(&registry->processor_ids, value.integer));
	case SV_BY_TYPE:
		return choose_only(&scan->filter.types,
				   sv_names_find(&registry->types, value.text, strlen(value.text)));
	case SV_NOT_INDEXED:
		break;
	}
	return true;
}

static bool open_cursor(struct sv_scan *scan, struct sv_run *run,
			const struct sv_conditions *conditions, struct sv_error *error)
{
	sv_cursor_close(&scan->cursor);
	scan->cursor = sv_cursor_on(scan->table, run);
	scan->cursor.quick = scan->quick;
	scan->cursor.filter = &scan->filter;
	scan->filter.tasks.narrowed = scan->filter.cpus.narrowed = false;
	scan->filter.types.narrowed = false;
	for (size_t i = 0; conditions && i < conditions->count; i++)
		if (!narrow(scan, &conditions->items[i]))
			return sv_fail_memory(error);
	return (!scan->table->check || scan->table->check(run, error)) &&
	       (scan->cursor.window.from_ns >= scan->cursor.window.to_ns ||
		sv_cursor_open(&scan->cursor, error));
}

static struct sv_sort_order order_for(const struct sv_conditions *conditions)
{
	struct sv_sort_order order = { 0 };
	size_t hashed = 0;

	for (size_t i = 0; i < conditions->count; i++) {
		const struct sv_condition *condition = &conditions->items[i];

		if (condition->relation == SV_EQUALS)
			order.hashed[hashed++] = condition->column;
		else if (condition->relation == SV_AT_MOST && !order.ordered)
			order.ordered = condition->column;
	}
	for (size_t i = 0; i < conditions->count; i++) {
		const struct sv_condition *condition = &conditions->items[i];

		if (condition->relation == SV_AT_LEAST && !order.ordered)
			order.ordered = condition->column;
		else if (condition->relation == SV_AT_LEAST && condition->column != order.ordered)
			order.end = condition->column;
	}
	return order;
}

static int64_t hash_on(int64_t hash, struct sv_value value)
{
	const uint64_t factor = UINT64_C(0x9e3779b97f4a7c15);
	uint64_t mixed = (uint64_t)hash * factor;

	if (value.kind < SV_VALUE_STRING)
		return (int64_t)(mixed + (uint64_t)value.integer);
	for (const char *at = value.text; at && *at; at++)
		mixed = (mixed + (unsigned char)*at) * factor;
	return (int64_t)mixed;
}

static int compare_rows(const void *left, const void *right)
{
	const struct sv_sorted_row *a = left, *b = right;

	return a->hash != b->hash     ? sv_compare(a->hash, b->hash)
	       : a->value != b->value ? sv_compare(a->value, b->value)
				      : sv_compare((int64_t)a->number, (int64_t)b->number);
}

static bool sort_rows(struct sv_scan *scan, struct sv_error *error)
{
	const struct sv_sort_order *order = &scan->order;
	struct sv_cursor *cursor = &scan->cursor;

	scan->sorted.count = 0;
	for (size_t number = 0; number < cursor->count; number++) {
		struct sv_sorted_row row = { .number = number };

		if (!sv_question_goes_on(scan->question, error) ||
		    !sv_cursor_read(cursor, number, error))
			return false;
		for (size_t i = 0; i < SV_MOST_CONDITIONS && order->hashed[i]; i++)
			row.hash =
				hash_on(row.hash, sv_column_value(order->hashed[i], cursor->row));
		if (order->ordered)
			row.value = sv_column_value(order->ordered, cursor->row).integer;
		if (order->end)
			row.reached = sv_column_value(order->end, cursor->row).integer;
		if (!SV_APPEND(scan->sorted, row))
			return sv_fail_memory(error);
	}
	SV_SORT(scan->sorted, compare_rows);
	for (size_t i = 1; i < scan->sorted.count; i++) {
		struct sv_sorted_row *row = &scan->sorted.items[i];

		if (row->hash == row[-1].hash)
			row->reached = sv_max(row->reached, row[-1].reached);
	}
	return true;
}

/* Keeps the rows whose member, by which they are in order, stands in that relation to the value. */
static void keep_rows(struct sv_scan *scan, size_t member, enum sv_relation relation, int64_t value)
{
	const size_t first = scan->at, count = scan->end - first;

	if (!count)
		return;

	const struct sv_sorted_row *rows = &scan->sorted.items[first];

	if (relation != SV_AT_MOST)
		scan->at = first + sv_count_below(rows, count, sizeof(*rows), member, value);
	if (relation != SV_AT_LEAST)
		scan->end = first + sv_count_up_to(rows, count, sizeof(*rows), member, value);
}

static void search_sorted(struct sv_scan *scan, const struct sv_conditions *conditions)
{
	const struct sv_condition *const last = conditions->items + conditions->count;
	int64_t hash = 0;

	for (const struct sv_condition *it = conditions->items; it < last; it++)
		hash = it->relation == SV_EQUALS ? hash_on(hash, it->value) : hash;
	keep_rows(scan, offsetof(struct sv_sorted_row, hash), SV_EQUALS, hash);
	for (const struct sv_condition *it = conditions->items; it < last; it++) {
		if (it->column == scan->order.ordered)
			keep_rows(scan, offsetof(struct sv_sorted_row, value), it->relation,
				  it->value.integer);
		else if (it->column == scan->order.end && it->relation == SV_AT_LEAST)
			keep_rows(scan, offsetof(struct sv_sorted_row, reached), it->relation,
				  it->value.integer);
	}
}

bool sv_scan_search(struct sv_scan *scan, struct sv_run *run,
		    const struct sv_conditions *conditions, struct sv_error *error)
{
	const struct sv_sort_order order = order_for(conditions);

	if (memcmp(&order, &scan->order, sizeof(order)) != 0) {
		scan->order = order;
		scan->searches = 0;
	}
	scan->at = scan->end = 0;
	scan->is_sorted = scan->searches >= SEARCHES_BEFORE_SORTING;
	if (scan->searches <= SEARCHES_BEFORE_SORTING &&
	    !(open_cursor(scan, run, scan->is_sorted ? NULL : conditions, error) &&
	      (!scan->is_sorted || sort_rows(scan, error))))
		return false;
	scan->searches++;
	scan->end = scan->cursor.count;
	if (scan->is_sorted)
		search_sorted(scan, conditions);
	return true;
}

void sv_scan_close(struct sv_scan *scan)
{
	sv_cursor_close(&scan->cursor);
	sv_scope_free(&scan->filter);
	free(scan->sorted.items);
	*scan = (struct sv_scan){ scan->question, scan->table, .quick = scan->quick };
}
