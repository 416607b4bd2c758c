#!/bin/sh
# renderdoc.sh CAPTURE OUT_DIR: the core chain on a game's loose buffers, as RenderDoc saves them.
#
# CAPTURE holds camera.txt, jitter.txt and exr/NAME.####.exr for these targets:
#   packed  sqrt(colour / 16); its alpha is no coverage
#   depth   a reversed depth buffer from 0.1 to 1000
#   normal  world-space normals, 0..1
#   motion  square-root motion, with a flag in blue
#   class   a byte: the material, and the temporal class in its top two bits
set -eu
in=$1/exr
fx-restore "$in/packed.####.exr" -e alpha=ignore \
	-b "depth=$in/depth.####.exr" -e depth=reversed:0.1:1000 \
	-b "normal=$in/normal.####.exr" -e normal=unorm \
	-b "motion=$in/motion.####.exr" -e motion=sqrt \
	-b "class=$in/class.####.exr" -e class=packed \
	--camera "$1/camera.txt" --jitter "$1/jitter.txt" |
	fx-fog | fx-tone | fx-outline | fx-bloom | fx-srgb | fx-smaa | fx-temporal -o "$2/out.####.png"
