#include "export/canvas.h"

#include "base/unicode.h"
#include "output/prose.h"

#include <math.h>
#include <string.h>

enum {
	USUAL_WIDTH = 960,
	NARROWEST_LAYOUT = 240,
	/* Below this, a figure is for a column of print. Its small font is then 6 pt. */
	COLUMN_WIDTH = 480,
};

#define ELLIPSIS "&#8230;"

struct sv_canvas sv_canvas_for(struct sv_appearance appearance)
{
	const struct sv_length size = appearance.width.value > 0
					      ? appearance.width
					      : (struct sv_length){ USUAL_WIDTH, SV_LENGTH_BARE };
	const double width = fmax(NARROWEST_LAYOUT, sv_length_pixels(size)),
		     font = width < COLUMN_WIDTH ? 9 : 11;

	return (struct sv_canvas){ .size = size,
				   .width = width,
				   .font = font,
				   .small_font = font - 1,
				   .colours = appearance.colours ? *appearance.colours
								 : sv_greys_on(0xffffff),
				   .layer = SV_LAYER_FRONT };
}

void sv_canvas_free(struct sv_canvas *canvas)
{
	for (size_t layer = 0; layer < SV_LAYERS; layer++)
		sv_text_free(&canvas->layers[layer]);
}

struct sv_figure sv_svg_number(double value)
{
	return sv_real(round(value * 100) / 100 + 0.0, 10);
}

struct sv_figure sv_svg_colour(uint32_t colour)
{
	struct sv_figure figure;

	snprintf(figure.text, sizeof(figure.text), "#%06x", (unsigned)colour);
	return figure;
}

void sv_canvas_add(struct sv_canvas *canvas, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	sv_text_vformat(&canvas->layers[canvas->layer], format, arguments);
	va_end(arguments);
}

void sv_canvas_box(struct sv_canvas *canvas, const char *name, struct sv_box box, const char *fill,
		   const char *attributes)
{
	sv_canvas_add(
		canvas,
		"<rect class=\"%s\" x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"%s/>\n",
		name, sv_svg_number(box.x).text, sv_svg_number(box.y).text,
		sv_svg_number(box.width).text, sv_svg_number(box.height).text, fill, attributes);
}

void sv_canvas_line(struct sv_canvas *canvas, struct sv_box box, uint32_t colour, double thickness)
{
	sv_canvas_add(canvas, "<path d=\"M%s %sl%s %s\" stroke=\"%s\" stroke-width=\"%s\"/>\n",
		      sv_svg_number(box.x).text, sv_svg_number(box.y).text,
		      sv_svg_number(box.width).text, sv_svg_number(box.height).text,
		      sv_svg_colour(colour).text, sv_svg_number(thickness).text);
}

static double ems_of(uint32_t code)
{
	if (code > '~')
		return code == 0xb5 ? 0.58 : fmin(1, 0.75 * sv_code_width(code));
	if (strchr(" !',./:;I[\\]fijlt|", (int)code))
		return 0.28;
	if (strchr("\"()-`r{}*", (int)code))
		return 0.36;
	if (strchr("%@MWm", (int)code))
		return 0.92;
	return (code >= 'A' && code <= 'Z') || code == 'w' || code == '&' ? 0.72 : 0.56;
}

/* Takes one character, and returns its width once it is made printable. */
static double take_width(struct sv_lettering lettering, const char **string)
{
	char printable[SV_PRINTABLE_MAX];
	double ems = 0;

	sv_next_printable(string, printable);
	for (const char *at = printable; *at;)
		ems += ems_of(sv_utf8_next(&at));
	return ems * lettering.size * (lettering.bold ? 1.09 : 1);
}

double sv_lettering_width(struct sv_lettering lettering, const char *string)
{
	double width = 0;

	while (*string)
		width += take_width(lettering, &string);
	return width;
}

/* The end of the longest start of the string that fits. */
static const char *end_within(struct sv_lettering lettering, const char *string, double room)
{
	for (const char *next = string; *next && (room -= take_width(lettering, &next)) >= 0;)
		string = next;
	return string;
}

static void add_escaped(struct sv_text *text, const char *string, const char *end)
{
	while (string < end) {
		char printable[SV_PRINTABLE_MAX];

		sv_next_printable(&string, printable);
		if (*printable && strchr("<>&\"", *printable))
			sv_text_format(text, "&#%d;", *printable);
		else
			sv_text_add(text, printable);
	}
}

static struct sv_text *begin_text(struct sv_canvas *canvas, double x, double y,
				  struct sv_lettering lettering)
{
	static const char *const anchors[] = { "", " text-anchor=\"middle\"",
					       " text-anchor=\"end\"" };

	sv_canvas_add(canvas, "<text x=\"%s\" y=\"%s\" font-size=\"%s\" fill=\"%s\"%s%s>",
		      sv_svg_number(x).text, sv_svg_number(y + 0.35 * lettering.size).text,
		      sv_svg_number(lettering.size).text, sv_svg_colour(lettering.colour).text,
		      anchors[lettering.anchor], lettering.bold ? " font-weight=\"bold\"" : "");
	return &canvas->layers[canvas->layer];
}

void sv_canvas_text(struct sv_canvas *canvas, double x, double y, double room,
		    struct sv_lettering lettering, const char *string)
{
	struct sv_text *text = begin_text(canvas, x, y, lettering);
	const double width = sv_lettering_width(lettering, string);

	if (width > room) {
		const double half = (room - lettering.size) / 2;

		add_escaped(text, string, end_within(lettering, string, half));
		sv_text_add(text, ELLIPSIS);
		for (double left = width; *string && left > half;)
			left -= take_width(lettering, &string);
	}
	add_escaped(text, string, string + strlen(string));
	sv_text_add(text, "</text>\n");
}

/* The last space up to `end` that parts no number from its unit, or NULL. */
static const char *last_break(const char *string, const char *end)
{
	for (; end > string; end--)
		if (*end == ' ' && (end[-1] < '0' || end[-1] > '9'))
			return end;
	return NULL;
}

double sv_canvas_paragraph(struct sv_canvas *canvas, struct sv_box box,
			   struct sv_lettering lettering, const char *string)
{
	const double step = sv_line_height(lettering.size);
	double used = 0;

	while (*string && used + step <= box.height) {
		const bool cut =
			used + 2 * step > box.height && *end_within(lettering, string, box.width);
		const char *end =
			end_within(lettering, string, box.width - (cut ? lettering.size : 0));
		const char *space = *end ? last_break(string, end) : NULL;
		struct sv_text *text =
			begin_text(canvas, box.x, box.y + used + step / 2, lettering);

		end = space ? space : end;
		add_escaped(text, string, end);
		sv_text_add(text, cut ? ELLIPSIS "</text>\n" : "</text>\n");
		string = end + strspn(end, " ");
		used += step;
	}
	return used;
}

/* export/identify.c knows a figure by how this begins. */
bool sv_canvas_write(struct sv_canvas *canvas, const char *kind, const char *subject, double height,
		     FILE *out, struct sv_error *error)
{
	const char *unit = sv_length_unit_name(canvas->size.unit);
	struct sv_text head = { 0 };

	for (size_t layer = 0; layer < SV_LAYERS; layer++)
		if (canvas->layers[layer].failed)
			return sv_fail_memory(error);
	sv_text_format(
		&head,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
		"width=\"%s%s\" height=\"%s%s\" viewBox=\"0 0 %s %s\" font-family=\"Helvetica, Arial, sans-serif\">\n<title>%s of ",
		sv_real(canvas->size.value, 6).text, unit,
		sv_real(canvas->size.value * height / canvas->width, 6).text, unit,
		sv_svg_number(canvas->width).text, sv_svg_number(height).text, kind);
	add_escaped(&head, subject, subject + strlen(subject));
	sv_text_add(&head, "</title>\n<defs>\n");
	sv_text_format(&canvas->layers[SV_LAYER_DEFINITIONS],
		       "</defs>\n<rect width=\"100%%\" height=\"100%%\" fill=\"%s\"/>\n",
		       sv_svg_colour(canvas->colours.background).text);
	sv_text_add(&canvas->layers[SV_LAYER_FRONT], "</svg>\n");

	bool ok = sv_flush_text(&head, out, error);

	for (size_t layer = 0; ok && layer < SV_LAYERS; layer++)
		ok = sv_flush_text(&canvas->layers[layer], out, error);
	sv_text_free(&head);
	return ok;
}
