/* The library reads every file of a folder as a stream, and refuses all if one is damaged. So it is
 * given temporary folders, with a link to each whole stream and a copy of what is whole of another.
 */
#ifndef CTF_DECODER_STAGING_H
#define CTF_DECODER_STAGING_H

#include "formats/ctf/folder.h"

struct staged_file {
	const char *source, *path;
	const char *name; /* for messages: its path from the trace's folder */
	size_t part;
	int64_t size; /* of the source */
	const char
		*problem; /* "cut short" or "damaged" if events are missing from its end; or NULL */
	int64_t whole_size; /* with a problem */
};

struct staging {
	struct sv_ctf_parts parts;
	SV_ARRAY(const char *) folders; /* by part */
	SV_ARRAY(struct staged_file) streams;
	int64_t bytes;
};

/* Lists the trace's files, and checks what can be checked without the library. */
void list_trace(struct staging *staging, const char *trace);
void stage_trace(struct staging *staging);
/* Gives the library only that range of a file's bytes; if it is empty, no file. */
void stage_range(const struct staged_file *file, int64_t from, int64_t to);
/* All its bytes, until the program ends. */
const char *map_file(const struct staged_file *file);

#endif
