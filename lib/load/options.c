#include "load/options.h"

#include "base/units.h"
#include "formats/plan_files.h"

#include <stdlib.h>
#include <string.h>

static const struct sv_options defaults = { .selection.window = { INT64_MIN, INT64_MAX } };

const struct sv_options *sv_options_or_defaults(const struct sv_options *options)
{
	return options ? options : &defaults;
}

struct sv_options *sv_options_new(struct sv_error *error)
{
	struct sv_options *options = sv_allocate(sizeof(*options), error);

	if (options)
		*options = defaults;
	return options;
}

void sv_options_free(struct sv_options *options)
{
	if (!options)
		return;
	sv_selection_free(&options->selection);
	sv_timing_free(&options->timing);
	sv_platform_free(&options->platform);
	sv_strings_free(&options->reading.chains);
	sv_strings_free(&options->reading.pairs);
	free(options->reading.trace_events);
	free(options);
}

static bool set_edge(struct sv_range *window, bool is_start, const char *text,
		     struct sv_error *error)
{
	struct sv_range changed = *window;

	if (!sv_parse_time(text, SV_UNIT_S, is_start ? &changed.from_ns : &changed.to_ns, error))
		return false;
	if (changed.to_ns <= changed.from_ns)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "the window must end after it starts, but runs from %s to %s",
			       sv_time_argument(changed.from_ns).text,
			       sv_time_argument(changed.to_ns).text);
	*window = changed;
	return true;
}

static bool set_scenario(struct sv_scenario *scenario, const char *path, struct sv_error *error)
{
	struct sv_scenario loaded = { 0 };
	const bool ok = sv_load_scenario(path, &loaded, error);

	sv_scenario_free(ok ? scenario : &loaded);
	if (ok)
		*scenario = loaded;
	return ok;
}

static bool set_platform(struct sv_platform *platform, const char *path, struct sv_error *error)
{
	struct sv_platform loaded = { 0 };
	const bool ok = sv_load_platform(path, &loaded, error);

	sv_platform_free(ok ? platform : &loaded);
	if (ok)
		*platform = loaded;
	return ok;
}

static bool add_cpus(struct sv_selection *selection, const char *list, struct sv_error *error)
{
	const size_t before = selection->cpus.count;

	if (sv_selection_add_cpus(selection, list, error))
		return true;
	selection->cpus.count = before;
	return false;
}

static bool set_format(struct sv_options *options, const char *name, struct sv_error *error)
{
	const struct sv_format *format = sv_format_named(name, error);

	if (format)
		options->format = format;
	return format != NULL;
}

static bool set_time_unit(struct sv_read_settings *reading, const char *text,
			  struct sv_error *error)
{
	if (!sv_parse_tick(text, &reading->tick, error))
		return false;
	reading->given |= SV_TAKES_TIME_UNIT;
	return true;
}

static bool set_min_duration(struct sv_selection *selection, const char *text,
			     struct sv_error *error)
{
	int64_t time_ns;

	if (!sv_parse_time(text, SV_UNIT_S, &time_ns, error))
		return false;
	selection->min_duration_ns = sv_max(0, time_ns);
	return true;
}

/* The format that takes it checks the text. */
static bool add_text(struct sv_read_settings *reading, enum sv_setting setting, const char *text,
		     struct sv_error *error)
{
	if (!sv_strings_add(setting == SV_TAKES_CHAINS ? &reading->chains : &reading->pairs, text,
			    error))
		return false;
	reading->given |= setting;
	return true;
}

static bool set_trace_events(struct sv_read_settings *reading, const char *path,
			     struct sv_error *error)
{
	if (!sv_replace_string(&reading->trace_events, path, error))
		return false;
	reading->given |= SV_TAKES_DECLARATIONS;
	return true;
}

bool sv_options_set(struct sv_options *options, enum sv_option option, const char *text,
		    struct sv_error *error)
{
	if (!text)
		text = "";
	switch (option) {
	case SV_OPTION_FROM:
	case SV_OPTION_TO:
		return set_edge(&options->selection.window, option == SV_OPTION_FROM, text, error);
	case SV_OPTION_TASK:
		return sv_strings_add(&options->selection.tasks, text, error);
	case SV_OPTION_CPU:
		return add_cpus(&options->selection, text, error);
	case SV_OPTION_EVENT:
		return sv_strings_add(&options->selection.events, text, error);
	case SV_OPTION_DEADLINE:
	case SV_OPTION_PERIOD:
		return sv_timing_add(&options->timing, text, option == SV_OPTION_PERIOD, error);
	case SV_OPTION_IMPLICIT_DEADLINES:
		options->timing.implicit = true;
		return true;
	case SV_OPTION_SCENARIO:
		return set_scenario(&options->timing.scenario, text, error);
	case SV_OPTION_PLATFORM:
		return set_platform(&options->platform, text, error);
	case SV_OPTION_INPUT_FORMAT:
		return set_format(options, text, error);
	case SV_OPTION_TIME_UNIT:
		return set_time_unit(&options->reading, text, error);
	case SV_OPTION_ABSOLUTE:
		options->selection.absolute = true;
		return true;
	case SV_OPTION_MIN_DURATION:
		return set_min_duration(&options->selection, text, error);
	case SV_OPTION_CHAIN:
	case SV_OPTION_PAIR:
		return add_text(&options->reading,
				option == SV_OPTION_CHAIN ? SV_TAKES_CHAINS : SV_TAKES_PAIRS, text,
				error);
	case SV_OPTION_CHAIN_SKIP_ANY:
		options->reading.chain_skip_any = true;
		return true;
	case SV_OPTION_TRACE_EVENTS:
		return set_trace_events(&options->reading, text, error);
	case SV_OPTION_NO_HEADER:
		options->reading.no_header = true;
		options->reading.given |= SV_TAKES_DECLARATIONS;
		options->format = sv_format_without_header();
		return true;
	}
	return sv_fail(error, SV_ERROR_ARGUMENT, "there is no option %d", (int)option);
}
