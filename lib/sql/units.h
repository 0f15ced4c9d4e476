/* The unit of a query's column, from its name, which is its expression unless AS gives another. */
#ifndef SV_SQL_UNITS_H
#define SV_SQL_UNITS_H

#include "tables/value.h"

/* Sums, differences and aggregates keep a unit. For anything else it is SV_VALUE_NOTHING. */
enum sv_value_kind sv_unit_of_expression(const char *text);

#endif
