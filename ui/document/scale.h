/* Maps a range of time to columns of the screen. */
#ifndef SV_UI_SCALE_H
#define SV_UI_SCALE_H

#include "model/sink.h"

/* Each column is at least a nanosecond long. `x` is where the first is on the screen. */
struct sv_scale {
	struct sv_range range;
	int x, columns;
};

/* The times that a column covers. */
struct sv_range sv_scale_cell(struct sv_scale scale, int column);
/* The column that holds a time: -1 before the range, and `columns` after it. */
int sv_scale_column(struct sv_scale scale, int64_t time_ns);

#endif
