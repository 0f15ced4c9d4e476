#include "tests/support/screen.h"

#include "base/unicode.h"
#include "ui/control/input.h"

#include "ui/frame.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void screen_prepare(void)
{
	REQUIRE(setlocale(LC_CTYPE, "C.UTF-8"));
	REQUIRE(mkdir(scratch_path("schedview").text, 0700) == 0);
	REQUIRE(setenv("XDG_CONFIG_HOME", scratch_path(".").text, 1) == 0);
	REQUIRE(unsetenv("NO_COLOR") == 0);
}

/* A millisecond passes for every thousand readings, so that a search goes alike on any machine. */
static int64_t slow_clock_ms(void)
{
	static int64_t readings;

	return readings++ / 1000;
}

static struct sv_trace *begin(const char *path, const struct sv_options *options)
{
	struct sv_error error;
	struct sv_trace *trace = sv_trace_begin(sv_reader_new(path, options, &error), options,
						SV_KEEP_RECORDS, &error);

	if (!trace)
		give_up(error.text);
	return trace;
}

struct screen *screen_begin_pair(const char *a, const char *b, struct sv_options *options)
{
	struct screen *screen = calloc(1, sizeof(*screen));
	struct sv_error error;

	REQUIRE(screen);
	screen->host.now_ms = slow_clock_ms;
	screen->options = options ? options : sv_options_new(&error);
	if (!sv_viewer_start(&screen->viewer, begin(b, screen->options),
			     a ? begin(a, screen->options) : NULL, screen->options,
			     &screen->settings, &screen->host, &error))
		give_up(error.text);
	return screen;
}

struct screen *screen_begin(const char *path, struct sv_options *options)
{
	return screen_begin_pair(NULL, path, options);
}

static void finish_work(struct screen *screen)
{
	while (sv_viewer_work(&screen->viewer) == SV_STEP_MORE)
		;
	if (screen->viewer.failure.code != SV_OK)
		give_up(screen->viewer.failure.text);
}

struct screen *screen_open(const char *path, struct sv_options *options)
{
	struct screen *screen = screen_begin(path, options);

	finish_work(screen);
	return screen;
}

struct screen *screen_open_pair(const char *a, const char *b, struct sv_options *options)
{
	struct screen *screen = screen_begin_pair(a, b, options);

	finish_work(screen);
	return screen;
}

void screen_close(struct screen *screen)
{
	sv_viewer_free(&screen->viewer);
	sv_options_free(screen->options);
	sv_grid_free(&screen->grid);
	sv_text_free(&screen->text);
	free(screen);
}

/* A first load is left to the test. A frame follows each key, as it would for a typist. */
static void take(struct screen *screen, struct sv_input_event event)
{
	sv_take_input(&screen->viewer, event);
	if (screen->viewer.startup.done)
		finish_work(screen);
	sv_draw_frame(&screen->viewer, &screen->grid);
}

void screen_press(struct screen *screen, const char *keys)
{
	for (; *keys; keys += strspn(keys, " ")) {
		char name[16];

		keys += snprintf(name, sizeof(name), "%.*s", (int)strcspn(keys, " "), keys);
		REQUIRE(sv_key_named(name) != SV_KEY_NONE);
		take(screen, (struct sv_input_event){ .key = sv_key_named(name) });
	}
}

void screen_enter(struct screen *screen, const char *line)
{
	while (*line)
		sv_take_input(&screen->viewer,
			      (struct sv_input_event){ .key = sv_utf8_next(&line) });
	screen_press(screen, "Enter");
}

void screen_point(struct screen *screen, enum sv_key key, int x, int y)
{
	take(screen, (struct sv_input_event){ key, x, y });
}

static const char *rows_as_text(struct screen *screen, int first, int last)
{
	REQUIRE(sv_draw_frame(&screen->viewer, &screen->grid));
	sv_text_clear(&screen->text);
	for (int y = first; y < last; y++)
		sv_grid_add_row(&screen->grid, y, false, &screen->text);
	return sv_text_string(&screen->text);
}

const char *screen_text(struct screen *screen)
{
	return rows_as_text(screen, 0, screen->viewer.display.rows);
}

const char *screen_row(struct screen *screen, int y)
{
	return rows_as_text(screen, y, y + 1);
}

int screen_find(struct screen *screen, const char *text)
{
	const char *all = screen_text(screen), *found = strstr(all, text);
	int y = 0;

	for (const char *at = all; found && at < found; at++)
		y += *at == '\n';
	return found ? y : -1;
}

const char *screen_styles(struct screen *screen)
{
	static const char letters[] =
		".abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
	struct sv_style styles[sizeof(letters) - 1] = { SV_PLAIN };
	size_t count = 1;

	sv_text_clear(&screen->text);
	for (size_t cell = 0; cell < screen->grid.cells.count; cell++) {
		const struct sv_style style = screen->grid.cells.items[cell].style;
		size_t i = 0;

		while (i < count && !sv_same_style(styles[i], style))
			i++;
		REQUIRE(i < SV_COUNT(styles));
		styles[i] = style;
		count += i == count;
		sv_text_format(&screen->text, "%c%s", letters[i],
			       (cell + 1) % (size_t)screen->grid.columns ? "" : "\n");
	}
	for (size_t i = 0; i < count; i++)
		sv_text_format(&screen->text, "%c: %d on %d%s%s%s%s\n", letters[i], styles[i].fg,
			       styles[i].bg, styles[i].attributes & SV_BOLD ? " bold" : "",
			       styles[i].attributes & SV_DIM ? " dim" : "",
			       styles[i].attributes & SV_UNDERLINE ? " underline" : "",
			       styles[i].attributes & SV_REVERSE ? " reverse" : "");
	return sv_text_string(&screen->text);
}

const char *screen_job(struct screen *screen)
{
	const struct sv_document *doc = screen->viewer.doc;
	const struct sv_job *job = sv_selected_job(doc, SV_LOCAL(sv_job));

	sv_text_clear(&screen->text);
	if (job)
		sv_text_format(&screen->text, "%s:%u", sv_run_label(doc->run, job->task),
			       (unsigned)job->number);
	return sv_text_string(&screen->text);
}

int64_t screen_misses(const struct screen *screen)
{
	return screen->viewer.doc->run->metrics->totals.deadline_misses;
}

bool screen_complains(const struct screen *screen)
{
	const struct sv_status_line *status = &screen->viewer.status;

	return status->message.bytes.count && status->kind == SV_MESSAGE_PROBLEM;
}
