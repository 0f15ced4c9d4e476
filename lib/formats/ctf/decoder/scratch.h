/* The program's temporary files, which go with it however it ends. */
#ifndef CTF_DECODER_SCRATCH_H
#define CTF_DECODER_SCRATCH_H

#include <stdbool.h>
#include <stddef.h>

/* Makes the temporary folder, with room for that many names in it. False, with errno set, if it
 * cannot. */
bool open_scratch(size_t most_names);
/* A path in that folder, for the caller to make a file or a folder at. NULL when memory runs out.
 */
const char *scratch_path(const char *name);
/* Removes them all, and exits. A signal handler may call it. */
_Noreturn void leave(int status);

#endif
