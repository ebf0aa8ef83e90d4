# shellcheck shell=bash
# Bash completion for pendula. The program supplies the candidates; with none, bash offers files.
# It keeps to bash 3.2, which macOS ships.

# Sets `words` to the line's words without their quoting, `quote` to a quote that is still open, and
# `kept` to the start of the last word, which bash will not replace. Bash's own list of words keeps
# the quoting, and is split at every equals sign.
_pendula_split() {
    local line=${COMP_LINE:0:COMP_POINT} word='' in_word='' before_quote='' character i
    for ((i = 0; i < ${#line}; i++)); do
        character=${line:i:1}
        if [[ -z $quote && $character == [[:space:]] ]]; then
            [[ -n $in_word ]] && words+=("$word")
            word='' kept='' in_word=''
            continue
        fi
        in_word=yes
        if [[ $character == "$quote" ]]; then
            quote=''
        elif [[ -z $quote && $character == [\"\'] ]]; then
            quote=$character before_quote=$word
        elif [[ $character == \\ && $quote != \' ]]; then
            i=$((i + 1))
            word+=${line:i:1}
        else
            word+=$character
            [[ -z $quote && $character == [=:] && $COMP_WORDBREAKS == *"$character"* ]] && kept=$word
        fi
    done
    words+=("$word")
    [[ -z $quote ]] || kept=$before_quote
}

_pendula() {
    local words=() quote='' kept='' candidate
    _pendula_split
    COMPREPLY=()
    while IFS= read -r candidate; do
        candidate=${candidate#"$kept"}
        [[ -z $quote && -n $candidate ]] && printf -v candidate %q "$candidate"
        COMPREPLY+=("$candidate")
    done < <("$1" --complete "${words[@]:1}" 2>/dev/null)
    if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *[=/:] ]]; then
        if type compopt >/dev/null 2>&1; then
            compopt -o nospace 2>/dev/null
        else
            # Of two candidates bash inserts what they share, and no space.
            COMPREPLY+=("${COMPREPLY[0]} ")
        fi
    fi
    return 0
}
complete -o default -F _pendula pendula
