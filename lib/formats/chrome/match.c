/* Finds what a backtracking matcher would, without backtracking. Working from the last group to
 * the first, it keeps for each event where the rest of the pattern ends if it starts there. */
#include "formats/chrome/pattern.h"

#include <stdlib.h>
#include <string.h>

/* For an end: it depends on events that have yet to come. */
#define UNDECIDED UINT32_MAX

struct group {
	const uint32_t *terms;
	size_t count;
};

struct matcher {
	const uint32_t *symbols;
	size_t count;
	bool more_may_come;
	uint32_t *terms;   /* the pattern's, as symbols of the events' names */
	uint32_t *borders; /* of a group's prefixes, as Knuth, Morris and Pratt have them */
	uint32_t *ends;    /* just past the match that starts at each event, or 0 */
	uint32_t *opened;  /* by name; all 0 between uses */
	bool *forbidden;   /* by symbol; likewise */
};

static struct group group_at(const struct matcher *matcher, const struct sv_pattern *pattern,
			     size_t index)
{
	const size_t first = index ? pattern->group_ends.items[index - 1] : 0;

	return (struct group){ matcher->terms + first, pattern->group_ends.items[index] - first };
}

/* Marks what a wildcard may not skip: the begins that the group before it leaves open, or the
 * ends that the group after it does. */
static void forbid(struct matcher *matcher, struct group group, enum sv_event_mark side)
{
	for (size_t i = 0; i < group.count; i++) {
		uint32_t *opened = &matcher->opened[group.terms[i] / SV_EVENT_MARKS];

		if (group.terms[i] % SV_EVENT_MARKS == SV_EVENT_BEGIN)
			++*opened;
		else if (group.terms[i] % SV_EVENT_MARKS == SV_EVENT_END)
			*opened = *opened ? *opened - 1 : side == SV_EVENT_END;
	}
	for (size_t i = 0; i < group.count; i++) {
		const uint32_t name = group.terms[i] / SV_EVENT_MARKS;

		matcher->forbidden[sv_symbol(name, side)] |= matcher->opened[name] > 0;
		matcher->opened[name] = 0;
	}
}

static void allow(struct matcher *matcher, struct group group, enum sv_event_mark side)
{
	for (size_t i = 0; i < group.count; i++)
		matcher->forbidden[sv_symbol(group.terms[i] / SV_EVENT_MARKS, side)] = false;
}

/* From each event, the nearest match that can be reached by skipping. */
static void prepend_wildcard(struct matcher *matcher)
{
	uint32_t nearest = matcher->ends[matcher->count];

	for (size_t i = matcher->count; i-- > 0;) {
		if (matcher->ends[i] || matcher->forbidden[matcher->symbols[i]])
			nearest = matcher->ends[i];
		matcher->ends[i] = nearest;
	}
}

static inline uint32_t extend(const struct matcher *matcher, struct group group, uint32_t matched,
			      uint32_t symbol)
{
	while (matched && (matched == group.count || group.terms[matched] != symbol))
		matched = matcher->borders[matched - 1];
	return matched + (group.terms[matched] == symbol);
}

/* Returns whether any match is left. */
static bool prepend_group(struct matcher *matcher, struct group group)
{
	uint32_t matched = 0, any = 0;

	matcher->borders[0] = 0;
	for (size_t i = 1; i < group.count; i++)
		matcher->borders[i] =
			extend(matcher, group, matcher->borders[i - 1], group.terms[i]);
	for (size_t i = 0; i < matcher->count; i++) {
		matched = extend(matcher, group, matched, matcher->symbols[i]);
		matcher->ends[i] = 0;
		if (matched == group.count)
			any |= matcher->ends[i + 1 - group.count] = matcher->ends[i + 1];
	}
	matcher->ends[matcher->count] = matcher->more_may_come ? UNDECIDED : 0;
	for (; matched && matcher->more_may_come; matched = matcher->borders[matched - 1])
		if (matched < group.count)
			matcher->ends[matcher->count - matched] = UNDECIDED;
	return any || matcher->more_may_come;
}

/* A name that does not occur becomes one that no event has. */
static void translate(struct matcher *matcher, const struct sv_pattern *pattern,
		      const struct sv_names *names)
{
	for (size_t i = 0; i < pattern->terms.count; i++) {
		const uint32_t term = pattern->terms.items[i];
		const char *text = sv_names_text(&pattern->names, term / SV_EVENT_MARKS);
		const uint32_t name = sv_names_find(names, text, strlen(text));

		matcher->terms[i] = sv_symbol(name == SV_NONE ? (uint32_t)names->list.count : name,
					      (enum sv_event_mark)(term % SV_EVENT_MARKS));
	}
}

static void find_ends(struct matcher *matcher, const struct sv_pattern *pattern, bool skip_any)
{
	size_t index = pattern->group_ends.count - 1;

	for (size_t i = 0; i <= matcher->count; i++)
		matcher->ends[i] = (uint32_t)i;
	for (; prepend_group(matcher, group_at(matcher, pattern, index)) && index; index--) {
		const struct group before = group_at(matcher, pattern, index - 1),
				   after = group_at(matcher, pattern, index);

		if (!skip_any) {
			forbid(matcher, before, SV_EVENT_BEGIN);
			forbid(matcher, after, SV_EVENT_END);
		}
		prepend_wildcard(matcher);
		allow(matcher, before, SV_EVENT_BEGIN);
		allow(matcher, after, SV_EVENT_END);
	}
}

bool sv_pattern_match(const struct sv_pattern *pattern, bool skip_any, const struct sv_names *names,
		      const uint32_t *symbols, size_t count, struct sv_matches *matches)
{
	struct matcher matcher = {
		.symbols = symbols,
		.count = count,
		.more_may_come = matches->more_may_come,
		.terms = calloc(pattern->terms.count, sizeof(uint32_t)),
		.borders = calloc(pattern->terms.count, sizeof(uint32_t)),
		.ends = calloc(count + 1, sizeof(uint32_t)),
		.opened = calloc(names->list.count + 1, sizeof(uint32_t)),
		.forbidden = calloc(names->list.count + 1, SV_EVENT_MARKS * sizeof(bool)),
	};
	bool ok = matcher.terms && matcher.borders && matcher.ends && matcher.opened &&
		  matcher.forbidden;
	uint32_t i = 0;

	if (ok) {
		translate(&matcher, pattern, names);
		find_ends(&matcher, pattern, skip_any);
	}
	for (; ok && i < count && matcher.ends[i] != UNDECIDED;
	     i = matcher.ends[i] ? matcher.ends[i] : i + 1)
		ok = !matcher.ends[i] ||
		     SV_APPEND(matches->list, (struct sv_match_range){ i, matcher.ends[i] - 1 });
	matches->decided = i;
	free(matcher.terms);
	free(matcher.borders);
	free(matcher.ends);
	free(matcher.opened);
	free(matcher.forbidden);
	return ok;
}
