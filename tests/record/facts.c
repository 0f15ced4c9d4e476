/* What the recorder finds out from /proc and /sys. No thread has an id as large as these. */
#include "base/clock.h"
#include "tests/record/machine.h"
#include "tests/support/unit.h"

#define TID 50000007
#define PROC "/proc/50000007"

static struct sv_fact_finder finder;

static const char *take_facts(void)
{
	static struct sv_text taken;

	sv_text_clear(&taken);
	sv_text_add(&taken, sv_text_string(&finder.facts));
	sv_text_clear(&finder.facts);
	return sv_text_string(&taken);
}

static const char *switch_to_thread(int64_t time_ns)
{
	sv_fact_finder_take(&finder, &(struct sv_linux_event){
					     time_ns, .kind = SV_LINUX_SWITCH,
					     .sched_switch.next = { { "ctl", 3 }, TID, 120 } });
	return take_facts();
}

static const char *poll_cgroups(void)
{
	sv_cgroups_poll(&finder.cgroups);
	sv_cgroups_state(&finder.cgroups, &finder.facts);
	return take_facts();
}

static int set_up(void **state)
{
	(void)state;
	machine_reset(&(struct dat){ 0 });
	machine_write(PROC "/status", "Name:\tctl\nTgid:\t5\nCpus_allowed_list:\t0,2-3\n");
	finder = (struct sv_fact_finder){ 0 };
	return 0;
}

static int tear_down(void **state)
{
	(void)state;
	sv_fact_finder_free(&finder);
	return 0;
}

static void start(void)
{
	sv_fact_finder_start(&finder, machine_root(), 1);
	take_facts();
}

TEST(the_machine_has_its_throttling_and_the_frequencies_that_events_follow)
{
	machine_write("/proc/sys/kernel/sched_rt_runtime_us", "-1\n");
	machine_write("/proc/sys/kernel/sched_rt_period_us", "1000000\n");
	machine_write("/sys/devices/system/cpu/cpu0/cpufreq/scaling_available_governors",
		      "performance powersave\n");
	machine_write("/sys/devices/system/cpu/cpu0/cpufreq/scaling_cur_freq", "2345678\n");
	machine_write("/sys/devices/system/cpu/cpu1/cpufreq/scaling_available_governors",
		      "performance schedutil \n");
	machine_write("/sys/devices/system/cpu/cpu1/cpufreq/scaling_cur_freq", "600000\n");
	machine_write("/sys/devices/system/cpu/cpu1/cpufreq/cpuinfo_max_freq", "1500000\n");
	sv_fact_finder_start(&finder, machine_root(), 3);
	assert_string_equal(take_facts(), "throttling rt_runtime_us=-1 rt_period_us=1000000\n"
					  "frequency cpu=1 khz=600000 top_khz=1500000\n");
	sv_fact_finder_take(&finder, &(struct sv_linux_event){ .kind = SV_LINUX_CPU_FREQUENCY,
							       .power = { 1, 900000 } });
	sv_fact_finder_restate(&finder);
	assert_contains(take_facts(), "frequency cpu=1 khz=900000 ");
}

TEST(a_thread_is_stated_once_and_again_when_it_has_changed)
{
	const int64_t minute_ns = 60000000000;

	start();
	assert_string_equal(switch_to_thread(1), "thread tid=50000007 process=5 cpus=0,2-3\n");
	assert_string_equal(switch_to_thread(sv_now_ns() + minute_ns), "");
	machine_write(PROC "/status", "Tgid:\t5\nCpus_allowed_list:\t1\n");
	assert_string_equal(switch_to_thread(2), "");
	sv_fact_finder_take(&finder,
			    &(struct sv_linux_event){ sv_now_ns() + minute_ns, .tid = TID });
	finder.own_processes[1] = 5;
	assert_string_equal(switch_to_thread(3),
			    "thread tid=50000007 process=5 recorder=1 cpus=1\n");
	assert_equal(finder.names.count, 1);
}

TEST(a_cgroup_has_its_ancestors_tightest_quota_and_all_their_throttling)
{
	machine_write(PROC "/cgroup", "0::/app/inner\n");
	machine_write("/sys/fs/cgroup/app/cpu.max", "40000 100000\n");
	machine_write("/sys/fs/cgroup/app/cpu.stat", "nr_throttled 1\nthrottled_usec 500\n");
	machine_write("/sys/fs/cgroup/app/inner/cpu.max", "9000 10000\n");
	machine_write("/sys/fs/cgroup/app/inner/cpu.stat", "throttled_usec 0\n");
	start();
	assert_contains(switch_to_thread(1), " quota_us=40000 quota_period_us=100000\n");
	assert_contains(poll_cgroups(), " throttled_us=0\n");
	assert_string_equal(poll_cgroups(), "");
	machine_write("/sys/fs/cgroup/app/cpu.stat", "throttled_usec 2500\n");
	machine_write("/sys/fs/cgroup/app/inner/cpu.stat", "throttled_usec 7\n");
	assert_contains(poll_cgroups(), " throttled_us=2007\n");
	assert_contains(poll_cgroups(), " throttled_us=0\n");
}

TEST(version_1_holds_where_it_has_the_processor)
{
	machine_write(PROC "/cgroup", "3:cpuset:/set\n2:cpuacct,cpu:/app\n0::/unified\n");
	machine_write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
	machine_write("/sys/fs/cgroup/cpu/app/cpu.cfs_quota_us", "20000\n");
	machine_write("/sys/fs/cgroup/cpu/app/cpu.cfs_period_us", "50000\n");
	machine_write("/sys/fs/cgroup/cpu/app/cpu.stat", "throttled_time 1000\n");
	start();
	assert_contains(switch_to_thread(1), " quota_us=20000 quota_period_us=50000\n");
	machine_write("/sys/fs/cgroup/cpu/app/cpu.stat", "throttled_time 31000\n");
	assert_contains(poll_cgroups(), " throttled_us=30\n");
}

/* Not to know of a quota is not to know that there is none. */
TEST(a_cgroup_that_cannot_be_found_is_not_stated)
{
	machine_write(PROC "/cgroup", "0::/app\n");
	start();
	assert_null(strstr(switch_to_thread(1), "cgroup"));
	machine_write("/sys/fs/cgroup/app/cpu.max", "max 100000\n");
	sv_fact_finder_restate(&finder);

	const char *const facts = switch_to_thread(2);

	assert_contains(facts, " cgroup=");
	assert_null(strstr(facts, "quota"));
}

TEST_GROUP()
{
#define WITH_MACHINE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
	const struct CMUnitTest tests[] = {
		WITH_MACHINE(the_machine_has_its_throttling_and_the_frequencies_that_events_follow),
		WITH_MACHINE(a_thread_is_stated_once_and_again_when_it_has_changed),
		WITH_MACHINE(a_cgroup_has_its_ancestors_tightest_quota_and_all_their_throttling),
		WITH_MACHINE(version_1_holds_where_it_has_the_processor),
		WITH_MACHINE(a_cgroup_that_cannot_be_found_is_not_stated),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
