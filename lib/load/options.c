#include "load/options.h"

#include "base/units.h"
#include "formats/schedsim/companions.h"

#include <stdlib.h>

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
	sv_scenario_free(scenario);
	if (sv_schedsim_load_scenario(path, scenario, error))
		return true;
	sv_scenario_free(scenario);
	return false;
}

static bool set_platform(struct sv_platform *platform, const char *path, struct sv_error *error)
{
	sv_platform_free(platform);
	if (sv_schedsim_load_platform(path, platform, error))
		return true;
	sv_platform_free(platform);
	return false;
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
		return sv_selection_add_cpus(&options->selection, text, error);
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
		options->format = sv_format_named(text, error);
		return options->format != NULL;
	case SV_OPTION_TIME_UNIT:
		options->reading.has_time_unit = sv_parse_unit(text, &options->reading.time_unit);
		return options->reading.has_time_unit ||
		       sv_fail(error, SV_ERROR_ARGUMENT, "'%s' is not a unit: give s, ms, us or ns",
			       text);
	case SV_OPTION_ABSOLUTE:
		options->selection.absolute = true;
		return true;
	}
	return sv_fail(error, SV_ERROR_ARGUMENT, "there is no option %d", (int)option);
}
