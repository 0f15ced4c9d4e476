/* Reads --scenario and --platform, which go with a trace of any format, though the layouts and
 * the code are schedsim's. Each fills a zeroed result, to be freed even on failure. */
#ifndef SV_FORMATS_PLAN_FILES_H
#define SV_FORMATS_PLAN_FILES_H

#include "model/plan.h"

bool sv_load_scenario(const char *path, struct sv_scenario *scenario, struct sv_error *error);
bool sv_load_platform(const char *path, struct sv_platform *platform, struct sv_error *error);

#endif
