/* Every option against every report: it is obeyed, refused or warned of. */
#include "export/kinds.h"
#include "schedview/option_table.h"
#include "tables/tables.h"
#include "tests/support/pty.h"
#include "tests/support/sanitizer.h"
#include "tests/support/shell.h"

#include <sys/wait.h>

enum sample {
	SCHEDULE,
	KERNEL,
	SPANS,
	LITMUS,
	QEMU,
	CLUSTERS,
	SAMPLES
};

static const struct {
	const char *file, *options;
} samples[SAMPLES] = {
	[SCHEDULE] = { "stopped.json", "" },
	[KERNEL] = { "samples/linux/timers.dat", "--deadline ctl=5ms" },
	[SPANS] = { "samples/chrome/control-loop.json", "--chain c=cycle+*cycle-" },
	[LITMUS] = { "samples/litmus/gedf", "" },
	[CLUSTERS] = { "biglittle.json", "" },
	[QEMU] = { "samples/qemu/trace-writes.gz", "" },
};

/* The columns of the matrix. $T is the trace. */
static const char *const reports[] = {
	"-c quit $T",
	"-p $T",
	"-p --diff $T $T",
	NULL,
	"-s $T",
	"--format json $T",
	"--batch $T",
	"-s --diff $T $T",
	"--explain $T",
	NULL,
	"--export svg $T",
	"--export svg --diff $T $T",
	"--export chrome $T",
	"--export schedsim $T",
	NULL,
	"-f -s -",
	"-f --table misses -",
	NULL,
	"--table jobs $T",
	"--table misses $T",
	"--table tasks $T",
	"--table slices $T",
	NULL,
	"--table frequency $T",
	"--table cores $T",
	"--table config $T",
	NULL,
	"--table spans $T",
	"--table counters $T",
	"--table flows $T",
	"--table chains $T",
	NULL,
	"--table inversions $T",
	"--table findings $T",
	"--table interrupts $T",
	"--table events $T",
	NULL,
	"--table processors $T",
	"--table power $T --platform biglittle.platform.json",
	"--query 'select * from tasks, processors, (select count(*), sum(time_ns) from events), (select count(*) from spans)' $T",
	"--export sqlite $T >db; status=$?; cksum <db; exit $status",
};

/* + It changes the output or the status, for some sample.
 * = It is taken without a word, and changes nothing for these samples. The viewer's screen is not
 * compared. w It gets one line of warning, and changes nothing. x It is refused. */
static const struct row {
	const char *name, *cells;
	const char *arguments[SAMPLES]; /* NULL where that sample is not tried */
} matrix[] = {
	{ "summary", "=xx ====x xxxx =x xxxx xxx xxxx xxxx xxxx", { "" } },
	{ "energy", "=xx +=+wx xxxx +x xxxx xxx xxxx xxxx xxxx", { "" } },
	{ "response-times", "=xx +=w=x xxxx +x xxxx xxx xxxx xxxx xxxx", { "" } },
	{ "deadline-misses", "=xx ====x xxxx =x xxxx xxx xxxx xxxx xxxx", { "" } },
	{ "explain", "=xx x++xx xxxx xx xxxx xxx xxxx xxxx xxxx", { "" } },
	{ "table", "=xx x++xx xxxx xx xxxx xxx xxxx xxxx xxxx", { "jobs" } },
	{ "order", "www wwwww wwww ww wwww www wwww www+ wwww", { "file", "file", "file" } },
	{ "query", "=xx x++xx xxxx xx xxxx xxx xxxx xxxx xxxx", { "'select 1'" } },
	{ "plot", "xxx xxxxx xxxx xx xxxx xxx xxxx xxxx xxxx", { "cdf" } },
	{ "print", "=== xxxxx xxxx xx xxxx xxx xxxx xxxx xxxx", { "" } },
	{ "width", "w++ wwwww ++ww ww wwww www wwww wwww wwww", { "500" } },
	{ "export", "=xx xxxxx xxxx xx xxxx xxx xxxx xxxx xxxx", { "svg" } },
	{ "format", "=xx +=+++ xxxx ++ ++++ +++ ++++ ++++ +++x", { "csv" } },
	{ "output", "=++ +++++ ++++ xx xxxx xxx xxxx xxxx xxx+", { "out" } },
	{ "force", "www wwwww wwww ww wwww www wwww wwww wwww", { "" } },
	{ "fail-on-miss", "++= +++=+ +=++ ++ ++++ +++ ++++ ++++ ++++", { "" } },
	{ "diff", "xx= xxx=x x=xx xx xxxx xxx xxxx xxxx xxxx", { "" } },
	{ "follow", "=xx ==xxx xxxx == x+xx xxx xxxx xxxx xxxx", { "" } },
	{ "keep", "wxx xxxxx xxxx == xxxx xxx xxxx xxxx xxxx", { "64M" } },
	{ "directory", "=xx +++x+ xxxx xx ++++ +++ ++++ x+++ ++++", { "folder" } },
	{ "recursive", "wwx ww=xw wxww xx wwww www wwww +www wwww", { "" } },
	{ "batch", "=xx ++=x= xxxx xx ++++ +++ ++++ ++++ ++==", { "" } },
	{ "jobs", "www ww=ww wwww ww wwww www wwww wwww wwww", { "2" } },
	{ "from",
	  "=++ +++++ +++x ++ ++++ =++ ++++ ++++ ++++",
	  { "20ms", "200ms", "1ms", "200ms" } },
	{ "to", "=++ +++++ +++x ++ ++++ =++ ++++ ++++ ++++", { "20ms", "200ms", "1ms", "200ms" } },
	{ "task", "=++ +++++ +++x ++ ++++ www ++++ ++w+ ww++", { "1", "ctl", "disk", "task4" } },
	{ "cpu", "=++ +++=w +++x +w ww++ +++ wwww ww++ ++++", { "1", "0", NULL, "1", NULL, "7" } },
	{ "event",
	  "=+= ++w++ +++x +w wwww www wwww xww+ ww++",
	  { "job_arrival", "sched_switch", "X", NULL, "blk_*" } },
	{ "min-duration",
	  "=++ ++=++ +++x +w wwww www +w++ +=+w wx=+",
	  { NULL, "1ms", "150us", "2ms" } },
	{ "deadline", "=++ +++++ ++++ ++ +++= === ==== x+== ==++", { "1=1ms" } },
	{ "period", "=++ +++++ ++++ ++ +++= === ==== x+== ==++", { "1=1ms" } },
	{ "implicit-deadlines", "=++ ++==+ ++++ ++ +++= === ==== ==== ==++", { "" } },
	{ "scenario", "=++ +++++ ++++ ++ +++= === ==== x+== =x++", { "scenario.json" } },
	{ "platform", "=++ +++=+ ++++ += ==== =++ ==== =+== +=++", { "biglittle.platform.json" } },
	{ "chain",
	  "=++ ++=== +++x += ==== === ===+ x=== =x=+",
	  { NULL, NULL, "d=control+*control-" } },
	{ "chain-skip-any", "www wwwww wwww ww wwww www wwww wwww wwww", { "" } },
	{ "pair",
	  "=++ ++==+ +++x += ==== === +=== x+== =x=+",
	  { NULL, NULL, NULL, NULL, "p=blk_co_pwritev,qcow2_writev_done_req" } },
	{ "trace-events",
	  "=== ===== ===x += ==== === ==== x=== =x==",
	  { NULL, NULL, NULL, NULL, "samples/qemu/trace-events-all" } },
	{ "no-header",
	  "=== ===== ===x == ==== === ==== x=== =x==",
	  { NULL, NULL, NULL, NULL, "" } },
	{ "input-format", "=== ===== ==== == ==== === ==== +=== ====", { "schedsim" } },
	{ "time-unit", "=++ +++=+ ++++ ++ ++++ =++ ==== x+=+ ++++", { "ms" } },
	{ "absolute", "=++ ====+ +++w =+ ++++ =++ ++++ ++++ +=++", { "", "", "", "", "" } },
	{ "command", "=++ wwwww wwww ww wwww www wwww wwww wwww", { "next-miss" } },
	{ "theme", "=== wwwww ++ww ww wwww www wwww wwww wwww", { "monochrome" } },
	{ "ascii", "=++ wwwww wwww ww wwww www wwww wwww wwww", { "" } },
	{ "color", "=++ wwwww ++ww ww wwww www wwww wwww wwww", { "always", "never" } },
	{ "no-mouse", "=ww wwwww wwww ww wwww www wwww wwww wwww", { "" } },
};

static struct result run_viewer(const char *line)
{
	struct sv_text command = { 0 };
	struct pty pty = { 0 };

	sv_text_format(&command, "cd '%s'; %s 2>viewer.err", scratch_path("").text, line);
	pty_start(&pty, &(struct pty_plan){ .arguments = ARGUMENTS("/bin/sh", "-c",
								   sv_text_string(&command)) });

	const int status = pty_wait_exit(&pty);

	pty_close(&pty);
	sv_text_free(&command);
	return (struct result){ WEXITSTATUS(status), "", output_of("cat viewer.err") };
}

/* A pipe ends, while a file would be followed for ever. */
static bool is_piped(size_t report)
{
	return !strstr(reports[report], "$T");
}

static struct result run(size_t report, enum sample sample, const char *name, const char *argument)
{
	char line[1024];

	snprintf(line, sizeof(line), "set -f; T=%s; %s timeout --foreground 20 '%s' %s %s%s %s %s",
		 samples[sample].file, is_piped(report) ? "cat $T |" : "", built_program,
		 samples[sample].options, *name ? "--" : "", name, argument, reports[report]);
	return report == 0 ? run_viewer(line) : shell("%s", line);
}

static struct result plain_run(size_t report, enum sample sample)
{
	static struct result results[SV_COUNT(reports)][SAMPLES];

	if (!results[report][sample].out)
		results[report][sample] = run(report, sample, "", "");
	return results[report][sample];
}

static char try_option(const struct row *row, size_t report, enum sample sample)
{
	/* Only a LITMUS^RT trace has inversions, and only one sample a platform. */
	const enum sample tried = sample != SCHEDULE                      ? sample
				  : strstr(reports[report], "inversions") ? LITMUS
				  : strstr(reports[report], "power")      ? CLUSTERS
									  : sample;
	const struct result plain = plain_run(report, tried),
			    given = run(report, tried, row->name, row->arguments[sample]);
	const bool same = given.status == plain.status && strcmp(given.out, plain.out) == 0;
	const char *rest = strchr(given.err, '\n');
	char warning[64];

	snprintf(warning, sizeof(warning), "schedview: warning: --%s does not apply ", row->name);
	if (given.status == 64)
		return 'x';
	/* What else a follower says depends on when the records reach it. */
	if (strncmp(given.err, warning, strlen(warning)) == 0)
		return same && (is_piped(report) || strcmp(rest + 1, plain.err) == 0) ? 'w' : '!';
	return same ? '=' : '+';
}

static char cell_of(const struct row *row, size_t report)
{
	static const char precedence[] = "!+w=x";
	char cell = 'x';

	for (enum sample sample = 0; sample < SAMPLES && cell != '+'; sample++) {
		if (!row->arguments[sample] || (sample == LITMUS && is_piped(report)))
			continue;

		const char own = try_option(row, report, sample);

		if (strchr(precedence, own) < strchr(precedence, cell))
			cell = own;
	}
	return cell;
}

TEST(each_option_is_obeyed_refused_or_warned_of)
{
	size_t wrong = 0;

	scratch_file("scenario.json",
		     "{\"tasks\": [{\"id\": 1, \"period\": 0.016, \"relative_deadline\": 0.001}]}");
	output_of("mkdir folder; cp stopped.json folder");
	/* A sanitized program is slow to start, so it is given one row in five. */
	for (size_t i = 0; i < SV_COUNT(matrix); i += SANITIZED ? 5 : 1) {
		const struct row *row = &matrix[i];
		char cells[SV_COUNT(reports) + 1] = "";

		memset(cells, ' ', SV_COUNT(reports));
		for (size_t report = 0; report < SV_COUNT(reports); report++)
			if (reports[report])
				cells[report] = cell_of(row, report);
		if (strcmp(cells, row->cells) != 0) {
			print_error("--%s has \"%s\", not \"%s\"\n", row->name, cells, row->cells);
			wrong++;
		}
	}
	assert_equal(wrong, 0);
}

static void expect_column(const char *option, const char *name)
{
	char words[64];

	snprintf(words, sizeof(words), "%s %s $T", option, name);
	for (size_t i = 0; i < SV_COUNT(reports); i++)
		if (reports[i] && strstr(reports[i], words) == reports[i])
			return;
	FAIL("the matrix has no column for %s", words);
}

/* The last few options print something about the program, and read no further. Those that
 * record are tried in tests/guest. */
TEST(the_matrix_has_every_option_table_and_export)
{
	size_t row = 0;

	for (const struct option_entry *entry = option_table; entry->help; entry++) {
		if (entry->id >= OPTION_RECORD)
			continue;
		REQUIRE(row < SV_COUNT(matrix));
		assert_string_equal(matrix[row++].name, entry->name);
	}
	for (size_t i = 0; sv_table_at(i); i++)
		expect_column("--table", sv_table_at(i)->name);
	for (size_t i = 0; sv_export_kind_at(i); i++)
		expect_column("--export", sv_export_kind_at(i)->name);
}

TEST(several_options_share_one_line_and_the_status_stays)
{
	const struct result result = shell(
		"schedview --fail-on-miss --width 80 --theme dark --ascii --chain-skip-any stopped.json");

	assert_equal(result.status, 3);
	assert_string_equal(
		result.err,
		"schedview: warning: --width, --theme and --ascii do not apply to the summary; --chain-skip-any does not apply without --chain\n");
}

TEST(an_option_applies_once_what_it_needs_is_there)
{
	output_of("schedview --export svg --force stopped.json -o forced.svg");
	output_of("schedview --table frequency --task 1 --fail-on-miss stopped.json");
	output_of("schedview --batch --response-times --format json stopped.json");
	output_of("schedview -s --color never stopped.json");
	output_of("schedview -s -j 2 stopped.json backlog.json");
}

static int link_samples(void **state)
{
	(void)state;
	output_of("ln -sfn '%s' samples", sample_path("").text);
	return 0;
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_option_is_obeyed_refused_or_warned_of),
		cmocka_unit_test(the_matrix_has_every_option_table_and_export),
		cmocka_unit_test(several_options_share_one_line_and_the_status_stays),
		cmocka_unit_test(an_option_applies_once_what_it_needs_is_there),
	};

	return cmocka_run_group_tests(tests, link_samples, NULL);
}
