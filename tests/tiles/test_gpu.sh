#!/usr/bin/env bash
# The tiled solvers on a GPU, against plain loops; then with matrices several times its memory.
set -euo pipefail

if ! STARPU_NCPU=0 "$STARSOLVE" paths --random 2 --quiet >/dev/null; then
  echo "skipped: no GPU is usable"
  exit 77
fi

"$(dirname "$STARSOLVE")"/tests/tiles/solvers gpu

answer() { "$STARSOLVE" "$@" --random 6000 --json --quiet | grep -oE '"(distance_sum|log_determinant|rows)": [0-9]+'; }
for command in paths cholesky lu multiply; do
  expected=$(answer "$command" --on cpu)
  [[ $(STARPU_LIMIT_CUDA_MEM=100 answer "$command" --on gpu) == "$expected" ]] || exit 1
done
