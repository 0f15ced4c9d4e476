#include "tests/support/questions.h"

#include "sql/result.h"
#include "sql/schema.h"

#include <inttypes.h>
#include <string.h>

static const char *const relations[] = { "=", "=", "=", "<", "<=", ">", ">=", "!=", "is" };

static struct sv_result *ask(const struct sv_runs *runs, const struct sv_text *sql)
{
	struct sv_error error;

	return sv_query_all(&(struct sv_question){ sv_text_string(sql), .runs = runs }, &error);
}

/* The first rows of a table that has some, as SQL would write their values. */
static struct sv_result *pick_table(const struct sv_runs *runs, struct random *random,
				    struct sv_sql_table *table)
{
	for (;;) {
		struct sv_text sql = { 0 };

		if (!sv_sql_table_at(random_below(random, 32), runs, table))
			continue;
		for (size_t i = 0; i < table->count; i++)
			sv_text_format(&sql, "%s quote([%s])", i ? "," : "select",
				       table->columns[i].name);
		sv_text_format(&sql, " from %s limit 50", table->table->name);

		struct sv_result *rows = ask(runs, &sql);

		sv_text_free(&sql);
		if (rows && rows->row_count)
			return rows;
		sv_result_free(rows);
	}
}

/* Half the time it is one that has an index. */
static size_t pick_column(const struct sv_sql_table *table, struct random *random)
{
	size_t column = random_below(random, table->count);

	for (int tries = random_chance(random, 0.5) ? 20 : 0;
	     tries && !(table->columns[column].column && table->columns[column].column->index);
	     tries--)
		column = random_below(random, table->count);
	return column;
}

static size_t pick_like(const struct sv_sql_table *table, const struct sv_sql_column *other,
			struct random *random)
{
	size_t column = pick_column(table, random);

	for (int tries = 0; tries < 10 && other->column && table->columns[column].column &&
			    table->columns[column].column->kind != other->column->kind;
	     tries++)
		column = pick_column(table, random);
	return column;
}

static void add_condition(struct sv_text *sql, const struct sv_sql_table *table,
			  const struct sv_result *rows, struct random *random)
{
	static const char *const changes[] = {
		"",       "",       "",        " + 1",     " - 1",           " + 0.5",
		" - 0.5", " || ''", " * 1e30", " * -1e30", " collate nocase"
	};
	const size_t column = pick_column(table, random);

	sv_text_format(sql, "a.[%s] %s %s%s", table->columns[column].name,
		       RANDOM_PICK(random, relations),
		       sv_result_row(rows, random_below(random, rows->row_count))[column].text,
		       RANDOM_PICK(random, changes));
}

static void add_join(struct sv_text *sql, const struct sv_sql_table tables[2],
		     struct random *random)
{
	sv_text_format(sql, " %s join two b on 1", random_chance(random, 0.7) ? "" : "left");
	for (int64_t count = random_between(random, 1, 3); count > 0; count--) {
		const struct sv_sql_column *left =
			&tables[0].columns[pick_column(&tables[0], random)];

		sv_text_format(sql, " and a.[%s] %s b.[%s]", left->name,
			       RANDOM_PICK(random, relations),
			       tables[1].columns[pick_like(&tables[1], left, random)].name);
	}
	if (random_chance(random, 0.5))
		sv_text_add(sql, " and a.run = b.run");
}

bool check_random_question(const struct sv_runs *runs, struct random *random)
{
	struct sv_sql_table tables[2];
	struct sv_result *rows = pick_table(runs, random, &tables[0]);
	struct sv_text select = { 0 }, sql = { 0 };
	int64_t found[2][2];

	sv_result_free(pick_table(runs, random, &tables[1]));
	sv_text_format(&select, "select count(*), sum(length(quote(a.[%s]))) from one a",
		       tables[0].columns[pick_column(&tables[0], random)].name);
	if (random_chance(random, 0.6))
		add_join(&select, tables, random);
	for (int64_t i = 0, count = random_between(random, 0, 3); i < count; i++) {
		sv_text_add(&select, i == 0                       ? " where "
				     : random_chance(random, 0.5) ? " and "
								  : " or ");
		add_condition(&select, &tables[0], rows, random);
	}
	for (size_t copied = 0; copied < 2; copied++) {
		const char *how = copied ? "materialized" : "not materialized";

		sv_text_clear(&sql);
		sv_text_format(&sql,
			       "with one as %s (select * from %s), two as %s (select * from %s) %s",
			       how, tables[0].table->name, how, tables[1].table->name,
			       sv_text_string(&select));

		struct sv_result *answer = ask(runs, &sql);

		if (!answer)
			give_up(sv_text_string(&sql));
		found[copied][0] = answer->cells.items[0].integer;
		found[copied][1] = answer->cells.items[1].integer;
		sv_result_free(answer);
	}
	if (memcmp(found[0], found[1], sizeof(found[0])) != 0) {
		fprintf(stderr, "%" PRId64 " rows in place, and %" PRId64 " in the copies\n",
			found[0][0], found[1][0]);
		give_up(sv_text_string(&sql));
	}
	sv_result_free(rows);
	sv_text_free(&select);
	sv_text_free(&sql);
	return found[0][0] > 0;
}
