/* The ftrace text in "systemTraceEvents", as an input for the reader of kernel events. */
#ifndef SV_CHROME_KERNEL_H
#define SV_CHROME_KERNEL_H

#include "formats/kernel/reader.h"

/* Zeroed, it has no text. Once it has been opened, the text is whole and outlasts a restart. */
struct sv_chrome_kernel {
	struct sv_text text;
	struct sv_input input;   /* with no name until it is opened */
	void *reader;            /* NULL before that, and after a failure */
	struct sv_error failure; /* why the text cannot be used, or SV_OK */
};

bool sv_chrome_kernel_has_text(const struct sv_chrome_kernel *kernel);
/* Opens the reader, unless that has been done. `file` is for messages. */
bool sv_chrome_kernel_open(struct sv_chrome_kernel *kernel, const char *file,
			   const struct sv_read_settings *settings, struct sv_error *error);
/* Goes back to the first line. A text that is not yet whole is emptied. */
void sv_chrome_kernel_rewind(struct sv_chrome_kernel *kernel);
/* Closes a reader that has failed, since the file's other events are still of use. False if the
 * failure is a lack of memory. */
bool sv_chrome_kernel_give_up(struct sv_chrome_kernel *kernel, const struct sv_error *error);
/* Says why it was given up. */
void sv_chrome_kernel_warn(const struct sv_chrome_kernel *kernel, struct sv_warning_list *warnings);
void sv_chrome_kernel_free(struct sv_chrome_kernel *kernel);

#endif
