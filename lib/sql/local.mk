lib_libcore_la_SOURCES += \
	lib/sql/aggregates.c lib/sql/aggregates.h \
	lib/sql/errors.c lib/sql/errors.h \
	lib/sql/module.c lib/sql/module.h \
	lib/sql/query.c lib/sql/query.h \
	lib/sql/result.c lib/sql/result.h \
	lib/sql/scan.c lib/sql/scan.h \
	lib/sql/schema.c lib/sql/schema.h \
	lib/sql/units.c lib/sql/units.h
