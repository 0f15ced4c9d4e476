#include "output/chrome.h"

bool sv_write_chrome(struct sv_run *run, FILE *out, struct sv_error *error)
{
	(void)run;
	(void)out;
	return sv_fail(error, SV_ERROR_ARGUMENT, "this build cannot export Trace Event JSON");
}
