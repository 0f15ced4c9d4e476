/* Loads a document a step at a time, so that no key waits for it. The trace is read. A large one is
 * then judged in steps, and finished on another thread. A change of deadlines repeats as much of
 * that as it must, and a reload does all of it in a second document. */
#ifndef SV_UI_LOAD_H
#define SV_UI_LOAD_H

#include "ui/document/document.h"

/* One step for a growing document that is not followed. It returns SV_STEP_WAIT if a pipe has
 * nothing new. After SV_STEP_END or SV_STEP_FAILED, the document no longer grows. */
enum sv_step sv_document_advance(struct sv_document *doc, struct sv_error *error);
/* Whether the load cannot go on until the document is refreshed. */
bool sv_load_awaits_refresh(const struct sv_document *doc);
/* Ends the trace where reading has got to. A large one has yet to be judged and finished. */
bool sv_document_stop_reading(struct sv_document *doc, struct sv_error *error);

/* Call it after the deadlines have changed. The document is then stale, growing or both. */
bool sv_document_change_deadlines(struct sv_document *doc, struct sv_error *error);
/* Whether a refresh has tried the deadlines, as they now are, on all of the trace. */
bool sv_has_checked_deadlines(const struct sv_document *doc);

bool sv_document_begin_reload(struct sv_document *doc, struct sv_error *error);
/* Shows the replacement, whose load has ended, at the same position. If that fails, nothing has
 * changed. */
bool sv_document_end_reload(struct sv_document *doc, struct sv_error *error);
/* Drops the replacement, if there is one. */
void sv_document_cancel_reload(struct sv_document *doc);

#endif
