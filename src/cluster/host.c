#include "cluster/host.h"

typedef struct {
  const Hardware *seen;
  int ranks, rank;
  bool gpus; /* or cores */
} Host;

static const Names *names_of(const Host *host, int rank) {
  return host->gpus ? &host->seen[rank].gpus : &host->seen[rank].cores;
}

static bool seen_alike(const Host *host, uint64_t one, uint64_t other) {
  for (int rank = 0; rank < host->ranks; rank++)
    if (names_include(names_of(host, rank), one) != names_include(names_of(host, rank), other)) return false;
  return true;
}

static bool is_mine(const Host *host, uint64_t name) {
  int sharers = 0, my_place = 0, items = 0, position = 0;
  const Names *list = NULL; /* the first sharer's, as each may list its GPUs in another order */
  for (int rank = 0; rank < host->ranks; rank++) {
    if (!names_include(names_of(host, rank), name)) continue;
    if (!sharers++) list = names_of(host, rank);
    my_place += rank < host->rank;
  }
  for (int i = 0; list && i < list->count; i++) {
    if (list->names[i] == name) position = items;
    items += seen_alike(host, name, list->names[i]);
  }
  return items && position * sharers / items == my_place;
}

static Names choose(const Host *host) {
  const Names *seen = names_of(host, host->rank);
  Names mine = {0};
  for (int i = 0; i < seen->count; i++)
    if (is_mine(host, seen->names[i])) mine.names[mine.count++] = seen->names[i];
  return mine;
}

Hardware host_share(const Hardware *seen, int ranks, int rank) {
  return (Hardware){choose(&(Host){seen, ranks, rank, false}), choose(&(Host){seen, ranks, rank, true})};
}
