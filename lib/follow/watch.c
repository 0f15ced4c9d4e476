#include "follow/watch.h"

#include <linux/magic.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

void sv_watch_open(struct sv_watch *watch)
{
	*watch = (struct sv_watch){ epoll_create1(EPOLL_CLOEXEC), -1, false };
}

/* On any other, such as NFS or FUSE, a write may come from another machine, unannounced. */
static bool is_local(const char *path)
{
	struct statfs system;

	if (statfs(path, &system) != 0)
		return false;
	switch ((uint32_t)system.f_type) {
	case EXT4_SUPER_MAGIC:
	case XFS_SUPER_MAGIC:
	case BTRFS_SUPER_MAGIC:
	case F2FS_SUPER_MAGIC:
	case TMPFS_MAGIC:
	case RAMFS_MAGIC:
	case OVERLAYFS_SUPER_MAGIC:
		return true;
	default:
		return false;
	}
}

void sv_watch_path(struct sv_watch *watch, const char *path)
{
	/* A file that loses its name to another has its link count changed. */
	const uint32_t changes = IN_MODIFY | IN_ATTRIB | IN_MOVE_SELF | IN_CREATE | IN_MOVED_TO;

	if (watch->inotify_fd < 0) {
		watch->inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
		sv_watch_pipe(watch, watch->inotify_fd);
	}
	watch->needs_polling |=
		inotify_add_watch(watch->inotify_fd, path, changes) < 0 || !is_local(path);
}

void sv_watch_pipe(struct sv_watch *watch, int fd)
{
	watch->needs_polling |= epoll_ctl(watch->fd, EPOLL_CTL_ADD, fd,
					  &(struct epoll_event){ .events = EPOLLIN }) != 0;
}

void sv_watch_drop_pipe(struct sv_watch *watch, int fd)
{
	epoll_ctl(watch->fd, EPOLL_CTL_DEL, fd, NULL);
}

void sv_watch_clear(struct sv_watch *watch)
{
	char events[4096];

	while (watch->inotify_fd >= 0 && read(watch->inotify_fd, events, sizeof(events)) > 0)
		;
}

void sv_watch_close(struct sv_watch *watch)
{
	if (watch->fd >= 0)
		close(watch->fd);
	if (watch->inotify_fd >= 0)
		close(watch->inotify_fd);
	*watch = (struct sv_watch){ -1, -1, false };
}
