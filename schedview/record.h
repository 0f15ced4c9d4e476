/* --record: runs the recorder, with a command, a viewer or a gate beside it, and then reports. */
#ifndef SCHEDVIEW_RECORD_H
#define SCHEDVIEW_RECORD_H

#include "schedview/options.h"
#include "schedview/status.h"

enum status run_recording(struct command *command);

#endif
