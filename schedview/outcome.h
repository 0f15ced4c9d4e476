/* What came of reading one trace of a batch. */
#ifndef SCHEDVIEW_OUTCOME_H
#define SCHEDVIEW_OUTCOME_H

#include "schedview/listing.h"
#include "schedview/status.h"

struct outcome {
	bool is_read, passed_over;
	enum status status;
	struct sv_text messages;
	struct sv_text json; /* its summary, if that is the report */

	/* All that the table `runs` needs. The lists of the metrics are empty. */
	struct sv_run run;
	struct sv_metrics metrics;
};

/* A NULL run is one that could not be read, for that error. */
void outcome_note(struct outcome *outcome, const struct command *command,
		  const struct listed_trace *trace, const struct sv_run *run,
		  struct sv_error *error);
void outcome_free(struct outcome *outcome);

#endif
