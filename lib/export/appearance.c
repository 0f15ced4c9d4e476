#include "export/appearance.h"

#include "base/array.h"
#include "base/decimal.h"

#include <math.h>
#include <string.h>

static const struct {
	const char *name;
	double pixels;
} units[] = {
	[SV_LENGTH_BARE] = { "", 1 },
	[SV_LENGTH_PX] = { "px", 1 },
	[SV_LENGTH_MM] = { "mm", 96 / 25.4 },
	[SV_LENGTH_IN] = { "in", 96 },
};

bool sv_parse_length(const char *text, struct sv_length *length, struct sv_error *error)
{
	for (size_t unit = 0; unit < SV_COUNT(units); unit++) {
		const size_t suffix = strlen(units[unit].name), all = strlen(text);
		struct sv_length read = { 0, (enum sv_length_unit)unit };

		if (all <= suffix || strcmp(text + all - suffix, units[unit].name) != 0 ||
		    !sv_decimal_to_real(text, all - suffix, &read.value) ||
		    (unit == SV_LENGTH_BARE && read.value != floor(read.value)))
			continue;
		if (sv_length_pixels(read) >= SV_LEAST_PIXELS &&
		    sv_length_pixels(read) <= SV_MOST_PIXELS) {
			*length = read;
			return true;
		}
	}
	return sv_fail(
		error, SV_ERROR_ARGUMENT,
		"'%s' is not accepted: give a number from %d to %d, or as many pixels in mm or in, such as 3.5in",
		text, SV_LEAST_PIXELS, SV_MOST_PIXELS);
}

double sv_length_pixels(struct sv_length length)
{
	return length.value * units[length.unit].pixels;
}

const char *sv_length_unit_name(enum sv_length_unit unit)
{
	return units[unit].name;
}

uint32_t sv_blend(uint32_t from, uint32_t to, double share)
{
	uint32_t blend = 0;

	for (unsigned shift = 0; shift < 24; shift += 8)
		blend |= (uint32_t)lround((1 - share) * (from >> shift & 255) +
					  share * (to >> shift & 255))
			 << shift;
	return blend;
}

static double linear(uint32_t channel)
{
	const double share = (channel & 255) / 255.0;

	return share <= 0.04045 ? share / 12.92 : pow((share + 0.055) / 1.055, 2.4);
}

static double luminance(uint32_t colour)
{
	return 0.2126 * linear(colour >> 16) + 0.7152 * linear(colour >> 8) +
	       0.0722 * linear(colour);
}

double sv_contrast(uint32_t a, uint32_t b)
{
	const double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);

	return fmax(ratio, 1 / ratio);
}

uint32_t sv_ink_on(uint32_t background)
{
	return sv_contrast(0, background) > sv_contrast(0xffffff, background) ? 0 : 0xffffff;
}

struct sv_colours sv_greys_on(uint32_t background)
{
	const uint32_t ink = sv_ink_on(background), grey = sv_blend(ink, background, 0.35);

	return (struct sv_colours){ .background = background,
				    .text = ink,
				    .quiet = grey,
				    .rule = sv_blend(ink, background, 0.55),
				    .load = sv_blend(ink, background, 0.6),
				    .miss = ink,
				    .notice = grey,
				    .frequency = grey,
				    .cores = grey };
}
