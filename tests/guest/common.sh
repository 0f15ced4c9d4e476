# shellcheck shell=sh disable=SC2034
# What the guest's checks share. A check is a function, which stops at its first failure.

tracing=/sys/kernel/tracing
ctl='load ctl fifo=80 deadline=10000'
hog='load hog fifo=90 period=200000 offset=39000 work=12000'

# The emulator runs one processor at a time, so work on the other would look like a stall.
taskset -p 2 $$ >/dev/null

# Under emulation, listing every symbol takes longer than most checks do.
use_few_symbols() {
	[ ! -f /tmp/symbols ] || return 0
	grep -E ' (tick_|hrtimer_|timerfd_|dl_task_timer|sched_cfs_period)' /proc/kallsyms >/tmp/symbols
	mount --bind /tmp/symbols /proc/kallsyms
}

check() {
	rm -rf /tmp/check
	mkdir -m 777 /tmp/check
	cd /tmp/check || exit
	began=$(cut -d . -f 1 /proc/uptime)
	(
		set -ex
		"$@"
		no_instance
	) >/tmp/log 2>&1
	# shellcheck disable=SC2181 # In a condition, set -e would have no effect.
	if [ $? -eq 0 ]; then
		echo "ok   $* ($(($(cut -d . -f 1 /proc/uptime) - began)) s)"
	else
		echo "FAIL $*"
		tail -n 8 /tmp/log
		tail -n 30 out err screen 2>/dev/null
	fi
	# The next check starts clean. Every process here is the guest's.
	killall -q -9 schedview schedview-static load tmux hackbench
	sleep 0.2
	rmdir "$tracing"/instances/schedview-* 2>/dev/null
	cd /
}

# ends STATUS COMMAND...: runs it into the files out and err.
ends() {
	wanted=$1 status=0
	shift
	"$@" >out 2>err || status=$?
	[ $status -eq "$wanted" ]
}

# ended STATUS PID
ended() {
	status=0
	wait "$2" || status=$?
	[ $status -eq "$1" ]
}

# says FILE PATTERN, wherever its lines were wrapped.
says() {
	tr -s '\n ' '  ' <"$1" | grep -q -e "$2"
}

not() {
	! "$@"
}

# Tries the command for half a minute of the guest's time.
await() {
	set +x
	for _ in $(seq 100); do
		"$@" && set -x && return
		sleep 0.3
	done
	echo "gave up on: $*"
	return 1
}

no_instance() {
	not ls -d "$tracing"/instances/schedview-*
}

is_recording() {
	grep -qs 1 "$tracing/instances/schedview-$1/tracing_on" &&
		grep -qs sched_switch "$tracing/instances/schedview-$1/set_event"
}

# figure FILE NAME [OPTION]...
figure() {
	file=$1 name=$2
	shift 2
	schedview --format csv "$@" "$file" | sed -n "s/^$name,//p" | tr -d '\r'
}

# Whether it is whole, and trace-cmd finds as many events in it, without a warning.
is_standard() {
	trace-cmd report -i "$1" >report 2>complaints
	[ ! -s complaints ]
	[ "$(grep -c ' \[00[01]\] ' report)" -eq "$(figure "$1" records)" ]
	schedview -s "$1" >/dev/null
}

terminal() {
	tmux -S /tmp/check/tmux "$@"
}

# Starts a shell on a terminal, and types the line.
enter() {
	[ -S tmux ] || terminal new-session -d -x 100 -y 30 sh
	terminal send-keys "$1" Enter
}

shows() {
	terminal capture-pane -p >screen && grep -q -e "$1" screen
}
