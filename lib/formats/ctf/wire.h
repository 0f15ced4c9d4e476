/* What schedview-ctf writes to its standard output: a series of messages, each a head and a body,
 * in the machine's byte order. A body is made of numbers, seven bits to a byte, and of texts that
 * end with a NUL. Both sides are of one version, so the layout is free to change. */
#ifndef SV_CTF_WIRE_H
#define SV_CTF_WIRE_H

#include "model/registry.h"

/* The arguments are PACKAGE_VERSION, one of these two, and a trace as folder.h names it. */
#define SV_CTF_ALL_FIELDS "all"
/* With this one, a compound field is sent as null, and a label as empty. */
#define SV_CTF_SCALAR_FIELDS "scalars"

enum {
	SV_CTF_USAGE_STATUS = 64,
	SV_CTF_NO_CPU = UINT16_MAX,
};

/* A lower number is an event of that type. Its value is its time, and its body is its fields.
 * Events are in time order. */
enum sv_ctf_message {
	/* The next type, counting from 0. Its value is its clock's offset from the epoch. Its body:
	 * its name, the minor version of LTTng's kernel tracer plus one or else 0, and the kind and
	 * name of each field. The payload's fields come first, and contexts are named common_NAME.
	 */
	SV_CTF_TYPE = SV_TYPE_LIMIT,
	/* There are no more types. Its value is how many processors have kernel events, or 0 if
	 * those make no schedule. */
	SV_CTF_START,
	/* A stream has lost as many events as the value, which may be SV_UNKNOWN, from here until
	 * it resumes. Only a kernel's streams have a processor in these two. */
	SV_CTF_LOSS,
	SV_CTF_RESUME,
	SV_CTF_WARNING, /* its value is an enum sv_warning_kind, and its body a text */
	SV_CTF_FAILURE, /* likewise, with an enum sv_error_code; nothing follows */
	SV_CTF_END,
};

struct sv_ctf_head {
	int64_t value;
	uint32_t size; /* of the body */
	uint16_t message, cpu;
};

enum sv_ctf_field_kind {
	/* Numbers: */
	SV_CTF_SIGNED, /* its sign is in its lowest bit */
	SV_CTF_UNSIGNED,
	SV_CTF_ADDRESS,
	SV_CTF_REAL, /* the bits of a double */
	/* A number as in SV_CTF_SIGNED, and then its label, which may be empty: */
	SV_CTF_LABELLED,
	/* Texts: */
	SV_CTF_STRING,
	SV_CTF_COMPOUND, /* as JSON */
};

#define SV_CTF_CONTEXT_PREFIX "common_"

#endif
