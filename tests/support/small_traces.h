/* For each format, a trace of a few dozen records that uses most of what its reader knows, with
 * options that give it deadlines to miss. They are written to the scratch folder. */
#ifndef TESTS_SMALL_TRACES_H
#define TESTS_SMALL_TRACES_H

#include "tests/support/exercise.h"

struct subject small_schedsim(void);
struct subject small_litmus(void); /* a folder of st-small-0.bin and st-small-1.bin */
struct subject small_chrome(void);
struct subject small_qemu(void); /* beside its trace-events-all */
struct subject small_linux(void);
struct subject small_btf(bool freertos);
/* Of version 6 if the compression is NULL; else of version 7, with a named buffer too. */
struct subject small_tracedat(const char *compression);
struct subject small_live(void); /* a recorder's stream, whose facts give the deadline */
/* A compressed file; or in pipe mode, plain. */
struct subject small_perf(bool pipe);
struct subject small_perfetto(void);

#endif
