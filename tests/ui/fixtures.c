#include "tests/ui/fixtures.h"

#include "tests/support/saved.h"
#include "tests/support/unit.h"

#include <stdio.h>

/* The third frame is late because of its paint, and hands its work to another thread. */
static const char frames[] =
	"[{'ph':'M','name':'process_name','pid':1,'args':{'name':'app'}},"
	"{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'main'}},"
	"{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'raster'}},"
	"{'ph':'X','name':'Frame','pid':1,'tid':1,'ts':0,'dur':100},"
	"{'ph':'X','name':'Paint','pid':1,'tid':1,'ts':20,'dur':40},"
	"{'ph':'X','name':'Frame','pid':1,'tid':1,'ts':200,'dur':100},"
	"{'ph':'X','name':'Paint','pid':1,'tid':1,'ts':220,'dur':40},"
	"{'ph':'X','name':'Frame','pid':1,'tid':1,'ts':400,'dur':300},"
	"{'ph':'X','name':'Paint','pid':1,'tid':1,'ts':420,'dur':240,'args':{'tiles':9}},"
	"{'ph':'X','name':'Upload\\u001b[2J','pid':1,'tid':2,'ts':750,'dur':250},"
	"{'ph':'s','name':'hand-over','cat':'c','id':1,'pid':1,'tid':1,'ts':650},"
	"{'ph':'f','bp':'e','name':'hand-over','cat':'c','id':1,'pid':1,'tid':2,'ts':760},"
	"{'ph':'C','name':'heap','pid':1,'ts':0,'args':{'heap':12}},"
	"{'ph':'C','name':'heap','pid':1,'ts':500,'args':{'heap':34}},"
	"{'ph':'i','name':'vsync','pid':1,'tid':1,'ts':150}]";

/* Two wake-ups of `worker`, which wait 3 ms and 1 ms behind `hog`. */
static const char threads[] =
	"  <idle>-0 [000] d..2. 10.000000: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=hog next_pid=5 next_prio=9\n"
	"     hog-5 [000] d..2. 10.001000: sched_wakeup: comm=worker pid=7 prio=49 target_cpu=000\n"
	"     hog-5 [000] d..2. 10.004000: sched_switch: prev_comm=hog prev_pid=5 prev_prio=9 prev_state=S ==> next_comm=worker next_pid=7 next_prio=49\n"
	"  worker-7 [000] d..2. 10.005000: sched_switch: prev_comm=worker prev_pid=7 prev_prio=49 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n"
	"  <idle>-0 [000] d..2. 10.010000: sched_wakeup: comm=hog pid=5 prio=9 target_cpu=000\n"
	"  <idle>-0 [000] d..2. 10.010010: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=hog next_pid=5 next_prio=9\n"
	"     hog-5 [000] d..2. 10.011000: sched_wakeup: comm=worker pid=7 prio=49 target_cpu=000\n"
	"     hog-5 [000] d..2. 10.012000: sched_switch: prev_comm=hog prev_pid=5 prev_prio=9 prev_state=S ==> next_comm=worker next_pid=7 next_prio=49\n"
	"  worker-7 [000] d..2. 10.013000: sched_switch: prev_comm=worker prev_pid=7 prev_prio=49 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n";

struct path frames_file(void)
{
	char json[sizeof(frames)];

	for (size_t i = 0; i < sizeof(frames); i++)
		json[i] = (char)(frames[i] == '\'' ? '"' : frames[i]);
	return scratch_file("frames.json", json);
}

struct path threads_file(void)
{
	return scratch_file("threads.txt", threads);
}

struct screen *open_frames(void)
{
	return screen_open(frames_file().text, NULL);
}

struct screen *open_threads(void)
{
	return screen_open(threads_file().text, NULL);
}

void compare_saved(const char *name, const char *found)
{
	char file[128];

	snprintf(file, sizeof(file), "tests/screens/%s.txt", name);
	assert_true(is_saved(file, found));
}

void compare_in_colour(const char *name, struct screen *screen)
{
	char styles[64];

	compare_saved(name, screen_text(screen));
	snprintf(styles, sizeof(styles), "%s-colours", name);
	compare_saved(styles, screen_styles(screen));
}

void compare_in_ascii(const char *name, struct screen *screen)
{
	char ascii[64];

	snprintf(ascii, sizeof(ascii), "%s-ascii", name);
	compare_saved(ascii, screen_text(screen));
	for (size_t i = 0; i < screen->grid.cells.count; i++) {
		const struct sv_cell *cell = &screen->grid.cells.items[i];

		assert_in_range(cell->code, ' ', '~');
		assert_equal(cell->style.fg, SV_DEFAULT_COLOUR);
		assert_equal(cell->style.bg, SV_DEFAULT_COLOUR);
	}
}

struct screen *open_named_sample(const char *name)
{
	return screen_open(sample_path(name).text, NULL);
}

struct screen *open_text(const char *name, const char *text, struct sv_options *options)
{
	return screen_open(scratch_file(name, text).text, options);
}

const char *row_with(struct screen *screen, const char *text)
{
	assert_shows(screen, text);
	return screen_row(screen, screen_find(screen, text));
}
