#include "record/page_file.h"

#include "base/portable.h"
#include "record/header.h"
#include "record/system_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	EPOCHS = 8,
	/* The header has this much room for facts and names before it displaces pages. */
	SPARE_BYTES = 64 << 10,
	PAGES_GIVEN_UP_AT_ONCE = 16,
};

static off_t offset_of(const struct sv_page_file *file, size_t position)
{
	return (off_t)position * (off_t)file->page_size;
}

static size_t pages_for(const struct sv_page_file *file, size_t bytes)
{
	return (bytes + file->page_size - 1) / file->page_size;
}

/* A short write is one that filled the disk, and the next says so. */
static bool write_at(const struct sv_page_file *file, size_t position, const char *bytes,
		     size_t length)
{
	for (size_t done = 0; done < length;) {
		const ssize_t count = SV_RETRY(pwrite(file->fd, bytes + done, length - done,
						      offset_of(file, position) + (off_t)done));

		if (count < 0)
			return false;
		done += (size_t)count;
	}
	return true;
}

static bool read_page(const struct sv_page_file *file, size_t position, char *page)
{
	errno = EIO;
	return pread(file->fd, page, file->page_size, offset_of(file, position)) ==
	       (ssize_t)file->page_size;
}

static bool reserve(const struct sv_page_file *file, size_t pages)
{
	while ((errno = posix_fallocate(file->fd, 0, offset_of(file, pages))) == EINTR)
		;
	/* Then the writes will tell. */
	return !errno || errno == EOPNOTSUPP;
}

bool sv_page_file_start(struct sv_page_file *file, int fd, const struct sv_description *description,
			size_t cpus, int64_t most_bytes)
{
	*file = (struct sv_page_file){ fd, description, cpus, description->kernel.layout.page_size,
				       .to_ns = INT64_MAX };
	file->first_slot = pages_for(file, description->bytes.bytes.count + SPARE_BYTES);
	file->most_pages = most_bytes ? (size_t)sv_clamp(most_bytes / (int64_t)file->page_size,
							 EPOCHS, INT32_MAX)
				      : SIZE_MAX;
	errno = ENOMEM;
	return SV_APPEND(file->epochs, (struct sv_epoch){ .from_ns = 0 }) &&
	       reserve(file, file->first_slot);
}

static void drop_epoch(struct sv_page_file *file)
{
	sv_text_free(&file->epochs.items[0].facts);
	free(file->epochs.items[0].names.items);
	SV_DROP_FIRST(file->epochs, 1);
}

/* The recording ends where the first page that has no room begins. A quiet processor's last page
 * may have begun long ago, so it takes the place of one that began later. */
static void replace_latest(struct sv_page_file *file, const char *page, struct sv_page_slot added)
{
	const size_t kept = file->pages - file->epochs.items[0].first_page;
	struct sv_page_slot *latest = &added;

	for (size_t back = 1; back <= file->cpus && back <= kept; back++) {
		struct sv_page_slot *slot =
			&file->slots.items[(file->pages - back) % file->most_pages];

		if (slot->first_ns > latest->first_ns)
			latest = slot;
	}
	file->to_ns = sv_min(file->to_ns, latest->first_ns);
	if (latest == &added || added.first_ns >= file->to_ns)
		return;
	*latest = added;
	if (!write_at(file, file->first_slot + (size_t)(latest - file->slots.items), page,
		      file->page_size))
		file->to_ns = added.first_ns;
}

bool sv_page_file_add(struct sv_page_file *file, const char *page, uint32_t cpu,
		      struct sv_range records)
{
	const size_t slot = file->pages % file->most_pages;

	if (!file->failure && file->pages - file->epochs.items[0].first_page == file->most_pages)
		drop_epoch(file);
	if (!file->failure && !SV_EXTEND(file->slots, slot + 1))
		file->failure = ENOMEM;
	if (!file->failure && !write_at(file, file->first_slot + slot, page, file->page_size))
		file->failure = errno;
	if (file->failure) {
		replace_latest(file, page, (struct sv_page_slot){ records.from_ns, cpu });
		return false;
	}
	file->slots.items[slot] = (struct sv_page_slot){ records.from_ns, cpu };
	if (++file->pages % (file->most_pages / EPOCHS))
		return false;
	if (!SV_APPEND(file->epochs, (struct sv_epoch){ records.to_ns, .first_page = file->pages }))
		file->failure = ENOMEM;
	return true;
}

void sv_page_file_add_facts(struct sv_page_file *file, int64_t time_ns,
			    const struct sv_fact_finder *finder)
{
	struct sv_epoch *epoch = &file->epochs.items[file->epochs.count - 1];

	for (const char *line = sv_text_string(&finder->facts); *line; line = sv_next_line(line))
		sv_text_format(&epoch->facts, "%" PRId64 " %.*s", time_ns,
			       (int)(sv_next_line(line) - line), line);
	for (size_t i = 0; i < finder->names.count; i++)
		epoch->facts.failed |= !SV_APPEND(epoch->names, finder->names.items[i]);
	if (epoch->facts.failed)
		file->failure = ENOMEM;
}

/* ---- Finishing ---- */

/* Where each processor's pages go. */
struct order {
	struct sv_text *header;
	size_t *starts; /* by processor, and then the end: in pages after the header */
	uint32_t
		*ranks; /* by slot: one more than its page's place there, or 0 if none is to move */
	char *pages;    /* room for two */
	size_t first_page; /* the position after the header */
};

static const struct sv_page_slot *kept_slot(const struct sv_page_file *file, size_t page)
{
	const struct sv_page_slot *slot = &file->slots.items[page % file->most_pages];

	return slot->first_ns < file->to_ns ? slot : NULL;
}

static void count_pages(const struct sv_page_file *file, size_t *starts)
{
	memset(starts, 0, (file->cpus + 1) * sizeof(*starts));
	for (size_t page = file->epochs.items[0].first_page; page < file->pages; page++)
		if (kept_slot(file, page))
			starts[kept_slot(file, page)->cpu + 1]++;
	for (size_t cpu = 0; cpu < file->cpus; cpu++)
		starts[cpu + 1] += starts[cpu];
}

/* Where the header has outgrown its room and the disk is full, the latest pages make way. */
static bool make_room(struct sv_page_file *file, struct order *order)
{
	for (;;) {
		count_pages(file, order->starts);
		if (!sv_put_header(order->header, file, order->starts)) {
			errno = ENOMEM;
			return false;
		}
		order->first_page = pages_for(file, order->header->bytes.count);
		if (reserve(file, order->first_page + order->starts[file->cpus]))
			return true;
		if (!order->starts[file->cpus])
			return false;
		file->failure = errno;
		for (size_t given = 0, most = PAGES_GIVEN_UP_AT_ONCE + order->first_page / 64;
		     given < most && file->pages > file->epochs.items[0].first_page; given++)
			file->to_ns = sv_min(
				file->to_ns,
				file->slots.items[--file->pages % file->most_pages].first_ns);
	}
}

static void rank_pages(const struct sv_page_file *file, struct order *order)
{
	for (size_t page = file->epochs.items[0].first_page; page < file->pages; page++)
		if (kept_slot(file, page))
			order->ranks[page % file->most_pages] =
				(uint32_t)++order->starts[kept_slot(file, page)->cpu];
	count_pages(file, order->starts);
}

/* Moves a slot's page to its place, the page that was there to its own, and so on. */
static bool move_chain(const struct sv_page_file *file, struct order *order, size_t slot)
{
	char *held = order->pages, *displaced = held + file->page_size;

	if (!read_page(file, file->first_slot + slot, held))
		return false;
	for (bool more = true; more;) {
		const size_t rank = order->ranks[slot] - 1, position = order->first_page + rank;
		const uint32_t cpu = file->slots.items[slot].cpu;
		char *const moved = held;

		/* All processors begin and end together, since one's events alone could show a
		 * miss that never was. */
		if (rank == order->starts[cpu] || rank + 1 == order->starts[cpu + 1])
			sv_ring_page_trim(moved, file->page_size, &file->description->kernel.layout,
					  (uint64_t)file->epochs.items[0].from_ns,
					  (uint64_t)file->to_ns);
		order->ranks[slot] = 0;
		slot = position - file->first_slot;
		more = position >= file->first_slot && slot < file->slots.count &&
		       order->ranks[slot];
		if ((more && !read_page(file, position, displaced)) ||
		    !write_at(file, position, moved, file->page_size))
			return false;
		held = displaced;
		displaced = moved;
	}
	return true;
}

static bool put_in_order(struct sv_page_file *file, struct order *order)
{
	if (!make_room(file, order))
		return false;
	rank_pages(file, order);
	for (size_t slot = 0; slot < file->slots.count; slot++)
		if (order->ranks[slot] && !move_chain(file, order, slot))
			return false;
	return write_at(file, 0, order->header->bytes.items, order->header->bytes.count) &&
	       ftruncate(file->fd,
			 offset_of(file, order->first_page + order->starts[file->cpus])) == 0;
}

bool sv_page_file_finish(struct sv_page_file *file)
{
	struct sv_text header = { 0 };
	struct order order = { &header, .starts = calloc(file->cpus + 1, sizeof(*order.starts)),
			       .ranks = calloc(file->slots.count + 1, sizeof(*order.ranks)),
			       .pages = calloc(2, file->page_size) };
	const bool ok = order.starts && order.ranks && order.pages && put_in_order(file, &order);
	const int failure = errno;

	sv_text_free(&header);
	free(order.starts);
	free(order.ranks);
	free(order.pages);
	errno = failure;
	return ok;
}

void sv_page_file_free(struct sv_page_file *file)
{
	while (file->epochs.count)
		drop_epoch(file);
	free(file->epochs.items);
	free(file->slots.items);
}
