# shellcheck shell=sh disable=SC2154
# Each fault is named with no option, and the saved facts make it certain.

# finds CAUSE SHELL-TEXT
finds() {
	ends 0 schedview --record -o run.dat -- sh -c "$2"
	schedview --table findings --format csv run.dat >findings
	sed -n 2p findings | grep -q ",ctl,[^,]*,[^,]*,[^,]*,$1,[^,]*,1,"
}

agrees_on_misses() {
	[ "$(figure run.dat deadline_misses)" = "$(sed -n 's/^ctl missed //p' out)" ]
}

# SCHED_DEADLINE takes only threads that may use every processor.
reserved='taskset 3 load ctl deadline=10000'

overrun() {
	finds overrun "$reserved budget=4000 every=15 overrun=6000"
	says out 'every 20 ms'
	agrees_on_misses
}

small_budget() {
	finds budget "$reserved budget=3000 work=4500"
	says out 'every 20 ms.*its budget of 3 ms ran out'
	agrees_on_misses
}

quota() {
	echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
	mkdir -p /sys/fs/cgroup/app/inner
	echo 40000 100000 >/sys/fs/cgroup/app/cpu.max
	finds cpu_quota 'echo 0 >/sys/fs/cgroup/app/inner/cgroup.procs
		load gc period=500000 offset=105000 work=50000 jobs=3 & load ctl jobs=75'
}

# From Linux 6.12 the limit holds only while a normal thread waits.
throttling() {
	finds rt_throttling "$ctl jobs=120 & load logger period=3000000 work=200000 jobs=1 &
		load batch fifo=10 period=3000000 work=1900000 offset=100000 jobs=1; wait"
	says out 'throttled to 95%'
}

page_faults() {
	finds page_faults "$ctl every=15 faults=700"
}

# Without PREEMPT_RT, the job after an overrun gets no wake-up.
timerfd() {
	ends 0 schedview --record -o run.dat -- sh -c "$ctl timerfd=1 every=15 overrun=45000"
	[ "$(figure run.dat deadline_misses --deadline ctl=10ms)" = "$(sed -n 's/^ctl missed //p' out)" ]
}

healthy() {
	ends 0 schedview --record --implicit-deadlines --fail-on-miss -- sh -c "$ctl"
	says out 'no deadline was missed in 50 jobs; nothing stands out'
}

use_few_symbols
for fault in overrun small_budget quota throttling page_faults timerfd healthy; do
	check $fault
done
