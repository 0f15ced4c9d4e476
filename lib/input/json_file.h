/* Small JSON documents, such as scenarios and themes, read whole with jansson. */
#ifndef SV_INPUT_JSON_FILE_H
#define SV_INPUT_JSON_FILE_H

#include "base/error.h"

#include <jansson.h>

/* The caller releases the result with json_decref(). An error names the file and the line. */
json_t *sv_json_load_file(const char *path, struct sv_error *error);
json_t *sv_json_load_text(const char *name, const char *text, size_t length,
			  struct sv_error *error);

#endif
