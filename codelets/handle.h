#ifndef STARSOLVE_HANDLE_H
#define STARSOLVE_HANDLE_H

#include <starpu.h>

/* As starpu_data_register, which grows its table of custom interfaces with no lock, but safe from any thread. */
starpu_data_handle_t handle_register(int home_node, void *interface, struct starpu_data_interface_ops *operations);

#endif
