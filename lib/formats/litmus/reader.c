#include "formats/litmus/reader.h"

/* It has no probe yet, so the table of formats passes over it. */
const struct sv_format sv_litmus_format = { .name = "litmus" };
