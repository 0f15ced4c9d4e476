#include "record/recorder.h"

#include "base/portable.h"
#include "record/system_file.h"

#include <stdlib.h>
#include <unistd.h>

bool sv_recorder_start(struct sv_recorder *recorder, const char *root, const int *buffers,
		       size_t cpus, struct sv_error *error)
{
	const struct sv_tracing_data *kernel = &recorder->description->kernel;
	bool ok = SV_EXTEND(recorder->cpus, cpus);

	for (size_t i = 0; ok && i < cpus; i++) {
		recorder->cpus.items[i].fd = buffers[i];
		recorder->cpus.items[i].bytes = calloc(1, kernel->layout.page_size);
		ok = recorder->cpus.items[i].bytes != NULL;
	}
	for (size_t i = 0; ok && i < kernel->tracepoints.list.count; i++)
		ok = SV_APPEND(recorder->tells_facts,
			       sv_fact_finder_wants(kernel->tracepoints.list.items[i].format.name));
	sv_fact_finder_start(&recorder->finder, root, cpus);
	return ok || sv_fail_memory(error);
}

static uint32_t id_of(const struct sv_recorder *recorder, const struct sv_cpu_buffer *cpu)
{
	return (uint32_t)(cpu - recorder->cpus.items);
}

/* Moves to the first record of the next page that has one. A processor that was never online has
 * no buffer. */
static bool read_page(struct sv_recorder *recorder, struct sv_cpu_buffer *cpu)
{
	const struct sv_ring_layout *layout = &recorder->description->kernel.layout;
	ssize_t count;

	while ((count = SV_RETRY(read(cpu->fd, cpu->bytes, layout->page_size))) > 0) {
		const int64_t lost =
			sv_ring_page_open(&cpu->page, layout, cpu->bytes, (size_t)count)
				? cpu->page.lost_events
				: SV_UNKNOWN;

		cpu->lost_events =
			lost < 0 || cpu->lost_events < 0 ? SV_UNKNOWN : cpu->lost_events + lost;
		if (sv_ring_page_next(&cpu->page) == SV_RING_RECORD) {
			cpu->first_ns = (int64_t)cpu->page.timestamp;
			return true;
		}
	}
	if (count < 0 && errno != EAGAIN && errno != ENODEV)
		recorder->failure = errno;
	return false;
}

static void give_facts(struct sv_recorder *recorder, int64_t time_ns)
{
	struct sv_fact_finder *finder = &recorder->finder;

	if (finder->facts.failed)
		recorder->failure = ENOMEM;
	if (recorder->file)
		sv_page_file_add_facts(recorder->file, time_ns, finder);
	for (const char *line = sv_text_string(&finder->facts); *line; line = sv_next_line(line))
		sv_stream_put(recorder->stream,
			      (struct sv_frame){ (uint32_t)strcspn(line, "\n"), SV_FRAME_FACT, 0,
						 time_ns },
			      line);
	sv_text_clear(&finder->facts);
	finder->names.count = 0;
}

static void take_record(struct sv_recorder *recorder, struct sv_cpu_buffer *cpu, int64_t time_ns)
{
	const struct sv_tracepoints *tracepoints = &recorder->description->kernel.tracepoints;
	const struct sv_tracefs_record *record = &cpu->page.record;
	const struct sv_tracepoint *point = sv_tracepoint_of(tracepoints, record);
	const struct sv_fact_finder *finder = &recorder->finder;
	struct sv_linux_event event;

	event.time_ns = time_ns;
	if (point && recorder->tells_facts.items[point - tracepoints->list.items] &&
	    sv_tracepoints_decode(tracepoints, record, &event))
		sv_fact_finder_take(&recorder->finder, &event);
	if (finder->facts.bytes.count || finder->names.count || finder->facts.failed)
		give_facts(recorder, time_ns);
	if (recorder->stream->fds.count) {
		const uint16_t id = (uint16_t)id_of(recorder, cpu);

		if (cpu->lost_events)
			sv_stream_put(recorder->stream,
				      (struct sv_frame){ 0, SV_FRAME_LOSS, id,
							 sv_max(cpu->lost_events, 0) },
				      "");
		sv_stream_put(recorder->stream,
			      (struct sv_frame){ record->size, SV_FRAME_RECORD, id, time_ns },
			      record->bytes);
	}
	cpu->lost_events = 0;
}

static bool move_on(struct sv_recorder *recorder, struct sv_cpu_buffer *cpu, int64_t time_ns)
{
	if (sv_ring_page_next(&cpu->page) == SV_RING_RECORD)
		return true;
	if (recorder->file && sv_page_file_add(recorder->file, cpu->bytes, id_of(recorder, cpu),
					       (struct sv_range){ cpu->first_ns, time_ns + 1 }))
		sv_fact_finder_restate(&recorder->finder);
	return read_page(recorder, cpu);
}

static struct sv_merge_head head_of(const struct sv_recorder *recorder, struct sv_cpu_buffer *cpu)
{
	return (struct sv_merge_head){ (int64_t)cpu->page.timestamp, id_of(recorder, cpu), cpu };
}

static void take_until(struct sv_recorder *recorder, int64_t until_ns)
{
	const struct sv_merge_head *first;

	for (size_t i = 0; i < recorder->cpus.count; i++) {
		struct sv_cpu_buffer *cpu = &recorder->cpus.items[i];

		if (cpu->has_record)
			continue;
		cpu->has_record = read_page(recorder, cpu);
		if (cpu->has_record && !sv_merge_add(&recorder->merge, head_of(recorder, cpu)))
			recorder->failure = ENOMEM;
	}
	while ((first = sv_merge_first(&recorder->merge)) && first->time_ns <= until_ns) {
		struct sv_cpu_buffer *cpu = first->cursor;

		take_record(recorder, cpu, first->time_ns);
		cpu->has_record = move_on(recorder, cpu, first->time_ns);
		if (cpu->has_record)
			sv_merge_advance(&recorder->merge, head_of(recorder, cpu));
		else
			sv_merge_remove(&recorder->merge);
	}
}

static bool conclude(struct sv_recorder *recorder, struct sv_error *error)
{
	sv_stream_flush(recorder->stream);
	return !recorder->failure ||
	       sv_fail_system(error, "cannot read the kernel's buffers", recorder->failure);
}

bool sv_recorder_poll(struct sv_recorder *recorder, int64_t now_ns, struct sv_error *error)
{
	sv_cgroups_poll(&recorder->finder.cgroups);
	take_until(recorder, recorder->polled_ns);
	sv_cgroups_state(&recorder->finder.cgroups, &recorder->finder.facts);
	recorder->polled_ns = now_ns;
	return conclude(recorder, error);
}

bool sv_recorder_drain(struct sv_recorder *recorder, struct sv_error *error)
{
	sv_recorder_poll(recorder, INT64_MAX, error);
	take_until(recorder, INT64_MAX);
	return conclude(recorder, error);
}

void sv_recorder_free(struct sv_recorder *recorder)
{
	for (size_t i = 0; i < recorder->cpus.count; i++)
		free(recorder->cpus.items[i].bytes);
	free(recorder->cpus.items);
	free(recorder->tells_facts.items);
	sv_merge_free(&recorder->merge);
	sv_fact_finder_free(&recorder->finder);
}
