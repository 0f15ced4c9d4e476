/* The benchmark's sections. Each takes the schedview binary, and prints its figures. */
#ifndef BENCH_SECTIONS_H
#define BENCH_SECTIONS_H

void bench_summary(const char *program);
void bench_linux(const char *program);
void bench_batch(const char *program);
void bench_chrome(const char *program);
void bench_qemu(const char *program);
void bench_litmus(const char *program);
void bench_viewer(const char *program);

#endif
