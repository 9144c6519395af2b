/* The flow shop on a rank that follows another. */
#ifndef STARSOLVE_FLOWSHOP_SERVE_H
#define STARSOLVE_FLOWSHOP_SERVE_H

#include "cluster/cluster.h"

starsolve_code flowshop_serve(const Servant *servant, const Recipe *recipe, const starsolve_options *options,
                              starsolve_result *result, starsolve_error *error);

#endif
