# shellcheck shell=sh disable=SC2154
# The four ways to record, from both builds.

live() {
	$ctl jobs=9999 &
	$hog jobs=999 &
	enter "$1 --record --deadline ctl=10ms; echo status \$?"
	await shows 'missed.*following'
	terminal send-keys e
	await shows 'hog (FIFO 90) outranked'
	terminal send-keys q
	await shows 'status 0'
}

to_a_file() {
	ends 0 env SUDO_UID=1000 SUDO_GID=1001 "$1" --record -o run.dat -- sh -c "$hog jobs=5 & $ctl"
	says out 'ctl (FIFO 80, every 20 ms) started up to .* late, 5 times: hog (FIFO 90) outranked it; it is pinned to cpu 1'
	[ ! -s err ]
	[ "$(stat -c '%a %u %g' run.dat)" = '600 1000 1001' ]
	is_standard run.dat
	[ "$(figure run.dat deadline_misses --deadline ctl=10ms)" = "$(sed -n 's/^ctl missed //p' out)" ]
	[ "$(figure run.dat estimated_jobs --deadline ctl=10ms)" = 0 ]
}

# The miss comes once the ring has gone round, and the program would run on for minutes.
flight() {
	ends 3 "$1" --record --deadline ctl=10ms --fail-on-miss --keep 1M -o miss.dat -- \
		$ctl work=500 jobs=9999 every=400 overrun=12000
	says out '1 of [0-9]* jobs missed.*it overran'
	not pidof load
	[ "$(figure miss.dat total_jobs --deadline ctl=10ms)" -lt 390 ]
	[ "$(figure miss.dat lost_events)" = 0 ]
	ends 0 "$1" --record --duration 1ms -o empty.dat
	[ $(($(stat -c %s miss.dat) - $(stat -c %s empty.dat))) -le 1100000 ]
	is_standard miss.dat
}

piped() {
	enter "$1 --record -o - -- sh -c '$hog jobs=999 & exec $ctl jobs=9999' 2>err | $1 -f --deadline ctl=10ms -; echo status \$?"
	await shows 'missed.*following'
	terminal send-keys q
	await shows 'status 0'
	says err 'hog (FIFO 90) outranked it'
}

for command in to_a_file live flight piped; do
	check $command schedview
	check $command schedview-static
	use_few_symbols
done
