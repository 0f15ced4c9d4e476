#include "formats/qemu/pairs.h"

#include "formats/pairs.h"

#include <stdlib.h>

enum {
	KVM_RUN = 0xae80,
};

#define PAIR(span, first, last, by) .name = span, .begin = first, .end = last, .key = by

static const struct sv_qemu_pair known[] = {
	{ PAIR("virtio_read", "virtio_blk_handle_read", "virtio_blk_req_complete", "req") },
	{ PAIR("virtio_write", "virtio_blk_handle_write", "virtio_blk_req_complete", "req") },
	{ PAIR("qcow2_write", "qcow2_writev_start_req", "qcow2_writev_done_req", "co") },
	/* A part that fails has no end. */
	{ PAIR("qcow2_part", "qcow2_writev_start_part", "qcow2_writev_done_part", "co"),
	  .cancel = "qcow2_writev_done_req" },
	{ PAIR("qcow2_cache", "qcow2_cache_get", "qcow2_cache_get_done", "co") },
	{ PAIR("pool_work", "thread_pool_submit_aio", "thread_pool_complete_aio", "req") },
	{ PAIR("pool_work", "thread_pool_submit", "thread_pool_complete", "req") },
	{ PAIR("co_mutex_wait", "qemu_co_mutex_lock_entry", "qemu_co_mutex_lock_return", "self") },
	{ PAIR("mutex_wait", "qemu_mutex_lock", "qemu_mutex_locked", "mutex") },
	{ PAIR("mutex_hold", "qemu_mutex_locked", "qemu_mutex_unlock", "mutex") },
	/* A run that a signal interrupts has no exit event. */
	{ PAIR("guest", "kvm_vcpu_ioctl", "kvm_run_exit", SV_QEMU_VCPU_ARGUMENT),
	  .condition = "type", .wanted = KVM_RUN, .may_not_end = true },
};

static const char *keep(struct sv_qemu_pairs *pairs, const char *bytes, size_t length)
{
	const uint32_t word = sv_names_add(&pairs->words, bytes, length);

	return word == SV_NONE ? NULL : sv_names_text(&pairs->words, word);
}

static const char *keep_joined(struct sv_qemu_pairs *pairs, const char *prefix, const char *name)
{
	char joined[2 * SV_QEMU_LONGEST_NAME];

	snprintf(joined, sizeof(joined), "%s%s", prefix, name);
	return keep(pairs, joined, strlen(joined));
}

static bool add_unless_replaced(struct sv_qemu_pairs *pairs, const struct sv_qemu_pair *pair)
{
	for (size_t i = 0; i < pairs->list.count && pairs->list.items[i].given; i++)
		if (strcmp(pairs->list.items[i].name, pair->name) == 0)
			return true;
	return SV_APPEND(pairs->list, *pair);
}

bool sv_qemu_pairs_add_command(struct sv_qemu_pairs *pairs, const char *event)
{
	static const char enter[] = "qmp_enter_";

	if (strncmp(event, enter, strlen(enter)) != 0)
		return true;

	const char *const command = event + strlen(enter);
	const struct sv_qemu_pair pair = { .name = keep_joined(pairs, "qmp_", command),
					   .begin = keep_joined(pairs, enter, command),
					   .end = keep_joined(pairs, "qmp_exit_", command),
					   .of_command = true };

	return pair.name && pair.begin && pair.end && add_unless_replaced(pairs, &pair);
}

static bool fail_unknown_key(const struct sv_qemu_pair *pair,
			     const struct sv_qemu_declaration *begin,
			     const struct sv_qemu_declaration *end, struct sv_error *error)
{
	struct sv_text shared = { 0 };

	for (size_t i = 0; i < begin->arguments.count; i++)
		if (sv_qemu_argument_named(end, begin->arguments.items[i].name) != SV_NONE)
			sv_text_format(&shared, "%s, ", begin->arguments.items[i].name);
	sv_error_set(error, SV_ERROR_ARGUMENT,
		     "--pair %s: '%s' is not an argument of both %s and %s; give %s%sno key",
		     pair->name, pair->key, begin->name, end->name, sv_text_string(&shared),
		     shared.bytes.count ? "or " : "");
	sv_text_free(&shared);
	return false;
}

static bool check_key(const struct sv_qemu_pair *pair,
		      const struct sv_qemu_declarations *declarations, struct sv_error *error)
{
	const struct sv_qemu_declaration *begin = sv_qemu_declared(declarations, pair->begin);
	const struct sv_qemu_declaration *end = sv_qemu_declared(declarations, pair->end);
	const uint32_t in_begin = sv_qemu_argument_named(begin, pair->key);
	const uint32_t in_end = sv_qemu_argument_named(end, pair->key);

	if (!declarations->path)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--pair %s: a key needs the events' declarations; give --trace-events FILE",
			pair->name);
	if (!begin || !end) {
		struct sv_nearest_events nearest = { .name = begin ? pair->end : pair->begin };

		for (size_t i = 0; i < declarations->list.count; i++)
			sv_consider_event(&nearest, declarations->list.items[i].name);
		return sv_fail_unknown_event(pair->name, declarations->path, &nearest, error);
	}
	if (in_begin == SV_NONE || in_end == SV_NONE)
		return fail_unknown_key(pair, begin, end, error);
	if ((begin->arguments.items[in_begin].kind == SV_QEMU_STRING) !=
	    (end->arguments.items[in_end].kind == SV_QEMU_STRING))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--pair %s: '%s' is a string in only one of the events; give a key of one kind",
			pair->name, pair->key);
	return true;
}

bool sv_qemu_pairs_make(struct sv_qemu_pairs *pairs, const struct sv_strings *texts,
			const struct sv_qemu_declarations *declarations, struct sv_error *error)
{
	if (texts->list.count > SV_PAIR_LIMIT)
		return sv_fail(error, SV_ERROR_ARGUMENT, "more pairs than the limit of %d",
			       SV_PAIR_LIMIT);
	for (size_t i = 0; i < texts->list.count; i++) {
		struct sv_pair_words words;

		if (!sv_parse_pair(texts->list.items[i], &pairs->words, &words, error))
			return false;

		const struct sv_qemu_pair pair = {
			PAIR(words.name, words.begin, words.end, words.key), .given = true
		};

		if (pair.key && !check_key(&pair, declarations, error))
			return false;
		if (!SV_APPEND(pairs->list, pair))
			return sv_fail_memory(error);
	}
	for (size_t i = 0; i < SV_COUNT(known); i++)
		if (!add_unless_replaced(pairs, &known[i]))
			return sv_fail_memory(error);
	return true;
}

static bool check_event(const struct sv_qemu_pair *pair, const char *event,
			const struct sv_qemu_log *log, struct sv_error *error)
{
	struct sv_nearest_events nearest = { .name = event };

	/* A log with no header names only the events that happened. */
	if (sv_names_find(&log->names, event, strlen(event)) != SV_NONE ||
	    (log->headerless && sv_qemu_declared(log->declarations, event)))
		return true;
	for (size_t i = SV_QEMU_DROPPED + 1; i < log->types.count; i++)
		sv_consider_event(&nearest, log->types.items[i].name);
	return sv_fail_unknown_event(pair->name, "the log", &nearest, error);
}

bool sv_qemu_pairs_check(const struct sv_qemu_pairs *pairs, const struct sv_qemu_log *log,
			 struct sv_error *error)
{
	for (size_t i = 0; i < pairs->list.count && pairs->list.items[i].given; i++) {
		const struct sv_qemu_pair *pair = &pairs->list.items[i];

		if (!check_event(pair, pair->begin, log, error) ||
		    !check_event(pair, pair->end, log, error))
			return false;
	}
	return true;
}

void sv_qemu_pairs_free(struct sv_qemu_pairs *pairs)
{
	free(pairs->list.items);
	sv_names_free(&pairs->words);
	*pairs = (struct sv_qemu_pairs){ 0 };
}
