# fish completion for heddle and heddle-cc.
complete -e -c heddle -c heddle-cc # this file is loaded for each

function __heddle_commands
    printf '%s\n' @fish-commands heddle@
end

set -l scope -c heddle -n __fish_use_subcommand
complete $scope -f -a '(__heddle_commands)'
@fish heddle@

set scope -c heddle -n '__fish_seen_subcommand_from check'
@fish heddle check@

set scope -c heddle -n '__fish_seen_subcommand_from prof'
@fish heddle prof@

complete -c heddle -n '__fish_seen_subcommand_from exec' -xa '(__fish_complete_subcommand --fcs-skip=2)'

function __heddle_compiler_options
    set -l scope $argv
@fish heddle-cc@
end
__heddle_compiler_options -c heddle-cc
__heddle_compiler_options -c heddle -n '__fish_seen_subcommand_from run'
