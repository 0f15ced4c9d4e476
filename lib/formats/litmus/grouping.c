#include "formats/litmus/grouping.h"

#include "base/decimal.h"
#include "base/portable.h"
#include "formats/litmus/decode.h"
#include "formats/litmus/detect.h"

#include <stdlib.h>
#include <sys/stat.h>

static const char *const suffixes[] = { "", ".gz", ".zst", ".xz" };

/* Offsets into a path such as "runs/st-g6-12.bin.gz". */
struct name {
	int base, number, after_number, suffix;
	uint32_t cpu; /* SV_NONE if it has no number that could be a processor's */
};

enum content {
	OTHER,
	NOTHING, /* no record that is not zeroed */
	RECORDS,
};

struct member {
	const char *path;
	char *key; /* equal among the files of one recording */
	size_t index;
	uint32_t cpu; /* or SV_NONE */
	enum content content;
};

struct members {
	SV_ARRAY(struct member) list;
};

static struct name parse_name(const char *path)
{
	const char *dot = strrchr(path, '.');
	struct name name = { .base = (int)(sv_file_name(path) - path),
			     .suffix = (int)strlen(path),
			     .cpu = SV_NONE };

	for (size_t i = 1; dot && i < SV_COUNT(suffixes); i++)
		if (strcmp(dot, suffixes[i]) == 0)
			name.suffix = (int)(dot - path);
	name.after_number = name.suffix;
	while (name.after_number > name.base && !sv_is_digit(path[name.after_number - 1]))
		name.after_number--;
	name.number = name.after_number;
	while (name.number > name.base && sv_is_digit(path[name.number - 1]))
		name.number--;

	const unsigned long number = strtoul(path + name.number, NULL, 10);

	if (name.number < name.after_number && number < SV_LITMUS_CPUS)
		name.cpu = (uint32_t)number;
	return name;
}

static bool is_regular(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* For a regular file. Whatever goes wrong here is reported when the file is read. */
static enum content peek(const char *path, uint32_t *cpu)
{
	struct sv_input input;
	struct sv_error error;
	bool ok = sv_input_open(&input, path, &error);
	enum content content = OTHER;

	*cpu = SV_NONE;
	while (ok && !input.ended && sv_window_left(&input.window) < SV_LITMUS_HEAD)
		ok = sv_input_fill(&input, &error) != SV_STEP_FAILED &&
		     (input.ended || sv_litmus_probe(&input.window, false, &error) != SV_MATCH_NO);
	if (ok) {
		const struct sv_litmus_evidence evidence = sv_litmus_score(&input.window);

		content = sv_litmus_is_likely(&evidence) ? RECORDS
			  : evidence.records             ? OTHER
							 : NOTHING;
		*cpu = content == RECORDS ? evidence.cpu : SV_NONE;
	}
	sv_input_close(&input);
	return content;
}

/* The recorder's own names are believed. In any other, the number might be a run's. */
static bool is_named_after(const char *path, const struct name *name, uint32_t content_cpu)
{
	const char *base = path + name->base;

	return name->cpu != SV_NONE && (content_cpu == SV_NONE || content_cpu == name->cpu ||
					strncmp(base, "st-", 3) == 0 || strstr(base, "_cpu="));
}

/* Files that are not named after their processors go together by folder alone. */
static bool add_member(struct members *members, const char *path, size_t index, bool vouched)
{
	const struct name name = parse_name(path);
	struct member member = { .path = path, .index = index, .cpu = SV_NONE };
	const bool regular = is_regular(path);
	int length;

	/* Looking into every file of a large batch, on one core, would hold it up. */
	if (!vouched && (!regular || strstr(path + name.base, ".json")))
		return true;
	member.content = regular ? peek(path, &member.cpu) : RECORDS;
	if (vouched && member.content == OTHER && strstr(path + name.base, ".bin"))
		member.content = RECORDS;
	if (regular && is_named_after(path, &name, member.cpu)) {
		member.cpu = name.cpu;
		length = asprintf(&member.key, "%.*s/#%.*s", name.number, path,
				  name.suffix - name.after_number, path + name.after_number);
	} else if (member.content == RECORDS) {
		length = asprintf(&member.key, "%.*s", regular ? name.base : 0, path);
	} else {
		return true;
	}
	if (length >= 0 && SV_APPEND(members->list, member))
		return true;
	if (length >= 0)
		free(member.key);
	return false;
}

static const char *suffix_of(const struct member *member)
{
	return member->path + parse_name(member->path).suffix;
}

static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;
	const int by_key = strcmp(a->key, b->key);

	return by_key ? by_key : strcmp(suffix_of(a), suffix_of(b));
}

/* False if two of them are of one processor. */
static bool join(const struct member *members, size_t count, uint32_t *sets)
{
	bool taken[SV_LITMUS_CPUS] = { false }, any_records = false, all_empty = true;
	size_t first = SIZE_MAX;

	for (const struct member *member = members; member < members + count; member++) {
		if (member->cpu != SV_NONE && taken[member->cpu])
			return false;
		if (member->cpu != SV_NONE)
			taken[member->cpu] = true;
		any_records |= member->content == RECORDS;
		all_empty &= member->content == NOTHING && strstr(member->key, "/#.bin");
		first = member->index < first ? member->index : first;
	}
	for (size_t i = 0; (any_records || all_empty) && i < count; i++)
		sets[members[i].index] = (uint32_t)first;
	return true;
}

/* A recording may lie beside a compressed copy of itself. */
static void join_by_suffix(const struct member *members, size_t count, uint32_t *sets)
{
	for (size_t first = 0, next = 0; first < count; first = next) {
		while (next < count && compare_members(&members[first], &members[next]) == 0)
			next++;
		if (join(members + first, next - first, sets))
			continue;
		for (size_t i = first; i < next; i++)
			join(members + i, 1, sets);
	}
}

bool sv_litmus_group(const struct sv_strings *paths, bool vouched, uint32_t *sets,
		     struct sv_error *error)
{
	struct members members = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < paths->list.count; i++) {
		sets[i] = SV_NONE;
		ok = add_member(&members, paths->list.items[i], i, vouched);
	}
	SV_SORT(members.list, compare_members);
	for (size_t first = 0, next = 0; ok && first < members.list.count; first = next) {
		const struct member *group = &members.list.items[first];

		while (next < members.list.count &&
		       strcmp(group->key, members.list.items[next].key) == 0)
			next++;
		if (!join(group, next - first, sets))
			join_by_suffix(group, next - first, sets);
	}
	for (size_t i = 0; i < members.list.count; i++)
		free(members.list.items[i].key);
	free(members.list.items);
	return ok || sv_fail_memory(error);
}

/* Whether that processor has a file named like the model; if so, `path` is set to it. */
static bool find_sibling(const char *model, const struct name *name, uint32_t cpu,
			 struct sv_text *path)
{
	const int width = model[name->number] == '0' ? name->after_number - name->number : 1;

	for (size_t i = 0; i < SV_COUNT(suffixes) && !path->failed; i++) {
		sv_text_clear(path);
		sv_text_format(path, "%.*s%0*u%.*s%s", name->number, model, width, cpu,
			       name->suffix - name->after_number, model + name->after_number,
			       suffixes[i]);
		if (is_regular(sv_text_string(path)))
			return true;
	}
	return false;
}

/* Names are tried, since listing a folder for each recording in it would be quadratic. */
bool sv_litmus_find_left_out(const struct sv_strings *paths, struct sv_strings *left_out,
			     struct sv_error *error)
{
	enum {
		LONGEST_GAP = 8
	};
	const char *model = paths->list.items[0];
	const struct name name = parse_name(model);
	bool given[SV_LITMUS_CPUS] = { false }, ok = true;
	struct sv_text path = { 0 };
	uint32_t highest = 0, content_cpu;

	if (name.cpu == SV_NONE || !is_regular(model))
		return true;
	peek(model, &content_cpu);
	if (!is_named_after(model, &name, content_cpu))
		return true;
	for (size_t i = 0; i < paths->list.count; i++) {
		const uint32_t cpu = parse_name(paths->list.items[i]).cpu;

		if (cpu != SV_NONE) {
			given[cpu] = true;
			highest = (uint32_t)sv_max(highest, cpu);
		}
	}
	for (uint32_t cpu = 0; ok && cpu < SV_LITMUS_CPUS && cpu <= highest + LONGEST_GAP; cpu++) {
		if (given[cpu] || !find_sibling(model, &name, cpu, &path))
			continue;
		highest = (uint32_t)sv_max(highest, cpu);

		const char *sibling = sv_text_string(&path);
		const struct name sibling_name = parse_name(sibling);

		if (peek(sibling, &content_cpu) == RECORDS &&
		    is_named_after(sibling, &sibling_name, content_cpu))
			ok = sv_strings_add(left_out, sibling, error);
	}
	ok = ok && (!path.failed || sv_fail_memory(error));
	sv_text_free(&path);
	return ok;
}
