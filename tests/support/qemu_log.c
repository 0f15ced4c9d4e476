#include "tests/support/qemu_log.h"

#include <string.h>

const char qemu_declarations[] =
	"qcow2_writev_start_req(void *co, int64_t offset, int64_t bytes)\n"
	"qcow2_writev_done_req(void *co, int ret)\n"
	"qcow2_writev_start_part(void *co)\n"
	"qcow2_writev_done_part(void *co, int cur_bytes)\n"
	"thread_pool_submit_aio(void *pool, void *req, void *opaque)\n"
	"thread_pool_complete_aio(void *pool, void *req, void *opaque, int ret)\n"
	"qemu_mutex_lock(void *mutex, const char *file, int line)\n"
	"qemu_mutex_locked(void *mutex, const char *file, int line)\n"
	"qemu_mutex_unlock(void *mutex, const char *file, int line)\n"
	"kvm_vcpu_ioctl(int cpu_index, int type, void *arg)\n"
	"kvm_run_exit(int cpu_index, uint32_t reason)\n"
	"qmp_enter_query(const char *json)\n"
	"qmp_exit_query(const char *result, bool succeeded)\n"
	"file_open(const char *path)\n"
	"file_close(const char *path)\n"
	"tick(void)\n";

void qemu_u64(struct qemu_log *log, uint64_t value)
{
	const uint64_t stored = log->swapped ? __builtin_bswap64(value) : value;

	sv_text_add_bytes(&log->text, (const char *)&stored, sizeof(stored));
}

static void add_u32(struct qemu_log *log, size_t value)
{
	const uint32_t stored = log->swapped ? __builtin_bswap32((uint32_t)value) : (uint32_t)value;

	sv_text_add_bytes(&log->text, (const char *)&stored, sizeof(stored));
}

static void add_string(struct qemu_log *log, const char *bytes, size_t length)
{
	add_u32(log, length);
	sv_text_add_bytes(&log->text, bytes, length);
}

void qemu_header(struct qemu_log *log, uint64_t version)
{
	qemu_u64(log, UINT64_MAX);
	qemu_u64(log, UINT64_C(0xf2b177cb0aa429b4));
	qemu_u64(log, version);
}

static void add_mapping(struct qemu_log *log, uint64_t id, const char *name, size_t length)
{
	qemu_u64(log, 0);
	qemu_u64(log, id);
	add_string(log, name, length);
}

void qemu_mapping(struct qemu_log *log, uint64_t id, const char *name)
{
	add_mapping(log, id, name, strlen(name));
}

void qemu_start(struct qemu_log *log)
{
	uint64_t id = 0;

	qemu_header(log, 4);
	for (const char *line = qemu_declarations; *line; line = strchr(line, '\n') + 1)
		add_mapping(log, id++, line, strcspn(line, "("));
}

void qemu_event(struct qemu_log *log, uint64_t id, uint64_t time_ns, const char *kinds, ...)
{
	const size_t start = log->text.bytes.count;
	va_list arguments;

	qemu_u64(log, 1);
	qemu_u64(log, id);
	qemu_u64(log, time_ns);
	add_u32(log, 0);
	add_u32(log, log->pid);
	va_start(arguments, kinds);
	for (; *kinds; kinds++) {
		if (*kinds == 's') {
			const char *string = va_arg(arguments, const char *);

			add_string(log, string, strlen(string));
		} else {
			qemu_u64(log, *kinds == 'i' ? (uint64_t)va_arg(arguments, int)
						    : va_arg(arguments, uint64_t));
		}
	}
	va_end(arguments);
	REQUIRE(!log->text.failed);

	const uint32_t length = (uint32_t)(log->text.bytes.count - start - 8);
	const uint32_t stored = log->swapped ? __builtin_bswap32(length) : length;

	memcpy(log->text.bytes.items + start + 24, &stored, sizeof(stored));
}

void qemu_dropped(struct qemu_log *log, uint64_t time_ns, uint64_t count)
{
	qemu_event(log, UINT64_MAX - 1, time_ns, "q", count);
}

struct path qemu_save(struct qemu_log *log, const char *name)
{
	const struct path path =
		scratch_bytes(name, sv_text_string(&log->text), log->text.bytes.count);

	sv_text_free(&log->text);
	*log = (struct qemu_log){ 0 };
	return path;
}
