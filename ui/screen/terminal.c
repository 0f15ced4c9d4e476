#include "ui/screen/terminal.h"

#include "base/clock.h"
#include "base/portable.h"
#include "ui/screen/signals.h"
#include "ui/screen/terminfo.h"

#include <ctype.h>
#include <curses.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum {
	ESCAPE_DELAY_MS = 25,
	/* How long the rest of a sequence that has begun may take. */
	SEQUENCE_DELAY_MS = 200,
	FRAMES_IN_FLIGHT = 2,
	LAST_ANSWER_MS = 2000,
	/* A terminal that has let this pass without a first answer is taken to give none. */
	FIRST_ANSWER_MS = 1000,
	SHORT_GAP = 16,
};

/* Clicks and drags, reported in the form that has no limit on the column. */
static const char mouse_on[] = "\033[?1000h\033[?1002h\033[?1006h",
		  mouse_off[] = "\033[?1006l\033[?1002l\033[?1000l";
/* Asks for the terminal's status. The answer shows that all before it has arrived. */
static const char ask_status[] = "\033[5n";

enum {
	KEY_SGR_MOUSE = KEY_MAX + 1000,
	KEY_OLD_MOUSE,
	KEY_STATUS
};

static struct {
	SCREEN *screen;
	FILE *keys;
	/* Keys are read through a pad, since reading through a window sends what it holds. */
	WINDOW *pad;
	mbstate_t character; /* the part of one that has come */
	bool mouse, colours, direct_colours, takes_sequences, has_clipboard;
	bool answers, gone;
	int unanswered, fatal_signal;
	int64_t asked_ms;
} terminal;

static void send_text(const char *text)
{
	for (size_t left = strlen(text); left;) {
		const ssize_t written = SV_RETRY(write(STDOUT_FILENO, text, left));

		if (written <= 0)
			return;
		text += written;
		left -= (size_t)written;
	}
}

/* An answer that came after we had gone would be typed into the shell. This may run in a signal
 * handler, and so reads past curses. */
static void collect_answers(void)
{
	const int64_t until_ms = terminal.answers ? sv_now_ms() + LAST_ANSWER_MS
						  : terminal.asked_ms + FIRST_ANSWER_MS;
	struct pollfd keys = { fileno(terminal.keys), POLLIN, 0 };

	for (char byte, before = '0'; terminal.unanswered > 0; before = byte) {
		const int64_t left_ms = until_ms - sv_now_ms();

		if (left_ms <= 0 || SV_RETRY(poll(&keys, 1, (int)left_ms)) <= 0 ||
		    read(keys.fd, &byte, 1) != 1)
			break;
		terminal.unanswered -= before == '0' && byte == 'n';
	}
	terminal.unanswered = 0;
}

static void leave_screen(void)
{
	if (!terminal.screen || isendwin())
		return;
	if (terminal.mouse)
		send_text(mouse_off);
	collect_answers();
	endwin();
}

static bool start_curses(struct sv_terminal_info *info)
{
	const char *name = getenv("TERM");

	terminal.screen = name && *name ? newterm(name, stdout, terminal.keys) : NULL;
	if (terminal.screen)
		return true;
	info->fallback = "xterm-256color";
	terminal.screen = newterm(info->fallback, stdout, terminal.keys);
	if (terminal.screen)
		return true;
	info->fallback = "a plain xterm";
	setenv("TERMINFO", sv_built_in_terminfo, 1);
	terminal.screen = newterm(SV_BUILT_IN_TERMINAL, stdout, terminal.keys);
	return terminal.screen != NULL;
}

/* What terminals send, whatever their terminfo entry says; and the reports that we ask for. */
static void define_keys(void)
{
	static const struct {
		const char *sequence;
		int key;
	} keys[] = {
		{ "\033[A", KEY_UP },        { "\033[B", KEY_DOWN },      { "\033[C", KEY_RIGHT },
		{ "\033[D", KEY_LEFT },      { "\033OA", KEY_UP },        { "\033OB", KEY_DOWN },
		{ "\033OC", KEY_RIGHT },     { "\033OD", KEY_LEFT },      { "\033[H", KEY_HOME },
		{ "\033OH", KEY_HOME },      { "\033[1~", KEY_HOME },     { "\033[F", KEY_END },
		{ "\033OF", KEY_END },       { "\033[4~", KEY_END },      { "\033[5~", KEY_PPAGE },
		{ "\033[6~", KEY_NPAGE },    { "\033[3~", KEY_DC },       { "\033[Z", KEY_BTAB },
		{ "\033[<", KEY_SGR_MOUSE }, { "\033[M", KEY_OLD_MOUSE }, { "\033[0n", KEY_STATUS },
	};

	for (size_t i = 0; i < SV_COUNT(keys); i++)
		define_key(keys[i].sequence, keys[i].key);
	/* curses puts the numeric keypad in the mode where each key sends itself plus 64. */
	for (const char *key = "\r*+,-./0123456789"; *key; key++)
		define_key((const char[]){ '\033', 'O', (char)(*key + 64), '\0' }, *key);
}

/* The built-in entry serves any terminal, so only TERM can tell how many colours there are. */
static int colour_count(void)
{
	const char *name = getenv("TERM");

	return strcmp(termname(), SV_BUILT_IN_TERMINAL) != 0 || (name && strstr(name, "256"))
		       ? COLORS
		       : 8;
}

static void set_up(const struct sv_ui_settings *settings, const char *cursor_address,
		   struct sv_terminal_info *info)
{
	const char *name = info->fallback ? info->fallback : termname();
	const bool has_colours = has_colors() && start_color() == OK && use_default_colors() == OK;

	info->capabilities = sv_allowed_capabilities(has_colours ? colour_count() : 0, COLOR_PAIRS,
						     name, settings);
	terminal.colours = info->capabilities.colours > 0;
	terminal.direct_colours = COLORS >= 1 << 24;
	terminal.takes_sequences = strncmp(cursor_address, "\033[", 2) == 0;
	terminal.has_clipboard = terminal.takes_sequences && strncmp(name, "linux", 5) != 0 &&
				 !(strncmp(name, "vt", 2) == 0 && isdigit((unsigned char)name[2]));
	terminal.mouse = terminal.has_clipboard && !settings->no_mouse;
	cbreak();
	noecho();
	nonl();
	/* Otherwise Ctrl-C and Ctrl-Z throw away part of a frame, and answers not yet read. */
	noqiflush();
	keypad(terminal.pad, TRUE);
	leaveok(stdscr, TRUE);
	/* Keys are all taken before a frame is drawn, so curses need not look for them. */
	typeahead(-1);
	set_escdelay(ESCAPE_DELAY_MS);
	curs_set(0);
	define_keys();
	if (terminal.mouse)
		send_text(mouse_on);
}

bool sv_terminal_open(const struct sv_ui_settings *settings, struct sv_terminal_info *info,
		      struct sv_error *error)
{
	*info = (struct sv_terminal_info){ 0 };
	terminal.keys = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	if (!terminal.keys)
		return sv_fail_system(
			error, "cannot open /dev/tty to read keys (-s and -p need none)", errno);
	if (!sv_signals_catch(leave_screen))
		return sv_fail_system(error, "cannot start the viewer", errno);
	sv_set_exit_hook(leave_screen);
	/* LINES and COLUMNS go stale when the window is resized. */
	use_env(FALSE);
	use_tioctl(TRUE);

	const char *cursor_address = start_curses(info) ? tigetstr("cup") : NULL;

	if (!cursor_address) {
		sv_terminal_close();
		return sv_fail(
			error, SV_ERROR_SYSTEM,
			"this terminal cannot move its cursor: set TERM, or use -p or -s, which need not");
	}
	terminal.pad = newpad(1, 1);
	sv_must(terminal.pad);
	set_up(settings, cursor_address, info);
	return true;
}

static int next_byte(int delay_ms)
{
	wtimeout(terminal.pad, delay_ms);
	return wgetch(terminal.pad);
}

void sv_terminal_close(void)
{
	const int fatal_signal = terminal.fatal_signal;

	if (terminal.screen) {
		leave_screen();
		delscreen(terminal.screen);
	}
	if (terminal.keys != stdin)
		fclose(terminal.keys);
	memset(&terminal, 0, sizeof(terminal));
	sv_signals_release();
	if (fatal_signal)
		raise(fatal_signal);
}

void sv_terminal_size(int *columns, int *rows)
{
	*columns = COLS;
	*rows = LINES;
}

void sv_terminal_wait(int other_fd, int timeout_ms)
{
	struct pollfd fds[] = { { fileno(terminal.keys), POLLIN, 0 },
				{ sv_signals_fd(), POLLIN, 0 },
				{ other_fd, POLLIN, 0 } };

	if (poll(fds, SV_COUNT(fds), timeout_ms) > 0 &&
	    fds[0].revents & (POLLHUP | POLLERR | POLLNVAL))
		terminal.gone = true;
}

static enum sv_terminal_event take_signal(int number)
{
	struct winsize size;

	if (number == SIGINT)
		return SV_TERMINAL_INTERRUPTED;
	if (number == SIGTERM || number == SIGHUP) {
		terminal.fatal_signal = number;
		return SV_TERMINAL_GONE;
	}
	if (number == SIGTSTP) {
		leave_screen();
		sv_signals_suspend(STDOUT_FILENO);
		/* The frame that follows repaints; this only takes the screen back. */
		erase();
		refresh();
	}
	/* After SIGSTOP, the modes are the shell's. */
	if (number == SIGCONT)
		reset_prog_mode();
	if (number != SIGWINCH && terminal.mouse)
		send_text(mouse_on);
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
		resize_term(size.ws_row, size.ws_col);
	clearok(curscr, TRUE);
	return SV_TERMINAL_RESIZED;
}

static uint32_t mouse_key(int button, bool released)
{
	enum {
		MODIFIERS = 4 | 8 | 16,
		MOVED = 32,
		WHEEL = 64
	};

	switch (released ? -1 : button & ~MODIFIERS) {
	case 0:
		return SV_MOUSE_PRESS;
	case MOVED:
		return SV_MOUSE_DRAG;
	case WHEEL:
		return SV_MOUSE_WHEEL_UP;
	case WHEEL + 1:
		return SV_MOUSE_WHEEL_DOWN;
	default:
		return SV_KEY_NONE;
	}
}

/* Reads a control sequence's parameters, and returns its final byte. */
static int read_parameters(int *numbers, size_t count)
{
	int byte;

	for (size_t index = 0; (byte = next_byte(SEQUENCE_DELAY_MS)) >= ' ' && byte < '@';) {
		if (byte == ';')
			index++;
		else if (index < count && numbers[index] < 100000)
			numbers[index] = numbers[index] * 10 + byte - '0';
	}
	return byte;
}

/* curses reads the wide form only where terminfo announces it, and tmux's entry does not. */
static struct sv_input_event read_mouse(bool wide_form)
{
	int numbers[3] = { 0 };
	const bool released = wide_form && read_parameters(numbers, SV_COUNT(numbers)) != 'M';

	for (size_t i = 0; !wide_form && i < SV_COUNT(numbers); i++)
		numbers[i] = next_byte(SEQUENCE_DELAY_MS) - ' ';
	return (struct sv_input_event){ mouse_key(numbers[0], released), numbers[1] - 1,
					numbers[2] - 1 };
}

/* Esc itself, unless it begins a sequence that came too slowly for curses, or one that is unknown
 * and whose bytes are not keys. */
static int read_escape(void)
{
	char sequence[16] = "\033";
	int byte = next_byte(0);

	if (byte != '[' && byte != 'O') {
		if (byte != ERR)
			ungetch(byte);
		return SV_KEY_ESCAPE;
	}
	sequence[1] = (char)byte;
	for (size_t length = 2; (byte = next_byte(SEQUENCE_DELAY_MS)) >= ' ' && byte <= '~';) {
		if (length + 1 < sizeof(sequence))
			sequence[length++] = (char)byte;

		const int code = key_defined(sequence);

		if (code > 0 || byte >= '@')
			return code > 0 ? code : 0;
	}
	if (byte != ERR)
		ungetch(byte);
	return 0;
}

/* None until a character is whole. get_wch() would lose one that comes in pieces, and the keys
 * that follow a byte that is no character. */
static uint32_t take_byte(char byte)
{
	/* A byte that does not go on with one character may begin the next. */
	for (int try = 0; try < 2; try++) {
		wchar_t code = 0;
		const size_t length = mbrtowc(&code, &byte, 1, &terminal.character);

		if (length != (size_t)-1)
			return length == 1 && (uint32_t)code < SV_KEY_UP ? (uint32_t)code
									 : SV_KEY_NONE;
		terminal.character = (mbstate_t){ 0 };
	}
	return SV_KEY_NONE;
}

static uint32_t special_key(int code)
{
	static const struct {
		int code;
		enum sv_key key;
	} keys[] = {
		{ KEY_UP, SV_KEY_UP },
		{ KEY_DOWN, SV_KEY_DOWN },
		{ KEY_LEFT, SV_KEY_LEFT },
		{ KEY_RIGHT, SV_KEY_RIGHT },
		{ KEY_HOME, SV_KEY_HOME },
		{ KEY_END, SV_KEY_END },
		{ KEY_PPAGE, SV_KEY_PAGE_UP },
		{ KEY_NPAGE, SV_KEY_PAGE_DOWN },
		{ KEY_DC, SV_KEY_DELETE },
		{ KEY_BTAB, SV_KEY_BACK_TAB },
		{ KEY_BACKSPACE, SV_KEY_BACKSPACE },
		{ KEY_ENTER, SV_KEY_ENTER },
	};

	for (size_t i = 0; i < SV_COUNT(keys); i++)
		if (keys[i].code == code)
			return keys[i].key;
	return code >= KEY_F(1) && code <= KEY_F(12) ? SV_KEY_F1 + (uint32_t)(code - KEY_F(1))
						     : SV_KEY_NONE;
}

static struct sv_input_event decode(int code)
{
	if (code == KEY_SGR_MOUSE || code == KEY_OLD_MOUSE)
		return read_mouse(code == KEY_SGR_MOUSE);
	if (code == KEY_STATUS) {
		terminal.answers = true;
		terminal.unanswered -= terminal.unanswered > 0;
	}
	return (struct sv_input_event){ .key = code >= KEY_MIN ? special_key(code)
					       : code == '\n'  ? SV_KEY_ENTER
					       : code == '\b'  ? SV_KEY_BACKSPACE
							       : take_byte((char)code) };
}

enum sv_terminal_event sv_terminal_next(struct sv_input_event *event)
{
	const int number = sv_signals_next();

	if (number)
		return take_signal(number);
	for (int code; !terminal.gone && (code = next_byte(0)) != ERR;) {
		*event = decode(code == SV_KEY_ESCAPE ? read_escape() : code);
		if (event->key != SV_KEY_NONE)
			return SV_TERMINAL_INPUT;
	}
	return terminal.gone ? SV_TERMINAL_GONE : SV_TERMINAL_NONE;
}

bool sv_terminal_ready(void)
{
	return !terminal.answers || terminal.unanswered < FRAMES_IN_FLIGHT;
}

void sv_terminal_stop_waiting(void)
{
	terminal.unanswered = 0;
}

static int curses_colour(int colour)
{
	if (!terminal.direct_colours || colour < 8)
		return colour;

	const uint32_t rgb = sv_colour_rgb(colour);

	/* Numbers below 256 may be taken for the palette's, so those get one step of green. */
	return (int)(rgb < 256 ? rgb + 256 : rgb);
}

static void put_cell(int x, int y, const struct sv_cell *cell, struct sv_style style)
{
	static const attr_t attributes[] = { A_BOLD, A_DIM, A_UNDERLINE, A_REVERSE };
	const bool plain = !terminal.colours ||
			   (style.fg == SV_DEFAULT_COLOUR && style.bg == SV_DEFAULT_COLOUR);
	/* The pair goes through setcchar's last argument, since a short one wraps. */
	int pair = plain ? 0
			 : (int)sv_max(
				   0, alloc_pair(curses_colour(style.fg), curses_colour(style.bg)));
	const wchar_t codes[] = { (wchar_t)cell->code, (wchar_t)cell->marks[0],
				  (wchar_t)cell->marks[1], 0 };
	attr_t chosen = A_NORMAL;
	cchar_t character;

	for (unsigned bit = 0; bit < SV_COUNT(attributes); bit++)
		chosen |= style.attributes & 1U << bit ? attributes[bit] : A_NORMAL;
	setcchar(&character, codes, chosen, 0, &pair);
	mvadd_wch(y, x, &character);
}

static bool shows_only_background(struct sv_style style)
{
	return !(style.attributes & (SV_UNDERLINE | SV_REVERSE));
}

static bool is_blank(const struct sv_cell *cell)
{
	return cell->code == ' ' && !cell->marks[0] && shows_only_background(cell->style);
}

/* Whether blanks can be sent in the style before them, to look the same in fewer bytes. Those on
 * the terminal's own background are cheaper erased, unless they are a short gap in one style. */
static bool can_keep_style(const struct sv_cell *cell, int cells_left, struct sv_style before)
{
	int gap = 0;

	if (!is_blank(cell) || !shows_only_background(before) || before.bg != cell->style.bg)
		return false;
	if (before.bg != SV_DEFAULT_COLOUR)
		return true;
	while (gap < sv_min(cells_left - 1, SHORT_GAP) && is_blank(&cell[gap]))
		gap++;
	return !is_blank(&cell[gap]) && sv_same_style(cell[gap].style, before);
}

static void put_row(const struct sv_grid *grid, int y)
{
	struct sv_style style = SV_PLAIN;

	for (int x = 0; x < grid->columns; x++) {
		const struct sv_cell *cell = sv_grid_cell(grid, x, y);

		if (!can_keep_style(cell, grid->columns - x, style))
			style = cell->style;
		if (cell->code)
			put_cell(x, y, cell, style);
	}
}

void sv_terminal_show(const struct sv_grid *grid, bool repaint)
{
	erase();
	for (int y = 0; y < grid->rows; y++)
		put_row(grid, y);
	if (repaint)
		clearok(curscr, TRUE);
	refresh();
	/* A terminal that has not answered once is not asked again. */
	if (terminal.takes_sequences && (terminal.answers || !terminal.unanswered)) {
		terminal.unanswered++;
		terminal.asked_ms = sv_now_ms();
		send_text(ask_status);
	}
}

void sv_terminal_copy(const char *text)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	const size_t length = strlen(text);
	SV_LOCAL_TEXT(sequence);

	sv_text_add(&sequence, "\033]52;c;");
	for (size_t at = 0; at < length; at += 3) {
		uint32_t group = 0;

		for (size_t i = 0; i < 3; i++)
			group = group << 8 | (at + i < length ? (unsigned char)text[at + i] : 0U);
		for (size_t i = 0; i < 4; i++)
			sv_text_add_bytes(
				&sequence,
				at + i <= length ? &digits[group >> (18 - 6 * i) & 63] : "=", 1);
	}
	sv_text_add(&sequence, "\a");
	if (terminal.has_clipboard)
		send_text(sv_string(&sequence));
}
