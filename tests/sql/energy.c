/* Energy that is computed from a platform's power model, against the simulator's own. */
#include "analysis/metrics/metrics.h"
#include "analysis/metrics/power.h"
#include "tests/support/script.h"
#include "tests/support/unit.h"

#include <math.h>

#define PLATFORM(domain, states)                                                                   \
	"{\"clock_domains\": [{\"id\": 0, \"frequencies_mhz\": [1000, 2000]" domain "}], "         \
	"\"power_domains\": [{\"id\": 5, \"c_states\": [" states "]}], "                           \
	"\"processors\": [{\"clock_domain\": 0, \"power_domain\": 5}]}"
#define MODEL ", \"power_model\": [1, 2, 3, 4]"
#define LEVEL(level, mw) "{\"level\": " #level ", \"power_mw\": " #mw "}"

static void assert_near(double found, double expected)
{
	if (!(fabs(found - expected) < 1e-9))
		FAIL("%.12f is not %.12f", found, expected);
}

struct sleep {
	int64_t total_ns, in_last_ns;
};

static bool add_sleep(const struct sv_power_interval *interval, void *context)
{
	struct sleep *sleep = context;

	sleep->in_last_ns = interval->asleep ? interval->stop_ns - interval->start_ns : 0;
	sleep->total_ns += sleep->in_last_ns;
	return true;
}

/* The simulator charges a sleep that has ended the power of level 0, which is 82 mW more here.
 * Processors 3 to 5 have no such sleep, so their energy is the recorded one as it stands. */
TEST(it_is_the_simulators_own_but_for_the_level_that_it_charges_for_sleep)
{
	struct sv_options *options =
		OPTIONS("platform", sample_path("biglittle.platform.json").text);
	struct sv_trace *trace = load_file(sample_path("biglittle.json").text, options);
	const struct sv_metrics *metrics = trace->run.metrics;
	double total_mj = 0;

	assert_equal(metrics->processors.count, 8);
	for (size_t i = 0; i < 8; i++) {
		const struct sv_processor_row *cpu = &metrics->processors.items[i];
		struct sleep sleep = { 0 };

		sv_walk_power(&trace->run, cpu->index, add_sleep, &sleep);

		const int64_t ended_ns = sleep.total_ns - sleep.in_last_ns;
		const double as_charged_mj = sv_computed_energy_mj(&trace->run, cpu->index) +
					     82 * (double)ended_ns / 1e9;

		assert_equal(ended_ns == 0, i >= 3 && i <= 5);
		assert_near(as_charged_mj, cpu->figures.energy_mj);
		total_mj += as_charged_mj;
	}
	assert_near(total_mj, 197.050123589075);
	sv_trace_free(trace);
	sv_options_free(options);
}

/* It is awake for a second at its first frequency and one at 1 GHz, and then sleeps for two. */
static double energy_of(const char *platform, const char *from, const char *to)
{
	struct sv_options *options =
		OPTIONS("platform", scratch_file("platform.json", platform).text, "time-unit", "ms",
			"from", from, "to", to);
	struct sv_trace *trace = load_text(
		SCRIPT(IDLE(0, 0), CLOCK(1000, 1000), SLEEP(2000, 0), END(4000)), options);
	const double energy_mj = sv_computed_energy_mj(&trace->run, 0);

	sv_trace_free(trace);
	sv_options_free(options);
	return energy_mj;
}

TEST(a_window_has_its_share_of_each_interval)
{
	const char *platform = PLATFORM(MODEL, LEVEL(0, 90) "," LEVEL(1, 0.5));

	assert_near(energy_of(platform, "0", "9"), 49 + 10 + 2 * 0.5);
	assert_near(energy_of(platform, "0.5", "2.5"), 49 / 2.0 + 10 + 0.5 / 2);
	assert_near(energy_of(PLATFORM(MODEL ", \"initial_frequency_mhz\": 1000", ""), "0", "9"),
		    20);
}

TEST(what_the_platform_does_not_tell_is_unknown)
{
	const char *two_levels = PLATFORM(MODEL, LEVEL(1, 2) "," LEVEL(2, 1));

	assert_true(isnan(energy_of(PLATFORM("", LEVEL(1, 2)), "0", "9")));
	assert_true(isnan(energy_of(two_levels, "0", "9")));
	assert_near(energy_of(two_levels, "0", "2"), 59);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			it_is_the_simulators_own_but_for_the_level_that_it_charges_for_sleep),
		cmocka_unit_test(a_window_has_its_share_of_each_interval),
		cmocka_unit_test(what_the_platform_does_not_tell_is_unknown),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
