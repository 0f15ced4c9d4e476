/* Gives SQLite each table as a virtual one, whose rows are those of every run in turn. */
#ifndef SV_SQL_MODULE_H
#define SV_SQL_MODULE_H

#include "sql/query.h"

#include <sqlite3.h>

struct sv_module {
	const struct sv_question *question;
	enum sv_keep needs;      /* for the statements prepared so far */
	struct sv_error failure; /* why a table could not be read; otherwise its code is SV_OK */
};

/* The module must outlive the database. Returns SQLite's result code. */
int sv_add_virtual_tables(sqlite3 *database, struct sv_module *module);

#endif
