#include "formats/faults.h"

#include "base/text.h"
#include "base/units.h"

void sv_faults_add(struct sv_faults *faults, const struct sv_error *fault)
{
	if (faults->count < SV_MOST_FAULTS)
		faults->list[faults->count++] = *fault;
}

void sv_fault_set_cut(struct sv_error *fault, const char *where, int64_t whole_records)
{
	sv_error_set(fault, SV_ERROR_PARTIAL, "cut short %s; the %s whole %s used", where,
		     sv_count(whole_records).text,
		     sv_plural(whole_records, "record before it is", "records before it are"));
}

void sv_fault_set_damage(struct sv_error *fault, int64_t skipped_records, const char *first_cause)
{
	sv_error_set(
		fault, SV_ERROR_PARTIAL, "skipped %s damaged %s %s", sv_count(skipped_records).text,
		sv_plural(skipped_records, "record, which", "records; the first"), first_cause);
}
