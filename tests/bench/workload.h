/* A generated trace of each format, in the order in which its producers write it. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "tests/support/support.h"

struct workload {
	struct path path; /* a scratch file, or a folder of nothing else; its user removes it */
	int64_t jobs;     /* or spans */
	const char *deadlines; /* the option that gives the viewer some */
};

/* Each writes about that many bytes, in bounded memory. */
struct workload make_schedsim(int64_t bytes);
struct workload make_litmus(int64_t bytes);
struct workload make_chrome(int64_t bytes);
struct workload make_ctf(int64_t bytes);
struct workload make_qemu(int64_t bytes);
struct workload make_linux(int64_t bytes);
struct workload make_btf(int64_t bytes);

#endif
