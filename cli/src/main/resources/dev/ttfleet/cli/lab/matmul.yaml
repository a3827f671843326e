kind: bisect
name: matmul-pcc
source:
  repo: matmul                 # relative to this file
build:
  command: ./build.sh
test:
  command: tests/test_matmul.sh
bisect:
  good: v1.0
  bad: main
