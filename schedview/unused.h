/* Tells of the options that a command's report makes no use of. */
#ifndef SCHEDVIEW_UNUSED_H
#define SCHEDVIEW_UNUSED_H

#include "schedview/options.h"

/* Prints one line, if there are any. Only the files tell whether a summary is of a batch. */
void warn_of_unused_options(const struct command *command, bool is_batch);

#endif
