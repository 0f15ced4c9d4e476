/* What the tests of Perfetto traces share. Their trace is the scratch file "t". */
#ifndef TESTS_PERFETTO_SAVED_H
#define TESTS_PERFETTO_SAVED_H

#include "tests/support/perfetto.h"
#include "tests/support/shell.h"

/* Frees the file. */
static inline void save(struct sv_text file)
{
	scratch_bytes("t", file.bytes.items, file.bytes.count);
	sv_text_free(&file);
}

static inline void save_packets(const char *packets)
{
	struct sv_text file = { 0 };

	protobuf(&file, "%s", packets);
	save(file);
}

/* Some columns of a table, numbered as for cut, with a space after each row. */
static inline const char *columns(const char *options, const char *numbers)
{
	return output_of("schedview --format csv %s t | sed 1d | cut -d, -f%s | tr '\\n' ' '",
			 options, numbers);
}

#endif
