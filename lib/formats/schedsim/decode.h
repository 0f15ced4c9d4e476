/* From a scanned JSON object to what a schedsim record says, in any of the three generations. */
#ifndef SV_SCHEDSIM_DECODE_H
#define SV_SCHEDSIM_DECODE_H

#include "base/decimal.h"
#include "base/names.h"
#include "input/json_phrases.h"
#include "model/record.h"

enum sv_schedsim_kind {
	SV_SIM_OTHER,
	SV_SIM_ARRIVAL,
	SV_SIM_DISPATCH,
	SV_SIM_PREEMPTION,
	SV_SIM_FINISH,
	SV_SIM_RUNNING_MISS,
	SV_SIM_QUEUED_MISS,
	SV_SIM_REJECTION,
	SV_SIM_PLACEMENT,
	SV_SIM_CLUSTER_MOVE,
	SV_SIM_ACTIVATED,
	SV_SIM_IDLED,
	SV_SIM_SLEEP,
	SV_SIM_STALL,
	SV_SIM_CORE_STATE,
	SV_SIM_FREQUENCY,
	SV_SIM_ENERGY,
	SV_SIM_BUSY_TIME,
	SV_SIM_SERVER_READY,
	SV_SIM_SERVER_RUNNING,
	SV_SIM_SERVER_NOT_CONTENDING,
	SV_SIM_SERVER_INACTIVE,
	SV_SIM_EXHAUSTED,
	SV_SIM_REPLENISHED,
	SV_SIM_POSTPONED,
	SV_SIM_STOPPED,
	/* Only an export of another format has these two. */
	SV_SIM_TASK_INFO,
	SV_SIM_EVENTS_LOST,
};

/* Ids are the trace's own. What a record does not have is SV_UNKNOWN or NAN. */
struct sv_schedsim_entry {
	int64_t time_ns, position;
	int64_t task, cpu, cluster;
	int64_t time_value_ns; /* its deadline, budget or duration */
	double real_value;     /* its frequency, energy, utilization or C-state */
	uint32_t type;         /* in the decoder's types */
	enum sv_schedsim_kind kind;
};

/* All that the chunk decoder needs. */
struct sv_schedsim_style {
	struct sv_tick tick;
	struct sv_phrases phrases;
	/* Most records are of the same instant as the one before, so its text is kept. */
	char last_time[32];
	uint32_t last_time_length;
	int64_t last_time_ns;
};

/* Zero it and set the style's tick. */
struct sv_schedsim_decoder {
	struct sv_schedsim_style style;
	struct sv_names types;
	SV_ARRAY(uint8_t) rows; /* each type's row in the table of known ones */
	struct sv_text scratch;
};

enum sv_decoded {
	SV_DECODED,
	SV_DECODED_DAMAGED, /* *lack says what it lacks */
	SV_DECODE_FAILED,
};

enum sv_decoded sv_schedsim_decode(struct sv_schedsim_decoder *decoder,
				   const struct sv_json_scan *scan, struct sv_schedsim_entry *entry,
				   const char **lack, struct sv_error *error);
/* Learns the phrases of an object that was decoded as `entry`. The one before ends at `from`. */
void sv_schedsim_learn(struct sv_schedsim_decoder *decoder, const char *from,
		       const struct sv_json_scan *scan, const struct sv_schedsim_entry *entry);
/* From the end of one record, it decodes the next if that is usable and of known phrases. */
extern const struct sv_chunk_decoder sv_schedsim_chunk_decoder;
/* Copies every field of an object that has been decoded as `entry`. */
bool sv_schedsim_fill_record(const struct sv_schedsim_decoder *decoder,
			     const struct sv_json_scan *scan, const struct sv_schedsim_entry *entry,
			     struct sv_record *record, struct sv_error *error);
void sv_schedsim_decoder_free(struct sv_schedsim_decoder *decoder);

enum sv_schedsim_kind sv_schedsim_kind_of(const char *type);
/* Whether a field holds a time, and so is in the trace's unit. */
bool sv_schedsim_is_time_field(const char *name);

#endif
