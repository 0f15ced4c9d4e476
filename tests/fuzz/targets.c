#include "tests/fuzz/fuzz.h"

#include "tests/fuzz/ctf_wire.h"
#include "tests/support/following.h"
#include "tests/support/qemu_log.h"
#include "tests/support/questions.h"
#include "tests/support/small_traces.h"

#include "analysis/metrics/metrics.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	LITMUS_RECORD = 24,
	KEYS_AN_ATTEMPT = 3
};

static void add_setting(struct subject *subject, enum sv_option option, const char *text)
{
	size_t count = 0;

	while (subject->settings[count].text)
		count++;
	if (count + 1 < SV_COUNT(subject->settings))
		subject->settings[count] = (struct setting){ option, text };
}

static void maybe_set(struct attempt *attempt, double share, struct subject *subject,
		      enum sv_option option, const char *text)
{
	if (random_chance(&attempt->random, share))
		add_setting(subject, option, text);
}

static void tell_settings(const struct subject *subject)
{
	for (const struct setting *setting = subject->settings; setting->text; setting++)
		fprintf(stderr, "Option %d: %s\n", setting->option, setting->text);
}

static void perform(const struct subject *subject, const struct use *use)
{
	if (getenv("FUZZ_TELL")) {
		fprintf(stderr, "Use %d in form %d, at %dx%d: %s\n", use->kind, use->form,
			use->columns, use->rows, use->detail ? use->detail : "");
		tell_settings(subject);
	}

	const struct outcome outcome = exercise(subject, use);

	REQUIRE(outcome.ok || outcome.error.code != SV_ERROR_MEMORY);
}

static void view(struct attempt *attempt, const struct subject *subject, const char *script)
{
	const bool odd_size = random_chance(&attempt->random, 0.2);

	perform(subject,
		&(struct use){ random_chance(&attempt->random, 0.1) ? USE_DIFF_VIEWER : USE_VIEWER,
			       .detail = script,
			       .columns =
				       odd_size ? (int)random_between(&attempt->random, 1, 160) : 0,
			       .rows = (int)random_between(&attempt->random, 1, 48) });
}

/* Feeds the file to a follower in pieces. If a pipe is read to its end, it must give the figures of
 * the whole. */
static void follow(struct attempt *attempt, const struct subject *subject,
		   const struct sv_totals *whole)
{
	const enum way way = random_chance(&attempt->random, 0.7) ? BY_PIPE : BY_FILE;
	const bool gates = random_chance(&attempt->random, 0.5);
	struct following following = { .may_fail = true };
	struct sv_error error;
	struct sv_options *options = options_for(subject, &error);

	if (!options)
		return;
	add_writer(&following, subject->path.text, way);
	feed_in_pieces(&following,
		       &(struct sv_follow_plan){ options, gates ? SV_KEEP_METRICS : SV_KEEP_RECORDS,
						 0, gates ? &following.gate : NULL },
		       random_below(&attempt->random, UINT32_MAX));
	end_input(&following, way);
	if (whole && way == BY_PIPE && !following.has_failed) {
		const struct sv_totals *found = &following.follower->trace->run.metrics->totals;

		if (getenv("FUZZ_TELL")) {
			fprintf(stderr, "Following finds %s records of %s, and %s jobs of %s\n",
				sv_count(found->records).text, sv_count(whole->records).text,
				sv_count(found->total_jobs).text, sv_count(whole->total_jobs).text);
			tell_settings(subject);
		}
		REQUIRE(found->records == whole->records &&
			found->total_jobs == whole->total_jobs &&
			found->deadline_misses == whole->deadline_misses &&
			found->context_switches == whole->context_switches);
	}
	clear_following(&following);
	sv_options_free(options);
}

static bool is_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* The figures, then one report or some keys: all would make each attempt ten times as slow. */
static void run_through(struct attempt *attempt, const struct subject *subject)
{
	static const char *const keys[] = { "e", "e", "E", "o", "O", "i",   "j",     "j",    "G",
					    "w", "w", "b", "f", "+", "-",   "v",     "L",    "H",
					    "2", "3", "4", "5", "s", "End", "Enter", "Space" };
	struct sv_text script = { 0 };

	if (!summarise_both_ways(subject).ok)
		return;
	if (random_chance(&attempt->random, 0.7)) {
		perform(subject, use_at(random_below(&attempt->random, use_count())));
		return;
	}
	for (int i = 0; i < KEYS_AN_ATTEMPT; i++)
		sv_text_format(&script, "%s ", RANDOM_PICK(&attempt->random, keys));
	view(attempt, subject, sv_text_string(&script));
	sv_text_free(&script);
}

static struct path save_bytes(const char *name, const char *bytes, size_t length)
{
	/* Some file systems write a file to disk at once if it replaces older content. */
	unlink(scratch_path(name).text);
	return scratch_bytes(name, bytes, length);
}

static struct path save(const struct attempt *attempt, const char *name)
{
	return save_bytes(name, attempt->bytes, attempt->length);
}

/* ---- The formats ---- */

static void run_format(struct attempt *attempt, const char *format, struct subject *subject)
{
	static const char *const times[] = { "*=1ns", "*=5us", "*=1ms", "*=2s", "*=4611686018s" };

	maybe_set(attempt, 0.5, subject, SV_OPTION_INPUT_FORMAT, format);
	maybe_set(attempt, 0.3, subject, SV_OPTION_DEADLINE, RANDOM_PICK(&attempt->random, times));
	maybe_set(attempt, 0.3, subject, SV_OPTION_PERIOD, RANDOM_PICK(&attempt->random, times));
	maybe_set(attempt, 0.2, subject, SV_OPTION_IMPLICIT_DEADLINES, "");
	maybe_set(attempt, 0.1, subject, SV_OPTION_ABSOLUTE, "");
	maybe_set(attempt, 0.1, subject, SV_OPTION_FROM,
		  RANDOM_PICK(&attempt->random, times) + strlen("*="));
	if (is_file(subject->path.text) && random_chance(&attempt->random, 0.2)) {
		const struct outcome whole =
			exercise(subject, &(struct use){ USE_SUMMARY, .form = SV_FORM_JSON });

		follow(attempt, subject, whole.ok ? &whole.totals : NULL);
	} else {
		run_through(attempt, subject);
	}
}

static void run_schedsim(struct attempt *attempt)
{
	run_format(attempt, "schedsim", &(struct subject){ .path = save(attempt, "trace") });
}

/* As one file, or as one for the even processors and one for the odd. */
static void run_litmus(struct attempt *attempt)
{
	struct sv_text files[2] = { 0 };

	if (random_chance(&attempt->random, 0.3)) {
		run_format(attempt, "litmus", &(struct subject){ .path = save(attempt, "trace") });
		return;
	}
	for (size_t at = 0; at < attempt->length; at += LITMUS_RECORD)
		sv_text_add_bytes(&files[attempt->bytes[at + 1] & 1], attempt->bytes + at,
				  (size_t)sv_min(LITMUS_RECORD, (int64_t)(attempt->length - at)));
	mkdir(scratch_path("set").text, 0700);
	for (size_t i = 0; i < SV_COUNT(files); i++) {
		save_bytes(i ? "set/st-1.bin" : "set/st-0.bin", sv_text_string(&files[i]),
			   files[i].bytes.count);
		sv_text_free(&files[i]);
	}
	run_format(attempt, "litmus", &(struct subject){ .path = scratch_path("set") });
}

static void run_chrome(struct attempt *attempt)
{
	struct subject subject = { .path = save(attempt, "trace") };

	maybe_set(attempt, 0.2, &subject, SV_OPTION_CHAIN, "whole=a+*a-");
	maybe_set(attempt, 0.1, &subject, SV_OPTION_TIME_UNIT, "ns");
	run_format(attempt, "chrome", &subject);
}

static void run_qemu(struct attempt *attempt)
{
	static struct path declarations;
	struct subject subject = { .path = save(attempt, "trace") };

	if (!*declarations.text)
		declarations = scratch_file("declarations", qemu_declarations);
	if (random_chance(&attempt->random, 0.85)) {
		add_setting(&subject, SV_OPTION_TRACE_EVENTS, declarations.text);
		maybe_set(attempt, 0.3, &subject, SV_OPTION_PAIR, "file=file_open,file_close,path");
		maybe_set(attempt, 0.1, &subject, SV_OPTION_NO_HEADER, "");
	}
	run_format(attempt, "qemu", &subject);
}

static void run_btf(struct attempt *attempt)
{
	run_format(attempt, "btf", &(struct subject){ .path = save(attempt, "trace") });
}

static void run_linux(struct attempt *attempt)
{
	run_format(attempt, "linux", &(struct subject){ .path = save(attempt, "trace") });
}

static void run_tracedat(struct attempt *attempt)
{
	struct subject subject = { .path = save(attempt, "trace") };

	maybe_set(attempt, 0.1, &subject, SV_OPTION_TIME_UNIT, "us");
	run_format(attempt, "linux", &subject);
}

/* The input is a script for ctf_wire.h. */
static void run_ctf(struct attempt *attempt)
{
	struct subject subject = { .path = stage_ctf_script(attempt->bytes) };

	maybe_set(attempt, 0.1, &subject, SV_OPTION_PAIR, "file=file_open,file_close,path");
	run_format(attempt, "ctf", &subject);
}

/* ---- What goes with a trace ---- */

enum small {
	SMALL_SCHEDSIM,
	SMALL_CHROME,
	SMALL_QEMU,
	SMALL_LITMUS,
	SMALL_LINUX,
	SMALL_COUNT
};

/* With none of its settings. */
static struct subject small(enum small which)
{
	static struct subject (*const makers[])(void) = { small_schedsim, small_chrome, small_qemu,
							  small_litmus, small_linux };
	static struct path paths[SMALL_COUNT];

	if (!*paths[which].text)
		paths[which] = makers[which]().path;
	return (struct subject){ .path = paths[which] };
}

static void run_trace_events(struct attempt *attempt)
{
	const struct path declarations = save(attempt, "declarations");
	struct subject subject = small(SMALL_QEMU);

	add_setting(&subject, SV_OPTION_TRACE_EVENTS, declarations.text);
	maybe_set(attempt, 0.2, &subject, SV_OPTION_PAIR, "file=file_open,file_close,path");
	maybe_set(attempt, 0.1, &subject, SV_OPTION_NO_HEADER, "");
	run_through(attempt, &subject);
}

/* Patterns, a line each; then an empty line, and events such as a+b!a-. */
static void run_chains(struct attempt *attempt)
{
	char *copy = strdup(attempt->bytes), *rest = NULL;
	struct sv_text trace = { 0 };

	REQUIRE(copy);

	char *gap = strstr(copy, "\n\n");
	const char *events = gap ? gap + 2 : "a+b+b-c!a-";

	for (int i = 0; events[i] && events[i + 1] && i < 200; i += 2)
		sv_text_format(&trace,
			       "%c{\"name\":\"%c\",\"ph\":\"%c\",\"ts\":%d,\"pid\":1,\"tid\":1}",
			       i ? ',' : '[', 'a' + ((events[i] + 3) & 3),
			       events[i + 1] == '+'   ? 'B'
			       : events[i + 1] == '-' ? 'E'
						      : 'i',
			       events[i + 1] == '<' ? -i : i);
	sv_text_add(&trace, "]");

	struct subject subject = { .path = save_bytes("trace", trace.bytes.items,
						      trace.bytes.count) };

	if (gap)
		*gap = '\0';
	maybe_set(attempt, 0.5, &subject, SV_OPTION_CHAIN_SKIP_ANY, "");
	maybe_set(attempt, 0.3, &subject, SV_OPTION_DEADLINE, "*=3us");
	for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		add_setting(&subject, SV_OPTION_CHAIN, line);
	run_through(attempt, &subject);
	sv_text_free(&trace);
	free(copy);
}

/* A fuzzer must not choose a file to write or read, or wait for one. Editing keys could hide
 * the command's name. */
static bool is_harmless(const char *command)
{
	static const char *const harmful[] = { "export", "theme", "live", "quit" };
	const char *name = command + strspn(command, " :");

	for (const char *at = command; *at; at++)
		if ((unsigned char)*at < ' ' || *at == '\177')
			return false;
	for (size_t i = 0; i < SV_COUNT(harmful); i++)
		if (strncmp(harmful[i], name, strcspn(name, " ")) == 0)
			return false;
	return true;
}

static void take_option(struct subject *subject, const char *line)
{
	static const struct setting names[] = {
		{ SV_OPTION_FROM, "from " },           { SV_OPTION_TO, "to " },
		{ SV_OPTION_TASK, "task " },           { SV_OPTION_CPU, "cpu " },
		{ SV_OPTION_EVENT, "event " },         { SV_OPTION_DEADLINE, "deadline " },
		{ SV_OPTION_PERIOD, "period " },       { SV_OPTION_MIN_DURATION, "min-duration " },
		{ SV_OPTION_ABSOLUTE, "absolute" },    { SV_OPTION_PAIR, "pair " },
		{ SV_OPTION_TIME_UNIT, "time-unit " },
	};

	for (size_t i = 0; i < SV_COUNT(names); i++)
		if (strncmp(line, names[i].text, strlen(names[i].text)) == 0)
			add_setting(subject, names[i].option, line + strlen(names[i].text));
}

/* A digit that picks the trace. Then lines: an option and its text, or ':' and a command. */
static void run_selectors(struct attempt *attempt)
{
	struct subject subject = small((unsigned char)(*attempt->bytes - '0') % SMALL_COUNT);
	char *copy = strdup(attempt->bytes), *rest = NULL;
	struct sv_text script = { 0 };
	int commands = 0;

	REQUIRE(copy);
	for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		if (strncmp(line, "explain ", 8) == 0)
			perform(&subject, &(struct use){ USE_EXPLAIN, .detail = line + 8 });
		else if (*line != ':')
			take_option(&subject, line);
		else if (is_harmless(line) && commands++ < 8)
			sv_text_format(&script, "%s\n", line);
	}
	if (commands)
		view(attempt, &subject, sv_text_string(&script));
	else
		run_through(attempt, &subject);
	sv_text_free(&script);
	free(copy);
}

static bool names_a_file(const struct attempt *attempt)
{
	json_t *document = json_loads(attempt->bytes + strcspn(attempt->bytes, "{"), 0, NULL);
	const char *theme = json_string_value(json_object_get(document, "theme"));
	const bool names = theme && strpbrk(theme, "/.");

	json_decref(document);
	return names;
}

/* The input is tried as each of a scenario, a platform, a theme and the configuration. */
static void run_settings(struct attempt *attempt)
{
	const struct path path = save(attempt, "settings.json");
	struct subject subject = small(SMALL_SCHEDSIM);

	subject.settings[0] = (struct setting){ SV_OPTION_SCENARIO, path.text };
	run_through(attempt, &subject);
	subject.settings[0].option = SV_OPTION_PLATFORM;
	run_through(attempt, &subject);
	subject = small(SMALL_SCHEDSIM);
	subject.theme = path.text;
	view(attempt, &subject, "");
	subject.theme = NULL;
	if (!names_a_file(attempt)) {
		const struct path configuration = save(attempt, "schedview/config.json");

		perform(&subject, &(struct use){ USE_VIEWER, .detail = "" });
		unlink(configuration.text);
	}
}

/* The input is a statement. Each attempt also checks a random search against SQLite's own. */
static void run_queries(struct attempt *attempt)
{
	const struct subject subject = small(random_below(&attempt->random, SMALL_COUNT));
	struct sv_trace *trace = load_file(subject.path.text, NULL);
	const struct sv_runs runs = sv_one_run(&trace->run);

	exercise(&subject,
		 &(struct use){ USE_QUERY, random_below(&attempt->random, SV_FORM_JSON + 1),
				.detail = attempt->bytes });
	check_random_question(&runs, &attempt->random);
	sv_trace_free(trace);
}

const struct target *target_named(const char *name)
{
	static const struct target targets[] = {
		{ "schedsim", run_schedsim, seed_schedsim, 0 },
		{ "btf", run_btf, seed_btf, 0 },
		{ "litmus", run_litmus, seed_litmus, LITMUS_RECORD },
		{ "chrome", run_chrome, seed_chrome, 0 },
		{ "qemu", run_qemu, seed_qemu, 8 },
		{ "linux", run_linux, seed_linux, 0 },
		{ "tracedat", run_tracedat, seed_tracedat, 4 },
		{ "perf", run_linux, seed_perf, 8 },
		{ "perfetto", run_linux, seed_perfetto, 0 },
		{ "live", run_linux, seed_live, 4 },
		{ "ctf", run_ctf, seed_ctf, 0 },
		{ "trace-events", run_trace_events, seed_trace_events, 0 },
		{ "chains", run_chains, seed_chains, 0 },
		{ "selectors", run_selectors, seed_selectors, 0 },
		{ "settings", run_settings, seed_settings, 0 },
		{ "queries", run_queries, seed_queries, 0 },
	};

	for (size_t i = 0; i < SV_COUNT(targets); i++)
		if (strcmp(targets[i].name, name) == 0)
			return &targets[i];
	return NULL;
}
