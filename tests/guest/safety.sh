# shellcheck shell=sh disable=SC2154
# What the recorder leaves alone, and what it leaves behind. Every check ends with no instance.

settings() {
	for folder in "$tracing" "$tracing/instances/schedview-mine"; do
		(cd "$folder" && cat tracing_on trace_clock set_event trace_options buffer_size_kb trace)
	done | sed 's/^ *[^ ]*-[0-9]* *\[//' # The kernel has one cache of names for all instances.
}

leaves_others_alone() {
	mkdir "$tracing/instances/schedview-mine"
	echo before >"$tracing/trace_marker"
	echo 0 >"$tracing/options/overwrite"
	settings >before
	schedview --record -o run.dat -- sleep 1 >out &
	await is_recording $!
	settings | diff before -
	ended 0 $!
	settings | diff before -
	echo 1 >"$tracing/options/overwrite"
	rmdir "$tracing/instances/schedview-mine"
}

# A shell's background job ignores SIGINT, so that one is typed.
signals() {
	for signal in TERM HUP; do
		schedview --record -o $signal.dat -- $ctl jobs=9999 >out 2>err &
		await is_recording $!
		sleep 0.5
		kill -$signal $!
		ended 0 $!
		not pidof load
		is_standard $signal.dat
	done
	enter 'schedview --record --deadline ctl=10ms --fail-on-miss -o INT.dat; echo status $?'
	await shows 'Ctrl-C stops'
	$ctl jobs=30
	terminal send-keys C-c
	await shows 'status 2'
	shows 'no deadline was missed in 30 jobs'
	is_standard INT.dat
}

killed() {
	schedview --record -o alive.dat >/dev/null &
	alive=$!
	schedview --record -o dead.dat &
	dead=$!
	await is_recording $alive
	await is_recording $dead
	kill -9 $dead
	ended 137 $dead
	[ "$(cat "$tracing/instances/schedview-$dead/tracing_on")" = 0 ]
	ends 0 schedview --record --duration 0.1
	[ "$(ls "$tracing/instances")" = "schedview-$alive" ]
	kill $alive
	ended 0 $alive
}

dropped_connection() {
	(trap '' HUP && schedview --record -o - 2>err) | head -c 100000 >part
	ends 2 schedview -s part
	says err 'cut short'
	no_instance
	schedview --record -o run.dat 2>&1 | (sleep 2 && exec <&-)
	is_standard run.dat
	enter 'schedview --record'
	await shows following
	terminal kill-server
	await not pidof schedview
}

stalled_reader() {
	mkfifo pipe
	schedview --record -o pipe >out 2>err &
	exec 3<pipe
	await ls -d "$tracing/instances/schedview-$!"
	$ctl work=100 period=1000 jobs=1000
	kill $!
	ended 1 $!
	says err 'cannot write the stream'
}

suspended() {
	enter 'schedview --record'
	await shows following
	terminal send-keys C-z
	await shows Stopped
	enter fg
	await shows following
	terminal send-keys q
	await not pidof schedview
}

full_disk() {
	mkdir disk
	ends 0 schedview --record --duration 1ms -o empty.dat
	mount -t tmpfs -o size=$(($(stat -c %s empty.dat) + 400000)) disk disk
	ends 1 schedview --record --deadline ctl=10ms -o disk/run.dat -- $ctl jobs=9999
	says err 'disk/run.dat: cannot write: No space left on device; the recording ends there'
	says out 'no deadline was missed'
	is_standard disk/run.dat
	ends 1 schedview --record -o disk/second.dat
	[ "$(ls -A disk)" = run.dat ]
	umount disk
}

lost_events() {
	schedview --record --buffer 1M -o - 2>err >stream &
	await is_recording $!
	kill -STOP $!
	load forker threads=4000 jobs=1
	kill -CONT $!
	sleep 1
	kill $!
	ended 0 $!
	says err 'lost'
	[ "$(figure stream lost_events)" != 0 ]
}

keeps_out_of_the_way() {
	taskset 3 chrt -f 50 schedview --record --avoid-cpu 1 --record-event 'sched:sched_migr*' \
		-o run.dat -- grep Cpus_allowed_list /proc/self/status >out
	says out 'Cpus_allowed_list:.0-1'
	trace-cmd report --stat -i run.dat | grep -q 'policy=other .* recorder=1 cpus=0 '
	grep -q 'name: sched_migrate_task' run.dat
}

commands() {
	ends 1 schedview --record -o run.dat -- sh -c 'exit 7'
	says err 'sh ended with status 7'
	is_standard run.dat
	cp run.dat before
	ends 1 schedview --record -o run.dat -- 'echo no shell'
	says err 'cannot run echo no shell: No such file'
	cmp run.dat before
	not ls .schedview-*
	ends 3 schedview --record --deadline ctl=1ms --fail-on-miss -- sh -c "$ctl jobs=10; exit 7"
}

overwriting() {
	trace-cmd record -B other -e sched_switch -o other.dat true >/dev/null 2>&1
	ends 64 schedview --record -o other.dat -- true
	says err 'give --force'
	chmod 644 other.dat
	ends 0 schedview --record --force -o other.dat -- true
	[ "$(stat -c %a other.dat)" = 600 ]
	ends 0 schedview --record -o other.dat -- true
}

refusals() {
	ends 1 su user -c 'schedview --record -o run.dat'
	says err 'Permission denied; run schedview with sudo'
	ends 1 unshare -m sh -c "umount -l /sys/kernel/debug $tracing; schedview --record"
	says err 'tracefs is not mounted.*mount -t tracefs'
	grep -v sched: "$tracing/available_events" >few
	ends 1 unshare -m sh -c "mount --bind few $tracing/available_events; schedview --record"
	says err "lacks the scheduler's events"
	for options in 'run.dat' '-f' '--avoid-cpu 0-1' '--duration 0' '--buffer 9G' '--record-event none'; do
		# shellcheck disable=SC2086
		ends 64 schedview --record $options
	done
}

has_gates() {
	[ "$(pidof schedview | wc -w)" -eq $(($1 + 1)) ]
}

# The gate is replaced after 2,000 threads, and the miss comes when the first has ended.
many_threads() {
	schedview --record --deadline ctl=80ms --fail-on-miss --keep 4M -o miss.dat -- \
		$ctl work=500 period=100000 jobs=999 every=160 overrun=85000 >out 2>err &
	await is_recording $!
	load forker threads=2100 jobs=1
	await has_gates 2
	await has_gates 1
	ended 3 $!
	says out '1 of [0-9]* jobs missed'
}

use_few_symbols
for case in leaves_others_alone signals killed dropped_connection stalled_reader suspended \
	full_disk lost_events keeps_out_of_the_way commands overwriting refusals many_threads; do
	check $case
done
