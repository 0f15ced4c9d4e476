/* One descriptor that becomes readable when any of several files or pipes may have changed. */
#ifndef SV_FOLLOW_WATCH_H
#define SV_FOLLOW_WATCH_H

#include <stdbool.h>

struct sv_watch {
	int fd, inotify_fd; /* either may be -1 */
	bool needs_polling; /* some change would not be notified, so look on a timer */
};

/* Nothing here fails: what cannot be watched sets `needs_polling`. */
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
