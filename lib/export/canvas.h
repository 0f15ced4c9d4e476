/* An SVG document while it is drawn. It knows nothing of traces. Coordinates are pixels from the
 * top left, and all text is escaped, so any string may be given. */
#ifndef SV_EXPORT_CANVAS_H
#define SV_EXPORT_CANVAS_H

#include "base/text.h"
#include "base/units.h"
#include "export/appearance.h"

#include <stdio.h>

/* In the order in which they are written. */
enum sv_layer {
	SV_LAYER_DEFINITIONS,
	SV_LAYER_BACK,
	SV_LAYER_FRONT,
	SV_LAYERS
};

struct sv_canvas {
	struct sv_length size; /* the document's width */
	double width;          /* to draw in; a very narrow document is scaled down from this */
	double font, small_font;
	struct sv_colours colours;
	enum sv_layer layer; /* that is drawn on */
	struct sv_text layers[SV_LAYERS];
};

struct sv_box {
	double x, y, width, height;
};

enum sv_anchor {
	SV_ANCHOR_START,
	SV_ANCHOR_MIDDLE,
	SV_ANCHOR_END,
};

struct sv_lettering {
	double size;
	uint32_t colour;
	enum sv_anchor anchor;
	bool bold;
};

struct sv_canvas sv_canvas_for(struct sv_appearance appearance);
/* The title is "KIND of SUBJECT". Fails if memory ran out at any time. */
bool sv_canvas_write(struct sv_canvas *canvas, const char *kind, const char *subject, double height,
		     FILE *out, struct sv_error *error);
void sv_canvas_free(struct sv_canvas *canvas);

/* As they stand in an attribute. */
struct sv_figure sv_svg_number(double value);
struct sv_figure sv_svg_colour(uint32_t colour);

/* Markup, as it is: no text from a trace may go through this. */
void sv_canvas_add(struct sv_canvas *canvas, const char *format, ...) SV_PRINTF(2, 3);
/* `name` is its class, and `attributes` is markup that starts with a space, or "". */
void sv_canvas_box(struct sv_canvas *canvas, const char *name, struct sv_box box, const char *fill,
		   const char *attributes);
/* From the box's top left to its bottom right. */
void sv_canvas_line(struct sv_canvas *canvas, struct sv_box box, uint32_t colour, double thickness);

/* An estimate, for Helvetica and the fonts with its metrics. */
double sv_lettering_width(struct sv_lettering lettering, const char *string);
/* `y` is the middle of the line. A string that is wider than `room` loses its middle. */
void sv_canvas_text(struct sv_canvas *canvas, double x, double y, double room,
		    struct sv_lettering lettering, const char *string);
/* Wraps at spaces, and ends with an ellipsis if the box is too low. Returns the height used. */
double sv_canvas_paragraph(struct sv_canvas *canvas, struct sv_box box,
			   struct sv_lettering lettering, const char *string);

static inline double sv_line_height(double font)
{
	return font + 3;
}

#endif
