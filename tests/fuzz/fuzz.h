/* One libFuzzer program with a target for each parser. FUZZ_TARGET names the one to run. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "tests/support/exercise.h"

struct attempt {
	const char *bytes; /* with a NUL after them */
	size_t length;
	struct random random; /* chooses the options, the report and the keys */
};

struct target {
	const char *name;
	void (*run)(struct attempt *attempt);
	void (*seed)(void);
	size_t record_size; /* that the input's bytes are aligned to; 0 for text */
};

/* NULL for a name that is none. */
const struct target *target_named(const char *name);

/* These write a target's first inputs into the current folder. */
void seed_schedsim(void);
void seed_litmus(void);
void seed_chrome(void);
void seed_qemu(void);
void seed_linux(void);
void seed_btf(void);
void seed_tracedat(void);
void seed_perf(void);
void seed_perfetto(void);
void seed_live(void);
void seed_ctf(void);
void seed_trace_events(void);
void seed_chains(void);
void seed_selectors(void);
void seed_settings(void);
void seed_queries(void);

/* Changes a whole record, line or number, and returns the new length; 0 if it found none. */
size_t mutate(char *bytes, size_t length, size_t capacity, size_t record_size,
	      struct random *random);

#endif
