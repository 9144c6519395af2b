#!/usr/bin/env bash
# The CUDA stages against brute force and the reference's tree, alone and taking turns with the CPU's.
set -euo pipefail
programs=$(dirname "$STARSOLVE")/tests/staged

if ! STARPU_NCPU=0 "$STARSOLVE" flowshop ta001 --pipeline staged --below 1 --quiet >/dev/null; then
  echo "skipped: no GPU is usable"
  exit 77
fi

export STARPU_NCPU=2
for arrangement in 1 2; do # gpu-bound, gpu
  ARRANGEMENT=$arrangement "$programs/optima" 40
  ARRANGEMENT=$arrangement "$programs/trees"
done
ARRANGEMENT=0 STARPU_SCHED=random "$programs/trees"
