/* The rules that cut a thread's acts into jobs. docs/formats/linux.md gives them. */
#ifndef SV_LINUX_JOBS_H
#define SV_LINUX_JOBS_H

#include "formats/linux/ledger.h"
#include "formats/linux/periods.h"

enum sv_linux_rule {
	SV_LINUX_NO_RULE,
	SV_LINUX_EVERY_WAKEUP,
	SV_LINUX_INTERRUPT_WAKEUPS,
	SV_LINUX_PERIODIC,
	SV_LINUX_YIELD_LOOP,
	SV_LINUX_CALLS,
};

struct sv_linux_cutter {
	enum sv_linux_rule rule;
	struct sv_linux_grid grid; /* with a period of 0 for the rules that have none */
	int64_t deadline_ns;       /* relative, or SV_UNKNOWN */
	int64_t index;             /* on the grid, of the latest job */
	bool on_grid;              /* there has been such a job */
	bool early;                /* it was opened at a call, before the wake-up that follows */
	struct sv_linux_ledger ledger;
};

/* The acts that are known. The first is the next to be cut. */
struct sv_linux_acts {
	const struct sv_linux_act *next, *end;
	bool last; /* none will follow */
};

/* Cuts the next act; or returns false, if that depends on later ones. */
bool sv_linux_cut(struct sv_linux_cutter *cutter, struct sv_linux_acts acts);
/* Whether it is a wake-up that starts a job. */
bool sv_linux_starts_job(const struct sv_linux_cutter *cutter, const struct sv_linux_act *act);
/* The open job has finished if its thread is asleep, and is otherwise left out. */
void sv_linux_stop_cutting(struct sv_linux_cutter *cutter);
/* At the end of the trace. */
void sv_linux_end_cutting(struct sv_linux_cutter *cutter, int64_t end_ns);

/* The rule that suits a thread with these acts, on that grid. */
enum sv_linux_rule sv_linux_choose_rule(struct sv_linux_grid grid, struct sv_linux_acts acts);
const char *sv_linux_rule_words(enum sv_linux_rule rule);

#endif
