#!/bin/sh
# toon-frame.sh [OUT_DIR] [pipe|chain]: a toon game's frame, pass by pass in the captured order, on
# the stage of fx-scene. It writes OUT_DIR/toon.####.png, and the files that the passes read to
# OUT_DIR/assets. SIZE (WxH) and FRAMES (a range, as for -f) override the defaults.
set -eu
# shellcheck source=examples/stages.sh
. "$(dirname "$0")/stages.sh"
out=${1:-toon-frame} how=${2:-pipe} size=${SIZE:-960x540} frames=${FRAMES:-5-20}
if ! valid "$how" "$size"; then
	echo "usage: [SIZE=WxH] [FRAMES=RANGE] toon-frame.sh [OUT_DIR] [pipe|chain]" >&2
	exit 2
fi

enter "$out"
fx-scene -q -f 1 --texture atlas -o assets/atlas.png
fx-scene -q -f "$frames" --set stage --texture sun --size 256x256 -o 'assets/sun.####.exr'

# A burst of light behind the figure, and shade at either side.
{
	echo '# x y z width height angle R G B strength a b range'
	LC_ALL=C awk 'BEGIN {
		for (i = 0; i < 22; i++) {
			angle = 8 + i * 360 / 22; r = angle * 3.14159 / 180
			half = i % 2 ? 0.5 : 0.68
			printf "%.3f %.3f 4.7 %s %.2f %.0f %s 1.8 1.5 5\n",
			    0.5 + half * cos(r) * 9 / 16, 0.48 - half * sin(r),
			    i % 2 ? 0.06 : 0.16, 2 * half, angle + 90,
			    i % 2 ? "0.05 0.6 0.9 9" : "0.9 0.14 0.42 7"
		}
	}'
	echo '0.50 0.48 4.7 1.10 1.30 180 1.0 0.55 0.25 60 1.2 3 5'
	echo '0.15 0.50 0 1.20 0.56  90 -0.085 -0.035 -0.13 1 2 0 1'
	echo '0.85 0.50 0 1.20 0.56 -90 -0.085 -0.035 -0.13 1 2 0 1'
} >assets/spots.txt

figure=2-7 light=-0.72,0.64,0.2
line=$(((${size#*x} + 269) / 270))

# One stage to a line. The materials draw into a packed target, which the post chain restores.
# The first two stages stand in for the game's geometry, and the last two are not in the capture.
stages="scene --set stage --size $size
shadow --map assets/sun.####.exr --softness 4
backdrop --floor 1 --top-color 0.05,0.07,0.38 --bottom-color 0.28,0.11,0.52 --pattern-color 0.7,0.7,1.8 --opacity 0.1 --shadow-color 0.25,0.25,0.4
toon --only $figure --light $light
face --atlas assets/atlas.png --expression 6 --light $light
restore --inverse
restore
fog --start 5 --density 0.005 --max-opacity 0.03
tone --exposure -0.2 --range 0.45 --gamma 1.35
outline --only $figure --width $line --crease 45 --low 0.012 --high 0.025 --color 0.03,0.008,0.03
spots --quads assets/spots.txt
bloom --threshold 1.5 --intensity 1.6
srgb
smaa
temporal"

run_stages "$how" "$stages" 'toon.####.png' -f "$frames"
