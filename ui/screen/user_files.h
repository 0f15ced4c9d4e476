/* Finds the user's configuration and theme files, and checks what the two have in common. */
#ifndef SV_UI_USER_FILES_H
#define SV_UI_USER_FILES_H

#include "base/text.h"
#include "input/json_file.h"

/* Adds the folder of the user's configuration, unless the environment names no home. */
bool sv_add_configuration_folder(struct sv_text *path);
/* Checks that a theme or configuration is an object, of a version that can be read, with no key
 * but those listed. `keys` ends with NULL. */
bool sv_check_user_file(json_t *document, const char *const *keys, struct sv_error *error);

#endif
