tests_libsupport_a_SOURCES += tests/support/ecu.c tests/support/ecu.h
tests_test_formats_SOURCES += tests/formats/btf/reader.c
