/* Writes the messages of wire.h. A call that cannot go on ends the program. */
#ifndef CTF_DECODER_OUTPUT_H
#define CTF_DECODER_OUTPUT_H

#include "base/warnings.h"
#include "formats/ctf/wire.h"

#include <string.h>

/* Whole messages, and then the one that is being written. */
extern struct output {
	SV_ARRAY(char) bytes;
	size_t whole;
} output;

_Noreturn void fail(enum sv_error_code code, const char *format, ...) SV_PRINTF(2, 3);
void warn(enum sv_warning_kind kind, const char *format, ...) SV_PRINTF(2, 3);

static inline void need_memory(bool ok)
{
	if (!ok)
		fail(SV_ERROR_MEMORY, "out of memory");
}

static inline void put_bytes(const void *bytes, size_t length)
{
	need_memory(SV_RESERVE(output.bytes, output.bytes.count + length));
	memcpy(output.bytes.items + output.bytes.count, bytes, length);
	output.bytes.count += length;
}

static inline void put_text(const char *text)
{
	put_bytes(text, strlen(text) + 1);
}

static inline void put_number(uint64_t number)
{
	need_memory(SV_RESERVE(output.bytes, output.bytes.count + 10));

	char *at = output.bytes.items + output.bytes.count;

	for (; number > 0x7f; number >>= 7)
		*at++ = (char)(number | 0x80);
	*at++ = (char)number;
	output.bytes.count = (size_t)(at - output.bytes.items);
}

/* Drops a message that was begun and not ended. The body is put between these two. */
void begin_message(unsigned message, unsigned cpu, int64_t value);
void end_message(void);
/* One that has no body. */
void send_message(unsigned message, unsigned cpu, int64_t value);
/* Writes the whole messages. A signal handler may call these two. */
void flush_output(void);
void send_final_message(unsigned message, int64_t value, const char *text);

#endif
