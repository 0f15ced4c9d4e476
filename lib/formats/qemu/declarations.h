/* QEMU's trace-events files, which alone say what the arguments in a log are. */
#ifndef SV_QEMU_DECLARATIONS_H
#define SV_QEMU_DECLARATIONS_H

#include "base/names.h"
#include "base/text.h"
#include "input/input.h"

#define SV_QEMU_VCPU_ARGUMENT "cpu_index"

enum {
	SV_QEMU_MOST_ARGUMENTS = 16, /* QEMU allows 10 */
	SV_QEMU_LONGEST_NAME = 255,
};

enum sv_qemu_kind {
	SV_QEMU_UNSIGNED,
	SV_QEMU_SIGNED,
	SV_QEMU_BOOL,
	SV_QEMU_ADDRESS, /* and any type whose sign is not known */
	SV_QEMU_STRING,
};

struct sv_qemu_argument {
	const char *name;
	enum sv_qemu_kind kind;
	uint64_t lowest, range; /* a number of its type is at most `range` above `lowest` */
};

struct sv_qemu_declaration {
	const char *name;
	SV_ARRAY(struct sv_qemu_argument) arguments;
	uint32_t vcpu_argument; /* its index, or SV_NONE */
};

/* Zeroed, there are none. */
struct sv_qemu_declarations {
	char *path;                                /* NULL if no file was read */
	SV_ARRAY(struct sv_qemu_declaration) list; /* in the file's order */
	struct sv_names words;
	struct sv_idmap by_word;
};

/* Errors name the file, and leave no declarations. */
bool sv_qemu_declarations_load(struct sv_qemu_declarations *declarations, const char *path,
			       struct sv_error *error);
/* Leaves in `path` the first file found beside the log or where packages install one, if any. */
void sv_qemu_locate_declarations(const char *log, struct sv_text *path);
/* Loads that file. None is no error. */
bool sv_qemu_declarations_find(struct sv_qemu_declarations *declarations,
			       const struct sv_input *log, struct sv_error *error);
void sv_qemu_declarations_free(struct sv_qemu_declarations *declarations);

/* NULL if there is none. */
const struct sv_qemu_declaration *sv_qemu_declared(const struct sv_qemu_declarations *declarations,
						   const char *name);
/* An argument's index, or SV_NONE. The declaration may be NULL. */
uint32_t sv_qemu_argument_named(const struct sv_qemu_declaration *declaration, const char *name);

/* Whether the text starts as a trace-events file does. */
bool sv_qemu_starts_declarations(const char *at, const char *end);
/* Whether the bytes could be the name of an event or an argument. */
bool sv_qemu_is_name(const char *bytes, size_t length);

#endif
