/* Stands in for schedview-ctf, so that what follows its pipe is fuzzed without libbabeltrace2.
 * A script says what a trace might hold, in lines of words:
 *
 *   + NAME TRACER FIELD:KIND...   a type; a kind is one of i u x d l s c, in the order of wire.h
 *   TYPE NANOSECONDS CPU VALUE... an event, so long after the last
 *   ! COUNT CPU                   a loss
 *   ? COUNT CPU                   its end
 *
 * Whatever the script, the messages keep the promises of wire.h. */
#ifndef TESTS_FUZZ_CTF_WIRE_H
#define TESTS_FUZZ_CTF_WIRE_H

#include "tests/support/support.h"

/* Returns a folder that reads as the script says, until the next call. */
struct path stage_ctf_script(const char *script);

#endif
