/* --diff A B. */
#ifndef SCHEDVIEW_COMPARING_H
#define SCHEDVIEW_COMPARING_H

#include "schedview/options.h"
#include "schedview/status.h"

enum status run_comparison(struct command *command);

#endif
