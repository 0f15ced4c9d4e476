/* Traces that are large enough for the viewer to load in steps, and checks of what it then shows.
 */
#ifndef TESTS_LARGE_H
#define TESTS_LARGE_H

#include "analysis/metrics/metrics.h"
#include "tests/support/screen.h"

/* Of schedsim, of Trace Events and of Linux. */
struct path large_trace(void);
struct path many_spans(void);
struct path large_kernel_trace(void);

void check_same_tasks(const struct sv_metrics *a, const struct sv_metrics *b);
/* The viewer's misses are those that a new search of its run finds. */
void check_against_fresh_misses(const struct sv_viewer *viewer);
/* So are its figures and findings those of the file, loaded at once with the viewer's options. */
void check_against_plain_load(struct sv_viewer *viewer, struct path path);

#endif
