/* Turns a key or a mouse event into an action. */
#ifndef SV_UI_INPUT_H
#define SV_UI_INPUT_H

#include "ui/viewer.h"

void sv_take_input(struct sv_viewer *viewer, struct sv_input_event event);

#endif
