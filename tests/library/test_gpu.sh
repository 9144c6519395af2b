#!/usr/bin/env bash
# Users' problems on a GPU alone, against brute force.
set -euo pipefail
programs=$(dirname "$STARSOLVE")/tests/library
export STARPU_NCPU=0

if ! "$STARSOLVE" queens 4 --quiet >/dev/null; then
  echo "skipped: no GPU is usable"
  exit 77
fi

"$programs/interface"
"$programs/qap"
for pipeline in fused staged; do
  "$STARSOLVE" queens 15 --pipeline "$pipeline" --json --quiet | grep '"solutions": 2279184}'
done
