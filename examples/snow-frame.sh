#!/bin/sh
# snow-frame.sh [OUT_DIR] [pipe|chain] [INPUT OPTIONS...]: a snow city's frame, pass by pass in the
# captured order. It writes OUT_DIR/snow.####.png.
#
# With no input it takes the street of fx-scene, and puts the sun's maps in OUT_DIR/assets; SIZE
# (WxH) and FRAMES (a range, as for -f) override the defaults. Any other input needs depth, albedo
# and a camera, in metres. TREES may name the classes that sway, MOVERS those that travel and so
# shelter no ground, and LAMPS the places of its lamps:
#
#     TREES=6 MOVERS=8 LAMPS='-3.6,8,3.3 3.7,13,3.3' \
#         snow-frame.sh out chain shot.####.exr --camera camera.txt --jitter jitter.txt
set -eu
# shellcheck source=examples/stages.sh
. "$(dirname "$0")/stages.sh"
out=${1:-snow-frame} how=${2:-pipe} size=${SIZE:-960x540} frames=${FRAMES:-1-16}
trees=${TREES:-} movers=${MOVERS:-} posts=${LAMPS:-}
if ! valid "$how" "$size" || ! expr "x$trees$movers$posts" : 'x[0-9,. -]*$' >/dev/null; then
	echo "usage: [SIZE=WxH] [FRAMES=RANGE] snow-frame.sh [OUT_DIR] [pipe|chain] [INPUT OPTIONS...]" >&2
	exit 2
fi
shift $(($# < 2 ? $# : 2))

# lamps R,G,B 'X,Y,Z...': the options for lights of one colour.
lamps() {
	for place in $2; do
		printf ' --point %s,%s' "$place" "$1"
	done
}

# What is known of the street and of no other input: its classes, its lamps and the sun's view.
# Snow becomes class 30. Walls, clouds and snow (10, 24 and 30) must keep none of the day's light.
wind='--strength 0' bare='' shiny='' materials='' map='' shops=''
if [ $# -eq 0 ]; then
	trees=${trees:-17-18} movers=${movers:-21}
	bare='--skip 12-13,15 --class 30'
	shiny='--only 1,12,21-22,30'
	materials='--material 12,14,21:roughness=0.3 --material 10,24,30:emission=0'
	map='--map assets/sun.####.exr'
	posts=${posts:-'-5.6,3.5,-10.2 6.9,3.5,-12.6 0.6,4,-15.5 -2.2,3.5,-24.6 4.4,3.5,-29 -2.1,3.5,-40 4.4,3.5,-48'}
	shops='8.3,1.9,-11 8.3,1.9,-17.6 -5.7,1.9,-25.8 1.6,12.4,-59.5' # and the clock
fi
[ -z "$trees" ] || wind="--only $trees --strength 0.1"
points=$(lamps 3,1.5,0.3 "$posts")$(lamps 1.6,0.8,0.2 "$shops")
halos=$(lamps 4,1.9,0.4 "$posts")

# One stage to a line. It is night, and the sun is the moon. fx-reflect comes before fx-light and
# so still sees the day, which is why its gains are low.
stages="wind $wind
height ${movers:+--skip $movers}
snow $bare --slope 75 --frost 0.03 --bump 0.6 --sparkle 8
shadow $map
ao --radius 2 --intensity 0
reflect $shiny --specular 0.06 --bounce 0.015 --roughness 0.2 --clamp 30 --sky-color 0.1,0.4,1
light --sun-color 0.08,0.19,0.33 --sky-color 0.012,0.072,0.18 --ground-color 0.01,0.03,0.06 --background 0.02,0.075,0.16 --emission 0.7 --point-radius 1.2 $materials $points
volume $map --density 0.012 --noise 0.5 --wind 0.05,0,0 --color 0.01,0.06,0.13 --sun-color 0.15,0.4,0.7 --anisotropy 0.6 $halos
motion
blur --shutter 0.25
bloom --intensity 0.55
grade --contrast 1.5 --pivot 0.09 --saturation 0.95
srgb
smaa
temporal"

if [ $# -eq 0 ]; then
	enter "$out"
	side=$((${size%x*} < 1366 ? 3 * ${size%x*} / 2 : 2048))
	fx-scene -q -f "$frames" --texture sun --size "${side}x$side" -o 'assets/sun.####.exr'
	fx-scene -f "$frames" --size "$size" | run_stages "$how" "$stages" 'snow.####.png'
else
	fx-pack "$@" | { enter "$out" && run_stages "$how" "$stages" 'snow.####.png'; }
fi
