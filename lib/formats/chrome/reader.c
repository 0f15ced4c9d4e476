#include "formats/chrome/reader.h"

/* It has no probe yet, so the table of formats passes over it. */
const struct sv_format sv_chrome_format = { .name = "chrome" };
