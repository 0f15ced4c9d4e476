/* `schedview -s` and the viewer on one large trace, against the cost of merely hashing it. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/bench/tour.h"

enum {
	BASE_MIB = 16,
	SMALL_BYTES = 300000,
	/* Above this, the viewer is measured once. */
	LARGE_MEGABYTES = 1000,
	TOURS = 2,
};

static double measure_summary(const char *program, const struct workload *workload)
{
	const char *const path = workload->path.text;
	struct command commands[] = {
		{ .label = "md5sum",
		  .arguments =
			  ARGUMENTS("find", path, "-type", "f", "-exec", "md5sum", "{}", "+") },
		{ .label = "schedview -s", .arguments = ARGUMENTS(program, "-s", path) },
		{ .label = "on one core",
		  .arguments = ARGUMENTS(program, "-s", path),
		  .one_core = true },
	};

	measure_commands(commands, SV_COUNT(commands));
	print_costs(commands, SV_COUNT(commands));
	printf("  -s takes %.2fx md5sum's time, and %.2fx on one core, in %d MiB and %.0f bytes a job\n",
	       commands[1].cost.wall_s / commands[0].cost.wall_s,
	       commands[2].cost.wall_s / commands[0].cost.wall_s, BASE_MIB,
	       (double)sv_max(0, (int64_t)((commands[1].cost.peak_mib - BASE_MIB) * (1 << 20))) /
		       (double)sv_max(1, workload->jobs));
	return commands[0].cost.wall_s;
}

static struct tour_times tour_of(const char *program, const struct workload *workload, int tours)
{
	struct tour_times times = { 0 };

	while (tours--)
		take_tour(ARGUMENTS(program, workload->deadlines, workload->path.text), &times);
	return times;
}

void bench_scale(const char *program, const char *format, struct workload (*make)(int64_t bytes),
		 int64_t megabytes)
{
	const struct workload small = make(SMALL_BYTES);
	const struct tour_times on_small = tour_of(program, &small, TOURS);

	remove_tree(small.path.text);

	const struct workload workload = make(megabytes * 1000000);

	printf("%s: %s MB, %s jobs or spans\n", format, sv_count(megabytes).text,
	       sv_count(workload.jobs).text);

	const double md5sum_s = measure_summary(program, &workload);

	const struct tour_times times =
		tour_of(program, &workload, megabytes <= LARGE_MEGABYTES ? TOURS : 1);

	printf("  the viewer's first frame takes %.0f ms, %.3fx; its load %.2f s, %.2fx, in %.0f MiB, %.2f of the file\n",
	       (double)times.first_frame_us / 1e3, (double)times.first_frame_us / 1e6 / md5sum_s,
	       (double)times.loaded_us / 1e6, (double)times.loaded_us / 1e6 / md5sum_s,
	       (double)times.peak_kib / 1024,
	       (double)times.peak_kib * 1024 / 1e6 / (double)megabytes);
	print_tour(&times, &on_small);
	remove_tree(workload.path.text);
}
