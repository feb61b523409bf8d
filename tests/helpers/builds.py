"""Small builds, each with the calls of `tool` that it makes: directory and arguments, with bars."""

SUPPORT = {
    "go.mod": "module example.com/op\n\nrequire example.com/lib v1.2.3\n",
    "VERSION": "1.0.0\n",
    "api/v1/doc.txt": "",
    "api/v2/doc.txt": "",
    "make/vars.mk": "INCLUDED = included\nHERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))\n",
    "hack/lib.sh": 'LIBRARY="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\n'
    'say() { tool "$@"; }\n',
}

MAKEFILES = [
    ("A = $(B)\nC := $(B)x\nB = b\nall:\n\ttool $(A) ${B}\n", ["|b|b"]),
    ("B = 1\nA := $(B)\nB = 2\nA += $(B)\nB = 3\nall:\n\ttool $(A)\n", ["|1|2"]),
    ("A ?= 1\nA ?= 2 # why\nexport B = 3\nall:\n\t@-tool $(A) $$B\n", ["|1|3"]),
    ("A = 1 \\\n   2\nall:\n\ttool $(A) \\\n\t\t3\\\n\t\t4\n", ["|1|2|3|4"]),
    ("-include make/*.mk none.mk\nall:\n\ttool $(INCLUDED) $(HERE)\n", ["|included|ROOT/make/"]),
    (
        "A = x\nifeq ($(A),y)\nB = 1\nelse ifdef A\nB = 2\nelse\nB = 3\nendif\nall:\n\ttool $(B)\n",
        ["|2"],
    ),
    (
        "ifneq ($(UNSET),)\nB = 1\nelse\nB = 2\nendif\nall:\n\ttool $(B) $(if $(UNSET),3,4)\n",
        ["|2|4"],
    ),
    (
        "define run\ncd $(1) && \\\ntool $(2)\ntool $1\nendef\nall:\n\t$(call run,api,a)\n",
        ["api|a", "|api"],
    ),
    ("all:\n\t$(foreach v,v1 v2,tool api/$(v);)\n", ["|api/v1", "|api/v2"]),
    (
        "A = a.c b.c\nall:\n\ttool $(A:.c=.o) $(A:%.c=x/%) $(subst .,-,$(A))\n",
        ["|a.o|b.o|x/a|x/b|a-c|b-c"],
    ),
    ("all:\n\ttool $(addprefix p=,$(filter-out %1,$(notdir $(wildcard api/*))))\n", ["|p=v2"]),
    (
        "BIN := $(shell pwd)/bin\nall:\n\ttool $(BIN) $(CURDIR) $(abspath api/..)\n",
        ["|ROOT/bin|ROOT|ROOT"],
    ),
    ("V != cat VERSION\nall:\n\ttool $(V)\n", ["|1.0.0"]),
    ("all: VERSION go.mod\n\ttool $@ $< $^\n", ["|all|VERSION|VERSION|go.mod"]),
    ("all: A = 1\nall: one\none:\n\ttool $(A)\n", ["|1"]),
    ("all: A = 1\nall: gen-a\ngen-%:\n\ttool $* $(A)\n", ["|a|1"]),
    ("A = 1\nall:\n\t$(MAKE) one A=2 # tool\none:\n\ttool $(A)\n", ["|2"]),
    ("A ?= 1\nB = 1\nall:\n\tA=2 B=2 $(MAKE) one # tool\none:\n\ttool $(A) $(B)\n", ["|2|1"]),
    ("all:\n\t$(eval A := 1)\n\ttool $(A)\n", ["|1"]),
    ("define rule\n$(1):\n\ttool $(1) $$@\nendef\n$(eval $(call rule,all))\n", ["|all|all"]),
    ("all:\n\ttool a$(\\\n\t\t)b\n", ["|ab"]),
    ("all:\n\tcd api\n\ttool a\n\tcd api; tool b\n", ["|a", "api|b"]),
    (".ONESHELL:\nall:\n\tcd api\n\ttool a\n", ["api|a"]),
    ("all: ; tool 'a;b' \"c d\"\n", ["|a;b|c d"]),
]

SCRIPTS = [
    ('tool "$1" $2 "$2" "$@" $#', ["|one|two|words|two words|one|two words|2"]),
    ("a='x y'; tool $a \"$a\" '$a' a\\ b '' \"\\$a\\n\" $'a\\tb'", ["|x|y|x y|$a|a b||$a\\n|a\tb"]),
    ('a=1; b=2; tool "$a $b" "x $a\ny" " $a"', ["|1 2|x 1\ny| 1"]),
    ('a=; tool ${a:-1} ${3:-2} ${1:+3} ${b:=4} $b "${1:?needed}"', ["|1|2|3|4|4|one"]),
    (
        "f=a/b.c.d; tool ${f%.*} ${f%%.*} ${f#*/} ${f##*.} ${f/./_} ${f//./_}",
        ["|a/b.c|a/b|b.c.d|d|a/b_c.d|a/b_c_d"],
    ),
    ("a=(x 'y z'); a+=(w); tool \"${a[@]}\" ${a[0]} a.{b,c}", ["|x|y z|w|x|a.b|a.c"]),
    (
        'cd "$(dirname "$0")/../api"; tool a; (cd v1; tool b); tool c',
        ["api|a", "api/v1|b", "api|c"],
    ),
    ("pushd api >/dev/null; tool a; popd >/dev/null; tool b", ["api|a", "|b"]),
    ('source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"; say $LIBRARY # tool', ["|ROOT/hack"]),
    ('f() { local a=$1; shift; tool "$a" "$@"; }; f 1 2 3; tool $1', ["|1|2|3", "|one"]),
    (
        "for v in a b; do tool $v; done; for d in api/*; do tool $d; done",
        ["|a", "|b", "|api/v1", "|api/v2"],
    ),
    ('a=1; if [ -z "$a" ]; then a=2; elif [[ $a == 1 ]]; then a=3; else a=4; fi; tool $a', ["|3"]),
    ('a=1; [ -n "$a" ] || a=2; [ "$a" != 1 ] && a=3; tool $a', ["|1"]),
    ("case $1 in t*) tool a;; o*|x) tool b;; *) tool c;; esac", ["|b"]),
    ("a=1; export b=2; c=3 bash -c 'tool ${a:-0} $b $c $1' _ 4", ["|0|2|3|4"]),
    ("tool $(basename a/b.yaml .yaml) `dirname a/b` $(realpath api/v1/..)", ["|b|a|ROOT/api"]),
    ('a=1; if [ -n "$UNSET" ]; then a=2; fi; if [ -f none ]; then a=3; fi; tool $a', ["|1"]),
    ("echo 'tool a' | bash; while read -r f; do tool $f; done < <(echo b | sort)", ["|a", "|b"]),
    ("a=1; f() { local a=2; b=3; }; f; eval 'tool $a' $b", ["|1|3"]),
    ("while [ $# != 0 ]; do case $1 in t*) a=$1;; esac; shift; done; tool $a", ["|two|words"]),
    (
        'a="x y"; IFS=" " read -r -a a <<< "$a"; for b in "${a[@]}"; do tool p=$b; done',
        ["|p=x", "|p=y"],
    ),
    ('IFS=, read -ra a <<< "x y,z"; tool "${a[@]}"', ["|x y|z"]),
    ('while read -r f; do tool $f; done <<< "$1"; xargs tool <<< b', ["|one", "|b"]),
    ('mapfile -t a < <(echo 1; echo 2); tool "${a[@]}"', ["|1|2"]),
    ("echo a b | xargs -n 1 tool; echo c | xargs -I % tool %.d", ["|a", "|b", "|c.d"]),
]
