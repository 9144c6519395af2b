/* A parcel is a StarPU handle on some families. Unlike StarPU's vector, it moves its count, and only what is filled. */
#ifndef STARSOLVE_PARCEL_H
#define STARSOLVE_PARCEL_H

#include <starpu.h>

#include "kernels/frontier.h"

/* StarPU allocates it wherever it is first written or read. */
starpu_data_handle_t parcel_register(uint32_t capacity, uint32_t stride);

/* On the caller's families in main memory, which must outlive the handle. */
starpu_data_handle_t parcel_wrap(const Families *families, uint32_t stride);

/* Of the families as StarPU-MPI sends them, without the unused end of each. */
size_t parcel_packed_bytes(const Families *families, uint32_t stride);

/* Of a task's buffer. */
Families *parcel_families(void *buffer);

#endif
