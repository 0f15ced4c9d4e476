/* Changing bytes at random mostly breaks the syntax. These changes keep it, and so reach the
 * tracker with records that are missing, repeated, out of order or at the edge of their types. */
#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <string.h>

struct piece {
	size_t start, length;
};

struct buffer {
	char *bytes;
	size_t length, capacity, record_size;
	struct random *random;
};

static size_t replace(const struct buffer *buffer, struct piece old, const void *with,
		      size_t length)
{
	const size_t total = buffer->length - old.length + length, end = old.start + old.length;
	char copy[512];

	if (total > buffer->capacity || length > sizeof(copy))
		return 0;
	memcpy(copy, with, length);
	memmove(buffer->bytes + old.start + length, buffer->bytes + end, buffer->length - end);
	memcpy(buffer->bytes + old.start, copy, length);
	return total;
}

static bool is_in_line(char byte)
{
	return byte != '\n';
}

static bool is_in_number(char byte)
{
	return isdigit((unsigned char)byte) || byte == '.';
}

static bool is_in_word(char byte)
{
	return isalpha((unsigned char)byte) || byte == '_';
}

static struct piece any_run(const struct buffer *buffer, bool (*belongs)(char))
{
	size_t start = random_below(buffer->random, buffer->length), end;

	while (start < buffer->length && !belongs(buffer->bytes[start]))
		start++;
	for (end = start; end < buffer->length && belongs(buffer->bytes[end]);)
		end++;
	while (start && belongs(buffer->bytes[start - 1]))
		start--;
	return (struct piece){ start, end - start };
}

static struct piece any_block(const struct buffer *buffer, size_t size)
{
	return (struct piece){ random_below(buffer->random, buffer->length / size) * size, size };
}

static struct piece any_record(const struct buffer *buffer)
{
	if (buffer->record_size)
		return any_block(buffer, buffer->record_size);

	struct piece line = any_run(buffer, is_in_line);

	line.length += line.start + line.length < buffer->length;
	return line;
}

static size_t copy_over(const struct buffer *buffer, struct piece to, struct piece from)
{
	return replace(buffer, to, buffer->bytes + from.start, from.length);
}

static size_t change_text(const struct buffer *buffer)
{
	static const char *const edges[] = {
		"0",
		"1",
		"2",
		"-1",
		"0.000000001",
		"1e-300",
		"1e308",
		"65535",
		"2147483647",
		"4294967295",
		"4294967296",
		"4611686018.427387903",
		"-4611686018.427387903",
		"4611686018427387.903",
		"-4611686018427387.903",
		"4000000000.000000",
		"9223372036854775807",
		"-9223372036854775808",
		"18446744073709551615",
	};
	const char *edge = RANDOM_PICK(buffer->random, edges);
	const uint32_t kind = random_below(buffer->random, 4);
	bool (*belongs)(char) = kind == 0 ? is_in_word : is_in_number;
	const struct piece old = any_run(buffer, belongs);

	return kind < 2 ? copy_over(buffer, old, any_run(buffer, belongs))
			: replace(buffer, old, edge, strlen(edge));
}

static size_t change_word(const struct buffer *buffer)
{
	static const uint64_t edges[] = {
		0, 1, UINT32_MAX, (UINT64_C(1) << 62) - 1, UINT64_C(1) << 62, INT64_MAX, UINT64_MAX,
	};
	const uint64_t edge = RANDOM_PICK(buffer->random, edges);
	const size_t size = buffer->record_size % 8 ? 1 : 8;
	const struct piece old = { any_block(buffer, size).start, sizeof(edge) };

	if (old.start + old.length > buffer->length)
		return 0;
	return random_chance(buffer->random, 0.5)
		       ? replace(buffer, old, &edge, sizeof(edge))
		       : copy_over(buffer, old, any_block(buffer, sizeof(edge)));
}

size_t mutate(char *bytes, size_t length, size_t capacity, size_t record_size,
	      struct random *random)
{
	struct buffer buffer = { .length = length, capacity, record_size, random };

	buffer.bytes = bytes;
	if (length < record_size)
		return 0;

	const struct piece record = any_record(&buffer);

	switch (random_below(random, 6)) {
	case 0:
		return replace(&buffer, record, "", 0);
	case 1:
		return copy_over(&buffer, (struct piece){ record.start, 0 }, any_record(&buffer));
	case 2:
		return copy_over(&buffer, record, any_record(&buffer));
	default:
		return record_size ? change_word(&buffer) : change_text(&buffer);
	}
}
