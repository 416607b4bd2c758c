#!/bin/sh
# slurm.sbatch STAGES INPUT OUTPUT RANGE: a shot as a Slurm job array, one shard for each task.
#
#   sbatch --array=1-20 -c 8 slurm.sbatch 'fog | tone | srgb | temporal' 'shot.####.exr' 'out/shot.####.png' 1-10000
#
# A task that is requeued goes on where it stopped. To finish what is missing, submit a whole
# array again, of any size. HANDLES is 8 unless set.
#SBATCH --job-name=fxpipe
#SBATCH --output=fxpipe-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
set -eu
usage='usage: sbatch --array=1-N slurm.sbatch STAGES INPUT OUTPUT RANGE'
shard=$((${SLURM_ARRAY_TASK_ID:?$usage} - SLURM_ARRAY_TASK_MIN + 1))/$SLURM_ARRAY_TASK_COUNT

exec fx-chain -j "${SLURM_CPUS_PER_TASK:-1}" -f "${4:?$usage}" --shard "$shard" --handles "${HANDLES:-8}" \
	--resume -k --progress -o "$3" -- "$1" "$2"
