#include "ui/views/metric_diff.h"

#include "output/comparison.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The entries after a heading. */
struct section {
	const struct sv_metric_entry *entries;
	size_t count;
};

static struct section section_at(const struct sv_metric_list *list, size_t heading)
{
	return (struct section){ list->list.items + heading + 1,
				 sv_metric_section_end(list, heading) - heading - 1 };
}

static void add_heading(const struct sv_metric_entry *heading, struct sv_metric_list *joined)
{
	struct sv_metric_entry entry = { .kind = SV_ENTRY_HEADING,
					 .cells = { { "A" }, { "B" }, { "change" }, { "in %" } },
					 .link = SV_NO_LINK };
	size_t last = 0;

	/* Of a table, the last column is compared. */
	while (last + 1 < SV_METRIC_CELLS && *heading->cells[last + 1].text)
		last++;
	snprintf(entry.label, sizeof(entry.label), "%.46s%s%.14s", heading->label, last ? ": " : "",
		 heading->cells[last].text);
	SV_PUSH(joined->list, entry);
}

/* Whether B less A says anything. */
static bool is_comparable(const struct sv_document *doc, const struct sv_metric_entry *entry)
{
	return entry->link.key ? sv_total_is_comparable(doc->comparison, entry->link.key)
			       : doc->comparison->same_kind;
}

/* One of the two may be NULL. */
static void add_row(const struct sv_document *doc, const struct sv_metric_entry *own,
		    const struct sv_metric_entry *other, struct sv_metric_list *joined)
{
	struct sv_metric_entry row = own ? *own : *other;
	struct sv_value values[SV_SIDES];

	values[doc->side] = own ? own->value : SV_NOTHING;
	values[sv_other_side(doc->side)] = other ? other->value : SV_NOTHING;

	const bool is_amount =
		row.value.kind == SV_VALUE_COUNT ||
		(row.value.kind >= SV_VALUE_DURATION && row.value.kind < SV_VALUE_STRING);
	const bool known = sv_value_is_known(values[SV_A]) && sv_value_is_known(values[SV_B]);
	const struct sv_change change = is_amount && known && is_comparable(doc, &row)
						? sv_change_between(values[SV_A], values[SV_B])
						: sv_change_between(SV_NOTHING, SV_NOTHING);

	row.kind = SV_ENTRY_CELLS;
	row.subject = NULL;
	row.is_minor = (!own || own->is_minor) && (!other || other->is_minor);
	row.cells[0] = sv_value_readable(values[SV_A]);
	row.cells[1] = sv_value_readable(values[SV_B]);
	row.cells[2] = sv_readable_change(change.change);
	row.cells[3] = sv_percent_change(&change);
	row.role = sv_is_changed(&change) ? SV_ROLE_STRONG : SV_ROLE_QUIET;
	if (sv_is_changed(&change) && row.link.key && strstr(row.link.key, "miss"))
		row.role = *row.cells[2].text == '+' ? SV_ROLE_LATE : SV_ROLE_GOOD;
	if (!own)
		row.link = SV_NO_LINK;
	SV_PUSH(joined->list, row);
}

/* The two are mostly in the same order, so each search starts after the last match. */
static void join_section(const struct sv_document *doc, struct section own, struct section other,
			 struct sv_metric_list *joined)
{
	bool *matched = calloc(other.count + 1, sizeof(*matched));
	size_t next = 0;

	sv_must(matched);
	for (size_t i = 0; i < own.count; i++) {
		const struct sv_metric_entry *partner = NULL;

		for (size_t tried = 0; tried < other.count && !partner; tried++) {
			const size_t at = (next + tried) % other.count;

			if (!matched[at] &&
			    strcmp(other.entries[at].label, own.entries[i].label) == 0) {
				partner = &other.entries[at];
				matched[at] = true;
				next = at + 1;
			}
		}
		add_row(doc, &own.entries[i], partner, joined);
	}
	for (size_t i = 0; i < other.count; i++)
		if (!matched[i])
			add_row(doc, NULL, &other.entries[i], joined);
	free(matched);
}

/* The heading with the same label, or the count. The first, which may name a range, is always
 * the same. */
static size_t find_heading(const struct sv_metric_list *from, size_t heading,
			   const struct sv_metric_list *in)
{
	size_t at = 0;

	while (heading && at < in->list.count &&
	       strcmp(in->list.items[at].label, from->list.items[heading].label) != 0)
		at = sv_metric_section_end(in, at);
	return at;
}

void sv_join_metrics(const struct sv_document *doc, const struct sv_metric_list *own,
		     const struct sv_metric_list *other, struct sv_metric_list *joined)
{
	const struct section none = { 0 };

	for (size_t at = 0; at < own->list.count; at = sv_metric_section_end(own, at)) {
		const size_t partner = find_heading(own, at, other);

		add_heading(&own->list.items[at], joined);
		join_section(doc, section_at(own, at),
			     partner < other->list.count ? section_at(other, partner) : none,
			     joined);
	}
	for (size_t at = 0; at < other->list.count; at = sv_metric_section_end(other, at)) {
		if (find_heading(other, at, own) < own->list.count)
			continue;
		add_heading(&other->list.items[at], joined);
		join_section(doc, none, section_at(other, at), joined);
	}
}
