/* Finds CTF traces on disk.
 *
 * A part is a folder with a `metadata` file and streams. A trace is a part, or a folder in which
 * LTTng has put several, such as the kernel's and the programs'. Where recordings of Zephyr share a
 * part, each stream is a trace. */
#ifndef SV_CTF_FOLDER_H
#define SV_CTF_FOLDER_H

#include "base/string_list.h"
#include "formats/ctf/signatures.h"

struct sv_ctf_part {
	char *folder;
	enum sv_ctf_file_kind metadata; /* in a session, a part's may be missing or damaged */
	enum sv_ctf_file_kind stream_kind;
	struct sv_strings streams; /* the files of the surest kind that it has */
	struct sv_strings others;  /* its other binary files, and its empty ones */
};

/* A zeroed list is empty. */
struct sv_ctf_parts {
	SV_ARRAY(struct sv_ctf_part) list;
};

/* As `find_traces` in struct sv_format. */
bool sv_ctf_find_traces(const char *path, bool deep, struct sv_strings *traces,
			struct sv_error *error);
/* Adds the parts of a trace that the function above has named. */
bool sv_ctf_list_parts(const char *trace, struct sv_ctf_parts *parts, struct sv_error *error);
void sv_ctf_parts_free(struct sv_ctf_parts *parts);

/* LTTng names a stream after its channel and its processor. */
bool sv_ctf_is_named_like_stream(const char *path);

#endif
