from bickerbench._cli.main import COMMANDS


def test_help_lists_every_command_by_task_with_the_usual_ones_first(cli):
    lines = cli("--help").out.splitlines()
    listed = [line.split()[0] for line in lines if line.startswith("  ") and line[2] != "-"]
    assert listed == list(COMMANDS) and listed[:3] == ["demo", "connect", "run"]
    assert lines[lines.index("Most people need:") + 1].split()[0] == "demo"
    assert max(map(len, lines)) < 80


def test_a_command_has_a_help_of_its_own_and_an_unknown_one_is_refused(cli):
    assert cli("run", "--help").out.startswith("usage: bickerbench run ")
    refused = cli("rnu")
    assert refused.status == 2 and "'rnu'" in refused.err and "'run'" in refused.err
