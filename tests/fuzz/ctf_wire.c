#include "tests/fuzz/ctf_wire.h"

#include "base/decimal.h"
#include "formats/ctf/wire.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	MOST_TYPES = 32,
	MOST_FIELDS = 16,
	KERNEL_CPUS = 2,
};

struct wire {
	struct sv_text messages, body;
	char *words; /* that are left of the line */
	char kinds[MOST_TYPES][MOST_FIELDS + 1];
	size_t types;
	int64_t time_ns;
	bool started;
};

static const char kind_letters[] = "iuxdlsc";

static char *take_word(struct wire *wire)
{
	return strtok_r(NULL, " ", &wire->words);
}

static int64_t number_in(const char *word)
{
	return word ? strtoll(word, NULL, 10) : 0;
}

static uint16_t take_cpu(struct wire *wire)
{
	const int64_t cpu = number_in(take_word(wire));

	return cpu >= 0 && cpu < SV_PROCESSOR_LIMIT ? (uint16_t)cpu : SV_CTF_NO_CPU;
}

static void put_number(struct wire *wire, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		sv_text_add_bytes(&wire->body, &(char){ (char)(number | 0x80) }, 1);
	sv_text_add_bytes(&wire->body, &(char){ (char)number }, 1);
}

static void put_text(struct wire *wire, const char *text)
{
	sv_text_add_bytes(&wire->body, text, strlen(text) + 1);
}

static void send(struct wire *wire, size_t message, uint16_t cpu, int64_t value)
{
	const struct sv_ctf_head head = { value, (uint32_t)wire->body.bytes.count,
					  (uint16_t)message, cpu };

	sv_text_add_bytes(&wire->messages, (const char *)&head, sizeof(head));
	sv_text_add_bytes(&wire->messages, sv_text_string(&wire->body), head.size);
	sv_text_clear(&wire->body);
}

static void send_type(struct wire *wire)
{
	const char *const name = take_word(wire);

	if (!name || wire->started || wire->types == MOST_TYPES)
		return;

	char *const kinds = wire->kinds[wire->types++];
	char *field;

	put_text(wire, name);
	put_number(wire, (uint8_t)number_in(take_word(wire)));
	for (size_t i = 0; i < MOST_FIELDS && (field = take_word(wire)); i++) {
		char *const colon = field + strcspn(field, ":");
		const char *const kind = *colon && colon[1] ? strchr(kind_letters, colon[1]) : NULL;

		kinds[i] = *(kind ? kind : kind_letters);
		*colon = '\0';
		put_number(wire, kind ? (uint64_t)(kind - kind_letters) : SV_CTF_SIGNED);
		put_text(wire, field);
	}
	send(wire, SV_CTF_TYPE, SV_CTF_NO_CPU, 0);
}

static void start(struct wire *wire)
{
	if (!wire->started)
		send(wire, SV_CTF_START, SV_CTF_NO_CPU, KERNEL_CPUS);
	wire->started = true;
}

static void put_value(struct wire *wire, char kind, const char *word)
{
	const uint64_t bits = (uint64_t)number_in(word);

	if (kind == 'i' || kind == 'l')
		put_number(wire, bits << 1 ^ -(bits >> 63));
	else if (kind != 's' && kind != 'c')
		put_number(wire, bits);
	if (kind == 's' || kind == 'l')
		put_text(wire, word);
	else if (kind == 'c')
		put_text(wire, "[1]");
}

static void send_event(struct wire *wire, uint64_t type)
{
	if (type >= wire->types)
		return;
	start(wire);
	wire->time_ns +=
		sv_clamp(number_in(take_word(wire)), 0, SV_TIME_LIMIT_NS - 1 - wire->time_ns);

	const uint16_t cpu = take_cpu(wire);

	for (const char *kind = wire->kinds[type]; *kind; kind++) {
		const char *const word = take_word(wire);

		put_value(wire, *kind, word ? word : "");
	}
	send(wire, (size_t)type, cpu, wire->time_ns);
}

static void send_line(struct wire *wire, char *line)
{
	const char *const first = strtok_r(line, " ", &wire->words);

	if (first && *first == '+') {
		send_type(wire);
	} else if (first && (*first == '!' || *first == '?')) {
		const int64_t count = number_in(take_word(wire));

		send(wire, *first == '!' ? SV_CTF_LOSS : SV_CTF_RESUME, take_cpu(wire),
		     count < 0 ? SV_UNKNOWN : count);
	} else if (first) {
		send_event(wire, (uint64_t)number_in(first));
	}
}

static void make_stand_in(void)
{
	const struct path program =
		scratch_file("stand-in", "#!/bin/sh\nexec cat \"${0%/*}/wire\"\n");

	REQUIRE(chmod(program.text, 0700) == 0 && setenv("SCHEDVIEW_CTF", program.text, 1) == 0);
	REQUIRE(mkdir(scratch_path("ctf").text, 0700) == 0);
	scratch_file("ctf/metadata", "/* CTF 1.8 */\n");
	scratch_file("ctf/channel0_0", "\xc1\x1f\xfc\xc1");
}

struct path stage_ctf_script(const char *script)
{
	struct wire wire = { 0 };
	char *copy = strdup(script), *rest = NULL;

	REQUIRE(copy);
	if (access(scratch_path("ctf").text, F_OK) != 0)
		make_stand_in();
	for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		send_line(&wire, line);
	start(&wire);
	send(&wire, SV_CTF_END, SV_CTF_NO_CPU, 0);
	unlink(scratch_path("wire").text);
	scratch_bytes("wire", wire.messages.bytes.items, wire.messages.bytes.count);
	sv_text_free(&wire.messages);
	sv_text_free(&wire.body);
	free(copy);
	return scratch_path("ctf");
}
