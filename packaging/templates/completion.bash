# bash completion for heddle and heddle-cc.

# Given the word before the cursor, each sets the `choices` for a value, or the `options`.
_heddle_cc_words() {
    case $1 in
    @bash heddle-cc@
    esac
}

_heddle_check_words() {
    case $1 in
    @bash heddle check@
    esac
}

_heddle_prof_words() {
    case $1 in
    @bash heddle prof@
    esac
}

_heddle_main_words() {
    case $1 in
    @bash heddle@
    esac
}

# With no reply, bash offers the names of files.
_heddle_offer() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices='' options=''
    # bash makes a word of the sign in -std=c++17.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    "_heddle_$1_words" "$before"
    [[ $word != -* ]] || choices=$options
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

_heddle_cc() {
    _heddle_offer cc
}

_heddle() {
    local commands=(@bash-commands heddle@)
    if ((COMP_CWORD == 1)); then
        _heddle_offer main
        [[ $2 == -* ]] || mapfile -t COMPREPLY < <(compgen -W "${commands[*]}" -- "$2")
        return
    fi
    case ${COMP_WORDS[1]} in
    run) [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]] || _heddle_offer cc ;;
    check | prof) _heddle_offer "${COMP_WORDS[1]}" ;;
    exec) ! declare -F _command_offset >/dev/null || _command_offset 2 ;;
    esac
}

complete -o default -F _heddle heddle
complete -o default -F _heddle_cc heddle-cc
