#!/bin/sh
# Stands in for the shell of Make and npm. It swaps the script, which is its last
# argument, for the one that agentpack watches, and starts the real shell.
# Make calls it as `relay SHELL FLAGS SCRIPT`, and npm as `relay -c SCRIPT`.
ap_dir=@DIR@ ap_make=yes
case $1 in -*)
	ap_make=
	set -- @SHELL@ "$@"
	;;
esac
for ap_script in "$@"; do :; done
printf '0 0 %.@NOTED@s\000' "$ap_script" >>$ap_dir/log

case $ap_script in *[\|\;\&\(\>\`]* | *'
'* | *gradle* | *bazel* | *'go test'*)
	printf %s "$ap_script" >$ap_dir/$$ && command -p mkfifo $ap_dir/$$.reply && echo $$ >$ap_dir/requests &&
		ap_watched=$(command -p cat $ap_dir/$$.reply) && [ -n "$ap_watched" ] || exit 125
	ap_left=$#
	for ap_argument in "$@"; do
		shift
		ap_left=$((ap_left - 1))
		if [ $ap_left = 0 ]; then ap_argument=$ap_watched; fi
		set -- "$@" "$ap_argument"
	done
	;;
esac

[ -n "$ap_make" ] || exec "$@"
# Make may ignore a failed line, as after a "-".
"$@" || {
	ap_status=$?
	printf '@TOLERATED@ %s %s\000' $ap_status "$ap_script" >>$ap_dir/log
	exit $ap_status
}
