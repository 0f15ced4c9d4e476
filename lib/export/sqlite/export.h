/* The tables that a query sees, as a database file. docs/guide/queries.md describes the format. */
#ifndef SV_EXPORT_SQLITE_EXPORT_H
#define SV_EXPORT_SQLITE_EXPORT_H

#include "export/request.h"

#include <stdio.h>

bool sv_write_sqlite(const struct sv_export_request *request, FILE *out, struct sv_error *error);
/* Whether a file that starts so was written this way, by any version. */
bool sv_is_sqlite_export(const char *head, size_t length);

#endif
