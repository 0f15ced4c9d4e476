/* Events as records: all of them in file order, or one by its position. */
#ifndef SV_CHROME_RECORDS_H
#define SV_CHROME_RECORDS_H

#include "formats/chrome/file.h"

/* A second way into the input. */
struct sv_chrome_look_back {
	struct sv_window window;
	struct sv_json_scan scan;
	struct sv_chrome_event event;
};

/* Zeroed, it is at the start. */
struct sv_chrome_records {
	enum {
		SV_RECORDS_UNSCANNED,
		SV_RECORDS_OWN,
		SV_RECORDS_OF_KERNEL,
		SV_RECORDS_OVER
	} part;
	int64_t origin_ns;
	struct sv_chrome_look_back back, back_at_end;
};

/* The kernel's records follow the others. */
enum sv_step sv_chrome_next_record(struct sv_chrome_records *records, struct sv_chrome_file *file,
				   struct sv_record *record, struct sv_error *error);
/* With the "args" of the event at `end_position` merged in, unless that is SV_UNKNOWN. */
bool sv_chrome_reread(struct sv_chrome_records *records, struct sv_chrome_file *file,
		      int64_t position, int64_t end_position, struct sv_record *record,
		      struct sv_error *error);
void sv_chrome_records_free(struct sv_chrome_records *records);

#endif
