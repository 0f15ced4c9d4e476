/* The processes and threads that events name, and their tracks. One gets its place in the track
 * store only once it has something to show. */
#ifndef SV_CHROME_THREADS_H
#define SV_CHROME_THREADS_H

#include "formats/chrome/decode.h"
#include "model/track_store.h"

struct sv_chrome_process {
	struct sv_heading heading; /* its id is in `pids` instead */
	char *labels;
	uint32_t group;
	bool named; /* it has given its group a name */
};

struct sv_chrome_thread {
	struct sv_heading heading;
	uint32_t process, track;
	bool named;         /* it has given its track a name */
	int64_t unbound_ns; /* of its latest flow point that was given up; on the recorded clock */
};

/* Zero it and set the decoder and the track store. */
struct sv_chrome_threads {
	struct sv_chrome_decoder *decoder;
	struct sv_track_store *track_store;
	SV_ARRAY(struct sv_chrome_process) processes;
	SV_ARRAY(struct sv_chrome_thread) list;
	struct sv_names pids, thread_keys, track_keys;
	SV_ARRAY(uint32_t) keyed_tracks;
	struct sv_idmap by_short_ids;
	struct sv_text key;
	bool has_news; /* for the names of tracks */
};

/* These find or add, and return SV_NONE on failure. */
uint32_t sv_chrome_thread_of(struct sv_chrome_threads *threads, const struct sv_chrome_event *event,
			     struct sv_error *error);
uint32_t sv_chrome_thread_track(struct sv_chrome_threads *threads, uint32_t thread,
				struct sv_error *error);
/* A track of a process, or of none, that is known by its kind, label and `key` together. */
uint32_t sv_chrome_shared_track(struct sv_chrome_threads *threads, uint32_t process,
				enum sv_track_kind kind, const char *label, const char *key,
				struct sv_error *error);

bool sv_chrome_take_metadata(struct sv_chrome_threads *threads, const struct sv_chrome_event *event,
			     struct sv_error *error);
/* Gives groups and tracks the names and the order that the metadata gave last. */
bool sv_chrome_name_tracks(struct sv_chrome_threads *threads, struct sv_error *error);
void sv_chrome_threads_free(struct sv_chrome_threads *threads);

#endif
