/* Tab completion of commands, their arguments, task names and record types. */
#ifndef SV_UI_COMPLETION_H
#define SV_UI_COMPLETION_H

#include "ui/viewer.h"

/* Extends the word before the prompt's cursor as far as its candidates agree, and lists them. */
void sv_complete(struct sv_viewer *viewer);

#endif
