/* First inputs, from the samples and the tests' generators. Small ones fuzz fastest. */
#include "tests/fuzz/fuzz.h"

#include "tests/support/perf_data.h"
#include "tests/support/perfetto.h"
#include "tests/support/qemu_log.h"
#include "tests/support/recording.h"
#include "tests/support/simulator.h"
#include "tests/support/small_traces.h"
#include "tests/support/trace_dat.h"
#include "tests/support/trace_events.h"

#include <stdlib.h>
#include <zlib.h>

enum {
	SEED_SIZE = 3072,
	LONGEST_INPUT = 4096, /* as tests/fuzz/run has it */
};

static void add_bytes(const char *bytes, size_t length)
{
	static int count;
	char name[32];

	snprintf(name, sizeof(name), "seed-%d", ++count);

	FILE *file = fopen(name, "w");

	REQUIRE(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

static void add_texts(const char *const *texts)
{
	for (; *texts; texts++)
		add_bytes(*texts, strlen(*texts));
}

#define ADD_TEXTS(...) add_texts((const char *const[]){ __VA_ARGS__, NULL })

/* Uncompressed, from that offset. */
static void add_part(struct path path, long offset)
{
	gzFile file = gzopen(path.text, "r");
	char bytes[SEED_SIZE];

	REQUIRE(file && gzseek(file, offset, SEEK_SET) == offset);

	const int length = gzread(file, bytes, sizeof(bytes));

	REQUIRE(length > 0 && gzclose(file) == Z_OK);
	add_bytes(bytes, (size_t)length);
}

static void add_file(struct path path)
{
	add_part(path, 0);
}

void seed_schedsim(void)
{
	add_file(small_schedsim().path);
	add_file(sample_path("biglittle.json"));
	add_file(sample_path("legacy.json.gz"));
	for (uint32_t seed = 0; seed < 4; seed++) {
		char *text = simulate_text(
			&(struct simulation){ seed, 1 + seed / 2, 2, .load = 1.3, .overruns = 0.5,
					      .drop_late = seed % 2, .bytes = SEED_SIZE },
			NULL);

		ADD_TEXTS(text);
		free(text);
	}
	ADD_TEXTS(quoted("{'time':0,'type':'job_arrival','task_id':1,'deadline':'1.0'}\n"
			 "{'time':0,'type':'processor_active','proc':0,'duration':1}\n"
			 "{'time':1,'type':'core_state_change','cpu':0,'cstate':1}\n"
			 "{'time':2,'type':'job_completion','task_id':1,'x':NaN}\n"
			 "{'time':3,'type':'sim_stopped'}\n"));
}

static void add_joined(struct recording *recording)
{
	struct sv_text *first = &recording->files[0];

	for (size_t i = 1; i < recording->file_count; i++)
		sv_text_add_bytes(first, sv_text_string(&recording->files[i]),
				  recording->files[i].bytes.count);
	add_bytes(first->bytes.items, first->bytes.count);
	recording_free(recording);
}

void seed_litmus(void)
{
	small_litmus();
	add_joined(&(struct recording){ { read_file(scratch_path("small/st-small-0.bin").text),
					  read_file(scratch_path("small/st-small-1.bin").text) },
					.file_count = 2 });
	add_joined(&(struct recording){ { read_file(sample_path("litmus/pfp/st-pfp-0.bin").text),
					  read_file(sample_path("litmus/pfp/st-pfp-1.bin").text) },
					.file_count = 2 });
	for (uint64_t seed = 0; seed < 4; seed++) {
		struct recording recording = { .big_endian = seed == 3 };

		recording_simulate(
			&recording,
			&(struct gedf_plan){ seed, 2, 3, 0.9, 0.3, 0.1, 0.2, seed % 2, 40 }, NULL);
		add_joined(&recording);
	}
}

void seed_chrome(void)
{
	add_file(small_chrome().path);
	add_file(sample_path("chrome/control-loop.json"));
	add_file(sample_path("chrome/compile.json.gz"));
	for (uint64_t seed = 0; seed < 4; seed++)
		ADD_TEXTS(random_events(&(struct random){ seed }, 16));
	ADD_TEXTS(quoted(
		"{'traceEvents':[{'ph':'X','name':'a','pid':5,'tid':5,'ts':1000001,'dur':3}],\n"
		"'systemTraceEvents':'# tracer: nop\\n"
		"<idle>-0 [000] d..2 1.000000: sched_switch: prev_comm=swapper prev_pid=0"
		" prev_prio=120 prev_state=R ==> next_comm=a next_pid=5 next_prio=9\\n"
		"a-5 [000] .... 1.000002: tracing_mark_write: B|5|b\\n'}"));
}

void seed_qemu(void)
{
	add_file(small_qemu().path);
	add_file(sample_path("qemu/trace-writes.gz"));
	for (int form = 0; form < 3; form++) {
		struct qemu_log log = { .swapped = form == 1 };

		if (form < 2)
			qemu_start(&log);
		qemu_event(&log, Q_SUBMIT, 5, "iii", 1, 2, 3);
		qemu_dropped(&log, 6, 2);
		qemu_event(&log, Q_COMPLETE, 9, "iiii", 1, 2, 3, -1);
		add_file(qemu_save(&log, "seed"));
	}
}

void seed_linux(void)
{
	add_file(small_linux().path);
	add_file(sample_path("linux/inversion.txt.gz"));
	add_part(sample_path("linux/inversion.txt.gz"), 300000);
	ADD_TEXTS(
		"version = 6\ncpus=2\n"
		" a-5 [000] 1.000000000: sched_wakeup: b:6 [9] success=1 CPU:001\n"
		" <idle>-0 1d..2. 1.000001000: sched_switch: swapper/1:0 [120] R ==> b:6 [9]\n"
		" b-6 [001] 1.000002000: print: tracing_mark_write: S|6|io|1\n"
		"CPU:1 [2 EVENTS DROPPED]\n"
		" b-6 (    6) [001] ..s. 1.000003: softirq_entry: vec=1 [action=TIMER]\n"
		" b-6 [001] .... 1.000004: sys_sched_yield()\n",
		" a 5/5 [000] 1.000000: sched:sched_waking: comm=b pid=6 prio=9 target_cpu=000\n"
		" a 5 [000] 1.000001: sched:sched_switch: a:5 [120] S ==> b:6 [9]\n"
		" b 6 [000] 1.000002: syscalls:sys_enter_clock_nanosleep: flags: 0x1\n"
		" b 6 [000] 1.000003: PERF_RECORD_LOST lost 4\n",
		"$ cat trace\n# tracer: nop\n# latency: 0 us, #3/4, CPU#0 | (#P:2)\n"
		" a-5 0d.h1. 10us+: #1 context irq timer_latency 900 ns\n"
		" a-5 0d.h1. 12us : sched_waking: comm=b pid=0x6 (6) prio=0x9 (9) target_cpu=0x1 (1)\n"
		" a-5 0...1. 20us!: 0: G|5|t|a|1\nsecond line\n"
		" a-5\t0...1. 30us : hrtimer_start: hrtimer=1 function=f expires=2 softexpires=1",
		"rt:                a-5 [000]-0x9 1.000000: sched_switch: [FAILED TO PARSE] prev_comm=a "
		"prev_pid=5 prev_prio=120 prev_state=0x40 next_comm=b next_pid=6 next_prio=9\n"
		"rt: CPU:0 [5 EVENTS DROPPED]\n"
		" :-1 5/-1 [000] 1.000001: 2500 cycles:ppp: ffff f ([kernel])\n"
		" b-6 [000] 1.000002: task_rename: oldcomm=a newcomm=b oom_score_adj=0\n",
		"<!DOCTYPE html>\n<script class=\"trace-data\" type=\"application/text\">\n"
		"# tracer: nop\n##### CPU 1 buffer started ####\n"
		" a-5 [001] d.h. 1.000000: hrtimer_expire_entry: hrtimer=1 function=f now=1\n"
		"</script>\n");
}

void seed_btf(void)
{
	add_file(small_btf(false).path);
	add_file(small_btf(true).path);
	add_file(sample_path("btf/engine.btf"));
}

static void add_time_options(struct dat *dat)
{
	static const char facts[] =
		"schedview facts 1\n1 frequency cpu=0 khz=6 top_khz=9\n1 thread tid=7 runtime_ns=9 deadline_ns=99 period_ns=999 cpus=0 cgroup=2\n2000 thread tid=7\n";
	static const uint64_t shifts[] = { 0, 900, 5, 9, 1, 1, 0, 0 };
	struct sv_text option = { 0 };

	dat_option(dat, 1, "0x10", sizeof("0x10"));
	dat_option(dat, 2, "\ndropped events: 2\n", strlen("\ndropped events: 2\n"));
	dat_option(dat, 2, facts, sizeof(facts));
	dat_option(dat, 14, "\3\0\0\0\1\0\0\0\0\0\0\0\0\0\0", 16);
	dat_add_number(dat, &option, 0, 8);
	dat_add_number(dat, &option, 1, 4);
	dat_add_number(dat, &option, 1, 4);
	dat_add_number(dat, &option, 2, 4);
	for (size_t i = 0; i < SV_COUNT(shifts); i++)
		dat_add_number(dat, &option, shifts[i], 8);
	dat_option(dat, 12, option.bytes.items, option.bytes.count);
	sv_text_free(&option);
}

/* The formats of all events would not fit in one input, so each seed has those of a few. */
void seed_tracedat(void)
{
	static const char *const events[][2] = {
		{ "sched_wakeup|ctl|7|9|1|0", "print|0|B|7|work" },
		{ "hrtimer_start|0x1000|900|800", "hrtimer_expire_entry|900|0x1000" },
		{ "irq_handler_entry|4|uart", "softirq_entry|9" },
		{ "cpu_idle|1|0", "cpu_frequency|800000|1" },
		{ "sched_wakeup_new|ctl|7|9|0", "task_rename|7|ctl|new" },
		{ "sched_pi_setprio|ctl|7|120|9", "sched_migrate_task|ctl|7|1" },
		{ "timerlat|1|100", "other|1|2|-3|4" },
	};
	static const char *const compressions[] = { "none", "none", "zlib", "zstd" };

	for (size_t i = 0; i < 2 * SV_COUNT(events); i++) {
		struct dat dat = {
			.layout = { 6 + (int)(i % 2), i % 3 == 1, i % 5 ? 8 : 4, 128,
				    .compression = compressions[i / 2 % SV_COUNT(compressions)] },
			.pid = 7
		};

		for (uint64_t round = 0; round < 3; round++) {
			dat.cpu = round == 1;
			dat.buffer = round == 2 && i % 3 == 0;
			dat_event(&dat, 1000 * round, "sched_switch|idle|0|120|0|ctl|7|9");
			dat_event(&dat, 1000 * round + 1, events[i / 2][0]);
			dat_event(&dat, 1000 * round + 2, events[i / 2][1]);
			dat_entry(&dat, 29 + (uint32_t)round, 4000, round ? 0 : 4);
			dat_new_page(&dat, (int64_t)round);
			dat_event(&dat, 1000 * round + 500, "sched_switch|ctl|7|9|1|idle|0|120");
		}
		if (i % 6 < 1)
			add_time_options(&dat);
		dat_finish(&dat);
		REQUIRE(dat.file.bytes.count <= LONGEST_INPUT);
		add_bytes(dat.file.bytes.items, dat.file.bytes.count);
		dat_free(&dat);
	}
}

void seed_live(void)
{
	struct sv_text live = read_file(small_live().path.text);

	add_bytes(live.bytes.items, live.bytes.count);
	sv_text_free(&live);
}

void seed_perf(void)
{
	for (int i = 0; i < 16; i++) {
		struct perf_data perf = perf_begin((struct perf_layout){
			i % 3 == 1, i % 5 == 1, i & 1, i & 2 ? 81 + (i & 4) / 2 : 0, i & 4, i == 8,
			i == 9, i == 10, i == 11 });

		perf.dat.pid = 7;
		perf_comm(&perf, 0, "ctl");
		for (uint64_t time = 1000; time < 3000; time += 1000) {
			perf.dat.cpu = time > 1000;
			dat_event(&perf.dat, time,
				  i > 12 ? "sys_enter_clock_nanosleep|230"
					 : "sched_waking|ctl|7|9|0");
			dat_event(&perf.dat, time + 9,
				  i > 12 ? "hrtimer_start|0x1000|900|800"
					 : "sched_switch|idle|0|120|0|ctl|7|9");
			perf_end_round(&perf);
		}
		perf_fork(&perf, 3000, 8);
		perf_lost(&perf, 3100, 2);
		perf_sample(&perf, 3100);
		perf_record(&perf, i & 8 ? 13 : 71, 0);
		perf_finish(&perf);
		add_bytes(perf.dat.file.bytes.items, perf.dat.file.bytes.count);
		dat_free(&perf.dat);
	}
}

void seed_perfetto(void)
{
	for (int i = 0; i < 16; i++) {
		struct sv_text file =
			i < 12 ? app_trace((struct app_plan){ i & 1, i & 2, i & 4, i > 9 })
			       : (struct sv_text){ 0 };

		if (i % 4 == 0 || i >= 12)
			add_every_packet(&file);
		add_bytes(file.bytes.items, file.bytes.count);
		sv_text_free(&file);
	}
}

#define KERNEL_TYPES                                                                                             \
	"+ sched_switch 14 prev_comm:s prev_tid:i prev_prio:i prev_state:l next_comm:s next_tid:i next_prio:i\n" \
	"+ sched_wakeup 14 comm:s tid:i prio:i target_cpu:i\n"
#define ROS2_TYPES                                                                                 \
	"+ ros2:rcl_timer_init 0 timer_handle:x period:i common_vpid:i\n"                          \
	"+ ros2:rclcpp_timer_callback_added 0 timer_handle:x callback:x common_vpid:i\n"           \
	"+ ros2:callback_start 0 callback:x common_vpid:i common_vtid:i common_procname:s\n"       \
	"+ ros2:callback_end 0 callback:x common_vpid:i common_vtid:i\n"
#define THRICE(text) text text text

void seed_ctf(void)
{
	ADD_TEXTS(
		KERNEL_TYPES
		"+ timer_hrtimer_start 14 hrtimer:x function:x expires:i softexpires:i\n"
		"+ timer_hrtimer_expire_entry 14 hrtimer:x function:x now:i\n"
		"+ timer_hrtimer_expire_exit 14\n+ power_cpu_frequency 14 state:u cpu_id:u\n"
		"+ lttng_logger 14 msg:s\n+ irq_handler_entry 14 irq:i name:s\n" THRICE(
			"3 1000000 0 8 9 1000000\n1 10 0 ctl 7 -51 0\n4 10 0\n0 50 0 idle 0 20 0 ctl 7 -51\n"
			"6 5 0 B|7|work\n2 3000 0 8 9 2000000 2000000\n0 9 0 ctl 7 -51 1 idle 0 20\n") "! 3 1\n5 1 1 800000 1\n? 0 1\n7 1 1 4 uart\n",
		ROS2_TYPES
		"+ ros2:rcl_node_init 0 node_handle:x namespace:s node_name:s common_vpid:i\n"
		"+ ros2:rclcpp_timer_link_node 0 timer_handle:x node_handle:x common_vpid:i\n"
		"4 0 0 3 / ctl 7\n0 10 0 1 1000000 7\n1 1 0 1 2 7\n5 1 0 1 3 7\n" THRICE(
			"2 900000 0 2 7 7 ctl\n3 100100 0 2 7 7\n") "! -1 -1\n2 5000000 0 2 7 7 ctl\n",
		ROS2_TYPES KERNEL_TYPES "0 10 0 1 1000000 7\n1 1 0 1 2 7\n" THRICE(
			"5 900000 0 ctl 7 20 0\n4 9 0 idle 0 20 0 ctl 7 20\n2 9 0 2 7 7 ctl\n3 100100 0 2 7 7\n"
			"4 9 0 ctl 7 20 1 idle 0 20\n"),
		"+ thread_switched_in 0 thread_id:u name:s\n+ thread_switched_out 0 thread_id:u name:s\n"
		"+ thread_ready 0 thread_id:u name:s\n+ thread_pending 0 thread_id:u name:s\n"
		"+ isr_enter 0\n+ isr_exit 0\n+ mutex_lock_blocking 0 id:u\n+ named_event 0 name:s\n" THRICE(
			"4 1000000 -1\n2 1 -1 5 hi\n5 1 -1\n1 9 -1 1 idle\n0 9 -1 5 hi\n7 1 -1 a\n"
			"3 5000 -1 5 hi\n1 9 -1 5 hi\n0 9 -1 1 idle\n") "6 1 -1 77\n",
		"+ file_open 0 path:s flags:c share:d\n+ file_close 0 path:s\n" THRICE(
			"0 100 0 a 0 1\n1 2000 1 a\n"));
}

void seed_trace_events(void)
{
	add_file(sample_path("qemu/trace-events-all"));
	ADD_TEXTS(qemu_declarations,
		  "# comment\r\ndisable tick(void) \"\"\r\n"
		  "vcpu tcg file_open(const char *path, unsigned long n) \"%s %\" PRIu64\n"
		  "file_close(char const* path,\\\n int8_t n) \"%s\", \"%d\"\n");
}

void seed_chains(void)
{
	ADD_TEXTS("x=a+*b-\n\na+a-a+a-b+b-", "x=a+*a-\ny=a+a+\n\na+a+a-a-",
		  "long name=a+b!*c!*b!a-\n\na+b!c!d<c!b!a-");
}

void seed_selectors(void)
{
	ADD_TEXTS("0\nfrom 1.5s\nto 6e3ms\ntask T?\ncpu 0,1-3\nexplain 1:1\n",
		  "0\ndeadline 1=2.5\nperiod T[12]=3 s\nevent job_*\nabsolute\n",
		  "0\n:goto T1:2\n:window 1 2s\n:range 0.5 3\n:lane cpu 1\n:pin\n:copy\n",
		  "0\n:events\n:filter task:1 cpu:0 type:job* arr\n:search tid\n:mark a\n:jump a\n",
		  "1\ntime-unit ms\nmin-duration 3us\ndeadline b=1ms\nexplain b:2\n",
		  "1\n:deadline a=5us\n:next-miss\n:fold main\n:tasks\n:sort name\n",
		  "2\npair f=file_open,file_close,path\ntask f\nfrom -1ns\n",
		  "3\nabsolute\nfrom 5000.002\n:5000.004\n:hi:2\n:zoom-in\n",
		  "4\nperiod hi=1ms\ndeadline 11=500µs\nexplain hi:2\n",
		  "4\n:wakeup 1\n:period hi=1ms\n:implicit-deadlines\n:misses\n");
}

void seed_settings(void)
{
	small_schedsim();
	add_file(scratch_path("small.scenario.json"));
	add_file(scratch_path("small.platform.json"));
	add_file(sample_path("biglittle.platform.json"));
	add_file(source_path("themes/dark.json"));
	add_file(source_path("themes/monochrome.json"));
	ADD_TEXTS(
		quoted("{'clusters': [\n{'procs': 2, 'frequencies': [800, '1e3']}\n]}"),
		quoted("{'colours': {\n'text': '#a0b0c0',\n'miss': 'red'},\n'tasks': ['1', 2.0]}"),
		quoted("{'version': 1, 'theme': 'default', 'keys': {\n'x': 'goto 1s',\n"
		       "'Ctrl-F': null,\n'F2': 'zoom-in',\n'é': 'help'}}"));
}

void seed_queries(void)
{
	ADD_TEXTS("select name, median(response_ns), ci95(waiting_ns) from jobs group by 1",
		  "select * from slices s join jobs using (run, task, job) where s.start_ns > 1000",
		  "select time_ns, fields from events where cpu = 0 or task = 1 and type = 'a'",
		  "select a.name from spans a, spans b where a.start_ns < b.stop_ns and a.pid = 1",
		  "select dir1, percentile(cost_ns, 99) over () from runs left join findings");
}
