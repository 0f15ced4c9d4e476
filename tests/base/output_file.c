/* A process that ends while it writes a guarded file leaves nothing behind. */
#include "tests/support/process.h"
#include "tests/support/unit.h"

#include "base/output_file.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int count_files(void)
{
	DIR *folder = opendir(scratch_path("guarded").text);
	int count = -2;

	REQUIRE(folder);
	while (readdir(folder))
		count++;
	closedir(folder);
	return count;
}

/* A child opens two files, raises the signal, and keeps them if it lives. Returns its status. */
static int write_through(int number, void (*handler)(int))
{
	const struct path paths[] = { scratch_path("guarded/a"), scratch_path("guarded/b") };
	const pid_t child = process_fork();
	int status;

	if (child == 0) {
		struct sv_output_file outer, inner;
		struct sv_error error;

		signal(number, handler);
		if (!sv_output_open_guarded(&outer, paths[0].text, &error) ||
		    !sv_output_open_guarded(&inner, paths[1].text, &error))
			_exit(1);
		raise(number);
		_exit(!sv_output_close(&inner, true, &error) ||
		      !sv_output_close(&outer, true, &error));
	}
	REQUIRE(waitpid(child, &status, 0) == child);
	return status;
}

TEST(a_fatal_signal_still_kills_and_leaves_nothing)
{
	const int numbers[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGUSR1,  SIGPIPE,
				SIGALRM, SIGTERM, SIGXCPU, SIGPWR,  SIGRTMIN, SIGRTMAX };

	for (size_t i = 0; i < SV_COUNT(numbers); i++) {
		const int status = write_through(numbers[i], SIG_DFL);

		assert_equal(WTERMSIG(status), numbers[i]);
		assert_equal(count_files(), 0);
	}
}

TEST(an_ignored_or_harmless_signal_costs_nothing)
{
	assert_equal(write_through(SIGHUP, SIG_IGN), 0);
	assert_equal(write_through(SIGWINCH, SIG_DFL), 0);
	assert_equal(count_files(), 2);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_fatal_signal_still_kills_and_leaves_nothing),
		cmocka_unit_test(an_ignored_or_harmless_signal_costs_nothing),
	};

	REQUIRE(mkdir(scratch_path("guarded").text, 0777) == 0);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
