#include "tests/bench/sections.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>

static const struct section {
	const char *name;
	void (*run)(const char *program);
} sections[] = {
	{ "summary", bench_summary }, { "batch", bench_batch }, { "litmus", bench_litmus },
	{ "chrome", bench_chrome },   { "qemu", bench_qemu },   { "linux", bench_linux },
	{ "viewer", bench_viewer },
};

static const struct section *section_named(const char *name)
{
	for (size_t i = 0; i < SV_COUNT(sections); i++)
		if (strcmp(sections[i].name, name) == 0)
			return &sections[i];
	return NULL;
}

static int usage(void)
{
	fprintf(stderr, "Usage: bench SCHEDVIEW [SECTION]...\nSections:");
	for (size_t i = 0; i < SV_COUNT(sections); i++)
		fprintf(stderr, " %s", sections[i].name);
	fprintf(stderr, "\n");
	return 64;
}

int main(int argc, char **argv)
{
	if (argc < 2)
		return usage();
	for (int i = 2; i < argc; i++)
		if (!section_named(argv[i]))
			return usage();
	setvbuf(stdout, NULL, _IOLBF, 0);
	for (int i = 2; i < argc; i++)
		section_named(argv[i])->run(argv[1]);
	for (size_t i = 0; argc == 2 && i < SV_COUNT(sections); i++)
		sections[i].run(argv[1]);
	return 0;
}
