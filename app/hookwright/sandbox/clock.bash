# Moves the clock that bash, `date` and jq see by $HOOKWRIGHT_CLOCK_SHIFT microseconds.
# It is read before a script whose clock is set. The engine defines `_hookwright_program`, which
# runs the real program of a name, and `_hookwright_obstacle`, which makes the run undecided.

_hookwright_now() {
  echo $(((${EPOCHREALTIME/./} + HOOKWRIGHT_CLOCK_SHIFT) / 1000000))
}

# Prints what `date -d` must be told, so that "$1" counts from the moved clock.
_hookwright_date_text() {
  local text=$1 zone=$2 words=${1,,}
  local unit='(sec|second|min|minute|hour|day|week|fortnight|month|year)s?'
  local step="now|today|yesterday|tomorrow|([-+]? *[0-9]+|last|next|this)? *$unit( +ago)?"
  local relative="^( *($step))+ *$" absolute='@|[0-9]{4}[-/][0-9]|[0-9]{8}|[ /](19|20)[0-9]{2}( |$)'
  local time_of_day="^( *($step|[0-9]{1,2}:[0-9:]+( *[ap]m)?|utc|z))* *$"
  if [[ $words =~ $relative ]]; then
    # After a date, the portable engine's `date` takes these only as numbers.
    text=${words/yesterday/-1 day} && text=${text/tomorrow/+1 day}
    text=${text/last /-1 } && text=${text/next /+1 }
    _hookwright_program date $zone -d "@$(_hookwright_now)" "+%F %T %z $text"
  elif [[ $words =~ $absolute ]]; then
    echo "$text"
  elif [[ $words =~ $time_of_day ]]; then
    _hookwright_program date $zone -d "@$(_hookwright_now)" "+%F $text"
  else
    # Text that `date` cannot read fails in the same way at any time.
    _hookwright_program date -d "$text" > /dev/null 2>&1 && _hookwright_obstacle "date -d '$text'"
    echo "$text"
  fi
}

date() {
  local text=now zone="" others=()
  while (($#)); do
    case $1 in
      -d | --date) text=${2-} && shift ;;
      -ud) zone=-u text=${2-} && shift ;;
      -d*) text=${1#-d} ;;
      --date=*) text=${1#--date=} ;;
      -u | --utc | --universal) zone=-u ;;
      -[rf] | --reference* | --file*) _hookwright_obstacle "date $1" ;;
      *) others+=("$1") ;;
    esac
    shift || break
  done
  if [[ $text == now ]]; then
    text="@$(_hookwright_now)"
  else
    text=$(_hookwright_date_text "$text" "$zone")
  fi
  _hookwright_program date $zone -d "$text" "${others[@]}"
}

# The first argument that is no option, and no option's value, is the filter.
jq() {
  local before=() uses_now='(^|[^.$"[:alnum:]_])now([^[:alnum:]_]|$)'
  while (($#)); do
    case $1 in
      --arg | --argjson | --slurpfile | --rawfile) before+=("$1" "${2-}") && shift 2 ;;
      --indent | -L) before+=("$1") && shift ;;
      -f | --from-file) _hookwright_obstacle "jq $1" ;;
      -?*) ;;
      *) break ;;
    esac
    before+=("${1-}")
    shift || break
  done
  if [[ ${1-} =~ $uses_now ]]; then
    before+=("def now: $(_hookwright_now); $1")
    shift
  fi
  _hookwright_program jq "${before[@]}" "$@"
}

# `printf '%(%H)T'` reads the clock when its argument is -1 or missing.
printf() {
  if [[ $* != *'%('*')T'* ]]; then
    builtin printf "$@"
    return
  fi
  local _argument _arguments=()
  for _argument in "$@"; do
    [[ $_argument == -[12] ]] && _argument=$(_hookwright_now)
    _arguments+=("$_argument")
  done
  [[ $_argument == *'%('*')T'* ]] && _arguments+=("$(_hookwright_now)")
  builtin printf "${_arguments[@]}"
}

unset EPOCHSECONDS
EPOCHSECONDS=$(_hookwright_now)
