#include "tables/events.h"

#include "tables/tables.h"

#include <stdlib.h>

enum {
	/* Other processors log no more than this between an event and its stack. */
	STACK_DISTANCE = 1024,
	BLOCKS_AT_ONCE = 1024,
	MOST_STACKS = 2, /* the kernel's, and user space's */
};

/* A bit for each record of one block of the log that is a row, and how many rows come before. */
struct block {
	int64_t before;
	uint64_t bits;
};

struct events {
	struct sv_event_row row;
	struct sv_text fields;
	SV_ARRAY(struct block) blocks; /* none if every record is a row */
	size_t first, last;            /* the log's records that are in the window */
	size_t blocks_left;            /* to be looked through */
	/* Where time order is not file order: the log's indices as the file has them, and the
	 * inverse. For a cursor in file order, the first holds only the rows. */
	size_t *by_position, *file_indices;
};

static struct sv_record_log *log_of(const struct sv_cursor *cursor)
{
	return &cursor->run->store->log;
}

static bool narrows(const struct sv_scope *scope)
{
	return scope->tasks.narrowed || scope->cpus.narrowed || scope->types.narrowed;
}

bool sv_events_are_filtered(const struct sv_cursor *cursor)
{
	return narrows(&cursor->run->scope) || narrows(cursor->filter);
}

static uint64_t choose(const struct sv_record_log *log, size_t block, enum sv_log_column column,
		       const struct sv_choice *choice)
{
	return sv_log_choose(log, block, column, choice->chosen.items, choice->chosen.count);
}

/* A record is a task's if it names the task, or is about it. */
static uint64_t narrow(uint64_t bits, const struct sv_cursor *cursor, size_t block,
		       const struct sv_scope *scope)
{
	const struct sv_record_log *log = log_of(cursor);
	const struct sv_choice *tasks = &scope->tasks;

	if (bits && scope->types.narrowed)
		bits &= choose(log, block, SV_LOG_TYPE, &scope->types);
	if (bits && scope->cpus.narrowed)
		bits &= choose(log, block, SV_LOG_CPU, &scope->cpus);
	if (bits && tasks->narrowed)
		bits &= choose(log, block, SV_LOG_TASK, tasks) |
			(log->has_about
				 ? sv_log_choose_about(log, block, &cursor->run->registry.task_ids,
						       tasks->chosen.items, tasks->chosen.count)
				 : 0);
	return bits;
}

/* The bits of a block's records that come before that one of the log. */
static uint64_t bits_before(size_t block, size_t index)
{
	if (index / SV_BLOCK_ROWS != block)
		return index / SV_BLOCK_ROWS > block ? UINT64_MAX : 0;
	return (UINT64_C(1) << index % SV_BLOCK_ROWS) - 1;
}

bool sv_select_more_events(struct sv_cursor *cursor, double *done, struct sv_error *error)
{
	struct events *events = cursor->state;

	for (int left = BLOCKS_AT_ONCE; left && events->blocks_left;
	     left--, events->blocks_left--) {
		const size_t block = events->blocks.count;
		uint64_t bits =
			bits_before(block, events->last) & ~bits_before(block, events->first);

		bits = narrow(narrow(bits, cursor, block, cursor->filter), cursor, block,
			      &cursor->run->scope);
		if (!SV_APPEND(events->blocks, (struct block){ (int64_t)cursor->count, bits }))
			return sv_fail_memory(error);
		cursor->count += (size_t)__builtin_popcountll(bits);
	}
	*done = events->blocks_left ? (double)events->blocks.count /
					      (double)(events->blocks.count + events->blocks_left)
				    : 1;
	return true;
}

static bool select_records(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_record_log *log = log_of(cursor);
	struct events *events = cursor->state;

	events->last = sv_log_count(log);
	if (sv_is_windowed(cursor->window)) {
		if (!sv_log_seek(log, cursor->window.from_ns, &events->first, error) ||
		    !sv_log_seek(log, cursor->window.to_ns, &events->last, error))
			return false;
	} else if (!sv_events_are_filtered(cursor)) {
		cursor->count = events->last;
		return true;
	}
	events->blocks_left = (sv_log_count(log) + SV_BLOCK_ROWS - 1) / SV_BLOCK_ROWS;
	for (double done = 0; done < 1 && !cursor->in_steps;)
		if (!sv_select_more_events(cursor, &done, error))
			return false;
	return true;
}

static int compare_positions(const void *a, const void *b, void *log)
{
	return sv_compare(sv_log_row(log, *(const size_t *)a).position,
			  sv_log_row(log, *(const size_t *)b).position);
}

static bool find_file_order(struct events *events, struct sv_record_log *log)
{
	const size_t count = sv_log_count(log);

	events->by_position = calloc(count + 1, sizeof(size_t));
	events->file_indices = calloc(count + 1, sizeof(size_t));
	if (!events->by_position || !events->file_indices)
		return false;
	for (size_t i = 0; i < count; i++)
		events->by_position[i] = i;
	qsort_r(events->by_position, count, sizeof(size_t), compare_positions, log);
	for (size_t i = 0, rows = 0; i < count; i++) {
		const size_t index = events->by_position[i];

		events->file_indices[index] = i;
		if (!events->blocks.count ||
		    events->blocks.items[index / SV_BLOCK_ROWS].bits >> index % SV_BLOCK_ROWS & 1)
			events->by_position[rows++] = index;
	}
	return true;
}

static bool open_events(struct sv_cursor *cursor, struct sv_error *error)
{
	return select_records(cursor, error) &&
	       (!log_of(cursor)->reordered || cursor->quick ||
		find_file_order(cursor->state, log_of(cursor)) || sv_fail_memory(error));
}

static size_t log_index(const struct sv_cursor *cursor, size_t number)
{
	const struct events *events = cursor->state;

	if (cursor->file_order && events->by_position)
		return events->by_position[number];
	if (!events->blocks.count)
		return number;

	const size_t block = SV_COUNT_UP_TO(events->blocks, before, (int64_t)number) - 1;
	uint64_t bits = events->blocks.items[block].bits;

	for (int64_t passed = events->blocks.items[block].before; passed < (int64_t)number;
	     passed++)
		bits &= bits - 1;
	return block * SV_BLOCK_ROWS + (size_t)__builtin_ctzll(bits);
}

static uint64_t identify_event(const struct sv_cursor *cursor, size_t number)
{
	return log_index(cursor, number);
}

struct sv_record_note sv_event_note(const struct sv_cursor *cursor, size_t number)
{
	return sv_log_note(log_of(cursor), log_index(cursor, number));
}

bool sv_seek_event(const struct sv_cursor *cursor, int64_t time_ns, size_t *number,
		   struct sv_error *error)
{
	const struct events *events = cursor->state;

	if (!sv_log_seek(log_of(cursor), time_ns, number, error))
		return false;

	const size_t block = *number / SV_BLOCK_ROWS;

	if (block < events->blocks.count)
		*number = (size_t)(events->blocks.items[block].before +
				   __builtin_popcountll(events->blocks.items[block].bits &
							bits_before(block, *number)));
	else if (events->blocks.count)
		*number = cursor->count;
	return true;
}

static const char *as_json(struct sv_text *text, const struct sv_record *record)
{
	sv_text_clear(text);
	sv_record_add_json(text, record, ", ");
	return sv_text_string(text);
}

static bool read_record(struct sv_cursor *cursor, size_t index, struct sv_error *error)
{
	struct sv_event_row *row = &((struct events *)cursor->state)->row;
	struct sv_record_brief *brief = &row->brief;

	brief->is_written = brief->names_task = brief->is_stack = false;
	sv_text_clear(&brief->from);
	sv_text_clear(&brief->to);
	sv_text_clear(&brief->stack);
	row->record.brief = cursor->brief ? brief : NULL;
	if (!sv_log_read(log_of(cursor), index, &row->record, error))
		return false;
	if (cursor->brief && !brief->is_written)
		sv_record_describe(&brief->from, &row->record, " ");
	return !(brief->from.failed || brief->to.failed || brief->stack.failed) ||
	       sv_fail_memory(error);
}

bool sv_add_event_stack(struct sv_cursor *cursor, size_t number, struct sv_text *stack,
			struct sv_error *error)
{
	const struct sv_record_log *log = log_of(cursor);
	const struct sv_record_brief *brief = &((struct events *)cursor->state)->row.brief;
	const size_t first = log_index(cursor, number),
		     last = (size_t)sv_min((int64_t)sv_log_count(log),
					   (int64_t)first + STACK_DISTANCE);
	const uint32_t cpu = sv_log_row(log, first).cpu;

	for (size_t index = first, read = 0; index < last && read <= MOST_STACKS; index++) {
		if (sv_log_row(log, index).cpu != cpu)
			continue;
		if (!read_record(cursor, index, error))
			return false;
		if (read++ && !brief->is_stack)
			break;
		sv_text_add(stack, sv_text_string(&brief->stack));
	}
	return !stack->failed || sv_fail_memory(error);
}

static const void *read_event(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	const struct sv_registry *registry = &cursor->run->registry;
	const size_t index = log_index(cursor, number);
	const struct sv_record_note note = sv_log_note(log_of(cursor), index);
	struct events *events = cursor->state;
	struct sv_event_row *row = &events->row;

	if (!read_record(cursor, index, error))
		return NULL;
	row->type = sv_record_type(&row->record);
	row->cpu = note.cpu == SV_NONE ? SV_UNKNOWN : registry->processors.items[note.cpu].id;
	row->task = note.task == SV_NONE ? SV_UNKNOWN : registry->tasks.items[note.task].id;
	row->index = SV_UNKNOWN;
	if (cursor->quick)
		return row;
	row->index = (int64_t)(events->file_indices ? events->file_indices[index] : index);
	row->fields = as_json(&events->fields, &row->record);
	return !events->fields.failed || sv_fail_memory(error) ? row : NULL;
}

static void release_events(void *state)
{
	struct events *events = state;

	sv_record_release(&events->row.record);
	sv_text_free(&events->row.brief.from);
	sv_text_free(&events->row.brief.to);
	sv_text_free(&events->row.brief.stack);
	sv_text_free(&events->fields);
	free(events->blocks.items);
	free(events->by_position);
	free(events->file_indices);
}

static bool check_selection(const struct sv_run *run, struct sv_error *error)
{
	return !run->selection->tasks.list.count || sv_run_schedules(run) ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "%s: its records name no tasks, so --task cannot choose among them; give --event, or --table spans",
		       run->name);
}

#define EVENT(...) SV_COLUMN(struct sv_event_row, __VA_ARGS__)

static const struct sv_column columns[] = {
	{ EVENT("index", ID, index), .slow = true },
	{ EVENT("time", INSTANT, record.time_ns), .index = SV_BY_TIME },
	{ EVENT("type", STRING, type), .index = SV_BY_TYPE },
	{ EVENT("cpu", ID, cpu), .amend = sv_optional, .index = SV_BY_CPU },
	{ EVENT("task", ID, task), .amend = sv_optional, .index = SV_BY_TASK },
	{ EVENT("fields", JSON, fields), .slow = true },
	{ 0 },
};

const struct sv_table sv_events_table = {
	.name = "events",
	.columns = columns,
	.needs = SV_KEEP_RECORDS,
	.selects = SV_SELECTS_TASKS | SV_SELECTS_CPUS | SV_SELECTS_TYPES,
	.state_size = sizeof(struct events),
	.open = open_events,
	.read = read_event,
	.identify = identify_event,
	.release = release_events,
	.check = check_selection,
};
