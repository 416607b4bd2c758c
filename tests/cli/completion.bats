#!/usr/bin/env bats
# Completion, tried by typing into interactive shells.

load ../support/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	need zsh
	mkdir functions
	fxpipe --completion bash >functions/fxpipe
	fxpipe --completion zsh >functions/_fxpipe
	touch 'my shot.exr' keys.txt
}

# typed SHELL LINE...: each line as it stands after a Tab at its end. zsh's zpty is the terminal.
typed() {
	local start ready shell=$1
	shift
	# Ctrl-T saves the line and clears it.
	# shellcheck disable=SC2016
	case $shell in
	bash)
		start='bash --norc -i'
		ready='. functions/fxpipe; save() { echo "$READLINE_LINE" >>lines; READLINE_LINE=; }; bind -x "\"\C-t\": save"'
		;;
	zsh)
		start='zsh -f -i'
		ready='fpath+=($PWD/functions); autoload compinit; compinit -uD; bindkey -e; unsetopt auto_list
			save() { print -r -- $BUFFER >>lines; BUFFER= }; zle -N save; bindkey "^T" save'
		;;
	esac
	echo "$ready" >ready
	rm -f lines
	# shellcheck disable=SC2016
	HOME=$PWD INPUTRC=/dev/null TERM=vt100 timeout 60 zsh -fc '
		zmodload zsh/zpty
		zpty shell $1
		zpty -w shell ". ./ready; PS1=go\$((6 * 7))"
		zpty -r shell seen "*go42*"
		for line in "${@:2}"; do zpty -wn shell "$line"$'\''\t\C-t'\''; done
		zpty -w shell exit
		zpty -r shell >screen || true' zsh "$start" "$@"
	sed 's/ *$//' lines
}

# completes 'TYPED -> COMPLETED'...: in both shells.
completes() {
	for shell in bash zsh; do
		echo "$shell"
		typed $shell "${@% -> *}" | diff <(printf '%s\n' "${@#* -> }") -
	done
}

@test "commands, and the options of each, under both of its names" {
	completes 'fxpipe outl -> fxpipe outline' 'fx-fog --keep-s -> fx-fog --keep-sky' \
		'fxpipe fog --keep-s -> fxpipe fog --keep-sky' 'fx-tone --keep- -> fx-tone --keep-going' \
		'fx-scene | fx-srgb --dit -> fx-scene | fx-srgb --dither' "$BUILD/bin/fx-fog --hal -> $BUILD/bin/fx-fog --half" \
		'fx-info --dit -> fx-info --dit'
}

@test "choices and intermediates, after a blank or an equals sign" {
	completes 'fx-temporal --method off -> fx-temporal --method offline' 'fx-temporal --method=ca -> fx-temporal --method=captured' \
		'fx-fog --show tr -> fx-fog --show transmittance' 'fx-fog --compression pi -> fx-fog --compression piz' \
		'fx-fog --handles a -> fx-fog --handles all'
}

@test "files for inputs and for options that take one, and none for a number" {
	completes 'fx-fog my -> fx-fog my\ shot.exr' 'fx-fog --keep-sky my -> fx-fog --keep-sky my\ shot.exr' \
		'fx-fog -o my -> fx-fog -o my\ shot.exr' 'fx-fog --camera=ke -> fx-fog --camera=keys.txt' \
		'fx-fog --resume=ke -> fx-fog --resume=keys.txt' 'fx-fog -b depth=my -> fx-fog -b depth=my\ shot.exr' \
		'fx-fog --density ke -> fx-fog --density ke'
}

@test "both scripts have every option that a command's help lists" {
	for name in $(fxpipe --help | sed -n 's/^  fx-\([a-z]*\) .*/\1/p'); do
		fx-"$name" --help | sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p' | sort >listed
		# shellcheck disable=SC2016
		bash -c '. functions/fxpipe; COMP_WORDS=("$0" --) COMP_CWORD=1; _fxpipe; printf "%s\n" "${COMPREPLY[@]}"' "fx-$name" |
			sort | diff listed -
		# shellcheck disable=SC2016
		service=fx-$name zsh -fc '_arguments() { print -rl -- "$@" }; . functions/_fxpipe' |
			sed -nE 's/^\*?(--[a-z0-9-]+).*/\1/p' | sort | diff listed -
	done
}

@test "make install puts them where the shells look" {
	[ -z "${FX_SANITIZED:-}" ] || skip "it would rebuild without the sanitizer"
	make -s -C "$ROOT" -o all install BUILD="${FX_BUILD:-build}" PREFIX="$PWD/usr"
	cmp functions/fxpipe usr/share/bash-completion/completions/fx-fog
	cmp functions/_fxpipe usr/share/zsh/site-functions/_fxpipe
	refused 2 'not bash or zsh' fxpipe --completion fish
}
