/* The viewer on a stream several times as long as --keep: its memory, its disk, and how long a
 * record takes from being written to being on the screen. */
#include "tests/bench/measure.h"
#include "tests/bench/sections.h"
#include "tests/support/pty.h"

#include "follow/follower.h"

#include "base/portable.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	TIMES_THE_LIMIT = 4,
	STRETCHES = 24, /* after each, the stream slows to a trickle */
	DRIPS = 4,
	DRIP_BYTES = 4096,
	BLOCK = 64 << 10,
	MOST_FILES = 8,
	GIVE_UP_MS = 5000,
};

struct outlet {
	int from, to;
	int64_t given, size;
};

/* One file goes through a pipe, and a set into growing files. */
struct stream {
	struct path path;
	struct outlet outlets[MOST_FILES];
	size_t count;
	struct pty pty;
	int64_t disk_bytes;
	int64_t delays_us[STRETCHES * DRIPS];
	size_t delay_count;
};

static void add_outlet(struct stream *stream, const char *from, const char *to)
{
	struct outlet *outlet = &stream->outlets[stream->count++];

	*outlet =
		(struct outlet){ open(from, O_RDONLY | O_CLOEXEC),
				 open(to, O_RDWR | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600), 0, 0 };
	REQUIRE(outlet->from >= 0 && outlet->to >= 0 && unlink(from) == 0);
	outlet->size = lseek(outlet->from, 0, SEEK_END);
	fcntl(outlet->to, F_SETPIPE_SZ, 1 << 20);
}

static glob_t files_in(const char *folder)
{
	char pattern[sizeof(struct path) + 2];
	glob_t found = { 0 };

	snprintf(pattern, sizeof(pattern), "%s/*", folder);
	glob(pattern, 0, NULL, &found);
	return found;
}

static void open_stream(struct stream *stream, const char *workload)
{
	glob_t set = files_in(workload);

	stream->path = scratch_path("stream");
	REQUIRE(set.gl_pathc <= MOST_FILES &&
		(set.gl_pathc ? mkdir : mkfifo)(stream->path.text, 0700) == 0);
	if (!set.gl_pathc)
		add_outlet(stream, workload, stream->path.text);
	for (size_t i = 0; i < set.gl_pathc; i++) {
		char name[NAME_MAX];

		snprintf(name, sizeof(name), "stream/%s", sv_file_name(set.gl_pathv[i]));
		add_outlet(stream, set.gl_pathv[i], scratch_path(name).text);
	}
	globfree(&set);
	remove(workload);
}

static void close_stream(struct stream *stream)
{
	glob_t set = files_in(stream->path.text);

	pty_close(&stream->pty);
	for (size_t i = 0; i < stream->count; i++) {
		close(stream->outlets[i].from);
		close(stream->outlets[i].to);
	}
	for (size_t i = 0; i < set.gl_pathc; i++)
		remove(set.gl_pathv[i]);
	globfree(&set);
	remove(stream->path.text);
}

static void pour(struct stream *stream, struct outlet *outlet, int64_t up_to)
{
	static char block[BLOCK];

	while (outlet->given < up_to) {
		const ssize_t length =
			pread(outlet->from, block, (size_t)sv_min(BLOCK, up_to - outlet->given),
			      outlet->given);

		REQUIRE(length > 0 && stream->pty.pid);

		const ssize_t written = write(outlet->to, block, (size_t)length);

		REQUIRE(written > 0 || errno == EAGAIN);
		if (written > 0)
			outlet->given += written;
		else
			pty_pass_time(&stream->pty, 1);
	}
}

/* The files of a set keep in step. */
static void pour_share(struct stream *stream, double share)
{
	const double size = (double)stream->outlets[0].size;

	for (double reached = (double)stream->outlets[0].given / size; reached < share;) {
		reached += BLOCK / size;
		for (size_t i = 0; i < stream->count; i++)
			pour(stream, &stream->outlets[i],
			     (int64_t)(reached * (double)stream->outlets[i].size));
	}
}

static void note_disk(struct stream *stream)
{
	char folder[64];
	int64_t bytes = 0;
	ino_t last = 0;

	snprintf(folder, sizeof(folder), "/proc/%d/fd", (int)stream->pty.pid);

	glob_t open_files = files_in(folder);

	/* The copy of a pipe is the only file without a name, and is open several times. */
	for (size_t i = 0; i < open_files.gl_pathc; i++) {
		struct stat status;

		if (stat(open_files.gl_pathv[i], &status) == 0 && S_ISREG(status.st_mode) &&
		    status.st_nlink == 0 && status.st_ino != last) {
			bytes += status.st_blocks * 512;
			last = status.st_ino;
		}
	}
	globfree(&open_files);
	stream->disk_bytes = sv_max(stream->disk_bytes, bytes);
}

static void wait_for_frame(struct stream *stream, int64_t queries)
{
	for (int waited_ms = 0; stream->pty.queries == queries && waited_ms < GIVE_UP_MS;
	     waited_ms++)
		pty_pass_time(&stream->pty, 1);
}

/* Each drip is written just after a frame, when the next is furthest off. */
static void trickle(struct stream *stream)
{
	pty_wait_idle(&stream->pty);
	for (int drip = 0; drip < DRIPS; drip++) {
		const int64_t queries = stream->pty.queries, written_us = clock_us();

		for (size_t i = 0; i < stream->count; i++)
			pour(stream, &stream->outlets[i], stream->outlets[i].given + DRIP_BYTES);
		wait_for_frame(stream, queries);
		stream->delays_us[stream->delay_count++] = clock_us() - written_us;
		pty_wait_idle(&stream->pty);
	}
	pty_forget(&stream->pty);
}

static double peak_mib(pid_t pid)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/status", (int)pid);

	struct sv_text status = read_file(path);
	const char *line = strstr(sv_text_string(&status), "VmHWM:");

	REQUIRE(line);

	const double mib = strtod(line + strlen("VmHWM:"), NULL) / 1024;

	sv_text_free(&status);
	return mib;
}

static int compare_delays(const void *a, const void *b)
{
	return sv_compare(*(const int64_t *)a, *(const int64_t *)b);
}

static void measure_stream(const char *program, const char *format,
			   struct workload (*make)(int64_t bytes), const char *deadline)
{
	struct stream stream = { 0 };

	open_stream(&stream, make(TIMES_THE_LIMIT * SV_DEFAULT_KEEP).path.text);
	pty_start(&stream.pty,
		  &(struct pty_plan){ ARGUMENTS(program, "-f", stream.path.text,
						deadline ? "--deadline" : NULL, deadline),
				      .columns = 200, .rows = 50 });
	for (int stretch = 1; stretch <= STRETCHES; stretch++) {
		pour_share(&stream, stretch / (STRETCHES + 1.0));
		trickle(&stream);
		note_disk(&stream);
	}

	const size_t middle = stream.delay_count / 2;

	sv_sort(stream.delays_us, stream.delay_count, sizeof(int64_t), compare_delays);
	printf("  %-10s %-10s %8.0f MiB %6.0f MiB %6.0f ms %6.0f ms\n", format,
	       deadline ? deadline : "", peak_mib(stream.pty.pid),
	       (double)stream.disk_bytes / (1 << 20), (double)stream.delays_us[middle] / 1000,
	       (double)stream.delays_us[stream.delay_count - 1] / 1000);
	close_stream(&stream);
}

void bench_follow(const char *program)
{
	printf("follow: the viewer at 200x50 on %d times the default --keep of %d MiB\n",
	       TIMES_THE_LIMIT, (int)(SV_DEFAULT_KEEP >> 20));
	printf("  %-10s %-10s %12s %10s %19s\n", "", "deadline", "peak memory", "disk",
	       "delay: median, worst");
	measure_stream(program, "schedsim", make_schedsim, NULL);
	measure_stream(program, "litmus", make_litmus, NULL);
	measure_stream(program, "linux", make_linux, "*=1ms");
	measure_stream(program, "chrome", make_chrome, NULL);
	measure_stream(program, "chrome", make_chrome, "*=1ms");
	measure_stream(program, "qemu", make_qemu, NULL);
}
