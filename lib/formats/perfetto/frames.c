#include "formats/perfetto/frames.h"

#include "formats/perfetto/tracks.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
	JANK_APP_DEADLINE = 64,
	LONGEST_LABEL = 48,
};

struct sv_perfetto_frame {
	int64_t start_ns, stop_ns, position;
	uint64_t token;
	const char *layer_name;
	int32_t pid;
	uint32_t layer, jank;
	uint8_t present;
	bool is_actual, on_time;
};

/* What is needed only while the jobs are given. */
struct giving {
	struct sv_track_store *store;
	struct sv_idmap track_of_layer;
	struct sv_names labels;
	SV_ARRAY(int64_t) label_uses;
	struct sv_text text;
};

static int64_t layer_key(const struct sv_perfetto_frame *frame)
{
	return (int64_t)((uint64_t)frame->layer * 0x9e3779b1U << 32 | (uint32_t)frame->pid);
}

/* Two frames may share this, though hardly ever, so what it finds is checked. */
static int64_t frame_key(const struct sv_perfetto_frame *frame)
{
	return (int64_t)((uint64_t)layer_key(frame) * 0x9e3779b97f4a7c15 + frame->token);
}

bool sv_perfetto_take_frame(struct sv_perfetto_frames *frames,
			    const struct sv_perfetto_named_entry *named, int64_t time_ns,
			    int64_t position)
{
	const struct sv_perfetto_entry *entry = &named->entry;

	if (entry->kind == SV_PERFETTO_FRAME_END) {
		const uint32_t index = sv_idmap_find(&frames->by_cookie, (int64_t)entry->cookie);

		if (index != SV_NONE && frames->list.items[index].stop_ns == SV_UNKNOWN) {
			struct sv_perfetto_frame *frame = &frames->list.items[index];

			frame->stop_ns = time_ns;
			if (frame->is_actual)
				sv_perfetto_end_drawing(&frames->drawings, frame->pid,
							frame->token);
		}
		return true;
	}
	if (entry->kind < SV_PERFETTO_EXPECTED_FRAME)
		return true;

	const uint32_t index = (uint32_t)frames->list.count;
	const struct sv_perfetto_frame frame = {
		.start_ns = time_ns,
		.stop_ns = SV_UNKNOWN,
		.position = position,
		.token = entry->token,
		.layer_name = named->name ? named->name : "",
		.pid = entry->pid,
		.layer = entry->name,
		.jank = entry->jank,
		.present = entry->present,
		.is_actual = entry->kind == SV_PERFETTO_ACTUAL_FRAME,
		.on_time = entry->on_time,
	};

	return SV_APPEND(frames->list, frame) &&
	       sv_idmap_put(&frames->by_cookie, (int64_t)entry->cookie, index) &&
	       (frame.is_actual ? sv_perfetto_begin_drawing(&frames->drawings, frame.pid,
							    frame.token, time_ns)
				: sv_idmap_put(&frames->expected, frame_key(&frame), index));
}

static const struct sv_perfetto_frame *expected_of(const struct sv_perfetto_frames *frames,
						   const struct sv_perfetto_frame *actual)
{
	const uint32_t index = sv_idmap_find(&frames->expected, frame_key(actual));
	const struct sv_perfetto_frame *found =
		index == SV_NONE ? NULL : &frames->list.items[index];

	return found && layer_key(found) == layer_key(actual) ? found : NULL;
}

static bool is_in_java_name(char byte)
{
	return isalnum((unsigned char)byte) || byte == '.' || byte == '_';
}

static const char *full_name(const char *layer)
{
	return strncmp(layer, "TX - ", strlen("TX - ")) == 0 ? layer + strlen("TX - ") : layer;
}

/* "com.app/com.app.Main#12" becomes "Main", and "... - animation-leash of fade#3" becomes "fade".
 * The number changes from run to run. */
static void add_short_name(struct sv_text *text, const char *layer)
{
	const char *const leash = strstr(layer, "leash of "), *const number = strrchr(layer, '#');
	const char *at = leash ? leash + strlen("leash of ") : layer;
	const char *const end = number && number >= at ? number : at + strlen(at);

	while (at < end && text->bytes.count < LONGEST_LABEL) {
		const char *stop = at, *last = at;

		for (; stop < end && (is_in_java_name(*stop) || *stop == '/'); stop++)
			last = *stop == '.' || *stop == '/' ? stop + 1 : last;
		stop += stop == at;
		sv_text_add_bytes(text, last, (size_t)(stop - last));
		at = stop;
	}
}

static uint32_t track_of(struct giving *giving, const struct sv_perfetto_frame *frame,
			 struct sv_error *error)
{
	struct sv_text *label = &giving->text;
	uint32_t track = sv_idmap_find(&giving->track_of_layer, layer_key(frame));

	if (track != SV_NONE)
		return track;
	sv_text_clear(label);
	add_short_name(label, full_name(frame->layer_name));
	sv_text_add(label, label->bytes.count ? "" : "frames");

	const uint32_t name =
		sv_names_add(&giving->labels, sv_text_string(label), label->bytes.count);
	const bool ok = name != SV_NONE && SV_EXTEND(giving->label_uses, (size_t)name + 1);

	if (ok && giving->label_uses.items[name]++)
		sv_text_format(label, " (%" PRId64 ")", giving->label_uses.items[name]);

	const uint32_t group = (ok && !label->failed) || sv_fail_memory(error)
				       ? sv_perfetto_group(giving->store, frame->pid, error)
				       : SV_NONE;

	if (group != SV_NONE)
		track = sv_add_job_track(giving->store, group, sv_text_string(label), SV_UNKNOWN,
					 error);
	return track != SV_NONE &&
			       (sv_idmap_put(&giving->track_of_layer, layer_key(frame), track) ||
				sv_fail_memory(error))
		       ? track
		       : SV_NONE;
}

static void write_remark(struct sv_text *text, const struct sv_perfetto_frame *frame)
{
	/* From the second bit up. */
	static const char *const janks[] = {
		"the compositor's scheduling",
		"a wrong prediction",
		"the display",
		"the compositor's CPU deadline",
		"the compositor's GPU deadline",
		"the app's deadline",
		"earlier buffers in the queue",
		"an unknown reason",
		"the compositor's own queue",
		"a dropped frame",
	};
	static const char *const presents[] = { NULL, "was shown on time", "was shown late",
						"was shown early", "was dropped" };
	const char *const present =
		frame->present < SV_COUNT(presents) ? presents[frame->present] : NULL;
	const char *joint = ", and Android blames ";

	sv_text_clear(text);
	sv_text_format(text, "This frame of %s %s", full_name(frame->layer_name),
		       present ? present : "is not known to have been shown");
	for (uint32_t left = frame->jank >> 1 & ((1U << SV_COUNT(janks)) - 1); left;) {
		sv_text_format(text, "%s%s", joint, janks[__builtin_ctz(left)]);
		left &= left - 1;
		joint = left & (left - 1) ? ", " : " and ";
	}
	sv_text_add(text, ".");
}

/* Android calls a frame on time if it only queued behind earlier buffers, and does not record the
 * deadline that it then used. */
static int64_t deadline_of(const struct sv_perfetto_frame *actual,
			   const struct sv_perfetto_frame *expected)
{
	return !expected || (actual->on_time &&
			     (actual->stop_ns == SV_UNKNOWN || actual->stop_ns > expected->stop_ns))
		       ? SV_UNKNOWN
		       : expected->stop_ns;
}

static bool give(const struct sv_perfetto_frames *frames, struct giving *giving,
		 const struct sv_perfetto_frame *actual, struct sv_error *error)
{
	const struct sv_perfetto_frame *expected = expected_of(frames, actual);
	const uint32_t track = track_of(giving, actual, error);
	struct sv_stage stages[SV_PERFETTO_MOST_STAGES];

	if (track == SV_NONE)
		return false;
	write_remark(&giving->text, actual);

	struct sv_recorded_job job = {
		.release_ns = expected ? expected->start_ns : actual->start_ns,
		.start_ns = actual->start_ns,
		.finish_ns = actual->stop_ns,
		.deadline_ns = deadline_of(actual, expected),
		.position = actual->position,
		.reported_late = actual->jank & JANK_APP_DEADLINE,
		.stages = stages,
		.stage_count = sv_perfetto_find_stages(&frames->drawings, actual->pid,
						       actual->token, actual->start_ns, stages),
	};

	if (!sv_perfetto_schedule_covers(&frames->drawings,
					 (struct sv_range){ job.release_ns, job.finish_ns })) {
		for (size_t i = 0; i < job.stage_count; i++)
			stages[i].thread = SV_NONE;
		sv_text_add(&giving->text, " The scheduler's events do not cover its time.");
	} else if (sv_perfetto_is_inferred(&frames->drawings, actual->pid, actual->token)) {
		sv_text_add(
			&giving->text,
			" Its stages are inferred from wake-ups; to be sure, record the atrace categories gfx and view.");
	}
	job.remark = sv_text_string(&giving->text);
	return (!giving->text.failed && sv_add_recorded_job(giving->store, track, &job)) ||
	       sv_fail_memory(error);
}

bool sv_perfetto_give_frames(struct sv_perfetto_frames *frames, struct sv_track_store *track_store,
			     struct sv_error *error)
{
	struct giving giving = { .store = track_store };
	bool ok = true;

	for (size_t i = 0; ok && i < frames->list.count; i++)
		ok = !frames->list.items[i].is_actual ||
		     give(frames, &giving, &frames->list.items[i], error);
	sv_idmap_free(&giving.track_of_layer);
	sv_names_free(&giving.labels);
	free(giving.label_uses.items);
	sv_text_free(&giving.text);
	sv_perfetto_frames_free(frames);
	return ok;
}

void sv_perfetto_frames_free(struct sv_perfetto_frames *frames)
{
	free(frames->list.items);
	sv_idmap_free(&frames->by_cookie);
	sv_idmap_free(&frames->expected);
	sv_perfetto_drawings_free(&frames->drawings);
	*frames = (struct sv_perfetto_frames){ 0 };
}
