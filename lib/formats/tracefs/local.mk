lib_libcore_la_SOURCES += \
	lib/formats/tracefs/bytes.h \
	lib/formats/tracefs/cursor.c lib/formats/tracefs/cursor.h \
	lib/formats/tracefs/describe.c lib/formats/tracefs/describe.h \
	lib/formats/tracefs/event_format.c lib/formats/tracefs/event_format.h \
	lib/formats/tracefs/name_table.c lib/formats/tracefs/name_table.h \
	lib/formats/tracefs/repeats.c lib/formats/tracefs/repeats.h \
	lib/formats/tracefs/ring_page.c lib/formats/tracefs/ring_page.h \
	lib/formats/tracefs/stack.c lib/formats/tracefs/stack.h \
	lib/formats/tracefs/task_state.c lib/formats/tracefs/task_state.h \
	lib/formats/tracefs/tracepoints.c lib/formats/tracefs/tracepoints.h \
	lib/formats/tracefs/tracing_data.c lib/formats/tracefs/tracing_data.h
