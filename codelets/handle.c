#include "codelets/handle.h"

#include <pthread.h>

starpu_data_handle_t handle_register(int home_node, void *interface, struct starpu_data_interface_ops *operations) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* fails only if misused */
  starpu_data_handle_t handle = NULL;
  (void)pthread_mutex_lock(&lock);
  starpu_data_register(&handle, home_node, interface, operations);
  /* Every interface begins with its id, which the first registration assigns. */
  for (unsigned node = 0; node < STARPU_MAXNODES; node++)
    *(enum starpu_data_interface_id *)starpu_data_get_interface_on_node(handle, node) = operations->interfaceid;
  (void)pthread_mutex_unlock(&lock);
  return handle;
}
