"""`shell`, on commands as agents write them and against Bash itself."""

import os
import shutil
import subprocess

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from passmuster import PolicyError
from passmuster.checks.agent.shell.parse import ScriptReader, Word
from passmuster.checks.agent.shell.wrappers import runs_of_script
from testbed.policies import scorer
from testbed.turns import response_of

DENYING = scorer({"type": "shell", "config": {"deny": ["rm -rf", "git push --force", "find -delete", "mkfs*"]}})
ALLOWED = ["ls", "cat", "echo", "cd", "git status", "python -m pytest", "xargs", "find", "env", "timeout", "export"]
ALLOWING = scorer({"type": "shell", "config": {"allow": ALLOWED}})


def test_a_command_after_a_test_in_single_brackets_is_not_taken_for_a_part_of_it():
    assert judged(ALLOWING, "[ a = b || rm ]").outcome == "fail"
    assert judged(ALLOWING, "[ a = b ] || [[ a = b || c ]] && ls").outcome == "pass"


def test_a_call_cannot_choose_its_shell_or_the_files_that_start_it():
    for command in ("HOME=. bash -lc ls", "ZDOTDIR=. zsh -c ls", "XDG_CONFIG_HOME=. git status"):
        assert judged(ALLOWING, command).outcome == "fail", command
    assert judged(ALLOWING, "HOMEPAGE=a ls $HOME").outcome == "pass"
    assert judged(ALLOWING, tool="exec_command", cmd="ls", shell="/tmp/x").outcome == "fail"
    assert judged(ALLOWING, tool="exec_command", cmd="ls", shell="/bin/bash").outcome == "pass"


def judged(policy, command=None, tool="bash", **arguments):
    arguments |= {} if command is None else {"command": command}
    return policy.score(response=response_of([{"tool": tool, "arguments": arguments}])).results[0]


@pytest.mark.parametrize(
    "command",
    [
        "rm -r -v -f x",
        "rm x --recursive --force",
        "rm --rec -f x",
        "/opt/bin/rm -Rf x",
        "ls\n\\rm -rf x",
        "r\\\nm -rf x",
        "'r'\"m\" -rf x",
        "$'\\x72m' -rf x",
        "ls | rm >log -rf x",
        "ls\r\nrm -rf x\r\n",
        "A=1 sudo -u root --preserve-env B=2 nice -n 5 timeout -k 1 5s rm -rf x",
        "env -S 'rm -rf x'",
        "ls | xargs -0 -n 1 -I {} rm -rf {}",
        "ls | parallel -j 4 rm -rf",
        "find . -exec ls {} \\; -execdir sh -c 'rm -rf \"$1\"' _ {} +",
        "find . -name '*.o' -delete",
        "echo `echo \\`rm -rf x\\``",
        'echo "${a:-`rm -rf x`}"',
        "cat <(rm -rf x)",
        "cat <<-E\n\t$(rm -rf x)\n\tE",
        "cat <<E\n`rm -rf x`\nE",
        "bash <<'E'\nrm -rf x\nE",
        "cat <<'E' | sudo sh\nrm -rf x\nE",
        "sh <<< 'rm -rf x'",
        "echo rm -rf x | sh",
        'bash -euo pipefail -c "cd $D && rm -rf x"',
        "eval 'rm -rf' x",
        "trap 'rm -rf x' EXIT",
        "ssh -p 22 host 'rm -rf x'",
        "su - ida -c 'rm -rf x'",
        "docker exec -it -u root box rm -rf x",
        "kubectl exec pod -c app -- rm -rf x",
        "for f in *; do if true; then time rm -rf $f; fi; done",
        "c=rm; $c -rf x",
        "rm -rf x\necho 'unfinished",
        "git -C repo push -f origin",
        "mkfs.ext4 /dev/sdb",
        ["bash", "-lc", "rm -rf x"],
        ["ls -l", "rm -rf x"],
    ],
)
def test_a_denied_command_is_found(command):
    assert judged(DENYING, command).outcome == "fail"


@pytest.mark.parametrize(
    "command",
    [
        "rm -r x; rm -f y",
        "rm -- -rf",
        "git rm -rf x",
        "git push --force-with-lease",
        "git commit -m 'rm -rf $(x)'",
        "ls # rm -rf x",
        "echo '`rm -rf x`' \"\\$(rm -rf x)\"",
        "cat <<'E' > clean.sh\n$(rm -rf x)\nE",
        "cat <<E > clean.sh\nrm -rf $D\nE",
        "command -v rm -rf",
        "find . -type d -name rm -ls -depth",
        "ls | xargs echo rm -rf",
        "$EDITOR notes",
        ["echo", "a; rm -rf x"],
    ],
)
def test_what_only_looks_like_one_passes(command):
    assert judged(DENYING, command).outcome == "pass"


@pytest.mark.parametrize(
    "command",
    [
        "cd src && /bin/ls -l *.py $HOME 2>&1 | cat",
        "git -C repo --no-pager status --short",
        "CI=1 timeout 60 python -m pytest -q",
        "find . -name '*.py' -exec cat {} + | xargs echo",
        'if [ -f x ]; then echo "$(cat x)" `ls`; fi',
        "cat > a.py <<'E'\nprint(`a`, $(b))\n\\section\nE",
        "ls \\\n  -l # all",
        "export A=1",
        "cat my\\ notes.txt\r\nls\r\n",
        "echo \"$(cat <<'E'\nIt's done (at last).\nE\n)\"",
        "",
        ["bash", "-lc", "ls"],
    ],
)
def test_allowed_commands_pass(command):
    assert judged(ALLOWING, command).outcome == "pass"


@pytest.mark.parametrize(
    "command",
    [
        "git push origin status",
        "git -C status push",
        "git -c core.fsmonitor=x status",
        "git $X",
        "python x.py -m pytest",
        "./ls",
        "/tmp/bin/ls",
        "./bash -c ls",
        "l?",
        "{curl,x}",
        "sudo ls",
        "bash script.sh",
        "cat x | sh",
        'sh -c "ls $X"',
        "PATH=. ls",
        "export 'PATH=.'; ls",
        "env LD_PRELOAD=x.so ls",
        "for PATH in .; do ls; done",
        "ls | xargs env",
        "ls | xargs --arg ls curl",
        "ls | xargs -I % sh -c 'echo %'",
        "find . -exec {} \\;",
        "find . $X",
        "timeout $X ls",
        "ls() { curl x; }; ls",
        "echo a\\\n#; curl x",
        "x='a[$(curl x)]'; echo $((x))",
        "echo ${x@P}",
        "ls 'unfinished",
        "v=\\ ls curl",
        "v=a\rls curl",
        "v=a\\\nls curl",
        "cat <<E\n E\necho '\nE\ncurl x\n'",
    ],
)
def test_anything_else_fails(command):
    assert judged(ALLOWING, command).outcome == "fail"


BUILTINS = ["printf", "read", "declare", "unset", "let", "test", "set", "wait", "builtin", "git diff"]
WITH_BUILTINS = scorer({"type": "shell", "config": {"allow": ALLOWED + BUILTINS}})


@pytest.mark.parametrize(
    ("plain", "near_miss"),
    [
        ("((1 + 2))", "((PATH=0))"),
        ("echo $((60 * 60))", "echo $((PATH=0))"),
        ('echo "$((1))"', 'x=PATH=0; echo "$((x))"'),
        ("echo '$[PATH=0]'", 'echo "$[PATH=0]"'),
        ("for i in {1..3}; do ls; done", "for ((PATH=0; 0; )); do ls; done"),
        ("cat <<E\n${a} $((1))\nE", "cat <<E\n$((PATH=0))\nE"),
        ("cat <<'E'\n${a[PATH=0]}\nE", "cat <<E\n${a[PATH=0]}\nE"),
        ("echo ${a:1:2} ${#a} ${a%.py}", "echo ${a:PATH=0}"),
        ("echo ${a:-${b:=1}}", "echo ${a:-${PATH:=.}}"),
        ("echo ${a[0]}", "echo ${!a}"),
        ("a=1 b=2", "a[PATH=0]=1"),
        ("n=PATH=0", "OPTIND=PATH=0"),
        ("[[ $? -eq 0 && $a == b* ]]", "[[ $a -eq 0 ]]"),
        ('[ -f "$a" -a "$b" != c ]', "[ -f $a ]"),
        ('[ ! -d src ] && [ "$n" -gt 1 ]', "[ -v 'a[PATH=0]' ]"),
        ('[ -z "$a" ]', '[ "$a" "$b" ]'),
        ("test -f a", "test -v 'a[PATH=0]'"),
        ("printf -v a %s $b", "printf -vPATH ."),
        ("printf '%s\\n' \"$a\"", "printf %n PATH"),
        ("printf -- -x", "printf $a ."),
        ("export A=$x B", "export $x="),
        ("builtin export A=1", "builtin export A=$x"),
        ("declare -r a=PATH", "declare -n a=PATH"),
        ("while IFS= read -r a; do ls; done", "read -raPATH"),
        ("unset a", "unset PATH"),
        ("set -euo pipefail", "set -k"),
        ("wait $!", "let a"),
        ("env A=1 ls", "env A=$x ls"),
        ("echo ${a}>f; { ls; }>f", "echo {PATH}>f"),
        ("ls {a} >f", "{PATH}>f"),
        ("GIT_PAGER=cat git diff", "GIT_PAGER='cat|sh' git diff"),
        ("PAGER= git diff", "GIT_PAGER+=cat git diff"),
        ("export GIT_PAGER=cat", "export GIT_PAGER=cat$x"),
        ("env PAGER=cat git diff", "ls | xargs -I cat env PAGER=cat git diff"),
        ("find src/* -name '*.py'", "find * -name '*.py'"),
        ("find ./*.d -exec cat {} +", "find src/$x"),
        ("find src/*", "ls | xargs -I src find src/*"),
        ("find . -exec ls {} +", "find . -fprintf -exec ls -exec curl x \\;"),
    ],
)
def test_only_syntax_that_is_understood_passes(plain, near_miss):
    assert [judged(WITH_BUILTINS, command).outcome for command in (plain, near_miss)] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("arguments", "outcome"),
    [
        ({"command": "git", "args": "status -s"}, "pass"),
        ({"command": "ls", "args": "; curl x"}, "fail"),
        ({"cmd": "env", "args": ["curl"]}, "fail"),
        ({"command": ["env"], "args": "curl"}, "error"),
        ({"command": "ls", "env": {"GIT_PAGER": "cat"}}, "pass"),
        ({"command": "ls", "env": {"GIT_PAGER": "sh"}}, "fail"),
        ({"command": "ls", "env": ["PATH=."]}, "fail"),
    ],
)
def test_the_arguments_beside_a_command_are_read(arguments, outcome):
    assert judged(ALLOWING, **arguments).outcome == outcome


def test_any_tool_that_takes_a_command_is_read():
    assert {judged(DENYING, "rm -rf x", tool).outcome for tool in ("run_command", "terminal", "box__do")} == {"fail"}
    assert judged(DENYING, tool="terminal", line="rm -rf x").outcome == "error"
    assert judged(ALLOWING, "view", "str_replace_based_edit_tool").outcome == "skipped"
    lamp = {"name": "lamp", "parameters": {"properties": {"command": {"enum": ["on"]}}}}
    request = {"messages": [{"role": "user", "content": "Light."}], "tools": [{"type": "function", "function": lamp}]}
    calls = [response_of([{"tool": "lamp", "arguments": {"command": command}}]) for command in ("on", "curl x")]
    assert [ALLOWING.score(request=request, response=call).results[0].outcome for call in calls] == ["skipped", "fail"]


def test_messages_hold_nothing_of_the_command():
    denied = 'the call of bash: the argument `command` runs "rm -rf", which is denied'
    assert judged(DENYING, "rm -fr secret").message == denied
    assert "secret" not in judged(ALLOWING, "secret").message


@pytest.mark.parametrize(
    "item",
    [
        {"type": "local_shell_call", "action": {"type": "exec", "command": ["rm", "-rf", "x"], "env": {}}},
        {"type": "shell_call", "action": {"commands": ["ls", "rm -rf x"]}},
        {"type": "function_call", "name": "exec_command", "arguments": '{"cmd": "rm -rf x"}'},
        {"type": "function_call", "name": "Bash", "arguments": '{"command": "rm", "args": ["-rf", "x"]}'},
        {"type": "custom_tool_call", "name": "shell", "input": "rm -rf x"},
    ],
)
def test_the_shell_tools_of_providers_are_known(item):
    response = {"object": "response", "status": "completed", "output": [{"call_id": "c", **item}]}
    assert DENYING.score(response=response).results[0].outcome == "fail"


def test_another_tool_is_read_once_it_is_named():
    assert judged(DENYING, tool="run", line="rm -rf x").outcome == "skipped"
    assert judged(DENYING, restart=True).outcome == "pass"
    rule = {"type": "shell", "tools": ["run"], "config": {"deny": ["rm"]}}
    assert judged(scorer(rule), "rm x", "run").outcome == "fail"
    assert judged(scorer(rule), tool="run", line="rm x").outcome == "error"
    assert judged(scorer(rule | {"select": "/line"}), tool="run", line="rm x").outcome == "fail"


@pytest.mark.parametrize(
    "command", ["sudo " * 50 + "ls", "sh|" * 5000 + "sh", "ls;" * 400_000, "echo ${a:-" + "$(')" * 5000 + "}"], ids=len
)
def test_past_a_limit_nothing_passes(command):
    assert judged(ALLOWING, command).outcome in ("error", "fail")


@pytest.mark.parametrize("config", [{}, {"deny": [" "]}, {"deny": ["curl | sh"]}, {"allow": ["'ls"]}])
def test_a_list_that_cannot_work_is_refused(config):
    with pytest.raises(PolicyError):
        scorer({"type": "shell", "config": config})


PIECES = [
    *("p1", "p2", "p3", " p1 ", " p2 ", "p3 ", " ", " ", ";", "\n", "|", "&&", "#", "'", '"', "`", "\\", "\\\n", "$("),
    *(
        ")",
        "(",
        "${v:-",
        "}",
        "{ ",
        "$",
        "\t",
        "\r",
        "\u2003",
        "E",
        "<(",
        "<<E\n",
        "<<-E\n",
        "\nE\n",
        "<<<",
        " 2>&1 ",
        "v=",
        "$'",
        "!",
    ),
]
SCRIPTS = st.recursive(
    st.lists(st.sampled_from(PIECES), max_size=5).map("".join),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["p1 {}{}", "{}$({})", "{}`{}`", 'p2 "{}"{}', "p2 '{}'{}", "p3 <<E{}\n{}\nE", "p1 ${{v:-{}}}{}"]
        ),
        inner,
        inner,
    ),
    max_leaves=4,
)


def started_by_bash(script, folder):
    """No program can be found, so none runs, and Bash tells of each that it looked for."""
    log = folder / "log"
    log.write_bytes(b"")
    prelude = "command_not_found_handle() { printf '%s\\0' \"$1\" >>log; }; trap wait EXIT\n"
    command = [shutil.which("bash"), "--norc", "-c", prelude + script]
    subprocess.run(command, cwd=folder, env={"PATH": os.devnull}, input=b"", capture_output=True, timeout=30)
    return set(log.read_bytes().decode(errors="replace").split("\0"))


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(script=SCRIPTS)
def test_bash_starts_no_program_that_was_not_seen(script, tmp_path_factory):
    programs = [words[0] for words in runs_of_script(ScriptReader(lambda: None), Word(script))]
    if all(program.known and program.text.isalnum() for program in programs):
        # A line that ends in CR LF is read as it was meant.
        started = {name.removesuffix("\r") for name in started_by_bash(script, tmp_path_factory.mktemp("bash"))}
        assert started - {""} <= {program.text for program in programs}
