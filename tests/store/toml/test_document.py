import pytest

HEAD = 'system = "mgs"\n'


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (HEAD + "name = “Lark”", 2, "curly"),
        (HEAD + 'name = "Lark”', 2, "curly"),
        (HEAD + "name = ‘Lark’", 2, "curly"),
        (HEAD + "name = Lark", 2, "needs quotes"),
        (HEAD + "stats = M3 G1 S2\r\n", 2, "needs quotes"),
        (HEAD + "name = O'Neil", 2, "needs quotes"),
        (HEAD + "damage = 1d6 + 2", 2, "needs quotes"),
        (HEAD + 'name = "Lark\nplayer = "jo"', 2, "closing quote"),
        (HEAD + 'name = "Lark "Dial" Okonde"', 2, "backslash"),
        (HEAD + 'notes = "C:\\my\\file"', 2, "doubled"),
        (HEAD + 'notes = """\nlong\n\nprose', 2, "never closed"),
        (f"```toml\n{HEAD}```", 1, "code fence"),
        (HEAD + 'name\xa0= "Lark"', 2, "no-break space"),
        (HEAD + 'name =\xa0"Lark"', 2, "no-break space"),
        (HEAD + '\u200bname = "Lark"', 2, "invisible"),
        (HEAD + "name: Lark", 2, "colon"),
        (HEAD + "first job = 1", 2, "key with spaces"),
        (HEAD + "worn = True", 2, "lower case"),
        (HEAD + "age =", 2, "missing"),
        (HEAD + "age = 1\nage = 2\n", 3, "given twice"),
        (HEAD + "[bio]\n[bio]\n", 3, "given twice"),
        (HEAD + "<<<<<<< ours\n", 2, "merge conflict"),
        (HEAD.replace("\n", "\r") + "age = 1\r", 1, "carriage return"),
        ((HEAD + 'name = "Zoë"').encode("cp1252"), 2, "not UTF-8"),
        (HEAD.encode("utf-8-sig") + b"\xe9", 2, "not UTF-8"),
        (HEAD.encode("utf-16"), 1, "not UTF-8"),
        (HEAD.encode("utf-16-le"), 1, "not UTF-8"),
        ("", 1, "empty"),
        ('sytsem = "mgs"', 1, "did you mean system"),
        ('\nsystem = "basik"', 2, "did you mean basic?"),
        (HEAD + "format = 2", 2, "too new"),
        (HEAD + 'Format = "2"', 2, "too new"),
        pytest.param(HEAD + "#" * 2**21, 1, "2 MB", id="large"),
        pytest.param(HEAD + "a = 1" + "0" * 100, 2, "100 digits", id="number"),
        pytest.param(HEAD + "a = " + "9" * 10**6, 2, "100 digits", id="huge number"),
        pytest.param(HEAD + "a = " + "[" * 10**5, 1, "32 levels", id="deep list"),
        pytest.param(HEAD + "a." * 10**5 + "a = 1", 1, "32 levels", id="deep key"),
    ],
)
def test_an_unreadable_file_names_the_cause_and_is_never_written_to(run, folder, content, line, cause):
    path, content = folder / "a.toml", content if isinstance(content, bytes) else content.encode()
    path.write_bytes(content)
    ran = run("set", path, "name=X")
    assert ran.status == 1
    assert ran.err.startswith(f"{path}:{line}: ")
    assert cause in ran.err
    assert path.read_bytes() == content


def test_a_sheet_cannot_grow_past_the_limit(run, party):
    assert "2 MB" in run("set", "wren", "notes=" + "x" * 2**21).err
    assert run("validate").status == 0
