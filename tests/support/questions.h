/* Random queries whose answers are known from SQLite's own tables. */
#ifndef TESTS_QUESTIONS_H
#define TESTS_QUESTIONS_H

#include "tables/runs.h"
#include "tests/support/support.h"

/* Asks for a random selection or join, of the tables in place and of copies that SQLite searches
 * by itself. It aborts if the two differ, and otherwise returns whether any row was found. */
bool check_random_question(const struct sv_runs *runs, struct random *random);

#endif
