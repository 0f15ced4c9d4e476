# Completion of schedview for bash. It needs bash-completion.
# shellcheck shell=bash disable=SC2034,SC2207

_schedview() {
	local cur prev words cword split options values='' files=''

	_init_completion -s || return
	# BEGIN options (tests/docs/option_pages.c writes this part)
	options='
		--summary
		--energy
		--response-times
		--deadline-misses
		--explain
		--table
		--order
		--query
		--plot
		--print
		--width
		--export
		--format
		--output
		--force
		--fail-on-miss
		--diff
		--record
		--duration
		--record-event
		--buffer
		--avoid-cpu
		--follow
		--keep
		--directory
		--recursive
		--batch
		--jobs
		--from
		--to
		--task
		--cpu
		--event
		--min-duration
		--deadline
		--period
		--implicit-deadlines
		--scenario
		--platform
		--chain
		--chain-skip-any
		--pair
		--trace-events
		--no-header
		--input-format
		--time-unit
		--absolute
		--command
		--theme
		--ascii
		--color
		--no-mouse
		--list-keys
		--help
		--version'
	case $prev in
	--table) files=none values='jobs misses tasks slices frequency cores config events spans counters flows chains inversions findings interrupts processors power' ;;
	--order) files=none values='time file' ;;
	--query) files=none ;;
	--plot) files=none values='line points bars histogram cdf' ;;
	--width) files=none ;;
	--export) files=none values='chrome schedsim svg sqlite' ;;
	--format) files=none values='text csv json svg st-job-stats simpletrace' ;;
	--output | -o) files=files ;;
	--duration) files=none ;;
	--record-event) files=none ;;
	--buffer) files=none ;;
	--avoid-cpu) files=none ;;
	--keep) files=none ;;
	--directory | -d) files=folders ;;
	--jobs | -j) files=none ;;
	--from) files=none ;;
	--to) files=none ;;
	--task) files=none ;;
	--cpu) files=none ;;
	--event) files=none ;;
	--min-duration) files=none ;;
	--deadline) files=none ;;
	--period) files=none ;;
	--scenario) files=files ;;
	--platform) files=files ;;
	--chain) files=none ;;
	--pair) files=none ;;
	--trace-events) files=files ;;
	--input-format) files=none values='schedsim litmus chrome qemu linux perfetto ctf btf' ;;
	--time-unit) files=none values='s ms us ns' ;;
	--command | -c) files=none values='next-miss previous-miss follow follow-back next-inversion previous-inversion first-difference other-run finding wakeup period deadline implicit-deadlines left right up down pan-left pan-right page-up page-down first last start end next previous open mark jump back goto lane zoom-in zoom-out fit whole range window search search-next search-previous filter fold pin move-up move-down move hide unhide sort reverse timeline tasks misses metrics events query plot next-view previous-view command pane copy reload live repaint help cancel quit theme export' ;;
	--theme) files=files values='default dark light colour-blind monochrome' ;;
	--color) files=none values='auto always never' ;;
	esac
	# END options
	if [[ $values ]]; then
		COMPREPLY=($(compgen -W "$values" -- "$cur"))
	fi
	case $files in
	files) _filedir ;;
	folders) _filedir -d ;;
	none) ;;
	*)
		if $split; then
			return
		elif [[ $cur == -* ]]; then
			COMPREPLY=($(compgen -W "$options" -- "$cur"))
		else
			_filedir
		fi
		;;
	esac
}

complete -F _schedview schedview
