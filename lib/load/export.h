#include "export/schedsim/export.h"
