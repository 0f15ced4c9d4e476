/* What a prescan notes of the records that it is given. */
#ifndef SV_FORMATS_LITMUS_PRESCAN_RECORDS_H
#define SV_FORMATS_LITMUS_PRESCAN_RECORDS_H

#include "formats/litmus/prescan.h"

/* These three return false when memory runs out. */
bool sv_litmus_note_block(struct sv_litmus_prescan *prescan, struct sv_litmus_file *file,
			  const struct sv_litmus_block *block);
/* Adds what another prescan has noted of the files that follow, as if this had read them too. Its
 * pages of job flags are left out, to be joined afterwards one by one. */
bool sv_litmus_join_prescans(struct sv_litmus_prescan *prescan,
			     const struct sv_litmus_prescan *later);
bool sv_litmus_join_page(struct sv_litmus_prescan *prescan, const struct sv_litmus_prescan *later,
			 size_t index);

/* The bytes are in the file's window. */
void sv_litmus_note_defect(struct sv_litmus_defects *defects, const struct sv_litmus_file *file,
			   const char *bytes, const char *cause);

#endif
