/* Tells the tracker what each entry of a BTF file means. */
#ifndef SV_BTF_TRANSLATE_H
#define SV_BTF_TRANSLATE_H

#include "formats/btf/system.h"

/* Entries come in time order. Their types are the registry's, and the time counts from its origin.
 */
bool sv_btf_translate(struct sv_btf_system *system, const struct sv_btf_entry *entry,
		      int64_t time_ns, struct sv_error *error);

#endif
