/* What a BTF file has beside its schedule. Each of these is at the tracker's time, and takes the
 * name from the entry's target. */
#ifndef SV_BTF_TRACKS_H
#define SV_BTF_TRACKS_H

#include "formats/btf/system.h"

/* A name's index in the track store; SV_NONE when memory runs out. */
uint32_t sv_btf_label(struct sv_btf_system *system, uint32_t name);

/* A runnable or an interval is a span of its task. */
bool sv_btf_begin_call(struct sv_btf_system *system, uint32_t task,
		       const struct sv_btf_entry *entry, struct sv_error *error);
void sv_btf_end_call(struct sv_btf_system *system, uint32_t task, const struct sv_btf_entry *entry);
void sv_btf_end_all_calls(struct sv_btf_system *system, uint32_t task);
/* A lock has a span for each holder, who is SV_NONE once it is free. */
bool sv_btf_set_holder(struct sv_btf_system *system, uint32_t holder,
		       const struct sv_btf_entry *entry, struct sv_error *error);
bool sv_btf_add_stimulus(struct sv_btf_system *system, const struct sv_btf_entry *entry,
			 struct sv_error *error);
bool sv_btf_add_sample(struct sv_btf_system *system, const struct sv_btf_entry *entry,
		       struct sv_error *error);

#endif
