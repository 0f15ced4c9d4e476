/* Emits records as a simulator would, to memory and to a file: emit_records OUTPUT */
#include <schedview.h>

#include <inttypes.h>
#include <stdio.h>

static const int64_t ms = 1000000;

static bool emit(struct sv_writer *writer, struct sv_record *record, int64_t time_ns,
		 const char *type, struct sv_error *error)
{
	sv_record_start(record, time_ns, type);
	sv_record_add_integer(record, "tid", 1);
	sv_record_add_integer(record, "cpu", 0);
	return sv_writer_emit(writer, record, error);
}

/* One task with a period of 10 ms, whose jobs take 2, 4 and 6 ms. */
static bool simulate(struct sv_writer *writer, struct sv_error *error)
{
	struct sv_record *record = sv_record_new(error);
	bool ok = record != NULL;

	for (int64_t job = 0; job < 3 && ok; job++)
		ok = emit(writer, record, 10 * job * ms, "job_arrival", error) &&
		     emit(writer, record, 10 * job * ms, "task_scheduled", error) &&
		     emit(writer, record, (12 * job + 2) * ms, "job_finished", error);
	sv_record_free(record);
	return ok && sv_writer_finish(writer, error);
}

/* Takes the metrics over. */
static bool report(const char *source, struct sv_metrics *metrics)
{
	if (!metrics)
		return false;
	printf("%s: %" PRId64 " jobs, mean response %" PRId64 " ns, utilization %.2f\n", source,
	       sv_metrics_totals(metrics)->completed_jobs,
	       sv_metrics_task(metrics, 0)->response.mean_ns,
	       sv_metrics_processor(metrics, 0)->utilization);
	sv_metrics_free(metrics);
	return true;
}

int main(int argc, char **argv)
{
	const char *path = argc > 1 ? argv[1] : "run.json";
	struct sv_error error;
	struct sv_writer *memory = sv_writer_new_memory(&error);
	struct sv_writer *file = memory ? sv_writer_new_file(path, &error) : NULL;
	const bool ok = file && simulate(memory, &error) && simulate(file, &error) &&
			report("memory", sv_metrics_of_writer(memory, NULL, &error)) &&
			report("file", sv_metrics_of_file(path, NULL, &error));

	if (!ok)
		fprintf(stderr, "%s\n", error.text);
	sv_writer_free(file);
	sv_writer_free(memory);
	return !ok;
}
