#include "tests/bench/tour.h"

#include "tests/support/pty.h"

#include <stdio.h>
#include <string.h>

enum {
	COLUMNS = 200,
	ROWS = 50,
	QUICK_US = 16000,
	QUICK_TIMES = 3,
	KEY_EVERY_MS = 50,
};

/* Keys are parted by spaces. */
static const struct part {
	const char *name, *keys;
} parts[] = {
	{ "Timeline", "1 l L + + + + + + + + + + + + + + + + + + - 0 j j w b G g e e E f 0 p p" },
	{ "a range", ":start\r v :end\r h h 4 1 :cancel\r" },
	{ "Tasks", "2 j j G \r" },
	{ "Misses", "3 j j G g \006 \r" },
	{ "Metrics", "4 j G" },
	{ "Events", "5 j G k g" },
	{ "sorting", "2 s s S 3 s S s" },
	{ "search, filter", "5 /zz\r &1\r j &\r 3 /zz\r 1 /zz\r &1\r &\r" },
};

static void keep_least(int64_t *least_us, int64_t time_us)
{
	*least_us = *least_us ? sv_min(*least_us, time_us) : time_us;
}

/* A frame has arrived when the status query that follows it has. */
static int64_t time_key(struct pty *pty, const char *key)
{
	const int64_t pressed_us = clock_us();

	pty_forget(pty);
	pty_send(pty, key);
	pty_wait_for(pty, STATUS_QUERY);
	return pty->last_query_us - pressed_us;
}

/* Gives the next key, and returns where the one after starts; or NULL. */
static const char *next_key(const char *keys, struct sv_figure *key)
{
	const int length = (int)strcspn(keys, " ");

	snprintf(key->text, sizeof(key->text), "%.*s", length, keys);
	return length ? keys + length + (keys[length] != '\0') : NULL;
}

static void press_keys(struct pty *pty, struct tour_times *times)
{
	struct sv_figure key;
	size_t stop = 0;

	for (size_t part = 0; part < SV_COUNT(parts); part++) {
		for (const char *keys = parts[part].keys; (keys = next_key(keys, &key));) {
			REQUIRE(stop < MOST_STOPS);
			keep_least(&times->key_us[stop++], time_key(pty, key.text));
			/* A search is still under way, and any key stops it. */
			if (key.text[0] == '/')
				pty_send(pty, "\f");
			pty_wait_idle(pty);
		}
	}
}

static void start(struct pty *pty, const char *const *arguments)
{
	pty_start(pty,
		  &(struct pty_plan){ .arguments = arguments, .columns = COLUMNS, .rows = ROWS });
	pty_wait_for(pty, STATUS_QUERY);
}

/* Presses a key now and then until the viewer has no more work. */
static int64_t slowest_while_busy(struct pty *pty)
{
	int64_t slowest_us = 0;

	do {
		slowest_us = sv_max(slowest_us, time_key(pty, "j"));
		pty_pass_time(pty, KEY_EVERY_MS);
	} while (!process_sleep(pty->pid).for_ever);
	return slowest_us;
}

/* Of a command, and of the keys during the work that it begins. */
static int64_t slowest_from(struct pty *pty, const char *command)
{
	const int64_t first_us = time_key(pty, command);

	return sv_max(first_us, slowest_while_busy(pty));
}

void take_tour(const char *const *arguments, struct tour_times *times)
{
	const int64_t start_us = clock_us();
	struct pty pty;

	start(&pty, arguments);
	keep_least(&times->first_frame_us, pty.last_query_us - start_us);
	pty_wait_idle(&pty);
	keep_least(&times->loaded_us, clock_us() - start_us);
	press_keys(&pty, times);
	times->peak_kib = sv_max(times->peak_kib, process_figure(pty.pid, "VmHWM"));
	keep_least(&times->judging_us, slowest_from(&pty, ":implicit-deadlines\r"));
	keep_least(&times->reloading_us, slowest_from(&pty, "r"));
	pty_close(&pty);
	start(&pty, arguments);
	keep_least(&times->loading_key_us, slowest_while_busy(&pty));
	pty_close(&pty);
}

static void print_key(const char *part, const char *key, int64_t time_us, int64_t small_us)
{
	printf("  slowest key, %-16s %-8.*s %8.1f ms; on a small trace %5.1f ms%s\n", part,
	       (int)strcspn(key, "\r\033\006"), key, (double)time_us / 1e3, (double)small_us / 1e3,
	       time_us > sv_max(QUICK_US, QUICK_TIMES * small_us) ? "  OVER" : "");
}

void print_tour(const struct tour_times *times, const struct tour_times *small)
{
	size_t stop = 0;

	print_key("while loading", "j", times->loading_key_us, small->loading_key_us);
	for (size_t part = 0; part < SV_COUNT(parts); part++) {
		struct sv_figure key, slowest_key = { "" };
		size_t slowest = stop;

		for (const char *keys = parts[part].keys; (keys = next_key(keys, &key)); stop++) {
			if (times->key_us[stop] >= times->key_us[slowest]) {
				slowest = stop;
				slowest_key = key;
			}
		}
		print_key(parts[part].name, slowest_key.text, times->key_us[slowest],
			  small->key_us[slowest]);
	}
	print_key("other deadlines", ":", times->judging_us, small->judging_us);
	print_key("a reload", "r", times->reloading_us, small->reloading_us);
}

int64_t slowest_key_us(const struct tour_times *times)
{
	int64_t slowest_us =
		sv_max(times->loading_key_us, sv_max(times->judging_us, times->reloading_us));

	for (size_t stop = 0; stop < MOST_STOPS; stop++)
		slowest_us = sv_max(slowest_us, times->key_us[stop]);
	return slowest_us;
}
