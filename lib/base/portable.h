/* In place of the extensions that glibc has and musl lacks. */
#ifndef SV_BASE_PORTABLE_H
#define SV_BASE_PORTABLE_H

#include <errno.h>
#include <string.h>

/* What follows the last slash. POSIX's basename() may write to its argument. */
static inline const char *sv_file_name(const char *path)
{
	const char *const slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* The result of a system call, which is made again for as long as a signal interrupts it. */
#define SV_RETRY(call)                                                                             \
	({                                                                                         \
		typeof(call) result_;                                                              \
		do                                                                                 \
			result_ = (call);                                                          \
		while (result_ == -1 && errno == EINTR);                                           \
		result_;                                                                           \
	})

#endif
