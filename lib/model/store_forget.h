/* How much of a store can be forgotten. */
#ifndef SV_MODEL_STORE_FORGET_H
#define SV_MODEL_STORE_FORGET_H

#include "model/store.h"

/* The size of what sv_store_forget() could drop. */
size_t sv_store_bytes(const struct sv_store *store);

#endif
