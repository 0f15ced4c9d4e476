/* A column names one member of a row's struct, and gives its type and unit. A list of columns ends
 * with one that has no name. */
#ifndef SV_TABLES_COLUMN_H
#define SV_TABLES_COLUMN_H

#include "tables/value.h"

enum {
	SV_MOST_COLUMNS = 128
};

/* The member of a cursor that a condition on the column can be turned into. That leaves out no row
 * that meets the condition, but may leave in some that do not. */
enum sv_index {
	SV_NOT_INDEXED,
	SV_BY_TIME, /* its window */
	SV_BY_TASK, /* its filter's tasks; the column holds ids */
	SV_BY_CPU,  /* its filter's processors; likewise */
	SV_BY_TYPE, /* its filter's record types; the column holds names */
};

struct sv_column {
	const char *name;
	enum sv_value_kind kind;
	size_t offset;

	/* If not NULL, it amends the member's value: to SV_NOTHING, say. */
	struct sv_value (*amend)(struct sv_value value, const void *row);
	const char *label; /* for people, where the name will not do */
	enum sv_index index;
	bool hidden;      /* it is read only by name or by SQL, and comes after all that are not */
	bool mixed;       /* `amend` turns some of its strings into integers */
	bool slow;        /* a quick cursor leaves it unknown */
	bool needs_store; /* it is unknown without one, though its table needs none */
};

/* The kind of value that a member's type can hold is checked at compile time. */
#define SV_HOLDS(member, kind)                                                                     \
	_Generic(member,                                                                           \
		bool: (kind) == SV_VALUE_TRUTH,                                                    \
		int64_t: (kind) < SV_VALUE_REAL && (kind) != SV_VALUE_TRUTH,                       \
		double: (kind) >= SV_VALUE_REAL && (kind) < SV_VALUE_STRING,                       \
		const char *: (kind) >= SV_VALUE_STRING)

/* The first three members of a column. */
#define SV_COLUMN(row, title, type, member)                                                        \
	.name = (title), .kind = SV_VALUE_##type,                                                  \
	.offset = offsetof(row, member) +                                                          \
		  0 * sizeof(char[SV_HOLDS(((row *)0)->member, SV_VALUE_##type) ? 1 : -1])

struct sv_value sv_column_value(const struct sv_column *column, const void *row);
/* NULL if there is none. */
const struct sv_column *sv_column_named(const struct sv_column *columns, const char *name);
/* These fill in an item for each column that is not hidden. The names end with NULL. */
void sv_column_names(const struct sv_column *columns, const char **names);
void sv_column_values(const struct sv_column *columns, const void *row, struct sv_value *values);

/* For `amend`: a member that is unknown does not apply to the row. */
struct sv_value sv_optional(struct sv_value value, const void *row);

#endif
