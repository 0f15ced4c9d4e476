/* The frames in a binary record of kernel_stack or user_stack. */
#ifndef SV_TRACEFS_STACK_H
#define SV_TRACEFS_STACK_H

#include "formats/tracefs/tracepoints.h"
#include "model/record.h"

/* A frame that is in none of the functions, which may be NULL, is given as its address. */
void sv_tracefs_add_frame(struct sv_record_brief *brief, uint64_t address,
			  const struct sv_tracefs_name_table *functions);
/* The same for each frame of a record. `long_size` is the kernel's. */
void sv_tracefs_add_frames(struct sv_record_brief *brief, const struct sv_tracefs_format *format,
			   const struct sv_tracefs_record *raw, uint32_t long_size,
			   const struct sv_tracefs_name_table *functions);

#endif
