#include "tests/support/fixture.h"

#include "tests/support/tmux.h"

struct pty pty;
struct feed feed;

void start_on_trace(const char *trace, struct pty_plan plan)
{
	plan.arguments = ARGUMENTS(built_program, trace);
	pty_start(&pty, &plan);
	pty_wait_idle(&pty);
}

void start_on_sample(struct pty_plan plan)
{
	start_on_trace(sample_path("biglittle.json").text, plan);
}

void start_loading(struct pty_plan plan)
{
	feed_open(&feed, "biglittle.json");
	feed_up_to(&feed, 50);
	start_on_trace(feed.path.text, plan);
}

int end_pty(void **state)
{
	(void)state;
	pty_close(&pty);
	feed_close(&feed);
	return 0;
}

int end_tmux(void **state)
{
	(void)state;
	tmux_stop();
	feed_close(&feed);
	return 0;
}
