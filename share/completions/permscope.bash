# shellcheck shell=bash
# bash completion for permscope. Options, patterns, sessions and lessons come from the program.

_permscope_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@")
}

# Unlike compgen -W, this never expands a word: a session may be named anything.
_permscope_offer_lines() {
    local line
    while IFS= read -r line; do
        [[ $line == "$1"* ]] && COMPREPLY+=("${2:-}$(printf %q "$line")")
    done
}

_permscope() {
    local program=$1 word=$2 previous=$3 subcommand=${COMP_WORDS[1]}
    COMPREPLY=()
    case $previous in
    --order)
        _permscope_offer -W 'top-down bottom-up' -- "$word"
        return
        ;;
    --patterns)
        _permscope_offer_lines "${word##*,}" "${word%"${word##*,}"}" < <(
            printf '%s\n' default sink hoist canonicalize contract all none
            "$program" patterns | cut -d' ' -f1
        )
        return
        ;;
    -o | --output | -s | --script | --rules | --db | --input | -e | --execute | --fold-limit | --session | --to)
        return
        ;;
    esac
    if [[ $word == -* ]]; then
        _permscope_offer_lines "$word" < <("$program" help "$subcommand" | sed -nE '/^Options/,$s/^.{6}(--[a-z-]+).*/\1/p')
    elif ((COMP_CWORD == 1)); then
        _permscope_offer -W 'debug opt batch replay resume sessions patterns ops rules compare trace learn grade' -- "$word"
        _permscope_offer -f -- "$word"
        compopt -o filenames 2>/dev/null
    elif [[ $subcommand == sessions && $COMP_CWORD == 2 ]]; then
        _permscope_offer -W 'list show export rename rm' -- "$word"
    elif [[ $subcommand == sessions || $subcommand == resume ]]; then
        _permscope_offer_lines "$word" < <("$program" sessions 2>/dev/null | awk -F '  +' 'NR > 1 { sub(/^ +/, ""); print $1; if ($2 != "-") print $2 }')
    elif [[ $subcommand == rules && $COMP_CWORD == 2 ]]; then
        _permscope_offer -W 'check conflicts' -- "$word"
    elif [[ $subcommand == patterns || $subcommand == ops ]]; then
        _permscope_offer_lines "$word" < <("$program" "$subcommand" | cut -d' ' -f1)
    elif [[ $subcommand == learn ]]; then
        _permscope_offer_lines "$word" < <("$program" learn | grep -oE '[0-9]{2}-[a-z-]+')
    fi
    return 0
}

complete -o default -F _permscope permscope
