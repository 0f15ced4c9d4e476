#include "formats/ctf/decoder/output.h"

#include "base/portable.h"
#include "formats/ctf/decoder/scratch.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	FLUSH_SIZE = 64 << 10,
	LONGEST_TEXT = 900,
};

struct output output;

static void write_all(const void *bytes, size_t length)
{
	for (const char *at = bytes, *end = at + length; at < end;) {
		const ssize_t written = SV_RETRY(write(STDOUT_FILENO, at, (size_t)(end - at)));

		if (written < 0)
			leave(EXIT_FAILURE);
		at += written;
	}
}

void flush_output(void)
{
	const size_t length = output.whole;

	output.whole = output.bytes.count = 0;
	if (length)
		write_all(output.bytes.items, length);
}

void begin_message(unsigned message, unsigned cpu, int64_t value)
{
	const struct sv_ctf_head head = { value, 0, (uint16_t)message, (uint16_t)cpu };

	output.bytes.count = output.whole;
	put_bytes(&head, sizeof(head));
}

void end_message(void)
{
	const uint32_t size =
		(uint32_t)(output.bytes.count - output.whole - sizeof(struct sv_ctf_head));

	memcpy(output.bytes.items + output.whole + offsetof(struct sv_ctf_head, size), &size,
	       sizeof(size));
	output.whole = output.bytes.count;
	if (output.whole >= FLUSH_SIZE)
		flush_output();
}

void send_message(unsigned message, unsigned cpu, int64_t value)
{
	begin_message(message, cpu, value);
	end_message();
}

void send_final_message(unsigned message, int64_t value, const char *text)
{
	const struct sv_ctf_head head = { value, (uint32_t)strlen(text) + 1, (uint16_t)message,
					  SV_CTF_NO_CPU };

	flush_output();
	write_all(&head, sizeof(head));
	write_all(text, head.size);
}

void fail(enum sv_error_code code, const char *format, ...)
{
	char text[LONGEST_TEXT];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	send_final_message(SV_CTF_FAILURE, code, text);
	leave(EXIT_FAILURE);
}

void warn(enum sv_warning_kind kind, const char *format, ...)
{
	char text[LONGEST_TEXT];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	begin_message(SV_CTF_WARNING, SV_CTF_NO_CPU, kind);
	put_text(text);
	end_message();
}
