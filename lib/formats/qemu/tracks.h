/* The track store's groups and tracks for a log: spans, vCPUs, event families and losses. */
#ifndef SV_QEMU_TRACKS_H
#define SV_QEMU_TRACKS_H

#include "formats/format.h"
#include "formats/qemu/arguments.h"
#include "model/registry.h"
#include "model/track_store.h"

/* The vCPU that a cpu_index names, or SV_NONE: it is -1 outside a vCPU's thread. */
static inline uint32_t sv_qemu_vcpu_of(struct sv_qemu_value value)
{
	return !value.string && value.number < SV_PROCESSOR_LIMIT ? (uint32_t)value.number
								  : SV_NONE;
}

static inline uint32_t sv_qemu_event_vcpu(const struct sv_qemu_event *event)
{
	return event->declaration && event->declaration->vcpu_argument != SV_NONE
		       ? sv_qemu_vcpu_of(event->values[event->declaration->vcpu_argument])
		       : SV_NONE;
}

/* Whether --cpu takes what belongs to that vCPU, or with SV_NONE to none. */
static inline bool sv_qemu_selects(const struct sv_read_settings *settings, uint32_t vcpu)
{
	return !settings->selects_cpu ||
	       (vcpu != SV_NONE && settings->selects_cpu(settings->cpus_context, vcpu));
}

/* These find or add a track, and return SV_NONE on failure. */
uint32_t sv_qemu_span_track(struct sv_track_store *track_store, const char *name, int64_t order,
			    struct sv_error *error);
uint32_t sv_qemu_family_track(struct sv_track_store *track_store, const char *event,
			      struct sv_error *error);
/* `known` remembers the tracks of that kind. */
uint32_t sv_qemu_vcpu_track(struct sv_track_store *track_store, struct sv_idmap *known,
			    enum sv_track_kind kind, uint32_t vcpu, struct sv_error *error);

bool sv_qemu_mark_loss(struct sv_track_store *track_store, int64_t time_ns, int64_t position,
		       int64_t count, struct sv_error *error);

#endif
