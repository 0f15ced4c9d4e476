#include "formats/schedsim/encode.h"

#include "base/units.h"
#include "formats/schedsim/decode.h"

#include <string.h>

static void add_field(struct sv_text *text, const struct sv_field *field)
{
	sv_text_add(text, ", ");
	sv_field_add_json(text, field);
}

static void add_seconds(struct sv_text *text, const char *name, int64_t time_ns)
{
	const struct sv_figure seconds = sv_exactly_in_unit(time_ns, SV_UNIT_S);

	add_field(text, &(struct sv_field){ name, seconds.text, SV_FIELD_NUMBER });
}

void sv_schedsim_reencode(struct sv_text *text, const struct sv_record *record, struct sv_tick tick,
			  int64_t relative_deadline_ns)
{
	bool needs_deadline = relative_deadline_ns != SV_UNKNOWN &&
			      sv_schedsim_kind_of(sv_record_type(record)) == SV_SIM_ARRIVAL;
	struct sv_field field;

	sv_text_add(text, "{\"time\": ");
	sv_text_add(text, sv_exactly_in_unit(record->time_ns, SV_UNIT_S).text);
	sv_text_add(text, ", \"type\": ");
	sv_text_add_json(text, sv_record_type(record));
	for (size_t i = 0; sv_record_field_at(record, i, &field); i++) {
		int64_t time_ns;
		const bool is_time =
			sv_schedsim_is_time_field(field.name) &&
			sv_decimal_ticks_to_ns(field.text, strlen(field.text), tick, &time_ns);

		if (needs_deadline && strcmp(field.name, "deadline") == 0) {
			if (!is_time)
				continue;
			needs_deadline = false;
		}
		if (is_time && !sv_tick_is(tick, SV_UNIT_S))
			add_seconds(text, field.name, time_ns);
		else
			add_field(text, &field);
	}
	if (needs_deadline)
		add_seconds(text, "deadline", record->time_ns + relative_deadline_ns);
	sv_text_add(text, "}");
}

void sv_schedsim_encode(struct sv_text *text, const struct sv_record *record)
{
	sv_schedsim_reencode(text, record, sv_tick_of(SV_UNIT_S), SV_UNKNOWN);
}

void sv_schedsim_name_processor(struct sv_record *record, int64_t time_ns, int64_t cpu,
				int64_t cluster)
{
	sv_record_start(record, time_ns, "proc_idled");
	sv_record_add_integer(record, "cpu", cpu);
	if (cluster != SV_UNKNOWN)
		sv_record_add_integer(record, "cluster_id", cluster);
}
