/* schedview-ctf decodes a CTF trace for libschedview, which starts it as child.h says.
 *
 * It is a program of its own for three reasons. libbabeltrace2 aborts or spins on damaged input; it
 * is not made for threads; and loading it and glib would slow the start of every other command. */
#include "formats/ctf/decoder/guard.h"
#include "formats/ctf/decoder/merge.h"
#include "formats/ctf/decoder/output.h"
#include "formats/ctf/decoder/scratch.h"

#include <stdio.h>
#include <stdlib.h>

/* A capture from a serial line may start in the middle of an event. */
static void find_zephyr_start(struct staging *staging)
{
	const struct staged_file *file = staging->streams.items;

	if (starts_well(staging))
		return;

	const int64_t start = sv_ctf_find_zephyr_switch(map_file(file), (size_t)file->size);

	if (start > 0)
		stage_range(file, start, file->size);
	if (start <= 0 || !starts_well(staging))
		fail(SV_ERROR_INPUT,
		     "%s does not fit the metadata beside it; copy subsys/tracing/ctf/tsdl/metadata from the Zephyr tree that the firmware was built from",
		     file->name);
	warn(SV_WARN_PARTIAL,
	     "%s does not start with whole events, so it is read from its first switch, at byte %lld",
	     file->name, (long long)start);
}

int main(int argc, char **argv)
{
	static struct staging staging;

	if (argc != 4 || strcmp(argv[1], PACKAGE_VERSION) != 0) {
		fputs("schedview-ctf is only for schedview " PACKAGE_VERSION " to run\n", stderr);
		return SV_CTF_USAGE_STATUS;
	}
	list_trace(&staging, argv[3]);
	start_guard(staging.bytes);
	stage_trace(&staging);
	if (staging.streams.count == 1 &&
	    staging.parts.list.items[staging.streams.items->part].stream_kind ==
		    SV_CTF_ZEPHYR_STREAM)
		find_zephyr_start(&staging);
	send_trace(&staging, strcmp(argv[2], SV_CTF_ALL_FIELDS) == 0);
	send_message(SV_CTF_END, SV_CTF_NO_CPU, 0);
	flush_output();
	leave(EXIT_SUCCESS);
}
