#include "tests/record/machine.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

const char *machine_root(void)
{
	static struct path root;

	root = scratch_path("machine");
	return root.text;
}

void machine_write(const char *path, const char *format, ...)
{
	struct sv_text name = { 0 }, text = { 0 };
	va_list arguments;

	sv_text_format(&name, "machine%s", path);
	for (char *slash = name.bytes.items; (slash = strchr(slash, '/')); *slash++ = '/') {
		*slash = '\0';
		mkdir(scratch_path(name.bytes.items).text, 0777);
	}
	va_start(arguments, format);
	sv_text_vformat(&text, format, arguments);
	va_end(arguments);
	scratch_file(name.bytes.items, sv_text_string(&text));
	sv_text_free(&name);
	sv_text_free(&text);
}

void machine_reset(const struct dat *dat)
{
	struct sv_text events = { 0 }, text = { 0 };

	mkdir(machine_root(), 0777);
	remove_tree(machine_root());
	dat_add_header_page(dat, &text);
	machine_write("/tracing/events/header_page", "%s", sv_text_string(&text));
	machine_write("/tracing/events/header_event", "#\n");
	machine_write("/proc/kallsyms",
		      "1000 t hrtimer_wakeup\n1ff0 t __pfx_poll\n2000 d jiffies\n0000 T hidden\n");
	for (size_t type = 0; dat_format_name(type); type++) {
		const char *const name = dat_format_name(type);
		const bool is_marker = strcmp(name, "print") == 0;
		const char *const system = is_marker                        ? "ftrace"
					   : strncmp(name, "sched", 5) == 0 ? "sched"
									    : "rest";
		char path[128];

		snprintf(path, sizeof(path), "/tracing/events/%s/%s/format", system, name);
		sv_text_clear(&text);
		dat_add_format(dat, &text, type);
		machine_write(path, "%s", sv_text_string(&text));
		if (!is_marker && dat->formats_used >> type & 1)
			sv_text_format(&events, "%s:%s\n", system, name);
	}
	machine_write("/tracing/available_events", "%s", sv_text_string(&events));
	sv_text_free(&events);
	sv_text_free(&text);
}

bool machine_describe(struct sv_description *description, const char *glob, struct sv_error *error)
{
	struct sv_strings globs = { 0 };
	const bool ok = (!glob || sv_strings_add(&globs, glob, error)) &&
			sv_describe_kernel(description, machine_root(),
					   scratch_path("machine/tracing").text, &globs, error);

	sv_strings_free(&globs);
	return ok;
}

static bool never(void *context)
{
	return context != NULL;
}

static int create(const char *name)
{
	const int fd = open(scratch_path(name).text, O_RDWR | O_CREAT | O_TRUNC, 0600);

	REQUIRE(fd >= 0);
	return fd;
}

int machine_record(const struct dat *dat, int64_t keep_bytes, int64_t disk_bytes)
{
	struct sv_description description = { 0 };
	struct sv_page_file file;
	struct sv_stream stream = { .is_stopping = never };
	struct sv_recorder recorder = { &description, &file, .stream = &stream };
	struct sv_error error;
	struct rlimit usual;
	int buffers[DAT_CPUS];

	for (size_t cpu = 0; cpu < DAT_CPUS; cpu++) {
		const struct sv_text *pages = &dat->streams[0][cpu].pages;

		unlink(scratch_path("pages").text);
		buffers[cpu] =
			open(scratch_bytes("pages", sv_text_string(pages), pages->bytes.count).text,
			     O_RDONLY);
	}
	REQUIRE(machine_describe(&description, "*", &error) &&
		getrlimit(RLIMIT_FSIZE, &usual) == 0);
	if (disk_bytes) {
		signal(SIGXFSZ, SIG_IGN);
		setrlimit(RLIMIT_FSIZE, &(struct rlimit){ (rlim_t)disk_bytes, usual.rlim_max });
	} else {
		sv_stream_attach(&stream, create("run.live"), &description, DAT_CPUS);
	}

	bool ok =
		sv_page_file_start(&file, create("run.dat"), &description, DAT_CPUS, keep_bytes) &&
		sv_recorder_start(&recorder, machine_root(), buffers, DAT_CPUS, &error);

	for (int64_t now_ns = 5000000000; ok && now_ns < 6000000000; now_ns += 50000000)
		ok = sv_recorder_poll(&recorder, now_ns, &error);
	ok = ok && sv_recorder_drain(&recorder, &error) && sv_page_file_finish(&file);
	setrlimit(RLIMIT_FSIZE, &usual);
	REQUIRE(ok);
	sv_stream_end_oldest(&stream);
	for (size_t cpu = 0; cpu < DAT_CPUS; cpu++)
		close(buffers[cpu]);
	close(file.fd);
	sv_recorder_free(&recorder);
	sv_stream_free(&stream);
	sv_page_file_free(&file);
	sv_description_free(&description);
	return file.failure;
}
