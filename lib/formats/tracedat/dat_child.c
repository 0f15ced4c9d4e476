/* The process that runs libtracecmd. It frees nothing, since closing a damaged file crashes, and
 * it alone has the static state below. */
#include "formats/tracedat/dat.h"

#include "base/idmap.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <trace-cmd.h>

enum {
	FILE_FD = 3,
	OUT_FD = 4,
	FLUSH_AT = 32 << 10,
	LONGEST_STRING = 4096,
	HARD_INTERRUPT = 0x08,
	SOFT_INTERRUPT = 0x10,
};

struct printer {
	struct tep_handle *tep;
	struct trace_seq text;
	SV_ARRAY(unsigned long long) reached; /* by processor: the offset of its latest record */
};

static struct sv_linux_dat_outcome *shared_outcome;

static _Noreturn void finish(enum sv_linux_dat_end end)
{
	shared_outcome->end = end;
	_exit(0);
}

static void on_signal(int number)
{
	finish(number == SIGALRM ? SV_LINUX_DAT_SILENT : SV_LINUX_DAT_CRASHED);
}

/* It must hold no other descriptor: a pipe of another thread's would never end. Its own group
 * keeps the terminal's signals away, and it ends when its pipe is closed. */
static void isolate(int file, int out)
{
	static const int caught[] = { SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
	const int kept_file = fcntl(file, F_DUPFD, OUT_FD + 1),
		  kept_out = fcntl(out, F_DUPFD, OUT_FD + 1);
	sigset_t none;

	if (dup2(kept_file, FILE_FD) < 0 || dup2(kept_out, OUT_FD) < 0)
		finish(SV_LINUX_DAT_CRASHED);
#ifdef HAVE_CLOSEFROM
	closefrom(OUT_FD + 1);
#else
	for (int fd = OUT_FD + 1, limit = getdtablesize(); fd < limit; fd++)
		close(fd);
#endif

	/* The library reports some damage only by printing a warning. */
	const int messages = memfd_create("messages", 0);

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (dup2(messages, fd) < 0)
			finish(SV_LINUX_DAT_CRASHED);
	setpgid(0, 0);
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	for (size_t i = 0; i < SV_COUNT(caught); i++)
		signal(caught[i], on_signal);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

static off_t messages_so_far(void)
{
	fflush(stderr);
	return lseek(STDERR_FILENO, 0, SEEK_END);
}

/* The reader may take its time, so the clock stops while this waits for it. */
static void flush(struct trace_seq *text)
{
	alarm(0);
	for (size_t done = 0; done < text->len;) {
		const ssize_t count =
			TEMP_FAILURE_RETRY(write(OUT_FD, text->buffer + done, text->len - done));

		if (count <= 0)
			finish(SV_LINUX_DAT_CRASHED);
		done += (size_t)count;
	}
	trace_seq_reset(text);
	alarm(SV_LINUX_DAT_SILENCE_S);
}

static void print_string(struct trace_seq *text, const char *bytes, size_t most)
{
	size_t length = strnlen(bytes, most < LONGEST_STRING ? most : LONGEST_STRING);

	while (length && bytes[length - 1] == '\n')
		length--;
	for (size_t i = 0; i < length; i++)
		trace_seq_putc(text, bytes[i] == '\n' ? ' ' : (unsigned char)bytes[i]);
}

static bool is_number(const struct tep_format_field *field)
{
	return !(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) &&
	       (field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8);
}

static void print_number(struct printer *printer, const struct tep_format_field *field,
			 const char *at)
{
	const unsigned long long bits = tep_read_number(printer->tep, at, field->size);
	const unsigned long long sign = 1ULL << (8 * field->size - 1);

	if (field->flags & TEP_FIELD_IS_POINTER)
		trace_seq_printf(&printer->text, "0x%llx", bits);
	else if (field->flags & TEP_FIELD_IS_SIGNED)
		trace_seq_printf(&printer->text, "%lld", (long long)((bits ^ sign) - sign));
	else
		trace_seq_printf(&printer->text, "%llu", bits);
}

/* False if the field lies outside the record. */
static bool print_value(struct printer *printer, const struct tep_format_field *field,
			const struct tep_record *record)
{
	const char *const data = record->data;
	int64_t offset = field->offset, size = field->size;

	if (offset < 0 || size < 0 || offset + size > record->size)
		return false;
	if (is_number(field)) {
		print_number(printer, field, data + offset);
		return true;
	}
	if (field->flags & TEP_FIELD_IS_DYNAMIC) {
		const unsigned long long where =
			tep_read_number(printer->tep, data + offset, field->size);

		offset = (int64_t)(where & 0xffff) +
			 (field->flags & TEP_FIELD_IS_RELATIVE ? offset + size : 0);
		size = (int64_t)(where >> 16 & 0xffff);
	} else if (!size) {
		size = record->size - offset;
	}
	if (offset + size > record->size)
		return false;
	if (field->flags & TEP_FIELD_IS_STRING || !field->size)
		print_string(&printer->text, data + offset, (size_t)size);
	else
		for (int64_t i = 0; i < sv_min(size, LONGEST_STRING); i++)
			trace_seq_printf(&printer->text, "%02x", (unsigned char)data[offset + i]);
	return true;
}

static bool print_body(struct printer *printer, struct tep_event *event,
		       const struct tep_record *record)
{
	const struct tep_format_field *marker =
		strcmp(event->name, "print") == 0 ? tep_find_field(event, "buf") : NULL;

	trace_seq_printf(&printer->text, "%s:", event->name);
	if (marker) {
		trace_seq_puts(&printer->text, " tracing_mark_write: ");
		return print_value(printer, marker, record);
	}
	for (const struct tep_format_field *field = event->format.fields; field;
	     field = field->next) {
		trace_seq_printf(&printer->text, " %s=", field->name);
		if (!print_value(printer, field, record))
			return false;
	}
	return true;
}

static int print_record(struct tracecmd_input *handle, struct tep_record *record, int cpu,
			void *self)
{
	const unsigned long long second_ns = 1000000000;
	struct printer *printer = self;
	struct trace_seq *text = &printer->text;
	struct tep_event *event = tep_find_event_by_record(printer->tep, record);
	const int pid = tep_data_pid(printer->tep, record),
		  flags = tep_data_flags(printer->tep, record);

	(void)handle;
	/* A damaged page can give the same records for ever. */
	if (cpu < 0 || !SV_EXTEND(printer->reached, (size_t)cpu + 1) ||
	    record->offset <= printer->reached.items[cpu]) {
		flush(text);
		finish(SV_LINUX_DAT_BAD_DATA);
	}
	printer->reached.items[cpu] = record->offset;
	if (record->missed_events > 0)
		trace_seq_printf(text, "CPU:%d [LOST %lld EVENTS]\n", cpu, record->missed_events);
	else if (record->missed_events)
		trace_seq_printf(text, "CPU:%d [LOST EVENTS]\n", cpu);

	const unsigned start = text->len;

	trace_seq_putc(text, ' ');
	print_string(text, tep_data_comm_from_pid(printer->tep, pid), 16);
	trace_seq_printf(text, "-%d [%03d] ..%c. %llu.%09llu: ", pid, cpu,
			 flags & HARD_INTERRUPT   ? 'h'
			 : flags & SOFT_INTERRUPT ? 's'
						  : '.',
			 record->ts / second_ns, record->ts % second_ns);
	if (!event || !print_body(printer, event, record)) {
		text->len = start;
		trace_seq_puts(text, "damaged");
	}
	trace_seq_putc(text, '\n');
	if (text->len >= FLUSH_AT)
		flush(text);
	return 0;
}

void sv_linux_dat_print(int file, int out, struct sv_linux_dat_outcome *outcome)
{
	struct printer printer = { 0 };

	shared_outcome = outcome;
	isolate(file, out);
	alarm(SV_LINUX_DAT_SILENCE_S);
	tracecmd_set_loglevel(TEP_LOG_WARNING);
	lseek(FILE_FD, 0, SEEK_SET);

	struct tracecmd_input *handle =
		tracecmd_open_head("/proc/self/fd/3", TRACECMD_FL_LOAD_NO_PLUGINS);

	if (handle && tracecmd_init_data(handle) < 0)
		finish(SV_LINUX_DAT_BAD_DATA);
	if (!handle && access("/proc/self/fd", F_OK) != 0)
		handle = tracecmd_open_fd(FILE_FD, TRACECMD_FL_LOAD_NO_PLUGINS);
	if (!handle)
		finish(SV_LINUX_DAT_BAD_HEADERS);
	outcome->instances = tracecmd_buffer_instances(handle);
	printer.tep = tracecmd_get_tep(handle);
	trace_seq_init(&printer.text);
	trace_seq_printf(&printer.text, "cpus=%d\n", tep_get_cpus(printer.tep));

	const off_t messages = messages_so_far();
	const int result = tracecmd_iterate_events(handle, NULL, 0, print_record, &printer);

	flush(&printer.text);
	finish(result < 0 || messages_so_far() != messages || !sv_linux_dat_chunks_sound(FILE_FD)
		       ? SV_LINUX_DAT_BAD_DATA
		       : SV_LINUX_DAT_WHOLE);
}
