# shellcheck shell=bash
# Bash completion for lockstep. The options come from the command's own --help.

_lockstep() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local program=${COMP_WORDS[0]/#\~/$HOME} command=${COMP_WORDS[1]} words=
  COMPREPLY=()

  if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
    words='check diff bisect reduce merge help --help --version'
  elif [[ $current == -* ]]; then
    words=$("$program" help "$command" 2>/dev/null |
      sed -nE 's/^  (-[[:alnum:]-]+)(, (--[[:alnum:]-]+))?.*/\1 \3/p')
  else
    case $previous in
      --color) words='auto always never' ;;
      --loss) words='random mean' ;;
      --mix) words='round-robin constant random size-proportional ratios:' ;;
      --raw) words='bool i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64 c64 c128' ;;
      --tol) words=dtype ;;
    esac
  fi
  # With no reply, bash completes the names of files.
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _lockstep lockstep
