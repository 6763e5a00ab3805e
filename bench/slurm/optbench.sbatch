#!/bin/sh
#SBATCH --job-name=optbench
#SBATCH --array=1-4
#SBATCH --cpus-per-task=1
#SBATCH --requeue
#SBATCH --output=optbench-%A-%a.log
#
# Runs a suite as a job array: each task takes its shard from Slurm.
#
#   sbatch --array=1-8 optbench.sbatch FOLDER --suite mgh
#   optbench merge FOLDER/shard-*.txt -o mgh.txt      # once it has ended
#
# A task that is requeued, or an array submitted again, carries on where it
# stopped. Add --exclusive for quiet timings. $OPTBENCH names the program.
set -eu
folder=${1:?usage: sbatch optbench.sbatch FOLDER [ARGUMENT OF optbench run]...}
shift
mkdir -p "$folder"
exec "${OPTBENCH:-optbench}" run --resume -o "$folder/shard-$SLURM_ARRAY_TASK_ID.txt" "$@"
