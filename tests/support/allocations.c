#include "tests/support/allocations.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A sanitizer allocates while it starts, before instrumented code can run. */
#define BARE __attribute__((no_sanitize("address", "thread", "undefined")))
#define REPLACES BARE __attribute__((visibility("default")))

/* The allocator underneath is the sanitizer's if there is one, and otherwise glibc's. */
#define UNDERLYING(type, name, ...)                                                                \
	type checked_##name(__VA_ARGS__) __asm__("__interceptor_" #name) __attribute__((weak));    \
	type plain_##name(__VA_ARGS__) __asm__("__libc_" #name)
#define CALL(name, ...) (checked_##name ? checked_##name : plain_##name)(__VA_ARGS__)

UNDERLYING(void *, malloc, size_t size);
UNDERLYING(void *, calloc, size_t count, size_t size);
UNDERLYING(void *, realloc, void *old, size_t size);
UNDERLYING(void, free, void *block);

static int64_t allowed = -1, held;
static size_t largest;
static bool lasting, refused;

void allocations_allow(int64_t count)
{
	allowed = count;
	lasting = refused = false;
}

void allocations_refuse_all(void)
{
	allowed = 0;
	lasting = true;
}

bool allocations_resume(void)
{
	allowed = -1;
	return refused;
}

int64_t allocations_held(void)
{
	return held;
}

size_t allocations_largest(void)
{
	return largest;
}

BARE static bool refuses(size_t size)
{
	if (size > largest)
		largest = size;
	if (allowed < 0 || allowed-- > 0)
		return false;
	allowed = lasting ? 0 : -1;
	errno = ENOMEM;
	return refused = true;
}

BARE static void *counted(void *block)
{
	held += block != NULL;
	return block;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

REPLACES void *malloc(size_t size)
{
	return refuses(size) ? NULL : counted(CALL(malloc, size));
}

REPLACES void *calloc(size_t count, size_t size)
{
	return refuses(count * size) ? NULL : counted(CALL(calloc, count, size));
}

REPLACES void *realloc(void *old, size_t size)
{
	if (!old)
		return malloc(size);
	return refuses(size) ? NULL : CALL(realloc, old, size);
}

REPLACES void free(void *block)
{
	held -= block != NULL;
	CALL(free, block);
}

/* A sanitizer's versions of these would not come through the four above. */

REPLACES void *reallocarray(void *old, size_t count, size_t size)
{
	size_t total;

	return __builtin_mul_overflow(count, size, &total) ? NULL : realloc(old, total);
}

REPLACES char *strndup(const char *text, size_t most)
{
	const size_t length = strnlen(text, most);
	char *copy = calloc(length + 1, 1);

	return copy ? memcpy(copy, text, length) : NULL;
}

REPLACES char *strdup(const char *text)
{
	return strndup(text, strlen(text));
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
