/* Records a trace, adds its chains as spans, and reads the figures back: build_trace OUTPUT */
#include <schedview.h>

#include <inttypes.h>
#include <stdio.h>

static const int64_t ms = 1000000;
static const struct sv_thread network = { 1, 1 }, worker = { 1, 2 }, requests = { 1, 3 };

static bool record_request(struct sv_builder *builder, struct sv_record *args, int64_t number,
			   struct sv_error *error)
{
	const int64_t at = 10 * number * ms;
	const size_t receive = sv_builder_count(builder), reply = receive + 3;

	sv_record_start(args, 0, "");
	sv_record_add_integer(args, "request", number);
	return sv_builder_begin(builder, network, at, "receive", args, error) &&
	       sv_builder_end(builder, network, at + ms, "receive", NULL, error) &&
	       sv_builder_counter(builder, network, at + ms, "served", (double)number, error) &&
	       sv_builder_begin(builder, worker, at + 2 * ms, "reply", NULL, error) &&
	       sv_builder_end(builder, worker, at + (4 + number) * ms, "reply", NULL, error) &&
	       sv_builder_flow(builder, "hand over", receive, reply, error);
}

static bool add_chains(struct sv_builder *builder, struct sv_error *error)
{
	struct sv_chains *chains = sv_chains_of_builder(builder, "receive+*reply-", false, error);
	const struct sv_chain *chain;
	bool ok = chains != NULL;

	for (size_t i = 0; ok && (chain = sv_chains_at(chains, i)); i++)
		ok = sv_builder_add_chain(builder, requests, chain, "request", error);
	sv_chains_free(chains);
	return ok;
}

static bool report(const char *path, struct sv_error *error)
{
	struct sv_metrics *metrics = sv_metrics_of_file(path, NULL, error);
	struct sv_span_figures figures;

	if (!metrics)
		return false;
	for (size_t i = 0; sv_metrics_span_figures(metrics, i, &figures); i++)
		printf("%s: %" PRId64 " spans, the longest %" PRId64 " ms\n", figures.name,
		       figures.durations.count, figures.durations.max_ns / ms);
	sv_metrics_free(metrics);
	return true;
}

int main(int argc, char **argv)
{
	const char *path = argc > 1 ? argv[1] : "requests.json";
	struct sv_error error;
	struct sv_builder *builder = sv_builder_new(&error);
	struct sv_record *args = builder ? sv_record_new(&error) : NULL;
	bool ok = args && sv_builder_name_process(builder, 1, "server", &error) &&
		  sv_builder_name_thread(builder, network, "network", &error) &&
		  sv_builder_name_thread(builder, worker, "worker", &error) &&
		  sv_builder_name_thread(builder, requests, "requests", &error);

	for (int64_t number = 0; ok && number < 3; number++)
		ok = record_request(builder, args, number, &error);
	ok = ok && add_chains(builder, &error) && sv_builder_write(builder, path, &error) &&
	     report(path, &error);
	if (!ok)
		fprintf(stderr, "%s\n", error.text);
	sv_record_free(args);
	sv_builder_free(builder);
	return !ok;
}
