/* Traces that are several files, such as one for each processor. */
#ifndef SV_LOAD_FILE_SETS_H
#define SV_LOAD_FILE_SETS_H

#include "input/folder.h"
#include "load/options.h"

/* Adds the traces that the path holds or is a part of, in a format whose reader opens its own
 * files. See `find_traces` in struct sv_format. */
bool sv_find_whole_traces(const char *path, const struct sv_options *options, bool deep,
			  struct sv_strings *traces, struct sv_error *error);
/* For each path, the index of the first path of the recording that it is part of, or SV_NONE if
 * it is part of none. Free the result. */
uint32_t *sv_find_file_sets(const struct sv_strings *paths, const struct sv_options *options,
			    struct sv_error *error);
/* Adds the paths of the folder's recording. It fails unless there is just one. */
bool sv_find_set_in_folder(const char *folder, const struct sv_options *options,
			   struct sv_strings *paths, struct sv_error *error);
/* A pattern such as "st-g6-*.bin", or the only path. NULL when memory runs out. */
char *sv_name_file_set(const struct sv_strings *paths);

#endif
