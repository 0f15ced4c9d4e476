#include "tests/support/feed.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

void feed_open(struct feed *feed, const char *sample)
{
	*feed = (struct feed){ .path = scratch_path("feed"),
			       .trace = read_file(sample_path(sample).text) };
	REQUIRE(mkfifo(feed->path.text, 0600) == 0);
	/* For reading too, so that neither end waits for the other. */
	feed->fd = open(feed->path.text, O_RDWR | O_CLOEXEC | O_NONBLOCK);
	REQUIRE(feed->fd > 0);
	REQUIRE(fcntl(feed->fd, F_SETPIPE_SZ, (int)feed->trace.bytes.count * 2) > 0);
}

static void give(const struct feed *feed, const char *bytes, size_t length)
{
	REQUIRE(write(feed->fd, bytes, length) == (ssize_t)length);
}

void feed_up_to(struct feed *feed, int percent)
{
	const char *trace = sv_text_string(&feed->trace);
	size_t end = feed->trace.bytes.count * (size_t)percent / 100;

	while (trace[end] && end > feed->given && trace[end - 1] != '\n')
		end--;
	give(feed, trace + feed->given, end - feed->given);
	feed->given = end;
}

void feed_text(struct feed *feed, const char *text)
{
	give(feed, text, strlen(text));
}

void feed_close(struct feed *feed)
{
	if (feed->fd) {
		close(feed->fd);
		unlink(feed->path.text);
	}
	sv_text_free(&feed->trace);
	*feed = (struct feed){ 0 };
}
