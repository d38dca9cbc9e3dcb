#compdef permscope

_permscope_patterns() {
    compadd "$@" - ${${(f)"$(permscope patterns)"}%% *} default sink hoist canonicalize contract all none
}

_permscope_sessions() {
    compadd "$@" - ${(f)"$(permscope sessions 2>/dev/null | awk -F '  +' 'NR > 1 { sub(/^ +/, ""); print $1; if ($2 != "-") print $2 }')"}
}

_permscope_operand() {
    case $line[1] in
    sessions) (( $#line == 2 )) && compadd list show export rename rm || _permscope_sessions ;;
    resume) _permscope_sessions ;;
    replay) _alternative 'files:script:_files' 'sessions:session:_permscope_sessions' ;;
    patterns) _permscope_patterns ;;
    rules) _alternative "actions:action:(check conflicts)" "files:rule file:_files" ;;
    ops) compadd - ${${(f)"$(permscope ops)"}%% *} ;;
    learn) compadd - ${(f)"$(permscope learn | grep -oE '[0-9]{2}-[a-z-]+')"} || _files ;;
    *) _files ;;
    esac
}

_arguments -s \
    '*--rules=[load your own ops and rules]:file:_files' \
    '--patterns=[names, sets and globs]:patterns:_sequence _permscope_patterns' \
    '--order=[the order of the driver]:order:(top-down bottom-up)' \
    '--fold-limit=[the most elements that a fold makes]:elements:' \
    '--split-input-file[read // ----- as a separator of inputs]' \
    '--check[check the values of every step]' \
    '(-o --output)'{-o,--output=}'[write the result to a file]:file:_files' \
    '*'{-e,--execute=}'[run a command]:command:' \
    '*'{-s,--script=}'[run the commands in a file]:script:_files' \
    '--session=[keep the session under a name]:name:_permscope_sessions' \
    '--db=[the session database]:database:_files' \
    '--allow-exec[let scripts start programs]' \
    '--allow-write[let scripts write any file]' \
    '--json[print the result as JSON]' \
    '--input=[replay on another module]:module:_files' \
    '--watch[replay on the screen]' \
    '--to=[export only the path to a step]:step:' \
    '--cycles[of the conflicts, report only cycles]' \
    '--markdown[write Markdown]' \
    '--hand-in=[write your attempts at a course]:file:_files' \
    '--learner=[put this name on the hand-in]:name:' \
    '--csv[write the table as CSV]' \
    '(- *)'{-h,--help}'[show help]' \
    '(- *)--version[show the release]' \
    '1: :{_alternative "subcommands:subcommand:(debug opt batch replay resume sessions patterns ops rules compare trace learn grade)" "files:module:_files"}' \
    '*: :_permscope_operand'
