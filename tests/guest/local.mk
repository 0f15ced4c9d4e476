# scripts/guest runs these in QEMU.
EXTRA_DIST += tests/guest/init tests/guest/load.c tests/guest/common.sh tests/guest/bench.sh \
	tests/guest/commands.sh tests/guest/faults.sh tests/guest/safety.sh
