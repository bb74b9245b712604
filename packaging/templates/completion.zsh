#compdef heddle heddle-cc

local -a commands=(@zsh-commands heddle@)
local -a main=(
    @zsh heddle@
)
local -a cc=(
    @zsh heddle-cc@
)
local -a check=(
    @zsh heddle check@
)
local -a prof=(
    @zsh heddle prof@
)

local subcommand=run
if [[ $service == heddle ]]; then
    if (( CURRENT == 2 )); then
        _arguments $main ':command:{_describe command commands}'
        return
    fi
    subcommand=$words[2]
    shift words
    (( CURRENT-- ))
fi

case $subcommand in
run) _arguments -S $cc '*:file:_files' ;;
check | prof) _arguments -A '-*' ${(P)subcommand} '*:: :_normal' ;;
exec) _arguments '*:: :_normal' ;;
esac
