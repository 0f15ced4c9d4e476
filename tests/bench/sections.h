/* The benchmark's sections. Each takes the schedview binary, and prints its figures. */
#ifndef BENCH_SECTIONS_H
#define BENCH_SECTIONS_H

#include "tests/bench/workload.h"

/* What is particular to a format. */
void bench_schedsim(const char *program);
void bench_litmus(const char *program);
void bench_chrome(const char *program);
void bench_ctf(const char *program);
void bench_qemu(const char *program);
void bench_linux(const char *program);
void bench_perfetto(const char *program);
void bench_perfetto_file(const char *program, const char *path);
void bench_recordings(const char *program);
/* One perf.data, trace.dat or Perfetto trace of the user's. */
void bench_recording(const char *program, const char *path);

void bench_directions(const char *program);
void bench_follow(const char *program);
void bench_batch(const char *program);
void bench_query(const char *program);
void bench_link(const char *program);

/* What is measured alike for each format, at one size. */
void bench_scale(const char *program, const char *format, struct workload (*make)(int64_t bytes),
		 int64_t megabytes);

/* The baseline, for a process of its own: the whole file as one jansson document. */
#define JANSSON_OPTION "--jansson"

int load_with_jansson(const char *path);

#endif
