#include "formats/litmus/warnings.h"

#include "base/units.h"
#include "formats/warnings.h"

static void locate(struct sv_warning *warning, const struct sv_litmus_defects *first)
{
	warning->file = first->file->name;
	warning->offset = first->offset;
}

static void warn_of_damage(struct sv_warning_list *warnings,
			   const struct sv_litmus_prescan *prescan)
{
	const struct sv_litmus_defects *cuts = &prescan->cuts, *damage = &prescan->damage;

	if (cuts->count == 1)
		locate(sv_warn(warnings, SV_WARN_PARTIAL,
			       "cut short %s; every whole record is used", cuts->cause),
		       cuts);
	if (cuts->count > 1)
		locate(sv_warn(warnings, SV_WARN_PARTIAL,
			       "cut short %s, and %s more %s cut too; every whole record is used",
			       cuts->cause, sv_count(cuts->count - 1).text,
			       sv_plural(cuts->count - 1, "file is", "files are")),
		       cuts);
	if (damage->count)
		locate(sv_warn_of_damage(warnings, damage->count, damage->cause), damage);
}

static void warn_of_left_out(struct sv_warning_list *warnings, const struct sv_strings *left_out)
{
	const int64_t count = (int64_t)left_out->list.count;

	if (count)
		sv_warn(warnings, SV_WARN_INCONCLUSIVE,
			"%s %s of this recording %s left out (%s%s), so its jobs may be missing or wrong; give all its files",
			sv_count(count).text, sv_plural(count, "file", "files"),
			sv_plural(count, "was", "were"), left_out->list.items[0],
			count > 1 ? ", ..." : "");
}

static void note_count(struct sv_warning_list *warnings, enum sv_warning_kind kind, int64_t count,
		       const char *one, const char *many)
{
	if (count)
		sv_warn(warnings, kind, "%s %s", sv_count(count).text, sv_plural(count, one, many));
}

void sv_litmus_list_warnings(struct sv_warning_list *warnings, const struct sv_strings *left_out,
			     const struct sv_litmus_prescan *prescan,
			     const struct sv_litmus_anomalies *anomalies)
{
	sv_warnings_free(warnings);
	warn_of_left_out(warnings, left_out);
	warn_of_damage(warnings, prescan);
	note_count(
		warnings, SV_WARN_INCONCLUSIVE, anomalies->misordered,
		"release is left out, since a higher job number of its pid came before it",
		"releases are left out, since higher job numbers of their pids came before them");
	note_count(
		warnings, SV_WARN_NOTE, anomalies->unplaced,
		"completion is left out, since its release is neither recorded nor can be estimated",
		"completions are left out, since their releases are neither recorded nor can be estimated");
	note_count(warnings, SV_WARN_NOTE, anomalies->early,
		   "job completed before its release, and counts as finishing at it",
		   "jobs completed before their releases, and count as finishing at them");
	note_count(
		warnings, SV_WARN_NOTE, anomalies->passed,
		"job counts as unfinished although the next one completed; records may have been lost",
		"jobs count as unfinished although the next ones completed; records may have been lost");
}
