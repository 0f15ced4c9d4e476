/* Makes figures, and reads values back from them. */
#ifndef TESTS_EXPORT_SVG_READER_H
#define TESTS_EXPORT_SVG_READER_H

#include "tests/support/shell.h"

#define assert_near(found, expected, margin) check_near(found, expected, margin, __LINE__)
void check_near(double found, double expected, double margin, int line);

/* Sets up a group: all the sample traces are then in `samples`. */
int link_samples(void **state);
/* What `schedview --export svg` prints, once it is found to be well formed. */
const char *svg_of(const char *arguments);

/* The nth group of a class, or the first of a class with that label, from its tag to its end. It
 * must be there. Each lasts for the next few calls. */
const char *group_at(const char *svg, const char *class, size_t index);
const char *lane_of(const char *svg, const char *class, const char *label);
/* The first `part` of the text, which must have it. */
const char *find(const char *text, const char *part);
/* The start of the tag that holds those words. */
const char *tag_of_text(const char *svg, const char *words);
/* The first attribute of that name from `tag` on. */
double number_in(const char *tag, const char *name);
uint32_t colour_in(const char *tag, const char *name);

/* The time at an x, in the axis's unit, as a reader would take it from the first two ticks. */
double time_at(const char *svg, double x);
/* Checks the times at which the first rectangle of a class starts and ends. */
void expect_stretch(const char *svg, const char *lane, const char *class, double from, double to);
/* The legend's words, with commas between. */
const char *legend_of(const char *svg);

#endif
