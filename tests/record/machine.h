/* A machine to record that is only files: a folder stands for its root. No test here makes a
 * tracing instance; tests/guest does. */
#ifndef TESTS_RECORD_MACHINE_H
#define TESTS_RECORD_MACHINE_H

#include "record/recorder.h"
#include "tests/support/trace_dat.h"

const char *machine_root(void);
/* Makes the file and its folders. */
void machine_write(const char *path, const char *format, ...) SV_PRINTF(2, 3);
/* Starts afresh, with a tracefs that has the events which the trace uses. */
void machine_reset(const struct dat *dat);
bool machine_describe(struct sv_description *description, const char *glob, struct sv_error *error);

/* Records the pages of a finished trace to the scratch files run.dat and run.live, and returns the
 * errno at which the first stopped growing, or 0. The limits are 0 for none. */
int machine_record(const struct dat *dat, int64_t keep_bytes, int64_t disk_bytes);

#endif
