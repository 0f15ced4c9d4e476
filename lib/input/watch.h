/* One descriptor that becomes readable when any of several files or pipes may have changed. */
#ifndef SV_INPUT_WATCH_H
#define SV_INPUT_WATCH_H

#include <stdbool.h>

struct sv_watch {
	int fd, notices; /* either may be -1 */
	bool deaf;       /* some change would go unheard, so its owner must look on a timer */
};

/* Nothing here fails: what cannot be watched makes the watch deaf. */
void sv_watch_open(struct sv_watch *watch);
/* A file, or the names in a folder. */
void sv_watch_path(struct sv_watch *watch, const char *path);
void sv_watch_pipe(struct sv_watch *watch, int fd);
/* A pipe that has ended would always be readable. */
void sv_watch_drop_pipe(struct sv_watch *watch, int fd);
/* Call it before looking at the files. */
void sv_watch_clear(struct sv_watch *watch);
void sv_watch_close(struct sv_watch *watch);

#endif
