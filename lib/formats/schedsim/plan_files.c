/* Reads schedsim's scenario and platform files. */
#include "formats/plan_files.h"

#include "base/units.h"
#include "input/json_file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The digits of a number, quoted or not; "" for anything else. jansson has made a real into a
 * double, but its shortest form is what was written, up to 15 digits. */
static struct sv_figure digits_of(const json_t *value)
{
	struct sv_figure figure = { "" };

	if (json_is_integer(value))
		return sv_plain_integer(json_integer_value(value));
	if (json_is_real(value))
		return sv_shortest_real(json_real_value(value));
	if (json_is_string(value) && json_string_length(value) < sizeof(figure.text))
		memcpy(figure.text, json_string_value(value), json_string_length(value));
	return figure;
}

static int64_t integer_of(const json_t *value)
{
	const struct sv_figure digits = digits_of(value);
	int64_t integer;

	return sv_decimal_to_integer(digits.text, strlen(digits.text), &integer) ? integer
										 : SV_UNKNOWN;
}

static const json_t *member(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return json_is_null(value) ? NULL : value;
}

static bool read_seconds(const json_t *task, size_t index, const char *key, int64_t *time_ns,
			 struct sv_error *error)
{
	const struct sv_figure digits = digits_of(member(task, key));

	return !member(task, key) ||
	       (sv_decimal_to_ns(digits.text, strlen(digits.text), SV_UNIT_S, time_ns) &&
		*time_ns > 0) ||
	       sv_fail(error, SV_ERROR_INPUT, "tasks[%zu].%s: expected a number of seconds above 0",
		       index, key);
}

/* NAN for what is no number. */
static double real_of(const json_t *value)
{
	const struct sv_figure digits = digits_of(value);
	double real;

	return sv_decimal_to_real(digits.text, strlen(digits.text), &real) ? real : NAN;
}

/* A share of the period may stand in place of the WCET. */
static bool read_utilization(const json_t *task, size_t index, struct sv_task_params *params,
			     struct sv_error *error)
{
	const double share = real_of(member(task, "utilization"));

	if (!member(task, "utilization") || params->wcet_ns != SV_UNKNOWN ||
	    params->period_ns == SV_UNKNOWN)
		return true;
	if (!(share >= 0) || share * (double)params->period_ns >= (double)SV_TIME_LIMIT_NS)
		return sv_fail(error, SV_ERROR_INPUT,
			       "tasks[%zu].utilization: expected a share of the period", index);
	if (share > 0)
		params->wcet_ns = llround(share * (double)params->period_ns);
	return true;
}

static int compare_times(const void *left, const void *right)
{
	return sv_compare(*(const int64_t *)left, *(const int64_t *)right);
}

/* They serve only to recognise the run, so a list that cannot be read counts as none. */
static bool read_arrivals(const json_t *jobs, struct sv_planned_task *planned,
			  struct sv_error *error)
{
	if (!SV_EXTEND(planned->arrivals_ns, json_array_size(jobs)))
		return sv_fail_memory(error);
	for (size_t i = 0; i < planned->arrivals_ns.count; i++) {
		const struct sv_figure digits =
			digits_of(member(json_array_get(jobs, i), "arrival"));

		if (!sv_decimal_to_ns(digits.text, strlen(digits.text), SV_UNIT_S,
				      &planned->arrivals_ns.items[i]))
			planned->arrivals_ns.count = 0;
	}
	SV_SORT(planned->arrivals_ns, compare_times);
	return true;
}

static bool read_task(const json_t *task, size_t index, struct sv_planned_task *planned,
		      struct sv_error *error)
{
	const char *name = json_string_value(member(task, "name"));

	*planned =
		(struct sv_planned_task){ integer_of(member(task, "id")),
					  name ? strdup(name) : NULL, .params = SV_NO_TASK_PARAMS };
	if (name && !planned->name)
		return sv_fail_memory(error);
	if (planned->id == SV_UNKNOWN && (!name || member(task, "id")))
		return sv_fail(
			error, SV_ERROR_INPUT,
			"tasks[%zu]: expected an object with a whole number as \"id\", or a \"name\"",
			index);
	/* Its period would silently take the place of the deadline that was meant. */
	if (member(task, "deadline") && !member(task, "relative_deadline"))
		return sv_fail(error, SV_ERROR_INPUT,
			       "tasks[%zu].deadline: write \"relative_deadline\"", index);
	if (!member(task, "period") && !member(task, "relative_deadline"))
		return sv_fail(error, SV_ERROR_INPUT,
			       "tasks[%zu]: expected a \"period\" or a \"relative_deadline\"",
			       index);
	return read_seconds(task, index, "period", &planned->params.period_ns, error) &&
	       read_seconds(task, index, "relative_deadline", &planned->params.deadline_ns,
			    error) &&
	       read_seconds(task, index, "wcet", &planned->params.wcet_ns, error) &&
	       read_utilization(task, index, &planned->params, error) &&
	       read_arrivals(member(task, "jobs"), planned, error);
}

static bool read_scenario(const json_t *document, struct sv_scenario *scenario,
			  struct sv_error *error)
{
	const json_t *tasks = member(document, "tasks");

	if (!json_is_array(tasks))
		return sv_fail(error, SV_ERROR_INPUT,
			       "not a schedsim scenario: expected an object with a \"tasks\" list");
	if (!SV_EXTEND(scenario->tasks, json_array_size(tasks)))
		return sv_fail_memory(error);
	for (size_t i = 0; i < scenario->tasks.count; i++)
		if (!read_task(json_array_get(tasks, i), i, &scenario->tasks.items[i], error))
			return false;
	return true;
}

static bool add_cluster(struct sv_platform *platform, const json_t *frequencies,
			struct sv_error *error)
{
	double top_mhz = NAN;

	for (size_t i = 0; i < json_array_size(frequencies); i++) {
		const double mhz = real_of(json_array_get(frequencies, i));

		if (!(mhz > 0))
			return sv_fail(error, SV_ERROR_INPUT,
				       "cluster %zu: expected frequencies above 0, in MHz",
				       platform->top_mhz.count);
		top_mhz = fmax(top_mhz, mhz);
	}
	if (platform->top_mhz.count == SV_PROCESSOR_LIMIT)
		return sv_fail(error, SV_ERROR_INPUT, "more clusters than the limit of %d",
			       SV_PROCESSOR_LIMIT);
	return SV_APPEND(platform->top_mhz, top_mhz) || sv_fail_memory(error);
}

/* A trace does not say how deeply a processor sleeps, so all the levels must draw the same. The
 * simulator counts 0 mW where there is none. */
static double read_asleep_mw(const json_t *power_domains, const json_t *processor)
{
	const int64_t id = integer_of(member(processor, "power_domain"));
	const json_t *domain, *state;
	double asleep_mw = 0;
	size_t i, j, levels = 0;

	json_array_foreach(power_domains, i, domain)
	{
		if (integer_of(member(domain, "id")) != id)
			continue;
		json_array_foreach(member(domain, "c_states"), j, state)
		{
			const double mw = real_of(member(state, "power_mw"));

			if (integer_of(member(state, "level")) > 0)
				asleep_mw = !levels++ || mw == asleep_mw ? mw : NAN;
		}
		break;
	}
	return asleep_mw;
}

static struct sv_power_model read_power_model(const json_t *cluster, double top_mhz,
					      double asleep_mw)
{
	const json_t *list = member(cluster, "power_model"),
		     *initial = member(cluster, "initial_frequency_mhz");
	struct sv_power_model model = { json_array_size(list) == SV_COUNT(model.coefficients),
					.asleep_mw = asleep_mw,
					.initial_mhz = initial ? real_of(initial) : top_mhz };

	for (size_t i = 0; i < SV_COUNT(model.coefficients); i++)
		model.coefficients[i] = real_of(json_array_get(list, i));
	return model;
}

static bool add_processor(struct sv_platform *platform, const json_t *clusters, uint32_t cluster,
			  double asleep_mw, struct sv_error *error)
{
	if (platform->cluster_of.count == SV_PROCESSOR_LIMIT)
		return sv_fail(error, SV_ERROR_INPUT, "more processors than the limit of %d",
			       SV_PROCESSOR_LIMIT);
	return (SV_APPEND(platform->cluster_of, cluster) &&
		SV_APPEND(platform->power,
			  read_power_model(json_array_get(clusters, cluster),
					   platform->top_mhz.items[cluster], asleep_mw))) ||
	       sv_fail_memory(error);
}

/* A domain's id is only for the processors to refer to: a trace gives its position. */
static bool read_domains(const json_t *domains, const json_t *processors,
			 const json_t *power_domains, struct sv_idmap *positions,
			 struct sv_platform *platform, struct sv_error *error)
{
	for (size_t i = 0; i < json_array_size(domains); i++) {
		const json_t *domain = json_array_get(domains, i);
		const int64_t id = integer_of(member(domain, "id"));

		if (id == SV_UNKNOWN || sv_idmap_find(positions, id) != SV_NONE)
			return sv_fail(
				error, SV_ERROR_INPUT,
				"clock_domains[%zu].id: expected a whole number that no other has",
				i);
		if (!add_cluster(platform, member(domain, "frequencies_mhz"), error))
			return false;
		if (!sv_idmap_put(positions, id, (uint32_t)i))
			return sv_fail_memory(error);
	}
	for (size_t i = 0; i < json_array_size(processors); i++) {
		const uint32_t cluster = sv_idmap_find(
			positions,
			integer_of(member(json_array_get(processors, i), "clock_domain")));

		if (cluster == SV_NONE)
			return sv_fail(
				error, SV_ERROR_INPUT,
				"processors[%zu].clock_domain: expected the id of a clock domain",
				i);
		if (!add_processor(platform, domains, cluster,
				   read_asleep_mw(power_domains, json_array_get(processors, i)),
				   error))
			return false;
	}
	return true;
}

static bool read_clusters(const json_t *clusters, struct sv_platform *platform,
			  struct sv_error *error)
{
	platform->may_count_from_one = true;
	for (size_t i = 0; i < json_array_size(clusters); i++) {
		const json_t *cluster = json_array_get(clusters, i);
		const int64_t processors = integer_of(member(cluster, "procs"));

		if (processors < 0)
			return sv_fail(error, SV_ERROR_INPUT,
				       "clusters[%zu].procs: expected a count", i);
		if (!add_cluster(platform, member(cluster, "frequencies"), error))
			return false;
		for (int64_t added = 0; added < processors; added++)
			if (!add_processor(platform, clusters, (uint32_t)i, 0, error))
				return false;
	}
	return true;
}

static bool read_platform(const json_t *document, struct sv_platform *platform,
			  struct sv_error *error)
{
	const json_t *domains = member(document, "clock_domains"),
		     *processors = member(document, "processors");

	if (json_is_array(domains) && json_is_array(processors)) {
		struct sv_idmap positions = { 0 };
		const bool ok = read_domains(domains, processors, member(document, "power_domains"),
					     &positions, platform, error);

		sv_idmap_free(&positions);
		return ok;
	}
	if (json_is_array(member(document, "clusters")))
		return read_clusters(member(document, "clusters"), platform, error);
	return sv_fail(
		error, SV_ERROR_INPUT,
		"not a schedsim platform: expected lists of \"clock_domains\" and \"processors\", or of \"clusters\"");
}

static bool finish(json_t *document, bool ok, const char *path, char **kept_path,
		   struct sv_error *error)
{
	json_decref(document);
	*kept_path = strdup(path);
	if (ok && (*kept_path || sv_fail_memory(error)))
		return true;
	sv_error_locate(error, path);
	return false;
}

bool sv_load_scenario(const char *path, struct sv_scenario *scenario, struct sv_error *error)
{
	json_t *document = sv_json_load_file(path, error);

	return document && finish(document, read_scenario(document, scenario, error), path,
				  &scenario->path, error);
}

bool sv_load_platform(const char *path, struct sv_platform *platform, struct sv_error *error)
{
	json_t *document = sv_json_load_file(path, error);

	return document && finish(document, read_platform(document, platform, error), path,
				  &platform->path, error);
}
