/* Folders on disk. */
#ifndef SV_INPUT_FOLDER_H
#define SV_INPUT_FOLDER_H

#include "base/string_list.h"

bool sv_is_folder(const char *path);
/* Adds the path of each entry whose name does not start with a dot. */
bool sv_list_folder(const char *folder, struct sv_strings *paths, struct sv_error *error);

#endif
