#include "formats/warnings.h"

#include "base/text.h"
#include "base/units.h"

struct sv_warning *sv_warn_of_cut(struct sv_warning_list *warnings, const char *where,
				  int64_t whole_records)
{
	return sv_warn(warnings, SV_WARN_PARTIAL, "cut short %s; the %s whole %s used", where,
		       sv_count(whole_records).text,
		       sv_plural(whole_records, "record before it is", "records before it are"));
}

struct sv_warning *sv_warn_of_damage(struct sv_warning_list *warnings, int64_t skipped_records,
				     const char *first_cause)
{
	return sv_warn(warnings, SV_WARN_PARTIAL, "skipped %s damaged %s %s",
		       sv_count(skipped_records).text,
		       sv_plural(skipped_records, "record, which", "records; the first"),
		       first_cause);
}

void sv_warning_set_offset(struct sv_warning *warning, struct sv_input *input, int64_t offset)
{
	warning->offset = offset;
	warning->line = sv_input_line_at(input, offset);
}
