/* Walks the jobs and explains those that missed: explain_misses TRACE SCENARIO */
#include <schedview.h>

#include <inttypes.h>
#include <stdio.h>

struct walk {
	struct sv_trace *trace;
	struct sv_error error;
	bool ok;
};

static bool explain_if_missed(const struct sv_job_info *job, void *context)
{
	struct walk *walk = context;

	if (!job->missed)
		return true;

	struct sv_explanation *why =
		sv_explanation_of_job(walk->trace, job->task, job->job, &walk->error);

	walk->ok = why != NULL;
	if (why)
		printf("%s job %" PRId64 " (%s): %s\n", job->name, job->job,
		       sv_root_cause_name(why->diagnosis->root_cause), why->summary);
	sv_explanation_free(why);
	return walk->ok;
}

int main(int argc, char **argv)
{
	if (argc != 3) {
		fputs("usage: explain_misses TRACE SCENARIO\n", stderr);
		return 64;
	}

	struct walk walk = { 0 };
	struct sv_options *options = sv_options_new(&walk.error);

	if (options && sv_options_set(options, SV_OPTION_SCENARIO, argv[2], &walk.error) &&
	    sv_options_set(options, SV_OPTION_TASK, "T2", &walk.error))
		walk.trace = sv_trace_load(argv[1], options, &walk.error);
	walk.ok = walk.trace != NULL;
	if (walk.ok)
		sv_trace_walk_jobs(walk.trace, explain_if_missed, &walk);
	if (!walk.ok)
		fprintf(stderr, "%s\n", walk.error.text);
	sv_trace_free(walk.trace);
	sv_options_free(options);
	return !walk.ok;
}
