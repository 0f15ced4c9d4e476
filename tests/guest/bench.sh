# shellcheck shell=sh disable=SC2154
# The recorder against trace-cmd record, under hackbench, with the same events and buffers. All runs
# on one processor, since the emulator would charge each of two for the other's instructions too.

cd /tmp || exit
mkfifo started finished
schedview --record -o run.dat -- sh -c "cat $tracing/instances/*/set_event >events" >/dev/null
events=$(sed 's/^/-e /' events)

cpu_time() {
	awk '{ printf "%.2f", $1 + $2 }' cpu
}

# measure NAME RECORDER...: hackbench is not the recorder's child, so its time is not counted.
measure() {
	name=$1
	shift
	time -o cpu -f '%U %S' "$@" sh -c 'echo >started; cat finished' >/dev/null 2>&1 &
	cat started >/dev/null
	took=$(hackbench $load | sed -n 's/^Time: //p')
	echo >finished
	wait
	echo "$name: $(cpu_time) s of CPU, $(figure run.dat records) events, lost $(figure run.dat lost_events);" \
		"hackbench took $took s"
}

for load in '-g 1 -l 500' '-p -g 4 -l 300'; do
	echo "hackbench $load"
	rm -f run.dat
	measure trace-cmd trace-cmd record -o run.dat -B bench -C mono -b 16384 $events
	rm -f run.dat
	measure schedview schedview --record --buffer 16M -o run.dat --
	time -o cpu -f '%U %S' schedview -s run.dat >/dev/null 2>&1
	echo "  of which the summary, once recording has ended: $(cpu_time) s"
done
