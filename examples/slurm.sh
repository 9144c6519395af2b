#!/usr/bin/env bash
# A proof that outlasts the queue's time limit: it saves before the limit, and puts itself back in the queue.
#
#   sbatch --nodes 8 --gpus-per-node 4 examples/slurm.sh ta056.save ta056 --below 3679
#
# The first argument is the checkpoint, on a file system that every node sees. The rest go to `starsolve flowshop`.
# Each run adds its result to CHECKPOINT.json.
#
#SBATCH --job-name=starsolve
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=12:00:00
#SBATCH --signal=TERM@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -u
checkpoint=${1:?usage: sbatch slurm.sh CHECKPOINT INSTANCE [OPTIONS...]}
shift

# Slurm sends the signal to the ranks, not to this script. They save, report, and end with 128 + SIGTERM.
srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpu-bind=none --kill-on-bad-exit \
  "${STARSOLVE:-starsolve}" flowshop "$@" --checkpoint "$checkpoint" --json >>"$checkpoint.json"
status=$?

if ((status == 143 && ${SLURM_RESTART_COUNT:-0} < ${MAX_RESTARTS:-100})); then
  exec scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
