/* A trace's types of event, and the values of an event's fields. */
#ifndef SV_CTF_TYPES_H
#define SV_CTF_TYPES_H

#include "formats/ctf/wire.h"
#include "model/record.h"

struct sv_ctf_field {
	const char *name;
	enum sv_ctf_field_kind kind;
};

struct sv_ctf_type {
	char *name; /* it owns the fields' names too */
	SV_ARRAY(struct sv_ctf_field) fields;
	bool is_kernel;       /* of LTTng's kernel tracer, */
	int64_t tracer_minor; /* which has this version */
	int64_t clock_offset_ns;
};

/* A zeroed list is empty. Several types may share a name. */
struct sv_ctf_types {
	SV_ARRAY(struct sv_ctf_type) list;
};

struct sv_ctf_event {
	int64_t time_ns; /* on the recorded clock */
	int64_t position;
	int64_t cpu; /* or -1 */
	uint32_t type;
	const char *body; /* borrowed */
	size_t size;
	bool after_loss; /* its processor's kernel events were dropped just before it */
	/* Where these differ between two events, others may have been lost in between. */
	uint32_t kernel_losses, other_losses;
	/* What a kernel's events tell of the thread that logged it. Each may be SV_UNKNOWN. */
	int64_t tid, woken_ns;
};

/* A number has an empty text. A text's number is SV_UNKNOWN, as is that of a missing field. */
struct sv_ctf_value {
	int64_t number;
	const char *text; /* a NUL follows it */
	size_t length;
};

/* Takes the message of a type. False when memory runs out. */
bool sv_ctf_add_type(struct sv_ctf_types *types, const struct sv_ctf_head *head, const char *body);
void sv_ctf_types_free(struct sv_ctf_types *types);
/* The first type whose name fits a glob, or NULL. */
const struct sv_ctf_type *sv_ctf_find_type(const struct sv_ctf_types *types, const char *pattern);
/* A field's index, or SV_NONE. */
uint32_t sv_ctf_find_field(const struct sv_ctf_type *type, const char *name);

struct sv_ctf_value sv_ctf_value_of(const struct sv_ctf_type *type,
				    const struct sv_ctf_event *event, uint32_t field);
/* Starts a record of the event, at its recorded time. False when memory runs out. */
bool sv_ctf_describe(const struct sv_ctf_type *type, const struct sv_ctf_event *event,
		     struct sv_record *record);

enum {
	SV_CTF_MOST_BOUND = 7
};

/* What a reader makes of events whose name fits a glob, and the fields that it needs. A field that
 * starts with ? may be missing. */
struct sv_ctf_rule {
	const char *pattern;
	unsigned role; /* the reader's own, above 0 */
	const char *fields[SV_CTF_MOST_BOUND];
};

struct sv_ctf_binding {
	unsigned role;  /* 0 if no rule fits */
	uint32_t count; /* of the rule's fields */
	/* Those fields in the type's order, with the missing ones last, as SV_NONE. */
	struct {
		uint32_t index;
		uint32_t place; /* in the rule */
	} fields[SV_CTF_MOST_BOUND];
};

/* For each type, the first rule that fits it. Free the result; NULL when memory runs out. */
struct sv_ctf_binding *sv_ctf_bind(const struct sv_ctf_types *types,
				   const struct sv_ctf_rule *rules, size_t count);
/* Gives the values of the rule's fields, in its order, and leaves the rest alone. */
void sv_ctf_get_values(const struct sv_ctf_type *type, const struct sv_ctf_binding *binding,
		       const struct sv_ctf_event *event,
		       struct sv_ctf_value values[SV_CTF_MOST_BOUND]);

#endif
