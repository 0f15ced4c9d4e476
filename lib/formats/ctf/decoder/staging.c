#include "formats/ctf/decoder/staging.h"

#include "base/portable.h"
#include "base/unicode.h"
#include "formats/ctf/decoder/output.h"
#include "formats/ctf/decoder/scratch.h"
#include "input/spool.h"

#include <endian.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	METADATA_SIZES_AT = 24, /* in a packet: of its content and of itself, in bits */
	METADATA_HEADER_SIZE = 37,
	INDEX_HEADER_SIZE = 16,
};

static _Noreturn void fail_on_scratch(void)
{
	fail(SV_ERROR_SYSTEM, "cannot make temporary files in %s (%s); set TMPDIR",
	     sv_temporary_folder(), strerror(errno));
}

static int open_source(const struct staged_file *file)
{
	const int fd = open(file->source, O_RDONLY);

	if (fd < 0)
		fail(SV_ERROR_SYSTEM, "cannot open %s: %s", file->name, strerror(errno));
	return fd;
}

const char *map_file(const struct staged_file *file)
{
	const int fd = open_source(file);
	const char *bytes = mmap(NULL, (size_t)file->size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (bytes == MAP_FAILED)
		fail(SV_ERROR_SYSTEM, "cannot read %s: %s", file->name, strerror(errno));
	close(fd);
	return bytes;
}

void stage_range(const struct staged_file *file, int64_t from, int64_t to)
{
	char target[PATH_MAX];

	unlink(file->path);
	if (from == to)
		return;
	if (to - from == file->size) {
		if (!realpath(file->source, target) || symlink(target, file->path) != 0)
			fail_on_scratch();
		return;
	}

	const int in = open_source(file), out = open(file->path, O_WRONLY | O_CREAT | O_EXCL, 0600);

	for (off_t at = from; at < to;)
		if (out < 0 || sendfile(out, in, &at, (size_t)sv_min(to - at, INT32_MAX)) <= 0)
			fail_on_scratch();
	close(in);
	close(out);
}

static struct staged_file describe_file(const char *trace, const char *source, size_t part)
{
	const size_t length = strlen(trace);
	const bool is_inside = strncmp(source, trace, length) == 0 && source[length];
	struct staged_file file = { source, .part = part,
				    .name = is_inside
						    ? source + length + strspn(source + length, "/")
						    : sv_file_name(source) };
	const int fd = open_source(&file);

	file.size = lseek(fd, 0, SEEK_END);
	close(fd);
	return file;
}

/* Only LTTng's index tells a stream that was cut between two packets. Its entries start with a
 * packet's offset, and its size in bits. */
static bool is_shorter_than_index(const char *folder, const struct staged_file *file)
{
	char path[PATH_MAX];
	uint32_t header[INDEX_HEADER_SIZE / 4];
	uint64_t last[2] = { 0 };

	snprintf(path, sizeof(path), "%s/index/%s.idx", folder, sv_file_name(file->source));

	const int fd = open(path, O_RDONLY | O_NONBLOCK);

	if (fd < 0)
		return false;
	if (read(fd, header, sizeof(header)) == sizeof(header) && header[3] &&
	    sv_ctf_kind_of((const char *)header, sizeof(header)) == SV_CTF_INDEX) {
		const int64_t entry_size = be32toh(header[3]),
			      entries = (lseek(fd, 0, SEEK_END) - INDEX_HEADER_SIZE) / entry_size;

		if (entries &&
		    pread(fd, last, sizeof(last), INDEX_HEADER_SIZE + (entries - 1) * entry_size) !=
			    sizeof(last))
			last[0] = last[1] = 0;
	}
	close(fd);
	return be64toh(last[0]) + be64toh(last[1]) / 8 > (uint64_t)file->size;
}

static void list_streams(struct staging *staging, const char *trace, size_t index)
{
	const struct sv_ctf_part *part = &staging->parts.list.items[index];

	if (!sv_ctf_is_metadata(part->metadata)) {
		if (part->stream_kind == SV_CTF_PACKET_STREAM)
			warn(SV_WARN_PARTIAL,
			     "the metadata of %s is missing or damaged, so that is left out",
			     part->folder);
		return;
	}
	for (size_t i = 0; i < part->streams.list.count; i++) {
		struct staged_file file = describe_file(trace, part->streams.list.items[i], index);

		file.whole_size = file.size;
		file.problem = is_shorter_than_index(part->folder, &file) ? "cut short" : NULL;
		staging->bytes += file.size;
		need_memory(SV_APPEND(staging->streams, file));
	}
	for (size_t i = 0; part->stream_kind == SV_CTF_PACKET_STREAM && i < part->others.list.count;
	     i++) {
		if (!sv_ctf_is_named_like_stream(part->others.list.items[i]))
			continue;

		const struct staged_file file =
			describe_file(trace, part->others.list.items[i], index);

		if (file.size || is_shorter_than_index(part->folder, &file))
			warn(SV_WARN_PARTIAL, "%s is %s, and is left out", file.name,
			     file.size ? "compressed, or damaged from its start" : "cut short");
	}
}

void list_trace(struct staging *staging, const char *trace)
{
	struct sv_error error;

	if (!sv_ctf_list_parts(trace, &staging->parts, &error))
		fail(error.code, "%s", error.text);
	for (size_t i = 0; i < staging->parts.list.count; i++)
		list_streams(staging, trace, i);
	if (!staging->streams.count)
		fail(SV_ERROR_INPUT,
		     "the CTF trace has its metadata, but no stream with anything in it");
}

/* The library spins on a packet of metadata that is not whole. */
static void check_metadata_packets(const char *bytes, int64_t size)
{
	uint32_t magic, bits[2];

	memcpy(&magic, bytes, sizeof(magic));
	if (magic != SV_CTF_METADATA_MAGIC && magic != __builtin_bswap32(SV_CTF_METADATA_MAGIC))
		return;
	for (int64_t at = 0; at < size; at += bits[1] / 8) {
		bits[0] = bits[1] = UINT32_MAX;
		if (size - at >= METADATA_HEADER_SIZE)
			memcpy(bits, bytes + at + METADATA_SIZES_AT, sizeof(bits));
		for (size_t i = 0; magic != SV_CTF_METADATA_MAGIC && i < SV_COUNT(bits); i++)
			bits[i] = __builtin_bswap32(bits[i]);
		if (bits[0] / 8 < METADATA_HEADER_SIZE || bits[0] > bits[1] ||
		    bits[0] / 8 > size - at)
			fail(SV_ERROR_INPUT,
			     "its metadata is cut short or damaged in the packet at byte %lld, and no stream can be read without it",
			     (long long)at);
	}
}

static const char *name_in_scratch(size_t part, const char *name)
{
	char relative[PATH_MAX];

	snprintf(relative, sizeof(relative), "%zu/%s", part, name);

	const char *path = scratch_path(relative);

	need_memory(path != NULL);
	return path;
}

static void stage_part(struct staging *staging, size_t index)
{
	const char *folder = name_in_scratch(index, "");
	char source[PATH_MAX];

	if (mkdir(folder, 0700) != 0)
		fail_on_scratch();
	need_memory(SV_APPEND(staging->folders, folder));
	if (!sv_ctf_is_metadata(staging->parts.list.items[index].metadata))
		return;
	snprintf(source, sizeof(source), "%s/metadata", staging->parts.list.items[index].folder);

	struct staged_file metadata = describe_file(source, source, index);
	const char *bytes = map_file(&metadata);

	check_metadata_packets(bytes, metadata.size);
	metadata.path = name_in_scratch(index, "metadata");
	stage_range(&metadata, (int64_t)sv_byte_order_mark_in(bytes, (size_t)metadata.size),
		    metadata.size);
}

void stage_trace(struct staging *staging)
{
	if (!open_scratch(2 * staging->parts.list.count + staging->streams.count))
		fail_on_scratch();
	for (size_t i = 0; i < staging->parts.list.count; i++)
		stage_part(staging, i);
	for (size_t i = 0; i < staging->streams.count; i++) {
		struct staged_file *file = &staging->streams.items[i];
		char name[32];

		/* No such name is the start of another, so a message can be searched for it. */
		snprintf(name, sizeof(name), "%zu.stream", i);
		file->path = name_in_scratch(file->part, name);
		stage_range(file, 0, file->size);
	}
}
