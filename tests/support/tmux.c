#include "tests/support/tmux.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	GLANCE_MS = 5,
	MOST_ARGUMENTS = 32
};

static pid_t server;
static struct sv_text printed;

static bool try_command(const char *const *arguments)
{
	const struct path socket = scratch_path("tmux");
	/* With -N, a client never starts a server that nothing would stop. */
	const char *all[MOST_ARGUMENTS] = { "tmux", "-N", "-u", "-S", socket.text };

	for (size_t count = 5; *arguments; count++) {
		REQUIRE(count + 1 < MOST_ARGUMENTS);
		all[count] = *arguments++;
	}
	sv_text_clear(&printed);
	return process_run(all, &printed);
}

const char *tmux_command(const char *const *arguments)
{
	if (!try_command(arguments))
		give_up(sv_text_string(&printed));
	return sv_text_string(&printed);
}

const char *tmux_screen(void)
{
	return TMUX("capture-pane", "-p");
}

static void wait_briefly(int64_t end_us, const char *what)
{
	if (clock_us() > end_us) {
		fprintf(stderr, "Waited in vain on '%s'. The screen:\n", what);
		give_up(tmux_screen());
	}
	poll(NULL, 0, GLANCE_MS);
}

static _Noreturn void become_server(void)
{
	struct sv_text program = { 0 }, traces = { 0 };

	sv_text_format(&program, "SV=%s", built_program);
	sv_text_format(&traces, "TRACES=%s", source_path("traces").text);
	REQUIRE(freopen("/dev/null", "r", stdin));
	process_become(
		ARGUMENTS("tmux", "-D", "-u", "-f", "/dev/null", "-S", scratch_path("tmux").text),
		ARGUMENTS(sv_text_string(&program), sv_text_string(&traces)));
}

void tmux_start(int columns, int rows)
{
	static const char prompt[] = "PS1=" TMUX_PROMPT " ";
	char width[16], height[16];

	server = process_fork();
	if (server == 0)
		become_server();
	for (const int64_t end_us = patience_end_us();
	     !try_command(ARGUMENTS("set-option", "-g", "status", "off"));) {
		REQUIRE(waitpid(server, NULL, WNOHANG) == 0);
		wait_briefly(end_us, "tmux");
	}
	snprintf(width, sizeof(width), "%d", columns);
	snprintf(height, sizeof(height), "%d", rows);
	TMUX("new-session", "-d", "-x", width, "-y", height, "-c", scratch_path("").text, "env",
	     "TERM=tmux-256color", "HISTFILE=", prompt, "bash", "--norc", "--noprofile", "-i");
	tmux_wait_for(TMUX_PROMPT);
}

void tmux_stop(void)
{
	if (server) {
		kill(server, SIGTERM);
		waitpid(server, NULL, 0);
		unlink(scratch_path("tmux").text);
	}
	server = 0;
	sv_text_free(&printed);
}

void tmux_type(const char *keys)
{
	TMUX("send-keys", "-l", "--", keys);
}

void tmux_enter(const char *format, ...)
{
	struct sv_text line = { 0 };
	va_list arguments;

	va_start(arguments, format);
	sv_text_vformat(&line, format, arguments);
	va_end(arguments);
	sv_text_add(&line, "\r");
	tmux_type(sv_text_string(&line));
	sv_text_free(&line);
}

void tmux_resize(int columns, int rows)
{
	char width[16], height[16], device[64];
	struct winsize size;

	snprintf(width, sizeof(width), "%d", columns);
	snprintf(height, sizeof(height), "%d", rows);
	TMUX("resize-window", "-x", width, "-y", height);
	REQUIRE(sscanf(TMUX("display-message", "-p", "#{pane_tty}"), "%63s", device) == 1);

	const int fd = open(device, O_RDONLY | O_NOCTTY | O_CLOEXEC);

	REQUIRE(fd >= 0);
	for (const int64_t end_us = patience_end_us();
	     ioctl(fd, TIOCGWINSZ, &size) != 0 || size.ws_col != columns || size.ws_row != rows;)
		wait_briefly(end_us, "the new size");
	close(fd);
}

static const char *wait_on_screen(const char *text, bool wanted)
{
	for (const int64_t end_us = patience_end_us();
	     (strstr(tmux_screen(), text) != NULL) != wanted;)
		wait_briefly(end_us, text);
	return sv_text_string(&printed);
}

const char *tmux_wait_for(const char *text)
{
	return wait_on_screen(text, true);
}

const char *tmux_wait_without(const char *text)
{
	return wait_on_screen(text, false);
}

void tmux_wait_state(const char *format, const char *value)
{
	for (const int64_t end_us = patience_end_us();
	     strncmp(TMUX("display-message", "-p", format), value, strlen(value)) != 0;)
		wait_briefly(end_us, format);
}
