/* The library may abort, crash or spin on damaged input. This makes a message of each. */
#ifndef CTF_DECODER_GUARD_H
#define CTF_DECODER_GUARD_H

#include <stdint.h>

/* The library may take longer to open a trace of more bytes. */
void start_guard(int64_t trace_bytes);
/* Call it whenever the library has got somewhere. */
void note_progress(void);

#endif
