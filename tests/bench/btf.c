/* A control unit's BTF trace. */
#include "tests/bench/workload.h"
#include "tests/support/ecu.h"

struct workload make_btf(int64_t bytes)
{
	struct workload workload = { scratch_path("ecu.btf"), 0, "--deadline=Task_Inject=1ms" };
	struct ecu_truth truth[ECU_TASKS];
	FILE *file = fopen(workload.path.text, "w");

	REQUIRE(file);
	ecu_simulate(file, 1, INT64_MAX, bytes, truth);
	REQUIRE(fclose(file) == 0);
	for (int i = 0; i < ECU_TASKS; i++)
		workload.jobs += truth[i].jobs * (1 + truth[i].runnables);
	return workload;
}
