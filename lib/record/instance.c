#include "record/instance.h"

#include "base/portable.h"
#include "base/units.h"
#include "record/system_file.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <tracefs.h>
#include <unistd.h>

#define PREFIX "schedview-"

enum {
	/* The buffers' default size: of each, and of all together. */
	SMALLEST_BUFFER = 1 << 20,
	LARGEST_BUFFER = 16 << 20,
	LARGEST_TOTAL = 256 << 20,
	MEMORY_PARTS = 32,
	MOST_NAMES_TRIED = 100,
};

static bool fail_unmounted(struct sv_error *error)
{
	struct sv_text known = { 0 };
	const bool lacks = sv_read_system_file(&known, "/proc/filesystems") &&
			   !sv_line_after(&known, "nodev\ttracefs\n");

	sv_text_free(&known);
	return sv_fail(
		error, SV_ERROR_SYSTEM, "%s",
		lacks ? "this kernel has no tracefs; build it with CONFIG_FTRACE and CONFIG_ENABLE_DEFAULT_TRACERS"
		      : "tracefs is not mounted; as root, run: mount -t tracefs nodev /sys/kernel/tracing");
}

static bool fail_access(const char *tracefs, int number, struct sv_error *error)
{
	return sv_fail(
		error, SV_ERROR_SYSTEM, "cannot record with %s: %s%s", tracefs, strerror(number),
		number != EACCES && number != EPERM && number != EROFS ? ""
		: geteuid()
			? "; run schedview with sudo"
			: "; a container needs tracefs mounted for writing, and a kernel in lockdown allows no tracing");
}

const char *sv_find_tracefs(struct sv_error *error)
{
	const char *path = NULL;
	char instances[PATH_MAX];

	if (tracefs_tracing_dir_is_mounted(false, &path) <= 0 || !(path = tracefs_tracing_dir())) {
		fail_unmounted(error);
		return NULL;
	}
	snprintf(instances, sizeof(instances), "%s/instances", path);
	if (faccessat(AT_FDCWD, instances, R_OK | W_OK | X_OK, AT_EACCESS) == 0)
		return path;
	fail_access(path, errno, error);
	return NULL;
}

static bool fail_at(const struct sv_instance *instance, const char *file, struct sv_error *error)
{
	return sv_fail(error, SV_ERROR_SYSTEM, "cannot set %s in the tracing instance %s: %s", file,
		       tracefs_instance_get_name(instance->handle), strerror(errno));
}

static bool set(const struct sv_instance *instance, const char *file, const char *value,
		struct sv_error *error)
{
	return tracefs_instance_file_write(instance->handle, file, value) >= 0 ||
	       fail_at(instance, file, error);
}

/* The kernel refuses to remove an instance in which any process has a file open. That tells a live
 * owner better than its id, which may have been reused or be of another namespace. */
static void remove_stale(DIR *instances)
{
	for (const struct dirent *entry; (entry = readdir(instances));) {
		if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) != 0)
			continue;

		const char *const number = entry->d_name + strlen(PREFIX);

		if (*number && !number[strspn(number, "0123456789")])
			unlinkat(dirfd(instances), entry->d_name, AT_REMOVEDIR);
	}
}

static bool create_and_hold(struct sv_instance *instance)
{
	for (int i = 0; i < MOST_NAMES_TRIED && !instance->handle; i++) {
		char name[sizeof(PREFIX) + 20];

		snprintf(name, sizeof(name), PREFIX "%ld", (long)getpid() + i);
		if (!tracefs_instance_exists(name) &&
		    !(instance->handle = tracefs_instance_create(name)))
			return false;
	}
	instance->free_buffer =
		instance->handle ? tracefs_instance_file_open(instance->handle, "free_buffer",
							      O_WRONLY | O_CLOEXEC)
				 : -1;
	return instance->free_buffer >= 0;
}

/* The lock keeps another recorder from taking a new instance for a stale one. */
static bool create(struct sv_instance *instance, struct sv_error *error)
{
	char *const path = tracefs_get_tracing_file("instances");
	DIR *const instances = path ? opendir(path) : NULL;
	bool ok = instances && SV_RETRY(flock(dirfd(instances), LOCK_EX)) == 0;

	if (ok)
		remove_stale(instances);
	ok = (ok && create_and_hold(instance)) || fail_access(tracefs_tracing_dir(), errno, error);
	if (instances)
		closedir(instances);
	tracefs_put_tracing_file(path);
	return ok;
}

/* An instance starts with the top level's options. A kernel may lack any of these. */
static bool set_options(const struct sv_instance *instance, struct sv_error *error)
{
	static const char *const options[][2] = {
		{ "options/overwrite", "1" },         { "options/disable_on_free", "1" },
		{ "options/stacktrace", "0" },        { "options/userstacktrace", "0" },
		{ "options/record-cmd", "0" },        { "options/markers", "1" },
		{ "options/copy_trace_marker", "1" },
	};

	for (size_t i = 0; i < SV_COUNT(options); i++)
		if (tracefs_file_exists(instance->handle, options[i][0]) &&
		    !set(instance, options[i][0], options[i][1], error))
			return false;
	return set(instance, "trace_clock", "mono", error);
}

static bool size_buffers(const struct sv_instance *instance, int64_t bytes, struct sv_error *error)
{
	const int64_t memory = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);

	if (!bytes)
		bytes = sv_clamp(sv_min(memory / MEMORY_PARTS, LARGEST_TOTAL) /
					 sv_max(1, sysconf(_SC_NPROCESSORS_ONLN)),
				 SMALLEST_BUFFER, LARGEST_BUFFER);
	/* The kernel would take the memory from the programs that are being watched. */
	else if (bytes > memory / 2 / sv_max(1, sysconf(_SC_NPROCESSORS_ONLN)))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"buffers of %s MiB for each processor would take over half of the memory",
			sv_count(bytes >> 20).text);
	return set(instance, "buffer_size_kb", sv_plain_integer(bytes >> 10).text, error);
}

static bool open_buffers(struct sv_instance *instance, struct sv_error *error)
{
	for (;;) {
		char file[64];

		snprintf(file, sizeof(file), "per_cpu/cpu%zu/trace_pipe_raw",
			 instance->buffers.count);
		if (!SV_RESERVE(instance->buffers, instance->buffers.count + 1))
			return sv_fail_memory(error);

		const int fd = tracefs_instance_file_open(instance->handle, file,
							  O_RDONLY | O_NONBLOCK | O_CLOEXEC);

		if (fd < 0)
			return (errno == ENOENT && instance->buffers.count) ||
			       sv_fail_system(error, file, errno);
		instance->buffers.items[instance->buffers.count++] = fd;
	}
}

bool sv_instance_open(struct sv_instance *instance, const struct sv_strings *events,
		      int64_t buffer_bytes, struct sv_error *error)
{
	bool ok = create(instance, error) && sv_instance_set_tracing(instance, false, error) &&
		  set_options(instance, error) && size_buffers(instance, buffer_bytes, error) &&
		  open_buffers(instance, error);

	for (size_t i = 0; ok && i < events->list.count; i++) {
		char file[PATH_MAX];

		snprintf(file, sizeof(file), "events/%s/enable", events->list.items[i]);
		ok = set(instance, file, "1", error);
	}
	return ok;
}

bool sv_instance_set_tracing(const struct sv_instance *instance, bool on, struct sv_error *error)
{
	/* To libtracefs, no instance means the top level. */
	return !instance->handle || set(instance, "tracing_on", on ? "1" : "0", error);
}

bool sv_instance_close(struct sv_instance *instance, struct sv_error *error)
{
	if (!instance->handle)
		return true;
	for (size_t i = 0; i < instance->buffers.count; i++)
		close(instance->buffers.items[i]);
	free(instance->buffers.items);
	if (instance->free_buffer >= 0)
		close(instance->free_buffer);

	/* Now that nothing holds it, another recorder may have been quicker. */
	const char *const name = tracefs_instance_get_name(instance->handle);
	const bool ok =
		tracefs_instance_destroy(instance->handle) == 0 || !tracefs_instance_exists(name) ||
		sv_fail(error, SV_ERROR_SYSTEM,
			"the tracing instance %s is in use, so it is left for the next recording to remove",
			name);

	tracefs_instance_free(instance->handle);
	*instance = (struct sv_instance){ 0 };
	return ok;
}
