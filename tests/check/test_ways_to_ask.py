"""Globs, texts on the command line, and queries in a config."""

PETS = ["the cat sat", "the dog sat"]


def test_a_glob_that_no_shell_expanded(cli):
    names = [cli.write(name, PETS) for name in ("data/a.txt", "data/deep/b.txt", "data/c[1].txt")]
    assert [each["corpus"] for each in cli.check("data/**/?.txt")[1]["checks"]] == names[:2]
    assert cli("check", names[2])[0] == cli("explain", "data/a*.txt")[0] == 0
    assert cli("check", "data/*.csv")[0] == 2
    assert "matches 2 files" in cli("explain", "data/*.txt")[2]


def test_texts_in_place_of_a_corpus(cli):
    assert cli("check", "--text", PETS[0], "--text", PETS[1])[0] == 0
    assert cli("check", "--text", "今天的天气非常好")[0] == 1
    assert cli("check", cli.write("c.txt", PETS), "--text", "the cat")[0] == 2


def test_queries_in_a_config_are_relative_to_it(cli):
    cli.write("app/c.txt", PETS)
    cli.write("app/q.txt", ["cat"])
    table = ["[tool.tfidf-explain]", 'corpus = "c.txt"', 'same = ["bm25s", "bm25s(boost=2)"]']
    assert cli("check", "--config", cli.write("app/a.toml", table))[0] == 1
    assert cli("check", "--config", cli.write("app/b.toml", [*table, 'queries = "q.txt"']))[0] == 0
