#include "record/cgroups.h"

#include "record/system_file.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
	POLLS_A_REREAD = 20 /* of quotas, which seldom change */
};

static int64_t read_number(struct sv_cgroups *cgroups, uint32_t index, const char *name,
			   const char *key)
{
	sv_read_system_file(&cgroups->file, "%s/%s", sv_names_text(&cgroups->folders, index), name);
	return sv_number_after(&cgroups->file, key);
}

static void read_quota(struct sv_cgroups *cgroups, uint32_t index)
{
	struct sv_cgroup *cgroup = &cgroups->list.items[index];
	struct stat status;

	cgroup->id = stat(sv_names_text(&cgroups->folders, index), &status) == 0
			     ? (int64_t)status.st_ino
			     : 0;
	cgroup->quota_us =
		read_number(cgroups, index, cgroup->is_v1 ? "cpu.cfs_quota_us" : "cpu.max", "");
	if (cgroup->quota_us <= 0)
		cgroup->quota_us = cgroup->total_us = SV_UNKNOWN;
	else if (cgroup->is_v1)
		cgroup->period_us = read_number(cgroups, index, "cpu.cfs_period_us", "");
	else
		cgroup->period_us =
			strtoll(strchrnul(sv_text_string(&cgroups->file), ' '), NULL, 10);
}

/* The kernel adds to the total when a throttling ends. */
static void read_throttling(struct sv_cgroups *cgroups, uint32_t index)
{
	struct sv_cgroup *cgroup = &cgroups->list.items[index];
	const int64_t before_us = cgroup->total_us;

	if (cgroup->quota_us == SV_UNKNOWN)
		return;

	const int64_t total = read_number(cgroups, index, "cpu.stat",
					  cgroup->is_v1 ? "throttled_time " : "throttled_usec ");

	cgroup->total_us = total < 0 ? SV_UNKNOWN : cgroup->is_v1 ? total / 1000 : total;
	cgroup->recent_us = before_us < 0 || cgroup->total_us < before_us
				    ? SV_UNKNOWN
				    : cgroup->total_us - before_us;
}

/* The tightest quota on the way to the root, and the time that any of them throttled it. */
static struct sv_quota quota_of(const struct sv_cgroups *cgroups, uint32_t index)
{
	struct sv_quota quota = { SV_UNKNOWN, SV_UNKNOWN, 0 };

	for (; index != SV_NONE; index = cgroups->list.items[index].parent) {
		const struct sv_cgroup *limit = &cgroups->list.items[index];

		if (limit->quota_us == SV_UNKNOWN)
			continue;
		if (quota.quota_us == SV_UNKNOWN ||
		    (double)limit->quota_us * (double)quota.period_us <
			    (double)quota.quota_us * (double)limit->period_us) {
			quota.quota_us = limit->quota_us;
			quota.period_us = limit->period_us;
		}
		quota.throttled_us = quota.throttled_us < 0 || limit->recent_us < 0
					     ? SV_UNKNOWN
					     : quota.throttled_us + limit->recent_us;
	}
	return quota;
}

static uint32_t find_folder(struct sv_cgroups *cgroups, const char *path, size_t length,
			    struct sv_cgroup fresh)
{
	const uint32_t index = sv_names_add(&cgroups->folders, path, length);

	if (index == SV_NONE || !SV_EXTEND(cgroups->list, (size_t)index + 1)) {
		cgroups->out_of_memory = true;
		return SV_NONE;
	}
	if (!cgroups->list.items[index].id) {
		cgroups->list.items[index] = fresh;
		read_quota(cgroups, index);
		read_throttling(cgroups, index);
	}
	return index;
}

/* Finds or adds the cgroup and its ancestors. The path ends at a newline. */
static uint32_t find_cgroup(struct sv_cgroups *cgroups, const char *path, bool is_v1)
{
	char folder[PATH_MAX];
	size_t length = (size_t)snprintf(folder, sizeof(folder), "%s/sys/fs/cgroup%s",
					 cgroups->root, is_v1 ? "/cpu" : "");
	uint32_t index = SV_NONE;

	if (length >= sizeof(folder))
		return SV_NONE;
	snprintf(folder + length, sizeof(folder) - length, "%.*s", (int)strcspn(path, "\n"), path);
	for (;; length += 1 + strcspn(folder + length + 1, "/")) {
		index = find_folder(cgroups, folder, length,
				    (struct sv_cgroup){ .parent = index,
							.is_v1 = is_v1,
							.total_us = SV_UNKNOWN });
		if (index == SV_NONE || !cgroups->list.items[index].id)
			return SV_NONE;
		if (!folder[length] || !folder[length + 1])
			return index;
	}
}

/* Each line is ID:CONTROLLERS:PATH. Version 1 has the processor if it lists "cpu". */
static uint32_t cgroup_of(struct sv_cgroups *cgroups, int64_t tid)
{
	if (!sv_read_system_file(&cgroups->file, "%s/proc/%" PRId64 "/cgroup", cgroups->root, tid))
		return SV_NONE;
	for (const char *line = sv_text_string(&cgroups->file); *line; line = sv_next_line(line)) {
		const char *name = line + strcspn(line, ":\n");

		for (; *name == ':' || *name == ','; name += 1 + strcspn(name + 1, ",:/\n"))
			if (strncmp(name + 1, "cpu", 3) == 0 && (name[4] == ',' || name[4] == ':'))
				return find_cgroup(cgroups, name + strcspn(name, "/\n"), true);
	}

	const char *const unified = sv_line_after(&cgroups->file, "0::");

	return unified ? find_cgroup(cgroups, unified, false) : SV_NONE;
}

static void add_fields(struct sv_text *fact, const struct sv_cgroup *cgroup)
{
	const struct sv_quota *quota = &cgroup->stated;

	sv_text_format(fact, " cgroup=%" PRId64, cgroup->id);
	if (quota->quota_us == SV_UNKNOWN)
		return;
	sv_text_format(fact, " quota_us=%" PRId64 " quota_period_us=%" PRId64, quota->quota_us,
		       quota->period_us);
	if (quota->throttled_us != SV_UNKNOWN)
		sv_text_format(fact, " throttled_us=%" PRId64, quota->throttled_us);
}

void sv_cgroups_describe_thread(struct sv_cgroups *cgroups, int64_t tid, struct sv_text *fact)
{
	const uint32_t index = cgroup_of(cgroups, tid);

	if (index == SV_NONE)
		return;

	struct sv_cgroup *cgroup = &cgroups->list.items[index];

	/* The last poll is of a later time than the event that this fact goes before. */
	if (!cgroup->has_threads) {
		cgroup->stated = quota_of(cgroups, index);
		cgroup->stated.throttled_us = SV_UNKNOWN;
	}
	cgroup->has_threads = true;
	add_fields(fact, cgroup);
}

void sv_cgroups_poll(struct sv_cgroups *cgroups)
{
	const bool rereads = ++cgroups->polls % POLLS_A_REREAD == 0;

	for (uint32_t i = 0; i < cgroups->list.count; i++) {
		if (rereads && cgroups->list.items[i].id)
			read_quota(cgroups, i);
		read_throttling(cgroups, i);
	}
}

void sv_cgroups_state(struct sv_cgroups *cgroups, struct sv_text *facts)
{
	for (uint32_t i = 0; i < cgroups->list.count; i++) {
		struct sv_cgroup *cgroup = &cgroups->list.items[i];
		const struct sv_quota quota = quota_of(cgroups, i), before = cgroup->stated;

		cgroup->stated = quota;
		if (!cgroup->id || !cgroup->has_threads ||
		    (quota.quota_us == SV_UNKNOWN ? before.quota_us == SV_UNKNOWN
						  : !memcmp(&quota, &before, sizeof(quota))))
			continue;
		sv_text_add(facts, "quota");
		add_fields(facts, cgroup);
		sv_text_add(facts, "\n");
	}
}

void sv_cgroups_clear(struct sv_cgroups *cgroups)
{
	sv_names_free(&cgroups->folders);
	free(cgroups->list.items);
	sv_text_free(&cgroups->file);
	*cgroups = (struct sv_cgroups){ cgroups->root, .out_of_memory = cgroups->out_of_memory };
}
