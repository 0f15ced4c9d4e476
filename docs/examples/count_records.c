/* Reads a trace's records with an analyser: count_records TRACE */
#include <schedview.h>

#include <inttypes.h>
#include <stdio.h>

struct counts {
	int64_t arrivals, others;
};

static bool on_arrival(const struct sv_record *record, void *context)
{
	(void)record;
	((struct counts *)context)->arrivals++;
	return true;
}

static bool on_miss(const struct sv_record *record, void *context)
{
	int64_t task;

	(void)context;
	if (sv_record_integer(record, "tid", &task))
		printf("task %" PRId64 " is late at %" PRId64 " ns\n", task,
		       sv_record_time(record));
	return false; /* stops the run */
}

static bool on_other(const struct sv_record *record, void *context)
{
	(void)record;
	((struct counts *)context)->others++;
	return true;
}

static void on_end(void *context)
{
	const struct counts *counts = context;

	printf("after %" PRId64 " arrivals and %" PRId64 " other records\n", counts->arrivals,
	       counts->others);
}

int main(int argc, char **argv)
{
	const struct sv_type_handler handlers[] = {
		{ "job_arrival", on_arrival },
		{ "deadline_miss", on_miss },
		{ NULL, NULL },
	};
	const struct sv_analyser analyser = { NULL, handlers, on_other, on_end };
	struct counts counts = { 0, 0 };
	struct sv_error error;
	struct sv_reader *reader = sv_reader_open(argc > 1 ? argv[1] : "-", NULL, &error);
	const bool ok = reader && sv_analyse(reader, &analyser, &counts, &error) &&
			sv_reader_complete(reader, &error);

	if (!ok)
		fprintf(stderr, "%s\n", error.text);
	sv_reader_free(reader);
	return !ok;
}
