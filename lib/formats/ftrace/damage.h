/* Tells what is left of a damaged event from the other text that a trace may hold: a prompt, boot
 * messages, the frames of a stack, or the second line of a message. */
#ifndef SV_FTRACE_DAMAGE_H
#define SV_FTRACE_DAMAGE_H

#include "formats/ftrace/scan.h"

/* Whether part of a line has the start of a head in it, or a field of a switch or a wake-up. */
bool sv_ftrace_shows_event(struct sv_substring text);
/* Whether it has a run of zero bytes, as where a crash left a block of the file unwritten. */
bool sv_ftrace_has_hole(struct sv_substring text);
/* Whether it opens more parentheses and square brackets than it closes. */
bool sv_ftrace_has_open_bracket(struct sv_substring text);
/* Whether all that follows a head is the first letters of a switch's or a wake-up's name. */
bool sv_ftrace_is_cut_name(struct sv_substring rest);
/* Whether text that an input ends in, with no newline, could be the start of a head. In most traces
 * every head is indented. */
bool sv_ftrace_may_start_head(struct sv_substring text, bool heads_are_indented);
/* Whether a body is a switch as Linux 2.6.32 or an older kernel printed it. */
bool sv_ftrace_is_old_switch(struct sv_substring body);

#endif
