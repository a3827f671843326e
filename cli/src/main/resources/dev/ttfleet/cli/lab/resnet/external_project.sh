#!/usr/bin/env bash
# Stands in for CMake's ExternalProject: gets the pinned commit of the dependency, and builds it.
set -e
url=$(sed -n 's/^ *GIT_REPOSITORY "\(.*\)"$/\1/p' third_party/CMakeLists.txt)
pin=$(sed -n 's/^set(.*_VERSION "\(.*\)")$/\1/p' third_party/CMakeLists.txt)
folder=third_party/${url##*/}/src/${url##*/}
git init --quiet --template= "$folder"
cd "$folder"
git fetch --quiet "$url" "$pin"
git checkout --quiet --detach "$pin"
exec ./build.sh
