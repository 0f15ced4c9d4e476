#include "tests/export/svg_reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Tags nest and close, quotes pair up, and there is no stray markup or number that is not one. */
static void check_well_formed(const char *svg)
{
	const char *open[8];
	size_t depth = 0;

	assert_equal(count_of(svg, "&"), count_of(svg, "&#"));
	assert_equal(count_of(svg, "<"), count_of(svg, ">"));
	assert_equal(count_of(svg, "nan") + count_of(svg, "inf") + count_of(svg, "width=\"-") +
			     count_of(svg, "=\"unknown"),
		     0);
	for (const char *tag = strstr(svg, "<svg"); tag; tag = strchr(tag + 1, '<')) {
		const char *end = tag;

		while (*(end += strcspn(end, "\">")) == '"')
			end += strcspn(end + 1, "\"<") + 2;
		assert_equal(*end, '>');
		if (tag[1] == '/') {
			REQUIRE(depth > 0);
			assert_memory_equal(open[--depth], tag + 2, (size_t)(end - tag - 2));
		} else if (end[-1] != '/') {
			REQUIRE(depth < SV_COUNT(open));
			open[depth++] = tag + 1;
		}
	}
	assert_equal(depth, 0);
	assert_contains(svg, "</svg>\n");
}

const char *svg_of(const char *arguments)
{
	const char *svg = output_of("schedview --export svg %s", arguments);

	check_well_formed(svg);
	return svg;
}

const char *find(const char *text, const char *part)
{
	assert_contains(text, part);
	return strstr(text, part);
}

static struct sv_text *next_text(void)
{
	static struct sv_text texts[32];
	static size_t used;
	struct sv_text *text = &texts[used++ % SV_COUNT(texts)];

	sv_text_clear(text);
	return text;
}

const char *group_at(const char *svg, const char *class, size_t index)
{
	struct sv_text *text = next_text();
	char tag[64];

	snprintf(tag, sizeof(tag), "<g class=\"%s\">", class);
	for (size_t i = 0; i <= index; i++)
		svg = find(svg + 1, tag);
	sv_text_add_bytes(text, svg, (size_t)(find(svg, "\n</g>") - svg));
	return sv_text_string(text);
}

const char *lane_of(const char *svg, const char *class, const char *label)
{
	for (size_t i = 0;; i++) {
		const char *lane = group_at(svg, class, i), *end = find(lane, "</text>");

		if (end[-1 - (ptrdiff_t)strlen(label)] == '>' &&
		    strncmp(end - strlen(label), label, strlen(label)) == 0)
			return lane;
	}
}

const char *tag_of_text(const char *svg, const char *words)
{
	char whole[128];

	snprintf(whole, sizeof(whole), ">%s</text>", words);
	return memrchr(svg, '<', (size_t)(find(svg, whole) - svg));
}

static const char *value_in(const char *tag, const char *name)
{
	char start[32];

	snprintf(start, sizeof(start), " %s=\"", name);
	return find(tag, start) + strlen(start);
}

double number_in(const char *tag, const char *name)
{
	return strtod(value_in(tag, name), NULL);
}

uint32_t colour_in(const char *tag, const char *name)
{
	return (uint32_t)strtoul(value_in(tag, name) + 1, NULL, 16);
}

double time_at(const char *svg, double x)
{
	const char *first = find(group_at(svg, "axis", 0), "<text"),
		   *second = find(first + 1, "<text");
	const double from = strtod(find(first, ">") + 1, NULL),
		     to = strtod(find(second, ">") + 1, NULL);

	return from + (to - from) * (x - number_in(first, "x")) /
			      (number_in(second, "x") - number_in(first, "x"));
}

void expect_stretch(const char *svg, const char *lane, const char *class, double from, double to)
{
	const double pixel = time_at(svg, 1) - time_at(svg, 0);
	char tag[64];

	snprintf(tag, sizeof(tag), "<rect class=\"%s\"", class);

	const double x = number_in(find(lane, tag), "x"), start = time_at(svg, x),
		     stop = time_at(svg, x + number_in(find(lane, tag), "width"));

	if (fabs(start - from) > pixel || fabs(stop - to) > pixel)
		FAIL("%s is from %g to %g, not from %g to %g", class, start, stop, from, to);
}

const char *legend_of(const char *svg)
{
	struct sv_text *words = next_text();

	for (const char *tag = find(svg, "<g class=\"legend\">");
	     (tag = strstr(tag + 1, "<text"));) {
		const char *start = find(tag, ">") + 1;

		sv_text_format(words, "%s%.*s", words->bytes.count ? "," : "",
			       (int)strcspn(start, "<"), start);
	}
	return sv_text_string(words);
}

void check_near(double found, double expected, double margin, int line)
{
	if (!(fabs(found - expected) <= margin))
		FAIL("line %d: %g is not within %g of %g", line, found, margin, expected);
}

int link_samples(void **state)
{
	(void)state;
	output_of("ln -sfn '%s' samples", sample_path("").text);
	return 0;
}
