/* Takes the place of malloc and its relatives in the whole process, libraries included, so that
 * a test can have any one allocation fail. Not for use while a second thread allocates. */
#ifndef TESTS_ALLOCATIONS_H
#define TESTS_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Allows that many more, and then has one fail. */
void allocations_allow(int64_t count);
void allocations_refuse_all(void);
/* Lets all succeed again, and tells whether any failed. */
bool allocations_resume(void);
/* Blocks allocated, less blocks freed. */
int64_t allocations_held(void);
/* The most bytes that were ever asked for at once. */
size_t allocations_largest(void);

#endif
