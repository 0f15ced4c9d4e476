/* libFuzzer's entry points. With FUZZ_SEED set, the program writes the target's seeds and ends.
 * What is done with an input depends on its hash, or on FUZZ_CHOICE, which holds it still while
 * an input is minimised. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/screen.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t capacity);

static const struct target *target;

/* NOLINTNEXTLINE(readability-non-const-parameter): the prototype is libFuzzer's. */
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
	const char *name = getenv("FUZZ_TARGET");

	(void)count, (void)arguments;
	target = target_named(name ? name : "");
	if (!target)
		give_up("FUZZ_TARGET names no target; use tests/fuzz/run");
	screen_prepare();
	REQUIRE(setenv("XDG_DATA_DIRS", scratch_path("share").text, 1) == 0);
	if (getenv("FUZZ_SEED")) {
		target->seed();
		exit(0);
	}
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	const char *held = getenv("FUZZ_CHOICE");
	const unsigned long choice = held ? strtoul(held, NULL, 10) : crc32_z(0, bytes, length);
	struct sv_text copy = { 0 };

	if (getenv("FUZZ_TELL"))
		fprintf(stderr, "FUZZ_CHOICE=%lu\n", choice);
	sv_text_add_bytes(&copy, (const char *)bytes, length);
	target->run(&(struct attempt){ sv_text_string(&copy), length, { choice } });
	sv_text_free(&copy);
	return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed)
{
	struct random random = { seed };
	const size_t changed =
		length && length <= capacity && random_chance(&random, 0.7)
			? mutate((char *)bytes, length, capacity, target->record_size, &random)
			: 0;

	return changed ? changed : LLVMFuzzerMutate(bytes, length, capacity);
}
