/* From a key or the mouse to what it does. */
#ifndef SV_UI_INPUT_H
#define SV_UI_INPUT_H

#include "ui/viewer.h"

void sv_take_input(struct sv_viewer *viewer, struct sv_input_event event);

#endif
