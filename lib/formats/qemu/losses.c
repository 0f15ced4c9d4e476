#include "formats/qemu/losses.h"

enum {
	BUFFER = 256 << 10,
	/* In the buffer, a record lacks the word that opens it in the log. */
	RECORD_HEAD = 24,
	/* The longest record is refused this far from the end, while shorter ones still fit. */
	NEARLY_FULL = RECORD_HEAD + 10 * (4 + 512),
};

static int64_t most_in_log(int64_t buffered)
{
	return buffered * (RECORD_HEAD + 8) / RECORD_HEAD;
}

bool sv_qemu_losses_add(struct sv_qemu_losses *losses, int64_t first, int64_t last)
{
	while (losses->ranges.count && losses->ranges.items[losses->ranges.count - 1].last >= first)
		first = sv_min(first, losses->ranges.items[--losses->ranges.count].first);
	return SV_APPEND(losses->ranges, (struct sv_qemu_loss_range){ first, last });
}

int64_t sv_qemu_losses_reach(const struct sv_qemu_losses *losses, int64_t position)
{
	return (losses->pending ? losses->report_position : position) - most_in_log(BUFFER);
}

bool sv_qemu_losses_advance(struct sv_qemu_losses *losses, struct sv_qemu_progress now,
			    int64_t *safe_ns)
{
	/* Nothing is dropped before the buffer has first filled. */
	const int64_t safe = sv_max(sv_qemu_losses_reach(losses, now.position),
				    losses->pending ? 0 : BUFFER - NEARLY_FULL);

	losses->progress.count = SV_COUNT_BELOW(losses->progress, position, now.position);
	if (!SV_APPEND(losses->progress, now))
		return false;

	const size_t passed = SV_COUNT_UP_TO(losses->progress, position, safe);

	*safe_ns = passed ? losses->progress.items[passed - 1].latest_ns : INT64_MIN;
	SV_DROP_FIRST(losses->progress, passed ? passed - 1 : 0);
	return true;
}

void sv_qemu_losses_forget(struct sv_qemu_losses *losses, int64_t position)
{
	const size_t begun = SV_COUNT_UP_TO(losses->ranges, first, position);

	SV_DROP_FIRST(losses->ranges, begun ? begun - 1 : 0);
}

static bool settle(struct sv_qemu_losses *losses, int64_t position)
{
	const int64_t excess = losses->older_bytes - (BUFFER - NEARLY_FULL);
	const int64_t reach = sv_qemu_losses_reach(losses, position);

	losses->pending = false;
	return sv_qemu_losses_add(
		losses, excess >= 0 ? sv_max(reach, position - most_in_log(excess)) : reach,
		position);
}

bool sv_qemu_losses_report(struct sv_qemu_losses *losses, int64_t position, int64_t time_ns)
{
	/* With nothing written between them, two reports are of one loss. */
	if (losses->pending && losses->older_bytes && !settle(losses, position))
		return false;
	losses->pending = true;
	losses->report_position = position;
	losses->report_ns = time_ns;
	losses->older_bytes = 0;
	return true;
}

bool sv_qemu_losses_follow(struct sv_qemu_losses *losses, int64_t position, int64_t time_ns,
			   size_t payload_size)
{
	if (time_ns > losses->report_ns)
		return settle(losses, position);
	losses->older_bytes += RECORD_HEAD + (int64_t)payload_size;
	return true;
}

bool sv_qemu_losses_between(const struct sv_qemu_losses *losses, int64_t from, int64_t to)
{
	const size_t begun = SV_COUNT_UP_TO(losses->ranges, first, to);

	return begun && losses->ranges.items[begun - 1].last > from;
}
