#include "formats/qemu/reader.h"

/* It has no probe yet, so the table of formats passes over it. */
const struct sv_format sv_qemu_format = { .name = "qemu" };
