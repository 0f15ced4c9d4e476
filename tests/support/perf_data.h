/* Writes a perf.data as `perf record -a` would on any machine. Tracepoints are added with
 * dat_event() on its `dat`, whose layout gives the byte order, and records go in the order given.
 */
#ifndef TESTS_PERF_DATA_H
#define TESTS_PERF_DATA_H

#include "tests/support/trace_dat.h"

struct perf_layout {
	bool big_endian, narrow; /* a narrow machine's longs have 32 bits */
	bool pipe;
	int compressed; /* the type of the records that hold the others, or 0 */
	bool chains;    /* each sample has a group's values, and the frames 0xffff1000 and 0x4000 */
	bool twice;     /* each tracepoint is asked for twice */
	bool overwritten; /* as by --overwrite */
	bool killed;
	bool per_thread; /* as without -a */
};

struct perf_data {
	struct dat dat; /* its `file` is the result */
	struct perf_layout layout;
	struct sv_text records, round; /* those of the rounds that have ended, and of the next */
	struct ZSTD_CCtx_s *zstd;
	size_t data_start, data_end; /* once it is finished */
};

struct perf_data perf_begin(struct perf_layout layout);
/* These are of the dat's processor and thread. */
void perf_sample(struct perf_data *perf, uint64_t time);
void perf_lost(struct perf_data *perf, uint64_t time, uint64_t count);
void perf_comm(struct perf_data *perf, uint64_t time, const char *name);
void perf_fork(struct perf_data *perf, uint64_t time, uint32_t child);
void perf_exit(struct perf_data *perf, uint64_t time);
/* Any other record, which starts with that word. */
void perf_record(struct perf_data *perf, uint32_t type, uint64_t word);
void perf_end_round(struct perf_data *perf);

/* Ends the round, and frees all but the dat. */
void perf_finish(struct perf_data *perf);

#endif
