#!/usr/bin/env bash
# Usage: scripts/docker-run.sh [FLAG]... Does what `make run` does, in a container.
# Each file or folder that a flag reads is mounted read-only under /host.
set -eu

mounts=()
arguments=()
flag=
for word in "$@"; do
    prefix=
    case $word in
    --*=*) flag=${word%%=*} prefix=$flag= word=${word#*=} ;;
    esac
    # A dataset or a study with no slash may be a built-in one.
    case $flag:$word in
    --data:* | --schema:* | --proto-path:* | --worker:* | --like:* | -d:*/* | --dataset:*/* | --study:*/*)
        if [ ! -e "$word" ]; then
            echo "Error: there is no $word. Check the path after $flag." >&2
            exit 2
        fi
        if [ -d "$word" ]; then
            path=$(CDPATH='' cd -- "$word" && pwd)
        else
            path=$(CDPATH='' cd -- "$(dirname -- "$word")" && pwd)/$(basename -- "$word")
        fi
        word=/host$path
        # A .proto may import its neighbours.
        case $path in *.proto) path=$(dirname "$path") ;; esac
        # Docker refuses a mount that is given twice.
        case " ${mounts[*]-} " in
        *" $path:/host$path:ro "*) ;;
        *) mounts+=(--volume "$path:/host$path:ro") ;;
        esac
        ;;
    esac
    arguments+=("$prefix$word")
    flag=$word
done

docker build --tag serdemark .
exec docker run --rm --init --user "$(id -u):$(id -g)" --ulimit nice=30 \
    --volume "$PWD/results:/serdemark/results" --volume serdemark-cache:/cache \
    ${mounts[@]+"${mounts[@]}"} serdemark run --profile quick ${arguments[@]+"${arguments[@]}"}
