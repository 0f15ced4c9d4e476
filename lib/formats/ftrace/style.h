/* What a trace's lines have shown of its writer. From that alone, most of them can be decoded out
 * of order and on any thread. */
#ifndef SV_FTRACE_STYLE_H
#define SV_FTRACE_STYLE_H

#include "formats/ftrace/head.h"
#include "formats/ftrace/types.h"
#include "input/chunks.h"

enum {
	/* A hole is a block of a disk, so only a longer line than this is searched for one. */
	SV_FTRACE_BLOCK_SIZE = 512,
	SV_FTRACE_TYPE_SLOT_BITS = 7,
};

struct sv_ftrace_usual_type {
	char written[3 * SV_VECTOR];
	uint32_t length; /* 0 in a free slot */
	uint32_t index;
	struct sv_ftrace_type type;
};

/* Zeroed, it knows nothing. */
struct sv_ftrace_style {
	struct sv_ftrace_layout layout;
	struct sv_ftrace_usual_type types[1 << SV_FTRACE_TYPE_SLOT_BITS]; /* a hash table */
	size_t type_count;
};

/* The chunk decoder's record. Its event lacks only `after_loss`. */
struct sv_ftrace_usual_line {
	struct sv_linux_event event;
	struct sv_substring text;
};

/* Notes that a line of that type was an event. Returns whether the style has learnt from it. */
bool sv_ftrace_learn_type(struct sv_ftrace_style *style, const struct sv_ftrace_types *types,
			  uint32_t index);

/* It refuses any line whose meaning depends on earlier ones, or bears on later ones. */
extern const struct sv_chunk_decoder sv_ftrace_chunk_decoder;

#endif
