/* Totals the writes in a QEMU log, as a simpletrace.py Analyzer would: qemu_writes LOG */
#include <schedview.h>

#include <inttypes.h>
#include <stdio.h>

struct totals {
	int64_t bytes, done, failed, others;
};

static void on_begin(void *context)
{
	*(struct totals *)context = (struct totals){ 0, 0, 0, 0 };
}

static bool on_start(const struct sv_record *record, void *context)
{
	struct totals *totals = context;
	int64_t bytes;

	if (!sv_record_integer(record, "bytes", &bytes))
		return false; /* the log has no declarations that fit */
	totals->bytes += bytes;
	return true;
}

static bool on_done(const struct sv_record *record, void *context)
{
	struct totals *totals = context;
	int64_t ret;

	totals->done++;
	totals->failed += sv_record_integer(record, "ret", &ret) && ret < 0;
	return true;
}

static bool on_other(const struct sv_record *record, void *context)
{
	(void)record;
	((struct totals *)context)->others++;
	return true;
}

static void on_end(void *context)
{
	const struct totals *totals = context;

	printf("%" PRId64 " bytes asked for, %" PRId64 " writes done, %" PRId64 " failed, %" PRId64
	       " other events\n",
	       totals->bytes, totals->done, totals->failed, totals->others);
}

int main(int argc, char **argv)
{
	const struct sv_type_handler handlers[] = {
		{ "qcow2_writev_start_req", on_start },
		{ "qcow2_writev_done_req", on_done },
		{ NULL, NULL },
	};
	const struct sv_analyser analyser = { on_begin, handlers, on_other, on_end };
	struct totals totals;
	struct sv_error error;
	struct sv_reader *reader = sv_reader_open(argc > 1 ? argv[1] : "-", NULL, &error);
	const bool ok = reader && sv_analyse(reader, &analyser, &totals, &error) &&
			sv_reader_complete(reader, &error);

	if (!ok)
		fprintf(stderr, "%s\n", error.text);
	for (size_t i = 0; ok && sv_reader_warning(reader, i); i++)
		fprintf(stderr, "warning: %s\n", sv_reader_warning(reader, i)->text);
	sv_reader_free(reader);
	return !ok;
}
