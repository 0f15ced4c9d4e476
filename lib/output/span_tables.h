/* The rows of the tables that list a run's track store. Each takes a struct sv_table_request. */
#ifndef SV_OUTPUT_SPAN_TABLES_H
#define SV_OUTPUT_SPAN_TABLES_H

#include "output/tables.h"

sv_row_source sv_span_rows, sv_counter_rows, sv_flow_rows, sv_chain_rows, sv_inversion_rows;

/* What the text form of the inversions opens with: that it is a G-EDF check, and statistics. */
bool sv_write_inversion_preface(const struct sv_run *run, FILE *out, struct sv_error *error);

#endif
