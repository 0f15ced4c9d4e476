/* Keeps ring-buffer pages in a file as they come, and at the end puts them in order within that
 * same file. So a recording never needs room for a second copy, and survives a full disk.
 *
 * With a limit, the file is a ring of epochs, of which the oldest is dropped whole. Each epoch
 * states its own facts. */
#ifndef SV_RECORD_PAGE_FILE_H
#define SV_RECORD_PAGE_FILE_H

#include "model/sink.h"
#include "record/description.h"
#include "record/facts.h"

struct sv_page_slot {
	int64_t first_ns;
	uint32_t cpu;
};

struct sv_epoch {
	int64_t from_ns;
	size_t first_page;    /* counted from the start of the recording */
	struct sv_text facts; /* each line after its time */
	SV_ARRAY(struct sv_thread_name) names;
};

struct sv_page_file {
	int fd; /* borrowed, like the description */
	const struct sv_description *description;
	size_t cpus, page_size;
	size_t first_slot; /* in pages from the start of the file */
	size_t most_pages, pages;
	SV_ARRAY(struct sv_page_slot) slots; /* a page's is its number modulo `most_pages` */
	SV_ARRAY(struct sv_epoch) epochs;
	int64_t to_ns; /* records from here on could not all be kept */
	int failure;   /* the errno that stopped it from growing, or 0 */
};

/* The limit is on the pages, and 0 is none. These two fail with errno. */
bool sv_page_file_start(struct sv_page_file *file, int fd, const struct sv_description *description,
			size_t cpus, int64_t most_bytes);
/* Makes the file a trace.dat. After a `failure` that ends sooner, but is whole. */
bool sv_page_file_finish(struct sv_page_file *file);
void sv_page_file_free(struct sv_page_file *file);

/* Pages come in the order of their last records. Returns whether a new epoch begins after it. */
bool sv_page_file_add(struct sv_page_file *file, const char *page, uint32_t cpu,
		      struct sv_range records);
void sv_page_file_add_facts(struct sv_page_file *file, int64_t time_ns,
			    const struct sv_fact_finder *finder);

static inline bool sv_page_file_has_dropped(const struct sv_page_file *file)
{
	return file->epochs.count && file->epochs.items[0].first_page;
}

#endif
