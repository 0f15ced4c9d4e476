#include "formats/litmus/warnings.h"

#include "base/units.h"
#include "formats/litmus/grouping.h"

void sv_litmus_warn_of_damage(struct sv_warnings *warnings, const struct sv_litmus_prescan *prescan)
{
	if (prescan->cuts.count) {
		struct sv_error *cut = &warnings->list[warnings->count++];
		const int64_t others = prescan->cuts.count - 1;

		if (others)
			sv_error_set(
				cut, SV_ERROR_PARTIAL,
				"cut short %s, and %s more %s cut too; every whole record is used",
				prescan->cuts.cause, sv_count(others).text,
				sv_plural(others, "file is", "files are"));
		else
			sv_error_set(cut, SV_ERROR_PARTIAL,
				     "cut short %s; every whole record is used",
				     prescan->cuts.cause);
		cut->offset = prescan->cuts.offset;
		sv_error_locate(cut, prescan->cuts.file->name);
	}
	if (prescan->damage.count) {
		struct sv_error *damage = &warnings->list[warnings->count++];

		sv_error_set(damage, SV_ERROR_PARTIAL, "skipped %s damaged %s %s",
			     sv_count(prescan->damage.count).text,
			     sv_plural(prescan->damage.count, "record, which",
				       "records of the recording; the first"),
			     prescan->damage.cause);
		damage->offset = prescan->damage.offset;
		sv_error_locate(damage, prescan->damage.file->name);
	}
}

bool sv_litmus_warn_of_left_out(struct sv_warnings *warnings, const char *name,
				const struct sv_strings *paths, struct sv_error *error)
{
	struct sv_strings left_out = { 0 };
	const bool ok = !paths || sv_litmus_find_left_out(paths, &left_out, error);
	const int64_t count = (int64_t)left_out.list.count;

	if (ok && count) {
		struct sv_error *doubt = &warnings->list[warnings->count++];

		sv_error_set(
			doubt, SV_ERROR_DOUBT,
			"%s %s of this recording %s left out (%s%s), so its jobs may be missing or wrong; give all its files",
			sv_count(count).text, sv_plural(count, "file", "files"),
			sv_plural(count, "was", "were"), left_out.list.items[0],
			count > 1 ? ", ..." : "");
		sv_error_locate(doubt, name);
	}
	sv_strings_free(&left_out);
	return ok;
}

static void note_count(struct sv_warnings *warnings, const char *name, enum sv_error_code code,
		       int64_t count, const char *one, const char *many)
{
	if (count) {
		struct sv_error *warning = &warnings->list[warnings->count++];

		sv_error_set(warning, code, "%s %s", sv_count(count).text,
			     sv_plural(count, one, many));
		sv_error_locate(warning, name);
	}
}

void sv_litmus_warn_of_misfits(struct sv_warnings *warnings, const char *name,
			       const struct sv_litmus_misfits *misfits)
{
	note_count(
		warnings, name, SV_ERROR_DOUBT, misfits->misordered,
		"release is left out, since a higher job number of its pid came before it",
		"releases are left out, since higher job numbers of their pids came before them");
	note_count(
		warnings, name, SV_ERROR_NOTE, misfits->unplaced,
		"completion is left out, since its release is neither recorded nor can be estimated",
		"completions are left out, since their releases are neither recorded nor can be estimated");
	note_count(warnings, name, SV_ERROR_NOTE, misfits->early,
		   "job completed before its release, and counts as finishing at it",
		   "jobs completed before their releases, and count as finishing at them");
	note_count(
		warnings, name, SV_ERROR_NOTE, misfits->passed,
		"job counts as unfinished although the next one completed; records may have been lost",
		"jobs count as unfinished although the next ones completed; records may have been lost");
}
