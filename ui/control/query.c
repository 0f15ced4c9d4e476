/* The actions that ask a question in SQL, and plot its answer. */
#include "ui/views/query.h"

#include "plot/result.h"
#include "ui/control/handlers.h"

#include <string.h>

enum {
	/* A query says that it is running after this long, and then looks for a key as often. */
	PATIENCE_MS = 10
};

struct asking {
	struct sv_viewer *viewer;
	int64_t start_ms, next_look_ms;
};

static bool stops(void *context)
{
	struct asking *asking = context;
	struct sv_host *host = asking->viewer->display.host;
	const int64_t now_ms = host->now_ms();

	if (now_ms < asking->next_look_ms || !host->wants_stop)
		return false;
	asking->next_look_ms = now_ms + PATIENCE_MS;
	sv_viewer_say(asking->viewer, SV_MESSAGE_NOTE, "Querying for %s s; any key stops.",
		      sv_count((now_ms - asking->start_ms) / 1000).text);
	return host->wants_stop(host);
}

/* It is of the run that the cursor is in. */
static bool ask(const struct sv_call *call, const char *sql, struct sv_answer *answer)
{
	const int64_t now_ms = call->viewer->display.host->now_ms();
	const struct sv_runs runs = sv_one_run(call->doc->run);
	struct asking asking = { call->viewer, now_ms, now_ms + PATIENCE_MS };

	/* Until the end of a load, a large trace has only some of its figures. */
	if (call->doc->growing && !call->doc->live.follower)
		return sv_refuse(call, "the trace is still loading");
	sv_set_text(&answer->sql, sql);
	answer->result =
		sv_query_all(&(struct sv_question){ sql, &runs, stops, &asking }, call->error);
	sv_text_clear(&call->viewer->status.message);
	/* A result that is too large for memory is no reason to end the viewer. */
	if (!answer->result && call->error->code == SV_ERROR_MEMORY)
		call->error->code = SV_ERROR_ARGUMENT;
	return answer->result;
}

/* The answer is unchanged if this fails. */
static bool plot(struct sv_answer *answer, enum sv_plot_kind kind, struct sv_error *error)
{
	struct sv_answer made = { 0 };
	const bool ok = sv_plot_result(&made.plot, kind, answer->result, &made.caveat, error);

	if (!ok) {
		sv_answer_free(&made);
		return false;
	}
	sv_plot_free(&answer->plot);
	sv_forget_chart(&answer->chart);
	sv_text_free(&answer->caveat);
	answer->plot = made.plot;
	answer->caveat = made.caveat;
	answer->kind = kind;
	return answer->plotted = true;
}

/* With no SQL, it is about the last query, which is asked again if the trace has changed. `kind` is
 * NULL for a list alone. */
static bool show_answer(const struct sv_call *call, const char *sql, const enum sv_plot_kind *kind)
{
	struct sv_view *view = &call->viewer->views[SV_VIEW_QUERY];
	struct sv_answer *last = sv_answer_in(view), answer = { 0 };

	if (!*sql && !last->result)
		return sv_refuse(call,
				 "there has been no query yet; try :query select * from jobs");
	if (*sql || last->outdated) {
		if (!ask(call, *sql ? sql : sv_string(&last->sql), &answer) ||
		    (kind && !plot(&answer, *kind, call->error))) {
			sv_answer_free(&answer);
			return false;
		}
		sv_set_answer(view, &answer);
	} else if (kind && !plot(last, *kind, call->error)) {
		return false;
	}
	sv_show_view(call->viewer, SV_VIEW_QUERY);
	return true;
}

bool sv_do_query(const struct sv_call *call)
{
	const struct sv_answer *last = sv_answer_in(&call->viewer->views[SV_VIEW_QUERY]);
	const enum sv_plot_kind kind = last->kind;

	return show_answer(call, call->argument,
			   !*call->argument && last->outdated && last->plotted ? &kind : NULL);
}

bool sv_do_plot(const struct sv_call *call)
{
	const size_t length = strcspn(call->argument, " ");
	enum sv_plot_kind kind;

	if (!length) {
		sv_answer_in(&call->viewer->views[SV_VIEW_QUERY])->plotted = false;
		return show_answer(call, "", NULL);
	}
	return sv_plot_kind_named(call->argument, length, &kind, call->error) &&
	       show_answer(call, call->argument + length + strspn(call->argument + length, " "),
			   &kind);
}
