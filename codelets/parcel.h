/* A parcel is a StarPU handle on some families. Unlike StarPU's vector, it moves its count, and only what is filled. */
#ifndef STARSOLVE_PARCEL_H
#define STARSOLVE_PARCEL_H

#include <starpu.h>

#include "kernels/frontier.h"

/* StarPU allocates it wherever it is first written or read. */
starpu_data_handle_t parcel_register(uint32_t capacity, uint32_t stride);

/* Of a task's buffer. */
Families *parcel_families(void *buffer);

#endif
