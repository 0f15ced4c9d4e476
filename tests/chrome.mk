# The tests of the chrome format.

tests_bench_bench_SOURCES += tests/bench/chrome.c
