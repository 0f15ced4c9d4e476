tests_test_linux_SOURCES += \
	tests/record/facts.c \
	tests/record/machine.c tests/record/machine.h \
	tests/record/meaning.c \
	tests/record/recorder.c
tests_test_linux_LDADD = tests/libsupport.a lib/librecord.la $(LDADD)
