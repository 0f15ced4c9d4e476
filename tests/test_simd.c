/* Holds the vector search to its portable twin. It needs only libc, so that it can be
 * cross-compiled by itself. */
#include "input/simd.h"

#include <stdio.h>
#include <string.h>

enum {
	ALIGNMENTS = 16,
	LONGEST = 80,
	READABLE_AFTER = 15,
};

/* The first match is `distance` bytes on; every byte before the start or after it matches too. */
static int finds(size_t alignment, size_t distance, char wanted, char other, char filler)
{
	char bytes[ALIGNMENTS + LONGEST + READABLE_AFTER];
	char *const start = bytes + alignment;

	memset(bytes, other, sizeof(bytes));
	memset(start, filler, distance);
	start[distance] = wanted;
	return sv_find_either_portable(start, wanted, other) == start + distance &&
	       sv_find_either(start, wanted, other) == start + distance &&
	       sv_find_either(start, other, wanted) == start + distance;
}

int main(void)
{
	static const char pairs[][2] = { { '"', '\\' }, { '\0', '\xff' }, { '\x80', '\x80' } };
	int passed = 0, failed = 0;

	for (size_t pair = 0; pair < sizeof(pairs) / sizeof(pairs[0]); pair++) {
		const char wanted = pairs[pair][0], other = pairs[pair][1];

		for (int filler = 0; filler < 256; filler++) {
			int sound = 1;

			if ((char)filler == wanted || (char)filler == other)
				continue;
			for (size_t alignment = 0; alignment < ALIGNMENTS; alignment++)
				for (size_t distance = 0; distance < LONGEST; distance++)
					sound &= finds(alignment, distance, wanted, other,
						       (char)filler);
			passed += sound;
			failed += !sound;
		}
	}
	printf("%d passed, %d failed\n", passed, failed);
	return failed != 0;
}
