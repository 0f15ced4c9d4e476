/* Recognises Trace Event JSON, and which container it is in, from the first bytes of an input. */
#ifndef SV_CHROME_PROBE_H
#define SV_CHROME_PROBE_H

#include "formats/format.h"

enum sv_chrome_container {
	SV_CHROME_ARRAY,
	SV_CHROME_OBJECT, /* with the array under "traceEvents" */
	SV_CHROME_LINES,  /* events with nothing around them */
	SV_CHROME_UNDECIDED,
	SV_CHROME_NO_MEMORY,
};

enum sv_match sv_chrome_probe(const struct sv_window *head, bool enough, struct sv_error *error);
/* For a window that starts with '[' or '{'. With `enough`, it must decide. */
enum sv_chrome_container sv_chrome_container_of(const struct sv_window *head, bool enough);

#endif
