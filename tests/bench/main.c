#include "tests/bench/sections.h"

#include "base/decimal.h"

#include <stdio.h>
#include <string.h>

enum {
	MOST_SIZES = 8
};

static const struct section {
	const char *name;
	void (*run)(const char *program);
	struct workload (*make)(int64_t bytes);
} sections[] = {
	{ "schedsim", bench_schedsim, make_schedsim },
	{ "litmus", bench_litmus, make_litmus },
	{ "chrome", bench_chrome, make_chrome },
	{ "qemu", bench_qemu, make_qemu },
	{ "linux", bench_linux, make_linux },
	{ "btf", NULL, make_btf },
	{ "recordings", bench_recordings, NULL },
	{ "perfetto", bench_perfetto, NULL },
	{ "ctf", bench_ctf, make_ctf },
	{ "directions", bench_directions, NULL },
	{ "follow", bench_follow, NULL },
	{ "batch", bench_batch, NULL },
	{ "query", bench_query, NULL },
	{ "link", bench_link, NULL },
};

struct plan {
	unsigned sections; /* a bit for each, or 0 for all */
	size_t sizes;
	int64_t megabytes[MOST_SIZES];
};

static bool take_argument(struct plan *plan, const char *argument)
{
	for (size_t i = 0; i < SV_COUNT(sections); i++) {
		if (strcmp(sections[i].name, argument) == 0) {
			plan->sections |= 1U << i;
			return true;
		}
	}
	return plan->sizes < MOST_SIZES &&
	       sv_decimal_to_integer(argument, strlen(argument), &plan->megabytes[plan->sizes]) &&
	       plan->megabytes[plan->sizes++] > 0;
}

static int usage(void)
{
	fprintf(stderr,
		"Usage: bench SCHEDVIEW [SECTION]... [MEGABYTES]...\n       bench SCHEDVIEW PATH/TO/RECORDING\nSections:");
	for (size_t i = 0; i < SV_COUNT(sections); i++)
		fprintf(stderr, " %s", sections[i].name);
	fprintf(stderr,
		"\nThe sizes are 30, 300 and 3000 unless given; with sizes, a format is only measured at them.\n");
	return 64;
}

int main(int argc, char **argv)
{
	static const struct plan usual = { 0, 3, { 30, 300, 3000 } };
	struct plan plan = { 0 };

	if (argc == 3 && strcmp(argv[1], JANSSON_OPTION) == 0)
		return load_with_jansson(argv[2]);
	if (argc < 2)
		return usage();
	if (argc == 3 && strchr(argv[2], '/')) {
		bench_recording(argv[1], argv[2]);
		return 0;
	}
	for (int i = 2; i < argc; i++)
		if (!take_argument(&plan, argv[i]))
			return usage();
	setvbuf(stdout, NULL, _IOLBF, 0);
	for (size_t i = 0; i < SV_COUNT(sections); i++) {
		const struct section *section = &sections[i];
		const struct plan *sizes = plan.sizes ? &plan : &usual;

		if (plan.sections && !(plan.sections >> i & 1))
			continue;
		for (size_t size = 0; section->make && size < sizes->sizes; size++)
			bench_scale(argv[1], section->name, section->make, sizes->megabytes[size]);
		if (section->run && (!section->make || !plan.sizes))
			section->run(argv[1]);
	}
	return 0;
}
