#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 --truth both -o street.exr

fx-view street.exr --role albedo -o 1-before.png
fx-light street.exr --show irradiance -o 2-light.png
fx-light street.exr --show specular -o 8-gloss.png
fx-light street.exr --show glow -o 9-glow.png
fx-light street.exr -o 3-after.png
fx-light street.exr --sun-color 0 --sky-color 0.02,0.03,0.07 --ground-color 0 --background 0.05 \
	--point 0.6,4,-15.5,30,16,5 --point 6.9,3.5,-12.6,12,6,2 --point -5.6,3.5,-10.2,12,6,2 \
	--material 1:roughness=0.3 --material 24:emission=0 -o 4-night.png
fx-light street.exr --sun-color 0 --sky-color 0.5,0.65,0.9 --show irradiance -o 7-sky.png
