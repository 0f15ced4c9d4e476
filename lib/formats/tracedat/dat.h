/* trace.dat, as text. libtracecmd crashes on some damaged files and loops on others, so a child
 * process runs it, and prints each record down a pipe as the kernel would. */
#ifndef SV_LINUX_DAT_H
#define SV_LINUX_DAT_H

#include "input/input.h"

#include <sys/types.h>

#define SV_LINUX_DAT_MAGIC "\x17\x08\x44tracing"

enum {
	SV_LINUX_DAT_SILENCE_S = 10
};

enum sv_linux_dat_end {
	SV_LINUX_DAT_CRASHED, /* or it has not ended yet */
	SV_LINUX_DAT_WHOLE,
	SV_LINUX_DAT_BAD_HEADERS,
	SV_LINUX_DAT_BAD_DATA,
	SV_LINUX_DAT_SILENT,
};

/* In memory that both processes share: a program may have no way to learn a child's status. */
struct sv_linux_dat_outcome {
	volatile enum sv_linux_dat_end end;
	volatile int instances; /* buffers other than the main one */
};

/* Zero it and set the file. */
struct sv_linux_dat {
	struct sv_input *file;
	struct sv_spool copy; /* of a file that the library could not seek in */
	struct sv_input text;
	pid_t child;
	struct sv_linux_dat_outcome *outcome;
};

/* Returns SV_STEP_END once `text` can be read. A failure is not yet located. */
enum sv_step sv_linux_dat_start(struct sv_linux_dat *dat, struct sv_error *error);
/* After the end of the text: what went wrong, or NULL. */
const char *sv_linux_dat_warning(const struct sv_linux_dat *dat);
void sv_linux_dat_close(struct sv_linux_dat *dat);

/* The child's whole life. */
_Noreturn void sv_linux_dat_print(int file, int out, struct sv_linux_dat_outcome *outcome);
/* For the child: whether all that is compressed in the main buffer can be decompressed. */
bool sv_linux_dat_chunks_sound(int file);

#endif
