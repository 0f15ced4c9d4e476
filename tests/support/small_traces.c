#include "tests/support/small_traces.h"

#include "formats/live/frames.h"
#include "tests/support/kernel.h"
#include "tests/support/perf_data.h"
#include "tests/support/perfetto.h"
#include "tests/support/qemu_log.h"
#include "tests/support/recording.h"
#include "tests/support/sketch.h"
#include "tests/support/trace_dat.h"

#include <string.h>

static struct path save_quoted(const char *name, const char *text)
{
	struct sv_text copy = { 0 };

	sv_text_add(&copy, text);
	REQUIRE(!copy.failed);
	for (char *at = copy.bytes.items; (at = strchr(at, '\''));)
		*at = '"';

	const struct path path = scratch_file(name, copy.bytes.items);

	sv_text_free(&copy);
	return path;
}

struct subject small_schedsim(void)
{
	static struct path scenario, platform;

	scenario = save_quoted("small.scenario.json",
			       "{'tasks': [{'id': 1, 'name': 'camera', 'period': 3, 'wcet': 1.5},\n"
			       "{'id': 2, 'period': 10, 'relative_deadline': 2.5}]}");
	platform = save_quoted("small.platform.json",
			       "{'clock_domains': [{'id': 0, 'frequencies_mhz': [800, 1600]},"
			       " {'id': 1, 'frequencies_mhz': [600]}],\n"
			       "'processors': [{'clock_domain': 0}, {'clock_domain': 1}]}");
	return (struct subject){
		scratch_file(
			"small.json",
			sketch("0 frequency_update cluster_id=0 frequency=800;"
			       "0 proc_activated cpu=0 cluster_id=0; 0 proc_sleep cpu=1 cluster_id=1;"
			       "0 job_arrival tid=1 duration=2; 0 task_placed tid=1 cluster_id=0;"
			       "0 serv_ready tid=1 deadline=3 utilization=0.5; 0 serv_running tid=1;"
			       "0 task_scheduled tid=1 cpu=0; 1 job_arrival tid=2 deadline=3.5;"
			       "1 task_preempted tid=1; 1 task_scheduled tid=2 cpu=0;"
			       "2 serv_budget_exhausted tid=2; 2 serv_postpone tid=2 deadline=13;"
			       "2 serv_budget_replenished tid=2 budget=1; 3 job_arrival tid=1;"
			       "3 queued_deadline_miss tid=1; 3.5 deadline_miss tid=2;"
			       "4 job_finished tid=2; 4 serv_non_cont tid=2; 4 proc_idled cpu=0;"
			       "4 migration_cluster tid=1 cluster_id=1; 4 proc_activated cpu=1;"
			       "4 task_scheduled tid=1 cpu=1; 5 job_finished tid=1;"
			       "5 task_scheduled tid=1 cpu=1; 4.5 note text=\"a\\tb\" list=[1,{}];"
			       "5 job_arrival tid=3; 5 task_rejected tid=3; 6 job_arrival;"
			       "6 frequency_update cluster_id=0 frequency=1600;"
			       "7 energy proc=0 energy_mj=12.5; 7 serv_inactive tid=2")),
		.settings = { { SV_OPTION_SCENARIO, scenario.text },
			      { SV_OPTION_PLATFORM, platform.text } }
	};
}

struct subject small_litmus(void)
{
	struct recording recording = { 0 };

	recording_script(&recording,
			 "0 name 11 hi; 0 params 11 2 5 0; 1 name 12 lo; 1 params 12 4 10 1;"
			 "1 name 13 idle; 1 params 13 1 20 1; 0 sys 0 1;"
			 "0 release 1 11 2 6; 0 to 1 11 2; 0 np_enter 1.5 11 2; 0 np_exit 2 11 2;"
			 "0 block 2 11 2; 0 away 2 11 2; 0 resume 5 11 2; 0 to 5 11 2;"
			 "0 done 7 11 2 3; 0 away 7 11 2; 0 release 6 11 3 11; 0 to 7 11 3;"
			 "0 action 8 11 3 5; 0 forced 9 11 3 2; 0 away 9 11 3; 0 to 9 12 2;"
			 "0 done 12 12 2 4; 0 away 12 12 2;"
			 "1 release 1 12 2 11; 1 release 1 13 2 21; 1 to 3 12 2; 1 away 4 12 2;"
			 "1 to 4 13 2");

	const struct subject subject = { .path = recording_save(&recording, "small", "small") };

	recording_free(&recording);
	return subject;
}

struct subject small_chrome(void)
{
	return (struct subject){
		save_quoted(
			"small-chrome.json",
			"{'displayTimeUnit':'ms','traceEvents':[\n"
			"{'ph':'M','name':'process_name','pid':1,'args':{'name':'game'}},\n"
			"{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'main'}},\n"
			"{'ph':'B','name':'a','pid':1,'tid':1,'ts':10,'args':{'n':1}},\n"
			"{'ph':'X','name':'b','pid':1,'tid':1,'ts':11.5,'dur':2},\n"
			"{'ph':'s','name':'f','cat':'c','id':7,'pid':1,'tid':1,'ts':12},\n"
			"{'ph':'E','pid':1,'tid':1,'ts':15},\n"
			"{'ph':'B','name':'a','pid':1,'tid':1,'ts':20},\n"
			"{'ph':'X','name':'b','pid':1,'tid':1,'ts':21,'dur':12},\n"
			"{'ph':'E','name':'a','pid':1,'tid':1,'ts':40},\n"
			"{'ph':'X','name':'\\u00e9\\u001b','pid':'GPU','tid':'7','ts':13,'dur':9},\n"
			"{'ph':'f','name':'f','cat':'c','id':7,'bp':'e','pid':'GPU','tid':'7','ts':14},\n"
			"{'ph':'b','name':'load','cat':'c','id':'0x1','pid':1,'tid':2,'ts':5},\n"
			"{'ph':'e','name':'load','cat':'c','id':'0x1','pid':1,'tid':2,'ts':25},\n"
			"{'ph':'C','name':'heap','pid':1,'ts':12,'args':{'used':3,'free':4.5}},\n"
			"{'ph':'i','name':'tick','s':'g','pid':1,'tid':2,'ts':30},\n"
			"{'ph':'B','name':'open','pid':1,'tid':2,'ts':35},\n"
			"{'ph':'X','name':'damaged'}]}\n"),
		.settings = { { SV_OPTION_CHAIN, "whole=a+*a-" }, { SV_OPTION_DEADLINE, "a=8us" } }
	};
}

struct subject small_qemu(void)
{
	struct qemu_log log = { 0 };

	scratch_file("trace-events-all", qemu_declarations);
	qemu_start(&log);
	qemu_dropped(&log, 20, 1);
	qemu_event(&log, Q_OPEN, 30, "s", "a");
	qemu_event(&log, Q_OPEN, 31, "s", "a");
	qemu_event(&log, Q_QUERY, 29, "s", "{}");
	qemu_event(&log, Q_QUERY_DONE, 35, "si", "{}", 1);
	qemu_event(&log, Q_IOCTL, 40, "iii", 0, 0xae80, 0);
	qemu_event(&log, Q_EXIT, 50, "ii", 0, 0);
	qemu_event(&log, Q_CLOSE, 60, "s", "a");
	qemu_event(&log, Q_WRITE, 61, "iii", 1, 0, 4096);
	qemu_event(&log, Q_PART, 62, "i", 1);
	qemu_event(&log, Q_LOCK, 63, "isi", 9, "a.c", 1);
	qemu_event(&log, Q_LOCKED, 64, "isi", 9, "a.c", 1);
	qemu_event(&log, Q_UNLOCK, 65, "isi", 9, "a.c", 2);
	qemu_event(&log, Q_PART_DONE, 66, "ii", 1, 4096);
	qemu_event(&log, Q_WRITE_DONE, 69, "ii", 1, 0);
	qemu_event(&log, Q_OPEN, 70, "s", "a");
	qemu_u64(&log, 77);
	qemu_event(&log, Q_TICK, 10, "");
	return (struct subject){ qemu_save(&log, "small.bin"),
				 .settings = { { SV_OPTION_PAIR, "file=file_open,file_close,path" },
					       { SV_OPTION_DEADLINE, "file=20ns" } } };
}

struct subject small_tracedat(const char *compression)
{
	struct dat dat = { .layout = { compression ? 7 : 6, .page_size = 256,
				       .compression = compression } };

	dat_add_every_kind(&dat);
	dat.buffer = compression != NULL;
	dat.cpu = 1;
	dat_new_page(&dat, 3);
	dat_event(&dat, 5003000000, "cpu_idle|1|1");
	dat_finish(&dat);

	const struct subject subject = {
		scratch_bytes("small.dat", dat.file.bytes.items, dat.file.bytes.count),
		.settings = { { SV_OPTION_PERIOD, "ctl=1ms" }, { SV_OPTION_DEADLINE, "ctl=500us" } }
	};

	dat_free(&dat);
	return subject;
}

static void add_frame(struct sv_text *stream, struct sv_frame frame, const char *payload)
{
	char head[SV_FRAME_HEAD];

	sv_store_frame(head, frame);
	sv_text_add_bytes(stream, head, sizeof(head));
	sv_text_add_bytes(stream, payload, frame.size);
}

static void add_record_frame(struct dat *dat, size_t type, uint64_t time,
			     const struct sv_text *record)
{
	(void)type;
	add_frame(&dat->options,
		  (struct sv_frame){ (uint32_t)record->bytes.count, SV_FRAME_RECORD,
				     (uint16_t)dat->cpu, (int64_t)time },
		  record->bytes.items);
}

struct subject small_live(void)
{
	static const char *const facts[] = {
		"throttling rt_runtime_us=950000 rt_period_us=1000000",
		"frequency cpu=0 khz=600000 top_khz=900000",
		"thread tid=7 runtime_ns=400000 deadline_ns=500000 period_ns=1000000 cpus=0",
		"thread tid=8 process=8 cgroup=2 quota_us=5",
		"quota cgroup=2 quota_us=5 throttled_us=9",
	};
	const size_t before_parts = 18; /* a trace.dat's magic, version and sizes */
	struct dat dat = { .add_record = add_record_frame };
	struct sv_text kernel = { 0 };

	for (size_t i = 0; i < SV_COUNT(facts); i++)
		add_frame(&dat.options,
			  (struct sv_frame){ (uint32_t)strlen(facts[i]), SV_FRAME_FACT, 0,
					     5000000000 },
			  facts[i]);
	add_frame(&dat.options, (struct sv_frame){ 0, SV_FRAME_LOSS, 1, 3 }, "");
	dat_add_every_kind(&dat);
	dat_add_tracing_data(&dat, &kernel, "6");
	sv_text_add(&dat.file, SV_LIVE_MAGIC);
	add_frame(&dat.file,
		  (struct sv_frame){ (uint32_t)(kernel.bytes.count - before_parts), SV_FRAME_KERNEL,
				     DAT_CPUS, 0 },
		  kernel.bytes.items + before_parts);
	sv_text_add_bytes(&dat.file, dat.options.bytes.items, dat.options.bytes.count);
	add_frame(&dat.file, (struct sv_frame){ .kind = SV_FRAME_END }, "");

	const struct subject subject = { .path = scratch_bytes("small.live", dat.file.bytes.items,
							       dat.file.bytes.count) };

	sv_text_free(&kernel);
	dat_free(&dat);
	return subject;
}

struct subject small_perf(bool pipe)
{
	struct perf_data perf = perf_begin(
		(struct perf_layout){ .pipe = pipe, .compressed = pipe ? 0 : 81, .twice = !pipe });

	perf.dat.pid = 7;
	perf_comm(&perf, 0, "ctl");
	dat_add_every_kind(&perf.dat);
	for (perf.dat.cpu = 0; perf.dat.cpu < DAT_CPUS; perf.dat.cpu++)
		perf_sample(&perf, 5002150000);
	perf_end_round(&perf);
	perf.dat.cpu = 1;
	perf_fork(&perf, 5002200000, 9);
	perf_lost(&perf, 5002300000, 3);
	perf_sample(&perf, 5002300000);
	perf_finish(&perf);

	const struct subject subject = {
		scratch_bytes(pipe ? "small.pipe" : "small.data", perf.dat.file.bytes.items,
			      perf.dat.file.bytes.count),
		.settings = { { SV_OPTION_PERIOD, "ctl=1ms" }, { SV_OPTION_DEADLINE, "ctl=500us" } }
	};

	dat_free(&perf.dat);
	return subject;
}

struct subject small_perfetto(void)
{
	struct sv_text file = app_trace(
		(struct app_plan){ .compact = true, .markers = true, .compressed = true });

	add_every_packet(&file);

	const struct subject subject = { .path = scratch_bytes("small.perfetto", file.bytes.items,
							       file.bytes.count) };

	sv_text_free(&file);
	return subject;
}

struct subject small_btf(bool freertos)
{
	static const char plain[] =
		"#version 2.2.0\n#timeScale us\n0,Core_0,0,C,Core_0,0,set_frequency,8000000\n"
		"0,Core_1,0,C,Core_1,0,set_frequency,8000000\n0,SIM,-1,STI,S,0,trigger\n"
		"0,S,0,T,lo,0,activate\n1,Core_1,0,T,lo,0,start\n2,lo,0,SEM,bus,0,assigned,1\n"
		"10,S,1,T,hi,0,activate\n10,Core_0,0,T,hi,0,start\n11,hi,0,R,send,0,start\n"
		"12,hi,0,SEM,bus,0,waiting,2\n12,Core_0,0,T,hi,0,poll\n20,S,2,I,irq,0,activate\n"
		"20,Core_1,0,T,lo,0,preempt\n20,Core_1,0,I,irq,0,start\n30,Core_1,0,I,irq,0,terminate\n"
		"30,Core_1,0,T,lo,0,resume\n40,lo,0,SEM,bus,0,released\n40,hi,0,SEM,bus,0,assigned\n"
		"40,Core_0,0,T,hi,0,run\n41,lo,0,EVENT,done,0,wait_event\n41,Core_1,0,T,lo,0,wait\n"
		"42,Core_1,0,C,Core_1,0,set_frequency,1000000\n45,hi,0,EVENT,done,0,set_event,lo\n"
		"45,Core_1,0,T,lo,0,release\n46,hi,0,R,send,0,terminate\n47,Core_0,0,T,hi,0,terminate\n"
		"50,S,3,T,hi,1,activate\n";
	static const char dialect[] =
		"#version 2.2.0\n#creator FreeRTOS trace logger\n#ringOverflow true\n#timeScale us\n"
		"1,Core_0,0,T,[0/0007]work,0,preempt,create pri:3\n2,[0/0000],0,T,[0/0007]work,0,resume,\n"
		"3,Core_0,0,STI,interval_start,0,trigger,4 tid:7\n4,Core_0,0,STI,tag0_event,0,trigger,55\n"
		"5,Core_0,0,STI,task,0,trigger,priority_inherit work[7] pri:4\n"
		"9,Core_0,0,T,[0/0007]work,0,preempt,\n10,[0/0007]work,0,T,[0/0002]IDLE0,0,resume,\n"
		"50,(0002)IDLE,0,T,(0007)work,0,resume,\n55,Core_1,0,STI,interval_stop,0,trigger,4 tid:7\n";

	return (struct subject){
		scratch_file(freertos ? "freertos.btf" : "small.btf", freertos ? dialect : plain),
		.settings = { { SV_OPTION_DEADLINE, freertos ? "interval_4=20us" : "hi=20us" } }
	};
}

struct subject small_linux(void)
{
	static const struct thread high = { "hi", 11, 9 }, low = { "lo w", 12, 120 };
	struct kernel kernel = { 0 };

	sv_text_add(&kernel.text, "# tracer: nop\n");
	kernel_event(&kernel, 0, 0, "cpu_frequency: state=800000 cpu_id=0");
	kernel_event(&kernel, 0, 1, "cpu_idle: state=1 cpu_id=1");
	kernel_burst(&kernel, 0, 100, &high);
	kernel_timer(&kernel, 500, 1, &low);
	kernel_event(&kernel, 500, 1, "cpu_idle: state=4294967295 cpu_id=1");
	kernel_switch(&kernel, 501, 1, "R", &low);
	kernel_event(&kernel, 510, 1, "tracing_mark_write: B|12|work");
	kernel_event(&kernel, 520, 1, "tracing_mark_write: C|12|queue|3");
	kernel_event(&kernel, 999, 0, "irq_handler_entry: irq=4 name=timer");
	kernel_timer(&kernel, 1000, 0, &high);
	kernel_event(&kernel, 1001, 0, "irq_handler_exit: irq=4 ret=handled");
	kernel_switch(&kernel, 1002, 0, "R", &high);
	kernel_event(&kernel, 1040, 0, "sched_pi_setprio: comm=lo w pid=12 oldprio=120 newprio=9");
	kernel_switch(&kernel, 1050, 0, "D", NULL);
	kernel_wake(&kernel, 1700, 1, &high);
	kernel_switch(&kernel, 1701, 1, "R+", &high);
	kernel_switch(&kernel, 1800, 1, "S", &low);
	kernel_event(&kernel, 1810, 1, "tracing_mark_write: E|12");
	kernel_event(&kernel, 1820, 1,
		     "task_rename: pid=12 oldcomm=lo w newcomm=low oom_score_adj=0");
	kernel_event(&kernel, 1830, 1, "sched_process_exit: comm=low pid=12 prio=120");
	kernel_switch(&kernel, 1840, 1, "X", NULL);
	kernel_burst(&kernel, 2000, 2100, &high);
	kernel_burst(&kernel, 3000, 3100, &high);
	sv_text_add(&kernel.text, "CPU:1 [LOST 3 EVENTS]\n");
	kernel_event(&kernel, 3200, 1, "cpu_idle: state=1 cpu_id=1");

	const struct subject subject = { scratch_file("small.txt", sv_text_string(&kernel.text)),
					 .settings = { { SV_OPTION_PERIOD, "hi=1ms" },
						       { SV_OPTION_DEADLINE, "hi=500us" } } };

	kernel_free(&kernel);
	return subject;
}
